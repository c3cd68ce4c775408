// Sorts a small row or its sample by ranking, in one launch. A block takes 32 keys, one for each
// lane, and compares them with all keys, each warp with a share. That is quadratic, but keeps every
// multiprocessor busy and has a single barrier. The output must not be the input.
#pragma once

#include "kernels/sort/sample_sort/row.cuh"

namespace pp::sample_sort
{

// Subtracts 1 from `count` if a < b. In PTX, as the borrow takes half the instructions of a
// comparison.
PP_DEVICE void count_down_if_less(u32 &count, u32 a, u32 b)
{
    asm("{ .reg .u32 difference; sub.cc.u32 difference, %1, %2; subc.u32 %0, %0, 0; }"
        : "+r"(count)
        : "r"(a), "r"(b));
}

PP_DEVICE void count_down_if_less(u32 &count, u64 a, u64 b)
{
    asm("{ .reg .u64 difference; sub.cc.u64 difference, %1, %2; subc.u32 %0, %0, 0; }"
        : "+r"(count)
        : "l"(a), "l"(b));
}

// How many of 32 codes, which all lanes read alike, are less than `code`, or with `or_equal` not
// greater.
template <class C>
PP_DEVICE u32 count_less(const C (&others)[WARP], C code, bool or_equal)
{
    u32 count = WARP;
    if (or_equal) {
        unrolled<WARP>([&](int i) { count_down_if_less(count, code, others[i]); });
        return count;
    }
    unrolled<WARP>([&](int i) { count_down_if_less(count, others[i], code); });
    return WARP - count;
}

template <class Key>
__global__ void __launch_bounds__(PP_RANK_THREADS)
    rank_keys(const __grid_constant__ Arguments arguments)
{
    using C = Code<Key>;
    constexpr u32 WARPS = PP_RANK_THREADS / WARP, LOADS = PP_RANK_LOADS;
    __shared__ alignas(16) C slices[LOADS][WARPS][WARP];
    __shared__ u32 counts[WARPS][WARP];

    await_stream();
    const Row<Key> row{arguments};
    const u32 count = arguments.oversampling && row.count ? arguments.sample.count : row.count;
    const u32 own = row.block * WARP + lane();
    if (row.block * WARP >= count)
        return;
    const auto load = [&](u32 index) -> C {
        index = min(index, count - 1);
        return row.keys(arguments.in)[arguments.oversampling ? row.sample_position(index) : index];
    };
    const C key = load(own);

    // Count the keys that precede this lane's, among the warp's slices of 32. Equal ones do so if
    // their slice is earlier than the block's own.
    u32 preceding = 0;
#pragma unroll 1
    for (u32 first = warp(); first * WARP < count; first += LOADS * WARPS) {
        const auto index = [&](int slice) { return (first + slice * WARPS) * WARP; };
        C codes[LOADS + 1] = {};
        unrolled<LOADS>([&](int i) {
            if (index(i) < count)
                codes[i] = load(index(i) + lane());
        });
        codes[LOADS] = key;
        row.encode(codes);
        __syncwarp();
        unrolled<LOADS>([&](int i) {
            slices[i][warp()][lane()] = index(i) + lane() < count ? codes[i] : ~C(0);
        });
        __syncwarp();
#pragma unroll 1
        for (u32 i = 0; i < LOADS && index(i) < count; i++)
            preceding += count_less(slices[i][warp()], codes[LOADS], index(i) < row.block * WARP);
    }
    if (warp() == WARPS - 1)
        preceding += __popc(__match_any_sync(ALL_LANES, row.code_of(key)) & lanes_below());
    counts[warp()][lane()] = preceding;
    __syncthreads();

    // The first warp adds the counts up, and writes the items.
    if (warp() > 0 || own >= count)
        return;
    u32 rank = 0;
    unrolled<WARPS>([&](int i) { rank += counts[i][lane()]; });
    row.check_number(key, own);
    if (arguments.oversampling) {
        if (rank % arguments.oversampling)
            return;
        rank /= arguments.oversampling;
    }
    row.keys(arguments.out)[rank] = Key(key);
    if (arguments.value_bytes)
        row.copy_value(row.values(arguments.out, rank), row.values(arguments.in, own), own);
}

// For a sample that is too large to rank.
template <class Key>
__global__ void __launch_bounds__(PP_DRAW_THREADS)
    draw_sample(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const Row<Key> row{arguments};
    const u32 index = row.block * PP_DRAW_THREADS + threadIdx.x;
    if (index < arguments.sample.count)
        row.keys(arguments.out)[index] =
            row.count ? row.keys(arguments.in)[row.sample_position(index)] : 0;
}

} // namespace pp::sample_sort
