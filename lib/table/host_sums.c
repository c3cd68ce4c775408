/* Float sums by key on the CPU, by the method of lib/items/sums.h. The keys are in the table
 * already, so threads only read its buckets, and share out the items in any way. One pass over the
 * items finds each key's scale and a second adds its terms, both in *accumulators* in the scratch
 * memory. A pass over those then rounds the totals into the table.
 *
 * A batch with few keys for the table hashes their slots to twice as many accumulators, so that its
 * time does not grow with the table. Any other has one for each slot. If they do not all fit, it
 * goes through the buckets in a few *parts*, and each pass skips the keys of the other parts. */
#include "lib/table/host.h"

#include "lib/items/hashes.h"
#include "lib/items/sums.h"

enum {
    BLOCK_ITEMS = 512, /* located at a time */
    AHEAD = 16         /* how many accumulators or values are prefetched */
};

/* All zeros is an unused one. */
struct accumulator {
    _Atomic uint64_t tag; /* 1 more than the slot, above the scale */
    _Atomic uint64_t low, high;
};

/* One part of one piece. */
struct job {
    const struct pp_host_table *state;
    struct pp_batch batch;
    size_t threads;
    struct pp_bucket_range part;
    struct accumulator *accumulators;
    size_t count; /* of the accumulators */
    bool is_hashed;
};

/* The items of a block that lie in the part. */
struct block {
    size_t count;
    size_t slots[BLOCK_ITEMS];
    size_t firsts[BLOCK_ITEMS]; /* the first accumulator to try */
    uint32_t positions[BLOCK_ITEMS];
    const char *values;
};

/* What one thread has summed for an accumulator, and not yet added to it. */
struct partial {
    struct accumulator *accumulator; /* NULL if unused */
    struct pp_sum total;
};

