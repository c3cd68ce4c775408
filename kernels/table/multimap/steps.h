/* The element-wise steps of a multimap, in C that the kernel and the CPU back end both compile.
 * That is all of its work but the sort and the joins. */
#ifndef PP_KERNELS_TABLE_MULTIMAP_STEPS_H
#define PP_KERNELS_TABLE_MULTIMAP_STEPS_H

#include "kernels/table/multimap/pairs.h"
#include "lib/items/fault.h"

enum pp_multimap_step {
    PP_MULTIMAP_APPEND,
    PP_MULTIMAP_INDEX,
    PP_MULTIMAP_COUNT,
    PP_MULTIMAP_LIST,
    /* These have one item, and work on the state. */
    PP_MULTIMAP_CLEAR,
    PP_MULTIMAP_GROW,
    PP_MULTIMAP_BEGIN_QUERY,
    PP_MULTIMAP_GIVE_MATCHES,
    PP_MULTIMAP_GIVE_SIZE
};

/* Every output may be NULL. */
struct pp_multimap_arguments {
    enum pp_multimap_step step;
    uint32_t key_bytes, value_bytes, index_bytes;
    struct pp_multimap_view map;

    const void *keys, *values;
    struct pp_count count;
    uint64_t seed; /* of an insert: see pp_salt_for_batch() */
    bool is_outer; /* a key without pairs has one match */

    void *keys_out, *indices_out, *values_out;
    uint8_t *found_out;
    uint64_t *per_key_out, *count_out;
    uint64_t out_capacity;
    struct pp_fault_sink overflow;
};

PP_GENERIC uint64_t pp_multimap_batch_count(const struct pp_multimap_arguments *call)
{
    return call->count.source ? pp_lesser(call->count.limit, *call->count.source)
                              : call->count.limit;
}

/* Entries are listed in the order of their hashes, so a part of such a list would crowd a few
 * buckets of any table with the same hash. Therefore each filling of a multimap draws a salt of its
 * own. The seed is new in every call; the batch tells apart the replays of a graph, and the tables
 * of two processes. The batch is not empty. */
PP_GENERIC uint64_t pp_salt_for_batch(const struct pp_multimap_arguments *call)
{
    const struct pp_multimap_state *state = call->map.state;
    if (state->size > 0)
        return state->salt;
    const struct pp_wide_key first = pp_wide_key_at(call->keys, call->key_bytes, 0);
    const uint64_t seed = pp_mix(call->seed + pp_multimap_batch_count(call), 8);
    return pp_mix(pp_mix(seed ^ first.low, 8) ^ first.high, 8);
}

/* The first pair whose hash is not below the bucket's. */
PP_GENERIC uint64_t pp_bucket_start(const struct pp_multimap_view *map,
                                    const struct pp_multimap_state *state, unsigned bytes,
                                    uint64_t bucket)
{
    if (bucket >> state->bucket_bits)
        return state->size;
    const uint64_t least = bucket << pp_bucket_shift(state, bytes);
    uint64_t begin = 0, end = state->size;
    while (begin < end) {
        const uint64_t middle = begin + (end - begin) / 2;
        const bool is_before = pp_wide_key_at(map->hashes, bytes, middle).high < least;
        begin = is_before ? middle + 1 : begin;
        end = is_before ? end : middle;
    }
    return begin;
}

/* The steps below do the items from `i` up to `end`, `stride` apart. */

PP_GENERIC void pp_append_pairs(const struct pp_multimap_arguments *call, unsigned bytes,
                                uint64_t i, uint64_t end, uint64_t stride)
{
    const uint64_t size = call->map.state->size, salt = pp_salt_for_batch(call);
    for (; i < end; i += stride) {
        const uint64_t value = pp_index_at(call->values, call->value_bytes, i);
        pp_set_wide_key(call->map.hashes, bytes, size + i,
                        pp_hash_of(pp_wide_key_at(call->keys, bytes, i), bytes, salt));
        pp_set_index(call->map.values, call->value_bytes, size + i, value);
    }
}

/* What lookups need of the state. Its other words may be changing. */
PP_GENERIC struct pp_multimap_state pp_settled_state(const struct pp_multimap_view *map)
{
    const struct pp_multimap_state state = {map->state->size, map->state->salt, 0, 0,
                                            map->state->bucket_bits};
    return state;
}

