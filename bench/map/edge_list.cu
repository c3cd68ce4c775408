// A whole job: from a list of edges to a graph in compressed sparse rows, without duplicates.
#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"
#include "bench/map/job.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

namespace bench::edge_list_rows
{
namespace
{

using job::rows;

constexpr int vertex_bits = 22;
constexpr uint32_t vertices = 1U << vertex_bits;

// Graph500's R-MAT generator, with shuffled vertex numbers, or else uniform ends.
struct MakeEdge {
    uint32_t *sources, *targets;
    bool is_skewed;

    __device__ void operator()(size_t i) const
    {
        uint32_t source = 0, target = 0;
        for (int bit = 0; bit < vertex_bits; bit++) {
            const double quadrant = random_unit(i, bit);
            const int which = is_skewed ? (quadrant > 0.57) + (quadrant > 0.76) + (quadrant > 0.95)
                                        : static_cast<int>(4 * quadrant);
            source = 2 * source + which / 2;
            target = 2 * target + which % 2;
        }
        sources[i] = shuffle(source, vertex_bits);
        targets[i] = shuffle(target, vertex_bits);
    }
};

struct Edges {
    Buffer<uint32_t> sources{rows}, targets{rows};
};

struct Graph {
    Buffer<uint32_t> offsets{vertices + 1}, columns{rows};
    Buffer<uint64_t> keys{rows}, sorted{rows}, edge_count{1};

    void poison(const Device &device) const
    {
        device.poison(offsets.data(), offsets.bytes());
        device.poison(columns.data(), columns.bytes());
    }
};

// Nine calls, on one key for each edge. An offset is a place among all edges, less the repeats
// before it. The search takes the number of those from the host, so the job waits for it.
double time_packed(const Device &device, const Edges &edges, const Graph &graph)
{
    const job::Formula pack(
        device, rows,
        PARPRIM_FORMULA(
            void pack(size_t i, uint64_t * keys, const uint32_t *sources, const uint32_t *targets,
                      int bits) { keys[i] = (uint64_t)sources[i] << bits | targets[i]; }));
    const job::Formula mark(device, rows,
                            PARPRIM_FORMULA(void mark(size_t i, bool *keep, uint32_t *targets,
                                                      const uint64_t *keys, int bits) {
                                keep[i] = i == 0 || keys[i] != keys[i - 1];
                                targets[i] = keys[i] & ((1u << bits) - 1);
                            }));
    const job::Formula first_keys(
        device, vertices + 1, PARPRIM_FORMULA(void first_keys(size_t i, uint64_t * keys, int bits) {
            keys[i] = i << bits;
        }));
    const job::Formula subtract(
        device, vertices + 1,
        PARPRIM_FORMULA(void subtract(size_t i, uint32_t * offsets, const uint32_t *repeats) {
            offsets[i] -= repeats[i];
        }));
    const auto sort = make_plan(device, parprim_plan_sort, PARPRIM_U64, 0, rows, 0);
    const auto select = make_plan(device, parprim_plan_select, sizeof(uint32_t), rows, 0);
    const auto search = make_plan(device, parprim_plan_search, PARPRIM_U64, vertices + 1, 0);
    const auto select_repeats =
        make_plan(device, parprim_plan_select_if, PARPRIM_U8, PARPRIM_EQ, rows, PARPRIM_INDICES);
    const auto count_repeats = make_plan(device, parprim_plan_search, PARPRIM_U32, vertices + 1, 0);
    const Buffer<uint32_t> words(rows), repeats_before(vertices + 1);
    const Buffer<uint64_t> repeats(1);
    const Buffer<uint8_t> keep(rows);
    const uint8_t no = 0;
    uint64_t *keys = graph.keys.data(), *sorted = graph.sorted.data();
    void *stream = device.stream();

    return measure(
        device, [&] { graph.poison(device); },
        [&] {
            pack(rows, graph.keys, edges.sources, edges.targets, vertex_bits);
            check(parprim_sort(sort.get(), sorted, nullptr, keys, nullptr, rows, stream));
            mark(rows, keep, words, graph.sorted, vertex_bits);
            check(parprim_select(select.get(), graph.columns.data(), graph.edge_count.data(),
                                 words.data(), keep.data(), rows, stream));
            first_keys(vertices + 1, graph.keys, vertex_bits);
            check(parprim_search(search.get(), graph.offsets.data(), keys, sorted, vertices + 1,
                                 rows, stream));
            check(parprim_select_if(select_repeats.get(), words.data(), repeats.data(), keep.data(),
                                    &no, rows, stream));
            check(parprim_search(count_repeats.get(), repeats_before.data(), graph.offsets.data(),
                                 words.data(), vertices + 1, job::to_host(device, repeats)[0],
                                 stream));
            subtract(vertices + 1, graph.offsets, repeats_before);
        });
}

// Eight calls. Groups the edges by source and then sorts each row, so that all keys have 32 bits.
// The scatter keeps the first edge of each row, whatever the row before it ends with.
double time_by_rows(const Device &device, const Edges &edges, const Graph &graph)
{
    const job::Formula mark(
        device, rows, PARPRIM_FORMULA(void mark(size_t i, bool *keep, const uint32_t *targets) {
            keep[i] = i == 0 || targets[i] != targets[i - 1];
        }));
    const job::Formula renumber(
        device, vertices + 1,
        PARPRIM_FORMULA(void renumber(size_t i, uint32_t * offsets, const uint32_t *kept) {
            offsets[i] = offsets[i] ? kept[offsets[i] - 1] : 0;
        }));
    const auto split =
        make_plan(device, parprim_plan_multisplit, PARPRIM_U32, 0, rows, vertices, 0);
    const auto sort_rows =
        make_plan(device, parprim_plan_sort_segments, PARPRIM_U32, 0, rows, vertices, 0);
    const auto fill = make_plan(device, parprim_plan_fill, 1, vertices, 0);
    const auto scatter = make_plan(device, parprim_plan_scatter, 1, vertices, 0);
    const auto select = make_plan(device, parprim_plan_select, sizeof(uint32_t), rows, 0);
    const auto scan = make_plan(device, parprim_plan_scan_widening, PARPRIM_U32, PARPRIM_U8,
                                PARPRIM_SUM, rows, 0);
    const Buffer<uint32_t> words(rows);
    const Buffer<uint8_t> keep(rows), ones(vertices);
    const uint8_t one = 1;
    uint32_t *targets = words.data(), *offsets = graph.offsets.data();
    void *stream = device.stream();
    return measure(
        device, [&] { graph.poison(device); },
        [&] {
            check(parprim_multisplit(split.get(), targets, nullptr, offsets, edges.targets.data(),
                                     nullptr, edges.sources.data(), rows, vertices, stream));
            check(parprim_sort_segments(sort_rows.get(), targets, nullptr, targets, nullptr,
                                        offsets, rows, vertices, stream));
            mark(rows, keep, words);
            check(parprim_fill(fill.get(), ones.data(), &one, vertices, stream));
            check(parprim_scatter(scatter.get(), keep.data(), ones.data(), offsets, vertices, rows,
                                  stream));
            check(parprim_select(select.get(), graph.columns.data(), graph.edge_count.data(),
                                 targets, keep.data(), rows, stream));
            check(parprim_scan(scan.get(), words.data(), keep.data(), rows, stream));
            renumber(vertices + 1, graph.offsets, words);
        });
}

struct Pack {
    const uint32_t *sources, *targets;