static uint64_t peek(const _Atomic uint64_t *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void poke(_Atomic uint64_t *word, uint64_t value)
{
    atomic_store_explicit(word, value, memory_order_relaxed);
}

static size_t slot_in(uint64_t tag)
{
    return (tag >> PP_SUM_SCALE_BITS) - 1;
}

static unsigned scale_in(uint64_t tag)
{
    return tag % (1U << PP_SUM_SCALE_BITS);
}

static void locate_block(const struct job *job, struct pp_batch chunk, size_t begin,
                         struct block *block)
{
    const struct pp_host_table *state = job->state;
    const struct pp_batch items = pp_cut_batch(state, chunk, begin, BLOCK_ITEMS);
    const size_t first_slot = job->part.begin * state->probes->bucket_slots;
    block->values = items.values;
    block->count =
        state->probes->locate(&state->buckets, &items, job->part, block->slots, block->positions);
    for (size_t i = 0; i < block->count; i++)
        block->firsts[i] = job->is_hashed
                               ? pp_multiply_high(block->slots[i] * PP_GOLDEN_64, job->count)
                               : block->slots[i] - first_slot;
    for (size_t i = 0; i < pp_min(block->count, AHEAD); i++)
        __builtin_prefetch(job->accumulators + block->firsts[i]);
}

PP_GENERIC size_t first_to_try(const struct job *job, const struct block *block, size_t i)
{
    if (i + AHEAD < block->count)
        __builtin_prefetch(job->accumulators + block->firsts[i + AHEAD]);
    return block->firsts[i];
}

PP_GENERIC size_t next_to_try(const struct job *job, size_t index)
{
    return index + 1 == job->count ? 0 : index + 1;
}

/* Takes an accumulator for the slot, unless it has one, and raises its scale. A hot key's is soon
 * only read. */
PP_GENERIC void raise_scale(const struct job *job, size_t index, size_t slot, unsigned scale)
{
    const uint64_t wanted = (uint64_t)(slot + 1) << PP_SUM_SCALE_BITS | scale;
    for (;;) {
        _Atomic uint64_t *tag = &job->accumulators[index].tag;
        uint64_t seen = peek(tag);
        if (seen != 0 && slot_in(seen) != slot)
            index = next_to_try(job, index);
        else if (job->threads == 1)
            break;
        else if (seen >= wanted || atomic_compare_exchange_weak(tag, &seen, wanted))
            return;
    }
    _Atomic uint64_t *tag = &job->accumulators[index].tag;
    poke(tag, peek(tag) > wanted ? peek(tag) : wanted);
}

static struct pp_batch chunk_of(const struct job *job, size_t chunk)
{
    const size_t chunks = pp_tasks_for(job->threads);
    const size_t begin = pp_part_begin(job->batch.count, chunks, chunk);
    return pp_cut_batch(job->state, job->batch, begin,
                        pp_part_begin(job->batch.count, chunks, chunk + 1) - begin);
}

PP_GENERIC void find_scales_of(size_t bytes, struct job job, struct pp_batch chunk)
{
    struct block block;
    for (size_t begin = 0; begin < chunk.count; begin += BLOCK_ITEMS) {
        locate_block(&job, chunk, begin, &block);
        for (size_t i = 0; i < block.count; i++)
            raise_scale(&job, first_to_try(&job, &block, i), block.slots[i],
                        pp_sum_scale(bytes, pp_load(block.values, block.positions[i], bytes)));
    }
}

static void find_scales(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    if (job->state->value_bytes == 4)
        find_scales_of(4, *job, chunk_of(job, chunk));
    else
        find_scales_of(8, *job, chunk_of(job, chunk));
}

PP_GENERIC struct pp_sum total_in(const struct accumulator *accumulator)
{
    return (struct pp_sum){peek(&accumulator->low), peek(&accumulator->high)};
}

PP_GENERIC void add_alone(struct accumulator *accumulator, struct pp_sum term)
{
    const struct pp_sum total = pp_sum_add(total_in(accumulator), term);
    poke(&accumulator->low, total.low);
    poke(&accumulator->high, total.high);
}

/* Each add to the low word sees its own carry, so the two need not be one atomic step. */
PP_GENERIC void add_shared(struct partial partial)
{
    if (!partial.accumulator)
        return;
    const uint64_t low = atomic_fetch_add(&partial.accumulator->low, partial.total.low);
    const uint64_t high = pp_sum_add((struct pp_sum){low, 0}, partial.total).high;
    if (high != 0)
        atomic_fetch_add(&partial.accumulator->high, high);
}

/* As pp_sum_term(), whose branch on the sign a CPU cannot predict. */
PP_GENERIC struct pp_sum term_of(size_t bytes, uint64_t item, unsigned scale)
{
    if (scale == pp_sum_top_scale(bytes))
        return pp_sum_term(bytes, item, scale);
    const struct pp_sum term = pp_sum_term(bytes, item & (pp_sign_bit(bytes) - 1), scale);
    const uint64_t sign = item >> (8 * bytes - 1);
    return pp_sum_add((struct pp_sum){term.low ^ -sign, term.high ^ -sign},
                      (struct pp_sum){sign, 0});
}

/* `cache` is direct-mapped, and keeps threads from contending for the accumulators of hot keys. A
 * lone thread has none. */
PP_GENERIC void add_terms_of(size_t bytes, struct job job, struct pp_batch chunk,
                             struct partial *cache)
{
    struct block block;
    for (size_t begin = 0; begin < chunk.count; begin += BLOCK_ITEMS) {
        locate_block(&job, chunk, begin, &block);
        for (size_t i = 0; i < block.count; i++) {
            size_t index = first_to_try(&job, &block, i);
            while (slot_in(peek(&job.accumulators[index].tag)) != block.slots[i])
                index = next_to_try(&job, index);
            struct accumulator *accumulator = job.accumulators + index;
            const struct pp_sum term =
                term_of(bytes, pp_load(block.values, block.positions[i], bytes),
                        scale_in(peek(&accumulator->tag)));
            if (!cache) {
                add_alone(accumulator, term);
                continue;
            }
            struct partial *partial = cache + index % PP_TABLE_HOT_KEYS;
            if (partial->accumulator != accumulator) {
                add_shared(*partial);
                *partial = (struct partial){accumulator, {0, 0}};
            }
            partial->total = pp_sum_add(partial->total, term);
        }
    }
}

static void add_chunk(const struct job *job, size_t chunk, struct partial *cache)
{
    if (job->state->value_bytes == 4)
        add_terms_of(4, *job, chunk_of(job, chunk), cache);
    else
        add_terms_of(8, *job, chunk_of(job, chunk), cache);
}

static void add_terms(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    if (job->threads == 1) {
        add_chunk(job, chunk, NULL);
        return;
    }
    struct partial cache[PP_TABLE_HOT_KEYS] = {0};
    add_chunk(job, chunk, cache);
    for (size_t i = 0; i < PP_TABLE_HOT_KEYS; i++)
        add_shared(cache[i]);
}

static size_t accumulators_in(const struct job *job, size_t chunk)
{
    return pp_min(PP_TABLE_CHUNK_ITEMS, job->count - chunk * PP_TABLE_CHUNK_ITEMS);
}

static void clear_accumulators(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    memset((void *)(job->accumulators + chunk * PP_TABLE_CHUNK_ITEMS), 0,
           accumulators_in(job, chunk) * sizeof *job->accumulators);
}

/* A block's used accumulators are listed first, so that their values can be prefetched. */
static void round_block(const struct job *job, const struct accumulator *accumulators, size_t count)
{
    const struct pp_host_table *state = job->state;
    const size_t bytes = state->value_bytes;
    uint16_t used[BLOCK_ITEMS] = {0};
    void *cells[BLOCK_ITEMS];
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        used[listed] = (uint16_t)i;
        listed += peek(&accumulators[i].tag) != 0;
    }
    for (size_t i = 0; i < listed; i++) {
        cells[i] = state->probes->cell(&state->buckets, slot_in(peek(&accumulators[used[i]].tag)));
        __builtin_prefetch(cells[i], 1, 2);
    }
    for (size_t i = 0; i < listed; i++) {
        const struct accumulator *accumulator = accumulators + used[i];
        const uint64_t total =
            pp_sum_round(bytes, total_in(accumulator), scale_in(peek(&accumulator->tag)));
        pp_store(cells[i], 0, bytes, pp_sum_onto(bytes, pp_load(cells[i], 0, bytes), total));
    }
}

