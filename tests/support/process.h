/* Fresh processes, and what a process uses. A child is this program again, started in a role. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int report; /* a descriptor */
};

/* `setting`, "NAME=value" or NULL, overrides the child's environment. */
struct child child_start(const char *role, const char *setting);

/* Waits, and reads the child's report. A child that failed fails the case. */
bool child_finish(struct child child, void *report, size_t bytes);

/* In a child, starts its time limit and returns its role; otherwise NULL. */
const char *child_role(int argc, char **argv);

/* Sends the report, and returns the child's exit status. */
int child_report(const void *report, size_t bytes);

long thread_count(void);
void expect_thread_count(long expected);
bool is_mapped(const char *library);

#endif
