/* Merge on the CPU, by Merge Path. Each task owns a
 * part of the output, and finds where the path enters it by a binary search along that diagonal. It
 * then goes tile by tile: the keys decide each item's source, and keys and values are fetched from
 * there.
 *
 * Each tile checks the order of the keys that it took, while they are in the cache. That covers all
 * keys if each task ends where the next begins, which it does unless keys are out of order. */
#include "lib/sort/merge/merge.h"

#include "lib/host/contents.h"
#include "lib/sort/host.h"

/* Tuning. */
enum {
    THREAD_BYTES = 256 << 10, /* the least output that pays for a thread, and that of one task */
    TILE = 2048,
    SUBTILES = 4, /* parts of a tile that are merged side by side */
    SUBTILE_ITEMS = TILE / SUBTILES
};

struct inputs {
    struct pp_merge_input a, b;
    struct pp_key_order order;
};

struct job {
    const struct pp_merge_plan *plan;
    const struct pp_merge_arrays *arrays;
    struct inputs inputs;
    struct pp_key_form form;
    size_t task_items;
};

/* A point of the merge path: how many items of each input come before it. */
struct point {
    size_t a, b;
};

PP_GENERIC bool b_goes_first(struct pp_key_form form, const struct inputs *in, size_t a, size_t b)
{
    return pp_comes_before(form, pp_wide_code_at(form, &in->order, in->b.keys, b),
                           pp_wide_code_at(form, &in->order, in->a.keys, a));
}

/* Moves `count` items along the path, by binary search. */
PP_GENERIC void advance(struct pp_key_form form, const struct inputs *in, struct point *at,
                        size_t count)
{
    size_t low = count - pp_min(count, in->b.count - at->b);
    for (size_t high = pp_min(count, in->a.count - at->a); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (b_goes_first(form, in, at->a + middle, at->b + (count - 1 - middle)))
            high = middle;
        else
            low = middle + 1;
    }
    at->a += low;
    at->b += count - low;
}

/* For a whole tile in which neither input can end. Every step of a serial merge depends on the one
 * before, so the merges of several subtiles are interleaved. */
PP_GENERIC void find_sources_interleaved(struct pp_key_form form, struct inputs in,
                                         struct point *at, size_t *sources)
{
    const size_t first = at->a + at->b;
    size_t next_a[SUBTILES];
    for (size_t subtile = 0; subtile < SUBTILES; subtile++) {
        next_a[subtile] = at->a;
        if (subtile + 1 < SUBTILES)
            advance(form, &in, at, SUBTILE_ITEMS);
    }
    const char *later_a = (const char *)in.a.keys + at->a * form.bytes;
    const char *later_b = (const char *)in.b.keys + at->b * form.bytes;
    for (size_t step = 0; step < SUBTILE_ITEMS; step++) {
        __builtin_prefetch(later_a + step * SUBTILES * form.bytes, 0, 2);
        __builtin_prefetch(later_b + step * SUBTILES * form.bytes, 0, 2);
#pragma GCC unroll 4
        for (size_t subtile = 0; subtile < SUBTILES; subtile++) {
            const size_t place = subtile * SUBTILE_ITEMS + step;
            const size_t a = next_a[subtile];
            const size_t b = first + place - a;
            const size_t takes_b = -(size_t)b_goes_first(form, &in, a, b);
            sources[place] = a + ((in.a.count + b - a) & takes_b);
            next_a[subtile] = a + 1 + takes_b;
        }
    }
    *at = (struct point){next_a[SUBTILES - 1], first + TILE - next_a[SUBTILES - 1]};
}

/* Lists the sources of the next `count` items, as indices into a followed by b, and advances past
 * them. */
PP_GENERIC void find_sources(struct pp_key_form form, struct inputs in, struct point *at,
                             size_t count, size_t *sources)
{
    if (count == TILE && in.a.count - at->a >= TILE && in.b.count - at->b >= TILE) {
        find_sources_interleaved(form, in, at, sources);
        return;
    }
    size_t a = at->a;
    size_t b = at->b;
    for (size_t place = 0; place < count; place++) {
        const bool takes_b = b < in.b.count && (a == in.a.count || b_goes_first(form, &in, a, b));
        sources[place] = takes_b ? in.a.count + b++ : a++;
    }
    *at = (struct point){a, b};
}

