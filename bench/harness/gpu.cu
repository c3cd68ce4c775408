// Gathers the rows that run on the GPU.
#include "bench/harness/device.cuh"
#include "bench/harness/row.cuh"

#include <optional>

namespace bench
{
namespace
{

Rows all_rows()
{
    Rows all;
#define ADD(file) file::add_to(all);
    BENCH_ROW_FILES(ADD)
#undef ADD
#if HAVE_CUDPP
    cudpp_rows::add_to(all);
#endif
    return all;
}

} // namespace

Suite gpu_suite()
{
    const auto device = std::make_shared<std::optional<Device>>();
    Suite suite;
    suite.open = [device] { return device->emplace().describe(); };
    suite.recover = [device] { return device->value().recover(); };
    for (const Row &row : all_rows()) {
        const auto run = [device, row] {
            device->value().settle();
            return row.run(device->value());
        };
        suite.rows.push_back({row.name, run, row.group});
    }
    return suite;
}

} // namespace bench
