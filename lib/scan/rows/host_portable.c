/* The float scans' loops for any processor, in vectors of 16 bytes. */
#include "lib/scan/rows/host.h"

#define SIMD_TARGET
#define FLOAT_LOOPS pp_portable_floats

enum { LANES = 4 };
typedef float simd __attribute__((vector_size(LANES * sizeof(float))));

PP_GENERIC simd blend_halves(simd left, simd right, int half)
{
    return half == 1 ? (simd){left[0], right[1], left[2], right[3]}
                     : (simd){left[0], left[1], right[2], right[3]};
}

PP_GENERIC void stream(float *to, simd numbers)
{
    memcpy(to, &numbers, sizeof numbers);
}

#include "lib/scan/rows/host_loops.h"
