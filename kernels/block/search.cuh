// Binary search. Each block keeps evenly spaced keys at the start of its shared memory, as a tree
// in breadth-first (Eytzinger) order that answers the first steps. Every search takes the same
// steps, so none of them branches.
#pragma once

#include "kernels/block/keys.cuh"

namespace pp::search
{

constexpr int BUILD_UNROLL = 4; // loads in flight while the tree is built

template <class Bits, class Encoder>
struct Searcher {
    using C = KeyCode<Bits>;

    const Bits *sorted;
    u64 count;
    u32 levels;
    bool upper_bound;
    Encoder encoder;

    // The distance between the tree's keys: its leaves divide the `count` + 1 possible answers
    // among them.
    PP_DEVICE u64 spacing() const
    {
        return (count >> levels) + 1;
    }

    PP_DEVICE bool precedes(C key, C query) const
    {
        return upper_bound ? !(query < key) : key < query;
    }

    // Node n has the children 2n and 2n + 1, which spreads each level over the banks.
    PP_DEVICE void build_tree() const
    {
#pragma unroll(BUILD_UNROLL)
        for (u32 node = threadIdx.x + 1; node < 1u << levels; node += blockDim.x) {
            const u32 depth = 31 - __clz(node);
            const u32 leaves_before = (2 * (node - (1u << depth)) + 1) << (levels - 1 - depth);
            dynamic_shared<C>()[node] = encoder(sorted[min(leaves_before * spacing(), count) - 1]);
        }
        __syncthreads();
    }

    // Narrows each query to spacing() possible answers, and gives the least. The ranges of the last
    // leaves overlap, so that all are equally long and within the array.
    template <int Queries>
    PP_DEVICE void descend_tree(u64 (&answers)[Queries], const C (&queries)[Queries]) const
    {
        u32 nodes[Queries];
        unrolled<Queries>([&](int i) { nodes[i] = 1; });
#pragma unroll 1
        for (u32 level = 0; level < levels; level++)
            unrolled<Queries>([&](int i) {
                nodes[i] = 2 * nodes[i] + precedes(dynamic_shared<C>()[nodes[i]], queries[i]);
            });
        unrolled<Queries>([&](int i) {
            answers[i] = min((nodes[i] - (1u << levels)) * spacing(), count + 1 - spacing());
        });
    }

    template <int Queries>
    PP_DEVICE void bisect_array(u64 (&answers)[Queries], const C (&queries)[Queries]) const
    {
#pragma unroll 1
        for (u64 choices = spacing(); choices > 1; choices -= choices / 2) {
            const u64 half = choices / 2;
            Bits keys[Queries];
            unrolled<Queries>([&](int i) { keys[i] = sorted[answers[i] + half - 1]; });
            unrolled<Queries>(
                [&](int i) { answers[i] += precedes(encoder(keys[i]), queries[i]) ? half : 0; });
        }
    }
};

} // namespace pp::search
