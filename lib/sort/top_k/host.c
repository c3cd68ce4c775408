/* Top-k on the CPU: chooses the method, and gives threads whole rows or parts of long ones. */
#include "lib/sort/top_k/host.h"

#include "lib/host/contents.h"

/* Tuning. */
enum {
    THREAD_KEYS = 64 << 10, /* the fewest that pay for a thread */
    KEYS_PER_K = 8,         /* a shorter part gets no filter of its own */
    FILTERED_K = 64 << 10   /* above this, the filter's buffer leaves the cache */
};

struct job {
    const struct pp_top_k_plan *plan;
    struct pp_selection common; /* all but the row */
    bool filters;
    size_t count, threads, tasks;
};

static size_t filtered_k(const struct pp_top_k_plan *plan)
{
    return plan->key == PARPRIM_U128 ? 0 : FILTERED_K;
}

static size_t filters_for(size_t k, size_t length)
{
    return pp_max(length / (pp_max(k, 1) * KEYS_PER_K), 1);
}

/* Among how many threads a row is shared. If all rows were as long, they would take `rounds` as
 * wholes, and rows / parts if shared. */
static size_t parts_of(const struct job *job, size_t length)
{
    if (length < (size_t)2 * THREAD_KEYS)
        return 1;
    size_t parts = pp_min(job->threads, length / THREAD_KEYS);
    if (job->filters)
        parts = pp_min(parts, filters_for(job->common.call->k, length));
    const size_t rows = job->count / length, rounds = pp_divide_up(rows, job->threads);
    return rows < rounds * parts ? parts : 1;
}

/* Writes the row's count, and its padding. */
static void close_row(const struct pp_top_k_call *call, size_t key_bytes, size_t row, size_t given)
{
    if (call->counts_out)
        pp_set_index(call->counts_out, call->offset_bytes, row, given);
    const struct pp_top_k_column keys = call->keys_out, positions = call->positions_out;
    for (size_t slot = given; positions.is_padded && slot < positions.pitch; slot++)
        pp_set_index(positions.items, call->position_bytes, row * positions.pitch + slot,
                     UINT64_MAX);
    const size_t word_bytes = pp_min(key_bytes, sizeof(uint64_t)), words = key_bytes / word_bytes;
    for (size_t word = given * words; keys.is_padded && word < keys.pitch * words; word++)
        pp_store(keys.items, row * keys.pitch * words + word, word_bytes,
                 pp_last_key(key_bytes, call->order));
}

static void select_row(const struct job *job, size_t number, struct pp_top_k_row row, size_t thread,
                       size_t parts)
{
    struct pp_selection selection = job->common;
    const struct pp_top_k_call *call = selection.call;
    const size_t given = pp_top_k_given(call, row.length);
    close_row(call, selection.form.bytes, number, given);
    if (given == 0)
        return;
    selection.row = number;
    selection.first_position = row.first_position;
    selection.keys = (const char *)call->keys + row.begin * selection.form.bytes;
    selection.length = row.length;
    selection.k = pp_min(call->k, row.length);
    selection.parts = parts;
    selection.scratch = pp_scratch_of(&selection, thread);
    (job->filters ? pp_filter_row : pp_radix_select_row)(&selection);
}

/* Takes the rows of one task that are not shared, or else those that are. */
static void select_rows(const struct job *job, size_t first, size_t end, size_t thread, bool shared)
{
    for (size_t number = first; number < end; number++) {
        const struct pp_top_k_row row = pp_top_k_row_at(job->common.call, number);
        const size_t parts = parts_of(job, row.length);
        if ((parts > 1) == shared)
            select_row(job, number, row, thread, parts);
    }
}

static void select_whole_rows(void *argument, size_t task, size_t thread)
{
    const struct job *job = argument;
    const size_t rows = job->common.call->rows;
    select_rows(job, pp_part_begin(rows, job->tasks, task),
                pp_part_begin(rows, job->tasks, task + 1), thread, false);
}

static parprim_status run(struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                          void *stream)
{
    (void)stream;
    parprim_plan *base = &plan->base;
    const size_t length = call->offsets ? call->length.limit : pp_top_k_row_at(call, 0).length;
    base->faults = call->faults;
    if (call->offsets &&
        !pp_host_check_offsets(base, call->offsets, call->offset_bytes, call->rows, length))
        return PARPRIM_OK; /* the call's end reports the fault */

    struct job job = {
        plan,
        {call, .form = pp_key_form_of(plan->key, !call->by_value),
         .order = pp_key_order_of(plan->key, call->order.flip & 1)},
        .filters = call->k <= filtered_k(plan),
        .count = call->offsets ? length : length * call->rows,
        .threads = 1,
    };
    if (call->k > 0) {
        job.common.scratch = pp_first_line(base->workspace);
        job.common.scratch_bytes = job.filters ? pp_filter_scratch_bytes(call->k, length)
                                               : pp_radix_select_scratch_bytes();
        job.threads = pp_min(pp_host_threads(base->context, job.count, THREAD_KEYS),
                             (base->workspace_bytes - PP_LINE_BYTES) / job.common.scratch_bytes);
    }
    job.tasks = pp_min(pp_tasks_for(job.threads), call->rows);
    pp_parallel(pp_min(job.threads, job.tasks), job.tasks, select_whole_rows, &job);
    if (job.threads > 1 && length >= (size_t)2 * THREAD_KEYS)
        select_rows(&job, 0, call->rows, 0, true);
    return PARPRIM_OK;
}

static void copy_row(struct pp_top_k_column to, struct pp_top_k_column from, size_t item_bytes,
                     size_t row, size_t count)
{
    if (to.items)
        memcpy(pp_part(to.items, row * to.pitch * item_bytes),
               pp_part(from.items, row * from.pitch * item_bytes), count * item_bytes);
}

static parprim_status copy_given(const struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                                 struct pp_top_k_column keys, struct pp_top_k_column positions,
                                 void *stream)
{
    (void)stream;
    for (size_t row = 0; row < call->rows; row++) {
        const size_t given = pp_top_k_given(call, pp_top_k_row_at(call, row).length);
        copy_row(call->keys_out, keys, pp_types[plan->key].bytes, row, given);
        copy_row(call->positions_out, positions, call->position_bytes, row, given);
    }
    return PARPRIM_OK;
}

/* A smaller k has more threads, with less scratch memory each. */
parprim_status pp_host_plan_top_k(struct pp_top_k_plan *plan)
{
    parprim_plan *base = &plan->base;
    const size_t threads = pp_host_threads(base->context, base->max_count, THREAD_KEYS);
    const size_t k = pp_min(plan->max_k, filtered_k(plan));
    const size_t filters =
        pp_min(threads, pp_min(plan->max_rows, threads) * filters_for(k, plan->max_length));
    if (plan->max_k > 0)
        base->workspace_bytes =
            PP_LINE_BYTES + pp_max(filters * pp_filter_scratch_bytes(k, plan->max_length),
                                   threads * pp_radix_select_scratch_bytes());
    plan->sorted_k = 1;
    plan->run = run;
    plan->copy_given = copy_given;
    pp_host_prepare(base,
                    k == plan->max_k ? "selection in one pass against a running threshold"
                                     : "radix select",
                    threads);
    return PARPRIM_OK;
}
