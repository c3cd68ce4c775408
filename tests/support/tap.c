/* Test Anything Protocol output. */
#include "tests/support/tap.h"

#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = 512, FAILURES_SHOWN = 3 };

static unsigned points, failed_points;
static char point_name[TEXT_BYTES];
static char skip_reason[TEXT_BYTES];
static char timeout_line[2 * TEXT_BYTES];
static atomic_uint failures;
static _Thread_local char label[TEXT_BYTES];
static _Thread_local jmp_buf *escape;

static void time_out(int signal_number)
{
    (void)signal_number;
    _exit(write(STDOUT_FILENO, timeout_line, strlen(timeout_line)) < 0 ? 2 : 1);
}

void tap_begin(const char *name, unsigned seconds)
{
    (void)snprintf(point_name, sizeof point_name, "%s", name);
    (void)snprintf(timeout_line, sizeof timeout_line, "Bail out! Over %u s in %s\n", seconds, name);
    skip_reason[0] = label[0] = '\0';
    failures = 0;
    (void)signal(SIGALRM, time_out);
    alarm(seconds);
}

void tap_end(void)
{
    if (failures > FAILURES_SHOWN)
        tap_note("and %u more failures", failures - FAILURES_SHOWN);
    failed_points += failures > 0;
    printf("%s %u - %s", failures ? "not ok" : "ok", ++points, point_name);
    if (skip_reason[0] && !failures)
        printf(" # SKIP %s", skip_reason);
    printf("\n");
    (void)fflush(stdout);
}

int tap_finish(void)
{
    printf("1..%u%s\n", points, points ? "" : " # SKIP no case was selected");
    (void)fflush(stdout);
    return failed_points ? EXIT_FAILURE : EXIT_SUCCESS;
}

void tap_label(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label, sizeof label, format, arguments);
    va_end(arguments);
}

void tap_note(const char *format, ...)
{
    char text[3 * TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("# %s\n", text);
    (void)fflush(stdout);
}

void tap_skip(const char *reason)
{
    (void)snprintf(skip_reason, sizeof skip_reason, "%s", reason);
}

void tap_fail(const char *format, ...)
{
    if (failures++ >= FAILURES_SHOWN)
        return;
    char text[2 * TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tap_note("%s%s%s", label, label[0] ? ": " : "", text);
}

unsigned tap_failures(void)
{
    return failures;
}

void tap_guard(void (*body)(void *), void *argument)
{
    jmp_buf here;
    jmp_buf *outer = escape;
    escape = &here;
    if (setjmp(here) == 0)
        body(argument);
    escape = outer;
}

void tap_abandon(const char *file, int line, const char *what, const char *why)
{
    tap_fail("%s:%d: %s: %s", file, line, what, why);
    if (escape)
        longjmp(*escape, 1);
    _exit(EXIT_FAILURE);
}

bool tap_check_equal(uint64_t got, uint64_t expected, const char *file, int line, const char *what)
{
    if (got != expected)
        tap_fail("%s:%d: %s is %" PRIu64 " (0x%" PRIx64 "), expected %" PRIu64 " (0x%" PRIx64 ")",
                 file, line, what, got, got, expected, expected);
    return got == expected;
}
