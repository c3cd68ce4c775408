/* Asks the processor what it has. The compiler's own test would run a constructor at load time. */
#include "lib/host/simd.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#if PP_HAS_X86_PATHS
#include <cpuid.h>

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static enum pp_simd ask_processor(void)
{
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 }; /* registers that the system must save */
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return PP_PORTABLE;
    unsigned saved = 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, YMM_STATE) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2))
        return PP_PORTABLE;
    return has_all(saved, ZMM_STATE) && has_all(b, bit_AVX512F) ? PP_AVX512 : PP_AVX2;
}
#else
static enum pp_simd ask_processor(void)
{
    return PP_PORTABLE;
}
#endif

/* Remembered, because asking is slow in a virtual machine. */
static enum pp_simd best_simd(void)
{
    static atomic_int best = -1;
    if (best < 0)
        best = (int)ask_processor();
    return (enum pp_simd)best;
}

const char *pp_simd_name(enum pp_simd simd)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[simd];
}

parprim_status pp_choose_simd(enum pp_simd *simd)
{
    const char *setting = getenv("PARPRIM_SIMD");
    *simd = best_simd();
    if (!setting || !*setting)
        return PARPRIM_OK;
    for (enum pp_simd cap = PP_PORTABLE; cap <= PP_AVX512; cap++)
        if (strcmp(setting, pp_simd_name(cap)) == 0) {
            *simd = cap < *simd ? cap : *simd;
            return PARPRIM_OK;
        }
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "PARPRIM_SIMD is \"%.40s\"; set it to portable, avx2 or avx512", setting);
}
