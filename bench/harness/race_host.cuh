// A row whose peer is parprim's own CPU back end, whose output the GPU's must equal.
#ifndef BENCH_RACE_HOST_CUH
#define BENCH_RACE_HOST_CUH

#include "bench/harness/each.cuh"
#include "bench/harness/on_host.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

namespace bench
{

using Planner = parprim_status (*)(parprim_context *, parprim_plan **, size_t, unsigned);
using Call =
    std::function<parprim_status(parprim_plan *, uint8_t *out, const uint8_t *in, void *stream)>;

// It lasts as long as the context.
inline uint8_t *host_bytes(const Owner<parprim_context> &host, size_t bytes)
{
    void *memory = nullptr;
    check(parprim_alloc(host.get(), &memory, bytes, PARPRIM_MEMORY_DEVICE));
    return static_cast<uint8_t *>(memory);
}

// All of a call's outputs lie within `out_bytes`. Those that it leaves alone stay poisoned.
template <class T>
Result race_host(const Device &device, Planner planner, size_t count, const Buffer<T> &in,
                 size_t out_bytes, const Call &call)
{
    const Buffer<uint8_t> ours(out_bytes), theirs(std::max(out_bytes, in.bytes()));
    const auto *in_bytes = reinterpret_cast<const uint8_t *>(in.data());
    const auto plan = make_plan(device, planner, count, 0);
    Result result;
    result.copy =
        measure(device, no_preparation, [&] { device.copy(theirs.data(), in.data(), in.bytes()); });
    result.ours = measure(
        device, [&] { device.poison(ours.data(), out_bytes); },
        [&] { check(call(plan.get(), ours.data(), in_bytes, device.stream())); });

    const auto host = open_host();
    const auto host_plan = make_host_plan(host, planner, count, 0);
    uint8_t *host_in = host_bytes(host, in.bytes()), *host_out = host_bytes(host, out_bytes);
    std::fill_n(host_out, out_bytes, 0xFF);
    device.copy(host_in, in.data(), in.bytes());
    check(cudaStreamSynchronize(device.stream()));
    result.peer = host_seconds([&] { check(call(host_plan.get(), host_out, host_in, nullptr)); });
    result.peer_name = "cpu";

    device.copy(theirs.data(), host_out, out_bytes);
    result.fault = verify(device, "bytes", out_bytes, Equal<uint8_t>{ours.data(), theirs.data()});
    return result;
}

} // namespace bench

#endif
