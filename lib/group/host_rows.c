/* The CPU's pass over the rows of a group-by.
 *
 * Threads that updated the entries of a few hot keys would take turns at their cache lines. So each
 * has a private *cache* of groups, whose totals it adds to the table when it empties the cache. The
 * first keys to come fill it, and it is emptied once it has missed often, so hot keys soon get in.
 */
#include "lib/group/host.h"

enum {
    BATCH = 256, /* rows that go through each step together */
    AHEAD = 16,  /* rows whose entries are on their way from memory */
    SLOTS_PER_GROUP = 8,
    MISSES_PER_GROUP = 16 /* in a full cache, before it is emptied */
};

/* A cached group is laid out like an entry, but begins with these. */
enum { CACHED_ROW, CACHED_INDEX };

struct cache_slot {
    pp_u64 word;
    pp_u64 *group; /* NULL if the slot is free */
};

struct cache {
    struct pp_group_pass_job *job;
    struct cache_slot *slots;
    pp_u64 *groups;
    size_t slot_mask, size, misses;
};

/* Some rows of a batch, each with its cached group or its entry. */
struct targets {
    size_t count;
    uint16_t rows[BATCH];
    pp_u64 *totals[BATCH];
};

size_t pp_group_cache_bytes(size_t cache_groups, size_t entry_words)
{
    return pp_round_up(
        cache_groups * (SLOTS_PER_GROUP * sizeof(struct cache_slot) + entry_words * sizeof(pp_u64)),
        PP_LINE_BYTES);
}

static bool pass_takes(const struct pp_group_pass_job *job, const struct pp_group_column *column)
{
    return job->pass == PP_ADD_TERMS || column->monoid.rounds;
}

static void empty_cache(struct cache *cache)
{
    const struct pp_group_pass_job *job = cache->job;
    for (size_t g = 0; g < cache->size; g++) {
        const pp_u64 *group = cache->groups + g * job->table.entry_words;
        pp_u64 *entry = pp_entry_at(&job->table, group[CACHED_INDEX]);
        for (size_t c = 0; c < job->data->column_count; c++) {
            const struct pp_group_column *column = &job->data->columns[c];
            const pp_u64 *words = group + column->entry_word;
            const bool rounds = column->monoid.rounds;
            const struct pp_sum total = {words[0], rounds ? words[1] : 0};
            if (job->pass == PP_ADD_TERMS)
                pp_add_to_entry(column, entry, total, rounds ? (unsigned)words[2] : 0);
            else if (rounds)
                pp_raise_entry_scale(column, entry, (unsigned)words[2]);
        }
    }
    cache->size = cache->misses = 0;
}

static void clear_slots(const struct cache *cache)
{
    memset(cache->slots, 0, (cache->slot_mask + 1) * sizeof *cache->slots);
}

/* The slot of the row's group, or else the free one that it would take. */
PP_GENERIC struct cache_slot *find_slot(const struct cache *cache, const struct pp_group_keys *keys,
                                        pp_u64 word, size_t row)
{
    for (size_t at = word >> 32;; at++) {
        struct cache_slot *slot = &cache->slots[at & cache->slot_mask];
        if (!slot->group || (slot->word == word &&
                             (!keys->is_wide || pp_same_keys(keys, row, slot->group[CACHED_ROW]))))
            return slot;
    }
}

static pp_u64 *add_group(struct cache *cache, pp_u64 index, size_t row)
{
    const struct pp_group_pass_job *job = cache->job;
    pp_u64 *group = cache->groups + cache->size++ * job->table.entry_words;
    memset(group, 0, job->table.entry_words * sizeof *group);
    group[CACHED_ROW] = row;
    group[CACHED_INDEX] = index;
    for (size_t c = 0; c < job->data->column_count; c++) {
        const struct pp_group_column *column = &job->data->columns[c];
        if (column->monoid.rounds)
            group[column->entry_word + 2] = pp_entry_scale(column, pp_entry_at(&job->table, index));
    }
    return group;
}

PP_GENERIC void load_as(pp_u64 *items, const void *column, unsigned bytes, size_t step,
                        size_t begin, size_t count)
{
    for (size_t i = 0; i < count; i++)
        items[i] = pp_item_at(column, bytes, (begin + i) * step);
}

