/* Scans that do not round: all those of integers, and MIN and MAX of floats. Every MIN and MAX is
 * an unsigned minimum of ranks, so types and operators share instances. */
#include "lib/host/machine.h"
#include "lib/host/rules.h"
#include "lib/scan/host.h"

struct ranking {
    uint64_t flip;
    uint64_t infinity;
};

struct job {
    struct pp_host_scan scan;
    struct ranking ranking;
    enum rule rule;
    size_t chunk_items;
    uint64_t identity;
    uint64_t carry; /* guarded by the relay */
    struct pp_relay relay;
};

/* What an instance is compiled for, and the ranking that it is given. */
struct form {
    size_t bytes;
    enum rule rule;
    struct ranking ranking;
};

PP_GENERIC uint64_t encode(struct form form, uint64_t item)
{
    if (form.rule == LEAST_FLOAT)
        return pp_float_rank(item, form.bytes, form.ranking.infinity, form.ranking.flip);
    return form.rule == LEAST ? item ^ form.ranking.flip : item;
}

/* The rank that all NaNs share decodes to a quiet NaN. */
PP_GENERIC uint64_t decode(struct form form, uint64_t word)
{
    if (form.rule == LEAST_FLOAT)
        return pp_float_as_signed(word ^ form.ranking.flip, form.bytes);
    return encode(form, word);
}

PP_GENERIC uint64_t combine(struct form form, uint64_t a, uint64_t b)
{
    return pp_apply_rule(form.rule, a, b);
}

