/* The element-wise steps of an id table's reverse map and of parprim_hash(), in C that the kernel
 * and the CPU back end both compile. */
#ifndef PP_KERNELS_TABLE_HASH_STEPS_H
#define PP_KERNELS_TABLE_HASH_STEPS_H

#include "lib/items/fault.h"
#include "lib/items/hashes.h"
#include "lib/items/indices.h"

enum { PP_HASH_THREADS = 256 };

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
    PP_STEP_STORE_KEYS
};

struct pp_hash_arguments {
    enum pp_hash_step step;
    uint32_t key_bytes, value_bytes;
    uint64_t salt;
    struct pp_id_view ids;

    const void *keys, *values;
    struct pp_count count;
    void *keys_out;        /* or bucket numbers */
    uint64_t out_capacity; /* the number of buckets */
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_hash_kernel(void);

PP_GENERIC uint64_t pp_batch_count(const struct pp_hash_arguments *call)
{
    return call->count.source ? pp_lesser(call->count.limit, *call->count.source)
                              : call->count.limit;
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

/* Does the items from `i` up to `end`, `stride` apart. */
PP_GENERIC void pp_run_step(const struct pp_hash_arguments *call, uint64_t i, uint64_t end,
                            uint64_t stride)
{
    if (i >= end)
        return;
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
    }
}

#endif
