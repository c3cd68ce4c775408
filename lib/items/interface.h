/* What C and CUDA C++ share. Each kernel takes one struct of arguments, and each module has an
 * extern "C" function that returns its kernels' addresses for cudaLaunchKernel(). */
#ifndef PP_ITEMS_INTERFACE_H
#define PP_ITEMS_INTERFACE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define PP_EXTERN_C extern "C"
#else
#define PP_EXTERN_C
#endif

/* The type that CUDA's 64-bit atomics take. */
typedef unsigned long long pp_u64;

/* A count that the device may lower. */
struct pp_count {
    pp_u64 limit;
    const uint64_t *source; /* may be NULL */
};

/* Maps the bits of an item to a code whose unsigned order is the order wanted, and back. So one
 * kernel per width serves signed, unsigned and float items in both directions. */
struct pp_order {
    pp_u64 infinity; /* the bits of +infinity; 0 for integers */
    pp_u64 negate;   /* floats: XORed into the bits first */
    pp_u64 flip;     /* XORed into the code last */
};

/* The first target on which a kernel can start early and wait for its stream. */
#define PP_AWAIT_SM 90

#endif