static void load_items(pp_u64 *items, const void *column, unsigned bytes, size_t step, size_t begin,
                       size_t count)
{
    if (!column)
        for (size_t i = 0; i < count; i++)
            items[i] = 1;
    else if (bytes == 8)
        load_as(items, column, 8, step, begin, count);
    else if (bytes == 4)
        load_as(items, column, 4, 1, begin, count);
    else if (bytes == 2)
        load_as(items, column, 2, 1, begin, count);
    else
        load_as(items, column, 1, 1, begin, count);
}

static void load_words(pp_u64 *words, const struct pp_group_keys *keys, size_t begin, size_t count)
{
    pp_u64 items[BATCH];
    for (size_t i = 0; i < count; i++)
        words[i] = keys->salt;
    for (size_t p = 0; p < keys->hashed_parts; p++) {
        const struct pp_key_part part = keys->parts[p];
        load_items(items, part.in, part.bytes, part.step, begin, count);
        for (size_t i = 0; part.infinity && i < count; i++)
            items[i] = pp_canonical_float(&part, items[i]);
        for (size_t i = 0; i < count; i++) {
            const pp_u64 word = words[i] + items[i] * part.weight;
            words[i] = part.mixes ? pp_mix(word, sizeof word) : word;
        }
    }
}

PP_GENERIC void add_target(struct targets *targets, size_t row, pp_u64 *totals)
{
    targets->rows[targets->count] = (uint16_t)row;
    targets->totals[targets->count++] = totals;
}

/* The entry where probing starts, up to the head of the next. */
PP_GENERIC void prefetch_entry(const struct pp_group_table *table, pp_u64 word)
{
    const pp_u64 *entry = pp_entry_at(table, word & (table->slots - 1));
    for (size_t at = 0; at < table->entry_words; at += PP_LINE_BYTES / sizeof *entry)
        __builtin_prefetch(entry + at, 1);
    __builtin_prefetch(entry + table->entry_words, 1);
}

/* False if the table is overfull. A task's rows ascend, so a cached row is never its group's first.
 */
static bool find_targets(struct cache *cache, struct targets *cached, struct targets *entered,
                         size_t begin, size_t count)
{
    struct pp_group_pass_job *job = cache->job;
    const struct pp_group_keys *keys = &job->data->keys;
    pp_u64 words[BATCH];
    uint16_t missed[BATCH];
    size_t misses = 0;
    load_words(words, keys, begin, count);
    for (size_t i = 0; i < count; i++) {
        pp_u64 *group = find_slot(cache, keys, words[i], begin + i)->group;
        if (group)
            add_target(cached, i, group);
        else
            missed[misses++] = (uint16_t)i;
    }

    for (size_t m = 0; m < pp_min(misses, AHEAD); m++)
        prefetch_entry(&job->table, words[missed[m]]);
    unsigned claims = 0;
    for (size_t m = 0; m < misses; m++) {
        const size_t i = missed[m], row = begin + i;
        if (m + AHEAD < misses)
            prefetch_entry(&job->table, words[missed[m + AHEAD]]);
        const pp_u64 index = pp_enter_row(&job->table, keys, words[i], row, &claims);
        if (index == PP_NO_ENTRY)
            return false;
        if (cache->size == job->cache_groups) {
            add_target(entered, i, pp_entry_at(&job->table, index));
            continue;
        }
        struct cache_slot *slot = find_slot(cache, keys, words[i], row);
        if (!slot->group)
            *slot = (struct cache_slot){words[i], add_group(cache, index, row)};
        add_target(cached, i, slot->group);
    }
    cache->misses += entered->count;
    if (claims)
        atomic_fetch_add_explicit(&job->groups, claims, memory_order_relaxed);
    return true;
}

PP_GENERIC void add_floats(const struct pp_group_column *column, size_t bytes,
                           const struct targets *cached, const pp_u64 *items)
{
    for (size_t t = 0; t < cached->count; t++) {
        pp_u64 *words = cached->totals[t] + column->entry_word;
        const struct pp_sum term = pp_sum_term(bytes, pp_summand(column, items[cached->rows[t]]),
                                               pp_working_scale(column, bytes, (unsigned)words[2]));
        const struct pp_sum total = pp_sum_add((struct pp_sum){words[0], words[1]}, term);
        words[0] = total.low;
        words[1] = total.high;
    }
}

