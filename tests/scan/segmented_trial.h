/* Runs any scan, or reduce by key, beside its reference. What a case does not say, the seed
 * decides: alignments, widths, work in place, a lent workspace, a carry and a count source. */
#ifndef TESTS_SEGMENTED_RIG_H
#define TESTS_SEGMENTED_RIG_H

#include "tests/support/buffer.h"
#include "tests/support/reference.h"

enum call { PLAIN, FLAGGED, BY_KEY, SEGMENTS, ROWS, REDUCE_BY_KEY, CALL_COUNT };
enum lengths { ONES, TINY, MEDIUM, ZIPF_LENGTHS, LONG, ONE_HUGE, LENGTHS_COUNT };

struct rig {
    const struct backend *backend;
    uint64_t seed;
    struct buffer out, in, heads, keys_out, scalars, count_source, workspace;
    struct buffer cuts, packed_in, packed_out; /* only on the host; without the padding of rows */
    parprim_plan *plan;
    enum call call;
    const struct type *head_type;
    struct segmented_scan scan;
    size_t length, pitch;
    bool wrong_offsets; /* only the fault and the guards are checked */
};

struct rig rig_create(const struct backend *backend);
void rig_unplan(struct rig *rig);

/* Keys have the type `key`, if there are any. */
void rig_plan(struct rig *rig, enum call call, struct reduction how, parprim_type key,
              size_t max_count, unsigned flags);

/* Makes new items in `packed_in`, and new segments. Rows may lower the count. */
void rig_fill(struct rig *rig, size_t count, enum lengths lengths);

/* Runs and checks. Afterwards `packed_out` holds the outputs of the scan. */
void rig_check(struct rig *rig);

#endif
