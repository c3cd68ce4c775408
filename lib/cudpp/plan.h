/* A CUDPP plan: a context, a few of parprim's plans as its steps, and scratch between them. */
#ifndef CUDPP_PLAN_H
#define CUDPP_PLAN_H

#include "lib/cudpp/common.h"
#include "lib/cudpp/types.h"

enum { MAX_STEPS = 4 };
enum { VALUE_BYTES = 4 }; /* of a sort or a multisplit */

/* What a sort learns only from its call. */
struct sorting {
    unsigned value_bytes, key_bits, flags;
};

struct plan {
    CUDPPHandle handle;
    CUDPPConfiguration config; /* with 0 for all that the algorithm ignores */
    struct element element;
    CUDPPResult refusal; /* what every call gives, for a type or operator that cannot work */
    int device;
    parprim_context *context;

    bool is_built;
    size_t max_count, max_rows;
    struct sorting sorting;
    parprim_plan *steps[MAX_STEPS];
    size_t scratch_bytes;
    struct block memory; /* the scratch, then the workspace that the steps share */
    size_t held_bytes;

    /* These belong to the present owner, not to the cached plan. */
    bool has_library;
    size_t pitch;
    unsigned seed;
};

enum { ANY_TYPE = (1 << CUDPP_DATATYPE_INVALID) - 1 };

enum rows {
    NO_ROWS,
    ROWS_OF_ITEMS, /* the work is their product with the count */
    ROWS_ARE_BUCKETS
};

struct algorithm {
    /* Makes the steps for the plan's limits, and sets `scratch_bytes`. */
    CUDPPResult (*build)(struct plan *plan);
    unsigned types; /* a bit for each that works; none if the field is ignored */
    unsigned options;
    enum rows rows;
    bool uses_op;
    bool owns_workspaces; /* otherwise all steps have PARPRIM_EXTERNAL_WORKSPACE */
};

extern const struct algorithm scan_algorithm, segmented_scan_algorithm, compact_algorithm,
    reduce_algorithm, radix_sort_algorithm, merge_sort_algorithm, string_sort_algorithm,
    rand_algorithm, tridiagonal_algorithm, compress_algorithm, list_rank_algorithm, bwt_algorithm,
    mtf_algorithm, suffix_array_algorithm, multisplit_algorithm;

/* NULL if cudppPlan() does not take it. */
const struct algorithm *algorithm_of(CUDPPAlgorithm algorithm);

/* Makes a plan with the config, device and limits of `wanted`. */
CUDPPResult plan_create(struct plan **plan, const struct plan *wanted);
void plan_destroy(struct plan *plan);

CUDPPResult plan_find(struct plan **plan, CUDPPHandle handle, CUDPPAlgorithm algorithm);

/* Builds the plan again if it is too small, or `is_built` was cleared. */
CUDPPResult plan_fit(struct plan *plan, size_t count, size_t rows);

/* Both, for one row. */
CUDPPResult plan_enter(struct plan **plan, CUDPPHandle handle, CUDPPAlgorithm algorithm,
                       size_t count);

#endif
