/* Checks of what arrays hold. Each passes over right strips without a branch, which vectorises, and
 * then goes item by item. */
#include "lib/host/contents.h"

#include "lib/items/offsets.h"

enum { STRIP = PP_STRIP_ITEMS };

struct job {
    const parprim_plan *plan;
    const void *items;
    size_t item_bytes, count;
    size_t greatest; /* that an item may be */
    size_t tasks;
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

/* The last strip overlaps the one before. */
PP_GENERIC void skip_ordered(struct pp_key_form form, struct pp_key_order order, const void *keys,
                             size_t *first, size_t end)
{
    size_t at = *first;
    for (const bool has_strip = at + STRIP <= end; has_strip && at < end; at += STRIP) {
        at = pp_min(at, end - STRIP);
        unsigned descents = 0;
        for (size_t i = 0; i < STRIP; i++)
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

static void check_in_parts(const parprim_plan *plan, pp_task *check, struct job *job)
{
    job->plan = plan;
    job->tasks = pp_host_threads(plan->context, job->count * job->item_bytes, PP_THREAD_BYTES);
    pp_parallel(job->tasks, job->tasks, check, job);
}

/* If a part's offsets ascend, its last segment shows whether any passes the count. */
static void check_offsets(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct job *job = argument;
    const parprim_type type = job->item_bytes == 8 ? PARPRIM_U64 : PARPRIM_U32;
    const struct pp_key_order order = pp_key_order_of(type, false);
    const size_t first = pp_part_begin(job->count, job->tasks, task);
    const size_t end = pp_part_begin(job->count, job->tasks, task + 1);
    const size_t suspect =
        pp_find_descent(job->plan, pp_key_form_of(type, true), &order, job->items, first + 1, end) -
        1;
    if (!pp_check_segments(job->plan->faults, job->items, (uint32_t)job->item_bytes, suspect, end,
                           1, job->greatest))
        job->is_wrong = true;
}

bool pp_host_check_offsets(const parprim_plan *plan, const void *offsets, size_t offset_bytes,
                           size_t segments, size_t count)
{
    struct job job = {
        .items = offsets, .item_bytes = offset_bytes, .count = segments, .greatest = count};
    check_in_parts(plan, check_offsets, &job);
    return !job.is_wrong;
}

static bool strip_exceeds(const uint32_t *numbers, uint32_t greatest)
{
    unsigned above = 0;
    for (size_t i = 0; i < STRIP; i++)
        above += numbers[i] > greatest;
    return above > 0;
}

static void check_buckets(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const uint32_t *numbers = job->items;
    const size_t end = pp_part_begin(job->count, job->tasks, task + 1);
    size_t at = pp_part_begin(job->count, job->tasks, task);
    while (at + STRIP <= end && !strip_exceeds(numbers + at, (uint32_t)job->greatest))
        at += STRIP;
    while (at < end && numbers[at] <= job->greatest)
        at++;
    if (at < end)
        pp_note_fault(job->plan->faults, PP_FAULT_BUCKET, at);
}

void pp_host_check_buckets(const parprim_plan *plan, const uint32_t *bucket_of, size_t count,
                           size_t buckets)
{
    struct job job = {.items = bucket_of,
                      .item_bytes = sizeof *bucket_of,
                      .count = count,
                      .greatest = buckets - 1};
    check_in_parts(plan, check_buckets, &job);
}
