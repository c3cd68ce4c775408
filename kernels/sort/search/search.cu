// Branchless binary search, a thread per query, whose first steps use a tree in shared memory in
// Eytzinger order (see Khuong and Morin, "Array Layouts for Comparison-Based Searching", 2017); the
// array itself stays sorted. Reads the query and a key per remaining step, and writes an index.
#include "kernels/block/search.cuh"
#include "kernels/sort/search/search.h"
#include "lib/items/indices.h"

namespace pp::search
{

constexpr int QUERIES = PP_SEARCH_THREAD_QUERIES;

// query_at(i) is the code of query i. Queries from `past_all` on are answered with the keys' count.
template <class Bits, class Encoder, class QueryAt>
PP_DEVICE void answer_queries(const pp_search_arguments &arguments, Encoder encoder,
                              QueryAt query_at, u64 past_all)
{
    const u64 count = resolve(arguments.count);
    const u64 sorted_count = resolve(arguments.sorted_count);
    const Searcher<Bits, Encoder> searcher = {
        static_cast<const Bits *>(arguments.sorted), sorted_count,
        sorted_count ? arguments.tree_levels : 0, arguments.upper_bound, encoder};
    searcher.build_tree();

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
                pp_set_index(arguments.indices_out, arguments.index_bytes, at,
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
