/* What it takes to write one C function for both the CPU and the GPU. */
#ifndef PP_ITEMS_GENERIC_H
#define PP_ITEMS_GENERIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A generic function is C's stand-in for a template. It is always inlined into callers that pass
 * constant widths, formats and operators, so each copy compiles to the code for one case. */
#if defined(__CUDACC__)
#define PP_GENERIC __device__ __forceinline__
#elif defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PP_GENERIC static inline __attribute__((always_inline))
#else /* every copy would keep the code for all types, and take minutes to compile */
#define PP_GENERIC static inline
#endif

/* PP_SELDOM and PP_RARE_LOOP mark a function and a loop that usual input never runs. Inlining the
 * function would slow the CPU's loop around it; unrolling the loop would cost a kernel registers.
 */
#ifdef __CUDACC__
#define PP_ON_GPU true
#define PP_SELDOM PP_GENERIC
#define PP_RARE_LOOP _Pragma("unroll 1")
#else
#define PP_ON_GPU false
#define PP_SELDOM static __attribute__((noinline, cold, unused))
#define PP_RARE_LOOP
#endif

/* Items of up to 4 bytes need 32-bit arithmetic: 64 bits take twice the instructions on a GPU, and
 * halve a CPU's SIMD lanes. So a function on `pp_word`s is written once for both widths, and does
 * its arithmetic within PP_WITH_WORD(), where `word` is the type to use.
 *
 * In a kernel it is a template on the type of its arguments, since nvcc would not narrow 64-bit
 * ones again. In C it takes uint64_t, and picks the type by the items' constant width. */
#ifdef __CUDACC__
#define PP_GENERIC_ON_WORDS                                                                        \
    template <class pp_word>                                                                       \
    PP_GENERIC
#define PP_WITH_WORD(bytes, ...)                                                                   \
    typedef pp_word word;                                                                          \
    __VA_ARGS__
#else
typedef uint64_t pp_word;
#define PP_GENERIC_ON_WORDS PP_GENERIC
#define PP_WITH_WORD(bytes, ...)                                                                   \
    if ((bytes) <= 4) {                                                                            \
        typedef uint32_t word;                                                                     \
        __VA_ARGS__                                                                                \
    } else {                                                                                       \
        typedef uint64_t word;                                                                     \
        __VA_ARGS__                                                                                \
    }
#endif

/* The type that CUDA's 64-bit atomics take. */
typedef unsigned long long pp_u64;

#endif
