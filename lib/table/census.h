/* A census bounds the number of distinct keys in a batch, so that a table grows with those and not
 * with the count. It inserts the keys into a set of its own: unlike the batch itself, that can be
 * cut into chunks, repeated and given up. An estimate from a sketch would be cheaper, but a sum
 * that overflowed on a wrong one could not be undone. */
#ifndef PP_TABLE_CENSUS_H
#define PP_TABLE_CENSUS_H

#include "lib/table/table.h"

/* Sets *bound to at least the batch's distinct keys, and at most 6 times those, in time linear in
 * its count. The first set has room for about `expected`, which is less than the count. It waits,
 * and may keep a small set as the table's `census` for the next batch. */
parprim_status pp_census_take(parprim_table *table, const struct pp_table_batch *batch,
                              size_t expected, size_t *bound, void *stream);

void pp_census_discard(parprim_table *table);

#endif
