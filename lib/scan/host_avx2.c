/* The scan's vector loops for AVX2. */
#include "lib/scan/host.h"

#if PP_HAS_X86_PATHS
#include <immintrin.h>

#define VECTOR_TARGET PP_FOR_AVX2
#define VECTOR_SUMS pp_avx2_sums
#define INTRINSIC(name) _mm256_##name

enum { LANES = 8 };
typedef __m256 vector;

VECTOR_TARGET PP_GENERIC vector permute(vector numbers, vector indices)
{
    return _mm256_permutevar8x32_ps(numbers, (__m256i)indices);
}

VECTOR_TARGET PP_GENERIC vector shift_in(vector before, vector numbers, size_t distance)
{
    const vector by_four = _mm256_permute2f128_ps(before, numbers, 0x21);
    if (distance == 1)
        return (vector)_mm256_alignr_epi8((__m256i)numbers, (__m256i)by_four, 12);
    return distance == 2 ? _mm256_shuffle_ps(by_four, numbers, 0x4e) : by_four;
}

#include "lib/scan/host_sums.h"
#endif
