/* The lock on a table's scratch memory. */
#include "lib/table/scratch_lock.h"

#include <pthread.h>
#include <stdlib.h>

struct pp_scratch_lock {
    const parprim_context *context;
    pthread_mutex_t mutex;
    void *last_end;         /* an event */
    atomic_uint generation; /* of the process that the mutex is for */
};

parprim_status pp_scratch_lock_create(const parprim_context *context, struct pp_scratch_lock **lock)
{
    struct pp_scratch_lock *created = malloc(sizeof *created);
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the table");
    *created =
        (struct pp_scratch_lock){context, PTHREAD_MUTEX_INITIALIZER, NULL, pp_process_generation()};
    const parprim_status status = context->backend->event_create(&created->last_end);
    if (status == PARPRIM_OK)
        *lock = created;
    else
        free(created);
    return status;
}

void pp_scratch_lock_destroy(struct pp_scratch_lock *lock)
{
    if (!lock)
        return;
    pp_context_dispose(lock->context, lock->context->backend->event_destroy, lock->last_end);
    pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

/* A fork may have copied the mutex while a thread that the child lacks held it. */
static void renew_after_fork(struct pp_scratch_lock *lock)
{
    pp_lock_contexts();
    if (lock->generation != pp_process_generation())
        lock->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    lock->generation = pp_process_generation();
    pp_unlock_contexts();
}

parprim_status pp_scratch_acquire(struct pp_scratch_lock *lock, const struct pp_call *call,
                                  void *stream)
{
    if (lock->generation != pp_process_generation())
        renew_after_fork(lock);
    pthread_mutex_lock(&lock->mutex);
    const parprim_status status = call->visit.is_captured
                                      ? PARPRIM_OK
                                      : lock->context->backend->stream_wait(stream, lock->last_end);
    if (status != PARPRIM_OK)
        pthread_mutex_unlock(&lock->mutex);
    return status;
}

parprim_status pp_scratch_release(struct pp_scratch_lock *lock, const struct pp_call *call,
                                  void *stream, parprim_status status)
{
    if (status == PARPRIM_OK && !call->visit.is_captured)
        status = lock->context->backend->event_record(lock->last_end, stream);
    pthread_mutex_unlock(&lock->mutex);
    return status;
}
