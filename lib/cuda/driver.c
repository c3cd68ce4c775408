/* Starting CUDA. The driver is looked up at run time, so the library loads where there is none. */
#include "lib/cuda/driver.h"

#include "lib/cuda/status.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

struct pp_driver pp_driver;

enum progress { UNTOUCHED, STARTING, STARTED, UNAVAILABLE };

static _Atomic(enum progress) progress;
static bool forked_after_start;

/* A fork in the middle of the start copies CUDA's locks held, so it counts as after. */
static void note_fork(void)
{
    forked_after_start = progress == STARTING || progress == STARTED;
}

/* Racing threads may each add the handler, which does no harm. */
static bool watch_forks(void)
{
    static atomic_bool watching;
    if (!watching && pthread_atfork(NULL, NULL, note_fork) == 0)
        watching = true;
    return watching;
}

static void advance(enum progress from, enum progress to)
{
    atomic_compare_exchange_strong(&progress, &from, to);
}

static cudaError_t count_devices(int *count)
{
    advance(UNTOUCHED, STARTING);
    const cudaError_t error = cudaGetDeviceCount(count);
    if (error == cudaSuccess && *count > 0)
        progress = STARTED;
    else
        advance(STARTING, UNAVAILABLE);
    return error;
}

static bool look_up(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool look_up_all(void *library)
{
    look_up(library, "cuCtxGetId", &pp_driver.get_context_id);
    return look_up(library, "cuDeviceGet", &pp_driver.get_device) &&
           look_up(library, "cuDeviceGetName", &pp_driver.get_device_name) &&
           look_up(library, "cuDevicePrimaryCtxRetain", &pp_driver.retain_primary) &&
           look_up(library, "cuDevicePrimaryCtxRelease_v2", &pp_driver.release_primary) &&
           look_up(library, "cuDevicePrimaryCtxGetState", &pp_driver.get_primary_state) &&
           look_up(library, "cuCtxGetCurrent", &pp_driver.get_current) &&
           look_up(library, "cuCtxSetCurrent", &pp_driver.set_current) &&
           look_up(library, "cuCtxGetDevice", &pp_driver.get_current_device) &&
           look_up(library, "cuStreamGetCtx", &pp_driver.get_stream_context) &&
           look_up(library, "cuStreamIsCapturing", &pp_driver.is_capturing) &&
           look_up(library, "cuThreadExchangeStreamCaptureMode",
                   &pp_driver.exchange_capture_mode) &&
           look_up(library, "cuEventCreate", &pp_driver.create_event) &&
           look_up(library, "cuEventDestroy_v2", &pp_driver.destroy_event) &&
           look_up(library, "cuEventRecord", &pp_driver.record_event) &&
           look_up(library, "cuStreamWaitEvent", &pp_driver.await_event);
}

/* A failure may be for lack of memory, so the next call tries again. The handle stays open: the
 * driver cannot be unloaded once it has started. No forked child gets as far as the mutex. */
static bool load_driver(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static void *library;
    static bool is_complete;
    pthread_mutex_lock(&mutex);
    if (!library)
        library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (library && !is_complete)
        is_complete = look_up_all(library);
    const bool loaded = is_complete;
    pthread_mutex_unlock(&mutex);
    return loaded;
}

/* cudart reports a missing driver as one that is too old; only the version tells them apart. */
static bool driver_is_missing(cudaError_t error)
{
    int version = 0;
    return error == cudaErrorStubLibrary ||
           (error == cudaErrorInsufficientDriver && cudaDriverGetVersion(&version) == cudaSuccess &&
            version == 0);
}

parprim_status pp_cuda_start(int *device_count)
{
    PP_TRY(pp_cuda_check_process());
    if (!watch_forks())
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to start CUDA");

    const cudaError_t error = count_devices(device_count);
    if (driver_is_missing(error))
        return pp_fail(PARPRIM_ERROR_NO_DEVICE, "no NVIDIA driver is installed");
    if (error == cudaErrorNoDevice || (error == cudaSuccess && *device_count == 0))
        return pp_fail(PARPRIM_ERROR_NO_DEVICE, "no CUDA device is visible");
    PP_TRY(pp_cuda_status(error, "start CUDA"));

    if (!load_driver())
        return pp_fail(PARPRIM_ERROR_DEVICE,
                       "libcuda.so.1 lacks calls that parprim needs; update the NVIDIA driver");
    return PARPRIM_OK;
}

parprim_status pp_cuda_check_process(void)
{
    if (forked_after_start)
        return pp_fail(PARPRIM_ERROR_DEVICE,
                       "this process was forked after CUDA started, so it cannot use a GPU; fork "
                       "earlier, exec, or use PARPRIM_DEVICE_HOST");
    return PARPRIM_OK;
}

/* The driver and the runtime number their errors alike. */
parprim_status pp_driver_status(CUresult result, const char *action)
{
    return pp_cuda_status((cudaError_t)result, action);
}
