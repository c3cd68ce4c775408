/* Float sums and products, transcribed from doc/scan.md. The step numbers are that page's. */
#include "tests/support/reference.h"

enum { GROUP_BYTES = 16, GROUPS = 32, ROWS = 8, STRIPS = 8, TILES = 32, RUNGS = 32 };

struct scan {
    const struct type *type;
    bool is_sum, exclusive, backward;
    double e;
    size_t count, group_items, strip_items;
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

static double chain(const struct scan *scan, const double *x, size_t count)
{
    double result = scan->e;
    for (size_t i = 0; i < count; i++)
        result = add(scan, result, x[i]);
    return result;
}

/* Going downwards reads each x[i-d] before it changes. */
static void ladder(const struct scan *scan, double x[RUNGS])
{
    for (size_t d = 1; d < RUNGS; d *= 2)
        for (size_t i = RUNGS - 1; i >= d; i--)
            x[i] = add(scan, x[i - d], x[i]);
}

static double rung_before(const struct scan *scan, const double x[RUNGS], size_t i)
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
static double group_total(const struct scan *scan, size_t first)
{
    double total = scan->e;
    for (size_t i = first; i < first + scan->group_items; i++)
        total = add(scan, total, item(scan, i));
    return total;
}

/* Step 9. */
static void write_group(const struct scan *scan, size_t first, double base)
{
    for (size_t i = first; i < first + scan->group_items && i < scan->count; i++) {
        const double after = add(scan, base, item(scan, i));
        const double before = i == 0 && scan->is_sum && !scan->has_initial ? 0.0 : base;
        set_item(scan->out, scan->type->bytes, index_of(scan, i),
                 float_bits(scan->type, scan->exclusive ? before : after));
        base = after;
    }
}

/* Steps 2 and 8. Like the two below, it writes the unit's outputs and returns its total. */
static double scan_strip(const struct scan *scan, size_t first, double base)
{
    double columns[GROUPS];
    for (size_t c = 0; c < GROUPS; c++)
        columns[c] = scan->e;
    double earlier_rows = scan->e;
    for (size_t row = 0; row < ROWS; row++) {
        const size_t row_first = first + row * GROUPS * scan->group_items;
        double totals[GROUPS];
        for (size_t g = 0; g < GROUPS; g++) {
            totals[g] = group_total(scan, row_first + g * scan->group_items);
            columns[g] = add(scan, columns[g], totals[g]);
        }
        ladder(scan, totals);
        for (size_t g = 0; g < GROUPS; g++) {
            const double offset = add(scan, earlier_rows, rung_before(scan, totals, g));
            write_group(scan, row_first + g * scan->group_items, add(scan, base, offset));
        }
        earlier_rows = add(scan, earlier_rows, totals[GROUPS - 1]);
    }
    ladder(scan, columns);
    return columns[GROUPS - 1];
}

/* Steps 3 and 7. */
static double scan_tile(const struct scan *scan, size_t first, double base)
{
    double totals[STRIPS] = {0};
    if (first == 0)
        base = scan->initial;
    for (size_t s = 0; s < STRIPS; s++)
        totals[s] = scan_strip(scan, first + s * scan->strip_items,
                               add(scan, base, chain(scan, totals, s)));
    return add(scan, first == 0 ? scan->initial : scan->e, chain(scan, totals, STRIPS));
}

/* Steps 4 and 6. A rung depends on no later number, so the ladder can be climbed early. */
static double scan_span(const struct scan *scan, size_t first, double base, double *total)
{
    double totals[TILES];
    double rungs[TILES];
    for (size_t t = 0; t < TILES; t++)
        totals[t] = rungs[t] = scan->e;
    for (size_t t = 0; t < TILES && first < scan->count; t++) {
        const double tile_base = add(scan, base, rung_before(scan, rungs, t));
        totals[t] = scan_tile(scan, first, tile_base);
        *total = add(scan, tile_base, totals[t]);
        memcpy(rungs, totals, sizeof rungs);
        ladder(scan, rungs);
        first += STRIPS * scan->strip_items;
    }
    return rungs[TILES - 1];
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
        .group_items = GROUP_BYTES / type->bytes,
        .strip_items = GROUP_BYTES / type->bytes * GROUPS * ROWS,
        .out = out,
        .in = in,
        .has_initial = initial,
        .initial = initial ? float_value(accumulator, *initial) : e,
    };
    double base = e;
    double total = e;
    for (size_t first = 0; first < count; first += scan.strip_items * STRIPS * TILES)
        base = add(&scan, base, scan_span(&scan, first, base, &total));
    return float_bits(accumulator, total);
}
