/* How C code meets the kernels. Each kernel takes one struct of arguments, and each module has an
 * extern "C" function that returns its kernels' addresses for cudaLaunchKernel(). */
#ifndef PP_ITEMS_INTERFACE_H
#define PP_ITEMS_INTERFACE_H

#include "lib/items/codes.h"

#ifdef __cplusplus
#define PP_EXTERN_C extern "C"
#else
#define PP_EXTERN_C
#endif

/* The lesser of `limit` and a count in device memory. */
struct pp_count {
    pp_u64 limit;
    const uint64_t *source; /* may be NULL */
};

/* The first target on which a kernel can start early and wait for its stream, and has clusters. */
#define PP_AWAIT_SM 90

/* The most that every GPU with clusters allows. */
#define PP_MAX_CLUSTER_BLOCKS 8

#endif
