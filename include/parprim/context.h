/* Contexts. A context stands for one GPU or for the CPU, and is safe to share among threads.
 * No call changes the CUDA context that is current on the calling thread. */
#ifndef PARPRIM_CONTEXT_H
#define PARPRIM_CONTEXT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* The CPU. A *host context* never loads or starts the CUDA driver, and works in a forked child.
     * All of them share one pool of threads, sized by affinity and CPU quota. The environment
     * variable PARPRIM_THREADS can lower that. */
    PARPRIM_DEVICE_HOST = -1,
    /* The thread's current CUDA device, or the CPU if this build has no CUDA or no driver or GPU
     * is visible. A GPU that is visible but unusable is an error, because the caller may hold
     * device pointers. The environment variable PARPRIM_DEVICE, "host" or an ordinal, overrides
     * this choice and no other. */
    PARPRIM_DEVICE_AUTO = -2
};

/* The device that PARPRIM_DEVICE_AUTO stands for now, on this thread: a CUDA ordinal or
 * PARPRIM_DEVICE_HOST. It may start the driver, but makes no context. */
PARPRIM_API parprim_status parprim_auto_device(int *device);

/* Creates a context on `device`: a CUDA ordinal or one of the two values above. On a GPU it works
 * in the device's primary CUDA context, as the CUDA runtime does.
 * Like every call that makes a handle, it sets the handle to NULL when it fails. */
PARPRIM_API parprim_status parprim_context_create(parprim_context **context, int device);

/* Releases the handle; NULL succeeds. The context itself lives on until its last plan, table and
 * event are destroyed too. Until then those stay usable, and so do its memory and streams. At that
 * point it frees any memory and streams that are left.
 *
 * Handles may be destroyed in any order and from any thread. After cudaDeviceReset(), or at exit
 * once CUDA has shut down, destroying frees only host memory, and succeeds. */
PARPRIM_API parprim_status parprim_context_destroy(parprim_context *context);

/* PARPRIM_ERROR_DEVICE if the context can no longer use its GPU, after a device reset or in a
 * forked child. Never waits. */
PARPRIM_API parprim_status parprim_context_check(const parprim_context *context);

/* The context's CUDA ordinal, or PARPRIM_DEVICE_HOST. */
PARPRIM_API parprim_status parprim_context_device(const parprim_context *context, int *device);

/* One line for people: the device and, if PARPRIM_DEVICE_AUTO took the CPU, why. The text lives as
 * long as the context, and its wording may change. */
PARPRIM_API parprim_status parprim_context_describe(const parprim_context *context,
                                                    const char **text);

/* For libraries built on parprim: copies `text`, cut short if need be, to this thread's
 * parprim_last_error(). NULL empties that. */
PARPRIM_API void parprim_set_last_error(const char *text);

#ifdef __cplusplus
}
#endif

#endif
