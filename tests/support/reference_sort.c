/* A stable sort: each key gets a rank, and a textbook radix sort orders the ranks. */
#include "tests/support/reference.h"

#include "tests/support/tap.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

struct entry {
    uint64_t rank;
    size_t index;
};

/* Counts up from -infinity through both zeros to +infinity, and on through the NaNs. */
static uint64_t float_rank(const struct type *type, uint64_t bits, bool total_order)
{
    const uint64_t magnitude = bits & ~type->sign;
    const bool negative = bits & type->sign && (total_order || magnitude != 0);
    if (!is_nan(type, bits))
        return negative ? type->infinity - magnitude : type->infinity + 1 + magnitude;
    if (!total_order)
        return type->ones;
    const uint64_t positive_nans = type->sign - 1 - type->infinity;
    return type->infinity + 1 + magnitude + (negative ? positive_nans : 0);
}

static uint64_t rank_of(const struct type *type, uint64_t bits, bool total_order)
{
    if (is_float(type))
        return float_rank(type, bits, total_order);
    return type->is_signed ? bits ^ type->sign : bits;
}

static void distribute(struct entry *to, const struct entry *from, size_t count, size_t shift)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i].rank >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[next[(from[i].rank >> shift) % DIGITS]++] = from[i];
}

void reference_sort(const struct type *key, size_t value_bytes, unsigned flags, void *keys_out,
                    void *values_out, const void *keys_in, const void *values_in, size_t count)
{
    struct entry *memory = calloc(2 * count + 1, sizeof *memory);
    REQUIRE(memory != NULL);
    struct entry *entries = memory;
    struct entry *spare = memory + count;

    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t rank = rank_of(key, get_item(keys_in, key->bytes, i), value_bytes == 0);
        entries[i] = (struct entry){flags & PARPRIM_DESCENDING ? key->ones - rank : rank, i};
        varying |= entries[i].rank ^ entries[0].rank;
    }
    for (size_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        struct entry *sorted = spare;
        distribute(sorted, entries, count, shift);
        spare = entries;
        entries = sorted;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t from = entries[i].index;
        set_item(keys_out, key->bytes, i, get_item(keys_in, key->bytes, from));
        if (value_bytes)
            set_item(values_out, value_bytes, i, get_item(values_in, value_bytes, from));
    }
    free(memory);
}
