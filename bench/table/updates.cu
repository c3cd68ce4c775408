// Rows for each kind of update of a table of 32-bit pairs, beside a plain insert of as many
// distinct keys, and for float sums. Item i has the value i % 4 + 1.
#include "bench/harness/each.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"
#include "bench/table/groups.cuh"

namespace bench::table_update_rows
{
namespace
{

enum class Update { insert, insert_absent, minimum, erase, number, float_sum };

struct ValueOf {
    __device__ uint32_t operator()(size_t i) const
    {
        return i % 4 + 1;
    }
};

// What the update should leave for each group, or for ids the first position.
struct Expect {
    Update update;
    GroupOf group_of;
    uint32_t *expected;

    __device__ void operator()(size_t i) const
    {
        uint32_t *own = &expected[group_of(i)];
        const uint32_t candidate = ~(update == Update::number ? uint32_t(i) : ValueOf{}(i));
        if (update == Update::float_sum)
            atomicAdd(own, ValueOf{}(i));
        else if (*own < candidate)
            atomicMax(own, candidate);
    }
};

struct IsRight : Expect {
    const uint32_t *values, *keys, *keys_by_id;
    const uint8_t *found, *is_new;

    __device__ bool operator()(size_t i) const
    {
        const uint32_t right = expected[group_of(i)];
        switch (update) {
        case Update::erase:
            return !found[i];
        case Update::minimum:
            return found[i] && values[i] == ~right;
        case Update::number: // and of two neighbours, the key that came first has the lesser id
            return keys_by_id[i] == keys[i] &&
                   (i == 0 || (values[i] < values[i - 1]) == (right > expected[group_of(i - 1)]));
        case Update::float_sum:
            return __uint_as_float(values[i]) == static_cast<float>(right);
        default:
            return found[i] && (group_of.groups > 0 || values[i] == ValueOf{}(i)) &&
                   (update == Update::insert || is_new[i]);
        }
    }
};

class Trial
{
  public:
    Trial(const Device &device, Update update, GroupOf group_of, size_t count, size_t capacity)
        : device_(device), update_(update), group_of_(group_of), count_(count), keys_(count),
          values_(count), out_(count), is_new_(count)
    {
        parprim_table *table = nullptr;
        const parprim_type value = update == Update::float_sum ? PARPRIM_F32 : PARPRIM_U32;
        check((update == Update::number ? parprim_table_create_ids : parprim_table_create)(
            device.context(), &table, PARPRIM_U32, value, capacity, 0));
        table_.reset(table);
        tabulate(device, keys_.data(), count, KeyOfGroup<uint32_t>{group_of});
        if (update == Update::float_sum)
            tabulate(device, reinterpret_cast<float *>(values_.data()), count, ValueOf{});
        else
            tabulate(device, values_.data(), count, ValueOf{});
    }

    double time() const
    {
        const Work prepare = [&] {
            check(parprim_table_clear(table_.get(), device_.stream()));
            if (update_ == Update::erase)
                check(run(Update::insert));
        };
        return measure(device_, prepare, [&] { check(run(update_)); });
    }

    std::string find_fault() const
    {
        const Buffer<uint32_t> expected(count_), keys_by_id(count_);
        const Buffer<uint8_t> found(count_);
        const Expect expect = {update_, group_of_, expected.data()};
        device_.fill(expected.data(), 0, expected.bytes());
        for_each(device_, count_, expect);
        check(update_ == Update::number
                  ? parprim_table_keys_of(table_.get(), keys_by_id.data(), out_.data(), count_,
                                          device_.stream())
                  : parprim_table_find(table_.get(), out_.data(), found.data(), keys_.data(),
                                       count_, device_.stream()));
        return verify(device_, "items", count_,
                      IsRight{expect, out_.data(), keys_.data(), keys_by_id.data(), found.data(),
                              is_new_.data()});
    }

  private:
    parprim_status run(Update update) const
    {
        parprim_table *table = table_.get();
        const uint32_t *keys = keys_.data(), *values = values_.data();
        cudaStream_t stream = device_.stream();
        switch (update) {
        case Update::insert:
            return parprim_table_insert(table, keys, values, count_, stream);
        case Update::insert_absent:
            return parprim_table_insert_absent(table, is_new_.data(), keys, values, count_, stream);
        case Update::erase:
            return parprim_table_erase(table, keys, count_, stream);
        case Update::number:
            return parprim_table_number(table, out_.data(), keys, count_, stream);
        default:
            return parprim_table_accumulate(table,
                                            update == Update::minimum ? PARPRIM_MIN : PARPRIM_SUM,
                                            keys, values, count_, stream);
        }
    }

    const Device &device_;
    Update update_;
    GroupOf group_of_;
    size_t count_;
    Buffer<uint32_t> keys_, values_, out_;
    Buffer<uint8_t> is_new_;
    Owner<parprim_table> table_;
};

// A table with `room` can hold as many keys as there are items.
void add(Rows &rows, const std::string &stem, int log2_count, Update update, GroupOf group_of = {0},
         bool room = false)
{
    const size_t count = size_t{1} << log2_count;
    const size_t capacity = room || group_of.groups == 0 ? count : group_of.groups;
    rows.push_back({row_name("table/updates/" + stem, log2_count), [=](const Device &device) {
                        Result result;
                        result.operations = count;
                        result.peer_name = "insert";
                        result.peer = Trial(device, Update::insert, {0}, count, count).time();
                        const Trial trial(device, update, group_of, count, capacity);
                        result.ours = trial.time();
                        result.fault = trial.find_fault();
                        return result;
                    }});
}

} // namespace

void add_to(Rows &rows)
{
    for (const int log2_count : {20, 27}) {
        add(rows, "insert/1000-keys", log2_count, Update::insert, {1000}, true);
        add(rows, "insert-absent", log2_count, Update::insert_absent);
        add(rows, "minimum", log2_count, Update::minimum);
        add(rows, "minimum/1000-keys", log2_count, Update::minimum, {1000});
        add(rows, "erase", log2_count, Update::erase);
        add(rows, "number", log2_count, Update::number);
        add(rows, "number/1000-keys", log2_count, Update::number, {1000});
    }
    for (const size_t groups : {6, 1000, 100'000, 500'000, 1'000'000, 10'000'000})
        add(rows, "f32-sum/" + std::to_string(groups) + "-keys", 27, Update::float_sum, {groups});
    add(rows, "f32-sum/distinct", 27, Update::float_sum);
    add(rows, "f32-sum/zipf", 27, Update::float_sum, {10'000'000, true});
    add(rows, "f32-sum/100000-keys-roomy", 27, Update::float_sum, {100'000}, true);
    add(rows, "f32-sum/10000000-keys-roomy", 27, Update::float_sum, {10'000'000}, true);
}

} // namespace bench::table_update_rows
