/* The element-wise steps of multimaps, of an id table's reverse map and of parprim_hash(), in C
 * that the kernel and the CPU back end both compile.
 *
 * A multimap is a sorted array with a directory, and follows no paper. It appends pairs of hash and
 * value. Before a query it sorts them by hash, if any are new, and notes where each *bucket*
 * begins: the pairs whose hashes share their highest bits. A join counts each query's matches,
 * scans the counts, and gives each match a thread, so a key with many values is shared out. */
#ifndef PP_KERNELS_TABLE_HASH_STEPS_H
#define PP_KERNELS_TABLE_HASH_STEPS_H

#include "lib/items/fault.h"
#include "lib/items/hashes.h"
#include "lib/items/indices.h"

enum {
    PP_HASH_THREADS = 256,
    PP_MULTIMAP_BUCKET_PAIRS = 8 /* the most, on average */
};

struct pp_multimap_state {
    uint64_t size;
    uint64_t to_sort; /* the size if pairs are new, otherwise 0 */
    pp_u64 matches;   /* of this call so far */
    uint32_t bucket_bits;
};

struct pp_multimap_view {
    struct pp_multimap_state *state;
    void *hashes, *values;
    uint64_t *bucket_starts;
    uint64_t capacity;
    /* For each query of a chunk: its first pair, and its count or the running sum of the counts. */
    uint64_t *firsts, *ends;
};

/* An id table's reverse map, from ids to keys. */
struct pp_id_view {
    void *keys_by_id;
    const uint64_t *size;
    uint64_t capacity;
};

enum pp_hash_step {
    PP_STEP_HASH, /* parprim_hash() */
    /* These two have the ids as their `values`. */
    PP_STEP_KEYS_OF,
    PP_STEP_STORE_KEYS,
    /* The rest are a multimap's. */
    PP_STEP_APPEND,
    PP_STEP_INDEX,
    PP_STEP_LOCATE,
    PP_STEP_RETRIEVE,
    PP_STEP_LIST,
    /* These have one item, and work on the state. */
    PP_STEP_CLEAR,
    PP_STEP_GROW,
    PP_STEP_BEGIN_QUERY,
    PP_STEP_GIVE_MATCHES,
    PP_STEP_GIVE_SIZE
};

struct pp_hash_arguments {
    enum pp_hash_step step;
    uint32_t key_bytes, value_bytes, index_bytes;
    uint64_t salt;
    struct pp_multimap_view map;
    struct pp_id_view ids;

