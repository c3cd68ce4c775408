/* A table's scratch memory, when the caller lends it. */
#ifndef PP_TABLE_WORKSPACE_H
#define PP_TABLE_WORKSPACE_H

#include "lib/table/table.h"

/* Does nothing to a table that owns its scratch memory. */
void pp_table_lend(parprim_table *table, struct pp_table_loan loan);

/* pp_plan_check_arrays(), for a call that uses the scratch memory unless `count` is 0: that is
 * there, and apart from the arrays and the count source. */
parprim_status pp_table_check_batch(const parprim_table *table, size_t count,
                                    const struct pp_array *arrays, size_t length);

#endif
