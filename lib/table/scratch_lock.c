/* Turns of calls that share scratch memory. */
#include "lib/table/scratch_lock.h"

#include <pthread.h>
#include <stdlib.h>

struct pp_turns {
    const parprim_context *context;
    pthread_mutex_t mutex;
    void *last_end;         /* an event */
    atomic_uint generation; /* of the process that the mutex is for */
};

parprim_status pp_turns_create(const parprim_context *context, struct pp_turns **turns)
{
    struct pp_turns *created = malloc(sizeof *created);
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the table");
    *created = (struct pp_turns){context, PTHREAD_MUTEX_INITIALIZER, NULL, pp_process_generation()};
    const parprim_status status = context->backend->event_create(&created->last_end);
    if (status == PARPRIM_OK)
        *turns = created;
    else
        free(created);
    return status;
}

void pp_turns_destroy(struct pp_turns *turns)
{
    if (!turns)
        return;
    pp_context_dispose(turns->context, turns->context->backend->event_destroy, turns->last_end);
    pthread_mutex_destroy(&turns->mutex);
    free(turns);
}

/* A fork may have copied the mutex while a thread that the child lacks held it. */
static void renew_after_fork(struct pp_turns *turns)
{
    pp_lock_contexts();
    if (turns->generation != pp_process_generation())
        turns->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    turns->generation = pp_process_generation();
    pp_unlock_contexts();
}

parprim_status pp_turn_begin(struct pp_turns *turns, const struct pp_call *call, void *stream)
{
    if (turns->generation != pp_process_generation())
        renew_after_fork(turns);
    pthread_mutex_lock(&turns->mutex);
    const parprim_status status =
        call->visit.is_captured ? PARPRIM_OK
                                : turns->context->backend->stream_wait(stream, turns->last_end);
    if (status != PARPRIM_OK)
        pthread_mutex_unlock(&turns->mutex);
    return status;
}

parprim_status pp_turn_end(struct pp_turns *turns, const struct pp_call *call, void *stream,
                           parprim_status status)
{
    if (status == PARPRIM_OK && !call->visit.is_captured)
        status = turns->context->backend->event_record(turns->last_end, stream);
    pthread_mutex_unlock(&turns->mutex);
    return status;
}
