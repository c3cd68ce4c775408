/* Serial group-by. */
#include "tests/group/reference.h"

#include "tests/support/random.h"
#include "tests/support/tap.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 fixed_point;

static uint64_t key_word(const struct key_column *key, size_t row, size_t half)
{
    const struct type *type = key->type;
    const size_t halves = type->bytes / word_bytes(type);
    const uint64_t bits = get_item(key->items, word_bytes(type), row * halves + half % halves);
    return is_nan(type, bits) ? type->ones : is_float(type) && bits == type->sign ? 0 : bits;
}

static bool same_keys(const struct key_column *keys, size_t key_columns, size_t a, size_t b)
{
    for (size_t i = 0; i < 2 * key_columns; i++)
        if (key_word(&keys[i / 2], a, i % 2) != key_word(&keys[i / 2], b, i % 2))
            return false;
    return true;
}

size_t reference_groups(size_t *inverse, size_t *firsts, const struct key_column *keys,
                        size_t key_columns, size_t count)
{
    const size_t slots = 2 * count + 1;
    size_t *rows = calloc(slots, sizeof *rows); /* each a first row, plus 1 */
    size_t groups = 0;
    REQUIRE(rows != NULL);
    for (size_t row = 0; row < count; row++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < 2 * key_columns; i++)
            hash = scramble(hash + key_word(&keys[i / 2], row, i % 2));
        size_t slot = hash % slots;
        while (rows[slot] && !same_keys(keys, key_columns, row, rows[slot] - 1))
            slot = (slot + 1) % slots;
        if (!rows[slot]) {
            rows[slot] = row + 1;
            firsts[groups] = row;
            inverse[row] = groups++;
        }
        inverse[row] = inverse[rows[slot] - 1];
    }
    free(rows);
    return groups;
}

struct float_sum {
    fixed_point total;
    double greatest, infinite; /* magnitude of the finite items; sum of the others */
};

/* Items are cut off 64 or 96 bits below the top of the greatest. */
static int unit_exponent(const struct float_sum *sum, bool is_double)
{
    const int least = is_double ? -1022 : -126;
    const int top = sum->greatest > 0 ? ilogb(sum->greatest) : least;
    return (top > least ? top : least) - (is_double ? 95 : 63);
}

/* Valgrind converts an integer to a float by way of a double, and so rounds twice. Rounding to odd
 * first, to a length that a double holds, makes that harmless. */
static float nearest_float(fixed_point total)
{
    int dropped = 0;
    for (; total >> 52 != total >> 127; dropped++)
        total = total >> 1 | (total & 1);
    return ldexpf((float)(int64_t)total, dropped);
}

static void sum_floats(struct reduction reduction, void *out, const void *in, const size_t *inverse,
                       size_t count, size_t groups)
{
    const bool is_double = reduction.out->bytes == 8;
    struct float_sum *sums = calloc(groups + 1, sizeof *sums);
    REQUIRE(sums != NULL);
    for (int pass = 0; pass < 2; pass++)
        for (size_t row = 0; row < count; row++) {
            const double item = float_value(reduction.in, get_item(in, reduction.in->bytes, row));
            struct float_sum *sum = &sums[inverse[row]];
            if (!isfinite(item))
                sum->infinite += item;
            else if (pass == 0)
                sum->greatest = fmax(sum->greatest, fabs(item));
            else
                sum->total += (fixed_point)ldexp(item, -unit_exponent(sum, is_double));
        }
    for (size_t g = 0; g < groups; g++) {
        const struct float_sum *sum = &sums[g];
        const int unit = unit_exponent(sum, is_double);
        const double finite =
            is_double ? ldexp((double)sum->total, unit) : ldexpf(nearest_float(sum->total), unit);
        set_item(out, reduction.out->bytes, g,
                 float_bits(reduction.out, sum->infinite != 0 ? sum->infinite : finite));
    }
    free(sums);
}

void reference_aggregate(struct reduction reduction, void *out, const void *in,
                         const size_t *inverse, size_t count, size_t groups)
{
    const struct type *type = reduction.out;
    if (op_rounds(type, reduction.op)) {
        sum_floats(reduction, out, in, inverse, count, groups);
        return;
    }
    for (size_t g = 0; g < groups; g++)
        set_item(out, type->bytes, g, reference_identity(type, reduction.op));
    for (size_t row = 0; row < count; row++) {
        const uint64_t item =
            reference_convert(type, reduction.in, get_item(in, reduction.in->bytes, row));
        set_item(
            out, type->bytes, inverse[row],
            reference_combine(type, reduction.op, get_item(out, type->bytes, inverse[row]), item));
    }
}
