// Rows of the coders, list ranking and the random stream, beside parprim's CPU back end, whose
// output the GPU's must equal.
#include "bench/harness/each.cuh"
#include "bench/harness/on_host.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

namespace bench
{
namespace
{

using Planner = parprim_status (*)(parprim_context *, parprim_plan **, size_t, unsigned);
using Call =
    std::function<parprim_status(parprim_plan *, uint8_t *out, const uint8_t *in, void *stream)>;

// It lasts as long as the context.
uint8_t *host_bytes(const Owner<parprim_context> &host, size_t bytes)
{
    void *memory = nullptr;
    check(parprim_alloc(host.get(), &memory, bytes, PARPRIM_MEMORY_DEVICE));
    return static_cast<uint8_t *>(memory);
}

// All of a call's outputs lie within `out_bytes`. Those that it leaves alone stay poisoned.
template <class T>
Result race_host(const Device &device, Planner planner, size_t count, const Buffer<T> &in,
                 size_t out_bytes, const Call &call)
{
    const Buffer<uint8_t> ours(out_bytes), theirs(std::max(out_bytes, in.bytes()));
    const auto *in_bytes = reinterpret_cast<const uint8_t *>(in.data());
    const auto plan = make_plan(device, planner, count, 0);
    Result result;
    result.copy =
        measure(device, no_preparation, [&] { device.copy(theirs.data(), in.data(), in.bytes()); });
    result.ours = measure(
        device, [&] { device.poison(ours.data(), out_bytes); },
        [&] { check(call(plan.get(), ours.data(), in_bytes, device.stream())); });

    const auto host = open_host();
    const auto host_plan = make_host_plan(host, planner, count, 0);
    uint8_t *host_in = host_bytes(host, in.bytes()), *host_out = host_bytes(host, out_bytes);
    std::fill_n(host_out, out_bytes, 0xFF);
    device.copy(host_in, in.data(), in.bytes());
    check(cudaStreamSynchronize(device.stream()));
    result.peer = host_seconds([&] { check(call(host_plan.get(), host_out, host_in, nullptr)); });
    result.peer_name = "cpu";

    device.copy(theirs.data(), host_out, out_bytes);
    result.fault = verify(device, "bytes", out_bytes, Equal<uint8_t>{ours.data(), theirs.data()});
    return result;
}

enum class Text { uniform, letters, runs };

// Letters are 64 values of Zipf-like frequencies. Runs of them resemble a transformed text.
struct Byte {
    Text text;

    __device__ uint32_t operator()(size_t i) const
    {
        if (text == Text::uniform)
            return uint32_t(random_bits(i));
        while (text == Text::runs && i > 0 && random_bits(i, 1) % 4)
            i--;
        return ' ' + uint32_t(exp2f(6 * float(random_unit(i))));
    }
};

template <Text text>
Result run_move_to_front(const Device &device, size_t count)
{
    const Buffer<uint8_t> bytes(count);
    tabulate(device, bytes.data(), count, Byte{text});
    return race_host(device, parprim_plan_move_to_front, count, bytes, count,
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *in, void *stream) {
                         return parprim_move_to_front(plan, out, in, count, stream);
                     });
}

template <Text text>
Result run_huffman(const Device &device, size_t count)
{
    struct Counts {
        uint64_t histogram[256], words;
    };
    const size_t blocks = count / PARPRIM_HUFFMAN_BLOCK_BYTES;
    const size_t capacity = blocks * PARPRIM_HUFFMAN_BLOCK_WORDS;
    const Buffer<uint8_t> bytes(count);
    tabulate(device, bytes.data(), count, Byte{text});
    return race_host(device, parprim_plan_huffman, count, bytes,
                     (capacity + blocks) * sizeof(uint32_t) + sizeof(Counts),
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *in, void *stream) {
                         auto *words = reinterpret_cast<uint32_t *>(out);
                         auto *counts = reinterpret_cast<Counts *>(words + capacity + blocks);
                         return parprim_huffman(plan, words, words + capacity, counts->histogram,
                                                &counts->words, in, count, capacity, stream);
                     });
}

enum class Order { shuffled, forward, backward };

// The head is node 0.
struct Link {
    uint32_t *next;
    Order order;
    int bits;

    __device__ uint32_t node(uint32_t rank) const
    {
        if (order == Order::shuffled)
            return shuffle(rank, bits) ^ shuffle(0, bits);
        return order == Order::forward ? rank : -rank & ((1U << bits) - 1);
    }

    __device__ void operator()(size_t rank) const
    {
        next[node(uint32_t(rank))] = (rank + 1) >> bits ? ~0U : node(uint32_t(rank) + 1);
    }
};

template <Order order>
Result run_list_rank(const Device &device, size_t count)
{
    const Buffer<uint32_t> next(count);
    for_each(device, count, Link{next.data(), order, __builtin_ctzll(count)});
    return race_host(device, parprim_plan_list_rank, count, next, next.bytes(),
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *in, void *stream) {
                         return parprim_list_rank(plan, out, in, 0, count, stream);
                     });
}

Result run_random(const Device &device, size_t count)
{
    const Buffer<uint32_t> copied(count);
    return race_host(device, parprim_plan_random, count, copied, copied.bytes(),
                     [=](parprim_plan *plan, uint8_t *out, const uint8_t *, void *stream) {
                         return parprim_random(plan, reinterpret_cast<uint32_t *>(out), 9999, count,
                                               stream);
                     });
}

} // namespace

void add_coding_rows(Rows &rows)
{
    add_row(rows, "move-to-front/letters", 20, run_move_to_front<Text::letters>);
    add_row(rows, "move-to-front/letters", 28, run_move_to_front<Text::letters>);
    add_row(rows, "move-to-front/runs", 28, run_move_to_front<Text::runs>);
    add_row(rows, "move-to-front/uniform", 28, run_move_to_front<Text::uniform>);
    add_row(rows, "huffman/letters", 20, run_huffman<Text::letters>);
    add_row(rows, "huffman/letters", 28, run_huffman<Text::letters>);
    add_row(rows, "huffman/uniform", 28, run_huffman<Text::uniform>);
    add_row(rows, "list-rank/shuffled", 20, run_list_rank<Order::shuffled>);
    add_row(rows, "list-rank/shuffled", 26, run_list_rank<Order::shuffled>);
    add_row(rows, "list-rank/forward", 26, run_list_rank<Order::forward>);
    add_row(rows, "list-rank/backward", 26, run_list_rank<Order::backward>);
    add_row(rows, "random-words", 28, run_random);
}

} // namespace bench
