/* Entry points of the histograms. */
#include "lib/histogram/inner.h"

#define MAX_BINS ((size_t)1 << 31)

enum { FLAGS = PARPRIM_ACCUMULATE | PARPRIM_CLOSED_LAST_BIN };

static const struct pp_plan_kind edges_kind = {"histogram", sizeof(struct pp_histogram_plan),
                                               .flags = FLAGS, .notes_faults = true};
static const struct pp_plan_kind even_kind = {"histogram_even", sizeof(struct pp_histogram_plan),
                                              .flags = FLAGS};

static parprim_status plan_histogram(struct pp_call *call, parprim_context *context,
                                     parprim_plan **plan, const struct pp_plan_kind *kind,
                                     parprim_type type, size_t max_count, size_t max_bins,
                                     unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, kind, max_count, flags));
    PP_TRY(pp_check_number_type("type", type));
    if (max_bins > MAX_BINS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_bins %zu is above the limit of %zu", max_bins,
                       MAX_BINS);
    struct pp_histogram_plan *histogram = (struct pp_histogram_plan *)*plan;
    histogram->type = type;
    histogram->max_bins = max_bins;
    return context->backend->plan_histogram(histogram);
}

parprim_status parprim_plan_histogram(parprim_context *context, parprim_plan **plan,
                                      parprim_type type, size_t max_count, size_t max_bins,
                                      unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_histogram(&call, context, plan, &edges_kind, type, max_count, max_bins, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_histogram_even(parprim_context *context, parprim_plan **plan,
                                           parprim_type type, size_t max_count, size_t max_bins,
                                           unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_histogram(&call, context, plan, &even_kind, type, max_count, max_bins, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* The next 64 bits of a long division. */
static uint64_t next_fraction_word(uint64_t *remainder, uint64_t divisor)
{
    uint64_t word = 0;
    for (int bit = 0; bit < 64; bit++) {
        const bool fits = *remainder >= divisor - *remainder;
        *remainder = 2 * *remainder - (fits ? divisor : 0);
        word = 2 * word + fits;
    }
    return word;
}

static parprim_status divide_integers(struct pp_even_bins *even, bool is_signed, uint64_t low,
                                      uint64_t high, size_t bins, bool is_closed)
{
    if (is_signed ? (int64_t)low >= (int64_t)high : low >= high)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "*host_low64 is not below *host_high64");
    const uint64_t range = high - low;
    even->origin = low;
    even->top = range - !is_closed;
    even->last = (uint32_t)(bins - 1);
    even->is_short = range <= UINT32_MAX;
    even->whole = (uint32_t)(bins / range);
    /* Rounding up never carries: a word of all ones would take a range of 2^64. */
    uint64_t remainder = bins % range;
    even->fraction_high = next_fraction_word(&remainder, range) + even->is_short;
    even->fraction_low = next_fraction_word(&remainder, range) + 1;
    return PARPRIM_OK;
}

/* Of a finite number. */
static double next_above(double value)
{
    const uint64_t bits = pp_bits_of_double(value), sign = pp_sign_bit(sizeof value);
    return pp_double_of(bits == sign ? 1 : bits > sign ? bits - 1 : bits + 1);
}

static parprim_status divide_floats(struct pp_even_bins *even, double low, double high, size_t bins,
                                    bool is_closed)
{
    const double range = high - low;
    if (!(range >= 1e-290 && range <= 1e290))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "*host_low64 (%g) is not below *host_high64 (%g) by 1e-290 to 1e290", low,
                       high);
    even->low = low;
    even->high = is_closed ? next_above(high) : high;
    /* The margin outweighs all five roundings, so an item on an edge never falls short of it. */
    even->scale = (double)bins / range * (1 + 0x1p-49);
    even->last = (uint32_t)(bins - 1);
    return PARPRIM_OK;
}

static parprim_status divide_range(struct pp_histogram_data *data,
                                   const struct pp_histogram_plan *plan, const void *host_low64,
                                   const void *host_high64)
{
    PP_REQUIRE(host_low64);
    PP_REQUIRE(host_high64);
    const struct pp_type_info *type = &pp_types[plan->type];
    const bool is_closed = plan->base.flags & PARPRIM_CLOSED_LAST_BIN;
    uint64_t low = 0, high = 0;
    memcpy(&low, host_low64, sizeof low);
    memcpy(&high, host_high64, sizeof high);
    if (type->is_float)
        return divide_floats(&data->even, pp_double_of(low), pp_double_of(high), data->bins,
                             is_closed);
    return divide_integers(&data->even, type->is_signed, low, high, data->bins, is_closed);
}

static parprim_status run_histogram(struct pp_call *call, parprim_plan *plan,
                                    const struct pp_plan_kind *kind, struct pp_histogram_data *data,
                                    const void *host_low64, const void *host_high64, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, kind, data->count, stream));
    const struct pp_histogram_plan *histogram = (const struct pp_histogram_plan *)plan;
    PP_TRY(pp_check_planned("bins", data->bins, histogram->max_bins));
    const size_t item_bytes = pp_types[histogram->type].bytes;
    const bool has_work = data->count && data->bins;
    const struct pp_array arrays[] = {
        {"counts_out", data->counts_out, data->bins, sizeof(uint64_t), .written = true},
        {"in", data->in, data->count, item_bytes, .written = false},
        {"edges", data->edges, data->bins && kind == &edges_kind ? data->bins + 1 : 0, item_bytes,
         .optional = !has_work},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    if (has_work && kind == &even_kind)
        PP_TRY(divide_range(data, histogram, host_low64, host_high64));
    return data->bins ? histogram->run(histogram, data, stream) : PARPRIM_OK;
}

parprim_status parprim_histogram(parprim_plan *plan, uint64_t *counts_out, const void *in,
                                 const void *edges, size_t count, size_t bins, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_histogram_data data = {counts_out, in, edges, count, .bins = bins};
    return pp_call_end(&call, run_histogram(&call, plan, &edges_kind, &data, NULL, NULL, stream));
}

parprim_status parprim_histogram_even(parprim_plan *plan, uint64_t *counts_out, const void *in,
                                      const void *host_low64, const void *host_high64, size_t count,
                                      size_t bins, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_histogram_data data = {counts_out, in, .count = count, .bins = bins};
    return pp_call_end(
        &call, run_histogram(&call, plan, &even_kind, &data, host_low64, host_high64, stream));
}

parprim_status pp_plan_inner_byte_histogram(parprim_plan *outer, struct pp_histogram_plan **inner)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &even_kind, outer->max_count, 0));
    *inner = (struct pp_histogram_plan *)plan;
    (*inner)->type = PARPRIM_U8;
    (*inner)->max_bins = UINT8_MAX + 1;
    return outer->context->backend->plan_histogram(*inner);
}

parprim_status pp_count_bytes(const struct pp_histogram_plan *plan, uint64_t *counts_out,
                              const uint8_t *in, size_t count, void *stream)
{
    struct pp_histogram_data data = {counts_out, in, .count = count, .bins = plan->max_bins};
    PP_TRY(divide_integers(&data.even, false, 0, data.bins, data.bins, false));
    return plan->run(plan, &data, stream);
}
