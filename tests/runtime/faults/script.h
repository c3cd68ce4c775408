/* What the sweeps run besides the workloads. */
#ifndef TESTS_SCRIPT_H
#define TESTS_SCRIPT_H

#include "tests/support/suite.h"

/* Attempts the calls that no workload makes. It leaves blocks and a stream to the context. */
void attempt_other_calls(parprim_context *context, void *stream);

/* Attempts to make and destroy a context for the device, an int, with those calls between. */
void attempt_context(void *device);

#endif
