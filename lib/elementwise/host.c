/* The element-wise calls on the CPU. Each thread takes one part. Arithmetic goes through batches on
 * the stack, which overlap nothing and have a constant length, so its loops can vectorise. */
#include "lib/elementwise/elementwise.h"

#include "lib/host/host.h"
#include "lib/host/numbers.h"
#include "lib/items/arithmetic.h"

struct job {
    const struct pp_elementwise_plan *plan;
    char *out;
    const char *in;
    size_t count, parts;
    uint64_t value, step;
    const uint64_t *borders; /* difference: the item before each part */
};

struct batches {
    uint64_t result[PP_BATCH_ITEMS], a[PP_BATCH_ITEMS], b[PP_BATCH_ITEMS];
};

/* `in` is the value. Parts are even in bytes, however wide the items. Each begins with an item's
 * worth of the value, and doubles its copies while they stay in the cache. */
static void fill_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t bytes = job->plan->out_bytes, all_bytes = job->count * bytes;
    const size_t first = pp_part_begin(all_bytes, job->parts, part);
    const size_t length = pp_part_begin(all_bytes, job->parts, part + 1) - first;
    const size_t head = pp_min(bytes - first % bytes, length);
    char *out = job->out + first;
    memcpy(out, job->in + first % bytes, head);
    memcpy(out + head, job->in, pp_min(bytes, length) - head);
    for (size_t at = bytes, pattern = bytes; at < length;) {
        memcpy(out + at, out, pp_min(pattern, length - at));
        at += pattern;
        if (pattern < PP_CHUNK_BYTES / 8)
            pattern *= 2;
    }
}

/* A value that lies in the output moves to the first item, which then serves as the value. */
static void run_fill(struct job job, const void *value)
{
    const size_t bytes = job.plan->out_bytes;
    const uintptr_t from = (uintptr_t)value, to = (uintptr_t)job.out;
    job.in = value;
    if (from < to + job.count * bytes && to < from + bytes) {
        job.in = memmove(job.out, value, bytes);
        job.out += bytes;
        job.count--;
    }
    pp_parallel(job.parts, job.parts, fill_part, &job);
}

PP_GENERIC void swap_words(char *out, const char *in, size_t front, size_t back, size_t bytes)
{
    const uint64_t from_front = pp_load(in + front, 0, bytes);
    const uint64_t from_back = pp_load(in + back, 0, bytes);
    pp_store(out + front, 0, bytes, from_back);
    pp_store(out + back, 0, bytes, from_front);
}

PP_GENERIC void swap_items(struct job job, size_t begin, size_t end, size_t bytes,
                           size_t word_bytes)
{
    for (size_t i = begin; i < end; i++)
        for (size_t at = 0; at < bytes; at += word_bytes)
            swap_words(job.out, job.in, i * bytes + at, (job.count - 1 - i) * bytes + at,
                       word_bytes);
}

/* The parts divide the first half, and swap each item with its mirror image. */
static void reverse_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t bytes = job->plan->out_bytes, half = (job->count + 1) / 2;
    const size_t begin = pp_part_begin(half, job->parts, part);
    const size_t end = pp_part_begin(half, job->parts, part + 1);
    if (bytes % 8 == 0)
        swap_items(*job, begin, end, bytes, 8);
    else if (bytes % 4 == 0)
        swap_items(*job, begin, end, bytes, 4);
    else if (bytes % 2 == 0)
        swap_items(*job, begin, end, bytes, 2);
    else
        swap_items(*job, begin, end, bytes, 1);
}

PP_GENERIC void sequence_batch(struct pp_number type, struct batches *batches, uint64_t first,
                               uint64_t step, size_t position)
{
    for (int i = 0; i < PP_BATCH_ITEMS; i++)
        pp_store(batches->result, i, type.bytes,
                 pp_sequence_item(type, first, step, (int64_t)position, i));
}

PP_GENERIC void convert_batch(struct pp_number from, struct pp_number to, struct batches *batches)
{
    for (size_t i = 0; i < PP_BATCH_ITEMS; i++)
        pp_store(batches->result, i, to.bytes,
                 pp_convert(to, from, pp_load(batches->a, i, from.bytes)));
}

PP_GENERIC void convert_batch_to(struct pp_number to, struct pp_number from,
                                 struct batches *batches)
{
    PP_WITH_NUMBER(from, convert_batch, to, batches);
}

PP_GENERIC void combine_batches(struct pp_number type, parprim_op op, struct batches *batches)
{
    for (size_t i = 0; i < PP_BATCH_ITEMS; i++)
        pp_store(batches->result, i, type.bytes,
                 pp_apply(type, op, pp_load(batches->a, i, type.bytes),
                          pp_load(batches->b, i, type.bytes)));
}

