/* Loading and launching kernels. */
#include "lib/cuda/kernel.h"

#include "lib/cuda/device_code.h"
#include "lib/cuda/status.h"
#include "lib/items/interface.h"

#include <sys/mman.h>
#include <unistd.h>

/* To load a module, the driver reads a header for each of its targets, and copies one image. Linux
 * maps up to 2 MiB of the library's file around each read, and none of it is used again. So this
 * unmaps those pages, which the next load gets back from the page cache. */
static void unmap_device_code(void)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const uintptr_t begin = pp_round_up((uintptr_t)pp_device_code_begin, page);
    const uintptr_t end = (uintptr_t)pp_device_code_end / page * page;
    /* The first advice is refused for a file's pages. Others, as in a packed program, have no file
     * to come back from, and must stay; a forked child cannot use them anyway. */
    if (begin < end && madvise((void *)begin, end - begin, MADV_WIPEONFORK) != 0)
        (void)madvise((void *)begin, end - begin, MADV_DONTNEED);
}

parprim_status pp_check_gpu_count(const char *name, size_t count)
{
    const size_t limit = (size_t)1 << 38;
    if (count > limit)
        return pp_fail(PARPRIM_ERROR_MEMORY, "%s %zu is more than the %zu that a GPU holds", name,
                       count, limit);
    return PARPRIM_OK;
}

parprim_status pp_kernel_load(struct pp_kernel *kernel, const parprim_plan *plan,
                              const void *address, unsigned threads, size_t shared_bytes)
{
    const struct pp_gpu *gpu = pp_gpu_of(plan->context);
    const char *const action = "load a kernel";
    struct cudaFuncAttributes attributes;
    PP_TRY(pp_cuda_status(cudaFuncGetAttributes(&attributes, address), action));
    unmap_device_code();

    /* The limit belongs to the kernel, not the plan, so every plan sets the same one. */
    const int limit = (int)(gpu->shared_bytes - attributes.sharedSizeBytes);
    if (shared_bytes > 0)
        PP_TRY(pp_cuda_status(
            cudaFuncSetAttribute(address, cudaFuncAttributeMaxDynamicSharedMemorySize, limit),
            action));

    int blocks = 0;
    PP_TRY(pp_cuda_status(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, address, (int)threads, shared_bytes),
        action));
    if (blocks == 0)
        return pp_fail(PARPRIM_ERROR_DEVICE,
                       "the GPU cannot run %u threads with %zu bytes of shared memory", threads,
                       shared_bytes);
    *kernel =
        (struct pp_kernel){address, threads, shared_bytes, (unsigned)blocks * gpu->multiprocessors,
                           .can_await = attributes.ptxVersion >= PP_AWAIT_SM};
    return PARPRIM_OK;
}

static cudaLaunchConfig_t config_of(const struct pp_kernel *kernel, size_t blocks, void *stream)
{
    return (cudaLaunchConfig_t){.gridDim = {(unsigned)blocks, 1, 1},
                                .blockDim = {kernel->threads, 1, 1},
                                .dynamicSmemBytes = kernel->shared_bytes,
                                .stream = stream};
}

parprim_status pp_kernel_most_cluster_blocks(const struct pp_kernel *kernel, size_t *blocks)
{
    const cudaLaunchConfig_t config = config_of(kernel, PP_MAX_CLUSTER_BLOCKS, NULL);
    int most = 1;
    if (kernel->can_await)
        PP_TRY(pp_cuda_status(cudaOccupancyMaxPotentialClusterSize(&most, kernel->address, &config),
                              "load a kernel"));
    *blocks = pp_clamp((size_t)most, 1, PP_MAX_CLUSTER_BLOCKS);
    return PARPRIM_OK;
}

parprim_status pp_kernel_launch(const struct pp_kernel *kernel, size_t blocks, void *arguments,
                                void *stream)
{
    const dim3 grid = {(unsigned)blocks, 1, 1};
    const dim3 block = {kernel->threads, 1, 1};
    return pp_cuda_status(
        cudaLaunchKernel(kernel->address, grid, block, &arguments, kernel->shared_bytes, stream),
        "launch a kernel");
}

parprim_status pp_kernel_launch_early(const struct pp_kernel *kernel, size_t blocks,
                                      void *arguments, void *stream)
{
    if (!kernel->can_await)
        return pp_kernel_launch(kernel, blocks, arguments, stream);

    cudaLaunchAttribute attributes[2];
    cudaLaunchConfig_t config = config_of(kernel, blocks, stream);
    config.attrs = attributes;
    /* Graphs take early starts only from CUDA 12.3 on. */
    if (pp_gpu_runs_now())
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                  .val.programmaticStreamSerializationAllowed = 1};
    if (kernel->cluster_blocks > 1)
        attributes[config.numAttrs++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                  .val.clusterDim = {kernel->cluster_blocks, 1, 1}};
    return pp_cuda_status(cudaLaunchKernelExC(&config, kernel->address, &arguments),
                          "launch a kernel");
}

parprim_status pp_cuda_zero(void *pointer, size_t bytes, void *stream)
{
    return pp_cuda_status(cudaMemsetAsync(pointer, 0, bytes, stream), "clear device memory");
}
