/* Scans that do not round, so that any bracketing will do: all those of integers, and MIN and MAX
 * of floats. */
#include "lib/host/machine.h"
#include "lib/scan/host.h"

struct job {
    struct pp_host_scan scan;
    enum pp_operator op;
    struct pp_order order;
    size_t chunk_items;
    uint64_t carry; /* guarded by the lock */
    struct pp_ticket_lock lock;
};

/* What an instance is compiled for, and the order that it is given. */
struct form {
    unsigned bytes;
    enum pp_operator op;
    bool is_float;
    struct pp_order order;
};

PP_GENERIC uint64_t encode(struct form form, uint64_t item)
{
    if (form.is_float)
        return pp_encode_merging_nans(form.bytes, form.order, item);
    return form.op == PP_OP_GREATEST ? pp_encode_integer(form.order, item) : item;
}

PP_GENERIC uint64_t decode(struct form form, uint64_t word)
{
    return form.is_float ? pp_decode_float(form.bytes, form.order, word) : encode(form, word);
}

PP_GENERIC uint64_t combine(struct form form, uint64_t a, uint64_t b)
{
    return pp_combine((struct pp_monoid){form.op, form.bytes, false}, a, b);
}

/* Keeps a total for each item of a cache line, so that the loop vectorises. */
PP_GENERIC uint64_t total_of(struct form form, const char *in, size_t count, uint64_t neutral)
{
    const size_t bytes = form.bytes;
    const size_t lanes = PP_LINE_BYTES / bytes;
    uint64_t totals[PP_LINE_BYTES / sizeof(uint64_t)];
    for (size_t i = 0; i < lanes; i++)
        pp_store(totals, i, bytes, neutral);
    for (; count >= lanes; count -= lanes, in += PP_LINE_BYTES) {
        pp_prefetch_ahead(in, false);
        for (size_t i = 0; i < lanes; i++) {
            const uint64_t word = encode(form, pp_load(in, i, bytes));
            pp_store(totals, i, bytes, combine(form, pp_load(totals, i, bytes), word));
        }
    }
    uint64_t total = neutral;
    for (size_t i = 0; i < lanes; i++)
        total = combine(form, total, pp_load(totals, i, bytes));
    for (size_t i = 0; i < count; i++)
        total = combine(form, total, encode(form, pp_load(in, i, bytes)));
    return total;
}

PP_GENERIC uint64_t step(struct form form, void *out, const void *in, size_t index, uint64_t carry,
                         bool exclusive)
{
    const uint64_t next = combine(form, carry, encode(form, pp_load(in, index, form.bytes)));
    pp_store(out, index, form.bytes, decode(form, exclusive ? carry : next));
    return next;
}

PP_GENERIC uint64_t scan_serially(struct form form, char *out, const char *in, size_t count,
                                  uint64_t carry, bool exclusive, bool backward)
{
    enum { UNROLL = 8 };
    size_t done = 0;
    for (; done + UNROLL <= count; done += UNROLL) {
        const size_t offset = (backward ? count - done - UNROLL : done) * form.bytes;
        pp_prefetch_ahead(in + offset, backward);
        pp_prefetch_ahead(out + offset, backward);
#pragma GCC unroll 8
        for (size_t i = 0; i < UNROLL; i++)
            carry = step(form, out + offset, in + offset, backward ? UNROLL - 1 - i : i, carry,
                         exclusive);
    }
    for (; done < count; done++)
        carry = step(form, out, in, backward ? count - 1 - done : done, carry, exclusive);
    return carry;
}

/* The SIMD loop takes the output's whole cache lines. */
PP_GENERIC uint64_t scan_in_simd(struct form form, const struct pp_host_scan *scan, char *out,
                                 const char *in, size_t count, uint64_t carry, uintptr_t upcoming)
{
    const size_t line_items = PP_LINE_BYTES / form.bytes;
    const size_t head = pp_min(count, -(uintptr_t)out % PP_LINE_BYTES / form.bytes);
    const size_t lines = (count - head) / line_items;
    const struct pp_slice slice = {out + head * form.bytes, in + head * form.bytes, upcoming,
                                   scan->exclusive, scan->non_temporal};
    for (size_t i = 0; i < head; i++)
        carry = step(form, out, in, i, carry, slice.exclusive);
    carry = scan->simd->sum_integers(&slice, lines, carry, form.bytes);
    for (size_t i = head + lines * line_items; i < count; i++)
        carry = step(form, out, in, i, carry, slice.exclusive);
    if (slice.non_temporal)
        pp_stream_fence();
    return carry;
}

