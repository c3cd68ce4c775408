// Privatised histograms (Podlozhnyuk, "Histogram Calculation in CUDA", 2007), in one pass that
// reads each item once. Blocks take tiles in turn, count in shared memory, and add their counts to
// the output. Few bins get several copies of each counter, and more bins than fit get a cache of
// the frequent ones.
#include "kernels/block/numbers.cuh"
#include "kernels/block/search.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/histogram/counters.cuh"

namespace pp::histogram
{

constexpr int VECTORS = PP_HISTOGRAM_THREAD_VECTORS;

template <class Bits, class Body>
PP_DEVICE void with_searcher(const pp_histogram_arguments &arguments, Body body)
{
    with_codec<Bits>(arguments.order, [&](auto codec) {
        const auto encoder = [codec](Code<Bits> bits) { return codec.encode_value(bits); };
        body(search::Searcher<Bits, decltype(encoder)>{static_cast<const Bits *>(arguments.edges),
                                                       u64(arguments.bins) + 1,
                                                       arguments.tree_levels, true, encoder});
    });
}

// NaNs have the greatest codes, so one in the first place shows as a descent.
template <class Bits, class Encoder>
PP_DEVICE void check_edges(const pp_histogram_arguments &arguments, Encoder encoder)
{
    const Bits *edges = static_cast<const Bits *>(arguments.edges);
    const Code<Bits> infinity = Code<Bits>(arguments.order.infinity);
    u32 wrong = 0;
#pragma unroll(PP_HISTOGRAM_EDGE_UNROLL)
    for (u32 at = u32(grid_thread()) + 1; at <= arguments.bins; at += u32(grid_threads())) {
        const Code<Bits> code = encoder(edges[at]);
        if ((code < encoder(edges[at - 1])) | (infinity && encoder(infinity) < code))
            wrong = at;
    }
    if (wrong)
        pp_note_fault(arguments.faults, PP_FAULT_EDGE, wrong);
}

// An item outside all bins gets PP_NO_BIN.
template <class Bits, int Items, class ItemAt>
PP_DEVICE void find_bins(u32 (&bins)[Items], const pp_histogram_arguments &arguments,
                         ItemAt item_at)
{
    if (arguments.edges)
        return with_searcher<Bits>(arguments, [&](auto searcher) {
            Code<Bits> codes[Items];
            u64 edges_reached[Items];
            unrolled<Items>([&](int i) { codes[i] = searcher.encoder(item_at(i)); });
            searcher.descend_tree(edges_reached, codes);
            searcher.bisect_array(edges_reached, codes);
            if (arguments.closes_last_bin) {
                const Code<Bits> last = searcher.encoder(searcher.sorted[arguments.bins]);
                unrolled<Items>([&](int i) { edges_reached[i] -= codes[i] == last; });
            }
            unrolled<Items>([&](int i) {
                const u32 bin = u32(edges_reached[i]) - 1;
                bins[i] = bin < arguments.bins ? bin : PP_NO_BIN;
            });
        });
    with_number<Bits>(arguments.type, [&](auto type) {
        if (decltype(type)::IS_FLOAT || arguments.even.is_short)
            unrolled<Items>(
                [&](int i) { bins[i] = pp_even_bin(type, true, &arguments.even, item_at(i)); });
        else
            unrolled<Items>(
                [&](int i) { bins[i] = pp_even_bin(type, false, &arguments.even, item_at(i)); });
    });
}

template <class Bits, class Tile>
PP_DEVICE void count_tile(const pp_histogram_arguments &arguments, const Tile &tile,
                          const Counters &counters, Cache &cache)
{
    constexpr int ITEMS = VECTOR_ITEMS<Bits>;
    Vector<Bits> vectors[VECTORS];
    tile.load(vectors, static_cast<const Bits *>(arguments.in));
#pragma unroll 1
    for (int v = 0; v < VECTORS; v++) {
        const Vector<Bits> items = take_first(vectors);
        u32 bins[ITEMS];
        if constexpr (sizeof(Bits) == 1)
            unrolled<ITEMS>([&](int i) { bins[i] = items[i]; });
        else
            find_bins<Bits>(bins, arguments, [&](int i) { return items[i]; });
        if (!tile.has_all())
            unrolled<ITEMS>([&](int i) { bins[i] = tile.has(v, i) ? bins[i] : PP_NO_BIN; });

        if (sizeof(Bits) == 1 || counters.copies)
            unrolled<ITEMS>([&](int i) { counters.count(bins[i]); });
        else
            unrolled<ITEMS>([&](int i) { cache.count(bins[i]); });
    }
}

template <class Bits>
PP_DEVICE void add_counters(const pp_histogram_arguments &arguments, const Counters &counters)
{
    counters.drain([&](u32 counter, u32 total) {
        u32 bin[1] = {counter};
        if constexpr (sizeof(Bits) == 1)
            find_bins<Bits>(bin, arguments, [&](int) { return Bits(counter); });
        if (bin[0] != PP_NO_BIN)
            add_to_output(arguments.counts_out, bin[0], total);
    });
}

template <class Bits>
__global__ void __launch_bounds__(THREADS, 1) count_items(const pp_histogram_arguments arguments)
{
    using Tile = VectorTile<THREADS, VECTORS, VECTOR_ITEMS<Bits>>;
    const u64 count = resolve(arguments.count);
    u32 *words = dynamic_shared<u32>() + arguments.tree_bytes / sizeof(u32);
    const Counters counters = {words,
                               sizeof(Bits) == 1 ? u32(PP_HISTOGRAM_BYTE_VALUES) : arguments.bins,
                               arguments.copies};
    Cache cache = {words, arguments.counts_out};
    const bool cached = sizeof(Bits) > 1 && !counters.copies;

    if (cached)
        cache.clear();
    else
        counters.clear();
    if (arguments.edges)
        with_searcher<Bits>(arguments, [&](auto searcher) {
            check_edges<Bits>(arguments, searcher.encoder);
            searcher.build_tree();
        });
    __syncthreads();

    for (u32 tile = blockIdx.x; u64(tile) * Tile::ITEMS < count + arguments.skew;
         tile += gridDim.x) {
        count_tile<Bits>(arguments, Tile(int64_t(tile) * Tile::ITEMS - arguments.skew, count),
                         counters, cache);
        if (cached)
            cache.flush();
    }
    __syncthreads();
    if (!cached)
        add_counters<Bits>(arguments, counters);
}

} // namespace pp::histogram

const void *pp_histogram_kernel(unsigned item_bytes)
{
    using namespace pp;
    return for_number_width(
        item_bytes, [](auto item) { return address_of(histogram::count_items<decltype(item)>); });
}
