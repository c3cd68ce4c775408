// Scan rows, beside cub::DeviceScan. Integers must equal CUB's output. Floats are multiples of a
// power of two, so a 64-bit integer scan gives their exact sums to compare with.
#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

#include <cub/device/device_scan.cuh>
#include <cuda_fp16.h>
#include <thrust/iterator/reverse_iterator.h>

#include <type_traits>

namespace bench::scan_rows
{
namespace
{

enum class Kind { sum, exclusive, backward, max };

struct Shape {
    int log2_count = 28;
    int calls = 1;        // back to back in one sample
    size_t in_shift = 0;  // items past an aligned address
    size_t out_shift = 0; // likewise
};

// Items are multiples of 2^-bits. An output may be off by one rounding to its own type, and by
// some roundings of the type that accumulates.
template <class T>
struct Precision;
template <>
struct Precision<__half> {
    static constexpr int bits = 10;
    static constexpr double output = 0x1p-10, accumulator = 0x1p-23;
};
template <>
struct Precision<float> {
    static constexpr int bits = 23;
    static constexpr double output = 0x1p-23, accumulator = 0x1p-23;
};
template <>
struct Precision<double> {
    static constexpr int bits = 44; // leaves the exact sums room in 64 bits
    static constexpr double output = 0x1p-52, accumulator = 0x1p-52;
};

// A float item times 2^bits. Odd numbers are symmetric about 0, which keeps F16 sums finite.
template <class T>
struct FixedPoint {
    static constexpr int bits = Precision<T>::bits;
    static constexpr double unit = 1.0 / (int64_t{1} << bits);

    __device__ int64_t operator()(size_t i) const
    {
        return static_cast<int64_t>(random_bits(i)) >> (63 - bits) | 1;
    }
};

template <class T, Kind kind>
struct Item {
    __device__ auto operator()(size_t i) const
    {
        if constexpr (!std::is_integral_v<T>)
            return static_cast<double>(FixedPoint<T>{}(i)) * FixedPoint<T>::unit;
        else if constexpr (kind == Kind::max) // rising, or the maximum would soon be constant
            return i + random_bits(i) % 65536;
        else
            return random_bits(i);
    }
};

template <class T>
struct NearExactSum {
    const T *ours;
    const uint64_t *exact;

