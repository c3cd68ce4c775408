/* The Huffman code of doc/coding.md, by the two-queue method, in C that both back ends compile. Its
 * steps are: set every leaf, sort every leaf, join them, and read off each symbol's code. */
#ifndef PP_KERNELS_CODING_TREE_H
#define PP_KERNELS_CODING_TREE_H

#include "lib/items/generic.h"

#include <parprim/coding.h>

/* An n-bit code needs a total count of Fibonacci number n + 2, so this limit bounds the length. */
#define PP_HUFFMAN_MAX_COUNT ((uint64_t)1 << 38)

enum {
    PP_SYMBOLS = 256,
    PP_HUFFMAN_LEAVES = PP_SYMBOLS + 1,
    PP_HUFFMAN_MAX_BITS = 54,
    PP_HUFFMAN_MAX_BLOCK_WORDS = 1 + PARPRIM_HUFFMAN_BLOCK_BYTES * PP_HUFFMAN_MAX_BITS / 32,
    PP_HUFFMAN_LENGTH_MASK = 63 /* a code is left-aligned, with its length in these bits */
};

/* A key orders nodes. From the top it has the count, the height, the symbol that breaks ties, and
 * the node's number. Unused symbols come last, with the greatest count. */
enum { PP_KEY_COUNT_SHIFT = 25, PP_KEY_HEIGHT_SHIFT = 19, PP_KEY_SYMBOL_SHIFT = 10 };
#define PP_KEY_UNUSED (UINT64_MAX << PP_KEY_COUNT_SHIFT)

struct pp_huffman_tree {
    uint64_t leaves[PP_HUFFMAN_LEAVES];
    uint64_t sorted_leaves[PP_HUFFMAN_LEAVES + 1], sorted_parents[PP_HUFFMAN_LEAVES];
    uint16_t parent_links[2 * PP_HUFFMAN_LEAVES]; /* twice a node's parent, plus its bit; or 0 */
};

PP_GENERIC void pp_huffman_set_leaf(struct pp_huffman_tree *tree, const uint64_t *histogram,
                                    uint32_t symbol)
{
    const uint64_t count = symbol < PP_SYMBOLS ? histogram[symbol] : 1;
    tree->leaves[symbol] = (count ? count << PP_KEY_COUNT_SHIFT : PP_KEY_UNUSED) |
                           symbol << PP_KEY_SYMBOL_SHIFT | symbol;
    tree->parent_links[symbol] = 0;
}

PP_GENERIC void pp_huffman_sort_leaf(struct pp_huffman_tree *tree, uint32_t symbol)
{
    uint32_t place = 0;
    for (uint32_t other = 0; other < PP_HUFFMAN_LEAVES; other++)
        place += tree->leaves[other] < tree->leaves[symbol];
    tree->sorted_leaves[place] = tree->leaves[symbol];
}

PP_GENERIC uint32_t pp_key_field(uint64_t key, unsigned shift, unsigned next_shift)
{
    return (uint32_t)key & ((1U << next_shift) - (1U << shift));
}

PP_GENERIC uint64_t pp_huffman_parent(uint64_t zero, uint64_t one, uint32_t node)
{
    const uint64_t count = (zero >> PP_KEY_COUNT_SHIFT) + (one >> PP_KEY_COUNT_SHIFT);
    const uint32_t left = pp_key_field(zero, PP_KEY_HEIGHT_SHIFT, PP_KEY_COUNT_SHIFT);
    const uint32_t right = pp_key_field(one, PP_KEY_HEIGHT_SHIFT, PP_KEY_COUNT_SHIFT);
    return count << PP_KEY_COUNT_SHIFT |
           ((left > right ? left : right) + (1U << PP_KEY_HEIGHT_SHIFT)) |
           pp_key_field(zero, PP_KEY_SYMBOL_SHIFT, PP_KEY_HEIGHT_SHIFT) | node;
}

/* Takes the lesser of the two queues' first keys. */
PP_GENERIC uint64_t pp_huffman_take(const struct pp_huffman_tree *tree, uint32_t *next_leaf,
                                    uint32_t *next_parent)
{
    const uint64_t leaf = tree->sorted_leaves[*next_leaf];
    const uint64_t parent = tree->sorted_parents[*next_parent];
    *next_leaf += leaf < parent;
    *next_parent += leaf >= parent;
    return leaf < parent ? leaf : parent;
}

PP_GENERIC void pp_huffman_join(struct pp_huffman_tree *tree)
{
    uint32_t next_leaf = 0, next_parent = 0;
    tree->sorted_leaves[PP_HUFFMAN_LEAVES] = tree->sorted_parents[0] = UINT64_MAX;
    for (uint32_t parents = 0;; parents++) {
        const uint64_t zero = pp_huffman_take(tree, &next_leaf, &next_parent);
        const uint64_t one = pp_huffman_take(tree, &next_leaf, &next_parent);
        if (one >= PP_KEY_UNUSED)
            return;
        const uint32_t node = PP_HUFFMAN_LEAVES + parents;
        tree->parent_links[pp_key_field(zero, 0, PP_KEY_SYMBOL_SHIFT)] = (uint16_t)(2 * node);
        tree->parent_links[pp_key_field(one, 0, PP_KEY_SYMBOL_SHIFT)] = (uint16_t)(2 * node + 1);
        tree->parent_links[node] = 0;

        /* New parents ascend in weight and height but not in label, so insert this one in order. */
        const uint64_t key = pp_huffman_parent(zero, one, node);
        uint32_t place = parents;
        for (; place > next_parent && tree->sorted_parents[place - 1] > key; place--)
            tree->sorted_parents[place] = tree->sorted_parents[place - 1];
        tree->sorted_parents[place] = key;
        tree->sorted_parents[parents + 1] = UINT64_MAX;
    }
}

/* 0 for an unused symbol. */
PP_GENERIC uint64_t pp_huffman_code(const struct pp_huffman_tree *tree, uint32_t symbol)
{
    uint64_t bits = 0;
    uint32_t length = 0;
    for (uint32_t link = tree->parent_links[symbol]; link;
         link = tree->parent_links[link / 2], length++)
        bits = (uint64_t)link << 63 | bits >> 1;
    return bits | length;
}

/* With its header. */
PP_GENERIC uint32_t pp_huffman_block_words(uint32_t bits)
{
    return 1 + (bits + 31) / 32;
}

#endif
