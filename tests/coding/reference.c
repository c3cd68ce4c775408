/* Serial move-to-front and Huffman coders and decoders. */
#include "tests/coding/reference.h"

#include "tests/support/random.h"

#include <string.h>

enum { BLOCK = 4096, LEAVES = BYTE_VALUES + 1 };

/* Each Fibonacci word is the last one followed by the one before, which is also its beginning. */
static void fill_fibonacci_word(uint8_t *text, size_t count)
{
    for (size_t i = 0, length = 2, before = 1; i < count; i++) {
        if (i == length + before) {
            before = length;
            length = i;
        }
        text[i] = i < 2 ? (uint8_t)('a' + i) : text[i - length];
    }
}

void fill_text(uint8_t *text, size_t count, enum text_kind kind, uint64_t seed)
{
    if (kind == FIBONACCI_WORD) {
        fill_fibonacci_word(text, count);
        return;
    }
    const uint64_t base = random_next(&seed);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_next(&seed);
        if (kind == ONE_BYTE)
            text[i] = (uint8_t)base;
        else if (kind == CYCLE_OF_BYTES)
            text[i] = (uint8_t)(base + i);
        else if (kind == SKEWED_BYTES)
            text[i] =
                (uint8_t)(base + 8 * (uint64_t)__builtin_ctzll(bits | 1U << 31) + (bits >> 61));
        else
            text[i] = kind == RUNS_OF_BYTES && i && bits % 20 ? text[i - 1] : (uint8_t)(bits >> 56);
    }
}

static void move_to_front(uint8_t *out, const uint8_t *in, size_t count, bool decodes)
{
    uint8_t list[BYTE_VALUES];
    for (size_t i = 0; i < BYTE_VALUES; i++)
        list[i] = (uint8_t)i;
    for (size_t i = 0; i < count; i++) {
        const size_t position =
            decodes ? in[i] : (size_t)((uint8_t *)memchr(list, in[i], sizeof list) - list);
        const uint8_t value = list[position];
        memmove(list + 1, list, position);
        list[0] = value;
        out[i] = decodes ? value : (uint8_t)position;
    }
}

void reference_move_to_front(uint8_t *out, const uint8_t *in, size_t count)
{
    move_to_front(out, in, count, false);
}

void decode_move_to_front(uint8_t *out, const uint8_t *in, size_t count)
{
    move_to_front(out, in, count, true);
}

/* Nodes below LEAVES are the symbols. */
struct tree {
    unsigned children[2 * LEAVES][2];
    unsigned root;
};

struct slot {
    uint64_t count; /* 0 if the slot is empty */
    unsigned height, node;
};

/* Empties the least slot, the first among equals. NULL if all are empty. */
static struct slot *take_least(struct slot *slots, struct slot *taken)
{
    struct slot *least = NULL;
    for (struct slot *slot = slots; slot < slots + LEAVES; slot++)
        if (slot->count && (!least || slot->count < least->count ||
                            (slot->count == least->count && slot->height < least->height)))
            least = slot;
    if (least) {
        *taken = *least;
        least->count = 0;
    }
    return least;
}

static void grow_tree(struct tree *tree, const uint64_t *histogram)
{
    struct slot slots[LEAVES];
    for (unsigned symbol = 0; symbol < LEAVES; symbol++)
        slots[symbol] = (struct slot){symbol < BYTE_VALUES ? histogram[symbol] : 1, 0, symbol};
    for (tree->root = LEAVES - 1;;) {
        struct slot zero = {0}, one = {0};
        struct slot *home = take_least(slots, &zero);
        if (!home || !take_least(slots, &one))
            return;
        *home =
            (struct slot){zero.count + one.count,
                          1 + (zero.height > one.height ? zero.height : one.height), ++tree->root};
        tree->children[tree->root][0] = zero.node;
        tree->children[tree->root][1] = one.node;
    }
}

struct code {
    uint64_t bits;
    unsigned length;
};

static void assign_codes(struct code *codes, const struct tree *tree, unsigned node,
                         struct code path)
{
    if (node < LEAVES)
        codes[node] = path;
    else
        for (unsigned bit = 0; bit < 2; bit++)
            assign_codes(codes, tree, tree->children[node][bit],
                         (struct code){2 * path.bits + bit, path.length + 1});
}

size_t huffman_blocks(size_t count)
{
    return (count + BLOCK - 1) / BLOCK;
}

size_t reference_huffman(uint32_t *words, uint32_t *offsets, uint64_t *histogram, const uint8_t *in,
                         size_t count)
{
    memset(histogram, 0, BYTE_VALUES * sizeof *histogram);
    for (size_t i = 0; i < count; i++)
        histogram[in[i]]++;
    struct tree tree = {0};
    struct code codes[LEAVES] = {{0}};
    grow_tree(&tree, histogram);
    assign_codes(codes, &tree, tree.root, (struct code){0});

    size_t used = 0;
    for (size_t block = 0; block < huffman_blocks(count); block++) {
        offsets[block] = (uint32_t)used++;
        for (size_t i = block * BLOCK, at = 0; i < count && i < (block + 1) * BLOCK; i++)
            for (unsigned left = codes[in[i]].length; left--; at++) {
                if (at % 32 == 0)
                    words[used++] = 0;
                words[used - 1] |= (uint32_t)(codes[in[i]].bits >> left & 1) << (31 - at % 32);
            }
        words[offsets[block]] = (uint32_t)(used - offsets[block] - 1);
    }
    return used;
}

bool decode_huffman(uint8_t *out, const uint32_t *words, const uint32_t *offsets,
                    const uint64_t *histogram, size_t count)
{
    struct tree tree = {0};
    grow_tree(&tree, histogram);
    for (size_t block = 0; block < huffman_blocks(count); block++) {
        const uint32_t *header = words + offsets[block];
        size_t at = 0;
        for (size_t i = block * BLOCK; i < count && i < (block + 1) * BLOCK; i++) {
            unsigned node = tree.root;
            for (; node >= LEAVES && at / 32 < *header; at++)
                node = tree.children[node][header[1 + at / 32] >> (31 - at % 32) & 1];
            if (node >= BYTE_VALUES)
                return false;
            out[i] = (uint8_t)node;
        }
        if ((at + 31) / 32 != *header)
            return false;
    }
    return true;
}