PP_GENERIC size_t scan_chunk(struct job *job, size_t chunk, atomic_size_t *next_chunk,
                             unsigned bytes, enum pp_operator op, bool is_float)
{
    const struct pp_host_scan *scan = &job->scan;
    const struct form form = {
        bytes,
        op,
        is_float,
        {job->order.infinity, job->order.negate, is_float ? 0 : job->order.flip}};
    const uint64_t neutral = pp_neutral((struct pp_monoid){op, bytes, false});
    const size_t skipped = chunk * job->chunk_items;
    const size_t count = pp_min(job->chunk_items, scan->count - skipped);
    const size_t offset = pp_scan_index(scan, skipped, count) * bytes;
    const char *in = (const char *)scan->in + offset;
    char *out = (char *)scan->out + offset;

    const bool is_last = skipped + count == scan->count;
    const bool in_simd = op == PP_OP_SUM && bytes >= 4 && scan->simd;
    uint64_t total = neutral;
    if (!is_last)
        total = in_simd ? scan->simd->total_integers(in, PP_CHUNK_BYTES / PP_LINE_BYTES, bytes)
                        : total_of(form, in, count, neutral);
    pp_ticket_wait(&job->lock, chunk);
    uint64_t carry = job->carry;
    if (chunk == 0 && scan->initial)
        carry = encode(form, pp_scan_initial_item(scan));
    job->carry = combine(form, carry, total);
    pp_ticket_release(&job->lock);

    const size_t next = in_simd ? (*next_chunk)++ : chunk;
    const size_t lead = is_last ? PP_SCAN_PREFETCH_WINDOW : (next - chunk) * PP_CHUNK_BYTES;
    if (in_simd)
        carry = scan_in_simd(form, scan, out, in, count, carry, (uintptr_t)in + lead);
    else if (scan->exclusive && scan->backward)
        carry = scan_serially(form, out, in, count, carry, true, true);
    else if (scan->exclusive)
        carry = scan_serially(form, out, in, count, carry, true, false);
    else if (scan->backward)
        carry = scan_serially(form, out, in, count, carry, false, true);
    else
        carry = scan_serially(form, out, in, count, carry, false, false);
    if (is_last)
        pp_scan_write_total(scan, decode(form, carry));
    return in_simd ? next : (*next_chunk)++;
}

PP_GENERIC size_t scan_chunk_of_width(struct job *job, size_t chunk, atomic_size_t *next_chunk,
                                      unsigned bytes)
{
    if (bytes > 1 && job->order.infinity)
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_GREATEST, true);
    switch (job->op) {
    case PP_OP_SUM:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_SUM, false);
    case PP_OP_PRODUCT:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_PRODUCT, false);
    case PP_OP_GREATEST:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_GREATEST, false);
    case PP_OP_OR:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_OR, false);
    case PP_OP_XOR:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_XOR, false);
    case PP_OP_AND:
        return scan_chunk(job, chunk, next_chunk, bytes, PP_OP_AND, false);
    }
    __builtin_unreachable();
}

#define INSTANCE(bytes)                                                                            \
    static size_t scan_chunk_##bytes(void *job, size_t chunk, atomic_size_t *next_chunk)           \
    {                                                                                              \
        return scan_chunk_of_width(job, chunk, next_chunk, bytes);                                 \
    }
INSTANCE(1)
INSTANCE(2)
INSTANCE(4)
INSTANCE(8)

void pp_host_scan_exact(const struct pp_host_scan *scan)
{
    static pp_chunk_scanner *const instances[] = {
        [1] = scan_chunk_1, [2] = scan_chunk_2, [4] = scan_chunk_4, [8] = scan_chunk_8};

    const struct pp_number type = pp_number_of(scan->type);
    struct job job = {
        .scan = *scan,
        .op = pp_operator_of(scan->op),
        .order = pp_operand_order(type, scan->op),
        /* A lone thread has no use for totals. */
        .chunk_items = scan->threads > 1 ? PP_CHUNK_BYTES / type.bytes : scan->count,
    };
    job.carry = pp_neutral((struct pp_monoid){job.op, type.bytes, false});
    pp_scan_chunks(scan->threads, pp_divide_up(scan->count, job.chunk_items), instances[type.bytes],
                   &job);
}
