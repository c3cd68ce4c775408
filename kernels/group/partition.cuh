// Moves the cold rows into buckets. A block sorts a tile by digit in shared memory, one column at a
// time, so that each bucket gets a run of neighbouring records. Their order is of no account.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/group/layout.cuh"

namespace pp::group
{

PP_DEVICE u32 value_columns(const pp_group_data &data)
{
    return data.column_count - (data.column_count && !data.columns[data.column_count - 1].in);
}

// From the whole block.
PP_DEVICE void prefetch_rows(const void *column, u32 bytes, u64 begin, u64 end, u32 most)
{
    if (begin < end)
        prefetch(static_cast<const u8 *>(column) + begin * bytes,
                 u32(min(end - begin, u64(most))) * bytes);
}

template <class Word>
struct alignas(2 * sizeof(Word)) Head {
    Word word, row;
};

template <class Word>
struct Tile {
    static constexpr int MOST_DEPTH = PP_GROUP_TILE_WORD_BYTES / sizeof(Word);

    const pp_group_buckets &buckets;
    const u32 rows = buckets.tile_depth * THREADS;
    const u32 strip = uniform_warp() * buckets.tile_depth * WARP; // where the warp's rows begin

    // Shared memory. A *place* is a position in the sorted tile.
    Word *const offsets = dynamic_shared<Word>(); // from each digit's places to its records
    u32 *const counts = reinterpret_cast<u32 *>(offsets + THREADS);
    void *const stage = counts + THREADS;                        // a head or a value for each place
    Word *const records = static_cast<Word *>(stage) + 2 * rows; // where each place goes

    u32 mask = 0, places[MOST_DEPTH] = {}; // of the thread's rows
    u32 taken = 0;                         // rows in all

    template <class Store>
    PP_DEVICE void for_places(Store store) const
    {
#pragma unroll 4
        for (u32 place = threadIdx.x; place < taken; place += THREADS)
            store(place);
    }

    // The thread's rows have head(i). Thread d calls reserve(rows) for where digit d's records go.
    template <class HeadOf, class Reserve>
    PP_DEVICE void move_heads(void *to, HeadOf head, u32 shift, u32 bits, Reserve reserve)
    {
        __shared__ u32 sums[WARP];
        const auto digit = [&](Word word) { return u32(word >> shift) & (1u << bits) - 1; };
        Head<Word> *const heads = static_cast<Head<Word> *>(stage);
        counts[threadIdx.x] = 0;
        __syncthreads();
        for_most_rows<MOST_DEPTH>(mask, [&](int i) { atomicAdd(counts + digit(head(i).word), 1); });
        __syncthreads();
        const u32 own = counts[threadIdx.x];
        const Word reserved = own ? Word(reserve(own)) : 0;
        const auto [begin, total] = block_sums(own, sums);
        counts[threadIdx.x] = begin;
        taken = total;
        __syncthreads();
        for_most_rows<MOST_DEPTH>(mask, [&](int i) {
            places[i] = atomicAdd(counts + digit(head(i).word), 1);
            heads[places[i]] = head(i);
        });
        offsets[threadIdx.x] = reserved - begin;
        __syncthreads();
        for_places([&](u32 place) {
            const Head<Word> sorted = heads[place];
            const Word record = records[place] = offsets[digit(sorted.word)] + place;
            known_global(static_cast<Head<Word> *>(to))[record] = sorted;
        });
    }

    template <class Unit>
    PP_DEVICE void move_as(void *to, const void *from, u32 bytes, u64 begin) const
    {
        constexpr int PART = sizeof(Unit) == 8 ? DEPTH : MOST_DEPTH; // spares registers
        unrolled<MOST_DEPTH / PART>([&](int part) {
            Unit items[PART];
            const u32 part_mask = mask >> part * PART;
            load_items(items, from, sizeof(Unit) == 8 ? 8 : bytes, part_mask,
                       InStrip{begin + strip + part * PART * WARP});
            if (part == 0)
                __syncthreads();
            for_most_rows<PART>(part_mask & (1u << PART) - 1, [&](int i) {
                static_cast<Unit *>(stage)[places[part * PART + i]] = items[i];
            });
        });
        __syncthreads();
        for_places([&](u32 place) {
            known_global(static_cast<Unit *>(to))[records[place]] =
                static_cast<Unit *>(stage)[place];
        });
    }

