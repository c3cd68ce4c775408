/* Move-to-front and Huffman coding of bytes. See plan.h for common rules, and doc/coding.md for the
 * stored format. The results are the same on GPU and CPU. */
#ifndef PARPRIM_CODING_H
#define PARPRIM_CODING_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* out[i] is the position, from 0, of in[i] in a list of all byte values; that value then goes to
 * the list's front. Each call starts with the list 0, 1, ... 255. `out` may equal `in`.
 *
 * Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_move_to_front(parprim_context *context, parprim_plan **plan,
                                                      size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_move_to_front(parprim_plan *plan, uint8_t *out,
                                                 const uint8_t *in, size_t count, void *stream);

enum {
    PARPRIM_HUFFMAN_BLOCK_BYTES = 4096, /* of input; the last block may have fewer */
    PARPRIM_HUFFMAN_BLOCK_WORDS = 1027  /* of output: enough room for a block, on average */
};

/* Makes one Huffman code for all of `in`, and encodes it in blocks that can be decoded separately.
 *
 * `histogram_out` receives the 256 counts that define the code, `offsets_out` the word at which
 * each block begins, and `count_out` the number of words. These three are always written in full.
 * `words_out` receives only the first `out_capacity` words, and may be NULL if that is 0.
 * PARPRIM_HUFFMAN_BLOCK_WORDS times the number of blocks is always enough. Count 0 gives no block,
 * and a histogram of zeros.
 *
 * `max_count` is at most 2^38.
 *
 * Flags: PARPRIM_INDEX_64 for the offsets, which is needed if `max_count` could give 2^32 words;
 * PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_huffman(parprim_context *context, parprim_plan **plan,
                                                size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_huffman(parprim_plan *plan, uint32_t *words_out,
                                           void *offsets_out, uint64_t *histogram_out,
                                           uint64_t *count_out, const uint8_t *in, size_t count,
                                           size_t out_capacity, void *stream);

#ifdef __cplusplus
}
#endif

#endif
