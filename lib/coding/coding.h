/* Move-to-front and Huffman plans, as the back ends see them. */
#ifndef PP_CODING_CODING_H
#define PP_CODING_CODING_H

#include "lib/core/plan.h"

enum { PP_CODING_THREAD_BYTES = 64 << 10 }; /* the fewest that pay for a CPU thread */

struct pp_move_to_front_plan {
    parprim_plan base;

    /* Set by the back end. `count` is never 0, and not yet capped by the count source. */
    parprim_status (*run)(const struct pp_move_to_front_plan *plan, uint8_t *out, const uint8_t *in,
                          size_t count, void *stream);
};

/* `count` may be 0, and the plan may then lack its workspace. */
struct pp_huffman_arrays {
    uint32_t *words_out;
    void *offsets_out;
    uint64_t *histogram_out;
    uint64_t *count_out;
    const uint8_t *in;
    size_t count, out_capacity;
};

struct pp_huffman_plan {
    parprim_plan base;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_huffman_plan *plan,
                          const struct pp_huffman_arrays *arrays, void *stream);
};

static inline size_t pp_huffman_blocks(size_t count)
{
    return pp_divide_up(count, PARPRIM_HUFFMAN_BLOCK_BYTES);
}

#endif
