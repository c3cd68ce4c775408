/* A stand-in for cudart and libcuda, with two devices. It runs no kernel and moves no data: it
 * keeps books, and fails the case when the library breaks a rule of its life cycle. For one thread.
 */
#ifndef TESTS_STAND_IN_H
#define TESTS_STAND_IN_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

enum { STAND_IN_DEVICES = 2 };

/* A device and its primary context, or else a context of the application's own. */
struct CUctx_st {
    int ordinal;
    unsigned long long id; /* 0 while inactive */
    long references;
    unsigned activations;
    bool default_stream_busy, other_stream_busy;
    /* How much its default stream was given, and how much of another context's that waits for. */
    unsigned long queued, awaited;
};

enum stand_in_capture { NO_CAPTURE, ON_NON_BLOCKING_STREAM, ON_BLOCKING_STREAM };

extern struct stand_in {
    /* The machine, which a case may change. */
    int driver_version; /* 0 for no driver */
    int device_count;
    int major;
    const char *missing_symbol;
    cudaError_t start_error, load_error, register_error;
    bool runtime_unloaded, driver_unloaded;
    bool driver_is_listed;       /* among the process's libraries */
    size_t pinned_address_shift; /* from the host's address of pinned memory to the device's */
    void (*while_starting)(void);
    void (*on_launch)(const void *arguments);

    /* The application. */
    CUcontext current;
    void *stream;                        /* the one that it gives to its calls */
    void *capturing_stream;              /* on this thread */
    void *own_stream;                    /* of a context of its own, and otherwise unknown */
    enum stand_in_capture other_capture; /* by another thread, in global mode */
    CUstreamCaptureMode capture_mode;

    unsigned long calls, launches;
    struct CUctx_st devices[STAND_IN_DEVICES];
} stand_in;

/* As the application: makes the context current, and has each attempt check that it stays so. */
void stand_in_select(CUcontext context);

/* As the application: retains a primary context. */
CUcontext stand_in_retain(int ordinal);

/* As cudaDeviceReset(). Later objects get the addresses of the lost ones. */
void stand_in_reset(int ordinal);

/* As cudaMallocAsync() during capture: an address that is no memory yet. */
void *stand_in_graph_memory(void);

/* The rest is between the stand-in's runtime and driver. */

/* Frees all that a device holds. */
void stand_in_wipe(const struct CUctx_st *device);

bool stand_in_is_device_memory(const void *pointer);

/* Notes work on the current context's default stream. */
void stand_in_queue_on_default(const char *function);

#endif
