/* Chooses, skips, times and reports cases, by the settings of doc/testing.md. */
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include "tests/support/suite.h"

#if defined(__has_feature)
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_THREAD__) || HAS_FEATURE(thread_sanitizer)
#define THREAD_SANITIZED 1
#else
#define THREAD_SANITIZED 0
#endif

/* One run of a case. Its back end has no context or stream yet. */
struct test_point {
    const struct test_case *test;
    struct backend backend;
    const char *simd; /* NULL for the usual instruction set */
};

/* Passes each test point that is not skipped to `run`, and returns the program's exit status. */
int run_points(int argc, char **argv, void (*run)(void *point));

bool requires_gpu(void);

#endif
