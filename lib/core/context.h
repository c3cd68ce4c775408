/* The inside of a context. */
#ifndef PP_CORE_CONTEXT_H
#define PP_CORE_CONTEXT_H

#include "lib/core/backend.h"
#include "lib/core/error.h"

#include <stdatomic.h>

/* Both callbacks are NULL for the back end's own allocator. */
struct pp_allocator {
    parprim_allocate_fn allocate;
    parprim_release_fn release;
    void *user;
};

/* Every handle begins with one of these, as a uint64_t. Callers from other languages have no
 * compiler to tell them that they passed the wrong handle, or its address. */
enum pp_tag { PP_CONTEXT_TAG = 0x70617270, PP_EVENT_TAG, PP_PLAN_TAG, PP_TABLE_TAG };

struct parprim_context {
    uint64_t tag;
    const struct pp_backend *backend;
    int device;
    void *state; /* the back end's */
    char description[PP_MESSAGE_BYTES + 64];

    atomic_size_t references; /* the user's handle, and every plan, table and event */

    /* Guarded by pp_lock_contexts(). */
    parprim_context *next; /* in the list of all */
    struct pp_allocator allocator;
    void *blocks;  /* registry of what parprim_alloc() gave */
    void *streams; /* registry of what parprim_stream_create() gave */
    _Atomic(struct pp_watch_page *) watch_pages;
};

void pp_context_retain(parprim_context *context);

/* The last reference closes the back end, so no call may still be in the context. */
void pp_context_release(parprim_context *context);

/* Destroys a stream or event of the back end, unless it went with the device. */
void pp_context_dispose(const parprim_context *context, void (*destroy)(void *), void *resource);

/* Fails if the context has lost its device. */
parprim_status pp_context_check(const parprim_context *context);

/* Waits for all work on the device. False if the device is lost. */
bool pp_context_drain(const parprim_context *context);

/* Never 0, and in a forked child never what it was in the parent. */
unsigned pp_process_generation(void);

/* One lock for all contexts, so that a fork can take it and never copies it held. */
void pp_lock_contexts(void);
void pp_unlock_contexts(void);

#endif
