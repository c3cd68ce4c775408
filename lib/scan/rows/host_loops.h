/* The SIMD loops of float sums and products in Sklansky's order, written once for any width. The
 * including file defines:
 * - SIMD_TARGET, the attribute of its instruction set, and FLOAT_LOOPS, the table's name;
 * - LANES, and `simd` of so many floats, which also holds half as many doubles;
 * - blend_halves(left, right, half), whose lane i is that of `right` if i has the bit `half`;
 * - stream(to, v), a store that bypasses the cache if it can, to an address aligned to 16 bytes.
 */
#include "lib/scan/rows/host.h"

#include <math.h>

#define SIMD_GENERIC SIMD_TARGET PP_GENERIC
#define UNROLLED _Pragma("GCC unroll 16")

typedef int32_t words __attribute__((vector_size(sizeof(simd))));
typedef int64_t wide_words __attribute__((vector_size(sizeof(simd))));
typedef double doubles __attribute__((vector_size(sizeof(simd))));

enum { GROUP = PP_GROUP_REGISTERS, GROUP_BYTES = GROUP * sizeof(simd) };

SIMD_GENERIC simd load(const void *address)
{
    simd numbers;
    memcpy(&numbers, address, sizeof numbers);
    return numbers;
}

SIMD_GENERIC words lanes(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (words)load(numbers);
}

/* The lanes of one number. */
SIMD_GENERIC int width(struct pp_monoid monoid)
{
    return (int)(monoid.bytes / sizeof(float));
}

/* Lane i is lane indices[i] of `low` followed by `high`. The indices are constants, so compilers
 * find the best instruction. */
SIMD_GENERIC simd shuffle(simd low, simd high, words indices)
{
#ifdef __clang__
    simd result = low;
    UNROLLED
    for (int i = 0; i < LANES; i++)
        result[i] = indices[i] < LANES ? low[indices[i]] : high[indices[i] - LANES];
    return result;
#else
    return __builtin_shuffle(low, high, indices);
#endif
}

SIMD_GENERIC simd broadcast(struct pp_monoid monoid, uint64_t word)
{
    return monoid.bytes == 8 ? (simd)((wide_words){0} + (int64_t)word)
                             : (simd)((words){0} + (int32_t)word);
}

SIMD_GENERIC simd broadcast_last(struct pp_monoid monoid, simd numbers)
{
    return shuffle(numbers, numbers, lanes() | (LANES - width(monoid)));
}

SIMD_GENERIC uint64_t last_of(struct pp_monoid monoid, simd numbers)
{
    return monoid.bytes == 8 ? (uint64_t)((wide_words)numbers)[LANES / 2 - 1]
                             : (uint32_t)((words)numbers)[LANES - 1];
}

SIMD_GENERIC simd reverse(struct pp_monoid monoid, simd numbers)
{
    return shuffle(numbers, numbers, lanes() ^ (LANES - width(monoid)));
}

SIMD_GENERIC simd multiply(struct pp_monoid monoid, simd a, simd b)
{
    return monoid.bytes == 8 ? (simd)((doubles)a * (doubles)b) : a * b;
}

SIMD_GENERIC words are_nans(struct pp_monoid monoid, simd numbers)
{
    /* NOLINTNEXTLINE(misc-redundant-expression) */
    return monoid.bytes == 8 ? (words)((doubles)numbers != (doubles)numbers) : numbers != numbers;
}

/* pp_combine() for each lane. */
SIMD_GENERIC simd combine(struct pp_monoid monoid, simd a, simd b)
{
    if (monoid.op == PP_OP_SUM)
        return monoid.bytes == 8 ? (simd)((doubles)a + (doubles)b) : a + b;
    const simd product = multiply(monoid, a, b);
    const words invalid = are_nans(monoid, product) & ~(are_nans(monoid, a) | are_nans(monoid, b));
    const words zero = ((words)a ^ (words)b) & (words)broadcast(monoid, pp_sign_bit(monoid.bytes));
    return (simd)(((words)product & ~invalid) | (zero & invalid));
}

