/* Declarations drafted for the primitives that parprim does not have yet, so that each arrives in
 * the shape of the others. This file is not installed and promises nothing. A declaration moves to
 * include/parprim/ when it works.
 *
 * Conventions beyond include/parprim/plan.h:
 * - Arguments run: handle, outputs, inputs, lengths, stream. Planners run: context, &plan, types,
 *   operator, limits, flags.
 * - `count` is the length of the input that is walked. Every indexed array has a length of its own.
 * - An output that can outgrow its input comes with `out_capacity`, the last length; `count_out` is
 *   a uint64_t on the device and receives the full count, also when `count` is 0.
 * - An output that can only shrink (select, unique) need hold no more than is written, so only its
 *   first item is checked for overlap.
 * - A pointer named host_X is read before the call returns, so a graph keeps that value. Every
 * other pointer is to memory that the device reaches, and is used in stream order.
 * - `pitch` counts items. Padding is neither read nor written, and the last row needs none.
 * - A setter never allocates, waits or loads a kernel. An option that would is given at planning.
 * - Fortran ignores case, so no constant is spelled like a function or a type. */
#ifndef PARPRIM_DRAFT_INTERFACE_H
#define PARPRIM_DRAFT_INTERFACE_H

#include <parprim.h>

/* clang-format off */
/* For libraries that have only the public interface, as the MPI and CUDPP layers do */
parprim_status parprim_context_retain(parprim_context *); /* one more parprim_context_destroy() is due */
parprim_status parprim_type_bytes(parprim_type, size_t *bytes);
void parprim_set_last_error(const char *text); /* copied */

/* NULL restores the default. */
parprim_status parprim_table_set_count_source(parprim_table *, const uint64_t *source);

/* Hash family. Sets and id tables have creators of their own, since parprim_type cannot say "no
 * value". A set ignores value pointers. An id table's values are its dense ids, U32 or U64; it keeps
 * the way back, and refuses insert, accumulate and erase, which would leave gaps. */
parprim_status parprim_table_create_set(parprim_context *, parprim_table **, parprim_type key, size_t capacity, unsigned flags);
parprim_status parprim_table_create_ids(parprim_context *, parprim_table **, parprim_type key, parprim_type id, size_t capacity, unsigned flags);
parprim_status parprim_table_insert_absent(parprim_table *, uint8_t *new_out, const void *keys, const void *values, size_t count, void *stream);
parprim_status parprim_table_number(parprim_table *, void *ids_out, const void *keys, size_t count, void *stream); /* adds absent keys; ids_out may be NULL */
parprim_status parprim_table_keys_of(parprim_table *, void *keys_out, const void *ids, size_t count, void *stream);
parprim_status parprim_table_tally(parprim_table *, const void *keys, size_t count, void *stream);
/* `counts_out` has an item for each key, and `count_out` is their sum. Either may be NULL. */
parprim_status parprim_table_count_matches(parprim_table *, uint64_t *counts_out, uint64_t *count_out, const void *keys, size_t count, void *stream);
parprim_status parprim_table_matches(parprim_table *, uint64_t *query_indices_out, void *values_out, uint64_t *count_out, const void *keys, size_t count, size_t out_capacity, void *stream);
/* Both keep the entries, may allocate and wait, and end the life of graphs that captured the table.
 * A seed moves every entry, so it comes with a rehash and has no setter. */
parprim_status parprim_table_reserve(parprim_table *, size_t capacity, void *stream);
parprim_status parprim_table_rehash(parprim_table *, size_t capacity, uint64_t seed, void *stream);
parprim_status parprim_table_capacity(const parprim_table *, size_t *capacity);
/* A number below `buckets` for each key, unrelated to its slot in any table; feeds a multisplit. */
parprim_status parprim_plan_hash(parprim_context *, parprim_plan **, parprim_type key, size_t max_count, unsigned flags);
parprim_status parprim_hash(parprim_plan *, uint32_t *buckets_out, const void *keys, uint64_t seed, size_t count, size_t buckets, void *stream);

/* Text, sparse and other primitives of CUDPP */
/* Units are U8 or U32 and compare unsigned. A string ends with the first unit whose lowest byte is
 * `terminator`, or with the text. Starts count units; equal strings keep their order. */
