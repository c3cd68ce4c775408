/* The SIMD loops of forward sums, written once for any width. The including file defines:
 * - SIMD_TARGET, the attribute of its instruction set, and SIMD_SUMS, the table's name;
 * - LANES, `simd` of so many floats, and INTRINSIC(name), which adds the width's prefix;
 * - permute(v, indices), whose lane i is v[indices[i]];
 * - shift_in(before, v, distance), which moves lanes up by a power of two, filling from `before`.
 */

#include "lib/scan/host.h"

#define SIMD_GENERIC SIMD_TARGET PP_GENERIC

typedef uint32_t narrow_words __attribute__((vector_size(sizeof(simd))));
typedef uint64_t wide_words __attribute__((vector_size(sizeof(simd))));

enum {
    VECTOR_ITEMS = PP_VECTOR_BYTES / sizeof(float),
    REGISTER_VECTORS = LANES / VECTOR_ITEMS,
    ROW_REGISTERS = PP_SCAN_LANES / LANES, /* of a row's totals */
    LINE_REGISTERS = PP_LINE_BYTES / sizeof(simd)
};

SIMD_GENERIC simd load(const void *array, size_t index)
{
    return INTRINSIC(loadu_ps)((const float *)array + index * LANES);
}

/* Reorders the lines of each prefetch window to visit its pages in turn. The hardware's prefetcher
 * follows every page by itself, so more lines are then in flight. */
SIMD_GENERIC const void *interleaved(uintptr_t address)
{
    const uintptr_t line = address % PP_SCAN_PREFETCH_WINDOW / PP_LINE_BYTES;
    const uintptr_t page = line % PP_SCAN_PREFETCH_PAGES,
                    line_in_page = line / PP_SCAN_PREFETCH_PAGES;
    return (const void *)(address - address % PP_SCAN_PREFETCH_WINDOW + page * PP_PAGE_BYTES +
                          line_in_page * PP_LINE_BYTES);
}

/* Writes register `index` of a slice. */
SIMD_GENERIC void store(struct pp_slice slice, size_t index, simd items)
{
    float *to = (float *)slice.out + index * LANES;
    if (index % LINE_REGISTERS == 0)
        __builtin_prefetch(interleaved(slice.upcoming + index * sizeof items), 0, 2);
    if (!slice.non_temporal) {
        pp_prefetch_ahead(to, false);
        INTRINSIC(storeu_ps)(to, items);
    } else if ((uintptr_t)slice.out % sizeof items == 0) {
        INTRINSIC(stream_ps)(to, items);
    } else {
        const union {
            simd whole;
            __m128 vectors[REGISTER_VECTORS];
        } parts = {items};
#pragma GCC unroll 4
        for (size_t i = 0; i < REGISTER_VECTORS; i++)
            _mm_stream_ps(to + i * VECTOR_ITEMS, parts.vectors[i]);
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

/* Transposes the 4 x 4 blocks of four registers. Register i then has item i of every vector, and
 * its lane 4j + k belongs to vector j of the former register k. */
SIMD_GENERIC void transpose(simd four[VECTOR_ITEMS])
{
    const simd front_01 = INTRINSIC(unpacklo_ps)(four[0], four[1]);
    const simd back_01 = INTRINSIC(unpackhi_ps)(four[0], four[1]);
    const simd front_23 = INTRINSIC(unpacklo_ps)(four[2], four[3]);
    const simd back_23 = INTRINSIC(unpackhi_ps)(four[2], four[3]);
    four[0] = INTRINSIC(shuffle_ps)(front_01, front_23, 0x44);
    four[1] = INTRINSIC(shuffle_ps)(front_01, front_23, 0xee);
    four[2] = INTRINSIC(shuffle_ps)(back_01, back_23, 0x44);
    four[3] = INTRINSIC(shuffle_ps)(back_01, back_23, 0xee);
}

SIMD_GENERIC void load_transposed(simd items[VECTOR_ITEMS], const void *in, size_t block)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < VECTOR_ITEMS; i++)
        items[i] = load(in, block * VECTOR_ITEMS + i);
    transpose(items);
}

/* Reads the lanes as a matrix of `width` columns, column by column. */
SIMD_GENERIC simd by_columns(simd numbers, uint32_t width)
{
    const uint32_t height = LANES / width;
    return permute(numbers, (simd)(lane_numbers() % height * width + lane_numbers() / height));
}

SIMD_GENERIC simd neutral(void)
{
    return INTRINSIC(set1_ps)(-0.0F);
}

/* Scans 32 numbers in place. A step goes downwards, so that it reads those of the step before. */
SIMD_GENERIC void kogge_stone(simd numbers[ROW_REGISTERS])
{
#pragma GCC unroll 5
    for (size_t step = 0; step < 5; step++) {
        const size_t distance = (size_t)1 << step;
#pragma GCC unroll 4
        for (size_t done = 0; done < ROW_REGISTERS; done++) {
            const size_t i = ROW_REGISTERS - 1 - done;
            if (distance < LANES)
                numbers[i] += shift_in(i > 0 ? numbers[i - 1] : neutral(), numbers[i], distance);
            else if (i >= distance / LANES)
                numbers[i] += numbers[i - distance / LANES];
        }
    }
}

SIMD_TARGET static float offset_floats(float *offsets, const void *in)
{
    simd earlier_rows = neutral();
    simd columns[ROW_REGISTERS];
#pragma GCC unroll 4
    for (size_t i = 0; i < ROW_REGISTERS; i++)
        columns[i] = neutral();
    for (size_t first = 0; first < (size_t)PP_SCAN_WARP_ROWS * ROW_REGISTERS;
         first += ROW_REGISTERS) {
        simd totals[ROW_REGISTERS];
#pragma GCC unroll 4
        for (size_t i = 0; i < ROW_REGISTERS; i++) {
            simd items[VECTOR_ITEMS];
            load_transposed(items, in, first + i);
            totals[i] = by_columns(items[0] + items[1] + items[2] + items[3], VECTOR_ITEMS);
            columns[i] += totals[i];
        }
        kogge_stone(totals);
#pragma GCC unroll 4
        for (size_t i = 0; i < ROW_REGISTERS; i++) {
            const simd before = shift_in(i > 0 ? totals[i - 1] : neutral(), totals[i], 1);
            INTRINSIC(storeu_ps)(offsets + (first + i) * LANES, earlier_rows + before);
        }
        earlier_rows += broadcast_last(totals[ROW_REGISTERS - 1], sizeof(float));
    }
    kogge_stone(columns);
    return columns[ROW_REGISTERS - 1][LANES - 1];
}

SIMD_TARGET static void sum_floats(const struct pp_slice *warp_tile, const float *offsets,
                                   float prefix)
{
    const struct pp_slice slice = *warp_tile;
    for (size_t block = 0; block < (size_t)PP_SCAN_WARP_ROWS * ROW_REGISTERS; block++) {
        simd running = prefix + by_columns(load(offsets, block), REGISTER_VECTORS);
        simd items[VECTOR_ITEMS];
        load_transposed(items, slice.in, block);
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_ITEMS; i++) {
            const simd next = running + items[i];
            items[i] = slice.exclusive ? running : next;
            running = next;
        }
        transpose(items);
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_ITEMS; i++)
            store(slice, block * VECTOR_ITEMS + i, items[i]);
    }
}

const struct pp_simd_sums SIMD_SUMS = {total_integers, sum_integers, offset_floats, sum_floats};
