/* The memory of a GPU's context: what it reaches, allocates, and shares with the host. */
#include "lib/cuda/memory.h"

#include "lib/cuda/device.h"
#include "lib/cuda/status.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A system call fails on an address at which a load would crash. */
static bool is_unmapped(const void *pointer)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    const bool unmapped = write(ends[1], pointer, 1) < 0 && errno == EFAULT;
    close(ends[0]);
    close(ends[1]);
    return unmapped;
}

/* Memory that a graph allocates is only an address until the graph runs. */
static parprim_status check_unknown(const char *name, const void *pointer)
{
    if (!is_unmapped(pointer))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s (%p) is pageable host memory, which the GPU cannot reach; allocate it "
                       "with parprim_alloc",
                       name, pointer);
    if (pp_gpu_runs_now())
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s (%p) is no memory; it was freed, or belongs to a graph that has not run",
                       name, pointer);
    return PARPRIM_OK;
}

parprim_status pp_gpu_check_reach(const parprim_context *context, const char *name,
                                  const void *pointer)
{
    struct cudaPointerAttributes attributes;
    PP_TRY(pp_cuda_status(cudaPointerGetAttributes(&attributes, pointer), "inspect a pointer"));
    const bool is_pageable = attributes.type == cudaMemoryTypeUnregistered;
    const bool is_host = is_pageable || attributes.type == cudaMemoryTypeHost;
    if ((is_host && pp_gpu_of(context)->reaches_pageable) ||
        (!is_pageable && attributes.devicePointer == pointer))
        return PARPRIM_OK;
    if (is_pageable)
        return check_unknown(name, pointer);
    if (attributes.devicePointer)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s (%p) is host memory that the GPU knows by another address; pass the one "
                       "from cudaHostGetDevicePointer, %p",
                       name, pointer, attributes.devicePointer);
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "%s (%p) is memory of device %d, which device %d cannot reach", name, pointer,
                   attributes.device, context->device);
}

parprim_status pp_gpu_allocate(void **pointer, size_t bytes, parprim_memory kind)
{
    static const char *const names[] = {"device", "pinned", "unified"};
    void *block = NULL;
    const cudaError_t error = kind == PARPRIM_MEMORY_DEVICE ? cudaMalloc(&block, bytes)
                              : kind == PARPRIM_MEMORY_PINNED
                                  ? cudaHostAlloc(&block, bytes, cudaHostAllocPortable)
                                  : cudaMallocManaged(&block, bytes, cudaMemAttachGlobal);
    if (error == cudaSuccess) {
        *pointer = block;
        return PARPRIM_OK;
    }
    char action[64];
    (void)snprintf(action, sizeof action, "allocate %zu bytes of %s memory", bytes, names[kind]);
    return pp_cuda_failure(error, action);
}

void pp_gpu_release(void *pointer, parprim_memory kind)
{
    if (kind == PARPRIM_MEMORY_PINNED)
        cudaFreeHost(pointer);
    else
        cudaFree(pointer);
}

/* A page of our own costs a page, and outlives a device reset; cudaHostAlloc()'s does neither. It
 * is a shared mapping so that a fork cannot give this process a copy in its place. */
static cudaError_t share_page(void **on_host, void **on_device)
{
    void *page =
        mmap(NULL, PP_SHARED_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    cudaError_t error = cudaHostRegister(page, PP_SHARED_PAGE_BYTES, cudaHostRegisterMapped);
    if (error == cudaSuccess) {
        error = cudaHostGetDevicePointer(on_device, page, 0);
        if (error != cudaSuccess)
            cudaHostUnregister(page);
    }
    if (error == cudaSuccess)
        *on_host = page;
    else
        munmap(page, PP_SHARED_PAGE_BYTES);
    return error;
}

parprim_status pp_gpu_share_page(void **on_host, void **on_device)
{
    return pp_cuda_status(share_page(on_host, on_device), "share host memory with the GPU");
}

static void unregister(void *page)
{
    cudaHostUnregister(page);
}

void pp_gpu_release_page(const parprim_context *context, void *on_host)
{
    pp_context_dispose(context, unregister, on_host);
    munmap(on_host, PP_SHARED_PAGE_BYTES);
}

/* cudaDeviceSynchronize() would end any graph capture on the device. Taking memory from the GPU
 * waits just the same, and leaves captures alone. */
bool pp_gpu_drain(void)
{
    void *on_host = NULL, *on_device = NULL;
    if (share_page(&on_host, &on_device) == cudaSuccess) {
        unregister(on_host);
        munmap(on_host, PP_SHARED_PAGE_BYTES);
        return true;
    }
    /* After any other failure nothing runs any more, so memory can still be handed back. */
    const cudaError_t error = cudaDeviceSynchronize();
    return error != cudaErrorCudartUnloading && error != cudaErrorStreamCaptureUnsupported;
}
