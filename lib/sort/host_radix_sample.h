/* What the radix sort learns from a random sample of a run's keys. A sample that misleads costs
 * time, within the bounds that host_radix.c sets, and changes no result. */
#ifndef PP_SORT_HOST_RADIX_SAMPLE_H
#define PP_SORT_HOST_RADIX_SAMPLE_H

#include "lib/sort/host_radix.h"

/* Chooses enough of the run's leading bits to leave few ties. */
struct pp_leaf_digits pp_choose_leaf_digits(const struct pp_radix *radix, const struct pp_run *run);

/* False, with no splitters, if splits by bits would bring the run down to leaves as quickly. */
bool pp_choose_splitters(const struct pp_radix *radix, const struct pp_run *run, size_t threads,
                         struct pp_splitters *splitters);

#endif
