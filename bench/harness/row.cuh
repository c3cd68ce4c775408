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

void add_scan_rows(Rows &rows);
void add_segmented_scan_rows(Rows &rows);
void add_reduce_by_key_rows(Rows &rows);
void add_select_rows(Rows &rows);
void add_elementwise_rows(Rows &rows);
void add_histogram_rows(Rows &rows);
void add_reduce_rows(Rows &rows);
void add_sort_rows(Rows &rows);
void add_sort_option_rows(Rows &rows);
void add_segment_rows(Rows &rows);
void add_top_k_rows(Rows &rows);
void add_multisplit_rows(Rows &rows);
void add_merge_rows(Rows &rows);
void add_lookup_rows(Rows &rows);
void add_linear_rows(Rows &rows);
void add_coding_rows(Rows &rows);
void add_list_rows(Rows &rows);
void add_random_rows(Rows &rows);
void add_table_rows(Rows &rows);
void add_table_kind_rows(Rows &rows);
void add_text_rows(Rows &rows);
void add_cudpp_rows(Rows &rows);

} // namespace bench

#endif
