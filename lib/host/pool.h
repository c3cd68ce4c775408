/* The one thread pool that all host contexts share. */
#ifndef PP_HOST_POOL_H
#define PP_HOST_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Every host context holds a reference, and the last release joins the workers.
 * Retaining starts no thread, and fails only for lack of memory. */
bool pp_pool_retain(void);
void pp_pool_release(void);

/* How many threads the process can run at once, by its affinity masks and its CPU quota. The pool
 * keeps to the quota found here, so every new context asks. */
size_t pp_pool_count_processors(void);

/* Starts the workers that a job of `threads` lacks, as far as the system allows, and gives all
 * workers the processors that the process has now. */
void pp_pool_prepare(size_t threads);

/* `thread` is an index below the job's `threads`, for per-thread memory: no two tasks of a job have
 * the same one at once. */
typedef void pp_task(void *job, size_t task, size_t thread);

/* Runs tasks 0 to `tasks` - 1, in the default floating-point mode, on the calling thread and up to
 * `threads` - 1 idle workers. Tasks start in order, so one may wait for an earlier one, but never
 * for a later one: the caller may be alone. */
void pp_parallel(size_t threads, size_t tasks, pp_task *run, void *job);

/* A ticket lock whose tickets are the task numbers. Every task of a job takes it once, so they
 * update a running total in order. Starts zeroed. */
struct pp_ticket_lock {
    atomic_size_t turn;
    atomic_size_t sleepers;
};

void pp_ticket_wait(struct pp_ticket_lock *lock, size_t task);
void pp_ticket_release(struct pp_ticket_lock *lock);

#endif
