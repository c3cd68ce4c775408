// Streaming top-k: a threshold filter into a candidate buffer, as in WarpSelect (Johnson, Douze and
// Jegou, "Billion-scale similarity search with GPUs", 2017). Ours keeps the buffer in shared memory
// and prunes it by radix select, not by merging. Reads each key once. A block reduces a chunk of a
// row to a sorted list of its k best; if a row has several chunks, one more block merges the lists.
#include "kernels/block/keys.cuh"
#include "kernels/block/prefetch.cuh"
#include "kernels/sort/top_k/candidates.cuh"
#include "kernels/sort/top_k/top_k.h"
#include "lib/items/indices.h"

#include <cstring>

namespace pp::top_k
{

constexpr int MAX_THREADS = PP_TOP_K_MAX_THREADS;
constexpr int MIN_BLOCKS = PP_TOP_K_THREADS_PER_SM / MAX_THREADS;

template <class Bits>
constexpr int ITEMS = PP_TOP_K_THREAD_BYTES / sizeof(Code<Bits>);

template <class Bits>
constexpr int VECTOR_ITEMS = PP_TOP_K_VECTOR_BYTES / sizeof(Bits);

// Takes vectors that are `Stride` vectors apart.
template <int Stride, class Bits>
PP_DEVICE void load_vectors(Code<Bits> (&items)[ITEMS<Bits>], const Bits *from)
{
    unrolled<ITEMS<Bits> / VECTOR_ITEMS<Bits>>([&](int v) {
        const uint4 vector = __ldg(reinterpret_cast<const uint4 *>(from) + v * Stride);
        Bits parts[VECTOR_ITEMS<Bits>];
        memcpy(parts, &vector, sizeof vector);
        unrolled<VECTOR_ITEMS<Bits>>([&](int i) { items[v * VECTOR_ITEMS<Bits> + i] = parts[i]; });
    });
}

// A tile is warp-striped in 16-byte vectors: each warp has a contiguous part of it.
template <class Bits>
struct Chunk {
    const Bits *keys;
    int length;

    PP_DEVICE explicit Chunk(const pp_top_k_arguments &arguments)
    {
        const u32 row = blockIdx.x / arguments.chunks;
        const u64 first = u64(blockIdx.x % arguments.chunks) * arguments.chunk_length;
        keys = static_cast<const Bits *>(arguments.keys) + row * arguments.pitch + first;
        length = int(min(arguments.length - first, u64(arguments.chunk_length)));
    }

    static PP_DEVICE int tile_items()
    {
        return int(blockDim.x) * ITEMS<Bits>;
    }

    // Negative for the first tile of a chunk that is not aligned.
    PP_DEVICE int tile_start(u32 tile) const
    {
        const int skew = int(reinterpret_cast<size_t>(keys) % PP_TOP_K_VECTOR_BYTES / sizeof(Bits));
        return int(tile) * tile_items() - skew;
    }

    // The position of this thread's first item.
    static PP_DEVICE int thread_start(int tile_start)
    {
        return tile_start + int(warp() * WARP * ITEMS<Bits> + lane() * VECTOR_ITEMS<Bits>);
    }

    static PP_DEVICE int offset_of(u32 item)
    {
        return int(item / VECTOR_ITEMS<Bits> * VECTOR_ITEMS<Bits> * WARP +
                   item % VECTOR_ITEMS<Bits>);
    }

    // Returns a bit for each item that exists.
    PP_DEVICE u32 load(Code<Bits> (&items)[ITEMS<Bits>], int first) const
    {
        const Bits *mine = keys + first;
        if (first >= 0 && first + offset_of(ITEMS<Bits> - 1) < length) {
            load_vectors<WARP>(items, mine);
            return ~0u;
        }
        u32 present = 0;
        unrolled<ITEMS<Bits>>([&](int i) {
            const bool exists = u32(first + offset_of(i)) < u32(length);
            items[i] = exists ? mine[offset_of(i)] : 0;
            present |= u32(exists) << i;
        });
        return present;
    }

