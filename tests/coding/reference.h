/* Serial move-to-front and Huffman coders and decoders, written from doc/coding.md. */
#ifndef TESTS_CODING_H
#define TESTS_CODING_H

#include "tests/support/types.h"

enum text_kind {
    RANDOM_BYTES,
    ONE_BYTE,
    FIBONACCI_WORD,
    CYCLE_OF_BYTES, /* every value in turn */
    SKEWED_BYTES,   /* some are rare, and come back only after a long time */
    RUNS_OF_BYTES,
    TEXTS
};

void fill_text(uint8_t *text, size_t count, enum text_kind kind, uint64_t seed);

/* `out` may equal `in`. */
void reference_move_to_front(uint8_t *out, const uint8_t *in, size_t count);
void decode_move_to_front(uint8_t *out, const uint8_t *in, size_t count);

size_t huffman_blocks(size_t count);

/* Returns the number of words. */
size_t reference_huffman(uint32_t *words, uint32_t *offsets, uint64_t *histogram, const uint8_t *in,
                         size_t count);

/* False if a block's header does not match its codes, or the extra symbol occurs. */
bool decode_huffman(uint8_t *out, const uint32_t *words, const uint32_t *offsets,
                    const uint64_t *histogram, size_t count);

#endif
