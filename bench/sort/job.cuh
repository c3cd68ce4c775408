// The arguments of a sort or a top-k whose key type is chosen at run time.
#ifndef BENCH_JOB_CUH
#define BENCH_JOB_CUH

#include <parprim.h>

namespace bench
{

struct Job {
    parprim_type type; // BF16, F32, F64, U32 or U64
    void *keys_out;
    uint32_t *values_out; // null for keys alone
    const void *keys_in;
    const uint32_t *values_in;
    size_t length;
    size_t rows;

    size_t count() const
    {
        return rows * length;
    }
};

} // namespace bench

#endif
