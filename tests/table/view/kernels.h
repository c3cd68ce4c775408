/* A user's kernels on <parprim/table.cuh>. Tables map U32 to U32 or U64 to F64, or are sets of I32.
 */
#ifndef TESTS_TABLE_VIEW_KERNELS_H
#define TESTS_TABLE_VIEW_KERNELS_H

#include <parprim/table.h>

enum view_kind { NARROW_MAP, WIDE_MAP, NARROW_SET, VIEW_KINDS };

/* The bits of an item's answer. */
enum { IS_THERE = 1, IS_NEW = 2, DISAGREES = 4 /* two ways of looking it up */ };

/* An insert adds 1 to the key's value. A find writes the value, or 0. */
struct view_job {
    const void *keys;
    void *values_out;
    uint8_t *answers_out;
    size_t count;
    unsigned block[3];
    int inserts;
};

#ifdef __cplusplus
extern "C"
#endif
    parprim_status
    run_view_job(enum view_kind kind, parprim_table *table, struct view_job job, void *stream);

#endif