/* The addresses are integers because b's origin lies before b, and an empty input may be NULL. */
PP_GENERIC void fetch_items(size_t bytes, char *out, const void *a, const void *b, size_t count_a,
                            const size_t *sources, size_t count)
{
    const uintptr_t origins[2] = {(uintptr_t)a, (uintptr_t)b - count_a * bytes};
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * bytes, (const void *)(origins[sources[i] >= count_a] + sources[i] * bytes),
               bytes);
}

static void fetch(size_t bytes, char *out, const void *a, const void *b, size_t count_a,
                  const size_t *sources, size_t count)
{
    if (bytes == 1)
        fetch_items(1, out, a, b, count_a, sources, count);
    else if (bytes == 2)
        fetch_items(2, out, a, b, count_a, sources, count);
    else if (bytes == 4)
        fetch_items(4, out, a, b, count_a, sources, count);
    else if (bytes == 8)
        fetch_items(8, out, a, b, count_a, sources, count);
    else if (bytes == 16)
        fetch_items(16, out, a, b, count_a, sources, count);
    else
        fetch_items(bytes, out, a, b, count_a, sources, count);
}

static void write_tile(const struct job *job, size_t first, const size_t *sources, size_t count)
{
    const struct pp_merge_arrays *arrays = job->arrays;
    const size_t key_bytes = job->form.bytes;
    const size_t value_bytes = job->plan->value_bytes;
    if (arrays->keys_out)
        fetch(key_bytes, (char *)arrays->keys_out + first * key_bytes, arrays->a.keys,
              arrays->b.keys, arrays->a.count, sources, count);
    if (value_bytes == 0)
        return;
    char *values = (char *)arrays->values_out + first * value_bytes;
    if (job->plan->base.flags & PARPRIM_INDICES)
        pp_store_indices(values, value_bytes, sources, count);
    else
        fetch(value_bytes, values, arrays->a.values, arrays->b.values, arrays->a.count, sources,
              count);
}

static bool check_side(const struct job *job, const void *keys, size_t first, size_t end,
                       enum pp_fault fault)
{
    const size_t wrong =
        pp_find_descent(&job->plan->base, job->form, &job->inputs.order, keys, first, end);
    if (wrong < end)
        pp_note_fault(job->plan->base.faults, fault, wrong);
    return wrong == end;
}

static void merge_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct inputs *in = &job->inputs;
    const size_t begin = task * job->task_items;
    const size_t end = pp_min(begin + job->task_items, in->a.count + in->b.count);
    struct point at = {0, 0}, next_task = {0, 0};
    bool is_ordered = true;
    PP_WITH_KEY_FORM(job->form, advance, in, &at, begin)
    for (size_t first = begin; first < end; first += TILE) {
        size_t sources[TILE];
        const size_t count = pp_min(end - first, TILE);
        const struct point from = at;
        PP_WITH_KEY_FORM(job->form, find_sources, *in, &at, count, sources)
        write_tile(job, first, sources, count);
        is_ordered = is_ordered && check_side(job, in->a.keys, from.a, at.a, PP_FAULT_KEYS_A) &&
                     check_side(job, in->b.keys, from.b, at.b, PP_FAULT_KEYS_B);
    }
    PP_WITH_KEY_FORM(job->form, advance, in, &next_task, end)
    if (is_ordered && at.a != next_task.a)
        pp_note_fault(job->plan->base.faults, PP_FAULT_KEYS_A_OR_B, 0);
}

static size_t task_items_for(const struct pp_merge_plan *plan)
{
    const size_t items = pp_divide_up(THREAD_BYTES, pp_types[plan->key].bytes + plan->value_bytes);
    return items > TILE ? items - items % TILE : items;
}

static parprim_status run(const struct pp_merge_plan *plan, const struct pp_merge_arrays *arrays,
                          void *stream)
{
    (void)stream;
    const bool descending = plan->base.flags & PARPRIM_DESCENDING;
    struct job job = {
        .plan = plan,
        .arrays = arrays,
        .inputs = {arrays->a, arrays->b, pp_key_order_of(plan->key, descending)},
        .form = pp_key_form_of(plan->key, plan->value_bytes == 0),
        .task_items = task_items_for(plan),
    };
    const size_t count = arrays->a.count + arrays->b.count;
    pp_parallel(pp_host_threads(plan->base.context, count, job.task_items),
                pp_divide_up(count, job.task_items), merge_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_merge(struct pp_merge_plan *plan)
{
    plan->run = run;
    pp_host_prepare(
        &plan->base, "merge along the merge path",
        pp_host_threads(plan->base.context, plan->base.max_count, task_items_for(plan)));
    return PARPRIM_OK;
}
