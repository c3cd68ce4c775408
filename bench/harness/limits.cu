// Measures the random-access limits. Each operation's result decides a store that all but never
// happens, so that the compiler must keep the access and the thread must wait for it.
#include "bench/harness/limits.cuh"

#include "bench/harness/each.cuh"
#include "bench/harness/keys.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/timer.cuh"

namespace bench
{
namespace
{

constexpr size_t words = size_t{1} << 28;
constexpr size_t operations = size_t{1} << 26;

struct Read {
    ulonglong2 *memory;

    __device__ void operator()(size_t i) const
    {
        const ulonglong2 *sector = memory + random_bits(i, 1) % (words / 4) * 2;
        const ulonglong2 low = sector[0], high = sector[1];
        if ((low.x ^ low.y ^ high.x ^ high.y) == 0)
            memory->x = i;
    }
};

struct Swap {
    unsigned long long *memory;

    __device__ void operator()(size_t i) const
    {
        if (atomicCAS(memory + random_bits(i, 1) % words, 0ULL, i + 1) == ~0ULL)
            *memory = i;
    }
};

double measure_reads(const Device &device)
{
    const Buffer<uint64_t> memory(words);
    make_keys(device, memory.data(), words, Keys::uniform);
    const Read read{reinterpret_cast<ulonglong2 *>(memory.data())};
    const Work work = [&] { for_each(device, operations, read); };
    return operations / measure(device, no_preparation, work);
}

double measure_swaps(const Device &device)
{
    const Buffer<unsigned long long> memory(words);
    const Work clear = [&] { device.fill(memory.data(), 0, memory.bytes()); };
    const Work work = [&] { for_each(device, operations, Swap{memory.data()}); };
    return operations / measure(device, clear, work);
}

} // namespace

double random_read_rate(const Device &device)
{
    static const double rate = measure_reads(device);
    return rate;
}

double random_swap_rate(const Device &device)
{
    static const double rate = measure_swaps(device);
    return rate;
}

} // namespace bench
