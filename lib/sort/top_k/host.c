/* Top-k on the CPU: a running threshold with radix select. A thread reads its keys once, and keeps
 * those below the threshold in a candidate buffer. Whenever that fills, a radix select lowers the
 * threshold and drops all but about k, in time linear in the buffer. The last candidates are
 * sorted. */
#include "lib/sort/top_k/top_k.h"

#include "lib/sort/host_radix.h"

/* Tuning. */
enum {
    THREAD_KEYS = 64 << 10, /* the fewest that pay for a thread */
    BLOCK = 16,             /* keys that are tested against the threshold at once */
    DIGIT_BITS = 6,         /* of a pass that narrows the threshold */
    KEYS_PER_K = 8,         /* a shorter row is sorted, and a shorter part gets no thread */
    LARGE_K = 64 << 10,     /* one thread sorts the k results, so above this ... */
    KEYS_PER_LARGE_K = 256  /* ... selection pays only for rows this much longer */
};

/* Candidates are in the order of their positions, so a later key must be below the threshold, not
 * equal to it, to displace one. */
struct selection {
    _Alignas(PP_LINE_BYTES) uint64_t *codes;
    size_t *positions;
    size_t count;
    size_t k;
    uint64_t threshold; /* once there are k candidates, at least k are not above it */
    struct pp_radix radix;
};

/* A thread's scratch memory has a selection, its arrays, and its radix sort's memory. */
struct job {
    const struct pp_top_k_plan *plan;
    const struct pp_top_k_arrays *arrays;
    struct pp_key_form form;
    struct pp_key_order order;
    char *scratch;
    size_t scratch_bytes;
    size_t tasks;
    size_t shared_row;
};

/* How many candidates may remain after pruning, and how many call for it. */
static size_t most_kept(size_t k)
{
    return k + k / 4 + BLOCK / 4;
}

static size_t prune_count(size_t k)
{
    return 3 * k + 2 * BLOCK;
}

static size_t capacity_for(size_t k)
{
    return prune_count(k) + BLOCK;
}

/* Sets the threshold by narrowing the range that holds the k-th code, a digit at a time, until few
 * enough codes are left. Returns how many equal to the threshold must stay. */
static size_t lower_threshold(struct selection *selection)
{
    const uint64_t *codes = selection->codes;
    const size_t count = selection->count;
    struct pp_run range = {.low = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        range.low = codes[i] < range.low ? codes[i] : range.low;
        range.high = codes[i] > range.high ? codes[i] : range.high;
    }
    size_t below = 0;
    for (size_t within = count;
         range.low < range.high && below + within > most_kept(selection->k);) {
        const uint64_t span = range.high - range.low;
        const unsigned shift = pp_bit_length(span >> DIGIT_BITS);
        size_t bins[1 << DIGIT_BITS] = {0};
        for (size_t i = 0; i < count; i++) {
            const uint64_t excess = codes[i] - range.low;
            bins[(excess >> shift) % PP_LENGTH(bins)] += excess <= span;
        }
        size_t digit = 0;
        while (below + bins[digit] < selection->k)
            below += bins[digit++];
        within = bins[digit];
        pp_bound_to_digit(&range, shift, digit);
    }
    selection->threshold = range.high;
    return range.low == range.high ? selection->k - below : count;
}

static void prune(struct selection *selection)
{
    if (selection->count <= most_kept(selection->k))
        return;
    size_t ties = lower_threshold(selection);
    const struct selection before = *selection;
    size_t kept = 0;
    for (size_t i = 0; i < before.count; i++) {
        const uint64_t code = before.codes[i];
        const bool tied = (code == before.threshold) & (ties > 0);
        before.codes[kept] = code;
        before.positions[kept] = before.positions[i];
        kept += (code < before.threshold) | tied;
        ties -= tied;
    }
    selection->count = kept;
}

