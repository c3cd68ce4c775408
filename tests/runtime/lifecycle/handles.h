/* One of everything that a program can hold. */
#ifndef TESTS_HANDLES_H
#define TESTS_HANDLES_H

#include "tests/support/workload.h"

struct handles {
    struct backend backend;
    parprim_event *event;
    struct job *jobs; /* one for each workload */
};

/* Makes a context, and plans and loads every workload with `count` items. */
struct handles handles_create(const struct backend *backend, size_t count);

/* Queues every workload, and does not wait. */
void handles_run(const struct handles *handles);

void handles_verify(struct handles *handles, uint64_t seed);

/* Checks that calls fail with PARPRIM_ERROR_DEVICE and a message that has `word`. */
void handles_expect_lost(const struct handles *handles, const char *word);

/* Gives some memory back by hand, and leaves the rest to the last handle. */
void handles_destroy(struct handles *handles);

#endif
