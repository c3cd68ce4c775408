/* Checks that keys or offsets are in order. They test a batch at a time without a branch, which
 * vectorises, and go item by item only in a batch that is wrong. */
#include "lib/host/contents.h"

#include "lib/items/offsets.h"

struct job {
    const parprim_plan *plan;
    const void *offsets;
    size_t offset_bytes, segments, count, tasks;
    atomic_bool is_wrong;
};

PP_GENERIC bool descends(struct pp_key_form form, const struct pp_key_order *order,
                         const void *keys, size_t at)
{
    const struct pp_wide_code own = pp_wide_code_at(form, order, keys, at);
    const struct pp_wide_code before = pp_wide_code_at(form, order, keys, at - 1);
    return form.bytes <= 8 ? pp_is_less(own.low, before.low, form.bytes)
                           : pp_comes_before(form, own, before);
}

/* The last batch overlaps the one before. */
PP_GENERIC void skip_ordered(struct pp_key_form form, struct pp_key_order order, const void *keys,
                             size_t *first, size_t end)
{
    size_t at = *first;
    for (const bool has_batch = at + PP_BATCH_ITEMS <= end; has_batch && at < end;
         at += PP_BATCH_ITEMS) {
        at = pp_min(at, end - PP_BATCH_ITEMS);
        unsigned descents = 0;
        for (size_t i = 0; i < PP_BATCH_ITEMS; i++)
            descents += descends(form, &order, keys, at + i);
        if (descents)
            break;
    }
    while (at < end && !descends(form, &order, keys, at))
        at++;
    *first = at;
}

#if PP_HAS_X86_PATHS
PP_FOR_AVX2 static void skip_ordered_avx2(struct pp_key_form form, const struct pp_key_order *order,
                                          const void *keys, size_t *first, size_t end){
    PP_WITH_KEY_FORM(form, skip_ordered, *order, keys, first, end)}
#endif

size_t pp_find_descent(const parprim_plan *plan, struct pp_key_form form,
                       const struct pp_key_order *order, const void *keys, size_t first, size_t end)
{
    size_t at = pp_max(first, 1);
#if PP_HAS_X86_PATHS
    if (pp_host_simd(plan->context) >= PP_AVX2) {
        skip_ordered_avx2(form, order, keys, &at, end);
        return pp_min(at, end);
    }
#endif
    (void)plan;
    PP_WITH_KEY_FORM(form, skip_ordered, *order, keys, &at, end)
    return pp_min(at, end);
}

/* If a part's offsets ascend, its last segment shows whether any passes the count. */
static void check_offsets(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct job *job = argument;
    const parprim_type type = job->offset_bytes == 8 ? PARPRIM_U64 : PARPRIM_U32;
    const struct pp_key_order order = pp_key_order_of(type, false);
    const size_t first = pp_part_begin(job->segments, job->tasks, task);
    const size_t end = pp_part_begin(job->segments, job->tasks, task + 1);
    const size_t suspect = pp_find_descent(job->plan, pp_key_form_of(type, true), &order,
                                           job->offsets, first + 1, end) -
                           1;
    if (!pp_check_segments(job->plan->faults, job->offsets, (uint32_t)job->offset_bytes, suspect,
                           end, 1, job->count))
        job->is_wrong = true;
}

bool pp_host_check_offsets(const parprim_plan *plan, const void *offsets, size_t offset_bytes,
                           size_t segments, size_t count)
{
    const size_t threads = pp_host_threads(plan->context, segments * offset_bytes, PP_THREAD_BYTES);
    struct job job = {plan, offsets, offset_bytes, segments, count, .tasks = threads};
    pp_parallel(threads, threads, check_offsets, &job);
    return !job.is_wrong;
}
