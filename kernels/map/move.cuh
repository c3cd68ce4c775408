// The steps of a formula that move items between its arrays and a tile. Where vectors do not fit,
// neighbouring lanes take neighbouring items, as the threads of a compiled kernel would.
#pragma once

#include "kernels/map/accumulator.cuh"

namespace pp::map
{

// From global to shared memory. From sm_80 on, it holds no register and ends by await_copies().
template <class Unit>
PP_DEVICE void start_copy(Unit *to, const Unit *from)
{
#if __CUDA_ARCH__ >= 800
    const u32 shared = u32(__cvta_generic_to_shared(to));
    if constexpr (sizeof(Unit) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared), "l"(from)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared), "l"(from),
                     "n"(sizeof(Unit))
                     : "memory");
#else
    *to = *from;
#endif
}

// Those of all lanes.
PP_DEVICE void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
#endif
    __syncwarp();
}

// To every 32nd place from `to`. NULL gives 0.
template <class Item, int Count>
PP_DEVICE void copy_batch(Item *to, const Item *(&from)[Count])
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Item) >= 4) {
        unrolled<Count>([&](int j) {
            if (from[j])
                start_copy(to + j * WARP, from[j]);
            else
                to[j * WARP] = 0;
        });
    } else
#endif
    {
        Item items[Count];
        unrolled<Count>([&](int j) { items[j] = from[j] ? __ldca(from[j]) : 0; });
        unrolled<Count>([&](int j) { to[j * WARP] = items[j]; });
    }
}

template <class Body>
PP_DEVICE void with_item_type(u32 bytes, Body body)
{
    if (bytes == 4)
        body(uint32_t());
    else if (bytes == 8)
        body(uint64_t());
    else if (bytes == 1)
        body(uint8_t());
    else
        body(uint16_t());
}

// Fills the step's slots with items of the array. `locate(k, index)` says whether item k is wanted.
// Further columns take the items after it, while their sectors are still in the L1 cache.
template <int N, class Locate>
PP_DEVICE void copy_items(const Tile<N> &tile, Step step, pp_map_array array, u32 columns,
                          Locate locate)
{
    constexpr int BATCH = PP_MAP_LOADS_IN_FLIGHT;
#pragma unroll 1
    for (u32 row = 0; row < Tile<N>::ITEMS; row += BATCH * WARP) {
        const u32 first = row + lane();
        u64 indices[BATCH];
        bool wanted[BATCH];
        unrolled<BATCH>([&](int j) { wanted[j] = locate(first + j * WARP, indices[j]); });
        with_item_type(step.item_bytes(), [&](auto zero) {
            using Item = decltype(zero);
#pragma unroll 1
            for (u32 c = 0; c < columns; c++) {
                const Item *from[BATCH];
                unrolled<BATCH>([&](int j) {
                    const bool is_there = wanted[j] && indices[j] + c < array.length;
                    from[j] = is_there
                                  ? reinterpret_cast<const Item *>(array.items) + indices[j] + c
                                  : nullptr;
                });
                const u32 slot = step.result() + c * (sizeof(Item) == 8 ? 2 : 1);
                copy_batch(tile.template items<Item>(slot) + first, from);
            }
        });
    }
}

// Where the tile's part of a step's column begins.
template <int N>
PP_DEVICE char *column_of(const Tile<N> &tile, Step step, pp_map_array array)
{
    return known_global(array.items + pp_map_index(step.value, tile.first) * step.item_bytes());
}

template <int N>
PP_DEVICE bool fits_vectors(const Tile<N> &tile, Step step, const char *column)
{
    return pp_map_stride(step.value) == 1 && tile.count == Tile<N>::ITEMS &&
           uintptr_t(column) % sizeof(uint4) == 0;
}

template <int N>
PP_DEVICE void fetch(const Tile<N> &tile, Step step, pp_map_array array)
{
    const char *column = column_of(tile, step, array);
    if (fits_vectors(tile, step, column) &&
        pp_map_covers(array.length, step.value, tile.first, Tile<N>::ITEMS)) {
        const u32 vectors = Tile<N>::ITEMS / sizeof(uint4) * step.item_bytes();
        uint4 *to = tile.template items<uint4>(step.result()) + lane();
        const uint4 *from = reinterpret_cast<const uint4 *>(column) + lane();
        unrolled<N / 2>([&](int j) {
            if (j * WARP + lane() < vectors)
                start_copy(to + j * WARP, from + j * WARP);
        });
        return;
    }
    const u64 start = pp_map_index(step.value, tile.first);
    copy_items(tile, step, array, step.c(), [&](u32 k, u64 &index) {
        index = start + k * pp_map_stride(step.value);
        return k < tile.count;
    });
}

