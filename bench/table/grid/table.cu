// The grids of tables, by the device's time for one call, beside cuCollections. In `table`, the
// capacity is the number of keys that the items are drawn from; in `table-roomy`, the number of
// items. Inserts and sums begin with an empty table, and finds ask for the inserted items.
#include "bench/harness/grid/rig.cuh"
#include "bench/table/grid/peer.cuh"
#include "bench/table/groups.cuh"

namespace bench
{
namespace
{

constexpr char tight_grid[] = "table";
constexpr char roomy_grid[] = "table-roomy";

struct Input {
    std::string name;
    GroupOf group_of;
};

// Equal keys have equal values, so it does not matter which of them an insert keeps.
struct ValueOf {
    GroupOf group_of;

    __device__ size_t operator()(size_t i) const
    {
        return group_of(i) % 1000 + 1;
    }
};

PeerTables make_peers([[maybe_unused]] const Device &device, [[maybe_unused]] size_t key_bytes,
                      [[maybe_unused]] bool is_set, [[maybe_unused]] size_t capacity)
{
#if HAVE_CUCO
    return make_cuco_tables(device, key_bytes, is_set, capacity);
#else
    throw Skip("cuCollections was not given to configure");
#endif
}

Owner<parprim_table> make_table(const Device &device, parprim_type type, bool is_set,
                                size_t capacity)
{
    parprim_table *table = nullptr;
    check(is_set ? parprim_table_create_set(device.context(), &table, type, capacity, 0)
                 : parprim_table_create(device.context(), &table, type, type, capacity, 0));
    return Owner<parprim_table>(table);
}

// The maps or the sets of both sides, for one input.
template <class Word>
class Tables
{
  public:
    Tables(const Rig &rig, const Cell &cell, GroupOf group_of, bool is_set)
        : rig_(rig), count_(cell.length), is_set_(is_set),
          capacity_(group_of.groups > 0 && cell.grid == tight_grid ? group_of.groups : count_),
          keys_(reinterpret_cast<Word *>(rig.in.keys())), values_(count_),
          peers_(make_peers(rig.device, sizeof(Word), is_set, capacity_)),
          table_(make_table(rig.device, cell.type.id, is_set, capacity_))
    {
        tabulate(rig.device, keys_, count_, KeyOfGroup<Word>{group_of});
        tabulate(rig.device, values_.data(), count_, ValueOf{group_of});
        settle(rig, cell);
    }

    Outcome race(const std::string &mode) const
    {
        const bool sums = mode == "sum", finds = mode == "find" || mode == "set-find";
        const auto time = [&](const Work &clear, const Work &fill, const Work &find) {
            if (!finds)
                return rig_.time_on_device(clear, fill);
            clear();
            fill();
            return rig_.time_on_device(find);
        };

        Outcome outcome;
        outcome.ours = time([&] { check(parprim_table_clear(table_.get(), stream())); },
                            [&] { fill(sums); }, [&] { find(); });
        for (const auto &peer : peers_) {
            const auto fill = sums ? &PeerTable::sum : &PeerTable::insert;
            note_peer(outcome, peer->name(),
                      time([&] { peer->clear(); },
                           [&] { (*peer.*fill)(keys_, values_.data(), count_); },
                           [&] { peer->find(rig_.theirs.keys(), keys_, count_); }));
        }
        outcome.fault = compare_with(*peers_.back());
        return outcome;
    }

  private:
    cudaStream_t stream() const
    {
        return rig_.device.stream();
    }

    void fill(bool sums) const
    {
        check(sums ? parprim_table_accumulate(table_.get(), PARPRIM_SUM, keys_, values_.data(),
                                              count_, stream())
                   : parprim_table_insert(table_.get(), keys_, values_.data(), count_, stream()));
    }

    void find() const
    {
        auto *out = reinterpret_cast<uint8_t *>(rig_.ours.keys());
        check(parprim_table_find(table_.get(), is_set_ ? nullptr : out, is_set_ ? out : nullptr,
                                 keys_, count_, stream()));
    }

    std::string compare_with(const PeerTable &peer) const
    {
        size_t size = 0;
        check(parprim_table_size(table_.get(), &size, stream()));
        if (size != peer.size())
            return "size " + std::to_string(size) + ", not " + std::to_string(peer.size());
        const size_t bytes = count_ * (is_set_ ? 1 : sizeof(Word));
        rig_.device.poison(rig_.ours.keys(), bytes);
        find();
        peer.find(rig_.theirs.keys(), keys_, count_);
        return rig_.verify("words of the finds", bytes / sizeof(uint64_t),
                           Equal<uint64_t>{rig_.ours.keys(), rig_.theirs.keys()});
    }

    const Rig &rig_;
    size_t count_;
    bool is_set_;
    size_t capacity_;
    Word *keys_;
    Buffer<Word> values_;
    PeerTables peers_;
    Owner<parprim_table> table_;
};

template <class Word>
void add_batches(Batches &batches, const Cell &shape, GroupOf group_of)
{
    using Modes = std::vector<std::string>;
    for (const bool is_set : {false, true}) {
        Batch batch;
        for (const auto &mode :
             is_set ? Modes{"set-insert", "set-find"} : Modes{"insert", "find", "sum"})
            batch.cells.emplace_back(shape).mode = mode;
        batch.prepare = [=](const Rig &rig) -> Race {
            const auto tables = std::make_shared<Tables<Word>>(rig, shape, group_of, is_set);
            return [=](const Cell &cell) { return tables->race(cell.mode); };
        };
        batches.push_back(batch);
    }
}

std::vector<Input> inputs_for(const std::string &grid, size_t count)
{
    std::vector<Input> inputs;
    if (grid == tight_grid)
        inputs.push_back({"distinct", {0}});
    for (const size_t groups : {1, 6, 100, 1000, 100'000, 10'000'000}) {
        if (groups > count || (grid == roomy_grid && groups < 1000 && groups != 6))
            continue;
        inputs.push_back({"even-" + std::to_string(groups), {groups}});
        if (groups > 1 && (grid == tight_grid || groups > 1000))
            inputs.push_back({"zipf-" + std::to_string(groups), {groups, true}});
    }
    return inputs;
}

// A multiple of 8 between 2^bits and twice that.
size_t seeded_size(unsigned bits, uint64_t seed)
{
    const uint64_t random = (seed * 64 + bits) * 0x9e3779b97f4a7c15ULL;
    return ((size_t{1} << bits) + (random >> (64 - bits))) / 8 * 8;
}

} // namespace

void add_table_grids(Batches &batches, uint64_t seed)
{
    const size_t counts[] = {1 << 12, seeded_size(14, seed), 1 << 16, seeded_size(18, seed),
                             1 << 20, seeded_size(21, seed), 1 << 24, 1 << 27};
    for (const char *grid : {tight_grid, roomy_grid})
        for (const size_t count : counts)
            for (const Input &input : inputs_for(grid, count)) {
                add_batches<uint32_t>(batches, {grid, u32, "", input.name, count}, input.group_of);
                add_batches<uint64_t>(batches, {grid, u64, "", input.name, count}, input.group_of);
            }
}

} // namespace bench