PP_GENERIC bool any_below(struct pp_key_form form, const struct pp_key_order *order,
                          const char *block, uint64_t threshold)
{
    __builtin_prefetch(block + PP_PREFETCH_BYTES);
    unsigned below = 0;
    for (size_t i = 0; i < BLOCK; i++)
        below += pp_is_less(pp_key_code(form, order, pp_load(block, i, form.bytes)), threshold,
                            form.bytes);
    return below > 0;
}

PP_GENERIC void add_keys(struct pp_key_form form, struct pp_key_order order,
                         struct selection *selection, const char *keys, size_t begin, size_t end,
                         bool all)
{
    uint64_t *codes = selection->codes;
    size_t *positions = selection->positions;
    const uint64_t threshold = selection->threshold;
    size_t count = selection->count;
    for (size_t i = begin; i < end; i++) {
        const uint64_t code = pp_key_code(form, &order, pp_load(keys, i, form.bytes));
        codes[count] = code;
        positions[count] = i;
        count += all | (code < threshold);
    }
    selection->count = count;
}

PP_GENERIC void select_keys(struct pp_key_form form, struct pp_key_order order,
                            struct selection *selection, const char *keys, size_t begin, size_t end)
{
    const size_t full = prune_count(selection->k);
    size_t next = pp_min(begin + full, end);
    selection->count = 0;
    add_keys(form, order, selection, keys, begin, next, true);
    while (next < end) {
        if (selection->count >= full)
            prune(selection);
        const uint64_t threshold = selection->threshold;
        while (end - next > BLOCK && !any_below(form, &order, keys + next * form.bytes, threshold))
            next += BLOCK;
        const size_t stop = pp_min(next + BLOCK, end);
        add_keys(form, order, selection, keys, next, stop, false);
        next = stop;
    }
}

static void select_in_row(const struct job *job, struct selection *selection, size_t row,
                          size_t begin, size_t end)
{
    const char *keys = (const char *)job->arrays->keys + row * job->arrays->pitch * job->form.bytes;
    PP_WITH_KEY_FORM(job->form, select_keys, job->order, selection, keys, begin, end)
    prune(selection);
}

/* Both are pruned, so they fit one buffer. */
static void join(struct selection *selection, const struct selection *later)
{
    memcpy(selection->codes + selection->count, later->codes, later->count * sizeof *later->codes);
    memcpy(selection->positions + selection->count, later->positions,
           later->count * sizeof *later->positions);
    selection->count += later->count;
    prune(selection);
}

static void write_row(const struct job *job, const struct selection *selection, size_t row)
{
    const struct pp_items items = {(char *)selection->codes, (char *)selection->positions};
    const struct pp_radix_run run = {items, items, .count = selection->count};
    pp_radix_sort(&selection->radix, &run, 0, 1);
    const size_t index_bytes = job->plan->index_bytes;
    pp_store_indices((char *)job->arrays->positions_out + row * selection->k * index_bytes,
                     index_bytes, selection->positions, selection->k);
}

static struct selection *selection_at(const struct job *job, size_t thread)
{
    return (void *)(job->scratch + thread * job->scratch_bytes);
}

static void select_in_rows(void *argument, size_t task, size_t thread)
{
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->arrays->rows, job->tasks, task + 1);
    for (size_t row = pp_part_begin(job->arrays->rows, job->tasks, task); row < end; row++) {
        select_in_row(job, selection_at(job, thread), row, 0, job->arrays->length);
        write_row(job, selection_at(job, thread), row);
    }
}

static void select_in_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t length = job->arrays->length;
    select_in_row(job, selection_at(job, part), job->shared_row,
                  pp_part_begin(length, job->tasks, part),
                  pp_part_begin(length, job->tasks, part + 1));
}

