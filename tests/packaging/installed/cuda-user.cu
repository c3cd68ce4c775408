// A CUDA program with a runtime of its own, which hands parprim its memory and its stream.
#include <cstdio>
#include <parprim.h>

namespace
{

constexpr int count = 256;

__global__ void write_ones(int *items)
{
    items[threadIdx.x] = 1;
}

bool scans_a_kernels_output(parprim_context *context)
{
    parprim_plan *plan = nullptr;
    cudaStream_t stream = nullptr;
    int *items = nullptr, last = 0;
    if (parprim_plan_scan(context, &plan, PARPRIM_I32, PARPRIM_SUM, count, 0) ||
        cudaStreamCreate(&stream) || cudaMalloc(&items, count * sizeof *items))
        return false;

    write_ones<<<1, count, 0, stream>>>(items);
    return !parprim_scan(plan, items, items, count, stream) &&
           !cudaMemcpyAsync(&last, items + count - 1, sizeof last, cudaMemcpyDefault, stream) &&
           !cudaStreamSynchronize(stream) && !parprim_plan_destroy(plan) && last == count;
}

} // namespace

int main()
{
    int gpus = 0;
    const bool has_gpu = cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0;

    parprim_context *context = nullptr;
    const parprim_status status = parprim_context_create(&context, 0);
    const bool right = has_gpu ? status == PARPRIM_OK && scans_a_kernels_output(context)
                               : status == PARPRIM_ERROR_NO_DEVICE;
    std::printf("%d GPUs; %s %s\n", gpus, parprim_status_name(status), parprim_last_error());
    parprim_context_destroy(context);
    return right ? 0 : 1;
}
