/* The stand-in's cudart. Memory, streams and events are numbers that nothing dereferences. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/stand_in.h"

#include <string.h>

enum kind { FREE, MEMORY, PINNED_MEMORY, REGISTERED_PAGE, STREAM, EVENT, KERNEL };

static struct object {
    enum kind kind;
    const struct CUctx_st *device;
    size_t bytes;
    const void *kernel, *page;
} objects[1024];

/* Each object has a range of addresses, above any that a process can map. */
#define FIRST_ADDRESS ((uintptr_t)1 << 60)
#define RANGE_BYTES ((uintptr_t)1 << 40)

static struct object *object_at(const void *pointer)
{
    const uintptr_t index = ((uintptr_t)pointer - FIRST_ADDRESS) / RANGE_BYTES;
    return index < LENGTH(objects) ? &objects[index] : NULL;
}

static void *add(struct object object)
{
    size_t index = 0;
    while (objects[index].kind != FREE)
        REQUIRE(++index < LENGTH(objects));
    object.device = stand_in.current;
    objects[index] = object;
    held[DEVICE_OBJECTS] += object.kind != KERNEL;
    return (void *)(FIRST_ADDRESS + index * RANGE_BYTES);
}

static void forget(struct object *object)
{
    held[DEVICE_OBJECTS] -= object->kind != KERNEL;
    *object = (struct object){.kind = FREE};
}

void stand_in_wipe(const struct CUctx_st *device)
{
    for (size_t i = 0; i < LENGTH(objects); i++)
        if (objects[i].device == device)
            forget(&objects[i]);
}

void *stand_in_graph_memory(void)
{
    return (void *)(FIRST_ADDRESS + (LENGTH(objects) - 1) * RANGE_BYTES);
}

bool stand_in_is_device_memory(const void *pointer)
{
    return object_at(pointer) && object_at(pointer)->kind == MEMORY;
}

/* Without a current context, the real runtime would make one on device 0. */
static CUcontext device_for(const char *function)
{
    CUcontext current = stand_in.current;
    if (!current || current != &stand_in.devices[current->ordinal] || !current->id)
        tap_abandon(__FILE__, __LINE__, function, "no live primary context is current");
    return current;
}

static struct object *own(const char *function, const void *handle, enum kind kind)
{
    struct object *object = object_at(handle);
    if (!object || object->kind != kind || object->device != device_for(function))
        tap_abandon(__FILE__, __LINE__, function, "not a live object of the current device");
    return object;
}

static cudaError_t outcome(const char *function, parprim_status if_struck)
{
    stand_in.calls++;
    if (stand_in.runtime_unloaded)
        return cudaErrorCudartUnloading;
    if (!fault_strikes(function, if_struck))
        return cudaSuccess;
    return if_struck == PARPRIM_ERROR_MEMORY ? cudaErrorMemoryAllocation : cudaErrorUnknown;
}

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cudaError_t error = call;                                                            \
        if (error != cudaSuccess)                                                                  \
            return error;                                                                          \
    } while (0)

#define MAY_FAIL() TRY(outcome(__func__, PARPRIM_ERROR_DEVICE))

/* For the calls that may allocate or wait. */
static void check_unsafe_call(const char *function)
{
    forbid_in_run(function);
    if ((stand_in.other_capture || stand_in.capturing_stream) &&
        stand_in.capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED)
        tap_fail("%s ended a capture, as the thread's mode is not relaxed", function);
}

static void check_default_stream_use(const char *function)
{
    if (stand_in.other_capture == ON_BLOCKING_STREAM)
        tap_fail("%s on the default stream ended a blocking stream's capture", function);
}

static void finish_all_work(CUcontext device)
{
    if (!stand_in.runtime_unloaded)
        device->default_stream_busy = device->other_stream_busy = false;
}

