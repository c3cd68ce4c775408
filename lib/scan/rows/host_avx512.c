/* The float scans' loops for AVX-512. */
#include "lib/scan/rows/host.h"

#if PP_HAS_X86_PATHS
#include <immintrin.h>

#define SIMD_TARGET PP_FOR_AVX512
#define FLOAT_LOOPS pp_avx512_floats

enum { LANES = 16 };
typedef float simd __attribute__((vector_size(LANES * sizeof(float))));

SIMD_TARGET PP_GENERIC simd blend_halves(simd left, simd right, int half)
{
    const __mmask16 in_right = half == 1   ? 0xAAAA
                               : half == 2 ? 0xCCCC
                               : half == 4 ? 0xF0F0
                                           : 0xFF00;
    return _mm512_mask_blend_ps(in_right, left, right);
}

SIMD_TARGET PP_GENERIC void stream(float *to, simd numbers)
{
    if ((uintptr_t)to % sizeof numbers == 0) {
        _mm512_stream_ps(to, numbers);
        return;
    }
    _mm_stream_ps(to, _mm512_castps512_ps128(numbers));
    _mm_stream_ps(to + 4, _mm512_extractf32x4_ps(numbers, 1));
    _mm_stream_ps(to + 8, _mm512_extractf32x4_ps(numbers, 2));
    _mm_stream_ps(to + 12, _mm512_extractf32x4_ps(numbers, 3));
}

#include "lib/scan/rows/host_loops.h"
#endif
