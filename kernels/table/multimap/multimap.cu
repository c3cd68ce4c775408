// The kernels of a multimap, for each width of keys.
//
// A join is an expansion (kernels/block/expansion.cuh) whose counts come from lookups: a key's
// outputs are its pairs, and their ranks start at its first pair. So it is one pass, which reads
// for each key two bucket starts and a few hashes, and for each match a value. Only the keys of a
// tile with very many matches are looked up again, once for each piece.
#include "kernels/block/expansion.cuh"
#include "kernels/table/multimap/multimap.h"

namespace pp::multimap
{

template <unsigned KeyBytes>
__global__ void __launch_bounds__(PP_MULTIMAP_THREADS) run_step(const pp_multimap_arguments call)
{
    pp_run_multimap_step(&call, KeyBytes, grid_thread(), pp_multimap_step_items(&call),
                         grid_threads());
}

template <unsigned KeyBytes>
__global__ void __launch_bounds__(PP_MULTIMAP_THREADS)
    count_matches(const pp_multimap_arguments call)
{
    const u64 own =
        pp_count_pairs(&call, KeyBytes, grid_thread(), resolve(call.count), grid_threads());
    const u64 matches = warp_inclusive_sum(own);
    if (lane() == WARP - 1 && matches)
        atomicAdd(&call.map.state->matches, matches);
}

// The rank of the one output that an outer join gives a key without pairs.
constexpr u64 NO_PAIR = ~u64(0);

template <unsigned KeyBytes>
struct Join {
    static constexpr int THREADS = PP_MULTIMAP_THREADS, ITEMS = PP_MULTIMAP_THREAD_KEYS;
    static constexpr int VECTOR = 1, ROWS = PP_MULTIMAP_VALUE_LOADS;
    static constexpr u64 PIECE = PP_MULTIMAP_PIECE;
    using Count = u64;
    using Rank = u64;

    const pp_join_arguments &join;
    const pp_multimap_arguments &call = join.call;

    PP_DEVICE u64 count() const
    {
        const u64 batch = resolve(call.count);
        return min(batch - min(batch, u64(join.chunk_at)), u64(join.chunk_count));
    }

    PP_DEVICE static bool wants_ranks()
    {
        return true;
    }

    PP_DEVICE const void *keys() const
    {
        return static_cast<const u8 *>(call.keys) + join.chunk_at * KeyBytes;
    }

    PP_DEVICE void prefetch(const Tiling &tiling, u32 distance) const
    {
        tiling.prefetch_ahead(keys(), KeyBytes, distance);
    }

    PP_DEVICE void load(u64 (&counts)[ITEMS], u64 (&ranks)[ITEMS], u64 first) const
    {
        const pp_multimap_state state = pp_settled_state(&call.map);
        const u64 end = count();
        unrolled<ITEMS / PP_MULTIMAP_LOOKUPS>([&](int turn) {
            const int done = turn * PP_MULTIMAP_LOOKUPS;
            const pp_found_pairs found =
                pp_find_pairs(&call.map, &state, keys(), KeyBytes, first + done, end, 1);
            unrolled<PP_MULTIMAP_LOOKUPS>([&](int i) {
                const u64 pairs = found.counts[i];
                counts[done + i] = pairs ? pairs : call.is_outer && first + done + i < end;
                ranks[done + i] = pairs ? found.firsts[i] : NO_PAIR;
            });
        });
    }

    PP_DEVICE void store(const expansion::Outputs<Join> (&rows)[ROWS]) const
    {
        if (call.values_out && call.value_bytes == sizeof(u32))
            copy_values<u32>(rows);
        else if (call.values_out)
            copy_values<u64>(rows);
        unrolled<ROWS>([&](int i) {
            if (rows[i].has(0) && call.indices_out)
                pp_set_index(call.indices_out, call.index_bytes, rows[i].position,
                             join.chunk_at + rows[i].owner(0));
            if (rows[i].has(0) && call.found_out)
                call.found_out[rows[i].position] = rows[i].rank(0) != NO_PAIR;
        });
    }

  private:
    // All loads are in flight before the first store.
    template <class Value>
    PP_DEVICE void copy_values(const expansion::Outputs<Join> (&rows)[ROWS]) const
    {
        const auto is_match = [&](int i) { return rows[i].has(0) && rows[i].rank(0) != NO_PAIR; };
        Value values[ROWS] = {};
        unrolled<ROWS>([&](int i) {
            if (is_match(i))
                values[i] = __ldg(static_cast<const Value *>(call.map.values) + rows[i].rank(0));
        });
        unrolled<ROWS>([&](int i) {
            if (is_match(i))
                static_cast<Value *>(call.values_out)[rows[i].position] = values[i];
        });
    }
};

template <unsigned KeyBytes>
__global__ void __launch_bounds__(PP_MULTIMAP_THREADS, PP_MULTIMAP_BLOCKS_PER_SM)
    join_tiles(const pp_join_arguments join)
{
    expansion::expand_tile(Join<KeyBytes>{join}, join.expansion);
}

template <unsigned KeyBytes>
__global__ void __launch_bounds__(PP_MULTIMAP_THREADS, PP_MULTIMAP_BLOCKS_PER_SM)
    join_pieces(const pp_join_arguments join)
{
    expansion::expand_pieces(Join<KeyBytes>{join}, join.expansion);
}

template <unsigned KeyBytes>
pp_multimap_kernels kernels()
{
    return {address_of(run_step<KeyBytes>), address_of(count_matches<KeyBytes>),
            address_of(join_tiles<KeyBytes>), address_of(join_pieces<KeyBytes>)};
}

} // namespace pp::multimap

pp_multimap_kernels pp_multimap_kernels_for(unsigned key_bytes)
{
    using namespace pp::multimap;
    return key_bytes == 4 ? kernels<4>() : key_bytes == 8 ? kernels<8>() : kernels<16>();
}
