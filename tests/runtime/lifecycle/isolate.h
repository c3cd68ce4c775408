/* Cases in forked children, of a parent that never calls the library. So each case sees the
 * library's first use and the end of the process, and valgrind follows it. */
#ifndef TESTS_ISOLATE_H
#define TESTS_ISOLATE_H

#include "tests/support/runner.h"

enum { POOL_WORKERS = 2 }; /* in every isolated case */

/* Runs `body` in a forked child. The case fails if the child fails, or prints anything. */
bool in_child(void (*body)(void *), void *argument);

/* Like run_suite(), but a case's back end has no context or stream yet, and it ends by exit(). */
int run_isolated(int argc, char **argv);

/* tap_skip() for the child of an isolated case. `reason` is a literal. */
void skip_isolated(const char *reason);

/* The back end with a new context, which the caller destroys, and a stream of that. */
struct backend with_new_context(const struct backend *backend);

/* Zeroed memory that later children share with this process. */
void *shared_alloc(size_t bytes);

#endif
