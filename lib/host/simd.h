/* The instruction sets that a context chooses from. Each includes those before it. */
#ifndef PP_HOST_SIMD_H
#define PP_HOST_SIMD_H

#include "lib/core/error.h"

enum pp_simd { PP_PORTABLE, PP_AVX2, PP_AVX512 };

#if defined(__x86_64__)
#define PP_HAS_X86_PATHS 1
#define PP_FOR_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define PP_FOR_AVX512 __attribute__((target("avx2,bmi,bmi2,avx512f")))
#else
#define PP_HAS_X86_PATHS 0
#endif

/* The best that the machine has and PARPRIM_SIMD allows. */
parprim_status pp_choose_simd(enum pp_simd *simd);

/* As PARPRIM_SIMD spells it. */
const char *pp_simd_name(enum pp_simd simd);

#endif
