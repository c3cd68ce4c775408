/* Histograms on the CPU, with privatised counters. Each thread finds the bins of a batch of items,
 * and then counts them: in counters of its own if the bins are few, and otherwise atomically in the
 * output. */
#include "lib/histogram/histogram.h"

#include "lib/host/contents.h"
#include "lib/host/numbers.h"

/* Tuning. */
enum {
    THREAD_ITEMS = 64 << 10, /* the fewest that pay for a thread */
    OWN_BINS = 32 << 10      /* up to here, each thread has private counters */
};

struct job {
    const struct pp_histogram_plan *plan;
    struct pp_histogram_data data;
    size_t parts;
    uint64_t *own_counters; /* a row for each part, or NULL */
};

PP_GENERIC void find_even_bins(struct pp_number type, uint32_t *bins, struct pp_even_bins even,
                               const void *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bins[i] = pp_even_bin(type, even.is_short, &even, pp_load(items, i, type.bytes));
}

/* Branchless binary searches, interleaved level by level so that their loads overlap. */
PP_GENERIC void search_edges(struct pp_number type, uint32_t *bins, const struct job *job,
                             const void *items, size_t count)
{
    const struct pp_key_form form = {type.bytes,
                                     type.format == PP_WHOLE ? PP_INTEGER : PP_FLOAT_BY_VALUE};
    const struct pp_key_order order = pp_key_order_of(job->plan->type, false);
    const void *edges = job->data.edges;
    uint64_t codes[PP_BATCH_ITEMS];
    for (size_t i = 0; i < count; i++) {
        codes[i] = pp_key_code(form, &order, pp_load(items, i, type.bytes));
        bins[i] = PP_NO_BIN; /* one below bin 0 */
    }
    for (uint32_t choices = (uint32_t)job->data.bins + 2; choices > 1; choices -= choices / 2)
        for (size_t i = 0; i < count; i++) {
            const uint64_t edge = pp_load(edges, (uint32_t)(bins[i] + choices / 2), type.bytes);
            bins[i] += choices / 2 & -(uint32_t)(pp_key_code(form, &order, edge) <= codes[i]);
        }
    if (!(job->plan->base.flags & PARPRIM_CLOSED_LAST_BIN))
        return;
    const uint64_t last = pp_key_code(form, &order, pp_load(edges, job->data.bins, type.bytes));
    for (size_t i = 0; i < count; i++)
        bins[i] -= codes[i] == last;
}

/* An item outside all bins gets a number past the last. */
static void find_bins(uint32_t *bins, const struct job *job, size_t first, size_t count)
{
    const struct pp_number type = pp_number_of(job->plan->type);
    const char *items = (const char *)job->data.in + first * type.bytes;
    if (job->data.edges) {
        PP_WITH_NUMBER(type, search_edges, bins, job, items, count)
    } else {
        PP_WITH_NUMBER(type, find_even_bins, bins, job->data.even, items, count)
    }
}

/* A run of one bin is added at once, so that threads contend less for a hot bin. */
static void count_atomically(uint64_t *counters, size_t length, const uint32_t *bins, size_t count)
{
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && bins[end] == bins[i])
            end++;
        if (bins[i] < length)
            __atomic_fetch_add(&counters[bins[i]], end - i, __ATOMIC_RELAXED);
    }
}

static size_t row_length(size_t bins)
{
    return pp_round_up(bins, PP_LINE_BYTES / sizeof(uint64_t));
}

static void count_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t length = job->data.bins;
    uint64_t *counters = job->data.counts_out;
    if (job->own_counters)
        counters =
            memset(job->own_counters + part * row_length(length), 0, length * sizeof *counters);
    const size_t end = pp_part_begin(job->data.count, job->parts, part + 1);
    for (size_t at = pp_part_begin(job->data.count, job->parts, part); at < end;
         at += PP_BATCH_ITEMS) {
        const size_t count = pp_min(end - at, PP_BATCH_ITEMS);
        uint32_t bins[PP_BATCH_ITEMS];
        find_bins(bins, job, at, count);
        if (job->parts > 1 && !job->own_counters)
            count_atomically(counters, length, bins, count);
        else
            for (size_t i = 0; i < count; i++)
                if (bins[i] < length)
                    counters[bins[i]]++;
    }
}

/* NaNs are the greatest keys, so among edges in order the last would be one. */
static void check_edges(const struct pp_histogram_plan *plan, const void *edges, size_t bins)
{
    const struct pp_key_form form = pp_key_form_of(plan->type, false);
    const struct pp_key_order order = pp_key_order_of(plan->type, false);
    const size_t wrong = pp_find_descent(&plan->base, form, &order, edges, 0, bins + 1);
    if (wrong <= bins || pp_is_nan(pp_number_of(plan->type), pp_load(edges, bins, form.bytes)))
        pp_note_fault(plan->base.faults, PP_FAULT_EDGE, pp_min(wrong, bins));
}

static size_t threads_for(const struct pp_histogram_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, THREAD_ITEMS);
}

static parprim_status run(const struct pp_histogram_plan *plan,
                          const struct pp_histogram_data *data, void *stream)
{
    (void)stream;
    struct job job = {plan, .data = *data};
    job.data.count = pp_host_count(&plan->base, data->count);
    job.parts = threads_for(plan, job.data.count);
    if (job.parts > 1 && data->bins <= OWN_BINS)
        job.own_counters = (uint64_t *)pp_first_line(plan->base.workspace);

    if (data->edges)
        check_edges(plan, data->edges, data->bins);
    if (!(plan->base.flags & PARPRIM_ACCUMULATE))
        memset(data->counts_out, 0, data->bins * sizeof(uint64_t));
    pp_parallel(job.parts, job.parts, count_part, &job);
    for (size_t part = 0; job.own_counters && part < job.parts; part++)
        for (size_t bin = 0; bin < data->bins; bin++)
            data->counts_out[bin] += job.own_counters[part * row_length(data->bins) + bin];
    return PARPRIM_OK;
}

parprim_status pp_host_plan_histogram(struct pp_histogram_plan *plan)
{
    const size_t threads = threads_for(plan, plan->base.max_count);
    const size_t row = row_length(pp_min(plan->max_bins, OWN_BINS));
    if (threads > 1)
        plan->base.workspace_bytes = PP_LINE_BYTES + threads * row * sizeof(uint64_t);
    plan->run = run;
    pp_host_prepare(&plan->base, "histogram", threads);
    return PARPRIM_OK;
}
