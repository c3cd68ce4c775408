// Makes the key distributions on the device.
#include "bench/harness/keys.cuh"

#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"

namespace bench
{
namespace
{

// Rounds toward zero, so that a number below 1 stays below 1.
template <class Bits>
__device__ Bits float_bits(double x)
{
    if constexpr (sizeof(Bits) == 4)
        return __float_as_uint(__double2float_rz(x));
    else
        return static_cast<Bits>(__double_as_longlong(x));
}

__device__ uint64_t clustered_morton(size_t i, int axis_bits)
{
    const uint64_t cluster = random_bits(i) % 64;
    const uint64_t cells = uint64_t{1} << axis_bits;
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        // The margin of 7 deviations keeps the points inside the unit cube.
        const double centre = 0.14 + 0.72 * random_unit(cluster, 4 + axis);
        const float offset = normcdfinvf(__double2float_rz(random_unit(i, 1 + axis)));
        const auto cell = static_cast<uint64_t>((centre + 0.02 * offset) * cells);
        code |= spread(cell & (cells - 1)) << axis;
    }
    return code;
}

template <class Bits>
struct Key {
    Keys distribution;
    size_t count;
    Bits step; // between neighbours, if the keys were spread evenly

    __device__ uint64_t ascending(size_t i) const
    {
        return i * step + __umul64hi(random_bits(i), step);
    }

    __device__ uint64_t operator()(size_t i) const
    {
        constexpr int width = 8 * sizeof(Bits);
        switch (distribution) {
        case Keys::uniform:
            break;
        case Keys::float_normal: // never 0, whose two signs CUB and parprim order differently
            return float_bits<Bits>(normcdfinv(random_unit(i)));
        case Keys::float_unit:
            return float_bits<Bits>(random_unit(i));
        case Keys::and2:
            return random_bits(i) & random_bits(i, 1);
        case Keys::and4:
            return random_bits(i) & random_bits(i, 1) & random_bits(i, 2) & random_bits(i, 3);
        case Keys::zipf: // count^u has the density 1/rank
            return random_bits(static_cast<uint64_t>(pow(1.0 * count, random_unit(i))), 1);
        case Keys::distinct16:
            return random_bits(random_bits(i) % 16, 1);
        case Keys::equal:
            return random_bits(0);
        case Keys::sorted:
            return ascending(i);
        case Keys::reversed:
            return ascending(count - 1 - i);
        case Keys::morton:
            return clustered_morton(i, width / 3);
        case Keys::half_width:
            return random_bits(i) >> (64 - width / 2);
        }
        return random_bits(i);
    }
};

} // namespace

template <class Bits>
void make_keys(const Device &device, Bits *keys, size_t count, Keys distribution)
{
    const auto step = static_cast<Bits>((~Bits{0} - (count - 1)) / count + 1); // 2^width / count
    tabulate(device, keys, count, Key<Bits>{distribution, count, step});
}

template void make_keys(const Device &, uint32_t *, size_t, Keys);
template void make_keys(const Device &, uint64_t *, size_t, Keys);

} // namespace bench
