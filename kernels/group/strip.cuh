// Loads of columns whose widths are known only at run time. A thread takes several rows at once, so
// it branches on a width once for all of them. A bit of `mask` says whether to take each row.
//
// Mostly the rows are a warp's *strip*, in which a lane has every 32nd row.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/group/group.h"
#include "lib/items/indices.h"

namespace pp::group
{

using Arguments = pp_group_arguments;
using Column = pp_group_column;

constexpr u32 THREADS = PP_GROUP_THREADS, WARPS = THREADS / WARP;
constexpr int DEPTH = PP_GROUP_STRIP_DEPTH;

template <class Word>
constexpr u32 BITS = 8 * sizeof(Word);

PP_DEVICE void begin_kernel()
{
    await_stream();
    start_next_kernel();
}

// warp(), in a way that lets the compiler see that a loop on it does not diverge.
PP_DEVICE u32 uniform_warp()
{
    return from_lane(warp(), 0);
}

// Calls body(i) for each i that has its bit in `mask`.
template <int Count, class Body>
PP_DEVICE void for_rows(u32 mask, Body body)
{
    unrolled<Count>([&](int i) {
        if (mask >> i & 1)
            body(i);
    });
}

// The same from a whole warp, where it pays to skip the branches if it has all its rows.
template <int Count, class Body>
PP_DEVICE void for_most_rows(u32 mask, Body body)
{
    if (__all_sync(ALL_LANES, mask == (1u << Count) - 1))
        unrolled<Count>(body);
    else
        for_rows<Count>(mask, body);
}

// The same as a loop, for a long body. Its arrays stay in registers if it reads them by pick().
template <class Body>
PP_DEVICE void for_each_row(u32 mask, Body body)
{
    for (; mask; mask &= mask - 1)
        body(__ffs(mask) - 1);
}

template <class T, int Count>
PP_DEVICE T pick(const T (&items)[Count], int index)
{
    T item = items[0];
    unrolled<Count>([&](int i) {
        int same = index ^ i;
        asm("" : "+r"(same)); // or the compiler would make this an indexed load from local memory
        item = same == 0 ? items[i] : item;
    });
    return item;
}

template <class T, int Count>
PP_DEVICE void put(T (&items)[Count], int index, T item)
{
    unrolled<Count>([&](int i) {
        int same = index ^ i;
        asm("" : "+r"(same));
        items[i] = same == 0 ? item : items[i];
    });
}

// The lane's rows in a strip, as a vector with a bit for each row selects them.
template <int Count>
PP_DEVICE u32 lane_bits(const u32 *words, u32 depth)
{
    const u32 own = lane() < depth ? words[lane()] : 0;
    if (__all_sync(ALL_LANES, lane() >= depth || own == ~0u))
        return (1u << depth) - 1;
    u32 mask = 0;
    unrolled<Count>([&](int i) { mask |= (from_lane(own, i) >> lane() & 1) << i; });
    return mask;
}

// The lane's rows in a strip that begins at `first`, has `depth` rows a lane, and stops at `end`.
PP_DEVICE u32 strip_mask(u64 first, u64 end, u32 depth)
{
    const u32 rows = first < end ? u32(min(end - first, u64(depth * WARP))) : 0;
    return (1u << (rows + WARP - 1 - lane()) / WARP) - 1;
}

struct InStrip {
    u64 first;

    template <class T>
    PP_DEVICE const T *operator()(const T *column, int i, u32 step) const
    {
        const T *own = column + (first + lane()) * step;
        asm("" : "+l"(own)); // or the compiler keeps an offset for each row and width in registers
        return known_global(own) + i * WARP * step;
    }
};

template <class Row>
struct AtRows {
    Row row;

    template <class T>
    PP_DEVICE const T *operator()(const T *column, int i, u32 step) const
    {
        return column + u64(row(i)) * step;
    }
};

template <class Row>
PP_DEVICE AtRows<Row> at_rows(Row row)
{
    return {row};
}

template <class Unit, class Item, int Count, class Where>
PP_DEVICE void load_as(Item (&items)[Count], const void *column, u32 mask, Where where,
                       u32 step = 1)
{
    const Unit *units = static_cast<const Unit *>(column);
    unrolled<Count>(
        [&](int i) { items[i] = mask >> i & 1 ? *known_global(where(units, i, step)) : Unit(); });
}

// `bytes` is at most the size of an Item.
template <class Item, int Count, class Where>
PP_DEVICE void load_items(Item (&items)[Count], const void *column, u32 bytes, u32 mask,
                          Where where, u32 step = 1)
{
    if (bytes == 4)
        load_as<u32>(items, column, mask, where);
    else if (sizeof(Item) == 8 && bytes == 8)
        load_as<Item>(items, column, mask, where, step);
    else if (bytes == 2)
        load_as<u16>(items, column, mask, where);
    else
        load_as<u8>(items, column, mask, where);
}

// The sizes' column has no array, and is all ones.
template <int Count>
PP_DEVICE void load_values(u64 (&items)[Count], const void *column, u32 bytes, u32 mask, u64 first)
{
    if (column)
        load_items(items, column, bytes, mask, InStrip{first});
    else
        unrolled<Count>([&](int i) { items[i] = 1; });
}

template <class Word, int Count, class Where>
PP_DEVICE void load_words(Word (&words)[Count], const pp_group_keys &keys, u32 mask, Where where)
{
    unrolled<Count>([&](int i) { words[i] = Word(keys.salt); });
#pragma unroll 1
    for (u32 p = 0; p < keys.hashed_parts; p++) {
        const pp_key_part &part = keys.parts[p];
        Word items[Count];
        load_items(items, part.in, part.bytes, mask, where, part.step);
        if (part.infinity)
            unrolled<Count>([&](int i) { items[i] = pp_canonical_float(&part, items[i]); });
        unrolled<Count>([&](int i) { words[i] += items[i] * Word(part.weight); });
        if (part.mixes)
            unrolled<Count>([&](int i) { words[i] = Word(pp_mix(words[i], sizeof(Word))); });
    }
}

// From the whole block, in vectors of 16 bytes. So `items` is aligned to those, and has room for
// the whole of the last.
template <class T>
PP_DEVICE void fill(T *items, u32 count, T value)
{
    constexpr u32 LENGTH = sizeof(uint4) / sizeof(T);
    struct alignas(uint4) Vector {
        T items[LENGTH];
    } vector;
    unrolled<LENGTH>([&](int i) { vector.items[i] = value; });
#pragma unroll 2
    for (u32 i = threadIdx.x * LENGTH; i < count; i += THREADS * LENGTH)
        *reinterpret_cast<Vector *>(items + i) = vector;
}

// From the whole block, once its results are stored: whether all other blocks have come by before.
// The last one then sees their results, if it reads past L1.
PP_DEVICE bool is_last_block(u32 &arrivals)
{
    __threadfence();
    __syncthreads();
    const bool is_last =
        __syncthreads_or(threadIdx.x == 0 && atomicAdd(&arrivals, 1) == gridDim.x - 1);
    __threadfence();
    return is_last;
}

} // namespace pp::group
