/* Entry points of multisplit: a stable sort by the bucket numbers, then a search for where each
 * bucket begins. Numbers that the caller gives are sorted twice, carrying the keys and then the
 * values, as that streams where a gather would not. */
#include "lib/sort/pairs.h"
#include "lib/sort/search/search.h"
#include "lib/sort/sorter.h"

enum { MAX_BUCKET_BITS = 32, MULTISPLIT_FLAGS = PARPRIM_INDICES | PARPRIM_INDEX_64 };

struct multisplit {
    parprim_plan base;
    parprim_type key;
    size_t value_bytes;
    size_t max_buckets;

    struct pp_sorter *key_sorter;   /* by bits, it moves the values too */
    struct pp_sorter *value_sorter; /* NULL by bits, or without values */
    struct pp_search_plan *search;
    size_t sorters_at; /* in the workspace, after sorted numbers or keys that are not an output */
};

struct arrays {
    struct pp_pairs pairs;
    void *offsets_out;
    const uint32_t *bucket_of;
};

static const struct pp_plan_kind numbers_kind = {"multisplit", sizeof(struct multisplit),
                                                 .flags = MULTISPLIT_FLAGS, .notes_faults = true};
static const struct pp_plan_kind bits_kind = {"multisplit_bits", sizeof(struct multisplit),
                                              .flags = MULTISPLIT_FLAGS};

static parprim_status set_items(struct multisplit *split, parprim_type key, size_t value_bytes)
{
    split->key = key;
    split->value_bytes = value_bytes;
    PP_TRY(pp_check_pair_types(&split->base, key, value_bytes, split->base.max_count));
    return pp_check_index_width(&split->base, "max_count", split->base.max_count);
}

/* Call it after planning the sorters for `spec`. */
static parprim_status complete_plan(struct multisplit *split, const struct pp_sort_spec *spec)
{
    parprim_plan *base = &split->base;
    const parprim_plan *sorter = &split->key_sorter->base;
    const size_t value_sorter_bytes =
        split->value_sorter ? split->value_sorter->base.workspace_bytes : 0;
    base->workspace_bytes = split->sorters_at + pp_max(sorter->workspace_bytes, value_sorter_bytes);
    pp_describe(base, "multisplit by a %.230s", sorter->description);
    return pp_plan_inner_bucket_search(base, &split->search, spec->key, spec->begin_bit,
                                       spec->end_bit - spec->begin_bit);
}

static parprim_status plan_numbers(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, parprim_type key, size_t value_bytes,
                                   size_t max_count, size_t max_buckets, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &numbers_kind, max_count, flags));
    struct multisplit *split = (struct multisplit *)*plan;
    PP_TRY(set_items(split, key, value_bytes));
    if (max_buckets == 0 || max_buckets > (size_t)1 << MAX_BUCKET_BITS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_buckets %zu is not from 1 to 2^%d", max_buckets,
                       MAX_BUCKET_BITS);
    split->max_buckets = max_buckets;
    pp_add_part(&split->sorters_at, max_count * sizeof(uint32_t));

    struct pp_sort_spec spec = pp_whole_key_spec(PARPRIM_U32, pp_types[key].bytes, max_count);
    spec.end_bit = 1;
    while ((size_t)1 << spec.end_bit < max_buckets)
        spec.end_bit++;
    PP_TRY(pp_plan_inner_sorter(*plan, &split->key_sorter, &spec, 0, false));
    spec.value_bytes = value_bytes;
    if (value_bytes > 0)
        PP_TRY(pp_plan_inner_sorter(*plan, &split->value_sorter, &spec, flags, false));
    return complete_plan(split, &spec);
}

parprim_status parprim_plan_multisplit(parprim_context *context, parprim_plan **plan,
                                       parprim_type key, size_t value_bytes, size_t max_count,
                                       size_t max_buckets, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_numbers(&call, context, plan, key, value_bytes, max_count, max_buckets, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_type unsigned_like(parprim_type type)
{
    static const parprim_type by_bytes[] = {[1] = PARPRIM_U8,
                                            [2] = PARPRIM_U16,
                                            [4] = PARPRIM_U32,
                                            [8] = PARPRIM_U64,
                                            [16] = PARPRIM_U128};
    return by_bytes[pp_types[type].bytes];
}

static parprim_status plan_bits(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                struct pp_sort_spec spec, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &bits_kind, spec.max_length, flags));
    struct multisplit *split = (struct multisplit *)*plan;
    PP_TRY(set_items(split, spec.key, spec.value_bytes));
    PP_TRY(pp_check_bit_range(spec.key, spec.begin_bit, spec.end_bit));
    if (spec.end_bit - spec.begin_bit > MAX_BUCKET_BITS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "end_bit %u is more than %d above begin_bit %u",
                       spec.end_bit, MAX_BUCKET_BITS, spec.begin_bit);
    split->max_buckets = (size_t)1 << (spec.end_bit - spec.begin_bit);
    if (flags & PARPRIM_INDICES)
        pp_add_part(&split->sorters_at, spec.max_length * pp_types[spec.key].bytes);

    spec.key = unsigned_like(spec.key);
    PP_TRY(pp_plan_inner_sorter(*plan, &split->key_sorter, &spec, flags, false));
    return complete_plan(split, &spec);
}