    const void *keys, *values;
    struct pp_count count;          /* of the batch */
    uint64_t chunk_at, chunk_count; /* LOCATE and RETRIEVE work on this part of it */
    void *keys_out;                 /* or bucket numbers, or query indices */
    void *values_out;
    uint64_t *count_out;
    uint64_t out_capacity; /* or the number of buckets */
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_hash_kernel(void);

/* Binary search: the lower bound of `word` in [begin, end), or with `past` its upper bound. */
PP_GENERIC uint64_t pp_word_bound(const void *array, unsigned bytes, uint64_t begin, uint64_t end,
                                  uint64_t word, bool past)
{
    while (begin < end) {
        const uint64_t middle = begin + (end - begin) / 2;
        const uint64_t seen = pp_index_at(array, bytes, middle);
        const bool is_before = seen < word || (past && seen == word);
        begin = is_before ? middle + 1 : begin;
        end = is_before ? end : middle;
    }
    return begin;
}

/* The directory's bits: at least one, and fewer than the narrowest hash has. */
PP_GENERIC unsigned pp_bucket_bits_for(uint64_t pairs)
{
    unsigned bits = 1;
    while (bits < 31 && (uint64_t)PP_MULTIMAP_BUCKET_PAIRS << bits < pairs)
        bits++;
    return bits;
}

PP_GENERIC uint64_t pp_batch_count(const struct pp_hash_arguments *call)
{
    return call->count.source ? pp_lesser(call->count.limit, *call->count.source)
                              : call->count.limit;
}

PP_GENERIC uint64_t pp_hash_at(const struct pp_hash_arguments *call, uint64_t i)
{
    return pp_mix(pp_index_at(call->keys, call->key_bytes, i) ^ call->salt, call->key_bytes);
}

/* A second round of mixing makes the bucket independent of the key's place in any table. */
PP_GENERIC void pp_hash_to_bucket(const struct pp_hash_arguments *call, uint64_t i)
{
    const uint64_t hash =
        pp_mix(~pp_mix(pp_index_at(call->keys, call->key_bytes, i), 8) ^ call->salt, 8);
    ((uint32_t *)call->keys_out)[i] = (uint32_t)((hash >> 32) * call->out_capacity >> 32);
}

/* Does the items from `i` up to `end`, `stride` apart. */
PP_GENERIC void pp_give_keys_of(const struct pp_hash_arguments *call, uint64_t i, uint64_t end,
                                uint64_t stride)
{
    const uint64_t id_count = pp_lesser(*call->ids.size, call->ids.capacity);
    uint64_t wrong = end;
    for (; i < end; i += stride) {
        const uint64_t id = pp_index_at(call->values, call->value_bytes, i);
        if (id < id_count)
            pp_set_index(call->keys_out, call->key_bytes, i,
                         pp_index_at(call->ids.keys_by_id, call->key_bytes, id));
        else
            wrong = i;
    }
    if (wrong < end)
        pp_note_fault(call->faults, PP_FAULT_ID, wrong);
}

PP_GENERIC void pp_store_key_by_id(const struct pp_hash_arguments *call, uint64_t i)
{
    const uint64_t id = pp_index_at(call->values, call->value_bytes, i);
    if (id < call->ids.capacity)
        pp_set_index(call->ids.keys_by_id, call->key_bytes, id,
                     pp_index_at(call->keys, call->key_bytes, i));
}

PP_GENERIC void pp_append(const struct pp_hash_arguments *call, uint64_t size, uint64_t i)
{
    const uint64_t value = pp_index_at(call->values, call->value_bytes, i);
    pp_set_index(call->map.hashes, call->key_bytes, size + i, pp_hash_at(call, i));
    pp_set_index(call->map.values, call->value_bytes, size + i, value);
}

PP_GENERIC void pp_index_bucket(const struct pp_hash_arguments *call,
                                const struct pp_multimap_state *state, uint64_t bucket)
{
    const uint64_t least_hash = bucket << (8 * call->key_bytes - state->bucket_bits);
    call->map.bucket_starts[bucket] =
        bucket >> state->bucket_bits
            ? state->size
            : pp_word_bound(call->map.hashes, call->key_bytes, 0, state->size, least_hash, false);
}

/* Returns the number of pairs that match the chunk's query `i`. */
PP_GENERIC uint64_t pp_locate(const struct pp_hash_arguments *call,
                              const struct pp_multimap_state *state, uint64_t i)
{
    const struct pp_multimap_view *map = &call->map;
    uint64_t first = 0, end = 0;
    if (state->size > 0 && call->chunk_at + i < pp_batch_count(call)) {
        const uint64_t hash = pp_hash_at(call, call->chunk_at + i);
        const uint64_t *starts =
            map->bucket_starts + (hash >> (8 * call->key_bytes - state->bucket_bits));
        end = starts[1];
        first = pp_word_bound(map->hashes, call->key_bytes, starts[0], end, hash, false);
        end = pp_word_bound(map->hashes, call->key_bytes, first, end, hash, true);
    }
    if (map->firsts)
        map->firsts[i] = first;
    if (map->ends)
        map->ends[i] = end - first;
    return end - first;
}

PP_GENERIC uint64_t pp_chunk_matches(const struct pp_hash_arguments *call)
{
    return call->map.ends[call->chunk_count - 1];
}

/* Writes the chunk's match `i`. Returns its query, which is `query` or a later one. */
PP_GENERIC uint64_t pp_retrieve(const struct pp_hash_arguments *call, uint64_t earlier_matches,
                                uint64_t query, uint64_t i)
{
    const uint64_t *ends = call->map.ends;
    query += ends[query] <= i;
    if (ends[query] <= i)
        query = pp_word_bound(ends, sizeof *ends, query + 1, call->chunk_count, i, true);
    const uint64_t pair = call->map.firsts[query] + i - (query ? ends[query - 1] : 0);
    if (call->values_out)
        pp_set_index(call->values_out, call->value_bytes, earlier_matches + i,
                     pp_index_at(call->map.values, call->value_bytes, pair));
    if (call->keys_out)
        pp_set_index(call->keys_out, call->index_bytes, earlier_matches + i,
                     call->chunk_at + query);
    return query;
}

PP_GENERIC void pp_list_pair(const struct pp_hash_arguments *call, uint64_t i)
{
    const unsigned bytes = call->key_bytes;
    if (call->keys_out)
        pp_set_index(call->keys_out, bytes, i,
                     pp_unmix(pp_index_at(call->map.hashes, bytes, i), bytes) ^ call->salt);
    if (call->values_out)
        pp_set_index(call->values_out, call->value_bytes, i,
                     pp_index_at(call->map.values, call->value_bytes, i));
}

PP_GENERIC void pp_change_state(const struct pp_hash_arguments *call)
{
    struct pp_multimap_state *state = call->map.state;
    const struct pp_multimap_state empty = {0, 0, 0, 0};
    if (call->step == PP_STEP_CLEAR) {
        *state = empty;
    } else if (call->step == PP_STEP_GROW && pp_batch_count(call) > 0) {
        const uint64_t wanted = state->size + pp_batch_count(call);
        if (wanted > call->map.capacity)
            pp_note_fault(call->faults, PP_FAULT_OVERFLOW, call->map.capacity);
        state->size = state->to_sort = pp_lesser(wanted, call->map.capacity);
        state->bucket_bits = pp_bucket_bits_for(state->size);
    } else if (call->step == PP_STEP_BEGIN_QUERY) {
        state->to_sort = state->matches = 0;
    } else if (call->step == PP_STEP_GIVE_MATCHES) {
        *call->count_out = state->matches;
    } else if (call->step == PP_STEP_GIVE_SIZE) {
        *call->count_out = state->size;
    }
}

/* How many items the step has. Only one-item steps change what this reads, so there is no race. */
PP_GENERIC uint64_t pp_step_items(const struct pp_hash_arguments *call)
{
    const struct pp_multimap_state *state = call->map.state;
    switch (call->step) {
    case PP_STEP_HASH:
    case PP_STEP_KEYS_OF:
    case PP_STEP_STORE_KEYS:
        return pp_batch_count(call);
    case PP_STEP_APPEND:
        return pp_lesser(pp_batch_count(call), call->map.capacity - state->size);
    case PP_STEP_INDEX:
        return state->to_sort ? ((uint64_t)1 << state->bucket_bits) + 1 : 0;
    case PP_STEP_LOCATE: /* a scan of the chunk needs zeros past the count source */
        return call->map.firsts ? call->chunk_count : pp_batch_count(call);
    case PP_STEP_RETRIEVE:
        return pp_lesser(state->matches, call->out_capacity) -
               pp_lesser(state->matches - pp_chunk_matches(call), call->out_capacity);
    case PP_STEP_LIST:
        return pp_lesser(state->size, call->out_capacity);
    default:
        return 1;
    }
}

/* Does the items from `i` up to `end`, `stride` apart. Returns what to add to the state's
 * `matches`. */
PP_GENERIC uint64_t pp_run_step(const struct pp_hash_arguments *call, uint64_t i, uint64_t end,
                                uint64_t stride)
{
    const struct pp_multimap_state *shared = call->map.state;
    struct pp_multimap_state state = {0, 0, 0, 0};
    if (i >= end)
        return 0;
    if (call->step >= PP_STEP_APPEND && call->step != PP_STEP_CLEAR) {
        state.size = shared->size;
        state.bucket_bits = shared->bucket_bits;
    }
    uint64_t matches = 0;
    switch (call->step) {
    case PP_STEP_HASH:
        for (; i < end; i += stride)
            pp_hash_to_bucket(call, i);
        break;
    case PP_STEP_KEYS_OF:
        pp_give_keys_of(call, i, end, stride);
        break;
    case PP_STEP_STORE_KEYS:
        for (; i < end; i += stride)
            pp_store_key_by_id(call, i);
        break;
    case PP_STEP_APPEND:
        for (; i < end; i += stride)
            pp_append(call, state.size, i);
        break;
    case PP_STEP_INDEX:
        for (; i < end; i += stride)
            pp_index_bucket(call, &state, i);
        break;
    case PP_STEP_LOCATE:
        for (; i < end; i += stride)
            matches += pp_locate(call, &state, i);
        break;
    case PP_STEP_RETRIEVE:
        for (uint64_t query = 0, earlier = shared->matches - pp_chunk_matches(call); i < end;
             i += stride)
            query = pp_retrieve(call, earlier, query, i);
        break;
    case PP_STEP_LIST:
        for (; i < end; i += stride)
            pp_list_pair(call, i);
        break;
    default:
        pp_change_state(call);
    }
    return matches;
}

#endif
