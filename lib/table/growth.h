/* The growth of tables made with PARPRIM_TABLE_GROW. */
#ifndef PP_TABLE_GROWTH_H
#define PP_TABLE_GROWTH_H

#include "lib/table/table.h"

/* Sees that the batch fits, and may lower its count to that of the count source. It waits and
 * allocates only if `size_bound` cannot rule an overflow out. A failure leaves the table as it was.
 */
parprim_status pp_table_make_room(parprim_table *table, struct pp_table_batch *batch, void *stream);

#endif
