// Table rows. No toolkit carries a peer, so finds stand beside the random-read limit and updates
// beside the compare-and-swap limit. Keys and values are functions of a key's number, which gives
// the answers to check against.
#include "bench/harness/each.cuh"
#include "bench/harness/limits.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

#include <utility>

namespace bench::table_rows
{
namespace
{

constexpr int log2_count = 27;
constexpr size_t count = size_t{1} << log2_count;

enum class Pattern { random, sequential, strided, morton };

// What a batch puts in the table: `count` items, going round the keys numbered below `distinct`.
template <class T>
struct Contents {
    size_t distinct = count; // a power of two
    bool counted = false;    // whether each item adds 1, rather than assigns a value
    Pattern pattern = Pattern::random;
    size_t turnovers = 0; // how often all keys have been replaced by later ones

    __device__ T key(size_t number) const
    {
        number += turnovers * count;
        switch (pattern) {
        case Pattern::sequential:
            return static_cast<T>(number);
        case Pattern::strided:
            return static_cast<T>(number << (sizeof(T) == 4 ? 4 : 32));
        case Pattern::morton: // of every third layer of a grid
            return static_cast<T>(spread(number % 1024) | spread(number / 1024 % 1024) << 1 |
                                  spread((number >> 20) * 3) << 2);
        default:
            return mix(static_cast<T>(number));
        }
    }
    __device__ T stored_value(size_t number) const
    {
        return static_cast<T>(counted ? count / distinct : random_bits(number));
    }
};

// The number of query i's key: those from `first` on, in another order than they went in.
__device__ size_t queried_number(size_t i, size_t first)
{
    return first + i * 0x9e3779b1U % count;
}

template <class T>
struct MakeItem {
    Contents<T> contents;
    T *keys;
    T *values;

    __device__ void operator()(size_t i) const
    {
        keys[i] = contents.key(i & (contents.distinct - 1));
        values[i] = contents.counted ? 1 : contents.stored_value(i);
    }
};

template <class T>
struct QueryKey {
    Contents<T> contents;
    size_t first;

    __device__ T operator()(size_t i) const
    {
        return contents.key(queried_number(i, first));
    }
};

template <class T>
struct IsAnswer {
    Contents<T> contents;
    size_t first;
    const T *values;
    const uint8_t *found;

    __device__ bool operator()(size_t i) const
    {
        const size_t number = queried_number(i, first);
        if (number >= contents.distinct)
            return found[i] == 0 && values[i] == ~T{0}; // a miss leaves the poison
        return found[i] == 1 && values[i] == contents.stored_value(number);
    }
};

// A table with room for `count` keys, one batch to fill it, and one batch of queries.
template <class T>
class Fixture
{
  public:
    Fixture(const Device &device, unsigned flags, Contents<T> contents, size_t first_query)
        : device_(device), contents_(contents), first_query_(first_query)
    {
        const parprim_type type = sizeof(T) == 4 ? PARPRIM_U32 : PARPRIM_U64;
        parprim_table *table = nullptr;
        check(parprim_table_create(device.context(), &table, type, type, count, flags));
        table_.reset(table);
        make_batches();
    }

    // Moves on to the next `count` keys, and keeps the present ones for churn() to erase.
    void renew_keys()
    {
        device_.copy(answers_.data(), keys_.data(), keys_.bytes());
        contents_.turnovers++;
        make_batches();
    }

    // Replaces all keys, an eighth at a time.
    void churn() const
    {
        for (size_t at = 0; at < count; at += count / 8) {
            check(parprim_table_erase(table_.get(), answers_.data() + at, count / 8,
                                      device_.stream()));
            check(parprim_table_insert(table_.get(), keys_.data() + at, values_.data() + at,
                                       count / 8, device_.stream()));
        }
    }

    void clear() const
    {
        check(parprim_table_clear(table_.get(), device_.stream()));
    }

    void fill() const
    {
        if (contents_.counted)
            check(parprim_table_accumulate(table_.get(), PARPRIM_SUM, keys_.data(), values_.data(),
                                           count, device_.stream()));
        else
            check(parprim_table_insert(table_.get(), keys_.data(), values_.data(), count,
                                       device_.stream()));
    }

    void poison() const
    {
        device_.poison(answers_.data(), answers_.bytes());
        device_.poison(found_.data(), found_.bytes());
    }

    void find() const
    {
        check(parprim_table_find(table_.get(), answers_.data(), found_.data(), queries_.data(),
                                 count, device_.stream()));
    }

    // The time to copy so many arrays of the batch's size. It spoils the answers.
    double copy_time(int arrays) const
    {
        const Work copy = [&] { device_.copy(answers_.data(), keys_.data(), keys_.bytes()); };
        return arrays * measure(device_, no_preparation, copy);
    }

