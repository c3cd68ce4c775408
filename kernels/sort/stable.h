/* One stable pass of the sort of pairs, as the CUDA back end launches it: it groups the pairs by one
 * byte of the key. The array is cut into chunks of whole tiles, one for each block of `count` and of
 * `move`, and `place` turns the chunks' counts into positions. */
#ifndef PP_KERNELS_STABLE_H
#define PP_KERNELS_STABLE_H

#include "kernels/common/interface.h"
#include "kernels/sort/tuning.h"

struct pp_stable_arguments {
    void *keys_out;
    void *values_out;
    const void *keys_in;
    const void *values_in;
    struct pp_count count;
    struct pp_order order;
    pp_u64 *chunk_counts; /* [digit][chunk]: counts, then those of the earlier chunks */
    pp_u64 *digit_counts;
    uint32_t chunks;
    uint32_t tile_keys;
    uint32_t shift;
    uint32_t value_words; /* of 4 bytes */
};

struct pp_stable_kernels {
    const void *count; /* at least PP_SORT_DIGITS threads */
    const void *place; /* PP_SORT_DIGITS blocks */
    const void *move;  /* likewise; shared memory: PP_SORT_DIGITS u16 a warp, and a tile of words */
    const void *copy;  /* the input to the output as it is */
};

PP_EXTERN_C struct pp_stable_kernels pp_stable_kernels_for(unsigned key_bytes);

#endif