static void round_totals(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    const size_t count = accumulators_in(job, chunk);
    for (size_t begin = 0; begin < count; begin += BLOCK_ITEMS)
        round_block(job, job->accumulators + chunk * PP_TABLE_CHUNK_ITEMS + begin,
                    pp_min(BLOCK_ITEMS, count - begin));
}

static void sum_part(struct job *job)
{
    const size_t chunks = pp_divide_up(job->count, PP_TABLE_CHUNK_ITEMS);
    pp_parallel(job->threads, chunks, clear_accumulators, job);
    pp_parallel(job->threads, pp_tasks_for(job->threads), find_scales, job);
    pp_parallel(job->threads, pp_tasks_for(job->threads), add_terms, job);
    pp_parallel(job->threads, chunks, round_totals, job);
}

static size_t all_buckets(const struct pp_host_table *state)
{
    return state->buckets.count + 1;
}

static void sum_piece(const parprim_table *table, struct pp_batch piece)
{
    const struct pp_host_table *state = table->base.strategy;
    const size_t bucket_slots = state->probes->bucket_slots, buckets = all_buckets(state);
    const size_t room = table->scratch_bytes / sizeof(struct accumulator);
    const size_t keys = state->unfinished_changes ? piece.count : pp_min(piece.count, state->size);
    struct job job = {state,
                      piece,
                      pp_clamp(piece.count / PP_TABLE_CHUNK_ITEMS, 1, state->threads),
                      {0, buckets},
                      table->scratch,
                      2 * keys,
                      true};
    if (job.count == 0)
        return;
    const size_t slots = buckets * bucket_slots;
    if (job.count <= room && (slots > room || slots > piece.count)) {
        sum_part(&job);
        return;
    }
    const size_t parts = pp_divide_up(buckets, room / bucket_slots);
    job.is_hashed = false;
    for (size_t part = 0; part < parts; part++) {
        job.part = (struct pp_bucket_range){pp_part_begin(buckets, parts, part),
                                            pp_part_begin(buckets, parts, part + 1)};
        job.count = (job.part.end - job.part.begin) * bucket_slots;
        sum_part(&job);
    }
}

size_t pp_host_table_sum_bytes(const parprim_table *table)
{
    const struct pp_host_table *state = table->base.strategy;
    return pp_min(all_buckets(state) * state->probes->bucket_slots * sizeof(struct accumulator),
                  PP_TABLE_MIN_SUM_BYTES + table->spec.capacity * PP_TABLE_SUM_BYTES_PER_KEY);
}

void pp_host_table_sum(const parprim_table *table, struct pp_batch batch)
{
    for (size_t begin = 0; begin < batch.count; begin += PP_SUM_PIECE)
        sum_piece(table, pp_cut_batch(table->base.strategy, batch, begin, PP_SUM_PIECE));
}
