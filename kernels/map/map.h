/* The interpreter of formulas, as the CUDA back end launches it: a warp for each tile. */
#ifndef PP_KERNELS_MAP_H
#define PP_KERNELS_MAP_H

#include "kernels/map/program.h"
#include "kernels/map/tuning.h"

struct pp_map_arguments {
    struct pp_count count;
    struct pp_fault_sink faults;
    uint32_t step_count, slot_count;
    const struct pp_map_step *far_steps; /* in device memory; NULL for a short program */
    struct pp_map_array arrays[PP_MAP_MAX_PARAMETERS];
    union {
        struct pp_map_step near_steps[PP_MAP_NEAR_STEPS]; /* with their uniforms filled in */
        pp_u64 uniforms[PP_MAP_MAX_UNIFORMS];             /* for far steps */
    };
};

/* For PP_MAP_MANY_ITEMS or PP_MAP_FEW_ITEMS a thread. A block has up to PP_MAP_THREADS, and 4 bytes
 * of shared memory for each item and slot. */
PP_EXTERN_C const void *pp_map_kernel(unsigned thread_items);

#endif
