/* Float sums and products on the CPU, in Sklansky's order. A thread that has a row to itself scans
 * it in one pass, with the tree's nodes on a stack. A row that threads share is a chained scan of
 * chunks, as in lib/scan/host.c.
 *
 * The SIMD loops see only whole groups of F32 or F64 numbers. Anything else goes through a buffer:
 * 16-bit items, the end of a row, and short rows, which get a slot each as on the GPU. */
#include "lib/scan/rows/host.h"

#include "lib/host/machine.h"

enum { BATCH = 32 }; /* numbers: it divides every group of F32, and a constant count vectorises */

struct job {
    const struct pp_float_loops *loops;
    const struct pp_carry *carry;
    char *out;
    const char *in;
    struct pp_rows shape;
    struct pp_row_tasks share;
    parprim_type type;
    struct pp_monoid monoid;
    size_t item_bytes, group_items, piece_items, chunk_items;
    uint64_t neutral, identity; /* as items */
    bool exclusive, backward, non_temporal;

    _Alignas(PP_LINE_BYTES) struct pp_nodes nodes; /* before the next chunk; guarded by the lock */
    _Alignas(PP_LINE_BYTES) struct pp_ticket_lock lock;
};

/* A piece of items, and the numbers of those that have 16 bits. */
struct buffer {
    _Alignas(PP_LINE_BYTES) char items[PP_PIECE_BYTES];
    float numbers[PP_PIECE_BYTES / sizeof(float)];
};

static void widen(float *restrict numbers, const char *restrict items, size_t count, bool is_bf16)
{
    for (size_t done = 0; done < count; done += BATCH, numbers += BATCH, items += 2 * BATCH)
        if (is_bf16)
            for (size_t i = 0; i < BATCH; i++)
                numbers[i] = pp_widen_bf16((uint32_t)pp_load(items, i, 2));
        else
            for (size_t i = 0; i < BATCH; i++)
                numbers[i] = pp_widen_f16((uint32_t)pp_load(items, i, 2));
}

static void narrow(char *restrict items, const float *restrict numbers, size_t count, bool is_bf16)
{
    for (size_t done = 0; done < count; done += BATCH, numbers += BATCH, items += 2 * BATCH)
        if (is_bf16)
            for (size_t i = 0; i < BATCH; i++)
                pp_store(items, i, 2, pp_narrow_bf16(pp_bits_of(numbers[i])));
        else
            for (size_t i = 0; i < BATCH; i++)
                pp_store(items, i, 2, pp_narrow_f16(pp_bits_of(numbers[i])));
}

/* The bytes from the arrays' start to the `count` items that a row's scan meets after `skipped`. */
static size_t offset_of(const struct job *job, size_t row, size_t skipped, size_t count)
{
    const size_t column = job->backward ? job->shape.length - skipped - count : skipped;
    return (row * job->shape.pitch + column) * job->item_bytes;
}

/* Scans whole groups of items, which are at most a piece if they have 16 bits. */
static void scan_groups(const struct job *job, struct pp_groups groups, size_t count,
                        struct buffer *buffer)
{
    const struct pp_slice items = groups.slice;
    groups.bytes = count * job->monoid.bytes;
    groups.backward = job->backward;
    groups.slice.exclusive = job->exclusive;
    if (job->item_bytes == 2) {
        widen(buffer->numbers, items.in, count, job->type == PARPRIM_BF16);
        groups.slice.in = groups.slice.out = buffer->numbers;
    }
    job->loops->scan(job->monoid, &groups);
    if (job->item_bytes == 2)
        narrow(items.out, buffer->numbers, count, job->type == PARPRIM_BF16);
}

/* Whole groups, by cache lines of a repeated word. */
static void pad(const struct job *job, char *items, size_t count)
{
    const uint64_t word = job->neutral * (UINT64_MAX / pp_all_bits(job->item_bytes));
    for (size_t done = 0; done < count * job->item_bytes; done += PP_LINE_BYTES)
        for (size_t i = 0; i < PP_LINE_BYTES / sizeof word; i++)
            pp_store(items + done, i, sizeof word, word);
}

/* Less than a group, at a row's end. */
static void scan_rest(const struct job *job, struct pp_nodes *nodes, size_t offset, size_t count,
                      struct buffer *buffer)
{
    char *live = buffer->items + (job->backward ? job->group_items - count : 0) * job->item_bytes;
    const struct pp_groups group = {
        {buffer->items, buffer->items, .upcoming = (uintptr_t)buffer->items},
        .slot_bytes = job->loops->group_bytes,
        .nodes = nodes};
    pad(job, buffer->items, job->group_items);
    memcpy(live, job->in + offset, count * job->item_bytes);
    scan_groups(job, group, job->group_items, buffer);
    memcpy(job->out + offset, live, count * job->item_bytes);
}

