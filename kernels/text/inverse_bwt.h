/* The inverse Burrows-Wheeler transform (Burrows and Wheeler, "A Block-sorting Lossless Data
 * Compression Algorithm", 1994), in C that both back ends compile. Ours inverts a sort of suffixes,
 * not rotations, and replaces the serial traversal with a list ranking; see doc/text.md.
 *
 * Each suffix is a node of a list that runs through the text. Nodes are numbered as the rows of the
 * suffix array are, except that the whole text moves from row `index` to the front. So the head is
 * node 0, without the host reading `index`. It also puts the text's last byte first among its
 * equals, where a stable sort must leave it, since a suffix of one byte precedes its extensions. */
#ifndef PP_KERNELS_TEXT_INVERSE_BWT_H
#define PP_KERNELS_TEXT_INVERSE_BWT_H

#include "lib/items/fault.h"

enum pp_inverse_step {
    PP_INVERSE_MAKE_KEYS, /* for the stable sort of the nodes by their bytes */
    PP_INVERSE_LINK,      /* for the list ranking */
    PP_INVERSE_WRITE,
    PP_INVERSE_STEPS
};

struct pp_inverse_arguments {
    uint8_t *out;
    const uint8_t *in;
    const uint32_t *index;
    struct pp_count count;
    struct pp_fault_sink faults;

    uint8_t *keys;
    uint32_t *successors; /* by row: the sorted nodes */
    uint32_t *next, *ranks;
    pp_u64 *list_fault; /* the list ranking's sink */
};

/* An index out of range counts as 0 until the last step reports it. */
PP_GENERIC uint32_t pp_inverse_row(const struct pp_inverse_arguments *state, uint32_t count,
                                   uint32_t node)
{
    const uint32_t index = *state->index < count ? *state->index : 0;
    return node == 0 ? index : node - (node <= index);
}

PP_GENERIC void pp_inverse_make_key(const struct pp_inverse_arguments *state, uint32_t count,
                                    uint32_t node)
{
    if (node == 0)
        *state->list_fault = 0;
    if (node < count)
        state->keys[node] = state->in[pp_inverse_row(state, count, node)];
}

/* The last suffix has node 0 as its successor, where the list is cut. A list ranking takes no count
 * source, so the list goes on from there through the nodes from `count` up to the limit. */
PP_GENERIC void pp_inverse_link(const struct pp_inverse_arguments *state, uint32_t count,
                                uint32_t node)
{
    uint32_t next = node < count ? state->successors[pp_inverse_row(state, count, node)] : node + 1;
    if (next == 0)
        next = count;
    state->next[node] = next < state->count.limit ? next : UINT32_MAX;
}

/* A node's rank is its suffix's start, and its byte is the one before that. */
PP_GENERIC void pp_inverse_write(const struct pp_inverse_arguments *state, uint32_t count,
                                 uint32_t node)
{
    if (node >= count)
        return;
    if (*state->list_fault || *state->index >= count) {
        if (node == 0)
            pp_note_fault(state->faults, PP_FAULT_TRANSFORM, 0);
        return;
    }
    const uint32_t start = state->ranks[node];
    state->out[(start ? start : count) - 1] = state->in[pp_inverse_row(state, count, node)];
}

/* Each step takes every node below the count's limit. `count` is the resolved one. */
PP_GENERIC void pp_inverse_visit(const struct pp_inverse_arguments *state,
                                 enum pp_inverse_step step, uint32_t count, uint32_t node)
{
    if (step == PP_INVERSE_MAKE_KEYS)
        pp_inverse_make_key(state, count, node);
    else if (step == PP_INVERSE_LINK)
        pp_inverse_link(state, count, node);
    else
        pp_inverse_write(state, count, node);
}

/* Any grid. */
PP_EXTERN_C const void *pp_inverse_kernel(enum pp_inverse_step step);

#endif
