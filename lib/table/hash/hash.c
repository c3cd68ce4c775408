/* Entry points of hashing keys into buckets. */
#include "lib/table/hash/hash.h"

static const struct pp_plan_kind hash_kind = {"hash", sizeof(struct pp_hash_plan), .flags = 0};

parprim_status pp_check_hashed_type(parprim_type key)
{
    PP_TRY(pp_check_type("key", key));
    if (pp_types[key].is_float || (pp_types[key].bytes != 4 && pp_types[key].bytes != 8))
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "key is %s, not a 32- or 64-bit integer",
                       pp_types[key].name);
    return PARPRIM_OK;
}

parprim_status pp_plan_inner_hash(parprim_plan *outer, struct pp_hash_plan **inner)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &hash_kind, outer->max_count, 0));
    *inner = (struct pp_hash_plan *)plan;
    return outer->context->backend->plan_hash(*inner);
}

static parprim_status plan_hash(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type key, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &hash_kind, max_count, flags));
    PP_TRY(pp_check_hashed_type(key));
    struct pp_hash_plan *hash = (struct pp_hash_plan *)*plan;
    hash->key = key;
    return context->backend->plan_hash(hash);
}

parprim_status parprim_plan_hash(parprim_context *context, parprim_plan **plan, parprim_type key,
                                 size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_hash(&call, context, plan, key, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_hash(struct pp_call *call, parprim_plan *plan, uint32_t *buckets_out,
                               const void *keys, uint64_t seed, size_t count, size_t buckets,
                               void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &hash_kind, count, stream));
    const struct pp_hash_plan *hash = (const struct pp_hash_plan *)plan;
    if (buckets == 0 || buckets - 1 > UINT32_MAX)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "buckets %zu is not from 1 to 2^32", buckets);
    const struct pp_array arrays[] = {
        {"buckets_out", buckets_out, count, sizeof *buckets_out, .written = true},
        {"keys", keys, count, pp_types[hash->key].bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    struct pp_hash_arguments step = {PP_STEP_HASH,
                                     pp_types[hash->key].bytes,
                                     .salt = pp_salt(seed),
                                     .keys = keys,
                                     .count = {count, plan->count_source},
                                     .keys_out = buckets_out,
                                     .out_capacity = buckets};
    return count ? hash->run(hash, &step, count, stream) : PARPRIM_OK;
}

parprim_status parprim_hash(parprim_plan *plan, uint32_t *buckets_out, const void *keys,
                            uint64_t seed, size_t count, size_t buckets, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call,
                       run_hash(&call, plan, buckets_out, keys, seed, count, buckets, stream));
}
