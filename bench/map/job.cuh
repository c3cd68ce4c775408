// What the whole jobs share. Each makes its plans and scratch arrays before it is timed.
#ifndef BENCH_MAP_JOB_CUH
#define BENCH_MAP_JOB_CUH

#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

#include <algorithm>

namespace bench::job
{

constexpr size_t rows = 60'000'000;

template <class T>
parprim_argument argument_of(const Buffer<T> &array)
{
    return PARPRIM_ARRAY(array.data(), array.bytes() / sizeof(T));
}

inline parprim_argument argument_of(int scalar)
{
    return PARPRIM_SCALAR(scalar);
}

// A map's plan, to call with buffers and integers.
class Formula
{
  public:
    Formula(const Device &device, size_t max_count, const char *text)
        : plan_(make_plan(device, parprim_plan_map, text, max_count, 0)), stream_(device.stream())
    {
    }

    void count_from(const Buffer<uint64_t> &source) const
    {
        check(parprim_plan_set_count_source(plan_.get(), source.data()));
    }

    template <class... Arguments>
    void operator()(size_t count, const Arguments &...arguments) const
    {
        const parprim_argument list[] = {argument_of(arguments)...};
        check(parprim_map(plan_.get(), list, sizeof...(arguments), count, stream_));
    }

  private:
    Owner<parprim_plan> plan_;
    void *stream_;
};

// Waits.
template <class T>
std::vector<T> to_host(const Device &device, const Buffer<T> &array)
{
    std::vector<T> items(array.bytes() / sizeof(T));
    device.copy(items.data(), array.data(), array.bytes());
    check(cudaStreamSynchronize(device.stream()));
    return items;
}

template <class... T>
double time_copies(const Device &device, const Buffer<T> &...columns)
{
    const Buffer<char> target(std::max({columns.bytes()...}));
    return measure(device, no_preparation,
                   [&] { (device.copy(target.data(), columns.data(), columns.bytes()), ...); });
}

} // namespace bench::job

#endif
