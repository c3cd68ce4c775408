/* The SIMD loops of forward sums of integers, written once for any width. The including file
 * defines:
 * - SIMD_TARGET, the attribute of its instruction set, and SIMD_SUMS, the table's name;
 * - LANES, `simd` of so many floats, and INTRINSIC(name), which adds the width's prefix;
 * - permute(v, indices), whose lane i is v[indices[i]];
 * - shift_in(before, v, distance), which moves lanes up by a power of two, filling from `before`.
 */

#include "lib/scan/host.h"

#define SIMD_GENERIC SIMD_TARGET PP_GENERIC

typedef uint32_t narrow_words __attribute__((vector_size(sizeof(simd))));
typedef uint64_t wide_words __attribute__((vector_size(sizeof(simd))));

enum { LINE_REGISTERS = PP_LINE_BYTES / sizeof(simd) };

SIMD_GENERIC simd load(const void *array, size_t index)
{
    return INTRINSIC(loadu_ps)((const float *)array + index * LANES);
}

/* Writes register `index` of a slice. */
SIMD_GENERIC void store(struct pp_slice slice, size_t index, simd items)
{
    float *to = (float *)slice.out + index * LANES;
    if (index % LINE_REGISTERS == 0)
        __builtin_prefetch(pp_interleaved(slice.upcoming + index * sizeof items), 0, 2);
    if (!slice.non_temporal) {
        pp_prefetch_ahead(to, false);
        INTRINSIC(storeu_ps)(to, items);
    } else {
        INTRINSIC(stream_ps)(to, items);
    }
}

SIMD_GENERIC narrow_words lane_numbers(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (narrow_words)load(numbers, 0);
}

/* Broadcasts the last item of a register. */
SIMD_GENERIC simd broadcast_last(simd items, size_t bytes)
{
    return permute(items, (simd)(lane_numbers() | (uint32_t)(LANES - bytes / sizeof(float))));
}

SIMD_GENERIC simd add_words(simd a, simd b, size_t bytes)
{
    return bytes == 4 ? (simd)((narrow_words)a + (narrow_words)b)
                      : (simd)((wide_words)a + (wide_words)b);
}

SIMD_GENERIC uint64_t sum_words(struct pp_slice slice, size_t lines, uint64_t carry, size_t bytes)
{
    const simd zero = {0};
    simd prefix = bytes == 4 ? (simd)((narrow_words)zero + (uint32_t)carry)
                             : (simd)((wide_words)zero + carry);
    for (size_t i = 0; i < lines * LINE_REGISTERS; i++) {
        simd sums = load(slice.in, i);
#pragma GCC unroll 4
        for (size_t distance = bytes / sizeof(float); distance < LANES; distance *= 2)
            sums = add_words(sums, shift_in(zero, sums, distance), bytes);
        const simd outputs = slice.exclusive ? shift_in(zero, sums, bytes / sizeof(float)) : sums;
        store(slice, i, add_words(prefix, outputs, bytes));
        prefix = add_words(prefix, broadcast_last(sums, bytes), bytes);
    }
    return bytes == 4 ? ((narrow_words)prefix)[0] : ((wide_words)prefix)[0];
}

SIMD_TARGET static uint64_t sum_integers(const struct pp_slice *slice, size_t lines, uint64_t carry,
                                         size_t bytes)
{
    return bytes == 4 ? sum_words(*slice, lines, carry, 4) : sum_words(*slice, lines, carry, 8);
}

SIMD_GENERIC uint64_t total_words(const void *in, size_t lines, size_t bytes)
{
    simd totals = {0};
    for (size_t i = 0; i < lines * LINE_REGISTERS; i++)
        totals = add_words(totals, load(in, i), bytes);
    uint64_t total = 0;
    for (size_t i = 0; i < sizeof totals / bytes; i++)
        total += bytes == 4 ? ((narrow_words)totals)[i] : ((wide_words)totals)[i];
    return total;
}

SIMD_TARGET static uint64_t total_integers(const void *in, size_t lines, size_t bytes)
{
    return bytes == 4 ? total_words(in, lines, 4) : total_words(in, lines, 8);
}

const struct pp_simd_sums SIMD_SUMS = {total_integers, sum_integers};
