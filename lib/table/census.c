/* The census of a batch. The keys go into a set, in chunks that grow while the set keeps room. When
 * it fills, its size is noted, and a larger and empty one goes on from there. */
#include "lib/table/census.h"

enum {
    CHUNK_FACTOR = 8, /* so a chunk that overflows wastes at most 8 times the work before it */
    SET_FACTOR = 4,
    MOST_KEPT_KEYS = 1 << 20 /* a larger set is made anew by each census */
};

void pp_census_discard(parprim_table *table)
{
    if (table->census)
        pp_plan_discard(&table->census->base);
    table->census = NULL;
}

/* The set's watch knows no stream, so no call reports its overflows to the application. */
static parprim_status make_set(parprim_table *table, size_t capacity)
{
    const struct pp_table_spec spec = {PP_SET,   table->spec.key,    PARPRIM_U32,
                                       capacity, PARPRIM_TABLE_LEAN, table->spec.seed};
    pp_census_discard(table);
    PP_TRY(pp_table_make(table->base.context, &table->census, &spec));
    return pp_watch_open(table->base.context, &table->census->base.watch);
}

static parprim_status start_set(parprim_table *table, size_t expected, size_t count, void *stream)
{
    parprim_table *set = table->census;
    if (!set || set->spec.capacity < expected - expected / 4 || set->spec.capacity > count)
        return make_set(table, expected);
    pp_watch_forget_overflow(set->base.watch);
    return set->ops->clear(set, stream);
}

/* What one set has learnt. */
struct stretch {
    size_t end;       /* of the items whose keys it holds for sure */
    size_t size;      /* their distinct keys */
    size_t keys_seen; /* the batch has at least so many */
};

/* Goes on from the stretch's end, until the batch ends or the set is three quarters full. */
static parprim_status fill_set(parprim_table *set, const struct pp_table_batch *batch, size_t chunk,
                               struct stretch *stretch, void *stream)
{
    const size_t capacity = set->spec.capacity;
    for (; stretch->end < batch->count && stretch->size < capacity - capacity / 4;
         chunk *= CHUNK_FACTOR) {
        const struct pp_table_batch keys = {
            PP_RULE_ASSIGN, .keys = (const char *)batch->keys + stretch->end * set->key_bytes,
            .count = pp_min(chunk, batch->count - stretch->end),
            .overflow = pp_watch_overflow_sink(set->base.watch, false)};
        PP_TRY(set->ops->update(set, &keys, stream));
        PP_TRY(pp_table_read_size(set, &stretch->keys_seen, stream));
        if (pp_watch_check_overflow(set->base.watch) != PARPRIM_OK) {
            stretch->keys_seen = capacity;
            break;
        }
        stretch->end += keys.count;
        stretch->size = stretch->keys_seen;
    }
    return PARPRIM_OK;
}

/* Once the rest of the batch is no longer than the next set would be, it counts as distinct. */
static parprim_status count_keys(parprim_table *table, const struct pp_table_batch *batch,
                                 size_t expected, size_t *bound, void *stream)
{
    PP_TRY(start_set(table, expected, batch->count, stream));
    size_t counted = 0, done = 0;
    for (size_t chunk = CHUNK_FACTOR * expected;;) {
        struct stretch stretch = {.end = done};
        PP_TRY(fill_set(table->census, batch, chunk, &stretch, stream));
        counted += stretch.size;
        done = stretch.end;
        chunk = SET_FACTOR * stretch.keys_seen;
        if (batch->count - done <= chunk)
            break;
        PP_TRY(make_set(table, chunk));
    }
    *bound = counted + batch->count - done;
    return PARPRIM_OK;
}

parprim_status pp_census_take(parprim_table *table, const struct pp_table_batch *batch,
                              size_t expected, size_t *bound, void *stream)
{
    const parprim_status status = count_keys(table, batch, expected, bound, stream);
    if (status != PARPRIM_OK || table->census->spec.capacity > MOST_KEPT_KEYS)
        pp_census_discard(table);
    return status;
}