    // `begin` is the tile's in `from`.
    PP_DEVICE void move_column(void *to, const void *from, u32 bytes, u64 begin) const
    {
        if (bytes == 8)
            move_as<u64>(to, from, bytes, begin);
        else
            move_as<u32>(to, from, bytes, begin);
    }
};

// The first level, from the caller's columns.
template <class Word>
__global__ void __launch_bounds__(THREADS) partition(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    pp_group_state &state = *arguments.state;
    if (!state.cold_rows)
        return;
    const pp_group_data &data = arguments.data;
    const pp_group_records &records = arguments.buckets.records[0];
    const u64 count = resolve(arguments.count);
    const u32 bits = state.first_bits, columns = value_columns(data);
    const bool is_dense = state.cold_rows > count / DEPTH;
    Tile<Word> tile{arguments.buckets};

    for (u64 begin = u64(blockIdx.x) * tile.rows; begin < count; begin += gridDim.x * tile.rows) {
        // Memory would idle while the block works on chip, so it fetches the next column then.
        const auto prefetch_column = [&](u32 c) {
            if (is_dense && c < columns)
                prefetch_rows(data.columns[c].in, data.columns[c].in_type.bytes, begin, count,
                              tile.rows);
        };
        const u64 first = begin + tile.strip;
        const u32 depth =
            __popc(from_lane(strip_mask(first, count, arguments.buckets.tile_depth), 0));
        tile.mask = lane_bits<tile.MOST_DEPTH>(arguments.buckets.cold + first / WARP, depth);
        Word words[tile.MOST_DEPTH];
        load_words(words, data.keys, tile.mask, InStrip{first});
        prefetch_column(0);
        tile.move_heads(
            records.heads,
            [&](int i) {
                return Head<Word>{words[i], Word(first) + lane() + i * WARP};
            },
            BITS<Word> - bits, bits,
            [&](u32 rows) { return atomicAdd(state.cursors + threadIdx.x, u64(rows)); });
#pragma unroll 1
        for (u32 c = 0; c < columns; c++) {
            prefetch_column(c + 1);
            tile.move_column(records.values[c], data.columns[c].in, data.columns[c].in_type.bytes,
                             begin);
        }
    }
}

// The second level, if there is one. A block splits a whole bucket of the first.
template <class Word>
__global__ void __launch_bounds__(THREADS) split(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    pp_group_state &state = *arguments.state;
    const u32 bits = state.second_bits, shift = BITS<Word> - state.first_bits - bits;
    if (!bits)
        return;
    const pp_group_data &data = arguments.data;
    const pp_group_records &from = arguments.buckets.records[0], &to = arguments.buckets.records[1];
    const u32 columns = value_columns(data);
    Tile<Word> tile{arguments.buckets};

    for (u32 bucket = blockIdx.x; bucket < 1u << state.first_bits; bucket += gridDim.x) {
        const u64 end = bucket_begin(arguments.buckets, bucket + 1, state.first_bits);
        Word cursor =
            Word(bucket_begin(arguments.buckets, (bucket << bits) + threadIdx.x % (1u << bits),
                              state.first_bits + bits));
        for (u64 begin = bucket_begin(arguments.buckets, bucket, state.first_bits); begin < end;
             begin += tile.rows) {
            tile.mask = strip_mask(begin + tile.strip, end, arguments.buckets.tile_depth);
            Head<Word> heads[tile.MOST_DEPTH];
            load_as<Head<Word>>(heads, from.heads, tile.mask, InStrip{begin + tile.strip});
            tile.move_heads(
                to.heads, [&](int i) { return heads[i]; }, shift, bits,
                [&](u32 rows) { return (cursor += rows) - rows; });
#pragma unroll 1
            for (u32 c = 0; c < columns; c++)
                tile.move_column(to.values[c], from.values[c],
                                 data.columns[c].in_type.bytes == 8 ? 8 : 4, begin);
        }
    }
}

} // namespace pp::group
