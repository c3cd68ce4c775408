// Making and checking arrays on the device, one thread an item.
#ifndef BENCH_EACH_CUH
#define BENCH_EACH_CUH

#include "bench/harness/device.cuh"

#include <string>

namespace bench
{

template <class Action>
__global__ void for_each_kernel(size_t count, Action action)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count)
        action(i);
}

// Calls action(i) for every i below `count`, which is not 0.
template <class Action>
void for_each(const Device &device, size_t count, Action action)
{
    constexpr unsigned threads = 256;
    const auto blocks = static_cast<unsigned>((count + threads - 1) / threads);
    for_each_kernel<<<blocks, threads, 0, device.stream()>>>(count, action);
    check(cudaGetLastError());
}

template <class T, class Item>
struct Store {
    T *out;
    Item item;

    __device__ void operator()(size_t i) const
    {
        out[i] = static_cast<T>(item(i));
    }
};

// Sets out[i] to item(i).
template <class T, class Item>
void tabulate(const Device &device, T *out, size_t count, Item item)
{
    for_each(device, count, Store<T, Item>{out, item});
}

struct Faults {
    unsigned long long count = 0;
    unsigned long long first = ~0ULL;
};

template <class IsRight>
struct NoteFault {
    Faults *faults;
    IsRight is_right;

    __device__ void operator()(size_t i) const
    {
        if (is_right(i))
            return;
        atomicAdd(&faults->count, 1ULL);
        if (i < faults->first) // spares a wholly wrong array most of its atomics
            atomicMin(&faults->first, static_cast<unsigned long long>(i));
    }
};

// Empty if is_right(i) holds throughout, or else a message about the `what` that are wrong.
template <class IsRight>
std::string verify(const Device &device, const char *what, size_t count, IsRight is_right,
                   const Buffer<Faults> &on_device = Buffer<Faults>(1))
{
    Faults faults;
    device.copy(on_device.data(), &faults, sizeof faults);
    for_each(device, count, NoteFault<IsRight>{on_device.data(), is_right});
    device.copy(&faults, on_device.data(), sizeof faults);
    check(cudaStreamSynchronize(device.stream()));
    if (faults.count == 0)
        return {};
    return std::to_string(faults.count) + " wrong " + what + ", the first at " +
           std::to_string(faults.first);
}

template <class T>
struct Equal {
    const T *ours;
    const T *expected;

    __device__ bool operator()(size_t i) const
    {
        return ours[i] == expected[i];
    }
};

} // namespace bench

#endif
