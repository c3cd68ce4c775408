// Numbers and compares items on the device.
#include "bench/harness/items.cuh"

#include "bench/harness/each.cuh"

namespace bench
{
namespace
{

// Four to a thread reach the memory's speed, which matters because peers are timed with this.
struct FourPositions {
    uint32_t length;

    __device__ uint4 operator()(size_t i) const
    {
        const uint32_t first = static_cast<uint32_t>(4 * i) % length;
        return make_uint4(first, first + 1, first + 2, first + 3);
    }
};

struct SameWords {
    const uint32_t *ours;
    const uint32_t *expected;
    size_t words; // in an item

    __device__ bool operator()(size_t i) const
    {
        for (size_t word = i * words; word < (i + 1) * words; word++)
            if (ours[word] != expected[word])
                return false;
        return true;
    }
};

} // namespace

void write_positions(const Device &device, uint32_t *positions, size_t count, size_t length)
{
    tabulate(device, reinterpret_cast<uint4 *>(positions), count / 4,
             FourPositions{static_cast<uint32_t>(length)});
}

std::string compare_bits(const Device &device, const char *what, const void *ours,
                         const void *expected, size_t count, size_t item_bytes)
{
    return verify(device, what, count,
                  SameWords{static_cast<const uint32_t *>(ours),
                            static_cast<const uint32_t *>(expected), item_bytes / 4});
}

} // namespace bench
