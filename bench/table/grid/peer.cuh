// The peer of the tables' grids, behind an interface, as its headers are slow to compile.
#ifndef BENCH_TABLE_GRID_PEER_CUH
#define BENCH_TABLE_GRID_PEER_CUH

#include "bench/harness/device.cuh"

#include <vector>

namespace bench
{

// Keys and values have one width, and no key is 0. A set ignores the values, has no sums, and finds
// a byte for each key.
class PeerTable
{
  public:
    virtual ~PeerTable() = default;

    virtual std::string name() const = 0;
    virtual size_t size() const = 0;
    virtual void clear() = 0;
    virtual void insert(const void *keys, const void *values, size_t count) = 0;
    virtual void sum(const void *keys, const void *values, size_t count) = 0;
    virtual void find(void *out, const void *keys, size_t count) const = 0;
};

using PeerTables = std::vector<std::unique_ptr<PeerTable>>;

// cuCollections' tables for `capacity` keys at a load of 0.5: with its default probing, and with
// linear probing by one thread.
PeerTables make_cuco_tables(const Device &device, size_t key_bytes, bool is_set, size_t capacity);

} // namespace bench

#endif
