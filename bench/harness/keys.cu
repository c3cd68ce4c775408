// Makes the key distributions on the device.
#include "bench/harness/keys.cuh"

#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"

namespace bench
{
namespace
{

constexpr int jitter = 100; // places, in nearly sorted keys

// Which of the distribution's random keys item i has. Only some distributions repeat them.
__device__ uint64_t draw(Keys distribution, size_t i, size_t count)
{
    switch (distribution) {
    case Keys::zipf: // count^u has the density 1/rank
        return static_cast<uint64_t>(pow(1.0 * count, random_unit(i)));
    case Keys::distinct16:
        return random_bits(i) % 16;
    case Keys::equal:
        return 0;
    case Keys::half_one_key:
        return random_bits(i, 2) % 2 == 0 ? count : i;
    default:
        return i;
    }
}

struct StoreFloat {
    void *keys;
    size_t bytes;
    size_t count;
    Keys distribution;

    __device__ double value(size_t i) const
    {
        const double unit = random_unit(i);
        const uint64_t drawn = draw(distribution, i, count);
        const double normal = normcdfinv(random_unit(drawn));
        switch (distribution) {
        case Keys::float_unit:
            return unit;
        case Keys::log_normal:
            return exp(2 * normal);
        case Keys::rounded:
            return ceil(exp(7 + 1.5 * normal)) / 100;
        case Keys::half_one_key:
            return drawn == i ? normal : 0;
        case Keys::sorted:
            return (i + unit) / count;
        case Keys::reversed:
            return (count - 1 - i + unit) / count;
        case Keys::nearly_sorted:
            return (i + jitter * unit) / count;
        default:
            return normal;
        }
    }

    // Rounds toward zero, so that a number below 1 stays below 1.
    __device__ void operator()(size_t i) const
    {
        const double x = value(i);
        const uint32_t single = __float_as_uint(__double2float_rz(x));
        if (bytes == 8)
            static_cast<double *>(keys)[i] = x;
        else if (bytes == 4)
            static_cast<uint32_t *>(keys)[i] = single;
        else
            static_cast<uint16_t *>(keys)[i] = single >> 16;
    }
};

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

    // Of a clock that has run for long: in 64 bits, nanoseconds since 1970. 2^28 events fit.
    __device__ uint64_t timestamp(size_t i) const
    {
        constexpr uint64_t start = sizeof(Bits) == 4 ? 1'000'000'000 : 1'700'000'000'000'000'000;
        constexpr uint64_t gap = sizeof(Bits) == 4 ? 8 : 1000;
        return start + i * gap + random_bits(i) % (jitter * gap);
    }

    __device__ uint64_t operator()(size_t i) const
    {
        constexpr int width = 8 * sizeof(Bits);
        switch (distribution) {
        case Keys::and2:
            return random_bits(i) & random_bits(i, 1);
        case Keys::and4:
            return random_bits(i) & random_bits(i, 1) & random_bits(i, 2) & random_bits(i, 3);
        case Keys::zipf:
        case Keys::distinct16:
        case Keys::half_one_key:
            return random_bits(draw(distribution, i, count), 1);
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
        case Keys::log_uniform:
            return static_cast<uint64_t>(exp2(width * random_unit(i)));
        case Keys::nearly_sorted:
            return timestamp(i);
        case Keys::packed:
            return random_bits(i) % 1000 << width / 2 |
                   random_bits(i, 1) % (width == 32 ? 1000 : 1000000);
        default:
            return random_bits(i);
        }
    }
};

} // namespace

void make_floats(const Device &device, void *keys, size_t bytes, size_t count, Keys distribution)
{
    for_each(device, count, StoreFloat{keys, bytes, count, distribution});
}

template <class Bits>
void make_keys(const Device &device, Bits *keys, size_t count, Keys distribution)
{
    if (distribution == Keys::float_normal || distribution == Keys::float_unit)
        return make_floats(device, keys, sizeof(Bits), count, distribution);
    const auto step = static_cast<Bits>((~Bits{0} - (count - 1)) / count + 1); // 2^width / count
    tabulate(device, keys, count, Key<Bits>{distribution, count, step});
}

template void make_keys(const Device &, uint32_t *, size_t, Keys);
template void make_keys(const Device &, uint64_t *, size_t, Keys);

} // namespace bench
