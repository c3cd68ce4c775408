/* The vector loops of forward sums, written once for any width. The including file defines:
 * - VECTOR_TARGET, the attribute of its instruction set, and VECTOR_SUMS, the table's name;
 * - LANES, `vector` of so many floats, and INTRINSIC(name), which adds the width's prefix;
 * - permute(v, indices), whose lane i is v[indices[i]];
 * - shift_in(before, v, distance), which moves lanes up by a power of two, filling from `before`.
 */

#include "lib/scan/host.h"

#define VECTOR_GENERIC VECTOR_TARGET PP_GENERIC

typedef uint32_t narrow_words __attribute__((vector_size(sizeof(vector))));
typedef uint64_t wide_words __attribute__((vector_size(sizeof(vector))));

enum {
    VECTOR_ITEMS = PP_VECTOR_BYTES / sizeof(float),
    VECTOR_GROUPS = LANES / VECTOR_ITEMS,
    ROW_VECTORS = PP_SCAN_LANES / LANES, /* of a row's totals */
    LINE_VECTORS = PP_LINE_BYTES / sizeof(vector)
};

VECTOR_GENERIC vector load(const void *array, size_t index)
{
    return INTRINSIC(loadu_ps)((const float *)array + index * LANES);
}

/* Reorders the lines of each weave to visit its pages in turn. The hardware's prefetcher follows
 * every page by itself, so more lines are then in flight. */
VECTOR_GENERIC const void *woven(uintptr_t address)
{
    const uintptr_t line = address % PP_SCAN_PREFETCH_WINDOW / PP_LINE_BYTES;
    const uintptr_t page = line % PP_SCAN_PREFETCH_PAGES,
                    line_in_page = line / PP_SCAN_PREFETCH_PAGES;
    return (const void *)(address - address % PP_SCAN_PREFETCH_WINDOW + page * PP_PAGE_BYTES +
                          line_in_page * PP_LINE_BYTES);
}

/* Writes vector `index` of a stretch. */
VECTOR_GENERIC void emit(struct pp_stretch stretch, size_t index, vector items)
{
    float *to = (float *)stretch.out + index * LANES;
    if (index % LINE_VECTORS == 0)
        __builtin_prefetch(woven(stretch.upcoming + index * sizeof items), 0, 2);
    if (!stretch.streams) {
        pp_prefetch_ahead(to, false);
        INTRINSIC(storeu_ps)(to, items);
    } else if ((uintptr_t)stretch.out % sizeof items == 0) {
        INTRINSIC(stream_ps)(to, items);
    } else {
        const union {
            vector whole;
            __m128 groups[VECTOR_GROUPS];
        } parts = {items};
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_GROUPS; i++)
            _mm_stream_ps(to + i * VECTOR_ITEMS, parts.groups[i]);
    }
}

VECTOR_GENERIC narrow_words lane_numbers(void)
{
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (narrow_words)load(numbers, 0);
}

/* Fills a vector with the last item of another. */
VECTOR_GENERIC vector spread_last(vector items, size_t bytes)
{
    return permute(items, (vector)(lane_numbers() | (uint32_t)(LANES - bytes / sizeof(float))));
}

VECTOR_GENERIC vector add_words(vector a, vector b, size_t bytes)
{
    return bytes == 4 ? (vector)((narrow_words)a + (narrow_words)b)
                      : (vector)((wide_words)a + (wide_words)b);
}

VECTOR_GENERIC uint64_t sum_words(struct pp_stretch stretch, size_t lines, uint64_t carry,
                                  size_t bytes)
{
    const vector zero = {0};
    vector base = bytes == 4 ? (vector)((narrow_words)zero + (uint32_t)carry)
                             : (vector)((wide_words)zero + carry);
    for (size_t i = 0; i < lines * LINE_VECTORS; i++) {
        vector sums = load(stretch.in, i);
#pragma GCC unroll 4
        for (size_t distance = bytes / sizeof(float); distance < LANES; distance *= 2)
            sums = add_words(sums, shift_in(zero, sums, distance), bytes);
        const vector shown = stretch.exclusive ? shift_in(zero, sums, bytes / sizeof(float)) : sums;
        emit(stretch, i, add_words(base, shown, bytes));
        base = add_words(base, spread_last(sums, bytes), bytes);
    }
    return bytes == 4 ? ((narrow_words)base)[0] : ((wide_words)base)[0];
}

VECTOR_TARGET static uint64_t sum_integers(const struct pp_stretch *stretch, size_t lines,
                                           uint64_t carry, size_t bytes)
{
    return bytes == 4 ? sum_words(*stretch, lines, carry, 4) : sum_words(*stretch, lines, carry, 8);
}

VECTOR_GENERIC uint64_t total_words(const void *in, size_t lines, size_t bytes)
{
    vector totals = {0};
    for (size_t i = 0; i < lines * LINE_VECTORS; i++)
        totals = add_words(totals, load(in, i), bytes);
    uint64_t total = 0;
    for (size_t i = 0; i < sizeof totals / bytes; i++)
        total += bytes == 4 ? ((narrow_words)totals)[i] : ((wide_words)totals)[i];
    return total;
}

