/* The linear recurrence, in the order of doc/scan.md. */
#include "tests/scan/reference.h"

#include <math.h>

enum { LEAF_BYTES = 128, CHAINED_BYTES = 1 << 19 };

struct map {
    double a, b;
};

static double times(const struct recurrence *row, double a, double b)
{
    return reference_round(reference_accumulator(row->type),
                           reference_float_op(PARPRIM_PRODUCT, a, b));
}

static double apply(const struct recurrence *row, struct map map, double state)
{
    const double factor = isinf(state) && map.a == 0 ? copysign(1, map.a) : map.a;
    return reference_round(reference_accumulator(row->type), times(row, factor, state) + map.b);
}

static struct map compose(const struct recurrence *row, struct map first, struct map second)
{
    return (struct map){times(row, first.a, second.a), apply(row, second, first.b)};
}

/* Like the next, it writes the outputs that follow from `state`, and returns the items' map. */
static struct map run_leaf(struct recurrence *row, size_t first, size_t end, double state)
{
    const struct type *type = row->type;
    struct map total = {1, first == 0 ? row->state : 0};
    if (first > 0)
        row->state = state;
    for (size_t step = first; step < end && step < row->length; step++) {
        const size_t i = row->backward ? row->length - 1 - step : step;
        const struct map map = {row->a ? float_value(type, get_item(row->a, type->bytes, i))
                                       : row->factor,
                                float_value(type, get_item(row->b, type->bytes, i))};
        total = compose(row, total, map);
        row->state = apply(row, map, row->state);
        set_item(row->out, type->bytes, i, float_bits(type, row->state));
    }
    return total;
}

static struct map run_tree(struct recurrence *row, size_t first, size_t size, double state)
{
    if (size * row->type->bytes == LEAF_BYTES)
        return run_leaf(row, first, first + size, state);
    const struct map left = run_tree(row, first, size / 2, state);
    if (first + size / 2 >= row->length)
        return left;
    return compose(row, left, run_tree(row, first + size / 2, size / 2, apply(row, left, state)));
}

double reference_recurrence(struct recurrence row)
{
    const size_t span = CHAINED_BYTES / row.type->bytes;
    struct map earlier = {1, -0.0};
    for (size_t first = 0; first < row.length; first += span)
        earlier = compose(&row, earlier, run_tree(&row, first, span, apply(&row, earlier, 0)));
    return row.state;
}
