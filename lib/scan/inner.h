/* What other families may build on: a plain sum, and the scan by key that reduce by key is. */
#ifndef PP_SCAN_INNER_H
#define PP_SCAN_INNER_H

#include "lib/scan/scan.h"

parprim_status pp_plan_inner_sum(parprim_plan *outer, struct pp_scan_plan **inner,
                                 parprim_type type, size_t max_count, unsigned flags);

/* A scan by key that writes only the last output of each run, beside the run's first key. */
parprim_status pp_plan_run_totals(struct pp_call *call, parprim_context *context,
                                  parprim_plan **plan, parprim_type key, parprim_type out,
                                  parprim_type in, parprim_op op, size_t max_count, unsigned flags);
parprim_status pp_run_totals(struct pp_call *call, parprim_plan *plan, void *keys_out, void *out,
                             uint64_t *count_out, const void *keys, const void *in, size_t count,
                             void *stream);

#endif
