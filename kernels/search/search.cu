// Binary search for many queries. Each block keeps evenly spaced keys in shared memory, as a tree
// that answers the first steps. Every search takes the same steps, so none of them branches.
#include "kernels/common/dispatch.cuh"
#include "kernels/common/indices.cuh"
#include "kernels/common/keys.cuh"
#include "kernels/search/search.h"

namespace pp::search
{

constexpr int QUERIES = PP_SEARCH_THREAD_QUERIES;

template <class Bits, class Encoder>
struct Searcher {
    using C = KeyCode<Bits>;

    const Bits *sorted;
    u64 count;
    u32 levels;
    bool upper_bound;
    Encoder encoder;

    // Of the tree's keys. Its leaves divide the `count` + 1 answers among them.
    PP_DEVICE u64 spacing() const
    {
        return (count >> levels) + 1;
    }

    PP_DEVICE bool precedes(C key, C query) const
    {
        return upper_bound ? !(query < key) : key < query;
    }

    // Node n has the children 2n and 2n + 1, which spreads each level over the banks.
    PP_DEVICE void plant_tree() const
    {
#pragma unroll 4
        for (u32 node = threadIdx.x + 1; node < 1u << levels; node += blockDim.x) {
            const u32 depth = 31 - __clz(node);
            const u32 leaves_before = (2 * (node - (1u << depth)) + 1) << (levels - 1 - depth);
            dynamic_shared<C>()[node] = encoder(sorted[min(leaves_before * spacing(), count) - 1]);
        }
        __syncthreads();
    }

    // Gives the least of the spacing() answers that remain; the last leaves' overlap to fit.
    PP_DEVICE void descend_tree(u64 (&answers)[QUERIES], const C (&queries)[QUERIES]) const
    {
        u32 nodes[QUERIES];
        unrolled<QUERIES>([&](int i) { nodes[i] = 1; });
#pragma unroll 1
        for (u32 level = 0; level < levels; level++)
            unrolled<QUERIES>([&](int i) {
                nodes[i] = 2 * nodes[i] + precedes(dynamic_shared<C>()[nodes[i]], queries[i]);
            });
        unrolled<QUERIES>([&](int i) {
            answers[i] = min((nodes[i] - (1u << levels)) * spacing(), count + 1 - spacing());
        });
    }

    PP_DEVICE void bisect_array(u64 (&answers)[QUERIES], const C (&queries)[QUERIES]) const
    {
#pragma unroll 1
        for (u64 choices = spacing(); choices > 1; choices -= choices / 2) {
            const u64 half = choices / 2;
            Bits keys[QUERIES];
            unrolled<QUERIES>([&](int i) { keys[i] = sorted[answers[i] + half - 1]; });
            unrolled<QUERIES>(
                [&](int i) { answers[i] += precedes(encoder(keys[i]), queries[i]) ? half : 0; });
        }
    }
};

// query_at(i) is a query's code. Those from `past_all` on come after every key, whatever it says.
template <class Bits, class Encoder, class QueryAt>
PP_DEVICE void answer_queries(const pp_search_arguments &arguments, Encoder encoder,
                              QueryAt query_at, u64 past_all)
{
    const u64 count = resolve(arguments.count);
    const u64 sorted_count = resolve(arguments.sorted_count);
    const Searcher<Bits, Encoder> searcher = {
        static_cast<const Bits *>(arguments.sorted), sorted_count,
        sorted_count ? arguments.tree_levels : 0, arguments.upper_bound, encoder};
    searcher.plant_tree();

    for (u64 first = grid_thread(); first < count; first += QUERIES * grid_threads()) {
        KeyCode<Bits> queries[QUERIES];
        unrolled<QUERIES>(
            [&](int i) { queries[i] = query_at(min(first + i * grid_threads(), count - 1)); });

        u64 answers[QUERIES];
        searcher.descend_tree(answers, queries);
        searcher.bisect_array(answers, queries);

        unrolled<QUERIES>([&](int i) {
            const u64 at = first + i * grid_threads();
            if (at < count)
                store_index(arguments.indices_out, arguments.index_bytes, at,
                            at < past_all ? answers[i] : sorted_count);
        });
    }
}

PP_DEVICE u64 bits_from(u64 key, u32 shift)
{
    return key >> shift;
}

PP_DEVICE u64 bits_from(u128 key, u32 shift)
{
    return shift >= 64 ? key.high >> (shift - 64)
                       : key.low >> shift | key.high << 1 << (63 - shift);
}

template <class Bits>
PP_DEVICE void find_buckets(const pp_search_arguments &arguments)
{
    const u64 buckets = u64(1) << arguments.bucket_bits;
    const auto code_of = [buckets](u64 bucket) {
        const u32 number = u32(bucket & (buckets - 1));
        if constexpr (sizeof(Bits) == 16)
            return u128{number, 0};
        else
            return Code<Bits>(number);
    };
    const u32 shift = arguments.bucket_shift;
    answer_queries<Bits>(
        arguments, [=](Bits key) { return code_of(bits_from(key, shift)); }, code_of, buckets);
}

template <class Bits>
__global__ void __launch_bounds__(PP_SEARCH_MAX_THREADS)
    find_bounds(const pp_search_arguments arguments)
{
    if (arguments.bucket_bits)
        return find_buckets<Bits>(arguments);
    const Bits *queries = static_cast<const Bits *>(arguments.queries);
    with_encoder<Bits>(arguments.order, true, [&](auto encoder) {
        answer_queries<Bits>(
            arguments, encoder, [&](u64 at) { return encoder(queries[at]); }, ~u64(0));
    });
}

} // namespace pp::search

const void *pp_search_kernel(unsigned key_bytes)
{
    using namespace pp;
    return for_key_width(key_bytes,
                         [](auto key) { return address_of(search::find_bounds<decltype(key)>); });
}
