// Key distributions for the CPU's sort, made on the host.
#ifndef BENCH_SORT_HOST_KEYS_H
#define BENCH_SORT_HOST_KEYS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench::cpu
{

// One key of an array, and the random numbers that it is made from.
struct Draw {
    size_t index, count;
    unsigned width; // in bits
    bool is_float;
    uint64_t seed; // of the array

    uint64_t bits(unsigned stream = 0) const;
    double unit() const; // in (0, 1)
    double normal() const;
    Draw at(size_t other_index) const;
};

struct Distribution {
    const char *name;
    uint64_t (*key)(const Draw &draw); // in its low bits
};

// Uniform bits come first. Each serves for integers and floats of 16, 32 and 64 bits.
const std::vector<Distribution> &distributions();

} // namespace bench::cpu

#endif
