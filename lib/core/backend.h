/* What a back end provides. A context holds one of these tables, chosen when it is created.
 *
 * The entry points check every argument first, and call everything here except `open`, `close`
 * and `release_page` between `enter` and `leave`. A function that fails says why through pp_fail().
 */
#ifndef PP_CORE_BACKEND_H
#define PP_CORE_BACKEND_H

#include "lib/core/planners.h"

enum {
    PP_ALIGNMENT = 256, /* of every allocation */
    PP_SHARED_PAGE_BYTES = 4096
};

/* A thread's stay on a device, from `enter` to `leave`. It starts as all zeros, which every call
 * pays for, so it is packed. */
struct pp_visit {
    /* Set by `use_stream`. */
    const void *stream_identity; /* equal for two handles only if they name one stream */
    bool has_stream;
    bool is_captured; /* work goes into a graph, and does not run now */

    bool only_queues; /* set beforehand by a call that neither allocates nor waits, to save time */

    /* What `leave` must restore. */
    bool left_own_context; /* `previous_context` is another one of this device */
    bool is_bridged;
    uint8_t previous_capture_mode;
    void *previous_context;
};

struct pp_backend {
    /* Whether work may go on after the call that queued it has returned. */
    bool is_asynchronous;

    /* Sets the context's `state` and `description` for its `device`. */
    parprim_status (*open)(parprim_context *context);
    void (*close)(parprim_context *context);

    /* Makes the device current on this thread, until `leave`. */
    parprim_status (*enter)(const parprim_context *context, struct pp_visit *visit);
    /* Comes before any work on the caller's stream, at most once a visit. */
    parprim_status (*use_stream)(const parprim_context *context, struct pp_visit *visit,
                                 void *stream);
    parprim_status (*leave)(const parprim_context *context, struct pp_visit *visit);

    /* Waits for all work on the device. False if it cannot, so that no memory may go back. */
    bool (*drain)(void);

    /* Refuses memory that the device cannot reach. `name` is the argument's. */
    parprim_status (*check_reach)(const parprim_context *context, const char *name,
                                  const void *pointer);

    /* `bytes` is never 0. */
    parprim_status (*allocate)(void **pointer, size_t bytes, parprim_memory kind);
    void (*release)(void *pointer, parprim_memory kind); /* first waits, like `drain` */
    parprim_status (*copy)(void *to, const void *from, size_t bytes, void *stream);

    /* Host memory that the device can store to. It stays readable if the device is lost, and is
     * released without entering. */
    parprim_status (*share_page)(void **on_host, void **on_device);
    void (*release_page)(const parprim_context *context, void *on_host);

    /* Streams are distinct and never NULL. */
    parprim_status (*stream_create)(void **stream);
    void (*stream_destroy)(void *stream);
    parprim_status (*stream_synchronize)(void *stream);
    parprim_status (*stream_wait)(void *stream, void *event);

    parprim_status (*event_create)(void **event);
    void (*event_destroy)(void *event);
    parprim_status (*event_record)(void *event, void *stream);
    parprim_status (*event_synchronize)(void *event);
    parprim_status (*event_elapsed)(void *start, void *end, double *seconds);

#define PP_PLANNER_MEMBER(name, plan_tag) parprim_status (*plan_##name)(struct plan_tag *);
    PP_PLANNERS(PP_PLANNER_MEMBER)

    /* Whether its sort moves values of this width itself. True for 0, 4 and 8. */
    bool (*sort_carries)(size_t value_bytes);
};

extern const struct pp_backend pp_host_backend;
extern const struct pp_backend pp_cuda_backend;

#endif