/* Scans a row from the nodes' position up to `end`, and prefetches what lies `lead` bytes on. */
static void scan_range(const struct job *job, struct pp_nodes *nodes, size_t row, size_t end,
                       uintptr_t lead)
{
    const bool is_direct = job->item_bytes > 2;
    struct buffer buffer;
    while (nodes->position + job->group_items <= end) {
        const size_t left = (end - nodes->position) & -job->group_items;
        const size_t count = is_direct ? left : pp_min(left, job->piece_items);
        const size_t offset = offset_of(job, row, nodes->position, count);
        const bool streams = job->non_temporal && (uintptr_t)(job->out + offset) % 16 == 0;
        const struct pp_groups groups = {{job->out + offset, job->in + offset,
                                          (uintptr_t)job->in + offset + lead,
                                          .non_temporal = streams},
                                         .slot_bytes = job->loops->group_bytes,
                                         .nodes = nodes};
        scan_groups(job, groups, count, &buffer);
        if (streams)
            pp_stream_fence();
    }
    if (nodes->position < end) {
        const size_t count = end - nodes->position;
        scan_rest(job, nodes, offset_of(job, row, nodes->position, count), count, &buffer);
    }
}

/* Leaves the nodes' words alone, as clearing them would be much of a short row's time. */
static void start_row(const struct job *job, struct pp_nodes *nodes)
{
    nodes->position = 0;
    nodes->span_items = PP_SCAN_SPAN_BYTES / job->item_bytes;
    nodes->count = 0;
    if (job->carry->initial)
        nodes->words[nodes->count++] = pp_load(job->carry->initial, 0, job->monoid.bytes);
}

/* The loops leave the neutral element there, but a sum's identity is +0 and not -0. */
static void show_identity(const struct job *job, size_t row)
{
    if (job->exclusive && !job->carry->initial && job->shape.length > 0)
        pp_store(job->out + offset_of(job, row, 0, 1), 0, job->item_bytes, job->identity);
}

static void write_total(const struct job *job, const struct pp_nodes *nodes)
{
    if (!job->carry->total_out)
        return;
    uint64_t total = nodes->count == 0 && job->monoid.op == PP_OP_SUM ? 0 : pp_neutral(job->monoid);
    for (size_t i = nodes->count; i-- > 0;)
        total = pp_combine(job->monoid, nodes->words[i], total);
    pp_store(job->carry->total_out, 0, job->monoid.bytes, total);
}

/* In the direction of the scan. */
static uintptr_t lead_of(const struct job *job, size_t bytes)
{
    return job->backward ? -(uintptr_t)bytes : bytes;
}

/* For a few items, a call of memcpy() would cost more than their scan. */
static inline void copy_row(char *restrict to, const char *restrict from, size_t bytes)
{
    if (bytes >= 8 && bytes <= 16) {
        pp_store(to, 0, 8, pp_load(from, 0, 8));
        pp_store(to + bytes - 8, 0, 8, pp_load(from + bytes - 8, 0, 8));
    } else {
        memcpy(to, from, bytes);
    }
}

static void scan_short_rows(const struct job *job, size_t row, size_t end)
{
    const size_t slot = (size_t)1 << pp_bit_length(job->shape.length - 1);
    const size_t bytes = job->shape.length * job->item_bytes, slot_bytes = slot * job->item_bytes;
    const size_t margin = job->backward ? slot_bytes - bytes : 0;
    _Alignas(PP_LINE_BYTES) char outputs[PP_PIECE_BYTES];
    struct buffer buffer;
    const struct pp_groups groups = {{outputs, buffer.items, .upcoming = (uintptr_t)outputs},
                                     .slot_bytes = slot * job->monoid.bytes};
    pad(job, buffer.items, job->piece_items);
    while (row < end) {
        const size_t rows = pp_min(end - row, job->piece_items / slot);
        const size_t pitch = job->shape.pitch * job->item_bytes;
        for (size_t i = 0; i < rows; i++)
            copy_row(buffer.items + i * slot_bytes + margin, job->in + (row + i) * pitch, bytes);
        scan_groups(job, groups, pp_round_up(rows * slot, job->group_items), &buffer);
        for (size_t i = 0; i < rows; i++, row++) {
            copy_row(job->out + row * pitch, outputs + i * slot_bytes + margin, bytes);
            show_identity(job, row);
        }
    }
}

