/* The scan's SIMD loops for AVX-512. */
#include "lib/scan/host.h"

#if PP_HAS_X86_PATHS
#include <immintrin.h>

#define SIMD_TARGET PP_FOR_AVX512
#define SIMD_SUMS pp_avx512_sums
#define INTRINSIC(name) _mm512_##name

enum { LANES = 16 };
typedef __m512 simd;

SIMD_TARGET PP_GENERIC simd permute(simd numbers, simd indices)
{
    return _mm512_permutexvar_ps((__m512i)indices, numbers);
}

SIMD_TARGET PP_GENERIC simd shift_in(simd before, simd numbers, size_t distance)
{
    const __m512i own =
        _mm512_set_epi32(31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16);
    return _mm512_permutex2var_ps(before, _mm512_sub_epi32(own, _mm512_set1_epi32((int)distance)),
                                  numbers);
}

#include "lib/scan/host_sums.h"
#endif
