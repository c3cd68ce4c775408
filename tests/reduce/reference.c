/* The reductions, with float sums and products in the order of doc/reduce.md. */
#include "tests/reduce/reference.h"

enum { ROW_BYTES = 4096, TILE_BYTES = 65536, FAN = 16 };

static uint64_t item(const struct reduction *how, const void *in, size_t index)
{
    return reference_convert(reference_accumulator(how->out), how->in,
                             get_item(in, how->in->bytes, index));
}

static uint64_t add(const struct reduction *how, uint64_t a, uint64_t b)
{
    return reference_combine(reference_accumulator(how->out), how->op, a, b);
}

static uint64_t neutral(const struct reduction *how)
{
    const struct type *type = reference_accumulator(how->out);
    return op_rounds(how->in, how->op) && how->op == PARPRIM_SUM
               ? type->sign
               : reference_identity(type, how->op);
}

static uint64_t serial_total(const struct reduction *how, const void *in, size_t begin, size_t end)
{
    uint64_t total = neutral(how);
    for (size_t i = begin; i < end; i++)
        total = add(how, total, item(how, in, i));
    return total;
}

static uint64_t fold(const struct reduction *how, uint64_t *columns, size_t width)
{
    for (size_t half = width / 2; half > 0; half /= 2)
        for (size_t c = 0; c < half; c++)
            columns[c] = add(how, columns[c], columns[c + half]);
    return columns[0];
}

static uint64_t tile_total(const struct reduction *how, const void *in, size_t begin, size_t count)
{
    const size_t width = ROW_BYTES / how->in->bytes;
    uint64_t columns[ROW_BYTES / 2] = {0};
    for (size_t c = 0; c < width; c++) {
        columns[c] = neutral(how);
        for (size_t i = begin + c; i < count && i < begin + TILE_BYTES / how->in->bytes; i += width)
            columns[c] = add(how, columns[c], item(how, in, i));
    }
    return fold(how, columns, width);
}

static uint64_t rounded_total(const struct reduction *how, const void *in, size_t count)
{
    const size_t width = ROW_BYTES / reference_accumulator(how->out)->bytes;
    const size_t tile = TILE_BYTES / how->in->bytes;
    uint64_t columns[ROW_BYTES / 4] = {0};
    for (size_t c = 0; c < width; c++) {
        columns[c] = neutral(how);
        for (size_t t = c; t * tile < count; t += width)
            columns[c] = add(how, columns[c], tile_total(how, in, t * tile, count));
    }
    return fold(how, columns, width);
}

uint64_t reference_reduce(const struct reduction *how, const void *in, size_t count,
                          const uint64_t *initial)
{
    if (count == 0 && !initial)
        return reference_identity(how->out, how->op);
    const uint64_t total = op_rounds(how->in, how->op) ? rounded_total(how, in, count)
                                                       : serial_total(how, in, 0, count);
    return reference_convert(how->out, reference_accumulator(how->out),
                             initial ? add(how, *initial, total) : total);
}

size_t reference_arg_reduce(const struct type *type, parprim_op op, const void *in, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        const uint64_t held = get_item(in, type->bytes, best);
        if (!is_nan(type, held) &&
            reference_combine(type, op, held, get_item(in, type->bytes, i)) != held)
            best = i;
    }
    return count ? best : SIZE_MAX;
}

static uint64_t unit_total(const struct reduction *how, const void *in, size_t first, size_t size)
{
    if (size == 1)
        return item(how, in, first);
    uint64_t total = neutral(how);
    for (size_t part = first; part < first + size; part += size / FAN)
        total = add(how, total, unit_total(how, in, part, size / FAN));
    return total;
}

uint64_t reference_reduce_segment(const struct reduction *how, const void *in, size_t begin,
                                  size_t end)
{
    if (begin == end)
        return reference_identity(how->out, how->op);
    if (!op_rounds(how->in, how->op))
        return reference_convert(how->out, reference_accumulator(how->out),
                                 serial_total(how, in, begin, end));
    uint64_t total = neutral(how);
    for (size_t size = 1; size <= end - begin; size *= FAN) {
        for (size_t first = (begin + size - 1) / size * size; first + size <= end; first += size) {
            const size_t parent = first - first % (size * FAN);
            if (parent < begin || parent + size * FAN > end)
                total = add(how, total, unit_total(how, in, first, size));
        }
    }
    return reference_convert(how->out, reference_accumulator(how->out), total);
}