PP_GENERIC void pp_index_buckets(const struct pp_multimap_arguments *call, unsigned bytes,
                                 uint64_t i, uint64_t end, uint64_t stride)
{
    const struct pp_multimap_state state = pp_settled_state(&call->map);
    for (; i < end; i += stride)
        call->map.bucket_starts[i] = pp_bucket_start(&call->map, &state, bytes, i);
}

/* Returns their sum. */
PP_GENERIC uint64_t pp_count_pairs(const struct pp_multimap_arguments *call, unsigned bytes,
                                   uint64_t i, uint64_t end, uint64_t stride)
{
    const struct pp_multimap_state state = pp_settled_state(&call->map);
    uint64_t matches = 0;
    for (; i < end; i += PP_MULTIMAP_LOOKUPS * stride) {
        const struct pp_found_pairs found =
            pp_find_pairs(&call->map, &state, call->keys, bytes, i, end, stride);
        for (int k = 0; k < PP_MULTIMAP_LOOKUPS; k++) {
            if (i + k * stride >= end)
                continue;
            matches += found.counts[k] ? found.counts[k] : call->is_outer;
            if (call->per_key_out)
                call->per_key_out[i + k * stride] = found.counts[k];
        }
    }
    return matches;
}

PP_GENERIC void pp_list_pairs(const struct pp_multimap_arguments *call, unsigned bytes, uint64_t i,
                              uint64_t end, uint64_t stride)
{
    const uint64_t salt = call->map.state->salt;
    for (; i < end; i += stride) {
        if (call->keys_out)
            pp_set_wide_key(call->keys_out, bytes, i,
                            pp_key_of(pp_wide_key_at(call->map.hashes, bytes, i), bytes, salt));
        if (call->values_out)
            pp_set_index(call->values_out, call->value_bytes, i,
                         pp_index_at(call->map.values, call->value_bytes, i));
    }
}

PP_GENERIC void pp_change_state(const struct pp_multimap_arguments *call)
{
    struct pp_multimap_state *state = call->map.state;
    const struct pp_multimap_state empty = {0, 0, 0, 0, 0};
    if (call->step == PP_MULTIMAP_CLEAR) {
        *state = empty;
    } else if (call->step == PP_MULTIMAP_GROW && pp_multimap_batch_count(call) > 0) {
        const uint64_t wanted = state->size + pp_multimap_batch_count(call);
        if (wanted > call->map.capacity)
            pp_note_fault(call->overflow, PP_FAULT_OVERFLOW, call->map.capacity);
        state->salt = pp_salt_for_batch(call);
        state->size = state->to_sort = pp_lesser(wanted, call->map.capacity);
        state->bucket_bits = pp_bucket_bits_for(state->size);
    } else if (call->step == PP_MULTIMAP_BEGIN_QUERY) {
        state->to_sort = state->matches = 0;
    } else if (call->step == PP_MULTIMAP_GIVE_MATCHES) {
        *call->count_out = state->matches;
    } else if (call->step == PP_MULTIMAP_GIVE_SIZE) {
        *call->count_out = state->size;
    }
}

/* How many items the step has. Only one-item steps change what this reads, so there is no race. */
PP_GENERIC uint64_t pp_multimap_step_items(const struct pp_multimap_arguments *call)
{
    const struct pp_multimap_state *state = call->map.state;
    switch (call->step) {
    case PP_MULTIMAP_APPEND:
        return pp_lesser(pp_multimap_batch_count(call), call->map.capacity - state->size);
    case PP_MULTIMAP_INDEX:
        return state->to_sort ? ((uint64_t)1 << state->bucket_bits) + 1 : 0;
    case PP_MULTIMAP_COUNT:
        return pp_multimap_batch_count(call);
    case PP_MULTIMAP_LIST:
        return pp_lesser(state->size, call->out_capacity);
    default:
        return 1;
    }
}

/* Does the items from `i` up to `end`, `stride` apart, of any step but the count. `bytes` repeats
 * the keys' width, so that a caller can make it a constant. */
PP_GENERIC void pp_run_multimap_step(const struct pp_multimap_arguments *call, unsigned bytes,
                                     uint64_t i, uint64_t end, uint64_t stride)
{
    if (i >= end)
        return;
    if (call->step == PP_MULTIMAP_APPEND)
        pp_append_pairs(call, bytes, i, end, stride);
    else if (call->step == PP_MULTIMAP_INDEX)
        pp_index_buckets(call, bytes, i, end, stride);
    else if (call->step == PP_MULTIMAP_LIST)
        pp_list_pairs(call, bytes, i, end, stride);
    else
        pp_change_state(call);
}

#endif
