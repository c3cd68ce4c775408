/* Hash tables with integer keys, worked on in *batches*: arrays of any number of keys. There are
 * four kinds:
 *
 * - a map gives each key a value;
 * - a set has only keys, and its calls ignore their value pointers;
 * - an id table numbers its keys from 0, and maps the ids back to the keys;
 * - a multimap keeps every pair that it is given.
 *
 * A call that only some kinds take names them, and refuses the others with PARPRIM_ERROR_ARGUMENT.
 * No key or value is reserved. Calls that take a stream follow the rules in plan.h for running a
 * plan, unless they say that they wait.
 *
 * The *queries* are find, keys_of, count_matches, matches, outer_matches and entries. They may run
 * at the same time, from any threads and streams. The last four keep state in the table, so parprim
 * makes them take turns; if one is in a graph, the caller must order its launches with the others.
 * Any other call needs the table to itself.
 *
 * A new key or pair beyond the capacity is an *overflow*. The call that brought it does not wait,
 * and so does not report it. Once the device has run that batch, these return PARPRIM_ERROR_FULL,
 * and still do their work: the queries, parprim_table_destroy(), and parprim_synchronize() on a
 * stream that the table was used on. They keep returning it until parprim_table_size() is called,
 * which returns it one last time. No other call returns it.
 *
 * To recover, ask for the size, reserve that plus the batch's count, and repeat the batch. If the
 * workspace is lent, lend a larger one first. Sums, tallies and a multimap's inserts would count
 * items twice, so for those reserve beforehand, or clear and start again.
 *
 * With PARPRIM_TABLE_GROW, `capacity` is only where the table starts, and may be 0. Such a table
 * never overflows, except an id table with U32 ids after 2^32 - 1 keys.
 * - A batch that can add keys may wait for its stream and allocate. It does neither if the keys are
 *   sure to fit: if the last known size, plus the counts of this batch and of all since then, is
 *   within the capacity. So reserve ahead to avoid waits. The size becomes known at each such wait,
 *   at parprim_table_size() and at a clear.
 * - Memory grows with the distinct keys, or a multimap's pairs, and not with the batches' counts: a
 *   batch grows the capacity to at most 8 times the size after it, plus 2^17.
 * - On PARPRIM_ERROR_MEMORY nothing has changed, and the batch may be repeated, a sum too.
 * - On a stream that is capturing, every call gives PARPRIM_ERROR_ARGUMENT, queries too. */
#ifndef PARPRIM_TABLE_H
#define PARPRIM_TABLE_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creates an empty map in which `capacity` distinct keys always fit, however many were erased
 * before. Keys are 32- or 64-bit integers; values are those, F32 or F64.
 * Flags: PARPRIM_TABLE_DENSE, PARPRIM_TABLE_LEAN, PARPRIM_TABLE_GROW,
 * PARPRIM_EXTERNAL_WORKSPACE. The last two together are PARPRIM_ERROR_ARGUMENT: to grow a table
 * with a lent workspace, reserve and lend again. */
PARPRIM_API parprim_status parprim_table_create(parprim_context *context, parprim_table **table,
                                                parprim_type key, parprim_type value,
                                                size_t capacity, unsigned flags);

/* Creates an empty set. It takes the keys and flags of a map. */
PARPRIM_API parprim_status parprim_table_create_set(parprim_context *context, parprim_table **table,
                                                    parprim_type key, size_t capacity,
                                                    unsigned flags);

/* Creates an empty id table. `id` is PARPRIM_U32 or PARPRIM_U64, and is the type of the table's
 * values. It takes the keys and flags of a map. */
PARPRIM_API parprim_status parprim_table_create_ids(parprim_context *context, parprim_table **table,
                                                    parprim_type key, parprim_type id,
                                                    size_t capacity, unsigned flags);

/* Creates an empty multimap. It takes the types of a map, and unlike the other kinds it also takes
 * U128 keys, which can hold several columns; all their bits count, so zero any padding. Its
 * capacity and size count pairs. Flags: PARPRIM_INDEX_64, and as for a map PARPRIM_TABLE_GROW and
 * PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_table_create_multimap(parprim_context *context,
                                                         parprim_table **table, parprim_type key,
                                                         parprim_type value, size_t capacity,
                                                         unsigned flags);

/* Frees the table; NULL succeeds. Safe with work in flight. May wait. It returns an overflow or
 * data fault that is still to be reported, and frees the table all the same. */
PARPRIM_API parprim_status parprim_table_destroy(parprim_table *table);

/* The device memory that the table holds, its workspace included unless that is lent. */
PARPRIM_API parprim_status parprim_table_bytes(const parprim_table *table, size_t *bytes);

/* The size of the workspace, whether the table owns it or the caller lends it. It suffices for a
 * batch of any count. It depends on the capacity and the back end, is less with PARPRIM_TABLE_LEAN,
 * and may be 0. */
