/* The float scans' loops for AVX2. */
#include "lib/scan/rows/host.h"

#if PP_HAS_X86_PATHS
#include <immintrin.h>

#define SIMD_TARGET PP_FOR_AVX2
#define FLOAT_LOOPS pp_avx2_floats

enum { LANES = 8 };
typedef float simd __attribute__((vector_size(LANES * sizeof(float))));

SIMD_TARGET PP_GENERIC simd blend_halves(simd left, simd right, int half)
{
    if (half == 1)
        return _mm256_blend_ps(left, right, 0xAA);
    return half == 2 ? _mm256_blend_ps(left, right, 0xCC) : _mm256_blend_ps(left, right, 0xF0);
}

SIMD_TARGET PP_GENERIC void stream(float *to, simd numbers)
{
    if ((uintptr_t)to % sizeof numbers == 0) {
        _mm256_stream_ps(to, numbers);
        return;
    }
    _mm_stream_ps(to, _mm256_castps256_ps128(numbers));
    _mm_stream_ps(to + 4, _mm256_extractf128_ps(numbers, 1));
}

#include "lib/scan/rows/host_loops.h"
#endif
