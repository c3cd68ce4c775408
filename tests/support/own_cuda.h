/* For the programs that call CUDA themselves, as an application does. */
#ifndef TESTS_OWN_CUDA_H
#define TESTS_OWN_CUDA_H

#include "tests/support/tap.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

static inline void must_cuda(cudaError_t error, const char *file, int line, const char *call)
{
    if (error != cudaSuccess)
        tap_abandon(file, line, call, cudaGetErrorName(error));
}

#define MUST_CUDA(call) must_cuda(call, __FILE__, __LINE__, #call)

/* Global mode makes the capture fail on any allocation, wait or use of the default stream. */
static inline void begin_capture(void *stream)
{
    MUST_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

static inline cudaGraphExec_t end_capture(void *stream)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    MUST_CUDA(cudaStreamEndCapture(stream, &graph));
    MUST_CUDA(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    MUST_CUDA(cudaGraphDestroy(graph));
    return executable;
}

union driver_call {
    void *symbol;
    int (*get_current)(void **context);
    int (*create)(void **context, unsigned flags, int device);
    int (*destroy)(void *context);
};

/* The versioned names mean the same under every toolkit. */
static inline union driver_call driver_call(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    REQUIRE(driver != NULL);
    const union driver_call call = {dlsym(driver, name)};
    dlclose(driver);
    REQUIRE(call.symbol != NULL);
    return call;
}

/* Makes a context that is not the device's primary one, and leaves it current. */
static inline void *create_own_context(int device)
{
    void *context = NULL;
    const union driver_call call = driver_call("cuCtxCreate_v2");
    REQUIRE(call.create && call.create(&context, 0, device) == 0);
    return context;
}

static inline void destroy_own_context(void *context)
{
    const union driver_call call = driver_call("cuCtxDestroy_v2");
    REQUIRE(call.destroy && call.destroy(context) == 0);
}

/* Asking the runtime would make a context current, so this asks the driver. */
static inline void *current_cuda_context(void)
{
    void *context = NULL;
    const union driver_call call = driver_call("cuCtxGetCurrent");
    REQUIRE(call.get_current && call.get_current(&context) == 0);
    return context;
}

#endif