VECTOR_TARGET static uint64_t total_integers(const void *in, size_t lines, size_t bytes)
{
    return bytes == 4 ? total_words(in, lines, 4) : total_words(in, lines, 8);
}

/* Turns four vectors of groups into one for each place in a group, and back. Lane 4j + k then
 * belongs to group j of vector k. */
VECTOR_GENERIC void transpose(vector four[VECTOR_ITEMS])
{
    const vector front_01 = INTRINSIC(unpacklo_ps)(four[0], four[1]);
    const vector back_01 = INTRINSIC(unpackhi_ps)(four[0], four[1]);
    const vector front_23 = INTRINSIC(unpacklo_ps)(four[2], four[3]);
    const vector back_23 = INTRINSIC(unpackhi_ps)(four[2], four[3]);
    four[0] = INTRINSIC(shuffle_ps)(front_01, front_23, 0x44);
    four[1] = INTRINSIC(shuffle_ps)(front_01, front_23, 0xee);
    four[2] = INTRINSIC(shuffle_ps)(back_01, back_23, 0x44);
    four[3] = INTRINSIC(shuffle_ps)(back_01, back_23, 0xee);
}

VECTOR_GENERIC void load_places(vector places[VECTOR_ITEMS], const void *in, size_t block)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < VECTOR_ITEMS; i++)
        places[i] = load(in, block * VECTOR_ITEMS + i);
    transpose(places);
}

/* Reads the lanes as a matrix of `width` columns, column by column. */
VECTOR_GENERIC vector by_columns(vector numbers, uint32_t width)
{
    const uint32_t height = LANES / width;
    return permute(numbers, (vector)(lane_numbers() % height * width + lane_numbers() / height));
}

VECTOR_GENERIC vector neutral(void)
{
    return INTRINSIC(set1_ps)(-0.0F);
}

/* Goes downwards, so that each step reads the numbers of the step before. */
VECTOR_GENERIC void climb_ladder(vector rungs[ROW_VECTORS])
{
#pragma GCC unroll 5
    for (size_t step = 0; step < 5; step++) {
        const size_t distance = (size_t)1 << step;
#pragma GCC unroll 4
        for (size_t done = 0; done < ROW_VECTORS; done++) {
            const size_t i = ROW_VECTORS - 1 - done;
            if (distance < LANES)
                rungs[i] += shift_in(i > 0 ? rungs[i - 1] : neutral(), rungs[i], distance);
            else if (i >= distance / LANES)
                rungs[i] += rungs[i - distance / LANES];
        }
    }
}

VECTOR_TARGET static float offset_floats(float *offsets, const void *in)
{
    vector earlier_rows = neutral();
    vector columns[ROW_VECTORS];
#pragma GCC unroll 4
    for (size_t i = 0; i < ROW_VECTORS; i++)
        columns[i] = neutral();
    for (size_t first = 0; first < (size_t)PP_SCAN_WARP_ROWS * ROW_VECTORS; first += ROW_VECTORS) {
        vector totals[ROW_VECTORS];
#pragma GCC unroll 4
        for (size_t i = 0; i < ROW_VECTORS; i++) {
            vector places[VECTOR_ITEMS];
            load_places(places, in, first + i);
            totals[i] = by_columns(places[0] + places[1] + places[2] + places[3], VECTOR_ITEMS);
            columns[i] += totals[i];
        }
        climb_ladder(totals);
#pragma GCC unroll 4
        for (size_t i = 0; i < ROW_VECTORS; i++) {
            const vector before = shift_in(i > 0 ? totals[i - 1] : neutral(), totals[i], 1);
            INTRINSIC(storeu_ps)(offsets + (first + i) * LANES, earlier_rows + before);
        }
        earlier_rows += spread_last(totals[ROW_VECTORS - 1], sizeof(float));
    }
    climb_ladder(columns);
    return columns[ROW_VECTORS - 1][LANES - 1];
}

VECTOR_TARGET static void sum_floats(const struct pp_stretch *strip, const float *offsets,
                                     float base)
{
    const struct pp_stretch stretch = *strip;
    for (size_t block = 0; block < (size_t)PP_SCAN_WARP_ROWS * ROW_VECTORS; block++) {
        vector chain = base + by_columns(load(offsets, block), VECTOR_GROUPS);
        vector places[VECTOR_ITEMS];
        load_places(places, stretch.in, block);
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_ITEMS; i++) {
            const vector next = chain + places[i];
            places[i] = stretch.exclusive ? chain : next;
            chain = next;
        }
        transpose(places);
#pragma GCC unroll 4
        for (size_t i = 0; i < VECTOR_ITEMS; i++)
            emit(stretch, block * VECTOR_ITEMS + i, places[i]);
    }
}

const struct pp_vector_sums VECTOR_SUMS = {total_integers, sum_integers, offset_floats, sum_floats};
