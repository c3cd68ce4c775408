// Reduce by key, beside cub::DeviceReduce, whose outputs ours must equal.
#include "bench/harness/keyed.cuh"
#include "bench/harness/row.cuh"

#include <cub/device/device_reduce.cuh>

namespace bench::reduce_by_key_rows
{
namespace
{

struct Plus {
    __device__ uint32_t operator()(uint32_t a, uint32_t b) const
    {
        return a + b;
    }
};

template <uint32_t length>
Result run_reduce_by_key(const Device &device, size_t count)
{
    const Keyed<uint32_t> data(device, count, {length, false});
    const Items<uint32_t> copied(count, false), ours(count / length, true),
        theirs(count / length, true);
    const Items<uint64_t> our_runs(1, false), their_runs(1, false);
    const auto plan = make_plan(device, parprim_plan_reduce_by_key, PARPRIM_U32, PARPRIM_I32,
                                PARPRIM_I32, PARPRIM_SUM, count, 0U);
    const CubCall peer([&](void *workspace, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(workspace, bytes, data.keys.keys(), theirs.keys(),
                                              data.in.keys(), theirs.values(), their_runs.keys(),
                                              Plus{}, static_cast<int>(count), device.stream());
    });
    Result result;
    result.copy = time_copy(device, copied, data.in);
    result.ours = time_into(device, ours, [&] {
        check(parprim_reduce_by_key(plan.get(), ours.keys(), ours.values(), our_runs.keys(),
                                    data.keys.keys(), data.in.keys(), count, device.stream()));
    });
    result.peer = time_into(device, theirs, peer);
    result.fault = compare(device, our_runs, their_runs) + compare(device, ours, theirs);
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "reduce/keys/i32/length-4", 28, run_reduce_by_key<4>);
    add_row(rows, "reduce/keys/i32/length-64", 28, run_reduce_by_key<64>);
    add_row(rows, "reduce/keys/i32/length-2^24", 28, run_reduce_by_key<1 << 24>);
}

} // namespace bench::reduce_by_key_rows
