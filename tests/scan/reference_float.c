/* Float sums and products, in the order of doc/scan.md. */
#include "tests/scan/reference.h"

#include <stdlib.h>

/* Combines `before` with each of the numbers, up to the first closed one. */
static void add_to_all(const struct float_order *order, struct number before, struct number *x,
                       size_t count)
{
    for (size_t i = 0; i < count && !x[i].closed; i++)
        x[i] = (struct number){
            reference_round(order->type, reference_float_op(order->op, before.value, x[i].value)),
            before.closed};
}

/* Scans up to `size` numbers, a power of two, in place. */
static void scan_tree(const struct float_order *order, struct number *x, size_t count, size_t size,
                      bool is_first)
{
    const size_t half = size / 2;
    if (size == order->leaf) {
        for (size_t i = 1; i < count && i < size; i++)
            add_to_all(order, x[i - 1], &x[i], 1);
    } else {
        scan_tree(order, x, count < half ? count : half, half, is_first);
        if (count > half) {
            scan_tree(order, x + half, count - half, half, false);
            add_to_all(order, x[half - 1], x + half, count - half);
        }
    }
    if (is_first && size == order->carried && order->initial)
        add_to_all(order, *order->initial, x, count);
}

void reference_scan_numbers(const struct float_order *order, struct number *x, size_t count)
{
    for (size_t first = 0; first < count; first += order->span) {
        const size_t items = count - first < order->span ? count - first : order->span;
        scan_tree(order, x + first, items, order->span, first == 0);
        if (first > 0)
            add_to_all(order, x[first - 1], x + first, items);
    }
    if (!order->carried && order->initial)
        add_to_all(order, *order->initial, x, count);
}

uint64_t reference_float_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                              const void *in, size_t count, const uint64_t *initial)
{
    const struct type *wide = reference_accumulator(type);
    const struct number start = {initial ? float_value(wide, *initial) : op == PARPRIM_PRODUCT,
                                 false};
    /* A tree of two items is their fold. */
    const struct float_order order = {
        wide, op, 2, SPAN_BYTES / type->bytes, 0, initial ? &start : NULL};
    const bool backward = flags & PARPRIM_BACKWARD, exclusive = flags & PARPRIM_EXCLUSIVE;
    struct number *x = new_numbers(count + 1);
    x[0] = start;
    for (size_t i = 0; i < count; i++)
        x[i + 1].value = float_value(type, get_item(in, type->bytes, backward ? count - 1 - i : i));
    reference_scan_numbers(&order, x + 1, count);
    for (size_t i = 0; i < count; i++)
        set_item(out, type->bytes, backward ? count - 1 - i : i,
                 float_bits(type, x[i + !exclusive].value));
    const uint64_t total = float_bits(wide, x[count].value);
    free(x);
    return total;
}

struct number *new_numbers(size_t count)
{
    struct number *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        abort();
    return numbers;
}
