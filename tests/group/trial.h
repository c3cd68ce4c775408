/* One group-by of seeded columns, checked against the reference. */
#ifndef TESTS_GROUP_TRIAL_H
#define TESTS_GROUP_TRIAL_H

#include "tests/group/reference.h"
#include "tests/support/rig.h"

/* How rows draw their keys. */
enum pattern {
    EVENLY,
    BY_ZIPF,
    IN_TURN,      /* all distinct, if there are as many keys as rows */
    IN_ORDER,     /* sorted */
    IN_CLUSTERS,  /* runs of 100 */
    HALF_ONE_KEY, /* the later half */
    RARELY_OTHER, /* six keys, and in one row of 1000 any */
    PATTERNS
};

/* The plan's `max_groups`. */
enum limit { ANY_GROUPS, EXACT_GROUPS, ONE_TOO_FEW, FAR_TOO_FEW };

enum omission { NO_KEYS = 1, NO_FIRST_KEY = 2, NO_SIZES = 4, NO_FIRSTS = 8, NO_INVERSE = 16 };

struct trial {
    parprim_type key_types[PARPRIM_GROUP_MAX_KEY_COLUMNS];
    parprim_aggregate aggregates[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
    size_t key_columns, value_columns;
    size_t count, keys;
    size_t spare_rows; /* the call has so many more, which a count source takes away */
    enum pattern pattern;
    enum limit limit;
    unsigned flags, omissions;
    bool has_specials; /* among float values: infinities, NaNs and the like */
    bool is_portable;
    const char *setting; /* of PARPRIM_TEST_GROUP, or NULL */
    uint64_t seed;
};

/* What a case's trials share. {0} is ready. */
struct trial_arrays {
    struct array keys[PARPRIM_GROUP_MAX_KEY_COLUMNS], keys_out[PARPRIM_GROUP_MAX_KEY_COLUMNS];
    struct array values[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
    struct array values_out[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
    struct array sizes, firsts, inverse, count_out;
    struct array group_of, first_of; /* of size_t, only on the host */
    parprim_plan *plan;
};

/* Returns the number of groups. */
size_t run_trial(struct trial_arrays *arrays, const struct trial *trial);

#endif
