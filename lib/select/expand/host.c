/* Expand on the CPU, shared out by lib/host/expansion.h. An item writes its outputs in blocks of a
 * fixed size, and the next item writes over what was too much. So short counts cost no branch that
 * depends on them, and long ones take vector stores. */
#include "lib/select/expand/expand.h"

#include "lib/host/expansion.h"

enum { BLOCK_OUTPUTS = 8 };

struct job {
    const struct pp_expand_plan *plan;
    struct pp_expand_data data;
};

/* Offsets that descend give no outputs. */
PP_GENERIC uint64_t count_at(size_t bytes, bool from_offsets, const void *in, size_t item)
{
    uint64_t count = pp_load(in, item, bytes);
    if (from_offsets) {
        const uint64_t end = pp_load(in, item + 1, bytes);
        count = count <= end ? end - count : 0;
    }
    return pp_lesser(count, PP_TOO_MANY_OUTPUTS);
}

PP_GENERIC uint64_t sum_counts(size_t bytes, bool from_offsets, const struct job *job, size_t begin,
                               size_t end)
{
    const void *in = job->data.in;
    uint64_t total = 0;
    for (size_t item = begin; item < end;) {
        uint64_t sum = 0;
        for (const size_t last = pp_min(item + PP_BATCH_ITEMS, end); item < last; item++) {
            sum += count_at(bytes, from_offsets, in, item);
            if (from_offsets && pp_load(in, item, bytes) > pp_load(in, item + 1, bytes))
                pp_note_fault(job->plan->base.faults, PP_FAULT_OFFSET_DESCENDS, item);
        }
        total = pp_add_outputs(total, sum);
    }
    return total;
}

static uint64_t measure(void *argument, size_t begin, size_t end)
{
    const struct job *job = argument;
    if (pp_index_bytes(&job->plan->base) == 4)
        return job->plan->from_offsets ? sum_counts(4, true, job, begin, end)
                                       : sum_counts(4, false, job, begin, end);
    return job->plan->from_offsets ? sum_counts(8, true, job, begin, end)
                                   : sum_counts(8, false, job, begin, end);
}

/* Writes `count` numbers, `step` apart, from `at` on. */
PP_GENERIC void write_numbers(size_t bytes, void *out, size_t at, size_t count, uint64_t first,
                              unsigned step)
{
    if (out) {
        PP_WITH_WORD(bytes, word *numbers = (word *)out + at;
                     for (size_t i = 0; i < count; i++) numbers[i] = (word)first + (word)i * step;)
    }
}

PP_GENERIC void write_outputs(size_t bytes, const struct job *job, size_t item, uint64_t start,
                              size_t at, size_t end)
{
    const struct pp_expand_data data = job->data; /* which no store can then alias */
    const bool from_offsets = job->plan->from_offsets;
    uint64_t next = start + count_at(bytes, from_offsets, data.in, item);
    while (next <= at) {
        start = next;
        next += count_at(bytes, from_offsets, data.in, ++item);
    }
    for (;;) {
        const uint64_t base =
            (data.first_ranks ? pp_load(data.first_ranks, item, bytes) : 0) - start;
        const size_t stop = (size_t)pp_lesser(next, end);
        do {
            if (end - at < BLOCK_OUTPUTS) {
                write_numbers(bytes, data.owners_out, at, stop - at, item, 0);
                write_numbers(bytes, data.ranks_out, at, stop - at, base + at, 1);
                break;
            }
            write_numbers(bytes, data.owners_out, at, BLOCK_OUTPUTS, item, 0);
            write_numbers(bytes, data.ranks_out, at, BLOCK_OUTPUTS, base + at, 1);
            at += BLOCK_OUTPUTS;
        } while (at < stop);
        if (stop == end)
            return;
        start = at = stop;
        next += count_at(bytes, from_offsets, data.in, ++item);
    }
}

static void write_range(void *argument, size_t item, uint64_t start, size_t begin, size_t end)
{
    const struct job *job = argument;
    if (pp_index_bytes(&job->plan->base) == 4)
        write_outputs(4, job, item, start, begin, end);
    else
        write_outputs(8, job, item, start, begin, end);
}

static parprim_status run(const struct pp_expand_plan *plan, const struct pp_expand_data *data,
                          void *stream)
{
    (void)stream;
    struct job job = {plan, *data};
    const size_t grain = PP_THREAD_BYTES / pp_index_bytes(&plan->base);
    const struct pp_host_expansion expansion = {
        .job = &job,
        .count = pp_host_count(&plan->base, data->count),
        .capacity = data->out_capacity,
        .thread_items = grain,
        .thread_outputs = grain,
        .measure = measure,
        .write = write_range,
    };
    const uint64_t total = pp_host_expand(plan->base.context, &expansion);
    if (total >= PP_TOO_MANY_OUTPUTS)
        pp_note_fault(plan->base.faults, PP_FAULT_OUTPUTS, 0);
    if (data->count_out)
        *data->count_out = total;
    return PARPRIM_OK;
}

parprim_status pp_host_plan_expand(struct pp_expand_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "expansion in even parts of items and outputs",
                    pp_expansion_threads(plan->base.context));
    return PARPRIM_OK;
}
