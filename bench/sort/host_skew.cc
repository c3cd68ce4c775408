// How much the time of the CPU's sort depends on the keys. A row tries every distribution as keys
// alone, an argsort and pairs, and gives the case that loses most against uniform keys.
#include "bench/harness/machine.h"
#include "bench/sort/host_keys.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace bench::cpu
{
namespace
{

// Short arrays are timed several at once, as a processor learns the branches of a repeated one.
constexpr size_t least_keys = size_t{1} << 17;

struct Type {
    const char *name;
    parprim_type id;
    size_t bytes;
    uint64_t infinity; // 0 for integers
};

struct Form {
    const char *name;
    size_t value_bytes;
    unsigned flags;
};

constexpr Type types[] = {{"bf16", PARPRIM_BF16, 2, 0x7f80},
                          {"f32", PARPRIM_F32, 4, 0x7f800000},
                          {"f64", PARPRIM_F64, 8, 0x7ff0000000000000},
                          {"u32", PARPRIM_U32, 4, 0},
                          {"u64", PARPRIM_U64, 8, 0}};
constexpr Form forms[] = {{"keys", 0, 0}, {"argsort", 4, PARPRIM_INDICES}, {"pairs", 4, 0}};

// Arrays of `count` keys, one after another. A value is its key's position.
class Arrays
{
  public:
    Arrays(const Type &type, size_t count) : type_(type), count_(count)
    {
        for (size_t i = 0; i < total_; i++)
            values_in_[i] = static_cast<uint32_t>(i % count);
    }

    void fill(const Distribution &distribution)
    {
        const auto width = static_cast<unsigned>(8 * type_.bytes);
        for (size_t i = 0; i < total_; i++) {
            const uint64_t key =
                distribution.key({i % count_, count_, width, type_.infinity != 0, i / count_});
            std::memcpy(&keys_in_[i * type_.bytes], &key, type_.bytes);
        }
    }

    // Seconds for one array.
    double copy_time()
    {
        return for_one(time_copy(keys_out_.get(), keys_in_.get(), key_bytes_, all_threads()));
    }

    double sort_time(const Form &form)
    {
        // A lent workspace is touched already. A plan's own would charge skewed keys for the pages
        // that only they use.
        const auto plan = make_plan(context_, parprim_plan_sort, type_.id, form.value_bytes, count_,
                                    form.flags | PARPRIM_EXTERNAL_WORKSPACE);
        size_t bytes = 0;
        check(parprim_plan_workspace_bytes(plan.get(), &bytes));
        const auto workspace = make_array<char>(context_, bytes);
        check(parprim_plan_set_workspace(plan.get(), workspace.get(), bytes));
        const bool gives_keys = !form.flags, takes_values = form.value_bytes && !form.flags;
        return for_one(time_of([&] {
            for (size_t at = 0; at < total_; at += count_)
                check(parprim_sort(plan.get(), gives_keys ? &keys_out_[at * type_.bytes] : nullptr,
                                   form.value_bytes ? &values_out_[at] : nullptr,
                                   &keys_in_[at * type_.bytes],
                                   takes_values ? &values_in_[at] : nullptr, count_, nullptr));
        }));
    }

    // Of the first array. A sum of hashes stands for the set of keys.
    bool is_sorted(const Form &form) const
    {
        std::pair<uint64_t, size_t> last;
        uint64_t balance = 0;
        for (size_t i = 0; i < count_; i++) {
            const size_t position = form.value_bytes ? values_out_[i] : i;
            if (position >= count_)
                return false;
            const uint64_t key =
                form.value_bytes ? key_at(keys_in_, position) : key_at(keys_out_, i);
            const std::pair next = {rank_of(key), position};
            if ((i > 0 && next <= last) || (!form.flags && key != key_at(keys_out_, i)))
                return false;
            last = next;
            balance += scrambled<uint64_t>(key) - scrambled<uint64_t>(key_at(keys_in_, i));
        }
        return balance == 0;
    }

  private:
    double for_one(double seconds) const
    {
        return seconds * static_cast<double>(count_) / static_cast<double>(total_);
    }

    uint64_t key_at(const Array<char> &keys, size_t index) const
    {
        uint64_t key = 0;
        std::memcpy(&key, &keys[index * type_.bytes], type_.bytes);
        return key;
    }

    // Floats rank by value, with NaNs last.
    uint64_t rank_of(uint64_t key) const
    {
        const uint64_t sign = uint64_t{1} << (8 * type_.bytes - 1), magnitude = key & ~sign;
        if (!type_.infinity)
            return key;
        if (magnitude > type_.infinity)
            return UINT64_MAX;
        return key & sign ? sign - magnitude : sign + magnitude;
    }

    Type type_;
    size_t count_, total_ = std::max(count_, least_keys);
    size_t key_bytes_ = type_.bytes * total_;
    Context context_ = make_context(all_threads());
    Array<char> keys_in_ = make_array<char>(context_, key_bytes_);
    Array<char> keys_out_ = make_array<char>(context_, key_bytes_);
    Array<uint32_t> values_in_ = make_array<uint32_t>(context_, total_);
    Array<uint32_t> values_out_ = make_array<uint32_t>(context_, total_);
};

Result run_slowest(const std::string &row, const Type &type, size_t count)
{
    Arrays arrays(type, count);
    Result result;
    result.peer_name = "uniform";
    result.copy = arrays.copy_time();
    std::vector<double> uniform; // by form
    std::string slowest;
    for (const Distribution &distribution : distributions()) {
        arrays.fill(distribution);
        for (size_t form = 0; form < std::size(forms); form++) {
            const std::string name = std::string(distribution.name) + " " + forms[form].name;
            const double seconds = arrays.sort_time(forms[form]);
            if (!arrays.is_sorted(forms[form]))
                result.fault = name + ": not sorted";
            if (uniform.size() == form) {
                uniform.push_back(seconds);
            } else if (seconds * result.peer >= result.ours * uniform[form]) {
                result.ours = seconds;
                result.peer = uniform[form];
                slowest = name;
            }
        }
    }
    std::fprintf(stderr, "%s: %s\n", row.c_str(), slowest.c_str());
    return result;
}

} // namespace

void add_skew_rows(Suite &suite)
{
    for (const Type &type : types)
        for (int log2_keys = 10; log2_keys <= 24; log2_keys += 2) {
            const std::string name = row_name(std::string("cpu/skew/") + type.name, log2_keys);
            suite.rows.push_back({name,
                                  [=] { return run_slowest(name, type, size_t{1} << log2_keys); },
                                  "cpu/skew"});
        }
}

} // namespace bench::cpu