#define COMBINE_IF(constant)                                                                       \
    if (op == (constant))                                                                          \
    combine_batches(type, constant, batches)

PP_GENERIC void choose_and_combine(struct pp_number type, parprim_op op, struct batches *batches)
{
    COMBINE_IF(PARPRIM_SUM);
    COMBINE_IF(PARPRIM_PRODUCT);
    COMBINE_IF(PARPRIM_MIN);
    COMBINE_IF(PARPRIM_MAX);
    COMBINE_IF(PARPRIM_SUBTRACT);
    COMBINE_IF(PARPRIM_DIVIDE);
    if (type.format != PP_WHOLE)
        return;
    COMBINE_IF(PARPRIM_AND);
    COMBINE_IF(PARPRIM_OR);
    COMBINE_IF(PARPRIM_XOR);
    COMBINE_IF(PARPRIM_REMAINDER);
    COMBINE_IF(PARPRIM_SHIFT_LEFT);
    COMBINE_IF(PARPRIM_SHIFT_RIGHT);
}

static void compute_batch(const struct job *job, struct batches *batches, size_t position)
{
    const struct pp_elementwise_plan *plan = job->plan;
    const struct pp_number type = pp_number_of(plan->out_type);
    if (plan->job == PP_SEQUENCE) {
        PP_WITH_NUMBER(type, sequence_batch, batches, job->value, job->step, position);
    } else if (plan->job == PP_CONVERT) {
        PP_WITH_NUMBER(type, convert_batch_to, pp_number_of(plan->in_type), batches);
    } else {
        const parprim_op op = plan->job == PP_APPLY ? plan->op : PARPRIM_SUBTRACT;
        PP_WITH_NUMBER(type, choose_and_combine, op, batches);
    }
}

static void compute_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_elementwise_plan *plan = job->plan;
    const size_t in_bytes = plan->in_bytes, out_bytes = plan->out_bytes;
    const bool scalar_first = plan->base.flags & PARPRIM_SCALAR_FIRST;
    struct batches batches = {0};
    void *items = scalar_first ? batches.b : batches.a;
    for (size_t i = 0; plan->job == PP_APPLY && i < PP_BATCH_ITEMS; i++)
        pp_store(scalar_first ? batches.a : batches.b, i, in_bytes, job->value);

    uint64_t before = job->borders ? job->borders[part] : 0;
    const size_t end = pp_part_begin(job->count, job->parts, part + 1);
    for (size_t at = pp_part_begin(job->count, job->parts, part); at < end; at += PP_BATCH_ITEMS) {
        const size_t count = pp_min(end - at, PP_BATCH_ITEMS);
        if (job->in)
            memcpy(items, job->in + at * in_bytes, count * in_bytes);
        if (job->borders) {
            pp_store(batches.b, 0, in_bytes, before);
            memcpy((char *)batches.b + in_bytes, items, (count - 1) * in_bytes);
            before = pp_load(items, count - 1, in_bytes);
        }
        compute_batch(job, &batches, at);
        memcpy(job->out + at * out_bytes, batches.result, count * out_bytes);
    }
}

/* The borders are read first, since in place another part overwrites them. */
static void run_difference(struct job job)
{
    uint64_t borders[PP_MAX_THREADS];
    borders[0] = 0;
    for (size_t part = 1; part < job.parts; part++)
        borders[part] =
            pp_load(job.in, pp_part_begin(job.count, job.parts, part) - 1, job.plan->in_bytes);
    job.borders = borders;
    pp_parallel(job.parts, job.parts, compute_part, &job);
}

static size_t threads_for(const struct pp_elementwise_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count * pp_max(plan->out_bytes, plan->in_bytes),
                           PP_THREAD_BYTES);
}

static parprim_status run(const struct pp_elementwise_plan *plan,
                          const struct pp_elementwise_data *data, void *stream)
{
    (void)stream;
    const size_t count = pp_host_count(&plan->base, data->count);
    struct job job = {plan, data->out, data->in, count, .parts = threads_for(plan, count)};
    if (count == 0)
        return PARPRIM_OK;
    if (plan->job == PP_FILL) {
        run_fill(job, data->host_value);
    } else if (plan->job == PP_REVERSE) {
        pp_parallel(job.parts, job.parts, reverse_part, &job);
    } else if (plan->job == PP_DIFFERENCE) {
        run_difference(job);
    } else {
        job.value = pp_read_scalar(data->host_value, plan->out_bytes);
        job.step = pp_read_scalar(data->host_step, plan->out_bytes);
        pp_parallel(job.parts, job.parts, compute_part, &job);
    }
    return PARPRIM_OK;
}

parprim_status pp_host_plan_elementwise(struct pp_elementwise_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, plan->base.kind->name, threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