PARPRIM_API parprim_status parprim_table_workspace_bytes(const parprim_table *table, size_t *bytes);

/* As parprim_plan_set_workspace(), for a table made with PARPRIM_EXTERNAL_WORKSPACE. The calls that
 * add or erase keys, and a multimap's counts and joins, use the workspace. They are refused without
 * one, unless the table needs 0 bytes. That differs between GPU and CPU, so always ask. Reserve and
 * rehash use it if it is there and large enough. No other call touches it.
 *
 * To share one, lend each table or plan the greatest of their sizes, and order the calls that use
 * it, by one stream or by events. Calls that use it at the same time are not detected, and can
 * corrupt the tables for good. The queries of one multimap need no ordering among themselves.
 * Before freeing a workspace, lend them all another or NULL; graphs keep the one that they were
 * captured with. */
PARPRIM_API parprim_status parprim_table_set_workspace(parprim_table *table, void *workspace,
                                                       size_t bytes);

/* How many distinct keys always fit, or for a multimap how many pairs. */
PARPRIM_API parprim_status parprim_table_capacity(const parprim_table *table, size_t *capacity);

/* As parprim_plan_set_count_source(), for every call that takes a `count`. */
PARPRIM_API parprim_status parprim_table_set_count_source(parprim_table *table,
                                                          const uint64_t *source);

/* Moves the entries to new storage with room for `capacity`, which is at least the size, and with a
 * hash that depends on `seed`. A new table's seed is 0; a secret one keeps others from choosing
 * keys that collide. Ids, the order of a key's values, the count source and an unreported overflow
 * are kept. It waits for the stream. Meanwhile it needs memory for the old storage, the new storage
 * and a copy of the entries. Graphs that captured the table must not be launched again. If it
 * fails, the table is as it was.
 *
 * A lent workspace stays lent. If parprim_table_workspace_bytes() is now more than was lent, the
 * calls that need it are refused until you lend a larger one. */
PARPRIM_API parprim_status parprim_table_rehash(parprim_table *table, size_t capacity,
                                                uint64_t seed, void *stream);

/* Does nothing if the table has at least that capacity, and is otherwise a rehash with its seed,
 * after which a lent workspace may be too small. */
PARPRIM_API parprim_status parprim_table_reserve(parprim_table *table, size_t capacity,
                                                 void *stream);

/* Maps and sets: sets the value of keys[i] to values[i], adding the key if it is absent. Among
 * equal keys in one batch, any may win. Multimaps: adds all the pairs. */
PARPRIM_API parprim_status parprim_table_insert(parprim_table *table, const void *keys,
                                                const void *values, size_t count, void *stream);

/* Maps and sets: adds only absent keys. new_out[i] becomes 1 if item i was the one to add its key,
 * and otherwise 0; among equal keys in one batch that is any one. `new_out` may be NULL. */
PARPRIM_API parprim_status parprim_table_insert_absent(parprim_table *table, uint8_t *new_out,
                                                       const void *keys, const void *values,
                                                       size_t count, void *stream);

/* Maps: combines values[i] into the value of keys[i] with PARPRIM_SUM, PARPRIM_MIN or PARPRIM_MAX.
 * An absent key starts from the operator's identity.
 *
 * A float sum has the same bits on every run and back end, in whatever order the batch has its
 * items. A key's values in the batch, or in each 2^31 items of it, are added in fixed point, which
 * errs by less than 2^-32 (F32) or 2^-64 (F64) times the greatest magnitude among them. That total
 * is rounded once, and then added to the key's value. Subnormal numbers are kept. */
PARPRIM_API parprim_status parprim_table_accumulate(parprim_table *table, parprim_op op,
                                                    const void *keys, const void *values,
                                                    size_t count, void *stream);

/* Maps with integer values: adds 1 to the value of keys[i], for each i. An absent key starts from
 * 0. */
PARPRIM_API parprim_status parprim_table_tally(parprim_table *table, const void *keys, size_t count,
                                               void *stream);

/* Id tables: gives the absent keys the next ids, in order of first appearance, so that K keys have
 * the ids 0 to K - 1. Then writes each key's id to `ids_out`, unless that is NULL. After an
 * overflow the order is unspecified, and an id may be past the capacity or left unwritten, so check
 * parprim_table_size() before indexing by it. */
PARPRIM_API parprim_status parprim_table_number(parprim_table *table, void *ids_out,
                                                const void *keys, size_t count, void *stream);

/* Id tables: writes the key of each id. An id that is not below both the size and the capacity is a
 * data fault, which is reported as in plan.h; the table's next query counts as its next run. */
PARPRIM_API parprim_status parprim_table_keys_of(parprim_table *table, void *keys_out,
                                                 const void *ids, size_t count, void *stream);