    PP_DEVICE void prefetch_tile(int start) const
    {
        const int first = max(start, 0);
        if (first < length)
            prefetch(keys + first, min(start + tile_items(), length) - first);
    }
};

// Tiles are visited in a scrambled order. Otherwise sorted input could beat the threshold with
// every key, and keep the buffer pruning.
template <class Bits>
PP_DEVICE void offer_chunk(CandidateBuffer<Code<Bits>> &candidates, const Chunk<Bits> &chunk,
                           const pp_top_k_arguments &arguments)
{
    u32 tile = 0;
    do {
        const int start = chunk.tile_start(tile);
        tile += arguments.tile_stride;
        tile -= tile >= arguments.tiles ? arguments.tiles : 0;
        if (start >= chunk.length)
            continue;

        Code<Bits> codes[ITEMS<Bits>];
        const int first = chunk.thread_start(start);
        const u32 present = chunk.load(codes, first);
        if (tile != 0)
            chunk.prefetch_tile(chunk.tile_start(tile));
        with_encoder<Bits>(arguments.order, arguments.floats_by_value, [&](auto encoder) {
            unrolled<ITEMS<Bits>>([&](int i) { codes[i] = encoder(codes[i]); });
        });
        candidates.offer(codes, present, first, [](u32 i) { return Chunk<Bits>::offset_of(i); });
    } while (tile != 0);
}

// Only a row's last list can be short, so its padding comes last and loses every tie.
template <class C>
PP_DEVICE void store_list(const CandidateBuffer<C> &candidates, u32 size,
                          const pp_top_k_lists &lists)
{
    const u64 first = u64(blockIdx.x) * lists.pitch;
#pragma unroll 1
    for (u32 rank = threadIdx.x; rank < lists.pitch; rank += blockDim.x) {
        const Entry<C> entry = rank < size ? candidates[rank] : Entry<C>{~C(0), 0};
        static_cast<C *>(lists.codes)[first + rank] = entry.code;
        lists.positions[first + rank] = entry.position;
    }
}

template <class PositionOf>
PP_DEVICE void store_row(const pp_top_k_arguments &arguments, PositionOf position_of)
{
#pragma unroll 1
    for (u32 rank = threadIdx.x; rank < arguments.k; rank += blockDim.x)
        pp_set_index(arguments.positions_out, arguments.index_bytes,
                     u64(blockIdx.x) * arguments.k + rank, position_of(rank));
}

template <class Bits>
__global__ void __launch_bounds__(MAX_THREADS, MIN_BLOCKS)
    reduce_chunks(const pp_top_k_arguments arguments)
{
    __shared__ typename CandidateBuffer<Code<Bits>>::Shared shared;
    const Chunk<Bits> chunk(arguments);
    CandidateBuffer<Code<Bits>> candidates(shared, arguments.k, arguments.capacity,
                                           chunk.length - 1);

    offer_chunk(candidates, chunk, arguments);
    const u32 size = candidates.finish();
    if (arguments.chunks > 1)
        store_list(candidates, size, arguments.lists);
    else
        store_row(arguments, [&](u32 rank) { return candidates[rank].position; });
}

// Threads take pieces of the lists breadth first: every list's first piece, then every second one.
// The lists are sorted, so the loop ends once each has had an entry rejected. Ties break by the
// place in the lists, which orders equal codes as their positions in the row do.
template <class C>
PP_DEVICE void offer_lists(CandidateBuffer<C> &candidates, const C *row_codes,
                           const pp_top_k_arguments &arguments)
{
    const u32 lists = arguments.chunks;
    for (u32 piece = threadIdx.x, ended_in_turn = 0; ended_in_turn < lists; piece += blockDim.x) {
        const u32 rank = piece / lists * ITEMS<C>;
        const u32 first = piece % lists * arguments.lists.pitch + rank;
        const u32 left = arguments.k - min(rank, arguments.k);
        C codes[ITEMS<C>] = {};
        if (left > 0)
            load_vectors<1>(codes, row_codes + first);
        candidates.offer(codes, (1u << min(left, u32(ITEMS<C>))) - 1, first,
                         [](u32 i) { return i; });

        const bool goes_on =
            left > ITEMS<C> && candidates.admits({codes[ITEMS<C> - 1], first + ITEMS<C> - 1});
        ended_in_turn = __syncthreads_or(goes_on) ? 0 : ended_in_turn + blockDim.x;
    }
}

template <class C>
__global__ void __launch_bounds__(MAX_THREADS) reduce_lists(const pp_top_k_arguments arguments)
{
    __shared__ typename CandidateBuffer<C>::Shared shared;
    const pp_top_k_lists &lists = arguments.lists;
    const u32 row_places = arguments.chunks * lists.pitch;
    const u64 first = u64(blockIdx.x) * row_places;
    CandidateBuffer<C> candidates(shared, arguments.k, arguments.capacity, row_places - 1);

    offer_lists(candidates, static_cast<const C *>(lists.codes) + first, arguments);
    candidates.finish();
    store_row(arguments, [&](u32 rank) {
        const u32 place = candidates[rank].position;
        return u64(place / lists.pitch) * arguments.chunk_length + lists.positions[first + place];
    });
}

template <class Bits>
pp_top_k_kernels kernels()
{
    return {address_of(reduce_chunks<Bits>), address_of(reduce_lists<Code<Bits>>)};
}

} // namespace pp::top_k

pp_top_k_kernels pp_top_k_kernels_for(unsigned key_bytes)
{
    using namespace pp;
    if (key_bytes < 4)
        return key_bytes == 1 ? top_k::kernels<u8>() : top_k::kernels<u16>();
    return key_bytes == 4 ? top_k::kernels<u32>() : top_k::kernels<u64>();
}