/* Keeps a total for each place in a cache line, which compilers turn into vectors. */
PP_GENERIC uint64_t total_of(struct form form, const char *in, size_t count, uint64_t identity)
{
    const size_t bytes = form.bytes;
    const size_t places = PP_LINE_BYTES / bytes;
    uint64_t totals[PP_LINE_BYTES / sizeof(uint64_t)];
    for (size_t i = 0; i < places; i++)
        pp_store(totals, i, bytes, identity);
    for (; count >= places; count -= places, in += PP_LINE_BYTES) {
        pp_prefetch_ahead(in, false);
        for (size_t i = 0; i < places; i++) {
            const uint64_t word = encode(form, pp_load(in, i, bytes));
            pp_store(totals, i, bytes, combine(form, pp_load(totals, i, bytes), word));
        }
    }
    uint64_t total = identity;
    for (size_t i = 0; i < places; i++)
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

PP_GENERIC uint64_t sweep(struct form form, char *out, const char *in, size_t count, uint64_t carry,
                          bool exclusive, bool backward)
{
    enum { BURST = 8 };
    size_t done = 0;
    for (; done + BURST <= count; done += BURST) {
        const size_t offset = (backward ? count - done - BURST : done) * form.bytes;
        pp_prefetch_ahead(in + offset, backward);
        pp_prefetch_ahead(out + offset, backward);
#pragma GCC unroll 8
        for (size_t i = 0; i < BURST; i++)
            carry = step(form, out + offset, in + offset, backward ? BURST - 1 - i : i, carry,
                         exclusive);
    }
    for (; done < count; done++)
        carry = step(form, out, in, backward ? count - 1 - done : done, carry, exclusive);
    return carry;
}

/* The vector loop takes the output's whole cache lines. */
PP_GENERIC uint64_t sweep_vectors(struct form form, const struct pp_host_scan *scan, char *out,
                                  const char *in, size_t count, uint64_t carry, uintptr_t upcoming)
{
    const size_t line_items = PP_LINE_BYTES / form.bytes;
    const size_t head = pp_min(count, -(uintptr_t)out % PP_LINE_BYTES / form.bytes);
    const size_t lines = (count - head) / line_items;
    const struct pp_stretch stretch = {out + head * form.bytes, in + head * form.bytes, upcoming,
                                       scan->exclusive, scan->streams};
    for (size_t i = 0; i < head; i++)
        carry = step(form, out, in, i, carry, stretch.exclusive);
    carry = scan->vectors->sum_integers(&stretch, lines, carry, form.bytes);
    for (size_t i = head + lines * line_items; i < count; i++)
        carry = step(form, out, in, i, carry, stretch.exclusive);
    if (stretch.streams)
        pp_stream_fence();
    return carry;
}

PP_GENERIC size_t scan_chunk(struct job *job, size_t chunk, atomic_size_t *untaken, size_t bytes,
                             enum rule rule)
{
    const struct pp_host_scan *scan = &job->scan;
    const struct form form = {bytes, rule, job->ranking};
    const size_t skipped = chunk * job->chunk_items;
    const size_t count = pp_min(job->chunk_items, scan->count - skipped);
    const size_t offset = pp_scan_index(scan, skipped, count) * bytes;
    const char *in = (const char *)scan->in + offset;
    char *out = (char *)scan->out + offset;

    const bool is_last = skipped + count == scan->count;
    const bool in_vectors = rule == ADD && bytes >= 4 && scan->vectors;
    uint64_t total = job->identity;
    if (!is_last)
        total = in_vectors
                    ? scan->vectors->total_integers(in, PP_CHUNK_BYTES / PP_LINE_BYTES, bytes)
                    : total_of(form, in, count, job->identity);
    pp_relay_await(&job->relay, chunk);
    uint64_t carry = job->carry;
    if (chunk == 0 && scan->initial)
        carry = encode(form, pp_scan_initial_item(scan));
    job->carry = combine(form, carry, total);
    pp_relay_pass(&job->relay);

    const size_t next = in_vectors ? (*untaken)++ : chunk;
    const size_t lead = is_last ? PP_SCAN_WEAVE_BYTES : (next - chunk) * PP_CHUNK_BYTES;
    if (in_vectors)
        carry = sweep_vectors(form, scan, out, in, count, carry, (uintptr_t)in + lead);
    else if (scan->exclusive && scan->backward)
        carry = sweep(form, out, in, count, carry, true, true);
    else if (scan->exclusive)
        carry = sweep(form, out, in, count, carry, true, false);
    else if (scan->backward)
        carry = sweep(form, out, in, count, carry, false, true);
    else
        carry = sweep(form, out, in, count, carry, false, false);
    if (is_last)
        pp_scan_write_total(scan, decode(form, carry));
    return in_vectors ? next : (*untaken)++;
}

PP_GENERIC size_t scan_chunk_of_width(struct job *job, size_t chunk, atomic_size_t *untaken,
                                      size_t bytes)
{
    switch (job->rule) {
    case ADD:
        return scan_chunk(job, chunk, untaken, bytes, ADD);
    case MULTIPLY:
        return scan_chunk(job, chunk, untaken, bytes, MULTIPLY);
    case AND:
        return scan_chunk(job, chunk, untaken, bytes, AND);
    case OR:
        return scan_chunk(job, chunk, untaken, bytes, OR);
    case XOR:
        return scan_chunk(job, chunk, untaken, bytes, XOR);
    case LEAST:
        return scan_chunk(job, chunk, untaken, bytes, LEAST);
    case LEAST_FLOAT:
        if (bytes > 1)
            return scan_chunk(job, chunk, untaken, bytes, LEAST_FLOAT);
    }
    __builtin_unreachable();
}

#define INSTANCE(bytes)                                                                            \
    static size_t scan_chunk_##bytes(void *job, size_t chunk, atomic_size_t *untaken)              \
    {                                                                                              \
        return scan_chunk_of_width(job, chunk, untaken, bytes);                                    \
    }
INSTANCE(1)
INSTANCE(2)
INSTANCE(4)
INSTANCE(8)

void pp_host_scan_exact(const struct pp_host_scan *scan)
{
    static pp_chunk_scanner *const instances[] = {
        [1] = scan_chunk_1, [2] = scan_chunk_2, [4] = scan_chunk_4, [8] = scan_chunk_8};

    const struct pp_type_info *type = &pp_types[scan->type];
    struct job job = {
        .scan = *scan,
        .ranking = {pp_order_flip(type->bytes, type->is_signed, scan->op == PARPRIM_MAX),
                    type->infinity},
        .rule = type->is_float ? LEAST_FLOAT : pp_rule_of(scan->op),
        /* A lone thread has no use for totals. */
        .chunk_items = scan->threads > 1 ? PP_CHUNK_BYTES / type->bytes : scan->count,
    };
    job.identity = pp_rule_identity(job.rule, type);
    job.carry = job.identity;
    pp_scan_chunks(scan->threads, pp_divide_up(scan->count, job.chunk_items),
                   instances[type->bytes], &job);
}