    __device__ bool operator()(size_t i) const
    {
        const double sum = static_cast<int64_t>(exact[i]) * FixedPoint<T>::unit;
        // Errors follow the size of the earlier sums, which as a random walk is about sqrt(i).
        const double tolerance =
            Precision<T>::output * fabs(sum) + 256 * Precision<T>::accumulator * sqrtf(i + 1.0F);
        if constexpr (std::is_same_v<T, __half>)
            return fabs(__half2float(ours[i]) - sum) <= tolerance;
        else
            return fabs(ours[i] - sum) <= tolerance;
    }
};

// CUB's own name for this differs between toolkits, and its tuning recognises only that name.
#if CUB_VERSION >= 200800
using Maximum = cuda::maximum<>;
#else
using Maximum = cub::Max;
#endif

template <Kind kind, class T>
auto cub_scan(const Device &device, T *out, T *in, size_t count)
{
    return CubCall([=, stream = device.stream()](void *workspace, size_t &bytes) {
        using Scan = cub::DeviceScan;
        const int n = static_cast<int>(count);
        if constexpr (kind == Kind::sum)
            return Scan::InclusiveSum(workspace, bytes, in, out, n, stream);
        else if constexpr (kind == Kind::exclusive)
            return Scan::ExclusiveSum(workspace, bytes, in, out, n, stream);
        else if constexpr (kind == Kind::backward)
            return Scan::InclusiveSum(workspace, bytes, thrust::make_reverse_iterator(in + n),
                                      thrust::make_reverse_iterator(out + n), n, stream);
        else
            return Scan::InclusiveScan(workspace, bytes, in, out, Maximum{}, n, stream);
    });
}

template <class T>
std::string verify_float_sums(const Device &device, const T *ours, size_t count)
{
    const Buffer<uint64_t> exact(count);
    tabulate(device, exact.data(), count, FixedPoint<T>{});
    const auto sum_exactly = cub_scan<Kind::sum>(device, exact.data(), exact.data(), count);
    sum_exactly();
    return verify(device, "sums", count, NearExactSum<T>{ours, exact.data()});
}

Owner<parprim_plan> plan_scan(const Device &device, parprim_type type, Kind kind, size_t count)
{
    const parprim_op op = kind == Kind::max ? PARPRIM_MAX : PARPRIM_SUM;
    unsigned flags = 0;
    if (kind == Kind::exclusive)
        flags = PARPRIM_EXCLUSIVE;
    if (kind == Kind::backward)
        flags = PARPRIM_BACKWARD;
    return make_plan(device, parprim_plan_scan, type, op, count, flags);
}

template <class T, Kind kind>
Result run(const Device &device, parprim_type type, Shape shape)
{
    static_assert(std::is_integral_v<T> || kind == Kind::sum, "no reference for this float scan");
    const size_t count = size_t{1} << shape.log2_count;
    const size_t bytes = count * sizeof(T);
    const Buffer<T> in_buffer(count + shape.in_shift);
    const Buffer<T> our_buffer(count + shape.out_shift), peer_buffer(count + shape.out_shift);
    T *const in = in_buffer.data() + shape.in_shift;
    T *const ours = our_buffer.data() + shape.out_shift;
    T *const peers = peer_buffer.data() + shape.out_shift;
    tabulate(device, in, count, Item<T, kind>{});

    const auto plan = plan_scan(device, type, kind, count);
    const auto peer = cub_scan<kind>(device, peers, in, count);
    const auto time = [&](T *out, const Work &work) {
        const Work poison = [&] { device.poison(out, bytes); };
        return measure(device, poison, work, shape.calls);
    };

    Result result;
    result.copy = time(ours, [&] { device.copy(ours, in, bytes); });
    result.peer = time(peers, [&] { peer(); });
    result.ours =
        time(ours, [&] { check(parprim_scan(plan.get(), ours, in, count, device.stream())); });
    if constexpr (std::is_integral_v<T>)
        result.fault = verify(device, "items", count, Equal<T>{ours, peers});
    else
        result.fault = verify_float_sums(device, ours, count);
    return result;
}

template <class T, Kind kind = Kind::sum>
void add(Rows &rows, const std::string &name, parprim_type type, Shape shape = {})
{
    rows.push_back({row_name("scan/" + name, shape.log2_count),
                    [=](const Device &device) { return run<T, kind>(device, type, shape); }});
}

} // namespace

// CUB sums signed items as unsigned ones: the bits are the same, and overflow is defined.
void add_to(Rows &rows)
{
    add<uint32_t>(rows, "i32", PARPRIM_I32);
    add<float>(rows, "f32", PARPRIM_F32);
    add<uint64_t>(rows, "i64", PARPRIM_I64);
    add<double>(rows, "f64", PARPRIM_F64);
    add<uint8_t>(rows, "u8", PARPRIM_U8);
    add<uint16_t>(rows, "i16", PARPRIM_I16);
    add<__half>(rows, "f16", PARPRIM_F16); // CUB accumulates in F16, parprim in F32
    add<uint32_t>(rows, "i32", PARPRIM_I32, {16, 500});
    add<uint32_t, Kind::exclusive>(rows, "i32/exclusive", PARPRIM_I32);
    add<uint32_t, Kind::backward>(rows, "i32/backward", PARPRIM_I32);
    add<int32_t, Kind::max>(rows, "i32/max", PARPRIM_I32);
    add<uint32_t>(rows, "i32/misaligned", PARPRIM_I32, {28, 1, 1, 1});
    add<uint32_t>(rows, "i32/misaligned-apart", PARPRIM_I32, {28, 1, 1, 2});
}

} // namespace bench::scan_rows
