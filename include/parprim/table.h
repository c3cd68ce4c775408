/* Hash tables from integer keys to values, worked on in batches of any size.
 *
 * No key or value is reserved. Calls that take a stream follow the rules in plan.h for running a
 * plan, except parprim_table_size(). A table serves one call at a time, but finds may run
 * concurrently with other finds. */
#ifndef PARPRIM_TABLE_H
#define PARPRIM_TABLE_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creates an empty table in which `capacity` distinct keys always fit, however many were erased
 * before. Keys are 32- or 64-bit integers; values are those, F32 or F64.
 * Flags: PARPRIM_TABLE_DENSE, PARPRIM_TABLE_LEAN. */
PARPRIM_API parprim_status parprim_table_create(parprim_context *context, parprim_table **table,
                                                parprim_type key, parprim_type value,
                                                size_t capacity, unsigned flags);

/* Frees the table; NULL succeeds. Safe with work in flight. May wait. */
PARPRIM_API parprim_status parprim_table_destroy(parprim_table *table);

/* The device memory that the table holds, its workspace included. */
PARPRIM_API parprim_status parprim_table_bytes(const parprim_table *table, size_t *bytes);

/* Gives keys[i] the value values[i], present or not. Among equal keys in one batch, any may win. */
PARPRIM_API parprim_status parprim_table_insert(parprim_table *table, const void *keys,
                                                const void *values, size_t count, void *stream);

/* Combines values[i] into the value of keys[i] with PARPRIM_SUM, PARPRIM_MIN or PARPRIM_MAX. An
 * absent key starts from the operator's identity. Float sums round in no fixed order. */
PARPRIM_API parprim_status parprim_table_accumulate(parprim_table *table, parprim_op op,
                                                    const void *keys, const void *values,
                                                    size_t count, void *stream);

/* Sets found_out[i] to 1 or 0, and values_out[i] to the value of keys[i]. A missing key's value is
 * left untouched. Either output may be NULL; neither may overlap another array. */
PARPRIM_API parprim_status parprim_table_find(parprim_table *table, void *values_out,
                                              uint8_t *found_out, const void *keys, size_t count,
                                              void *stream);

/* Removes those of the keys that are present. */
PARPRIM_API parprim_status parprim_table_erase(parprim_table *table, const void *keys, size_t count,
                                               void *stream);

/* Removes every key, and forgets an overflow that was not yet reported. */
PARPRIM_API parprim_status parprim_table_clear(parprim_table *table, void *stream);

/* Writes up to `out_capacity` entries, in no fixed order, and the full number of entries to
 * *count_out, which is in memory that the device reaches. Any output may be NULL. */
PARPRIM_API parprim_status parprim_table_entries(parprim_table *table, void *keys_out,
                                                 void *values_out, uint64_t *count_out,
                                                 size_t out_capacity, void *stream);

/* Waits for the stream and writes the number of keys to *size, in host memory.
 *
 * If a new key went past the capacity since the last call, it also returns PARPRIM_ERROR_FULL,
 * once. Keys from earlier batches are then intact. A key that was new in an overflowing batch may
 * be missing, or may lack some of the values that this batch accumulated for it. */
PARPRIM_API parprim_status parprim_table_size(parprim_table *table, size_t *size, void *stream);

#ifdef __cplusplus
}
#endif

#endif
