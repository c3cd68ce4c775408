/* The CUDA back end's planners. See struct pp_backend. */
#ifndef PP_CUDA_PRIMITIVES_H
#define PP_CUDA_PRIMITIVES_H

#include "lib/scan.h"
#include "lib/sort.h"
#include "lib/table.h"

parprim_status pp_cuda_plan_scan(struct pp_scan_plan *plan);
parprim_status pp_cuda_plan_sort(struct pp_sort_plan *plan);
parprim_status pp_cuda_plan_table(parprim_table *table);

#endif
