// The probes that the library shares with its users' kernels, and what only its own need.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/table/table.h"
#include "lib/items/hashes.h"

#include <parprim/detail/table_probes.cuh>

namespace pp::table
{

using namespace parprim::detail;
using Arguments = pp_table_arguments;

static_assert(mix(~0u) == pp_mix(~0u, 4) && mix(~0ull) == pp_mix(~0ull, 8));

template <class Key>
PP_DEVICE Key key_of(const Layout &table, Key hash)
{
    return pp_unmix(hash, sizeof hash) ^ table.salt;
}

template <class Key>
PP_DEVICE bool has_values(const Layout &table)
{
    return table.bucket_bytes > SLOTS * sizeof(Key);
}

template <class Key>
PP_DEVICE u32 region_of(const Layout &table, Key hash)
{
    return leading_bits(hash, table.region_bits);
}

PP_DEVICE u64 all_buckets(const Layout &table)
{
    return table.home_buckets + PARPRIM_TABLE_SIDE_BUCKETS;
}

// Whether some key may lie outside the region of its hash.
PP_DEVICE bool has_spilled(const Layout &table)
{
    return table.region_bits > 0 && table.state->longest_probe >= 2 * table.region_pairs;
}

// Reads first, as most blocks have no longer probe to note, and atomics on one word serialise.
PP_DEVICE void note_probe(const Layout &table, u32 steps)
{
    if (steps > table.state->longest_probe)
        atomicMax(&table.state->longest_probe, steps);
}

} // namespace pp::table
