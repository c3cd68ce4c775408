// Moves the cold rows into buckets. A block sorts a tile by digit in shared memory, one column at a
// time, so that each bucket gets a run of neighbouring records. Their order is of no account.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/group/strip.cuh"

namespace pp::group
{

PP_DEVICE u32 record_bytes(const Column &column)
{
    return max(column.in_type.bytes, 4u);
}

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

// From the whole block: the next of the numbers that `counter` hands out. Contains two barriers.
PP_DEVICE u32 claim_bucket(u32 &counter)
{
    __shared__ u32 claimed;
    __syncthreads();
    if (threadIdx.x == 0)
        claimed = atomicAdd(&counter, 1);
    __syncthreads();
    return claimed;
}

template <class Word>
struct Tile {
    static constexpr int MOST_DEPTH = PP_GROUP_TILE_WORD_BYTES / sizeof(Word);
    static constexpr u32 TAG_SHIFT = 16;

    const pp_group_buckets &buckets;
    const u32 rows = buckets.tile_depth * THREADS;
    const u32 strip = warp() * buckets.tile_depth * WARP; // where the warp's rows begin

    // Shared memory. A *place* is a position in the sorted tile. Its tag is its digit, above its
    // position in the tile as it came.
    Word *const offsets = dynamic_shared<Word>(); // from each digit's places to its records
    u32 *const counts = reinterpret_cast<u32 *>(offsets + THREADS);
    u32 *const tags = counts + THREADS;
    void *const stage = tags + rows;

    u32 mask = 0, places[MOST_DEPTH] = {}; // of the thread's rows
    u32 taken = 0;                         // rows in all

    // Leaves the words staged. Thread d calls reserve(rows) for where digit d's records go.
    template <class Reserve>
    PP_DEVICE void sort(const Word (&words)[MOST_DEPTH], u32 shift, u32 bits, Reserve reserve)
    {
        __shared__ u32 sums[WARP];
        const auto digit = [&](int i) { return u32(words[i] >> shift) & (1u << bits) - 1; };
        counts[threadIdx.x] = 0;
        __syncthreads();
        for_rows<MOST_DEPTH>(mask, [&](int i) { places[i] = atomicAdd(counts + digit(i), 1); });
        __syncthreads();
        const u32 own = counts[threadIdx.x];
        const Word reserved = own ? Word(reserve(own)) : 0;
        const auto [begin, total] = block_sums(own, sums);
        counts[threadIdx.x] = begin;
        taken = total;
        __syncthreads();
        for_rows<MOST_DEPTH>(mask, [&](int i) {
            places[i] += counts[digit(i)];
            static_cast<Word *>(stage)[places[i]] = words[i];
            tags[places[i]] = digit(i) << TAG_SHIFT | strip + i * WARP + lane();
        });
        offsets[threadIdx.x] = reserved - begin;
        __syncthreads();
    }

    // Calls store(record, place, position in the tile).
    template <class Store>
    PP_DEVICE void for_places(Store store) const
    {
#pragma unroll 4
        for (u32 place = threadIdx.x; place < taken; place += THREADS) {
            const u32 tag = tags[place];
            store(Word(offsets[tag >> TAG_SHIFT] + place), place, u32(u16(tag)));
        }
    }

    template <class Unit>
    PP_DEVICE void store_staged(void *to) const
    {
        Unit *units = known_global(static_cast<Unit *>(to));
        for_places([&](Word record, u32 place, u32) {
            units[record] = static_cast<const Unit *>(stage)[place];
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
            for_rows<PART>(part_mask, [&](int i) {
                static_cast<Unit *>(stage)[places[part * PART + i]] = items[i];
            });
        });
        __syncthreads();
        store_staged<Unit>(to);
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
            const bool is_key = c == columns;
            const pp_key_part &key = data.keys.parts[0];
            if (is_dense)
                prefetch_rows(is_key ? key.in : data.columns[c].in,
                              is_key ? key.bytes * key.step : data.columns[c].in_type.bytes,
                              is_key ? begin + gridDim.x * tile.rows : begin, count, tile.rows);
        };
        const u64 first = begin + tile.strip;
        const u32 depth =
            __popc(from_lane(strip_mask(first, count, arguments.buckets.tile_depth), 0));
        tile.mask = lane_bits<tile.MOST_DEPTH>(arguments.buckets.cold + first / WARP, depth);
        Word words[tile.MOST_DEPTH];
        load_words(words, data.keys, tile.mask, InStrip{first});
        prefetch_column(0);
        tile.sort(words, BITS<Word> - bits, bits,
                  [&](u32 rows) { return atomicAdd(state.cursors + threadIdx.x, u64(rows)); });
        tile.for_places([&](Word record, u32 place, u32 position) {
            static_cast<Word *>(records.words)[record] = static_cast<Word *>(tile.stage)[place];
            static_cast<Word *>(records.rows)[record] = Word(begin + position);
        });
#pragma unroll 1
        for (u32 c = 0; c < columns; c++) {
            prefetch_column(c + 1);
            tile.move_column(records.values[c], data.columns[c].in, data.columns[c].in_type.bytes,
                             begin);
        }
    }
}

