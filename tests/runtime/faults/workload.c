/* The workloads again, with each of their calls open to faults. */
#include "tests/runtime/faults/attempt.h"

#undef MUST
#define MUST ATTEMPT

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "tests/support/workload.c"
#include "tests/coding/workloads.c"
#include "tests/elementwise/workloads.c"
#include "tests/linear/workloads.c"
#include "tests/reduce/workloads.c"
#include "tests/scan/workloads.c"
#include "tests/select/workloads.c"
#include "tests/sort/workloads.c"
#include "tests/table/workloads.c"
#include "tests/text/workloads.c"
/* NOLINTEND(bugprone-suspicious-include) */
