/* What the pool's workers do, seen from outside the library. */
#ifndef TESTS_WORKERS_H
#define TESTS_WORKERS_H

#include <parprim.h>
#include <signal.h>

/* The thread count of a new host context, were PARPRIM_THREADS unset. */
long default_threads(void);

struct lazy_scan {
    int threads;          /* that took part, the caller included */
    sigset_t worker_mask; /* the signals that one of the workers blocked */
};

/* Plans with all signals blocked, scans pages that a SIGSEGV handler commits, and checks the sums.
 * The handler holds each thread until `awaited` have come, so that they need not be quick. */
struct lazy_scan scan_lazy_pages(parprim_context *context, int awaited);

#endif
