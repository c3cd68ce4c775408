/* Float sums and products, transcribed from doc/scan.md. The step numbers are that page's. */
#include "tests/scan/reference.h"

enum { VECTOR_BYTES = 16, LANES = 32, ROWS = 8, WARPS = 8, TILES = 32 };

struct scan {
    const struct type *type;
    bool is_sum, exclusive, backward;
    double e;
    size_t count, vector_items, warp_tile_items;
    void *out;
    const void *in;
    bool has_initial;
    double initial;
};

/* A double has more than twice a float's digits, so rounding its sum or product to float gives
 * exactly the float operation. */
static double add(const struct scan *scan, double a, double b)
{
    const double result = scan->is_sum ? a + b : a * b;
    return scan->type->bytes == 8 ? result : (float)result;
}

static double serial_fold(const struct scan *scan, const double *x, size_t count)
{
    double result = scan->e;
    for (size_t i = 0; i < count; i++)
        result = add(scan, result, x[i]);
    return result;
}

/* Going downwards reads each x[i-d] before it changes. */
static void kogge_stone_scan(const struct scan *scan, double x[LANES])
{
    for (size_t d = 1; d < LANES; d *= 2)
        for (size_t i = LANES - 1; i >= d; i--)
            x[i] = add(scan, x[i - d], x[i]);
}

static double prefix_before(const struct scan *scan, const double x[LANES], size_t i)
{
    return i > 0 ? x[i - 1] : scan->e;
}

static size_t index_of(const struct scan *scan, size_t position)
{
    return scan->backward ? scan->count - 1 - position : position;
}

static double item(const struct scan *scan, size_t position)
{
    if (position >= scan->count)
        return scan->e;
    return float_value(scan->type, get_item(scan->in, scan->type->bytes, index_of(scan, position)));
}

/* Step 1. */
static double vector_total(const struct scan *scan, size_t first)
{
    double total = scan->e;
    for (size_t i = first; i < first + scan->vector_items; i++)
        total = add(scan, total, item(scan, i));
    return total;
}

/* Step 9. */
static void write_vector(const struct scan *scan, size_t first, double base)
{
    for (size_t i = first; i < first + scan->vector_items && i < scan->count; i++) {
        const double after = add(scan, base, item(scan, i));
        const double before = i == 0 && scan->is_sum && !scan->has_initial ? 0.0 : base;
        set_item(scan->out, scan->type->bytes, index_of(scan, i),
                 float_bits(scan->type, scan->exclusive ? before : after));
        base = after;
    }
}

/* Steps 2 and 8. Like the two below, it writes the unit's outputs and returns its total. */
static double scan_warp_tile(const struct scan *scan, size_t first, double base)
{
    double columns[LANES];
    for (size_t c = 0; c < LANES; c++)
        columns[c] = scan->e;
    double earlier_rows = scan->e;
    for (size_t row = 0; row < ROWS; row++) {
        const size_t row_first = first + row * LANES * scan->vector_items;
        double totals[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            totals[lane] = vector_total(scan, row_first + lane * scan->vector_items);
            columns[lane] = add(scan, columns[lane], totals[lane]);
        }
        kogge_stone_scan(scan, totals);
        for (size_t lane = 0; lane < LANES; lane++) {
            const double offset = add(scan, earlier_rows, prefix_before(scan, totals, lane));
            write_vector(scan, row_first + lane * scan->vector_items, add(scan, base, offset));
        }
        earlier_rows = add(scan, earlier_rows, totals[LANES - 1]);
    }
    kogge_stone_scan(scan, columns);
    return columns[LANES - 1];
}

/* Steps 3 and 7. */
static double scan_tile(const struct scan *scan, size_t first, double base)
{
    double totals[WARPS] = {0};
    if (first == 0)
        base = scan->initial;
    for (size_t warp = 0; warp < WARPS; warp++)
        totals[warp] = scan_warp_tile(scan, first + warp * scan->warp_tile_items,
                                      add(scan, base, serial_fold(scan, totals, warp)));
    return add(scan, first == 0 ? scan->initial : scan->e, serial_fold(scan, totals, WARPS));
}

/* Steps 4 and 6. A prefix depends on no later total, so the scan can run before all are known. */
static double scan_span(const struct scan *scan, size_t first, double base, double *total)
{
    double totals[TILES];
    double prefixes[TILES];
    for (size_t t = 0; t < TILES; t++)
        totals[t] = prefixes[t] = scan->e;
    for (size_t t = 0; t < TILES && first < scan->count; t++) {
        const double tile_base = add(scan, base, prefix_before(scan, prefixes, t));
        totals[t] = scan_tile(scan, first, tile_base);
        *total = add(scan, tile_base, totals[t]);
        memcpy(prefixes, totals, sizeof prefixes);
        kogge_stone_scan(scan, prefixes);
        first += WARPS * scan->warp_tile_items;
    }
    return prefixes[TILES - 1];
}

/* Step 5. */
uint64_t reference_float_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                              const void *in, size_t count, const uint64_t *initial)
{
    const struct type *accumulator = reference_accumulator(type);
    const double e = op == PARPRIM_SUM ? -0.0 : 1.0;
    const struct scan scan = {
        .type = type,
        .is_sum = op == PARPRIM_SUM,
        .exclusive = flags & PARPRIM_EXCLUSIVE,
        .backward = flags & PARPRIM_BACKWARD,
        .e = e,
        .count = count,
        .vector_items = VECTOR_BYTES / type->bytes,
        .warp_tile_items = VECTOR_BYTES / type->bytes * LANES * ROWS,
        .out = out,
        .in = in,
        .has_initial = initial,
        .initial = initial ? float_value(accumulator, *initial) : e,
    };
    double base = e;
    double total = e;
    for (size_t first = 0; first < count; first += scan.warp_tile_items * WARPS * TILES)
        base = add(&scan, base, scan_span(&scan, first, base, &total));
    return float_bits(accumulator, total);
}
