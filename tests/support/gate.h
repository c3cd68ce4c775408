/* Blocking a stream, for the programs that call CUDA themselves. */
#ifndef TESTS_GATE_H
#define TESTS_GATE_H

#include "tests/support/own_cuda.h"
#include "tests/support/suite.h"

#include <stdatomic.h>

/* Holds a stream back until it is opened, or until `seconds` pass, so that a call that waits for
 * the stream fails the case rather than hanging. It is static as it may outlive a failed case. */
static struct {
    atomic_bool open, passed;
    _Atomic double deadline;
} gate;

static inline void CUDART_CB wait_at_gate(void *unused)
{
    (void)unused;
    while (!gate.open && seconds_now() < gate.deadline)
        sleep_milliseconds(1);
    gate.passed = true;
}

static inline void close_gate(void *stream, double seconds)
{
    gate.open = gate.passed = false;
    gate.deadline = seconds_now() + seconds;
    MUST_CUDA(cudaLaunchHostFunc(stream, wait_at_gate, NULL));
}

#endif