// From the whole block. Thread d gets how many of the records from `begin` to `end` have digit d.
// A bucket of the first level has fewer than 2^32.
template <class Word>
PP_DEVICE u32 count_digits(const Tile<Word> &tile, const void *from, u64 begin, u64 end, u32 shift,
                           u32 bits)
{
    constexpr int MOST_DEPTH = Tile<Word>::MOST_DEPTH;
    tile.counts[threadIdx.x] = 0;
    __syncthreads();
    for (u64 first = begin + warp() * MOST_DEPTH * WARP; first < end;
         first += MOST_DEPTH * THREADS) {
        Word words[MOST_DEPTH];
        const u32 mask = strip_mask(first, end, MOST_DEPTH);
        load_as<Word>(words, from, mask, InStrip{first});
        for_rows<MOST_DEPTH>(mask, [&](int i) {
            atomicAdd(tile.counts + (u32(words[i] >> shift) & (1u << bits) - 1), 1);
        });
    }
    __syncthreads();
    return tile.counts[threadIdx.x];
}

// The second level, if there is one. A block counts and splits a whole bucket of the first.
template <class Word>
__global__ void __launch_bounds__(THREADS) split(const __grid_constant__ Arguments arguments)
{
    __shared__ Word sums[WARP];
    begin_kernel();
    pp_group_state &state = *arguments.state;
    const u32 bits = state.second_bits, shift = BITS<Word> - state.first_bits - bits;
    if (!bits)
        return;
    const pp_group_data &data = arguments.data;
    const pp_group_records &from = arguments.buckets.records[0], &to = arguments.buckets.records[1];
    const u32 columns = value_columns(data);
    Tile<Word> tile{arguments.buckets};

    for (u32 bucket; (bucket = claim_bucket(state.split_buckets)) < 1u << state.first_bits;) {
        const Word bucket_begin = Word(state.begins[bucket]), end = Word(state.begins[bucket + 1]);
        const Word own = count_digits(tile, from.words, bucket_begin, end, shift, bits);
        Word cursor = bucket_begin + block_exclusive_sum(own, sums);
        if (threadIdx.x < 1u << bits)
            arguments.buckets.begins[(bucket << bits) + threadIdx.x + 1] = cursor + own;
        if (bucket == 0 && threadIdx.x == 0)
            arguments.buckets.begins[0] = 0;

        for (u64 begin = bucket_begin; begin < end; begin += tile.rows) {
            tile.mask = strip_mask(begin + tile.strip, end, arguments.buckets.tile_depth);
            Word words[tile.MOST_DEPTH];
            load_as<Word>(words, from.words, tile.mask, InStrip{begin + tile.strip});
            prefetch_rows(from.rows, sizeof(Word), begin, end, tile.rows);
            tile.sort(words, shift, bits, [&](u32 rows) { return (cursor += rows) - rows; });
            tile.template store_staged<Word>(to.words);
#pragma unroll 1
            for (u32 c = 0; c <= columns; c++) { // the rows, and then the values
                if (c < columns)
                    prefetch_rows(from.values[c], record_bytes(data.columns[c]), begin, end,
                                  tile.rows);
                else
                    prefetch_rows(from.words, sizeof(Word), begin + tile.rows, end, tile.rows);
                const bool is_wide = c ? data.columns[c - 1].in_type.bytes == 8 : sizeof(Word) == 8;
                tile.move_column(c ? to.values[c - 1] : to.rows, c ? from.values[c - 1] : from.rows,
                                 is_wide ? 8 : 4, begin);
            }
        }
    }
}

} // namespace pp::group
