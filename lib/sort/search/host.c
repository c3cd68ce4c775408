/* Search on the CPU: binary searches without branches. A group of queries goes down level by level,
 * so that their cache misses overlap. */
#include "lib/sort/search/search.h"

#include "lib/sort/host.h"

/* Tuning. */
enum {
    QUERIES_IN_FLIGHT = 32,
    THREAD_QUERIES = 4 << 10 /* the fewest that pay for a thread */
};

struct job {
    const struct pp_search_plan *plan;
    struct pp_search_arrays arrays;
    struct pp_key_form form;
    struct pp_key_order order; /* reversed for upper bounds */
    bool upper;
    size_t index_bytes;
    size_t tasks;
};

static struct pp_wide_code bucket_code(uint64_t bucket, unsigned shift)
{
    if (shift >= 64)
        return (struct pp_wide_code){0, bucket << (shift - 64)};
    return (struct pp_wide_code){bucket << shift, bucket >> 1 >> (63 - shift)};
}

/* `bounds` must be 0 on entry. A lower bound counts the keys with key < query. An upper bound
 * counts those with key <= query, which is the inverse of the same comparison in the reverse order.
 */
PP_GENERIC void find_bounds(struct pp_key_form form, const struct job *job, size_t first,
                            size_t count, size_t *bounds)
{
    const struct pp_key_order order = job->order;
    const char *sorted = job->arrays.sorted;
    const size_t inverse = -(size_t)job->upper;
    struct pp_wide_code queries[QUERIES_IN_FLIGHT];
    for (size_t i = 0; i < count; i++) {
        queries[i] = job->plan->bucket_bits
                         ? bucket_code(first + i, job->plan->bucket_shift)
                         : pp_wide_code_at(form, &order, job->arrays.queries, first + i);
    }
    for (size_t choices = job->arrays.sorted_count + 1; choices > 1;) {
        const size_t half = choices / 2;
        choices -= half;
        const char *probes = sorted + (half - 1) * form.bytes;
        const char *next_probes = sorted + (pp_max(choices / 2, 1) - 1) * form.bytes;
        for (size_t i = 0; i < count; i++) {
            const struct pp_wide_code key = pp_wide_code_at(form, &order, probes, bounds[i]);
            bounds[i] += half & (-(size_t)pp_comes_before(form, key, queries[i]) ^ inverse);
            __builtin_prefetch(next_probes + bounds[i] * form.bytes);
        }
    }
}

static void search_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->arrays.count, job->tasks, task + 1);
    for (size_t first = pp_part_begin(job->arrays.count, job->tasks, task); first < end;) {
        size_t bounds[QUERIES_IN_FLIGHT] = {0};
        const size_t count = pp_min(end - first, QUERIES_IN_FLIGHT);
        PP_WITH_KEY_FORM(job->form, find_bounds, job, first, count, bounds)
        for (size_t i = 0; i < count; i++)
            pp_store(job->arrays.indices_out, first++, job->index_bytes, bounds[i]);
    }
}

static size_t threads_for(const struct pp_search_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, THREAD_QUERIES);
}

/* A multisplit's queries are the bucket numbers, for its offsets. The number after the last bucket
 * may not fit the keys' bits, so that query is answered here. */
static void turn_to_buckets(struct job *job)
{
    const struct pp_search_plan *plan = job->plan;
    struct pp_search_arrays *arrays = &job->arrays;
    pp_key_order_narrow(&job->order, plan->bucket_shift, plan->bucket_shift + plan->bucket_bits);
    arrays->sorted_count = pp_host_count(&plan->base, arrays->sorted_count);
    if (arrays->count - 1 > pp_low_bits(plan->bucket_bits))
        pp_store(arrays->indices_out, --arrays->count, job->index_bytes, arrays->sorted_count);
}

static parprim_status run(const struct pp_search_plan *plan, const struct pp_search_arrays *arrays,
                          void *stream)
{
    (void)stream;
    const bool descending = plan->base.flags & PARPRIM_DESCENDING;
    const bool upper = plan->base.flags & PARPRIM_UPPER_BOUND;
    struct job job = {
        .plan = plan,
        .arrays = *arrays,
        .form = pp_key_form_of(plan->key, false),
        .order = pp_key_order_of(plan->key, descending != upper),
        .upper = upper,
        .index_bytes = pp_index_bytes(&plan->base),
    };
    if (plan->bucket_bits)
        turn_to_buckets(&job);
    else
        job.arrays.count = pp_host_count(&plan->base, arrays->count);
    const size_t threads = threads_for(plan, job.arrays.count);
    job.tasks = pp_tasks_for(threads);
    pp_parallel(threads, job.tasks, search_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_search(struct pp_search_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "binary search of interleaved queries",
                    threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
