// What the memory system allows a hash table: operations a second at random places in 2 GiB.
// Each limit is measured once in a run, when it is first asked for.
#ifndef BENCH_LIMITS_CUH
#define BENCH_LIMITS_CUH

#include "bench/harness/device.cuh"
#include "bench/harness/row.cuh"

namespace bench
{

double random_read_rate(const Device &device); // of aligned 32 bytes
double random_swap_rate(const Device &device); // 64-bit compare-and-swap

// A result whose peer is `count` operations at one of these rates.
inline Result beside_limit(const char *name, double rate, size_t count)
{
    Result result;
    result.operations = count;
    result.peer_name = name;
    result.peer = count / rate;
    return result;
}

} // namespace bench

#endif
