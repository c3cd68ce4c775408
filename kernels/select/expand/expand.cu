// Expand, by kernels/block/expansion.cuh. Each count or offset is read once from memory, and each
// owner and rank is written once, in aligned vectors.
#include "kernels/block/expansion.cuh"
#include "kernels/block/occupancy.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/select/expand/expand.h"

namespace pp::expand
{

template <class Index>
struct Job {
    static constexpr int THREADS = PP_EXPAND_THREADS,
                         ITEMS = PP_EXPAND_THREAD_BYTES / sizeof(Index);
    static constexpr int VECTOR = VECTOR_ITEMS<Index>, ROWS = 1;
    static constexpr u64 PIECE = PP_EXPAND_PIECE;
    using Count = Index;
    using Rank = Index;

    const pp_expand_arguments &arguments;

    PP_DEVICE u64 count() const
    {
        return resolve(arguments.count);
    }

    PP_DEVICE bool wants_ranks() const
    {
        return arguments.ranks_out;
    }

    PP_DEVICE void prefetch(const Tiling &tiling, u32 distance) const
    {
        tiling.prefetch_ahead(arguments.in, sizeof(Index), distance);
        if (arguments.first_ranks)
            tiling.prefetch_ahead(arguments.first_ranks, sizeof(Index), distance);
    }

    PP_DEVICE void load(Index (&counts)[ITEMS], Index (&ranks)[ITEMS], u64 first) const
    {
        const u64 items = count();
        load_own(counts, arguments.in, first, items);
        if (arguments.first_ranks)
            load_own(ranks, arguments.first_ranks, first, items);
        else
            unrolled<ITEMS>([&](int i) { ranks[i] = 0; });
        if (arguments.from_offsets && first < items)
            subtract_offsets(counts, first, u32(min(items - first, u64(ITEMS))));
        if constexpr (sizeof(Index) == 8)
            unrolled<ITEMS>([&](int i) { counts[i] = min(counts[i], PP_TOO_MANY_OUTPUTS); });
    }

    PP_DEVICE void store(const expansion::Outputs<Job> (&rows)[ROWS]) const
    {
        const auto &outputs = rows[0];
        if (arguments.owners_out)
            store_vector(arguments.owners_out, outputs, [&](int i) { return outputs.owner(i); });
        if (arguments.ranks_out)
            store_vector(arguments.ranks_out, outputs, [&](int i) { return outputs.rank(i); });
    }

  private:
    // Those past `length` read as 0.
    PP_DEVICE static void load_own(Index (&items)[ITEMS], const void *array, u64 first, u64 length)
    {
        Vector<Index> vectors[ITEMS / VECTOR];
        VectorTile<1, ITEMS / VECTOR, VECTOR>(first, length)
            .template load<Caching::READ_ONLY, true>(vectors, static_cast<const Index *>(array));
        unrolled<ITEMS>([&](int i) { items[i] = vectors[i / VECTOR][i % VECTOR]; });
    }

    // Turns the offsets of `own` items into their counts. One that descends gives none.
    PP_DEVICE void subtract_offsets(Index (&counts)[ITEMS], u64 first, u32 own) const
    {
        Index end = __ldg(static_cast<const Index *>(arguments.in) + first + own);
        int wrong = -1;
        unrolled<ITEMS>([&](int down) {
            const int i = ITEMS - 1 - down;
            const Index begin = i < int(own) ? counts[i] : end;
            wrong = begin > end ? i : wrong;
            counts[i] = begin > end ? 0 : end - begin;
            end = begin;
        });
        if (wrong >= 0)
            pp_note_fault(arguments.expansion.faults, PP_FAULT_OFFSET_DESCENDS, first + wrong);
    }

    template <class NumberAt>
    PP_DEVICE static void store_vector(void *array, const expansion::Outputs<Job> &outputs,
                                       NumberAt number_at)
    {
        Index *out = static_cast<Index *>(array) + outputs.position;
        const auto numbers = Vector<Index>::of([&](int i) { return Index(number_at(i)); });
        if (outputs.has_all() && reinterpret_cast<uintptr_t>(out) % PP_VECTOR_BYTES == 0)
            return numbers.template store<Caching::DEFAULT>(out);
        unrolled<VECTOR>([&](int i) {
            if (outputs.has(i))
                out[i] = numbers[i];
        });
    }
};

template <class Index>
__global__ void __launch_bounds__(PP_EXPAND_THREADS,
                                  blocks_that_fit(PP_EXPAND_THREADS, PP_EXPAND_TILE_BLOCKS_PER_SM))
    expand_tiles(const pp_expand_arguments arguments)
{
    expansion::expand_tile(Job<Index>{arguments}, arguments.expansion);
}

template <class Index>
__global__ void __launch_bounds__(PP_EXPAND_THREADS, PP_EXPAND_PIECE_BLOCKS_PER_SM)
    expand_pieces(const pp_expand_arguments arguments)
{
    expansion::expand_pieces(Job<Index>{arguments}, arguments.expansion);
}

} // namespace pp::expand

pp_expand_kernels pp_expand_kernels_for(unsigned index_bytes)
{
    using namespace pp;
    using namespace pp::expand;
    if (index_bytes == sizeof(u64))
        return {address_of(expand_tiles<u64>), address_of(expand_pieces<u64>)};
    return {address_of(expand_tiles<u32>), address_of(expand_pieces<u32>)};
}
