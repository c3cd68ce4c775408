/* The serial reference of parprim_random(), written from doc/random.md. */
#ifndef TESTS_RANDOM_STREAM_H
#define TESTS_RANDOM_STREAM_H

#include <stddef.h>
#include <stdint.h>

void reference_random(uint32_t *out, uint32_t seed, size_t count);

#endif
