/* A stable sort: each key gets a rank, and a textbook radix sort orders the ranks. */
#include "tests/sort/reference.h"

#include "tests/support/tap.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_KEYS = 64 };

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

static size_t words_of(const struct order *order)
{
    return order->key->bytes > 8 ? 2 : 1;
}

/* Those bits of a key's word that lie below the key's bit `end`. */
static uint64_t bits_below(size_t end, size_t word)
{
    if (end <= 64 * word)
        return 0;
    return end >= 64 * word + 64 ? UINT64_MAX : ((uint64_t)1 << end % 64) - 1;
}

static inline uint64_t rank_of(const struct order *order, const void *keys, size_t index,
                               size_t word)
{
    const struct type *key = order->key;
    uint64_t rank = get_item(keys, word_bytes(key), index * words_of(order) + word);
    if (is_float(key))
        rank = float_rank(key, rank, order->total);
    if (key->is_signed)
        rank ^= key->sign;
    if (order->end_bit)
        rank &= bits_below(order->end_bit, word) & ~bits_below(order->begin_bit, word);
    return order->descending ? key->ones - rank : rank;
}

int reference_compare(const struct order *order, const void *a, const void *b)
{
    for (size_t word = words_of(order); word-- > 0;) {
        const uint64_t rank_a = rank_of(order, a, 0, word);
        const uint64_t rank_b = rank_of(order, b, 0, word);
        if (rank_a != rank_b)
            return rank_a < rank_b ? -1 : 1;
    }
    return 0;
}

static void insertion_sort(struct entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct entry entry = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].rank > entry.rank; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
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

/* Returns whichever of the two arrays holds the result. */
static const struct entry *sort_entries(struct entry *entries, struct entry *spare, size_t count)
{
    if (count <= FEW_KEYS) {
        insertion_sort(entries, count);
        return entries;
    }
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= entries[i].rank ^ entries[0].rank;
    for (size_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        struct entry *sorted = spare;
        distribute(sorted, entries, count, shift);
        spare = entries;
        entries = sorted;
    }
    return entries;
}

void reference_argsort(const struct order *order, size_t *indices, const void *keys, size_t first,
                       size_t count)
{
    struct entry *entries = calloc(2 * count + 1, sizeof *entries);
    REQUIRE(entries != NULL);
    for (size_t word = 0; word < words_of(order); word++) {
        for (size_t i = 0; i < count; i++) {
            const size_t index = word == 0 ? first + i : indices[i];
            entries[i] = (struct entry){rank_of(order, keys, index, word), index};
        }
        const struct entry *sorted = sort_entries(entries, entries + count, count);
        for (size_t i = 0; i < count; i++)
            indices[i] = sorted[i].index;
    }
    free(entries);
}

void reference_order_keys(const struct order *order, void *keys, size_t count)
{
    const size_t bytes = order->key->bytes;
    size_t *indices = calloc(count + 1, sizeof *indices + bytes);
    REQUIRE(indices != NULL);
    const void *unsorted = memcpy(indices + count, keys, count * bytes);
    reference_argsort(order, indices, unsorted, 0, count);
    for (size_t i = 0; i < count; i++)
        copy_item(keys, i, unsorted, indices[i], bytes);
    free(indices);
}

void reference_sort(const struct type *key, size_t value_bytes, unsigned flags, void *keys_out,
                    void *values_out, const void *keys_in, const void *values_in, size_t count)
{
    const struct order order = {key, flags & PARPRIM_DESCENDING, .total = value_bytes == 0};
    size_t *indices = calloc(count + 1, sizeof *indices);
    REQUIRE(indices != NULL);
    reference_argsort(&order, indices, keys_in, 0, count);
    for (size_t i = 0; i < count; i++) {
        copy_item(keys_out, i, keys_in, indices[i], key->bytes);
        if (value_bytes)
            copy_item(values_out, i, values_in, indices[i], value_bytes);
    }
    free(indices);
}
