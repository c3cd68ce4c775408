/* Lets calls that share scratch memory come from any threads and streams: they take turns, on the
 * host by a mutex and on the device by an event. */
#ifndef PP_TABLE_SCRATCH_LOCK_H
#define PP_TABLE_SCRATCH_LOCK_H

#include "lib/core/call.h"

struct pp_turns;

/* Within a call that has entered the context, which must outlive the turns. Destroying
 * NULL does nothing. */
parprim_status pp_turns_create(const parprim_context *context, struct pp_turns **turns);
void pp_turns_destroy(struct pp_turns *turns);

/* Work that `call` queues between these two comes after that of all earlier turns. A graph runs
 * when its owner launches it, so captured work takes its turn on the host alone. Only a turn that
 * began must end; that gives `status`, unless it fails itself. */
parprim_status pp_turn_begin(struct pp_turns *turns, const struct pp_call *call, void *stream);
parprim_status pp_turn_end(struct pp_turns *turns, const struct pp_call *call, void *stream,
                           parprim_status status);

#endif
