// Huffman coding (Huffman, "A Method for the Construction of Minimum-Redundancy Codes", 1952) in
// CUDPP's block format, by reduce-then-scan: each thread block measures a range of tiles, and later
// packs them after the earlier ranges. A tile is one block of the format. After the histogram, each
// byte is read twice, and its code is written once.
#pragma once

#include "kernels/block/cub.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/coding/coding.h"
#include "lib/items/indices.h"

namespace pp::huffman
{

constexpr int THREADS = PP_CODING_THREADS;
constexpr int ITEMS = VECTOR_ITEMS<u8>;
constexpr u32 TILE_BYTES = PARPRIM_HUFFMAN_BLOCK_BYTES;
constexpr u32 MOST_TILE_WORDS = PP_HUFFMAN_MAX_BLOCK_WORDS;
constexpr u32 LENGTH = PP_HUFFMAN_LENGTH_MASK;
constexpr u32 SHORT_BITS = 26; // the longest code that fits in a word beside its length
static_assert(THREADS * ITEMS == TILE_BYTES, "a thread packs one vector of a tile");

using Tile = VectorTile<THREADS, 1, ITEMS>;

__global__ void __launch_bounds__(THREADS) make_codes(const pp_huffman_arguments arguments)
{
    __shared__ pp_huffman_tree tree;
    for (u32 leaf = threadIdx.x; leaf < PP_HUFFMAN_LEAVES; leaf += THREADS)
        pp_huffman_set_leaf(&tree, arguments.histogram, leaf);
    __syncthreads();
#pragma unroll 1
    for (u32 leaf = threadIdx.x; leaf < PP_HUFFMAN_LEAVES; leaf += THREADS)
        pp_huffman_sort_leaf(&tree, leaf);
    __syncthreads();
    if (threadIdx.x == 0)
        pp_huffman_join(&tree);
    __syncthreads();
    arguments.codes[threadIdx.x] = pp_huffman_code(&tree, threadIdx.x);
}

struct TileRange {
    u32 begin, end; // tiles

    PP_DEVICE explicit TileRange(u64 count)
    {
        const u32 tiles = u32((count + TILE_BYTES - 1) / TILE_BYTES);
        const u32 each = (tiles + gridDim.x - 1) / gridDim.x;
        begin = min(blockIdx.x * each, tiles);
        end = min(begin + each, tiles);
    }
};

// All threads get the result. Contains a barrier, and may be called once in a kernel.
PP_DEVICE u64 block_sum(u64 value)
{
    __shared__ BlockScan<u64, THREADS>::TempStorage storage;
    u64 sum;
    BlockScan<u64, THREADS>(storage).InclusiveSum(value, value, sum);
    return sum;
}

// From a warp, whose first lane gets the result. Padding loads as byte 0, and is subtracted again.
PP_DEVICE u32 tile_bits(const u8 *in, u64 count, u32 tile, const u8 *lengths)
{
    constexpr int VECTORS = PP_HUFFMAN_MEASURE_VECTORS;
    using WarpTile = VectorTile<WARP, VECTORS, ITEMS>;
    const u64 begin = u64(tile) * TILE_BYTES;
    const u32 padding = TILE_BYTES - u32(min(count - begin, u64(TILE_BYTES)));
    u32 bits = 0;
#pragma unroll 1
    for (u32 at = 0; at < TILE_BYTES; at += WarpTile::ITEMS) {
        Vector<u8> vectors[VECTORS];
        WarpTile(begin + at, count).load(vectors, in);
        unrolled<VECTORS * ITEMS>([&](int i) { bits += lengths[vectors[i / ITEMS][i % ITEMS]]; });
    }
    return whole_warp<cub::WarpReduce<u32>>().Sum(bits) - padding * lengths[0];
}

__global__ void __launch_bounds__(THREADS) measure(const pp_huffman_arguments arguments)
{
    __shared__ u8 lengths[PP_SYMBOLS];
    lengths[threadIdx.x] = u8(arguments.codes[threadIdx.x] & LENGTH);
    __syncthreads();

    const u64 count = resolve(arguments.count);
    const TileRange range(count);
    u64 words = 0;
#pragma unroll 1
    for (u32 tile = range.begin + warp(); tile < range.end; tile += PP_CODING_WARPS)
        words += pp_huffman_block_words(tile_bits(arguments.in, count, tile, lengths));
    words = block_sum(lane() == 0 ? words : 0);
    if (threadIdx.x == 0)
        arguments.range_words[blockIdx.x] = words;
}

// Appends bits to zeroed words in shared memory, by atomics, as neighbouring threads share words.
struct BitWriter {
    u32 *place;
    u32 filled, word = 0;

    // Up to 32 bits from the top of `bits`, whose others are 0.
    PP_DEVICE void put(u32 bits, u32 length)
    {
        word |= bits >> filled;
        if (filled + length >= 32) {
            atomicOr(place++, word);
            word = __funnelshift_r(0, bits, filled);
        }
        filled = (filled + length) % 32;
    }

