/* The workloads again, with each of their calls open to faults. */
#include "tests/faults/attempt.h"

#undef MUST
#define MUST ATTEMPT

#include "tests/support/workload.c" /* NOLINT(bugprone-suspicious-include) */
