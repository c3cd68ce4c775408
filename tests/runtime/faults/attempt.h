/* Calls of the library during which one planted fault may strike. For one thread. */
#ifndef TESTS_ATTEMPT_H
#define TESTS_ATTEMPT_H

#include "tests/support/suite.h"

/* Like MUST. But if the fault strikes, the call must fail cleanly, and is then made again. */
#define ATTEMPT(call)                                                                              \
    do                                                                                             \
        attempt_begin(#call);                                                                      \
    while (!attempt_end(call))

/* Set while the attempts are batches that a growing table must wait for. */
extern bool batches_grow;

void attempt_begin(const char *call);
bool attempt_end(parprim_status status);

/* Run `script` with the fault at its first point, then at its second, and so on until it has no
 * more. The second gives each round a forked child, in which the library may be unused so far. */
void sweep(void (*script)(void *), void *argument);
void sweep_in_children(void (*script)(void *), void *argument);

/* The rest is for the code that stands between the library and the system. */

/* The call under way, or NULL outside ATTEMPT. */
const char *attempted_call(void);

/* Whether that call is one that must not allocate, load or wait. */
bool in_run(void);
void forbid_in_run(const char *function);

/* A point where the fault may strike. `status` is what the call must then give. */
bool fault_strikes(const char *function, parprim_status status);
bool fault_struck_in_call(void);

/* What the library holds. A failed call and a whole script must leave the counts as they were. */
enum holding { HOST_BLOCKS, PRIMARY_CONTEXTS, DEVICE_OBJECTS, THREADS, HOLDINGS };
extern long held[HOLDINGS];

/* Optional: further checks after each call. */
extern void (*after_attempt)(void);

#endif