parprim_status parprim_plan_sort_strings(parprim_context *, parprim_plan **, parprim_type unit, size_t max_count, unsigned flags);
parprim_status parprim_sort_strings(parprim_plan *, void *starts_out, const void *starts_in, const void *text, unsigned terminator, size_t count, size_t text_count, void *stream);
parprim_status parprim_plan_suffix_array(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_suffix_array(parprim_plan *, void *starts_out, const uint8_t *text, size_t count, void *stream);
parprim_status parprim_plan_bwt(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_bwt(parprim_plan *, uint8_t *out, void *index_out, const uint8_t *in, size_t count, void *stream);
parprim_status parprim_plan_move_to_front(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_move_to_front(parprim_plan *, uint8_t *out, const uint8_t *in, size_t count, void *stream);
/* Blocks of 4096 symbols with an offset each, and 256 counts. Capacity and count are in words. */
parprim_status parprim_plan_huffman(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_huffman(parprim_plan *, uint32_t *words_out, void *offsets_out, uint64_t *histogram_out, uint64_t *count_out, const uint8_t *in, size_t count, size_t out_capacity, void *stream);
/* Takes PARPRIM_ACCUMULATE. */
parprim_status parprim_plan_csr_multiply(parprim_context *, parprim_plan **, parprim_type, size_t max_count, size_t max_rows, unsigned flags);
parprim_status parprim_csr_multiply(parprim_plan *, void *y, const void *entries, const void *offsets, const void *columns, const void *x, size_t count, size_t rows, size_t x_count, void *stream);
parprim_status parprim_plan_tridiagonal(parprim_context *, parprim_plan **, parprim_type, size_t max_length, size_t max_systems, unsigned flags);
parprim_status parprim_tridiagonal(parprim_plan *, void *x, const void *below, const void *diagonal, const void *above, const void *right, size_t length, size_t systems, void *stream);
/* ranks_out[i] is the distance of node i from `head`; a scatter by it puts values in list order. */
parprim_status parprim_plan_list_rank(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_list_rank(parprim_plan *, void *ranks_out, const void *next, size_t head, size_t count, void *stream);
parprim_status parprim_plan_random(parprim_context *, parprim_plan **, size_t max_count, unsigned flags);
parprim_status parprim_random(parprim_plan *, uint32_t *out, uint32_t seed, size_t count, void *stream);

/* parprim/mpi.h, which parprim.h does not gather. Only libparprim can make a parprim_plan, so these
 * plans have their own type. All calls are collective and block; `stream` orders them after the work
 * that made the inputs. `comm` is an MPI_Comm; Fortran callers convert with MPI_Comm_f2c(). */
#ifdef MPI_VERSION
typedef struct parprim_mpi_plan parprim_mpi_plan;
parprim_status parprim_mpi_plan_destroy(parprim_mpi_plan *);
parprim_status parprim_mpi_plan_describe(const parprim_mpi_plan *, const char **text);
parprim_status parprim_mpi_plan_workspace_bytes(const parprim_mpi_plan *, size_t *bytes);
parprim_status parprim_mpi_plan_set_workspace(parprim_mpi_plan *, void *workspace, size_t bytes);
parprim_status parprim_mpi_plan_scan(parprim_context *, parprim_mpi_plan **, MPI_Comm comm, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_mpi_scan(parprim_mpi_plan *, void *out, const void *in, size_t count, void *stream);
parprim_status parprim_mpi_plan_reduce(parprim_context *, parprim_mpi_plan **, MPI_Comm comm, parprim_type out, parprim_type in, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_mpi_reduce(parprim_mpi_plan *, void *out, const void *in, size_t count, void *stream);
parprim_status parprim_mpi_plan_sort(parprim_context *, parprim_mpi_plan **, MPI_Comm comm, parprim_type key, size_t value_bytes, size_t max_count, unsigned flags);
parprim_status parprim_mpi_sort(parprim_mpi_plan *, void *keys_out, void *values_out, const void *keys_in, const void *values_in, size_t count, void *stream);
parprim_status parprim_mpi_plan_exchange(parprim_context *, parprim_mpi_plan **, MPI_Comm comm, parprim_type key, size_t value_bytes, size_t max_count, unsigned flags);
parprim_status parprim_mpi_exchange(parprim_mpi_plan *, void *keys_out, void *values_out, uint64_t *count_out, const void *keys_in, const void *values_in, size_t count, size_t out_capacity, void *stream);
#endif
/* clang-format on */

#endif