const char *cudaGetErrorName(cudaError_t error)
{
    (void)error;
    return "cudaErrorPlanted";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "planted error";
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    stand_in.calls++;
    *driverVersion = stand_in.driver_version;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    MAY_FAIL();
    if (stand_in.while_starting)
        stand_in.while_starting();
    if (stand_in.driver_version / 1000 < CUDA_VERSION / 1000)
        return cudaErrorInsufficientDriver;
    TRY(stand_in.start_error);
    *count = stand_in.device_count;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDevice(int *device)
{
    MAY_FAIL();
    *device = stand_in.current ? stand_in.current->ordinal : 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    MAY_FAIL();
    CHECK(device >= 0 && device < stand_in.device_count);
    *value = attr == cudaDevAttrComputeCapabilityMajor         ? stand_in.major
             : attr == cudaDevAttrMultiProcessorCount          ? 100
             : attr == cudaDevAttrMaxSharedMemoryPerBlockOptin ? 227 * 1024
                                                               : 0;
    return cudaSuccess;
}

static cudaError_t create(const char *function, void **handle, enum kind kind, size_t bytes)
{
    check_unsafe_call(function);
    device_for(function);
    TRY(outcome(function, bytes ? PARPRIM_ERROR_MEMORY : PARPRIM_ERROR_DEVICE));
    *handle = add((struct object){.kind = kind, .bytes = bytes});
    return cudaSuccess;
}

/* It takes effect even as it fails, like a real call that reports earlier work's error. Giving
 * memory back waits for the device, and leaves captures alone. */
static cudaError_t destroy(const char *function, void *handle, enum kind kind)
{
    check_unsafe_call(function);
    struct object *object = own(function, handle, kind);
    if (kind != STREAM && kind != EVENT)
        finish_all_work(stand_in.current);
    if (!stand_in.runtime_unloaded)
        forget(object);
    return outcome(function, PARPRIM_OK);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return create(__func__, devPtr, MEMORY, size);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags)
{
    (void)flags;
    return create(__func__, devPtr, MEMORY, size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    (void)flags;
    return create(__func__, pHost, PINNED_MEMORY, size);
}

cudaError_t cudaFree(void *devPtr)
{
    return destroy(__func__, devPtr, MEMORY);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return destroy(__func__, ptr, PINNED_MEMORY);
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    void *handle = NULL;
    (void)size;
    (void)flags;
    TRY(stand_in.register_error);
    TRY(create(__func__, &handle, REGISTERED_PAGE, 0));
    object_at(handle)->page = ptr;
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags)
{
    (void)flags;
    MAY_FAIL();
    *pDevice = pHost;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *ptr)
{
    uintptr_t index = 0;
    while (objects[index].page != ptr)
        REQUIRE(++index < LENGTH(objects));
    return destroy(__func__, (void *)(FIRST_ADDRESS + index * RANGE_BYTES), REGISTERED_PAGE);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    const struct object *object = object_at(ptr);
    CUcontext device = device_for(__func__);
    MAY_FAIL();
    *attributes = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
    if (object && object->bytes) {
        const bool pinned = object->kind == PINNED_MEMORY;
        attributes->type = pinned ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
        attributes->device = object->device->ordinal;
        if (pinned || object->device == device)
            attributes->devicePointer = (char *)ptr + (pinned ? stand_in.pinned_address_shift : 0);
    }
    return cudaSuccess;
}

static cudaError_t queue(const char *function, cudaStream_t stream)
{
    CUcontext device = device_for(function);
    if (stream)
        own(function, stream, STREAM);
    if (in_run() && stream != stand_in.stream)
        tap_fail("%s called %s on another stream", attempted_call(), function);
    TRY(outcome(function, PARPRIM_ERROR_DEVICE));
    if (stream) {
        device->other_stream_busy = true;
    } else {
        check_default_stream_use(function);
        stand_in_queue_on_default(function);
    }
    return cudaSuccess;
}

static void check_range(const char *function, const void *pointer, size_t bytes)
{
    if (object_at(pointer) &&
        (uintptr_t)pointer % RANGE_BYTES + bytes > own(function, pointer, MEMORY)->bytes)
        tap_fail("%s goes past the end of a block", function);
}

/* Device memory reads as zeros. */
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)kind;
    check_range(__func__, dst, count);
    check_range(__func__, src, count);
    if (!object_at(dst))
        memset(dst, 0, count);
    return queue(__func__, stream);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    (void)value;
    check_range(__func__, devPtr, count);
    return queue(__func__, stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    void *stream = NULL;
    (void)flags;
    TRY(create(__func__, &stream, STREAM, 0));
    *pStream = stream;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return destroy(__func__, stream, STREAM);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    check_unsafe_call(__func__);
    CUcontext device = device_for(__func__);
    MAY_FAIL();
    if (stream) {
        own(__func__, stream, STREAM);
        if (stream == stand_in.capturing_stream)
            tap_fail("%s ended the stream's capture", __func__);
    } else {
        check_default_stream_use(__func__);
        device->default_stream_busy = false;
    }
    return cudaSuccess;
}

/* A planted fault here is like a kernel's crash, which ends all work. */
cudaError_t cudaDeviceSynchronize(void)
{
    forbid_in_run(__func__);
    CUcontext device = device_for(__func__);
    if (stand_in.other_capture || stand_in.capturing_stream) {
        if (stand_in.register_error == cudaSuccess)
            tap_fail("%s ended a capture", __func__);
        return cudaErrorStreamCaptureUnsupported;
    }
    finish_all_work(device);
    return outcome(__func__, PARPRIM_OK);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    void *created = NULL;
    TRY(create(__func__, &created, EVENT, 0));
    *event = created;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return destroy(__func__, event, EVENT);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    own(__func__, event, EVENT);
    return queue(__func__, stream);
}

/* The event may be another device's. */
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    const struct object *object = object_at(event);
    (void)flags;
    CHECK(object && object->kind == EVENT);
    return queue(__func__, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    check_unsafe_call(__func__);
    own(__func__, event, EVENT);
    return outcome(__func__, PARPRIM_ERROR_DEVICE);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    own(__func__, start, EVENT);
    own(__func__, end, EVENT);
    *ms = 1;
    return outcome(__func__, PARPRIM_ERROR_DEVICE);
}

static bool is_loaded(const void *kernel)
{
    for (size_t i = 0; i < LENGTH(objects); i++)
        if (objects[i].kernel == kernel && objects[i].device == stand_in.current)
            return true;
    return false;
}

static cudaError_t load(const char *function, const void *kernel)
{
    forbid_in_run(function);
    device_for(function);
    REQUIRE(kernel != NULL);
    TRY(outcome(function, PARPRIM_ERROR_DEVICE));
    TRY(stand_in.load_error);
    if (!is_loaded(kernel))
        add((struct object){.kind = KERNEL, .kernel = kernel});
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    *attr =
        (struct cudaFuncAttributes){.maxThreadsPerBlock = 1024, .ptxVersion = 10 * stand_in.major};
    return load(__func__, func);
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    (void)attr;
    (void)value;
    return load(__func__, func);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    (void)blockSize;
    (void)dynamicSMemSize;
    *numBlocks = 2;
    return load(__func__, func);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *launchConfig)
{
    (void)launchConfig;
    *clusterSize = 8;
    return load(__func__, func);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    (void)sharedMem;
    CHECK(gridDim.x > 0 && blockDim.x > 0);
    if (!is_loaded(func))
        tap_fail("a kernel was launched that planning did not load");
    stand_in.launches++;
    if (stand_in.on_launch)
        stand_in.on_launch(*args);
    return queue(__func__, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                            config->stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus)
{
    MAY_FAIL();
    if (stream && stream != stand_in.own_stream)
        own(__func__, stream, STREAM);
    if (!stream && stand_in.other_capture == ON_BLOCKING_STREAM)
        return cudaErrorStreamCaptureImplicit;
    *pCaptureStatus = stream && stream == stand_in.capturing_stream ? cudaStreamCaptureStatusActive
                                                                    : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}