    __device__ uint64_t operator()(size_t i) const
    {
        return uint64_t{sources[i]} << vertex_bits | targets[i];
    }
};

// Edge i also writes the offsets of the vertices after the source before it, up to its own.
struct Unpack {
    uint32_t *offsets, *columns;
    const uint64_t *keys, *count;

    __device__ void operator()(size_t i) const
    {
        if (i > *count)
            return;
        const uint64_t key = i < *count ? keys[i] : uint64_t{vertices} << vertex_bits;
        if (i < *count)
            columns[i] = key % vertices;
        for (uint64_t v = i ? (keys[i - 1] >> vertex_bits) + 1 : 0; v <= key >> vertex_bits; v++)
            offsets[v] = i;
    }
};

double time_cub(const Device &device, const Edges &edges, const Graph &graph)
{
    uint64_t *keys = graph.keys.data(), *sorted = graph.sorted.data();
    const CubCall sort([&](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(workspace, bytes, keys, sorted, int{rows}, 0,
                                              2 * vertex_bits, device.stream());
    });
    const CubCall unique([&](void *workspace, size_t &bytes) {
        return cub::DeviceSelect::Unique(workspace, bytes, sorted, keys, graph.edge_count.data(),
                                         int{rows}, device.stream());
    });
    return measure(
        device, [&] { graph.poison(device); },
        [&] {
            tabulate(device, keys, rows, Pack{edges.sources.data(), edges.targets.data()});
            sort();
            unique();
            for_each(
                device, rows + 1,
                Unpack{graph.offsets.data(), graph.columns.data(), keys, graph.edge_count.data()});
        });
}

template <bool is_skewed, double time_parprim(const Device &, const Edges &, const Graph &)>
Result run(const Device &device)
{
    const Edges edges;
    const Graph ours, theirs;
    for_each(device, rows, MakeEdge{edges.sources.data(), edges.targets.data(), is_skewed});
    Result result;
    result.copy = job::time_copies(device, edges.sources, edges.targets);
    result.ours = time_parprim(device, edges, ours);
    result.peer = time_cub(device, edges, theirs);
    result.fault = verify(device, "offsets", vertices + 1,
                          Equal<uint32_t>{ours.offsets.data(), theirs.offsets.data()});
    if (result.fault.empty())
        result.fault = verify(device, "columns", rows,
                              Equal<uint32_t>{ours.columns.data(), theirs.columns.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    rows.push_back({"job/edges-to-csr/uniform/packed/6e7", run<false, time_packed>});
    rows.push_back({"job/edges-to-csr/uniform/by-rows/6e7", run<false, time_by_rows>});
    rows.push_back({"job/edges-to-csr/r-mat/packed/6e7", run<true, time_packed>});
    rows.push_back({"job/edges-to-csr/r-mat/by-rows/6e7", run<true, time_by_rows>});
}

} // namespace bench::edge_list_rows