    PP_DEVICE void finish() const
    {
        if (word)
            atomicOr(place, word);
    }
};

struct Packer {
    u32 short_codes[PP_SYMBOLS]; // the top of each code, with its whole length
    BlockScan<u32, THREADS>::TempStorage scan;
    u32 words[MOST_TILE_WORDS]; // after the header, 0 between tiles
};

// Two codes concatenated, which halves the writer's branches.
struct Pair {
    u32 bits, length;
    bool fits;
};

PP_DEVICE Pair pair_of(u32 first, u32 second)
{
    const u32 shift = first & LENGTH, length = shift + (second & LENGTH);
    return {(first & ~LENGTH) | (second & ~LENGTH) >> shift % 32, length,
            length <= 32 && max(shift, second & LENGTH) <= SHORT_BITS};
}

// The slow path, which only rare symbols need: it reloads the thread's bytes and their full codes.
PP_DEVICE void put_long_codes(BitWriter &writer, const pp_huffman_arguments &arguments,
                              const Tile &tile)
{
#pragma unroll 1
    for (int i = 0; i < ITEMS && tile.has(0, i); i++) {
        const u64 code = arguments.codes[arguments.in[tile.position(0) + i]];
        const u32 length = u32(code) & LENGTH, top_length = min(length, 32u);
        writer.put(u32(code >> 32), top_length);
        writer.put(u32(code) & ~LENGTH, length - top_length);
    }
}

// Contains a barrier, before which `packer.words` is not touched.
PP_DEVICE void pack_tile(Packer &packer, const pp_huffman_arguments &arguments, const Tile &tile,
                         Vector<u8> symbols)
{
    u32 codes[ITEMS];
    unrolled<ITEMS>([&](int i) { codes[i] = packer.short_codes[symbols[i]]; });
    if (!tile.has_all())
        unrolled<ITEMS>([&](int i) { codes[i] = tile.has(0, i) ? codes[i] : 0; });
    Pair pairs[ITEMS / 2];
    u32 bits = 0;
    bool all_fit = true;
    unrolled<ITEMS / 2>([&](int i) {
        pairs[i] = pair_of(codes[2 * i], codes[2 * i + 1]);
        bits += pairs[i].length;
        all_fit &= pairs[i].fits;
    });

    u32 earlier;
    BlockScan<u32, THREADS>(packer.scan).ExclusiveSum(bits, earlier);
    if (threadIdx.x == THREADS - 1)
        packer.words[0] = pp_huffman_block_words(earlier + bits) - 1;
    BitWriter writer = {packer.words + 1 + earlier / 32, earlier % 32};
    if (all_fit)
        unrolled<ITEMS / 2>([&](int i) { writer.put(pairs[i].bits, pairs[i].length); });
    else
        put_long_codes(writer, arguments, tile);
    writer.finish();
}

// Returns the tile's words.
PP_DEVICE u32 store_tile(Packer &packer, const pp_huffman_arguments &arguments, u64 offset)
{
    const u32 words = 1 + packer.words[0];
    const u32 room =
        u32(min(arguments.out_capacity - min(offset, arguments.out_capacity), u64(words)));
#pragma unroll 1
    for (u32 i = threadIdx.x; i < words; i += THREADS) {
        if (i < room)
            arguments.words_out[offset + i] = packer.words[i];
        if (i > 0)
            packer.words[i] = 0;
    }
    return words;
}

PP_DEVICE u64 words_before_range(const pp_huffman_arguments &arguments)
{
    u64 words = 0;
#pragma unroll 1
    for (u32 range = threadIdx.x; range < blockIdx.x; range += THREADS)
        words += arguments.range_words[range];
    return block_sum(words);
}

__global__ void __launch_bounds__(THREADS, PP_HUFFMAN_PACK_BLOCKS)
    pack(const pp_huffman_arguments arguments)
{
    __shared__ Packer packer;
    const u64 code = arguments.codes[threadIdx.x];
    packer.short_codes[threadIdx.x] = (u32(code >> 32) & ~LENGTH) | (u32(code) & LENGTH);
#pragma unroll 1
    for (u32 i = threadIdx.x; i < MOST_TILE_WORDS; i += THREADS)
        packer.words[i] = 0;
    u64 offset = words_before_range(arguments);

    const u64 count = resolve(arguments.count);
    const TileRange range(count);
    Vector<u8> loaded[1] = {};
#pragma unroll 1
    for (u32 next = range.begin; next <= range.end; next++) {
        const Vector<u8> symbols = loaded[0];
        if (next < range.end)
            Tile(u64(next) * TILE_BYTES, count).load(loaded, arguments.in);
        if (next == range.begin)
            continue;
        pack_tile(packer, arguments, Tile(u64(next - 1) * TILE_BYTES, count), symbols);
        __syncthreads();
        if (threadIdx.x == 0)
            pp_set_index(arguments.offsets_out, arguments.index_bytes, next - 1, offset);
        offset += store_tile(packer, arguments, offset);
    }
    if (grid_thread() == grid_threads() - 1)
        *arguments.count_out = offset;
}

} // namespace pp::huffman
