/* Segments and runs of keys, which scans and reductions share. */
#ifndef TESTS_SEGMENTS_H
#define TESTS_SEGMENTS_H

#include "tests/support/array.h"

enum lengths { ONES, TINY, MEDIUM, ZIPF_LENGTHS, LONG, ONE_HUGE, LENGTHS_COUNT };

/* The length of a segment among `count` items. It is at least 1, unless `count` is 0. */
size_t segment_length(uint64_t *random, enum lengths lengths, size_t count);

/* Keys that change wherever `cuts` is 1. Neighbouring runs of integers differ in one bit, and those
 * of floats are often zeros or NaNs whose bits vary within the run. */
void fill_run_keys(const struct type *type, void *keys, const uint8_t *cuts, size_t count,
                   uint64_t *random);

/* Aligned for vector accesses two times in three, and otherwise only for the items. */
size_t random_shift(uint64_t *random, size_t item_bytes);

/* 0, half of the count, a whole number of tiles, or a number whose lower half is 0. */
uint64_t random_count_source(uint64_t *random, size_t count);

enum { SWEPT_SEGMENTS = 300 };

typedef parprim_status segmented_call(parprim_plan *plan, void *out, const void *in,
                                      const void *offsets, size_t count, size_t segments,
                                      void *stream);

/* Each offset in turn passes the one after it, or the count, and the call must report that. The
 * plan is for SWEPT_SEGMENTS segments and as many U32 items, with these flags. */
void sweep_wrong_offset(parprim_plan *plan, unsigned flags, segmented_call *call, const char *name);

#endif