static void share_each_row(struct job *job, size_t parts)
{
    job->tasks = parts;
    for (; job->shared_row < job->arrays->rows; job->shared_row++) {
        pp_parallel(parts, parts, select_in_part, job);
        for (size_t part = 1; part < parts; part++)
            join(selection_at(job, 0), selection_at(job, part));
        write_row(job, selection_at(job, 0), job->shared_row);
    }
}

static struct pp_radix radix_for(size_t k)
{
    const struct pp_sort_spec spec = pp_whole_key_spec(PARPRIM_U64, sizeof(size_t), most_kept(k));
    return pp_radix_for(&spec, false, 1, PP_PORTABLE);
}

static size_t scratch_bytes_for(const struct pp_top_k_plan *plan)
{
    const struct pp_radix radix = radix_for(plan->max_k);
    return pp_round_up(sizeof(struct selection) +
                           capacity_for(plan->max_k) * (sizeof(uint64_t) + sizeof(size_t)) +
                           pp_radix_workspace_bytes(&radix),
                       PP_LINE_BYTES);
}

static void set_up_scratch(const struct job *job, size_t thread)
{
    const size_t capacity = capacity_for(job->plan->max_k);
    struct selection *selection = selection_at(job, thread);
    uint64_t *codes = (void *)(selection + 1);
    size_t *positions = (void *)(codes + capacity);
    *selection = (struct selection){codes, positions, .k = job->arrays->k,
                                    .radix = radix_for(job->plan->max_k)};
    pp_radix_attach(&selection->radix, positions + capacity, 1);
}

/* The threads that `rows` rows can keep busy, each with whole rows or with a part of one. */
static size_t threads_for(const struct pp_top_k_plan *plan, size_t k, size_t length, size_t rows)
{
    const size_t parts = pp_max(length / pp_max(k * KEYS_PER_K, 1), 1);
    return pp_clamp(rows * parts, 1,
                    pp_host_threads(plan->base.context, rows * length, THREAD_KEYS));
}

static size_t planned_threads(const struct pp_top_k_plan *plan)
{
    return threads_for(plan, plan->max_k, plan->max_length, plan->max_rows);
}

static parprim_status run(const struct pp_top_k_plan *plan, const struct pp_top_k_arrays *arrays,
                          void *stream)
{
    (void)stream;
    struct job job = {
        .plan = plan,
        .arrays = arrays,
        .form = pp_key_form_of(plan->key, plan->keys_alone),
        .order = pp_key_order_of(plan->key, plan->base.flags & PARPRIM_DESCENDING),
        .scratch = pp_first_line(plan->base.workspace),
        .scratch_bytes = scratch_bytes_for(plan),
    };
    const size_t threads =
        pp_min(threads_for(plan, arrays->k, arrays->length, arrays->rows), planned_threads(plan));
    const size_t parts = pp_min(threads_for(plan, arrays->k, arrays->length, 1), threads);
    for (size_t thread = 0; thread < threads; thread++)
        set_up_scratch(&job, thread);

    /* The time, in rows, is `rounds` if threads take whole rows, and otherwise rows / parts. */
    const size_t rounds = pp_divide_up(arrays->rows, threads);
    if (arrays->rows < rounds * parts) {
        share_each_row(&job, parts);
    } else {
        job.tasks = pp_min(pp_tasks_for(threads), arrays->rows);
        pp_parallel(threads, job.tasks, select_in_rows, &job);
    }
    return PARPRIM_OK;
}

bool pp_host_selects_top_k(size_t max_k, size_t max_length)
{
    return max_k <= max_length / (max_k > LARGE_K ? KEYS_PER_LARGE_K : KEYS_PER_K);
}

parprim_status pp_host_plan_top_k(struct pp_top_k_plan *plan)
{
    const size_t threads = planned_threads(plan);
    plan->run = run;
    plan->base.workspace_bytes = PP_LINE_BYTES + threads * scratch_bytes_for(plan);
    pp_host_prepare(&plan->base, "selection in one pass against a running threshold", threads);
    return PARPRIM_OK;
}