    // Checks the size, and the answers of the last find.
    std::string fault() const
    {
        size_t size = 0;
        check(parprim_table_size(table_.get(), &size, device_.stream()));
        if (size != contents_.distinct)
            return "size " + std::to_string(size) + ", not " + std::to_string(contents_.distinct);
        return verify(device_, "answers", count,
                      IsAnswer<T>{contents_, first_query_, answers_.data(), found_.data()});
    }

  private:
    void make_batches() const
    {
        for_each(device_, count, MakeItem<T>{contents_, keys_.data(), values_.data()});
        tabulate(device_, queries_.data(), count, QueryKey<T>{contents_, first_query_});
    }

    const Device &device_;
    Contents<T> contents_;
    size_t first_query_;
    Buffer<T> keys_{count}, values_{count}, queries_{count}, answers_{count};
    Buffer<uint8_t> found_{count};
    Owner<parprim_table> table_;
};

// Every sample starts from an empty table; clearing is not timed.
template <class T>
Result run_fill(const Device &device, unsigned flags, Contents<T> contents)
{
    Result result = beside_limit("cas", random_swap_rate(device), count);
    const Fixture<T> fixture(device, flags, contents, 0);
    const Work clear = [&] { fixture.clear(); };
    result.copy = fixture.copy_time(2);
    result.ours = measure(device, clear, [&] { fixture.fill(); });
    fixture.poison();
    fixture.find();
    result.fault = fixture.fault();
    return result;
}

// `contents.turnovers` are played out first.
template <class T>
Result run_find(const Device &device, unsigned flags, Contents<T> contents, size_t first_query)
{
    Result result = beside_limit("read", random_read_rate(device), count);
    const size_t turnovers = std::exchange(contents.turnovers, 0);
    Fixture<T> fixture(device, flags, contents, first_query);
    const Work poison = [&] { fixture.poison(); };
    fixture.fill();
    for (size_t i = 0; i < turnovers; i++) {
        fixture.renew_keys();
        fixture.churn();
    }
    result.copy = fixture.copy_time(1);
    result.ours = measure(device, poison, [&] { fixture.find(); });
    result.fault = fixture.fault();
    return result;
}

// Later turnovers of a full table, beside the first.
Result run_churn(const Device &device, unsigned flags)
{
    Fixture<uint32_t> fixture(device, flags, {}, 0);
    const Work churn = [&] { fixture.churn(); };
    const Work refill = [&] {
        fixture.clear();
        fixture.fill();
        fixture.renew_keys();
    };
    Result result;
    result.operations = count;
    result.peer_name = "first";
    result.peer = measure(device, refill, churn);
    result.ours = measure(
        device, [&] { fixture.renew_keys(); }, churn);
    fixture.poison();
    fixture.find();
    result.fault = fixture.fault();
    return result;
}

void add(Rows &rows, const std::string &name, std::function<Result(const Device &)> run)
{
    rows.push_back({row_name("table/" + name, log2_count), run});
}

template <class T>
void add_map(Rows &rows, const std::string &name, unsigned flags, Pattern pattern = Pattern::random)
{
    const Contents<T> contents{count, false, pattern};
    add(rows, name + "/insert", [=](const Device &d) { return run_fill(d, flags, contents); });
    add(rows, name + "/find-hit", [=](const Device &d) { return run_find(d, flags, contents, 0); });
    add(rows, name + "/find-miss",
        [=](const Device &d) { return run_find(d, flags, contents, count); });
}

template <class T>
void add_patterns(Rows &rows, const std::string &name)
{
    add_map<T>(rows, name + "/sequential", 0, Pattern::sequential);
    add_map<T>(rows, name + "/strided", 0, Pattern::strided);
    add_map<T>(rows, name + "/morton", 0, Pattern::morton);
}

void add_churn(Rows &rows, const std::string &name, unsigned flags)
{
    const Contents<uint32_t> worn{count, false, Pattern::random, 8};
    add(rows, name + "/churn", [=](const Device &d) { return run_churn(d, flags); });
    add(rows, name + "/churned-miss",
        [=](const Device &d) { return run_find(d, flags, worn, count); });
}

} // namespace

void add_to(Rows &rows)
{
    add_map<uint32_t>(rows, "u32+u32/load50", 0);
    add_map<uint32_t>(rows, "u32+u32/load90", PARPRIM_TABLE_DENSE);
    add_map<uint64_t>(rows, "u64+u64/load50", 0);
    add(rows, "u32+u32/load50/count", [](const Device &d) {
        return run_fill<uint32_t>(d, 0, {count, true});
    });
    add(rows, "u32+u32/load50/count-hot", [](const Device &d) {
        return run_fill<uint32_t>(d, 0, {16, true});
    });
    add_churn(rows, "u32+u32/load50", 0);
    add_churn(rows, "u32+u32/load90", PARPRIM_TABLE_DENSE);
    add_patterns<uint32_t>(rows, "u32+u32");
    add_patterns<uint64_t>(rows, "u64+u64");
}

} // namespace bench::table_rows
