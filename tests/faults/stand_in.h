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
};

extern struct stand_in {
    /* The machine, which a case may change. */
    int driver_version; /* 0 for no driver */
    int device_count;
    int major;
    const char *missing_symbol;
    cudaError_t start_error, load_error, wait_error;
    bool runtime_unloaded, driver_unloaded;
    void (*while_starting)(void);

    /* The application. */
    CUcontext current;
    void *stream; /* the one that it gives to its calls */

    unsigned long calls, launches;
    struct CUctx_st devices[STAND_IN_DEVICES];
} stand_in;

/* As the application: makes the context current, and has each attempt check that it stays so. */
void stand_in_select(CUcontext context);

/* As the application: retains a primary context. */
CUcontext stand_in_retain(int ordinal);

/* As cudaDeviceReset(). Later objects get the addresses of the lost ones. */
void stand_in_reset(int ordinal);

/* Between the stand-in's runtime and driver: frees all that a device holds. */
void stand_in_wipe(const struct CUctx_st *device);

#endif
