// The grids of top-k, by the device's time for one call: `top-k-unsorted` beside CUB, and
// `top-k-sorted` beside FlashInfer. Each gives the greatest logits of each row and their positions.
// The peers break ties as they like, so every output is checked against a stable sort of the rows.
#include "bench/sort/cub_radix.cuh"
#include "bench/sort/cub_segmented.cuh"
#include "bench/sort/grid/top_k.cuh"

namespace bench
{
namespace
{

constexpr char sorted_grid[] = "top-k-sorted";
constexpr char unsorted_grid[] = "top-k-unsorted";

constexpr size_t many_rows = 65536;
constexpr size_t long_row = size_t{1} << 28;

struct Promise {
    bool is_sorted;
    bool breaks_ties_by_position;
};

struct Negate {
    void *out;
    KeyBits in;

    __device__ void operator()(size_t i) const
    {
        if (in.bytes == 2)
            static_cast<uint16_t *>(out)[i] = in[i] ^ 0x8000;
        else
            static_cast<uint32_t *>(out)[i] = in[i] ^ 0x80000000;
    }
};

// An output and the right answer. Slot s is place s % k of row s / k.
struct Selection {
    KeyBits in, keys;
    const uint32_t *positions;
    const uint32_t *order; // each row's positions, from its greatest key down
    uint32_t *is_taken;    // for each key of the input; 0 at first
    size_t length, k;
    Promise promise;

    __device__ size_t row_start(size_t slot) const
    {
        return slot / k * length;
    }

    // Where in the input the key of that rank in the slot's row lies.
    __device__ size_t ranked(size_t slot, size_t rank) const
    {
        return row_start(slot) + order[row_start(slot) + rank];
    }

    __device__ float logit(size_t at) const
    {
        return __uint_as_float(static_cast<uint32_t>(in[at] << (32 - 8 * in.bytes)));
    }
};

// The slot has one of the k greatest keys, which no other slot has, in its place if it has one.
struct IsRightSlot : Selection {
    __device__ bool operator()(size_t slot) const
    {
        const size_t at = row_start(slot) + positions[slot], right = ranked(slot, slot % k);
        if (positions[slot] >= length || keys[slot] != in[at] || atomicExch(&is_taken[at], 1) != 0)
            return false;
        if (!promise.is_sorted)
            return logit(at) >= logit(ranked(slot, k - 1));
        return promise.breaks_ties_by_position ? at == right : logit(at) == logit(right);
    }
};

// After that: the right answer's key was taken, unless another may stand in for it.
struct WasTaken : Selection {
    __device__ bool operator()(size_t slot) const
    {
        const size_t right = ranked(slot, slot % k);
        return is_taken[right] != 0 ||
               (!promise.breaks_ties_by_position && logit(right) == logit(ranked(slot, k - 1)));
    }
};

// Leaves Selection::order in rig.theirs. CUB's instances are ascending, so they sort the negated
// keys.
void rank_rows(const Rig &rig, const Cell &shape)
{
    const Device &device = rig.device;
    const Job job = {shape.type.id,   rig.theirs.keys(), rig.theirs.values(), rig.ours.keys(),
                     rig.in.values(), shape.length,      shape.rows};
    for_each(device, job.count(), Negate{rig.ours.keys(), {rig.in.keys(), shape.type.bytes}});
    tabulate(device, rig.in.values(), job.count(),
             PositionInRow{static_cast<uint32_t>(job.length)});
    const Segments rows = equal_segments(device, job.count(), job.length);
    const Work sort = job.rows == 1 ? cub_sort_each_row(device, job)
                                    : cub_sort_segments(device, Segmented::radix, job, rows);
    sort();
    check(cudaStreamSynchronize(device.stream()));
}

std::string find_fault(const Rig &rig, const Cell &cell, Promise promise)
{
    const Selection selection = {{rig.in.keys(), cell.type.bytes},
                                 {rig.ours.keys(), cell.type.bytes},
                                 rig.ours.values(),
                                 rig.theirs.values(),
                                 rig.in.values(),
                                 cell.length,
                                 cell.k,
                                 promise};
    const size_t slots = cell.rows * cell.k;
    rig.device.fill(selection.is_taken, 0, cell.count() * sizeof *selection.is_taken);
    const std::string fault = rig.verify("items", slots, IsRightSlot{selection});
    return fault.empty() ? rig.verify("omissions", slots, WasTaken{selection}) : fault;
}

std::vector<NamedWork> choose_peers(const Device &device, const Cell &cell, const Job &job)
{
    if (cell.grid == unsorted_grid)
        return cub_top_k_peers(device, job, cell.k);
#if HAVE_FLASHINFER
    return {flashinfer_top_k(device, job, cell.k)};
#else
    throw Skip("no FlashInfer; configure --with-flashinfer");
#endif
}

// All sides write to rig.ours in turn.
Outcome race(const Rig &rig, const Cell &cell)
{
    const Device &device = rig.device;
    const Job job = {cell.type.id, rig.ours.keys(), rig.ours.values(), rig.in.keys(),
                     nullptr,      cell.length,     cell.rows};
    const bool is_sorted = cell.grid == sorted_grid;
    const std::vector<NamedWork> peers = choose_peers(device, cell, job);
    const auto plan = make_plan(
        device, parprim_plan_top_k, job.type, sizeof *job.values_out, cell.k, job.length, job.rows,
        PARPRIM_DESCENDING | PARPRIM_INDICES | (is_sorted ? 0 : PARPRIM_UNSORTED));
    const Work ours = [&] {
        check(parprim_top_k(plan.get(), job.keys_out, job.values_out, job.keys_in, nullptr, cell.k,
                            job.length, job.rows, job.length, device.stream()));
    };
    settle(rig, cell);

    Outcome outcome;
    const auto time_and_check = [&](const NamedWork &side, Promise promise) {
        poison_outputs(device, job, cell.type.bytes, cell.rows * cell.k);
        const Timing timing = rig.time_on_device(side.work);
        const std::string fault = find_fault(rig, cell, promise);
        if (outcome.fault.empty() && !fault.empty())
            outcome.fault = side.name + " gave " + fault;
        return timing;
    };
    outcome.ours = time_and_check({"parprim", ours}, {is_sorted, true});
    for (const NamedWork &peer : peers)
        note_peer(outcome, peer.name, time_and_check(peer, {is_sorted, false}));
    return outcome;
}

Batch make_batch(KeyType type, size_t rows, size_t length, const std::vector<size_t> &ks)
{
    Batch batch;
    for (const char *grid : {unsorted_grid, sorted_grid})
        for (const size_t k : ks)
            batch.cells.push_back({grid, type, "indices", "normal", length, rows, k});
    batch.prepare = [shape = batch.cells.front()](const Rig &rig) -> Race {
        make_floats(rig.device, rig.in.keys(), shape.type.bytes, shape.count(), Keys::float_normal);
        rank_rows(rig, shape);
        return [&rig](const Cell &cell) { return race(rig, cell); };
    };
    return batch;
}

} // namespace

void add_top_k_grids(Batches &batches)
{
    const std::vector<size_t> ks(std::begin(vocabulary_ks), std::end(vocabulary_ks));
    for (const KeyType type : {bf16, f32}) {
        for (const size_t length : vocabularies)
            for (const size_t rows : {1, 8, 64, 512})
                batches.push_back(make_batch(type, rows, length, ks));
        for (const size_t length : short_lengths)
            batches.push_back(make_batch(type, many_rows, length, {short_k}));
        batches.push_back(make_batch(type, 1, long_row, {1, 50, 1024, 4096, 1 << 16, 1 << 21}));
    }
}

} // namespace bench
