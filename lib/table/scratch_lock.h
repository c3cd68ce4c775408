/* Serialises calls that share scratch memory, from any threads and streams: on the host by a mutex,
 * and on the device by an event. */
#ifndef PP_TABLE_SCRATCH_LOCK_H
#define PP_TABLE_SCRATCH_LOCK_H

#include "lib/core/call.h"

struct pp_scratch_lock;

/* Within a call that has entered the context, which must outlive the lock. NULL may be
 * destroyed. */
parprim_status pp_scratch_lock_create(const parprim_context *context,
                                      struct pp_scratch_lock **lock);
void pp_scratch_lock_destroy(struct pp_scratch_lock *lock);

/* Work that `call` queues between these two runs after that of all earlier holders. A graph runs
 * when its owner launches it, so captured work takes only the mutex. Release only after a
 * successful acquire; it returns `status`, unless it fails itself. */
parprim_status pp_scratch_acquire(struct pp_scratch_lock *lock, const struct pp_call *call,
                                  void *stream);
parprim_status pp_scratch_release(struct pp_scratch_lock *lock, const struct pp_call *call,
                                  void *stream, parprim_status status);

#endif
