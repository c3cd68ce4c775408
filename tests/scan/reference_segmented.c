/* Scans with segments, a carry or a wider output. */
#include "tests/scan/reference.h"

#include <stdlib.h>

enum { LEAF_BYTES = 128, TILE_BYTES = 32 << 10 };

static uint64_t nothing(const struct segmented_scan *call)
{
    const struct type *type = call->how.out;
    const bool finite = call->flags & PARPRIM_FINITE_IDENTITY && is_float(type) &&
                        (call->how.op == PARPRIM_MIN || call->how.op == PARPRIM_MAX);
    return reference_convert(reference_accumulator(type), type,
                             reference_identity(type, call->how.op) - finite);
}

/* Whether item i is the first of a segment in scan order, and no initial value joins it. */
static bool restarts_at(const struct segmented_scan *call, size_t i)
{
    const bool backward = call->flags & PARPRIM_BACKWARD;
    return call->cuts[i + backward] ||
           (i == (backward ? call->end - 1 : call->begin) && !call->initial);
}

static uint64_t item(const struct segmented_scan *call, const void *in, size_t i)
{
    const struct reduction *how = &call->how;
    return reference_convert(reference_accumulator(how->out), how->in,
                             get_item(in, how->in->bytes, i));
}

/* The inclusive outputs of a float sum or product, for the array padded to so many `positions`, in
 * scan order. The caller frees them. */
static struct number *scan_floats(const struct segmented_scan *call, const void *in,
                                  size_t positions)
{
    const struct type *type = reference_accumulator(call->how.out);
    const struct number initial = {call->initial ? float_value(type, *call->initial) : 0, false};
    const struct float_order order = {type,
                                      call->how.op,
                                      LEAF_BYTES / type->bytes,
                                      SPAN_BYTES / type->bytes,
                                      TILE_BYTES / type->bytes,
                                      call->initial ? &initial : NULL};
    struct number *x = new_numbers(positions);
    for (size_t position = 0; position < positions; position++) {
        const size_t i = call->flags & PARPRIM_BACKWARD ? positions - 1 - position : position;
        x[position].value = call->how.op == PARPRIM_SUM ? -0.0 : 1;
        if (i >= call->begin && i < call->end)
            x[position] =
                (struct number){float_value(type, item(call, in, i)), restarts_at(call, i)};
    }
    reference_scan_numbers(&order, x, positions);
    return x;
}

/* Rows of floats are plain scans. */
static uint64_t scan_plain_rows(const struct segmented_scan *call, char *out, const char *in)
{
    const struct type *type = call->how.in;
    uint64_t total = 0;
    for (size_t begin = 0, end = 1; end <= call->count; end++) {
        if (end < call->count && !call->cuts[end])
            continue;
        total = reference_float_scan(type, call->how.op, call->flags, out + begin * type->bytes,
                                     in + begin * type->bytes, end - begin, call->initial);
        begin = end;
    }
    return total;
}

uint64_t reference_segmented_scan(const struct segmented_scan *call, void *out, const void *in)
{
    const struct reduction *how = &call->how;
    const struct type *type = reference_accumulator(how->out);
    const bool rounds = op_rounds(type, how->op), backward = call->flags & PARPRIM_BACKWARD;
    if (rounds && call->is_plain && call->count > 0)
        return scan_plain_rows(call, out, in);

    const size_t tile = TILE_BYTES / type->bytes,
                 positions = (call->count / tile + (call->count % tile > 0)) * tile;
    struct number *floats = rounds && positions ? scan_floats(call, in, positions) : NULL;
    uint64_t running = call->initial ? *call->initial : nothing(call);
    if (!rounds)
        running = reference_convert(type, how->out, reference_convert(how->out, type, running));
    for (size_t step = 0; step < call->end - call->begin; step++) {
        const size_t i = backward ? call->end - 1 - step : call->begin + step;
        const uint64_t before = restarts_at(call, i) ? nothing(call) : running;
        running = floats ? float_bits(type, floats[backward ? positions - 1 - i : i].value)
                  : restarts_at(call, i)
                      ? item(call, in, i)
                      : reference_combine(type, how->op, running, item(call, in, i));
        set_item(
            out, how->out->bytes, i,
            reference_convert(how->out, type, call->flags & PARPRIM_EXCLUSIVE ? before : running));
    }
    free(floats);
    return call->cuts[backward ? call->begin : call->end] ? nothing(call) : running;
}
