/* The tuning of formulas on the GPU. None of it changes a result. */
#ifndef PP_KERNELS_MAP_TUNING_H
#define PP_KERNELS_MAP_TUNING_H

enum {
    PP_MAP_THREADS = 128,
    PP_MAP_LEAST_BLOCKS = 5, /* a multiprocessor, which caps the registers */

    /* A thread's items. Many share the cost of decoding a step. Few serve where many would leave a
     * multiprocessor shared memory for under PP_MAP_LEAST_WARPS, or work for under
     * PP_MAP_FILLING_WARPS. */
    PP_MAP_MANY_ITEMS = 16,
    PP_MAP_FEW_ITEMS = 4,
    PP_MAP_LEAST_WARPS = 4,
    PP_MAP_FILLING_WARPS = 8,

    PP_MAP_LOADS_IN_FLIGHT = 4,   /* of a thread that loads item by item */
    PP_MAP_FETCH_SLOTS = 12,      /* columns are fetched ahead while no more slots are in use */
    PP_MAP_LEAST_FETCH_SLOTS = 4, /* or else into this many */
    PP_MAP_FETCH_COLUMNS = 8,     /* the most neighbours that one step fetches, within a sector */
    PP_MAP_SECTOR_BYTES = 32,
    PP_MAP_NEAR_STEPS = 128 /* a program this short travels in the kernel's arguments */
};

#endif
