// The grids of sorts, timed back to back beside CUB, whose output ours must equal: `sort`, of all
// types, modes, sizes and distributions; `named`, of awkward cases at other sizes; and `rows`.
#include "bench/harness/random.cuh"
#include "bench/harness/text_file.h"
#include "bench/sort/cub_radix.cuh"
#include "bench/sort/cub_segmented.cuh"
#include "bench/sort/grid/common.cuh"

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

namespace bench
{
namespace
{

constexpr int log2_smallest = 10;
constexpr int log2_largest = 28;

enum class For { integers, floats, both, u64 };

struct Input {
    const char *name;
    For types;
    std::optional<Keys> keys; // none for the text
};

constexpr Input inputs[] = {
    {"uniform", For::integers, Keys::uniform},
    {"half-width", For::integers, Keys::half_width},
    {"and2", For::integers, Keys::and2},
    {"and4", For::integers, Keys::and4},
    {"log-uniform", For::integers, Keys::log_uniform},
    {"packed", For::integers, Keys::packed},
    {"morton", For::integers, Keys::morton},
    {"normal", For::floats, Keys::float_normal},
    {"unit", For::floats, Keys::float_unit},
    {"log-normal", For::floats, Keys::log_normal},
    {"rounded", For::floats, Keys::rounded},
    {"zipf", For::both, Keys::zipf},
    {"half-one-key", For::both, Keys::half_one_key},
    {"distinct16", For::both, Keys::distinct16},
    {"equal", For::both, Keys::equal},
    {"sorted", For::both, Keys::sorted},
    {"nearly-sorted", For::both, Keys::nearly_sorted},
    {"reversed", For::both, Keys::reversed},
    {"text", For::u64, std::nullopt},
};

std::vector<std::string> inputs_for(KeyType type)
{
    std::vector<std::string> names;
    for (const Input &input : inputs)
        if (input.types == For::both || (input.types == For::u64 && type.id == PARPRIM_U64) ||
            input.types == (type.is_float ? For::floats : For::integers))
            names.push_back(input.name);
    return names;
}

// The 8 bytes from position i on, the first one highest. A short text repeats.
struct Window {
    const uint8_t *text;
    size_t bytes;

    __device__ uint64_t operator()(size_t i) const
    {
        uint64_t key = 0;
        for (size_t byte = 0, at = i % bytes; byte < 8; byte++, at = at + 1 < bytes ? at + 1 : 0)
            key = key << 8 | text[at];
        return key;
    }
};

// The text goes to the device when a cell first needs it, and stays there.
using Text = std::optional<Buffer<uint8_t>>;

void make_windows(const Device &device, Text &text, uint64_t *keys, size_t count)
{
    if (std::getenv(text_file_variable) == nullptr)
        throw Skip(std::string("set ") + text_file_variable + " to a text file");
    if (!text) {
        const std::vector<uint8_t> bytes = read_text_file();
        device.copy(text.emplace(bytes.size()).data(), bytes.data(), bytes.size());
        check(cudaStreamSynchronize(device.stream()));
    }
    tabulate(device, keys, count, Window{text->data(), text->bytes()});
}

void make_input(const Rig &rig, const Cell &cell, Text &text)
{
    const Input &input = *std::find_if(std::begin(inputs), std::end(inputs),
                                       [&](const Input &one) { return cell.input == one.name; });
    uint64_t *const keys = rig.in.keys();
    if (!input.keys)
        make_windows(rig.device, text, keys, cell.count());
    else if (cell.type.is_float)
        make_floats(rig.device, keys, cell.type.bytes, cell.count(), *input.keys);
    else if (cell.type.bytes == 4)
        make_keys(rig.device, reinterpret_cast<uint32_t *>(keys), cell.count(), *input.keys);
    else
        make_keys(rig.device, keys, cell.count(), *input.keys);
}

// Distinct, so that equal outputs prove ours stable, and not the positions that an argsort gives.
struct DistinctValue {
    __device__ uint32_t operator()(size_t i) const
    {
        return mix(static_cast<uint32_t>(i));
    }
};

struct SameItem {
    KeyBits our_keys, their_keys;
    const uint32_t *our_values, *their_values; // null for keys alone

    __device__ bool operator()(size_t i) const
    {
        return our_keys[i] == their_keys[i] && (!our_values || our_values[i] == their_values[i]);
    }
};

// The sorts of one type, mode and size. In an argsort both sides also write the keys, which CUB
// cannot leave out, and CUB is given its positions ready-made.
class Sorts
{
  public:
    Sorts(const Rig &rig, const Cell &shape)
        : rig_(rig), is_argsort_(shape.mode == "argsort"), has_rows_(shape.rows > 0),
          ours_(make_job(shape, rig.ours)), theirs_(make_job(shape, rig.theirs))
    {
        if (is_argsort_)
            tabulate(rig.device, rig.in.values(), shape.count(),
                     PositionInRow{static_cast<uint32_t>(shape.length)});
        else if (ours_.values_out != nullptr)
            tabulate(rig.device, rig.in.values(), shape.count(), DistinctValue{});
        plan();
        choose_peers();
    }

