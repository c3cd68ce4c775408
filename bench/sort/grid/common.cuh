// What the grids of sorts and of top-k share.
#ifndef BENCH_SORT_GRID_COMMON_CUH
#define BENCH_SORT_GRID_COMMON_CUH

#include "bench/harness/grid/rig.cuh"
#include "bench/sort/job.cuh"

#include <cub/version.cuh>

namespace bench
{

// Rows of logits are as long as the vocabularies of Llama 2 and Qwen.
constexpr size_t vocabularies[] = {32000, 151936};

struct NamedWork {
    std::string name;
    Work work;
};

inline std::string cub_name(const char *call)
{
    return "CUB " + std::to_string(CUB_MAJOR_VERSION) + '.' + std::to_string(CUB_MINOR_VERSION) +
           ' ' + call;
}

// The bits of keys of 2, 4 or 8 bytes.
struct KeyBits {
    const void *keys;
    size_t bytes;

    __device__ uint64_t operator[](size_t i) const
    {
        if (bytes == 2)
            return static_cast<const uint16_t *>(keys)[i];
        return bytes == 4 ? static_cast<const uint32_t *>(keys)[i]
                          : static_cast<const uint64_t *>(keys)[i];
    }
};

struct PositionInRow {
    uint32_t length;

    __device__ uint32_t operator()(size_t i) const
    {
        return static_cast<uint32_t>(i) % length;
    }
};

inline void poison_outputs(const Device &device, const Job &job, size_t key_bytes, size_t count)
{
    device.poison(job.keys_out, count * key_bytes);
    if (job.values_out != nullptr)
        device.poison(job.values_out, count * sizeof *job.values_out);
}

} // namespace bench

#endif