/* Scans each slot of a group. */
SIMD_GENERIC void scan_group(struct pp_monoid monoid, simd group[GROUP], size_t slot_bytes)
{
    UNROLLED
    for (int level = 0; level < __builtin_ctz(LANES); level++) {
        const int half = 1 << level;
        const words last_of_left = ((lanes() & ~half) | (half - width(monoid)));
        if (half < width(monoid) || (size_t)half * sizeof(float) >= slot_bytes)
            continue;
        UNROLLED
        for (int i = 0; i < GROUP; i++) {
            const simd nodes = shuffle(group[i], group[i], last_of_left);
            group[i] = blend_halves(group[i], combine(monoid, nodes, group[i]), half);
        }
    }
    UNROLLED
    for (int level = 0; level < __builtin_ctz(GROUP); level++) {
        const int half = 1 << level;
        if ((size_t)half * sizeof(simd) >= slot_bytes)
            continue;
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            if (i & half)
                group[i] =
                    combine(monoid, broadcast_last(monoid, group[(i & -half) - 1]), group[i]);
    }
}

/* The first becomes the neutral element, which the nodes turn into the last output before it. */
SIMD_GENERIC void shift_group(struct pp_monoid monoid, simd group[GROUP])
{
    UNROLLED
    for (int i = GROUP - 1; i >= 0; i--)
        group[i] = shuffle(i > 0 ? group[i - 1] : broadcast(monoid, pp_neutral(monoid)), group[i],
                           lanes() + (LANES - width(monoid)));
}

SIMD_GENERIC void apply_node(struct pp_monoid monoid, simd group[GROUP], uint64_t word)
{
    const simd node = broadcast(monoid, word);
    /* A finite factor other than 0 needs no care for 0 times an infinity. */
    if (monoid.op == PP_OP_PRODUCT && (monoid.bytes == 8 ? isnormal(pp_double_of(word))
                                                         : isnormal(pp_float_of((uint32_t)word)))) {
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            group[i] = multiply(monoid, node, group[i]);
    } else {
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            group[i] = combine(monoid, node, group[i]);
    }
}

SIMD_GENERIC void load_group(struct pp_monoid monoid, simd group[GROUP], const char *in,
                             bool backward)
{
    UNROLLED
    for (size_t i = 0; i < GROUP; i++)
        group[i] = backward ? reverse(monoid, load(in + (GROUP - 1 - i) * sizeof(simd)))
                            : load(in + i * sizeof(simd));
}

SIMD_GENERIC void store_group(struct pp_monoid monoid, char *out, const simd group[GROUP],
                              bool backward, bool non_temporal)
{
    UNROLLED
    for (size_t i = 0; i < GROUP; i++) {
        const simd numbers = backward ? reverse(monoid, group[i]) : group[i];
        char *to = out + (backward ? GROUP - 1 - i : i) * sizeof(simd);
        if (non_temporal)
            stream((float *)to, numbers);
        else
            memcpy(to, &numbers, sizeof numbers);
    }
}

/* The lines of an aligned group are at constant distances also when they are interleaved. */
SIMD_GENERIC void prefetch_group(struct pp_slice slice, size_t at, bool backward)
{
    const uintptr_t first =
        (uintptr_t)pp_interleaved((slice.upcoming + at) & -(uintptr_t)GROUP_BYTES);
    UNROLLED
    for (size_t line = 0; line < GROUP_BYTES; line += PP_LINE_BYTES)
        __builtin_prefetch((const void *)(first + (uintptr_t)pp_interleaved(line)), 0, 2);
    if (slice.non_temporal)
        return;
    UNROLLED
    for (size_t line = 0; line < GROUP_BYTES; line += PP_LINE_BYTES)
        pp_prefetch_ahead((char *)slice.out + at + line, backward);
}

