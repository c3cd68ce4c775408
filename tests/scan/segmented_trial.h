/* Runs any scan beside its reference. What a case does not say, the seed
 * decides: alignments, widths, work in place, a lent workspace, a carry and a count source. */
#ifndef TESTS_SCAN_SEGMENTED_TRIAL_H
#define TESTS_SCAN_SEGMENTED_TRIAL_H

#include "tests/scan/reference.h"
#include "tests/support/rig.h"
#include "tests/support/segments.h"

enum call { PLAIN, FLAGGED, BY_KEY, SEGMENTS, ROWS, CALL_COUNT };

struct segmented_trial {
    uint64_t seed;
    struct array out, in, heads, scalars;
    struct array cuts, packed_in, packed_out; /* only on the host; without the padding of rows */
    parprim_plan *plan;
    enum call call;
    const struct type *head_type;
    struct segmented_scan scan;
    size_t length, pitch;
    bool wrong_offsets; /* only the fault and the guards are checked */
};

/* Keys have the type `key`, if there are any. */
void segmented_plan(struct segmented_trial *trial, enum call call, struct reduction how,
                    parprim_type key, size_t max_count, unsigned flags);

/* Makes new items in `packed_in`, and new segments. Rows may lower the count. */
void segmented_fill(struct segmented_trial *trial, size_t count, enum lengths lengths);

/* Runs and checks. Afterwards `packed_out` holds the outputs of the scan. */
void segmented_check(struct segmented_trial *trial);

#endif
