// Move-to-front and Huffman rows, beside parprim's CPU back end.
#include "bench/harness/race_host.cuh"
#include "bench/harness/random.cuh"

namespace bench::coding_rows
{
namespace
{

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

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "move-to-front/letters", 20, run_move_to_front<Text::letters>);
    add_row(rows, "move-to-front/letters", 28, run_move_to_front<Text::letters>);
    add_row(rows, "move-to-front/runs", 28, run_move_to_front<Text::runs>);
    add_row(rows, "move-to-front/uniform", 28, run_move_to_front<Text::uniform>);
    add_row(rows, "huffman/letters", 20, run_huffman<Text::letters>);
    add_row(rows, "huffman/letters", 28, run_huffman<Text::letters>);
    add_row(rows, "huffman/uniform", 28, run_huffman<Text::uniform>);
}

} // namespace bench::coding_rows
