/* Checks of calls that must fail. */
#ifndef TESTS_REFUSAL_H
#define TESTS_REFUSAL_H

#include "tests/support/array.h"

void check_failure(parprim_status got, parprim_status expected, const char *call, const char *word,
                   const char *file, int line);

/* The call gives `status`, and the message names the function and `word`, unless that is NULL. */
#define FAILS(call, status, word) check_failure(call, status, #call, word, __FILE__, __LINE__)
#define REFUSED(call, word) FAILS(call, PARPRIM_ERROR_ARGUMENT, word)
#define UNSUPPORTED(call, word) FAILS(call, PARPRIM_ERROR_UNSUPPORTED, word)

/* Stands in a handle before a call that must set it to NULL. */
void *stale_handle(void);

enum { REGION = 1024 };

/* Poisoned regions of REGION bytes, one after the other, for the arguments of refused calls.
 * EXPECT_UNTOUCHED(&regions.memory, NULL) shows that no call wrote to them. */
struct regions {
    struct array memory;
    char *a, *b, *c, *d;
};

struct regions make_regions(void);

void check_data_fault(const struct backend *backend, parprim_status got, const char *call,
                      const char *word, const char *file, int line);

/* The call, on the back end's stream, meets a data fault. That is reported once: on the CPU by the
 * call, and on a GPU by the wait after it. The message is checked as by FAILS. */
#define DATA_FAULT(backend, call, word)                                                            \
    check_data_fault(backend, call, #call, word, __FILE__, __LINE__)

#endif
