/* The words that refuse a flag. They are inline, so that the MPI layer has the same ones. */
#ifndef PP_CORE_FLAGS_H
#define PP_CORE_FLAGS_H

#include <parprim/base.h>

/* Takes a flag and its name. */
#define PP_REFUSED_FLAG_FORMAT "flags has 0x%x (%s), which this call does not take"

/* The lowest of `flags` that is not `allowed`, or 0. */
static inline unsigned pp_refused_flag(unsigned flags, unsigned allowed)
{
    const unsigned refused = flags & ~allowed;
    return refused & -refused;
}

static inline const char *pp_flag_name(unsigned flag)
{
#define NAMED(constant)                                                                            \
    case constant:                                                                                 \
        return #constant
    switch (flag) {
        NAMED(PARPRIM_EXCLUSIVE);
        NAMED(PARPRIM_BACKWARD);
        NAMED(PARPRIM_DESCENDING);
        NAMED(PARPRIM_TABLE_DENSE);
        NAMED(PARPRIM_EXTERNAL_WORKSPACE);
        NAMED(PARPRIM_INDEX_64);
        NAMED(PARPRIM_BOOL_32);
        NAMED(PARPRIM_INDICES);
        NAMED(PARPRIM_UPPER_BOUND);
        NAMED(PARPRIM_KEEP_REJECTED);
        NAMED(PARPRIM_TABLE_LEAN);
        NAMED(PARPRIM_FINITE_IDENTITY);
        NAMED(PARPRIM_ACCUMULATE);
        NAMED(PARPRIM_SCALAR_FIRST);
        NAMED(PARPRIM_DISTINCT_INDICES);
        NAMED(PARPRIM_TERMINATOR_BY_VALUE);
        NAMED(PARPRIM_UNSORTED);
        NAMED(PARPRIM_KTH_ONLY);
        NAMED(PARPRIM_TABLE_GROW);
        NAMED(PARPRIM_ONE_FACTOR);
        NAMED(PARPRIM_CLOSED_LAST_BIN);
    default:
        return "no flag";
    }
#undef NAMED
}

#endif