PP_GENERIC void combine_terms(const struct pp_group_column *column, enum pp_operator op,
                              const struct targets *cached, const pp_u64 *items)
{
    for (size_t t = 0; t < cached->count; t++) {
        pp_u64 *total = cached->totals[t] + column->entry_word;
        *total = pp_combine_terms(op, *total, pp_integer_term(column, items[cached->rows[t]]));
    }
}

/* The column is a copy, which no store to a total can change. */
static void update_cached(struct pp_group_column column, enum pp_group_pass pass,
                          const struct targets *cached, const pp_u64 *items)
{
    if (pass == PP_FIND_SCALES)
        for (size_t t = 0; t < cached->count; t++) {
            pp_u64 *scale = cached->totals[t] + column.entry_word + 2;
            const pp_u64 summand = pp_summand(&column, items[cached->rows[t]]);
            *scale = pp_max(*scale, pp_sum_scale(column.monoid.bytes, summand));
        }
    else if (column.monoid.rounds && column.monoid.bytes == 4)
        add_floats(&column, 4, cached, items);
    else if (column.monoid.rounds)
        add_floats(&column, 8, cached, items);
    else if (column.monoid.op == PP_OP_SUM)
        combine_terms(&column, PP_OP_SUM, cached, items);
    else
        combine_terms(&column, column.monoid.op, cached, items);
}

static void note_indices(const struct pp_group_pass_job *job, const struct targets *cached,
                         const struct targets *entered, size_t begin)
{
    const struct pp_group_data *data = job->data;
    for (size_t t = 0; t < cached->count; t++)
        pp_set_item(data->inverse_out, data->index_bytes, begin + cached->rows[t],
                    cached->totals[t][CACHED_INDEX]);
    for (size_t t = 0; t < entered->count; t++)
        pp_set_item(data->inverse_out, data->index_bytes, begin + entered->rows[t],
                    (size_t)(entered->totals[t] - job->table.entries) / job->table.entry_words);
}

static bool take_batch(struct cache *cache, size_t begin, size_t count)
{
    const struct pp_group_pass_job *job = cache->job;
    struct targets cached, entered;
    cached.count = entered.count = 0;
    if (!find_targets(cache, &cached, &entered, begin, count))
        return false;
    for (size_t c = 0; c < job->data->column_count; c++) {
        const struct pp_group_column *column = &job->data->columns[c];
        if (!pass_takes(job, column))
            continue;
        pp_u64 items[BATCH];
        load_items(items, column->in, column->in_type.bytes, 1, begin, count);
        update_cached(*column, job->pass, &cached, items);
        for (size_t t = 0; t < entered.count; t++)
            pp_pass_item_to_entry(column, job->pass, entered.totals[t], items[entered.rows[t]]);
    }
    if (job->data->inverse_out && job->pass == PP_ADD_TERMS)
        note_indices(job, &cached, &entered, begin);
    return true;
}

void pp_group_pass_task(void *job, size_t task, size_t thread)
{
    struct pp_group_pass_job *pass = job;
    const size_t slots = SLOTS_PER_GROUP * pass->cache_groups;
    void *memory =
        pass->caches + thread * pp_group_cache_bytes(pass->cache_groups, pass->table.entry_words);
    struct cache cache = {pass, memory, (pp_u64 *)((struct cache_slot *)memory + slots),
                          .slot_mask = slots - 1};
    clear_slots(&cache);
    const size_t end = pp_part_begin(pass->count, pass->tasks, task + 1);
    for (size_t begin = pp_part_begin(pass->count, pass->tasks, task); begin < end;
         begin += BATCH) {
        if (atomic_load_explicit(&pass->groups, memory_order_relaxed) > pass->most_groups)
            return;
        if (!take_batch(&cache, begin, pp_min(BATCH, end - begin))) {
            atomic_fetch_add_explicit(&pass->groups, pass->most_groups + 1, memory_order_relaxed);
            return;
        }
        if (cache.misses > MISSES_PER_GROUP * pass->cache_groups) {
            empty_cache(&cache);
            clear_slots(&cache);
        }
    }
    empty_cache(&cache);
}