parprim_status parprim_plan_multisplit_bits(parprim_context *context, parprim_plan **plan,
                                            parprim_type key, size_t value_bytes,
                                            unsigned begin_bit, unsigned end_bit, size_t max_count,
                                            unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_spec spec = {key, begin_bit, end_bit, value_bytes, PP_ARRAY, max_count, 1};
    return pp_call_end(&call, pp_plan_finish(plan, plan_bits(&call, context, plan, spec, flags)));
}

/* The sort checks its keys against `buckets`, unless that is 0. */
static parprim_status sort(const struct multisplit *split, struct pp_sorter *sorter,
                           const struct pp_sort_arrays *arrays, size_t count, size_t buckets,
                           void *stream)
{
    const struct pp_shape shape = {.length = count, .rows = 1, .buckets = buckets};
    pp_plan_lend(&split->base, &sorter->base, split->sorters_at);
    sorter->base.faults = split->base.faults;
    return pp_sorter_run(sorter, arrays, &shape, stream);
}

/* `numbers` receives the bucket numbers, or the keys that hold them, in order. */
static parprim_status group(const struct multisplit *split, const struct arrays *data,
                            void *numbers, size_t buckets, void *stream)
{
    const struct pp_pairs *pairs = &data->pairs;
    const size_t count = pairs->in_count;
    struct pp_sort_arrays arrays =
        pp_pitched_arrays(numbers, pairs->values_out, pairs->keys_in, pairs->values_in, count);
    if (split->base.kind == &bits_kind)
        return sort(split, split->key_sorter, &arrays, count, 0, stream);

    arrays.keys_in = data->bucket_of;
    if (pairs->keys_out) {
        struct pp_sort_arrays with_keys = arrays;
        with_keys.values_out = pairs->keys_out;
        with_keys.values_in = pairs->keys_in;
        PP_TRY(sort(split, split->key_sorter, &with_keys, count, buckets, stream));
    }
    return split->value_sorter ? sort(split, split->value_sorter, &arrays, count,
                                      pairs->keys_out ? 0 : buckets, stream)
                               : PARPRIM_OK;
}

static parprim_status check_and_split(const struct multisplit *split, const struct arrays *data,
                                      size_t buckets, void *stream)
{
    const parprim_plan *plan = &split->base;
    const bool by_bits = plan->kind == &bits_kind;
    const size_t count = data->pairs.in_count;
    struct pp_array arrays[] = {
        [PP_PAIR_ARRAYS] = {"offsets_out", data->offsets_out, buckets + 1, pp_index_bytes(plan),
                            .written = true, .optional = true},
        {"bucket_of", data->bucket_of, by_bits ? 0 : count, sizeof(uint32_t), .written = false},
    };
    pp_list_pair_arrays(arrays, plan, split->key, split->value_bytes, &data->pairs);
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));

    void *numbers = by_bits && data->pairs.keys_out ? data->pairs.keys_out : plan->workspace;
    if (count > 0)
        PP_TRY(group(split, data, numbers, buckets, stream));
    if (!data->offsets_out)
        return PARPRIM_OK;
    const struct pp_search_arrays search = {data->offsets_out, NULL, numbers, buckets + 1, count};
    pp_plan_lend(plan, &split->search->base, 0);
    return split->search->run(split->search, &search, stream);
}

static parprim_status run_numbers(struct pp_call *call, parprim_plan *plan,
                                  const struct arrays *data, size_t buckets, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &numbers_kind, data->pairs.in_count, stream));
    const struct multisplit *split = (const struct multisplit *)plan;
    PP_TRY(pp_check_planned("buckets", buckets, split->max_buckets));
    if (buckets == 0 && data->pairs.in_count > 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "buckets is 0, which holds no item");
    return check_and_split(split, data, buckets, stream);
}

parprim_status parprim_multisplit(parprim_plan *plan, void *keys_out, void *values_out,
                                  void *offsets_out, const void *keys_in, const void *values_in,
                                  const uint32_t *bucket_of, size_t count, size_t buckets,
                                  void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct arrays data = {
        {keys_out, values_out, keys_in, values_in, count, count, .may_be_in_place = true},
        offsets_out,
        bucket_of};
    return pp_call_end(&call, run_numbers(&call, plan, &data, buckets, stream));
}

static parprim_status run_bits(struct pp_call *call, parprim_plan *plan, const struct arrays *data,
                               void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &bits_kind, data->pairs.in_count, stream));
    const struct multisplit *split = (const struct multisplit *)plan;
    return check_and_split(split, data, split->max_buckets, stream);
}

parprim_status parprim_multisplit_bits(parprim_plan *plan, void *keys_out, void *values_out,
                                       void *offsets_out, const void *keys_in,
                                       const void *values_in, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct arrays data = {
        {keys_out, values_out, keys_in, values_in, count, count, .may_be_in_place = true},
        offsets_out,
        NULL};
    return pp_call_end(&call, run_bits(&call, plan, &data, stream));
}
