/* Test Anything Protocol output, and the checks that feed it. Any thread may check. */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

#include <parprim.h>
#include <stdbool.h>

#define TAP_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

/* Starts a test point. The program bails out if it lasts longer than `seconds`. */
void tap_begin(const char *name, unsigned seconds);

/* Prints the test point's result. */
void tap_end(void);

/* Prints the plan and returns the program's exit status. */
int tap_finish(void);

/* Says what this thread is working on; it is printed with any failure. */
void tap_label(const char *format, ...) TAP_PRINTF(1);

void tap_note(const char *format, ...) TAP_PRINTF(1);

/* Marks the test point as skipped, unless it fails. The caller returns. */
void tap_skip(const char *reason);

/* Fails the test point, and carries on. Only its first few failures are printed. */
void tap_fail(const char *format, ...) TAP_PRINTF(1);

/* The number of failures in this test point so far. */
unsigned tap_failures(void);

/* Calls `body`, which may leave early through tap_abandon(). */
void tap_guard(void (*body)(void *), void *argument);

/* Fails the test point and leaves this thread's innermost tap_guard(), or else the process. */
_Noreturn void tap_abandon(const char *file, int line, const char *what, const char *why);

static inline bool tap_check(bool passed, const char *file, int line, const char *what)
{
    if (!passed)
        tap_fail("%s:%d: %s", file, line, what);
    return passed;
}

static inline void tap_require(bool passed, const char *file, int line, const char *what)
{
    if (!passed)
        tap_abandon(file, line, what, "false");
}

static inline void tap_must(parprim_status status, const char *file, int line, const char *call)
{
    if (status != PARPRIM_OK)
        tap_abandon(file, line, call, parprim_last_error());
}

bool tap_check_equal(uint64_t got, uint64_t expected, const char *file, int line, const char *what);

/* These carry on after a failure, and tell whether they passed. */
#define CHECK(condition) tap_check(condition, __FILE__, __LINE__, #condition)
#define CHECK_EQUAL(got, expected) tap_check_equal(got, expected, __FILE__, __LINE__, #got)

/* These abandon the test point. */
#define REQUIRE(condition) tap_require(condition, __FILE__, __LINE__, #condition)
#define MUST(call) tap_must(call, __FILE__, __LINE__, #call)

#endif