static void scan_rows(void *argument, size_t task, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    const size_t first = pp_part_begin(job->shape.rows, job->share.tasks, task);
    const size_t end = pp_part_begin(job->shape.rows, job->share.tasks, task + 1);
    if (job->shape.rows > 1 && job->shape.length <= job->group_items) {
        scan_short_rows(job, first, end);
        return;
    }
    for (size_t done = 0; done < end - first; done++) {
        const size_t row = job->backward ? end - 1 - done : first + done; /* as prefetches go */
        struct pp_nodes nodes;
        start_row(job, &nodes);
        scan_range(job, &nodes, row, job->shape.length, lead_of(job, PP_SCAN_PREFETCH_WINDOW));
        show_identity(job, row);
        write_total(job, &nodes);
    }
}

static uint64_t total_of_chunk(const struct job *job, size_t row, size_t first)
{
    struct pp_nodes pieces = {.span_items = job->chunk_items};
    float numbers[PP_PIECE_BYTES / sizeof(float)];
    while (pieces.position < job->chunk_items) {
        const char *items =
            job->in + offset_of(job, row, first + pieces.position, job->piece_items);
        if (job->item_bytes == 2)
            widen(numbers, items, job->piece_items, job->type == PARPRIM_BF16);
        const void *piece = job->item_bytes == 2 ? (const void *)numbers : items;
        pp_push_node(job->monoid, &pieces, job->loops->total_of_piece(job->monoid, piece),
                     job->piece_items);
    }
    return pieces.words[0];
}

static size_t scan_chunk(void *argument, size_t number, atomic_size_t *next_chunk)
{
    struct job *job = argument;
    const size_t row = number / job->share.row_chunks;
    const size_t first = number % job->share.row_chunks * job->chunk_items;
    const size_t end = pp_min(first + job->chunk_items, job->shape.length);
    const bool is_last = end == job->shape.length;
    const uint64_t total = is_last ? 0 : total_of_chunk(job, row, first);

    pp_ticket_wait(&job->lock, number);
    if (first == 0)
        start_row(job, &job->nodes);
    struct pp_nodes nodes = job->nodes;
    if (!is_last)
        pp_push_node(job->monoid, &job->nodes, total, job->chunk_items);
    pp_ticket_release(&job->lock);

    const size_t next = (*next_chunk)++;
    scan_range(job, &nodes, row, end, lead_of(job, (next - number) * PP_CHUNK_BYTES));
    if (first == 0)
        show_identity(job, row);
    if (is_last)
        write_total(job, &nodes);
    return next;
}

static size_t threads_for(const parprim_plan *plan, parprim_type type, struct pp_rows shape)
{
    return pp_host_threads(plan->context, shape.length * shape.rows * pp_types[type].bytes,
                           PP_THREAD_BYTES);
}

void pp_host_float_scan(const parprim_plan *plan, parprim_type type, parprim_op op, void *out,
                        const void *in, struct pp_rows shape)
{
    static const struct pp_float_loops *const loops[PP_AVX512 + 1] = {
        [PP_PORTABLE] = &pp_portable_floats,
#if PP_HAS_X86_PATHS
        [PP_AVX2] = &pp_avx2_floats,
        [PP_AVX512] = &pp_avx512_floats,
#endif
    };
    const enum pp_simd simd = pp_host_simd(plan->context);
    const size_t bytes = pp_types[type].bytes;
    const unsigned number_bytes = pp_types[pp_accumulator_of(type)].bytes;
    shape.length = pp_host_count(plan, shape.length);
    const size_t threads = threads_for(plan, type, shape);
    struct job job = {
        .loops = loops[simd],
        .carry = &plan->carry,
        .out = out,
        .in = in,
        .shape = shape,
        .share = pp_share_rows(shape, threads, PP_CHUNK_BYTES / bytes),
        .type = type,
        .monoid = {pp_operator_of(op), number_bytes, true},
        .item_bytes = bytes,
        .group_items = loops[simd]->group_bytes / number_bytes,
        .piece_items = PP_PIECE_BYTES / number_bytes,
        .chunk_items = PP_CHUNK_BYTES / bytes,
        .neutral = pp_neutral_of(type, op),
        .identity = pp_identity_of(type, op, 0),
        .exclusive = plan->flags & PARPRIM_EXCLUSIVE,
        .backward = plan->flags & PARPRIM_BACKWARD,
        .non_temporal = simd != PP_PORTABLE && bytes > 2 && out != in &&
                        shape.length * bytes >= PP_CHUNK_BYTES &&
                        shape.length * shape.rows * bytes > PP_SCAN_STREAM_BYTES,
    };
    if (job.share.row_chunks > 1)
        pp_scan_chunks(threads, job.share.tasks, scan_chunk, &job);
    else
        pp_parallel(threads, job.share.tasks, scan_rows, &job);
}

void pp_host_plan_float_scan(parprim_plan *plan, struct pp_float_scan scan)
{
    pp_host_prepare_path(plan, "scan in one pass of cache-sized chunks",
                         threads_for(plan, scan.type, scan.most), pp_host_simd(plan->context));
}
