/* Scans with segments, a carry or a wider output. Float sums and products are transcribed from
 * doc/scan.md, and the step numbers are that page's. */
#include "tests/scan/reference.h"

enum { THREAD_BYTES = 128, LANES = 32, WARPS = 8 };

struct total {
    uint64_t bits;
    bool closed;
};

/* Positions are in scan order, and count the padding of a backward scan too. */
struct scan {
    const struct segmented_scan *call;
    const struct type *type; /* the accumulator's */
    struct total e;
    size_t thread_items, positions;
    void *out;
    const void *in;
    uint64_t last;
};

static struct total add(const struct scan *scan, struct total a, struct total b)
{
    if (b.closed)
        return b;
    return (struct total){reference_combine(scan->type, scan->call->how.op, a.bits, b.bits),
                          a.closed};
}

static uint64_t nothing(const struct segmented_scan *call)
{
    const struct type *type = call->how.out;
    const bool finite = call->flags & PARPRIM_FINITE_IDENTITY && is_float(type) &&
                        (call->how.op == PARPRIM_MIN || call->how.op == PARPRIM_MAX);
    return reference_convert(reference_accumulator(type), type,
                             reference_identity(type, call->how.op) - finite);
}

/* Folds the items of `count` positions onto `running`, and writes their outputs. */
static struct total run(struct scan *scan, size_t first, size_t count, struct total running)
{
    const struct segmented_scan *call = scan->call;
    const struct reduction *how = &call->how;
    const bool backward = call->flags & PARPRIM_BACKWARD;
    for (size_t position = first; position < first + count; position++) {
        const size_t i = backward ? scan->positions - 1 - position : position;
        if (i < call->begin || i >= call->end)
            continue;
        const bool opens = i == (backward ? call->end - 1 : call->begin);
        const struct total item = {
            reference_convert(scan->type, how->in, get_item(scan->in, how->in->bytes, i)),
            call->cuts[i + backward] || (opens && !call->initial)};
        const uint64_t before = item.closed ? nothing(call) : running.bits;
        running = add(scan, running, item);
        scan->last = running.bits;
        set_item(scan->out, how->out->bytes, i,
                 reference_convert(how->out, scan->type,
                                   call->flags & PARPRIM_EXCLUSIVE ? before : running.bits));
    }
    return running;
}

/* What the last of `count` numbers becomes in a Kogge-Stone scan of `width` lanes. */
static struct total kogge_stone_last(const struct scan *scan, const struct total *x, size_t count,
                                     size_t width)
{
    if (count == 0)
        return scan->e;
    if (width == 1 || count == 1)
        return x[count - 1];
    const struct total earlier =
        kogge_stone_last(scan, x, count > width / 2 ? count - width / 2 : 0, width / 2);
    return add(scan, earlier, kogge_stone_last(scan, x, count, width / 2));
}

/* Steps 1, 2, 7 and 8. Like the next, it writes the unit's outputs and returns its total. */
static struct total scan_warp_tile(struct scan *scan, size_t first, struct total base)
{
    struct total totals[LANES] = {{0}};
    for (size_t lane = 0; lane < LANES; lane++, first += scan->thread_items) {
        totals[lane] = run(scan, first, scan->thread_items, scan->e);
        run(scan, first, scan->thread_items,
            add(scan, base, kogge_stone_last(scan, totals, lane, LANES)));
    }
    return kogge_stone_last(scan, totals, LANES, LANES);
}

/* Steps 3 and 6. */
static struct total scan_tile(struct scan *scan, size_t first, struct total base)
{
    struct total fold = scan->e;
    for (size_t s = 0; s < WARPS; s++, first += LANES * scan->thread_items)
        fold = add(scan, fold, scan_warp_tile(scan, first, add(scan, base, fold)));
    return fold;
}

/* Steps 4 and 5. */
static void scan_tiles(struct scan *scan, struct total initial)
{
    const size_t tile_items = WARPS * LANES * scan->thread_items;
    const size_t tiles = (scan->call->count + tile_items - 1) / tile_items;
    struct total totals[LANES] = {{0}};
    struct total span_base = scan->e;
    scan->positions = tiles * tile_items;
    totals[0] = add(scan, initial, scan_tile(scan, 0, initial));
    for (size_t tile = 1; tile < tiles; tile++) {
        const size_t t = tile % LANES;
        if (t == 0)
            span_base = add(scan, span_base, kogge_stone_last(scan, totals, LANES, LANES));
        totals[t] = scan_tile(scan, tile * tile_items,
                              add(scan, span_base, kogge_stone_last(scan, totals, t, LANES)));
    }
}

uint64_t reference_segmented_scan(const struct segmented_scan *call, void *out, const void *in)
{
    const struct reduction *how = &call->how;
    const struct type *type = reference_accumulator(how->out);
    const bool rounds = op_rounds(type, how->op);
    const uint64_t e =
        rounds && how->op == PARPRIM_SUM ? type->sign : reference_identity(type, how->op);
    struct total initial = {call->initial ? *call->initial : e, false};
    if (!rounds)
        initial.bits =
            reference_convert(type, how->out, reference_convert(how->out, type, initial.bits));
    struct scan scan = {
        call,        type, {e, false}, THREAD_BYTES / type->bytes,
        call->count, out,  in,         call->initial ? initial.bits : nothing(call)};
    if (!rounds || call->begin == call->end)
        run(&scan, 0, call->count, initial);
    else if (call->is_plain)
        return reference_float_scan(how->in, how->op, call->flags, out, in, call->count,
                                    call->initial);
    else
        scan_tiles(&scan, initial);
    return call->cuts[call->flags & PARPRIM_BACKWARD ? call->begin : call->end] ? nothing(call)
                                                                                : scan.last;
}
