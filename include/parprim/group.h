/* Group-by: the distinct keys of unsorted rows, and aggregates of each key's values. With no values
 * it is unique of unsorted data, with counts and inverse indices. See plan.h for common rules.
 *
 * A *column* is an array with one item for each row. Rows that are equal in every key column form a
 * *group*. Floats are equal as in parprim_unique(): -0 equals +0, and all NaNs are equal. Groups
 * are numbered from 0 in the order of their first rows. So the keys do not come out sorted. A key
 * that never occurs gets no group, so for a dense histogram, parprim_scatter() the sums to their
 * keys in a zeroed array.
 *
 * Every output has the same bits on every run, GPU and CPU. */
#ifndef PARPRIM_GROUP_H
#define PARPRIM_GROUP_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PARPRIM_GROUP_MAX_KEY_COLUMNS = 4,
    PARPRIM_GROUP_MAX_KEY_BYTES = 32, /* of one row's keys together */
    PARPRIM_GROUP_MAX_VALUE_COLUMNS = 8
};

/* What to make of one value column, such as {.out_type = PARPRIM_I64, .in_type = PARPRIM_I32, .op =
 * PARPRIM_SUM}. For a mean, divide a sum by the group's size.
 *
 * `out_type` equals `in_type`, and has up to 64 bits. But a sum may widen: integers into a wider
 * type of 32 or 64 bits, sign-extended if `in_type` is signed, and floats into a wider F32 or F64.
 * `op` is any from PARPRIM_SUM to PARPRIM_XOR, except PARPRIM_PRODUCT of floats.
 *
 * A float sum does not depend on the order of the rows. It is added up in fixed point, and then
 * rounded to nearest; an F16 or BF16 is rounded to F32 first. For up to 2^31 rows, the error before
 * that rounding is at most 2^-32 times the group's greatest magnitude, or 2^-64 times if `out_type`
 * is F64. So items that much smaller than the greatest may count as 0. A sum of 0 is +0. Infinities
 * and NaNs give what they do in C. */
typedef struct parprim_aggregate {
    parprim_type out_type, in_type;
    parprim_op op;
} parprim_aggregate;

/* Plans the grouping of up to `max_count` rows into up to `max_groups` groups. There are 1 to 4 key
 * columns of any types, and 0 to 8 value columns. `host_key_types` and `host_aggregates` have an
 * item for each column; with no value columns, the latter may be NULL.
 *
 * `max_groups` may be above `max_count`, so SIZE_MAX sets no limit. A small one saves workspace. A
 * `max_count` of 2^32 or more needs PARPRIM_INDEX_64, and so does a plan whose `max_count` and
 * `max_groups` both exceed 2^31.
 * Flags: PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_group(parprim_context *context, parprim_plan **plan,
                                              const parprim_type *host_key_types,
                                              size_t key_columns,
                                              const parprim_aggregate *host_aggregates,
                                              size_t value_columns, size_t max_count,
                                              size_t max_groups, unsigned flags);

/* Groups `count` rows, or as many as a count source says. Each `host_` argument is a list of
 * columns in the plan's order, also if there is only one, as in (const void *[]){keys}. The list is
 * in host memory and is read before the call returns; its columns are in device-accessible memory,
 * like all other arrays. One array may serve as several input columns.
 *
 * These outputs get an item for each group g:
 * - host_key_columns_out[c][g]: key column c of the group's first row, bit for bit;
 * - host_value_columns_out[c][g]: the aggregate of value column c;
 * - sizes_out[g]: how many rows the group has (NumPy's counts);
 * - firsts_out[g]: the position of its first row (NumPy's index).
 *
 * They need room only for the groups, so `max_groups` items always suffice, and only their first
 * items are checked for overlap. No output may overlap another array.
 *
 * inverse_out[i] gets the group number of row i, for all rows. Sizes, positions and group numbers
 * are uint32_t, or uint64_t with PARPRIM_INDEX_64. `count_out` gets the number of groups.
 *
 * `sizes_out`, `firsts_out`, `inverse_out`, `host_key_columns_out` and any column in that list may
 * be NULL. So may the two lists of values, if the plan has no value columns.
 *
 * More than `max_groups` groups are a data fault. `count_out` then gets 0, `inverse_out` is
 * unspecified, and the other outputs are untouched. */
PARPRIM_API parprim_status parprim_group(parprim_plan *plan, void *const *host_key_columns_out,
                                         void *const *host_value_columns_out, void *sizes_out,
                                         void *firsts_out, void *inverse_out, uint64_t *count_out,
                                         const void *const *host_key_columns,
                                         const void *const *host_value_columns, size_t count,
                                         void *stream);

#ifdef __cplusplus
}
#endif

#endif