/* All but multimaps: sets found_out[i] to 1 or 0, and values_out[i] to the value of keys[i]. A
 * missing key's value is left untouched. Either output may be NULL; neither may overlap another
 * array. */
PARPRIM_API parprim_status parprim_table_find(parprim_table *table, void *values_out,
                                              uint8_t *found_out, const void *keys, size_t count,
                                              void *stream);

/* Multimaps: per_key_out[i] becomes the number of pairs with the key keys[i], and *count_out, in
 * device-accessible memory, their sum. Either may be NULL.
 *
 * This call and the next two first sort all the pairs, if any were inserted since the last of
 * them. */
PARPRIM_API parprim_status parprim_table_count_matches(parprim_table *table, uint64_t *per_key_out,
                                                       uint64_t *count_out, const void *keys,
                                                       size_t count, void *stream);

/* Multimaps: an equi-join. For each pair with the key keys[i] it writes i and the pair's value, in
 * order of i and then of insertion. Each i is a uint32_t, or a uint64_t if the table was made with
 * PARPRIM_INDEX_64. It writes the first `out_capacity` matches, and their full number, which may be
 * greater, to *count_out, in device-accessible memory. Any output may be NULL. */
PARPRIM_API parprim_status parprim_table_matches(parprim_table *table, void *query_indices_out,
                                                 void *values_out, uint64_t *count_out,
                                                 const void *keys, size_t count,
                                                 size_t out_capacity, void *stream);

/* Multimaps: a left outer join. It is parprim_table_matches(), except that a key with no match also
 * gets one output. That output has the key's i, but its value is left untouched, so fill
 * `values_out` beforehand to give it a default. `found_out` has an item for each output, not for
 * each key: 1 for a match, and otherwise 0. Any output may be NULL; none may overlap another array.
 *
 * *count_out includes the keys with no match, which parprim_table_count_matches() leaves out. So to
 * size the outputs, make this call with `out_capacity` 0. */
PARPRIM_API parprim_status parprim_table_outer_matches(parprim_table *table,
                                                       void *query_indices_out, void *values_out,
                                                       uint8_t *found_out, uint64_t *count_out,
                                                       const void *keys, size_t count,
                                                       size_t out_capacity, void *stream);

/* Maps and sets: removes those of the keys that are present. */
PARPRIM_API parprim_status parprim_table_erase(parprim_table *table, const void *keys, size_t count,
                                               void *stream);

/* Removes every key, and forgets an overflow. On a GPU, though, an overflow that no call has
 * reported yet is kept if incomplete results may have been used: if a query has been queued and not
 * yet waited for, or if any call of the table was captured in a graph. A clear within a graph never
 * forgets an overflow. */
PARPRIM_API parprim_status parprim_table_clear(parprim_table *table, void *stream);

/* Writes up to `out_capacity` entries, in no fixed order, and the full number of entries to
 * *count_out, which is in device-accessible memory. Any output may be NULL. */
PARPRIM_API parprim_status parprim_table_entries(parprim_table *table, void *keys_out,
                                                 void *values_out, uint64_t *count_out,
                                                 size_t out_capacity, void *stream);

/* Waits for the stream and writes the number of keys to *size, in host memory.
 *
 * If the table has overflowed since this was last called, it also returns PARPRIM_ERROR_FULL, and
 * ends the overflow. Keys from earlier batches are then intact. A key that was new in an
 * overflowing batch may be missing, or may lack some of the values that this batch accumulated for
 * it. On a GPU the size can then exceed the capacity; a rehash makes room for at least that
 * size. */
PARPRIM_API parprim_status parprim_table_size(parprim_table *table, size_t *size, void *stream);

/* What bind() of <parprim/table.cuh> calls; use that. It fills the view of a map or set on a GPU,
 * whose key and any value have the `types`. A `layout_version` that is not the library's is
 * PARPRIM_ERROR_UNSUPPORTED. */
PARPRIM_API parprim_status parprim_table_fill_view(parprim_table *table, void *view,
                                                   unsigned layout_version,
                                                   const parprim_type *types, size_t type_count,
                                                   int inserts);

/* Plans parprim_hash() for 32- or 64-bit integer keys. Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_hash(parprim_context *context, parprim_plan **plan,
                                             parprim_type key, size_t max_count, unsigned flags);

/* Gives each key an evenly spread number below `buckets`, which is from 1 to 2^32, for instance to
 * spread keys over several tables by a multisplit. It is unrelated to the key's place in any table,
 * and within a release the same on every GPU and CPU. */
PARPRIM_API parprim_status parprim_hash(parprim_plan *plan, uint32_t *buckets_out, const void *keys,
                                        uint64_t seed, size_t count, size_t buckets, void *stream);

#ifdef __cplusplus
}
#endif

#endif
