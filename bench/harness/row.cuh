// A row is one named measurement. To add one, append it in its family's function. To add a family,
// declare its function here and call it in gpu.cu.
#ifndef BENCH_ROW_CUH
#define BENCH_ROW_CUH

#include "bench/harness/suite.h"

namespace bench
{

class Device;

struct Row {
    std::string name;
    std::function<Result(const Device &)> run;
    std::string group = {}; // neighbours with one group get a geometric mean and a worst case
};

using Rows = std::vector<Row>;

// Appends a row whose function takes the number of items.
inline void add_row(Rows &rows, const std::string &stem, int log2_count,
                    Result (*run)(const Device &, size_t))
{
    rows.push_back({row_name(stem, log2_count),
                    [=](const Device &device) { return run(device, size_t{1} << log2_count); }});
}

// Each file of rows has a namespace, as a draft build compiles them all together.
// clang-format off
#define BENCH_ROW_FILES(X) \
    X(scan_rows) X(segmented_scan_rows) X(reduce_by_key_rows) X(select_rows) X(elementwise_rows) \
    X(recurrence_rows) \
    X(histogram_rows) X(reduce_rows) X(sort_rows) X(sort_option_rows) X(segment_rows) \
    X(map_rows) X(edge_list_rows) X(query_1_rows) X(query_3_rows) \
    X(top_k_rows) X(multisplit_rows) X(merge_rows) X(lookup_rows) X(linear_rows) X(coding_rows) \
    X(list_rows) X(random_rows) X(table_rows) X(table_kind_rows) \
    X(table_update_rows) X(table_view_rows) X(text_rows) X(group_rows) \
    X(expand_rows) X(multimap_rows)
#define BENCH_DECLARE(file) namespace file { void add_to(Rows &rows); }
// clang-format on
BENCH_ROW_FILES(BENCH_DECLARE)
BENCH_DECLARE(cudpp_rows)

} // namespace bench

#endif
