/* The workloads again, with each of their calls open to faults. */
#include "tests/runtime/faults/attempt.h"

#undef MUST
#define MUST ATTEMPT

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "tests/support/workload.c"
#include "tests/support/workload_coding.c"
#include "tests/support/workload_elementwise.c"
#include "tests/support/workload_linear.c"
#include "tests/support/workload_reduce.c"
#include "tests/support/workload_segmented.c"
#include "tests/support/workload_select.c"
#include "tests/support/workload_sort.c"
#include "tests/support/workload_table.c"
#include "tests/support/workload_text.c"
/* NOLINTEND(bugprone-suspicious-include) */
