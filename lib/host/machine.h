/* The few things that C cannot say, each with a portable stand-in. */
#ifndef PP_HOST_MACHINE_H
#define PP_HOST_MACHINE_H

#include "lib/host/tuning.h"

#include <stdint.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif !defined(__aarch64__)
#include <fenv.h>
#endif

/* pp_float_mode_reset() selects rounding to nearest, with subnormals kept and no traps, and returns
 * the mode to restore. */
#if defined(__SSE2__)
typedef unsigned pp_float_mode;

static inline void pp_float_mode_restore(pp_float_mode mode)
{
    _mm_setcsr(mode);
}

static inline pp_float_mode pp_float_mode_reset(void)
{
    const pp_float_mode mode = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | (mode & _MM_EXCEPT_MASK));
    return mode;
}
#elif defined(__aarch64__)
typedef uint64_t pp_float_mode;

static inline void pp_float_mode_restore(pp_float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline pp_float_mode pp_float_mode_reset(void)
{
    pp_float_mode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    pp_float_mode_restore(0);
    return mode;
}
#else
typedef fenv_t pp_float_mode;

static inline void pp_float_mode_restore(pp_float_mode mode)
{
    fesetenv(&mode);
}

static inline pp_float_mode pp_float_mode_reset(void)
{
    pp_float_mode mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}
#endif

/* One turn of a busy wait. */
static inline void pp_spin(void)
{
#if defined(__SSE2__)
    _mm_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Non-temporal stores of a whole aligned cache line, which bypass the cache. */
static inline void pp_stream_line(void *to, const void *from)
{
#if defined(__SSE2__)
#pragma GCC unroll 4
    for (size_t i = 0; i < PP_LINE_BYTES / sizeof(__m128i); i++)
        _mm_stream_si128((__m128i *)to + i, _mm_load_si128((const __m128i *)from + i));
#else
    memcpy(to, from, PP_LINE_BYTES);
#endif
}

/* Orders non-temporal stores before whatever tells another thread about them. */
static inline void pp_stream_fence(void)
{
#if defined(__SSE2__)
    _mm_sfence();
#endif
}

#endif