    // A peer goes first, so that a sort which spoiled its input would not agree with it.
    Outcome race(size_t key_bytes) const
    {
        const SameItem is_same = {{ours_.keys_out, key_bytes},
                                  {theirs_.keys_out, key_bytes},
                                  ours_.values_out,
                                  theirs_.values_out};
        Outcome outcome;
        for (const NamedWork &peer : peers_) {
            poison_outputs(rig_.device, theirs_, key_bytes, theirs_.count());
            note_peer(outcome, peer.name, rig_.time_back_to_back(peer.work));
            if (&peer == &peers_.front()) {
                poison_outputs(rig_.device, ours_, key_bytes, ours_.count());
                outcome.ours = rig_.time_back_to_back([this] { check(sort()); });
            }
            if (outcome.fault.empty())
                outcome.fault = rig_.verify("items", ours_.count(), is_same);
        }
        return outcome;
    }

  private:
    Job make_job(const Cell &shape, const Items<uint64_t> &out) const
    {
        uint32_t *const values = shape.mode == "keys" ? nullptr : out.values();
        return {shape.type.id,
                out.keys(),
                values,
                rig_.in.keys(),
                rig_.in.values(),
                shape.length,
                shape.count() / shape.length};
    }

    void plan()
    {
        const size_t value_bytes = ours_.values_out != nullptr ? sizeof(uint32_t) : 0;
        const unsigned flags = is_argsort_ ? PARPRIM_INDICES : 0;
        plan_ = has_rows_ ? make_plan(rig_.device, parprim_plan_sort_rows, ours_.type, value_bytes,
                                      ours_.length, ours_.rows, flags)
                          : make_plan(rig_.device, parprim_plan_sort, ours_.type, value_bytes,
                                      ours_.length, flags);
    }

    void choose_peers()
    {
        const Device &device = rig_.device;
        peers_.push_back({cub_name("DeviceRadixSort"), cub_sort_each_row(device, theirs_)});
        if (!has_rows_)
            return;
        rows_ = equal_segments(device, theirs_.count(), theirs_.length);
        peers_.push_back({cub_name("DeviceSegmentedSort"),
                          cub_sort_segments(device, Segmented::by_length, theirs_, *rows_)});
        peers_.push_back({cub_name("DeviceSegmentedRadixSort"),
                          cub_sort_segments(device, Segmented::radix, theirs_, *rows_)});
    }

    parprim_status sort() const
    {
        const Job &job = ours_;
        const uint32_t *values = is_argsort_ ? nullptr : job.values_in;
        if (has_rows_)
            return parprim_sort_rows(plan_.get(), job.keys_out, job.values_out, job.keys_in, values,
                                     job.length, job.rows, job.length, rig_.device.stream());
        return parprim_sort(plan_.get(), job.keys_out, job.values_out, job.keys_in, values,
                            job.length, rig_.device.stream());
    }

    const Rig &rig_;
    bool is_argsort_;
    bool has_rows_;
    Job ours_, theirs_;
    Owner<parprim_plan> plan_;
    std::optional<Segments> rows_;
    std::vector<NamedWork> peers_;
};

// `shape` is a cell without its input.
Batch make_batch(const Cell &shape, const std::vector<std::string> &names,
                 const std::shared_ptr<Text> &text)
{
    Batch batch;
    for (const std::string &name : names) {
        batch.cells.push_back(shape);
        batch.cells.back().input = name;
    }
    batch.prepare = [=](const Rig &rig) -> Race {
        return [&rig, text, sorts = std::make_shared<const Sorts>(rig, shape)](const Cell &cell) {
            make_input(rig, cell, *text);
            return sorts->race(cell.type.bytes);
        };
    };
    return batch;
}

// The even powers of two, and between each two a size that no tuning can count on.
std::vector<size_t> choose_sizes(uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::vector<size_t> sizes = {size_t{1} << log2_smallest};
    for (int log2 = log2_smallest; log2 < log2_largest; log2 += 2) {
        const double exponent = log2 + 0.25 + 1.5 * std::ldexp(random() >> 11, -53);
        sizes.push_back(static_cast<size_t>(std::exp2(exponent)));
        sizes.push_back(size_t{1} << (log2 + 2));
    }
    return sizes;
}

} // namespace

void add_sort_grids(Batches &batches, uint64_t seed)
{
    const auto text = std::make_shared<Text>();
    const auto add = [&](const Cell &shape, const std::vector<std::string> &names) {
        batches.push_back(make_batch(shape, names, text));
    };

    for (const KeyType type : {bf16, f32, f64, u32, u64})
        for (const char *mode : {"keys", "argsort", "pairs"})
            for (const size_t size : choose_sizes(seed))
                add({"sort", type, mode, "", size}, inputs_for(type));

    add({"named", bf16, "argsort", "", 700'000}, {"normal"});
    add({"named", f32, "argsort", "", 700'000}, {"rounded"});
    add({"named", u32, "argsort", "", 700'000}, {"log-uniform"});
    add({"named", u32, "argsort", "", 130'000'000}, {"nearly-sorted", "packed"});

    for (const KeyType type : {bf16, f32})
        for (const char *mode : {"argsort", "pairs"})
            for (const size_t length : vocabularies)
                for (size_t rows = 1; rows <= 512; rows *= 2)
                    add({"rows", type, mode, "", length, rows}, {"normal"});
}

} // namespace bench