// Whether item k of the tile takes the branch that a load is in.
template <int N>
PP_DEVICE bool loads(const Tile<N> &tile, Step step, u32 k)
{
    return k < tile.count &&
           (step.b() == PP_MAP_ABSENT || tile.template items<u32>(step.b())[k] != 0);
}

constexpr u32 NO_STRAY = ~0u;

// `stray` is an item of the lane that loads from outside the array. All lanes store one lane's
// note, which is a single write, and keeps the warp converged.
template <int N>
PP_DEVICE void note_stray(const Tile<N> &tile, Step step, u32 stray, pp_fault_sink faults)
{
    const u32 faulty_lanes = __ballot_sync(ALL_LANES, stray != NO_STRAY);
    if (faulty_lanes)
        pp_map_note_load(faults, step.array(),
                         tile.first + __shfl_sync(ALL_LANES, stray, __ffs(faulty_lanes) - 1));
}

template <int N>
PP_DEVICE void check(const Tile<N> &tile, Step step, u64 length, pp_fault_sink faults)
{
    if (pp_map_covers(length, step.value, tile.first, tile.count))
        return;
    u32 stray = NO_STRAY;
#pragma unroll 1
    for (u32 row = 0; row < Tile<N>::ITEMS; row += WARP) {
        const u32 k = row + lane();
        if (loads(tile, step, k) && pp_map_index(step.value, tile.first + k) >= length)
            stray = min(stray, k);
    }
    note_stray(tile, step, stray, faults);
}

template <int N>
PP_DEVICE u64 gather_index(const Tile<N> &tile, Step step, u32 k)
{
    const bool is_immediate = step.a() == PP_MAP_IMMEDIATE;
    if (step.op() == PP_MAP_GATHER_U64)
        return is_immediate ? step.value : tile.template items<u64>(step.a())[k];
    const u32 word = is_immediate ? u32(step.value) : tile.template items<u32>(step.a())[k];
    return step.op() == PP_MAP_GATHER_I32 ? u64(int32_t(word)) : word;
}

template <int N>
PP_DEVICE void gather(const Tile<N> &tile, Step step, pp_map_array array, pp_fault_sink faults)
{
    u32 stray = NO_STRAY;
    copy_items(tile, step, array, 1, [&](u32 k, u64 &index) {
        const bool is_wanted = loads(tile, step, k);
        index = gather_index(tile, step, k);
        if (is_wanted && index >= array.length)
            stray = min(stray, k);
        return is_wanted;
    });
    note_stray(tile, step, stray, faults);
}

template <class Item, int N>
PP_DEVICE void store_as(const Accumulator<N> &accumulator, const Tile<N> &tile, Step step,
                        char *column)
{
    using Word = std::conditional_t<sizeof(Item) == 8, uint64_t, uint32_t>;
    if (fits_vectors(tile, step, column)) {
        const Rows<Word, N> rows = accumulator.template read<Word>();
        Pair<Item> *to = reinterpret_cast<Pair<Item> *>(column) + lane();
        unrolled<Tile<N>::ROWS>([&](int row) {
            to[row * WARP] = {Item(rows.pairs[row].even), Item(rows.pairs[row].odd)};
        });
        return;
    }
    __syncwarp(); // other lanes may still be loading the accumulator from this slot
    accumulator.template save<Word>(tile, step.result());
    __syncwarp();
#pragma unroll 1
    for (u32 row = 0, k = lane(); row < tile.count; row += WARP, k += WARP)
        if (k < tile.count)
            reinterpret_cast<Item *>(column)[k * pp_map_stride(step.value)] =
                Item(tile.template items<Word>(step.result())[k]);
}

template <int N>
PP_DEVICE void store(const Accumulator<N> &accumulator, const Tile<N> &tile, Step step,
                     pp_map_array array)
{
    char *column = column_of(tile, step, array);
    if (step.item_bytes() == 4)
        store_as<uint32_t>(accumulator, tile, step, column);
    else if (step.item_bytes() == 8)
        store_as<uint64_t>(accumulator, tile, step, column);
    else if (step.item_bytes() == 1)
        store_as<uint8_t>(accumulator, tile, step, column);
    else
        store_as<uint16_t>(accumulator, tile, step, column);
}

} // namespace pp::map