SIMD_GENERIC void scan_groups(struct pp_monoid monoid, struct pp_groups groups, bool backward)
{
    const struct pp_slice slice = groups.slice;
    for (size_t done = 0; done < groups.bytes; done += GROUP_BYTES) {
        const size_t at = backward ? groups.bytes - GROUP_BYTES - done : done;
        simd group[GROUP];
        prefetch_group(slice, at, backward);
        load_group(monoid, group, (const char *)slice.in + at, backward);
        scan_group(monoid, group, groups.slot_bytes);
        const uint64_t total = last_of(monoid, group[GROUP - 1]);
        if (slice.exclusive)
            shift_group(monoid, group);
        if (groups.nodes) {
            for (size_t i = groups.nodes->count; i-- > 0;)
                apply_node(monoid, group, groups.nodes->words[i]);
            pp_push_node(monoid, groups.nodes, total, GROUP_BYTES / monoid.bytes);
        }
        if (slice.non_temporal)
            store_group(monoid, (char *)slice.out + at, group, backward, true);
        else
            store_group(monoid, (char *)slice.out + at, group, backward, false);
    }
}

SIMD_GENERIC void scan_as(struct pp_monoid monoid, const struct pp_groups *groups)
{
    if (groups->backward)
        scan_groups(monoid, *groups, true);
    else
        scan_groups(monoid, *groups, false);
}

/* The totals of neighbouring pairs. Each 16 bytes get those of `low`, and then those of `high`,
 * since shuffles that stay within 16 bytes are the cheap ones. */
SIMD_GENERIC simd total_pairs(struct pp_monoid monoid, simd low, simd high)
{
    const words even =
        (lanes() & ~3) + (lanes() & 1) * (2 / width(monoid)) + (lanes() & 2) * (LANES / 2);
    return combine(monoid, shuffle(low, high, even), shuffle(low, high, even + width(monoid)));
}

/* The totals of each 16 bytes of 2 or 4 registers, in order. */
SIMD_GENERIC simd total_vectors(struct pp_monoid monoid, const char *numbers)
{
    const int vectors = LANES / 4; /* in a register */
    const words number = lanes() / width(monoid);
    simd totals = total_pairs(monoid, load(numbers), load(numbers + sizeof(simd)));
    if (monoid.bytes == 4)
        totals = total_pairs(monoid, totals,
                             total_pairs(monoid, load(numbers + 2 * sizeof(simd)),
                                         load(numbers + 3 * sizeof(simd))));
    return shuffle(totals, totals,
                   number % vectors * 4 + number / vectors * width(monoid) +
                       lanes() % width(monoid));
}

/* Both operators commute, so the direction does not matter. */
SIMD_GENERIC uint64_t total_as(struct pp_monoid monoid, const char *numbers)
{
    const size_t fan = 16 / monoid.bytes;
    simd totals[PP_PIECE_BYTES / 2 / sizeof(simd)];
    size_t count = PP_PIECE_BYTES / sizeof(simd);
    for (; count >= fan; count /= fan, numbers = (const char *)totals)
        for (size_t i = 0; i < count / fan; i++)
            totals[i] = total_vectors(monoid, numbers + i * fan * sizeof(simd));
    for (count = count * sizeof(simd) / monoid.bytes / 2; count > 0; count /= 2)
        for (size_t i = 0; i < count; i++)
            pp_store(totals, i, monoid.bytes,
                     pp_combine(monoid, pp_load(totals, 2 * i, monoid.bytes),
                                pp_load(totals, 2 * i + 1, monoid.bytes)));
    return pp_load(totals, 0, monoid.bytes);
}

#define WITH_FLOAT_MONOID(known, generic, ...)                                                     \
    ((known).op == PP_OP_SUM ? (known).bytes == 8                                                  \
                                   ? generic((struct pp_monoid){PP_OP_SUM, 8, true}, __VA_ARGS__)  \
                                   : generic((struct pp_monoid){PP_OP_SUM, 4, true}, __VA_ARGS__)  \
     : (known).bytes == 8 ? generic((struct pp_monoid){PP_OP_PRODUCT, 8, true}, __VA_ARGS__)       \
                             : generic((struct pp_monoid){PP_OP_PRODUCT, 4, true}, __VA_ARGS__))

SIMD_TARGET static void scan(struct pp_monoid monoid, const struct pp_groups *groups)
{
    WITH_FLOAT_MONOID(monoid, scan_as, groups);
}

SIMD_TARGET static uint64_t total_of_piece(struct pp_monoid monoid, const void *numbers)
{
    return WITH_FLOAT_MONOID(monoid, total_as, numbers);
}

const struct pp_float_loops FLOAT_LOOPS = {GROUP_BYTES, scan, total_of_piece};
