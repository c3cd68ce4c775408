// Rows that sort segments and rows, beside the faster of CUB's two segmented sorts.
#include "bench/harness/race.cuh"
#include "bench/sort/cub_segmented.cuh"

#include <cmath>

namespace bench::segment_rows
{
namespace
{

constexpr int log2_count = 26;
constexpr size_t count = size_t{1} << log2_count;

// `make_work` gives a method's work. The radix sort spends a thread block on every segment, so on
// very short ones it would only make the row slow to run.
template <class MakeWork>
std::vector<Peer> peers_for(const Segments &segments, MakeWork make_work)
{
    constexpr size_t shortest_for_radix = 32;
    std::vector<Peer> peers = {{"cub", make_work(Segmented::by_length)}};
    if (count / segments.count >= shortest_for_radix)
        peers.push_back({"cub-radix", make_work(Segmented::radix)});
    return peers;
}

// `sort` takes the output and the input.
template <class Sort>
Result race_keys(const Device &device, const Segments &segments, Sort sort)
{
    const auto in = make_items<uint32_t>(device, count, Keys::uniform, false);
    const Items<uint32_t> ours(count, false), theirs(count, false);
    const auto peers = peers_for(segments, [&](Segmented method) {
        return cub_sort_segments(device, method, theirs, in.keys(), segments);
    });
    const Work work = [&] { check(sort(ours.keys(), in.keys())); };
    return race(device, in, ours, work, theirs, peers);
}

Result run_segments(const Device &device, const Segments &segments)
{
    const auto plan =
        make_plan(device, parprim_plan_sort_segments, PARPRIM_U32, 0, count, segments.count, 0);
    return race_keys(device, segments, [&](void *out, const void *in) {
        return parprim_sort_segments(plan.get(), out, nullptr, in, nullptr, segments.offsets.data(),
                                     count, segments.count, device.stream());
    });
}

Result run_rows(const Device &device, size_t length)
{
    const Segments rows = equal_segments(device, count, length);
    const auto plan =
        make_plan(device, parprim_plan_sort_rows, PARPRIM_U32, 0, length, rows.count, 0);
    return race_keys(device, rows, [&](void *out, const void *in) {
        return parprim_sort_rows(plan.get(), out, nullptr, in, nullptr, length, rows.count, length,
                                 device.stream());
    });
}

Result run_rows_with_indices(const Device &device, size_t length)
{
    const Segments rows = equal_segments(device, count, length);
    const auto in = make_items<float>(device, count, Keys::float_normal, false);
    const Items<float> ours(count, true), theirs(count, true);
    const Buffer<uint32_t> positions(count);

    const auto peers = peers_for(rows, [&](Segmented method) {
        return after_numbering(
            device, positions.data(), count, length,
            cub_sort_segments(device, method, theirs, in.keys(), positions.data(), rows));
    });
    const auto plan = make_plan(device, parprim_plan_sort_rows, PARPRIM_F32, ours.value_bytes(),
                                length, rows.count, PARPRIM_INDICES);
    const Work work = [&] {
        check(parprim_sort_rows(plan.get(), ours.keys(), ours.values(), in.keys(), nullptr, length,
                                rows.count, length, device.stream()));
    };
    return race(device, in, ours, work, theirs, peers);
}

std::string name(const std::string &stem, size_t length)
{
    const bool long_power = length > 8192 && (length & (length - 1)) == 0;
    return row_name(long_power ? row_name(stem, std::ilogb(length))
                               : stem + '/' + std::to_string(length),
                    log2_count);
}

} // namespace

void add_to(Rows &rows)
{
    for (const size_t length : {4, 32, 100, 256, 1024, 8192, 1 << 20})
        rows.push_back({name("segments/u32", length), [=](const Device &device) {
                            return run_segments(device, equal_segments(device, count, length));
                        }});
    rows.push_back({row_name("segments/u32/zipf", log2_count), [](const Device &device) {
                        return run_segments(device, zipf_segments(device, count));
                    }});

    rows.push_back(
        {name("rows/u32", 1024), [](const Device &device) { return run_rows(device, 1024); }});
    for (const size_t length : {128, 1024, 1 << 17})
        rows.push_back({name("rows/f32+index", length), [=](const Device &device) {
                            return run_rows_with_indices(device, length);
                        }});
}

} // namespace bench::segment_rows
