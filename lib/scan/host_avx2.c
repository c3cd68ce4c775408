/* The scan's SIMD loops for AVX2. */
#include "lib/scan/host.h"

#if PP_HAS_X86_PATHS
#include <immintrin.h>

#define SIMD_TARGET PP_FOR_AVX2
#define SIMD_SUMS pp_avx2_sums
#define INTRINSIC(name) _mm256_##name

enum { LANES = 8 };
typedef __m256 simd;

SIMD_TARGET PP_GENERIC simd permute(simd numbers, simd indices)
{
    return _mm256_permutevar8x32_ps(numbers, (__m256i)indices);
}

SIMD_TARGET PP_GENERIC simd shift_in(simd before, simd numbers, size_t distance)
{
    const simd by_four = _mm256_permute2f128_ps(before, numbers, 0x21);
    if (distance == 1)
        return (simd)_mm256_alignr_epi8((__m256i)numbers, (__m256i)by_four, 12);
    return distance == 2 ? _mm256_shuffle_ps(by_four, numbers, 0x4e) : by_four;
}

#include "lib/scan/host_sums.h"
#endif
