/* The GPU's sort of long arrays of 16-bit keys alone. See kernels/sort/counting_sort.h. */
#ifndef PP_SORT_CUDA_COUNTING_SORT_H
#define PP_SORT_CUDA_COUNTING_SORT_H

#include "kernels/sort/counting_sort.h"
#include "lib/cuda/kernel.h"
#include "lib/sort/sort.h"

struct pp_counting_sort {
    struct pp_kernel count, list_runs, fill;
    unsigned part_bits;
};

static inline bool pp_counting_sort_takes(const struct pp_sort_spec *spec)
{
    return pp_types[spec->key].bytes == 2 && spec->end_bit - spec->begin_bit == 16 &&
           spec->value_bytes == 0 && spec->form == PP_ARRAY;
}

/* Also sets the plan's workspace. A block has room for `most_counters`. */
parprim_status pp_plan_counting_sort(struct pp_counting_sort *sort, parprim_plan *plan,
                                     size_t most_counters);

parprim_status pp_run_counting_sort(const struct pp_counting_sort *sort,
                                    const struct pp_sort_plan *plan,
                                    const struct pp_sort_arrays *arrays, size_t count,
                                    void *stream);

#endif
