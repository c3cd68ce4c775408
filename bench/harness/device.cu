// Opening, describing and releasing the GPU under test.
#include "bench/harness/device.cuh"

#include <cub/version.cuh>

#include <chrono>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace bench
{

void check(cudaError_t error)
{
    if (error != cudaSuccess)
        throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

void Release::operator()(parprim_context *context) const
{
    parprim_context_destroy(context);
}

void Release::operator()(parprim_plan *plan) const
{
    parprim_plan_destroy(plan);
}

void Release::operator()(parprim_table *table) const
{
    parprim_table_destroy(table);
}

void Release::operator()(cudaStream_t stream) const
{
    cudaStreamDestroy(stream);
}

void Release::operator()(cudaEvent_t event) const
{
    cudaEventDestroy(event);
}

void Release::operator()(void *memory) const
{
    cudaFree(memory);
}

Device::Device()
{
    // parprim goes first, because it explains a missing GPU better than CUDA does.
    parprim_context *context = nullptr;
    check(parprim_context_create(&context, 0));
    context_.reset(context);

    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
}

std::string Device::describe() const
{
    cudaDeviceProp card;
    int driver = 0;
    check(cudaGetDeviceProperties(&card, 0));
    check(cudaDriverGetVersion(&driver));

    // CUDA knows only the driver's interface level. Linux has its release, outside containers.
    std::string release;
    if (std::ifstream file("/sys/module/nvidia/version"); file >> release)
        release += ' ';

    std::ostringstream text;
    text << card.name << " (sm_" << card.major << card.minor << "), driver " << release
         << "for CUDA " << driver / 1000 << '.' << driver % 1000 / 10 << ", toolkit "
         << CUDART_VERSION / 1000 << '.' << CUDART_VERSION % 1000 / 10 << ", CUB "
         << CUB_MAJOR_VERSION << '.' << CUB_MINOR_VERSION << '.' << CUB_SUBMINOR_VERSION
         << ", parprim " << parprim_version();
    return text.str();
}

void Device::copy(void *to, const void *from, size_t bytes) const
{
    if (bytes > 0)
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
}

void Device::fill(void *memory, int byte, size_t bytes) const
{
    if (bytes > 0)
        check(cudaMemsetAsync(memory, byte, bytes, stream()));
}

void Device::poison(void *memory, size_t bytes) const
{
    fill(memory, 0xff, bytes);
}

// CUDA has no call that waits for the clearing.
void Device::settle() const
{
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

bool Device::recover() const
{
    cudaGetLastError();
    return cudaDeviceSynchronize() == cudaSuccess;
}

} // namespace bench
