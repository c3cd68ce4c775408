// Merge path (Green, McColl and Bader, "GPU Merge Path: A GPU Merging Algorithm", 2012): a binary
// search along a diagonal finds each tile's inputs, and another each thread's. Reads and writes
// each key and value once.
//
// Ours also detects unsorted input. Whoever takes a key compares it with the next of its input.
// That covers all neighbours if each part of the path ends where the next begins, which is checked.
#include "kernels/block/keys.cuh"
#include "kernels/block/striped_tile.cuh"
#include "kernels/block/units.cuh"
#include "kernels/sort/merge/merge.h"
#include "lib/items/indices.h"

namespace pp::merge
{

constexpr u32 THREADS = PP_MERGE_THREADS;

template <class Bits>
constexpr int ITEMS = sizeof(Bits) <= 4   ? PP_MERGE_ITEMS_UP_TO_4
                      : sizeof(Bits) == 8 ? PP_MERGE_ITEMS_8
                                          : PP_MERGE_ITEMS_16;

// How many of the first `outputs` keys come from a. Stays in bounds even for unsorted keys.
template <class Bits, class Index, class Encoder>
PP_DEVICE Index merge_path(Index outputs, const Bits *a, Index a_count, const Bits *b,
                           Index b_count, Encoder encoder)
{
    Index low = outputs - min(outputs, b_count);
    Index high = min(outputs, a_count);
    while (low < high) {
        const Index middle = (low + high) / 2;
        if (encoder(b[outputs - 1 - middle]) < encoder(a[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// The keys on either side of a split belong to different tiles, so no tile would compare them.
template <class Bits, class Encoder>
PP_DEVICE bool descends_at(const pp_merge_side &side, u64 split, Encoder encoder)
{
    const Bits *keys = static_cast<const Bits *>(side.keys);
    return split > 0 && split < side.count && encoder(keys[split]) < encoder(keys[split - 1]);
}

template <class Bits>
__global__ void __launch_bounds__(PP_MERGE_SPLIT_THREADS)
    find_splits(const pp_merge_arguments arguments)
{
    const u64 tile = grid_thread();
    if (tile + 1 >= arguments.tiles)
        return;
    with_encoder<Bits>(arguments.order, arguments.value_bytes != 0, [&](auto encoder) {
        const u64 outputs = (tile + 1) * arguments.tile_items;
        const u64 a =
            merge_path(outputs, static_cast<const Bits *>(arguments.a.keys), arguments.a.count,
                       static_cast<const Bits *>(arguments.b.keys), arguments.b.count, encoder);
        arguments.splits[tile] = a;
        if (descends_at<Bits>(arguments.a, a, encoder))
            pp_note_fault(arguments.faults, PP_FAULT_KEYS_A, a);
        else if (descends_at<Bits>(arguments.b, outputs - a, encoder))
            pp_note_fault(arguments.faults, PP_FAULT_KEYS_B, outputs - a);
    });
}

// A *source* is an index into the tile's inputs in shared memory: a's keys, and then b's.
struct Tile {
    u64 first; // in the output
    u64 a_first;
    u32 count, a_count;

    PP_DEVICE explicit Tile(const pp_merge_arguments &arguments)
    {
        first = u64(blockIdx.x) * arguments.tile_items;
        count = u32(min(arguments.a.count + arguments.b.count - first, u64(arguments.tile_items)));
        a_first = blockIdx.x > 0 ? arguments.splits[blockIdx.x - 1] : 0;
        const u64 a_end =
            blockIdx.x + 1 < arguments.tiles ? arguments.splits[blockIdx.x] : arguments.a.count;
        // Keys out of order can make the splits descend or leap.
        a_count = u32(min(max(a_end, a_first) - a_first, u64(count)));
        if (threadIdx.x == 0 && a_first + a_count != a_end)
            pp_note_fault(arguments.faults, PP_FAULT_KEYS_A_OR_B, 0);
    }

    // Added to a source from b, this gives its position in b. It may wrap around.
    PP_DEVICE u64 b_offset() const
    {
        return first - a_first - a_count;
    }
};

template <class Bits>
PP_DEVICE void load_keys(Bits *keys, const Tile &tile, const pp_merge_arguments &arguments)
{
    const Bits *a = static_cast<const Bits *>(arguments.a.keys) + tile.a_first;
    const Bits *b = static_cast<const Bits *>(arguments.b.keys) + tile.b_offset();
    const WarpStriped<ITEMS<Bits>> mine(tile.count);
    KeyCode<Bits> held[ITEMS<Bits>] = {};
    mine.each(
        [&](int i, size_t source) { held[i] = (u32(source) < tile.a_count ? a : b)[source]; });
    mine.each([&](int i, size_t source) { keys[source] = Bits(held[i]); });
}

// What a thread saw along its part of the path, for check_order().
struct Trace {
    u32 descents;    // bit i: the key that follows its i-th source is less than that source
    u32 next_source; // the one that it would take next
};

// The serial merge. The tile's last thread reads up to ITEMS + 1 keys past the end, into padding,
// and records sources that nobody uses.
template <class Bits, class Encoder>
PP_DEVICE Trace find_sources(u16 *sources, const Bits *keys, const Tile &tile, Encoder encoder)
{
    const u32 first = threadIdx.x * ITEMS<Bits>;
    if (first >= tile.count)
        return {};
    u32 a = merge_path(first, keys, tile.a_count, keys + tile.a_count, tile.count - tile.a_count,
                       encoder);
    u32 b = tile.a_count + first - a;
    KeyCode<Bits> a_code = encoder(keys[a]), b_code = encoder(keys[b]);
    const auto b_is_next = [&]() -> bool {
        return (b < tile.count) & ((a >= tile.a_count) | (b_code < a_code));
    };
    u32 descents = 0;
    unrolled<ITEMS<Bits>>([&](int i) {
        const bool takes_b = b_is_next();
        const u32 source = takes_b ? b : a;
        sources[first + i] = u16(source);
        const KeyCode<Bits> next = encoder(keys[source + 1]);
        if (next < (takes_b ? b_code : a_code))
            descents |= 1u << i;
        a = takes_b ? a : source + 1;
        b = takes_b ? source + 1 : b;
        a_code = takes_b ? a_code : next;
        b_code = takes_b ? next : b_code;
    });
    return {descents, b_is_next() ? b : a};
}

// A descent from a's last key to b's first, or past the tile's end, means nothing.
template <class Bits>
PP_DEVICE void check_order(Trace trace, const u16 *sources, const Tile &tile,
                           const pp_merge_arguments &arguments)
{
    static_assert(ITEMS<Bits> <= 32, "a bit for each");
    const u32 first = threadIdx.x * ITEMS<Bits>, end = first + ITEMS<Bits>;
#pragma unroll 1
    for (u32 left = trace.descents; left; left &= left - 1) {
        const u32 later = sources[first + __ffs(left) - 1] + 1;
        if (later < tile.a_count)
            return pp_note_fault(arguments.faults, PP_FAULT_KEYS_A, tile.a_first + later);
        if (later > tile.a_count && later < tile.count)
            return pp_note_fault(arguments.faults, PP_FAULT_KEYS_B, tile.b_offset() + later);
    }
    if (end < tile.count && sources[end] != trace.next_source)
        pp_note_fault(arguments.faults, PP_FAULT_KEYS_A_OR_B, 0);
}

template <class Bits>
PP_DEVICE void store_keys(const Bits *keys, const u16 *sources, const Tile &tile,
                          const pp_merge_arguments &arguments)
{
    Bits *out = static_cast<Bits *>(arguments.keys_out) + tile.first;
    WarpStriped<ITEMS<Bits>>(tile.count).each([&](int, size_t at) { out[at] = keys[sources[at]]; });
}

PP_DEVICE void store_indices(const u16 *sources, const Tile &tile,
                             const pp_merge_arguments &arguments)
{
    const u64 b_offset = arguments.a.count + tile.b_offset();
#pragma unroll PP_MERGE_INDEX_UNROLL
    for (u32 at = threadIdx.x; at < tile.count; at += THREADS) {
        const u32 source = sources[at];
        pp_set_index(arguments.values_out, arguments.value_bytes, tile.first + at,
                     (source < tile.a_count ? tile.a_first : b_offset) + source);
    }
}

// A tile's values have at most 2^30 bytes, so offsets within it take 32 bits.
PP_DEVICE void move_values(const u16 *sources, const Tile &tile,
                           const pp_merge_arguments &arguments)
{
    const u32 bytes = arguments.value_bytes;
    char *out = arguments.values_out + tile.first * bytes;
    const char *a = arguments.a.values + tile.a_first * bytes;
    const char *b = arguments.b.values + tile.b_offset() * bytes;
#pragma unroll 1
    for (UnitCursor<u32> cursor(arguments.units, threadIdx.x); cursor.item < tile.count;) {
        UnitMove moves[PP_MERGE_THREAD_UNITS];
        unrolled<PP_MERGE_THREAD_UNITS>([&](int i) {
            const bool wanted = cursor.item < tile.count;
            const u32 source = wanted ? sources[cursor.item] : 0;
            const u32 byte = cursor.unit * arguments.units.bytes;
            moves[i] = {out + (cursor.item * bytes + byte),
                        (source < tile.a_count ? a : b) + (source * bytes + byte), wanted};
            cursor.advance(arguments.units);
        });
        move_units(moves, arguments.units.bytes);
    }
}

template <class Bits>
__global__ void __launch_bounds__(THREADS, PP_MERGE_MIN_BLOCKS(sizeof(Bits)))
    merge_tiles(const pp_merge_arguments arguments)
{
    __shared__ Bits keys[(THREADS + 1) * ITEMS<Bits> + 1];
    __shared__ u16 sources[THREADS * ITEMS<Bits>];
    const Tile tile(arguments);

    load_keys(keys, tile, arguments);
    __syncthreads();
    Trace trace = {};
    with_encoder<Bits>(arguments.order, arguments.value_bytes != 0,
                       [&](auto encoder) { trace = find_sources(sources, keys, tile, encoder); });
    __syncthreads();

    check_order<Bits>(trace, sources, tile, arguments);
    if (arguments.keys_out)
        store_keys(keys, sources, tile, arguments);
    if (arguments.indices)
        store_indices(sources, tile, arguments);
    else if (arguments.value_bytes)
        move_values(sources, tile, arguments);
}

} // namespace pp::merge

pp_merge_kernels pp_merge_kernels_for(unsigned key_bytes)
{
    using namespace pp;
    return for_key_width(key_bytes, [](auto key) {
        using Bits = decltype(key);
        return pp_merge_kernels{address_of(merge::find_splits<Bits>),
                                address_of(merge::merge_tiles<Bits>),
                                merge::THREADS * merge::ITEMS<Bits>};
    });
}
