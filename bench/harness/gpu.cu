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
    add_scan_rows(all);
    add_segmented_scan_rows(all);
    add_reduce_by_key_rows(all);
    add_select_rows(all);
    add_elementwise_rows(all);
    add_histogram_rows(all);
    add_reduce_rows(all);
    add_sort_rows(all);
    add_sort_option_rows(all);
    add_segment_rows(all);
    add_top_k_rows(all);
    add_multisplit_rows(all);
    add_merge_rows(all);
    add_lookup_rows(all);
    add_linear_rows(all);
    add_coding_rows(all);
    add_list_rows(all);
    add_random_rows(all);
    add_table_rows(all);
    add_table_kind_rows(all);
    add_text_rows(all);
#if HAVE_CUDPP
    add_cudpp_rows(all);
#endif
    return all;
}

} // namespace

Suite gpu_suite()
{
    const auto device = std::make_shared<std::optional<Device>>();
    Suite suite;
    suite.open = [device] { return device->emplace().describe(); };
    // Later rows can run after a lack of memory, but not after a kernel's fault.
    suite.recover = [] {
        cudaGetLastError();
        return cudaDeviceSynchronize() == cudaSuccess;
    };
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
