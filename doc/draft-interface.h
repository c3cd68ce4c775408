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
/* For libraries that have only the public interface, as the MPI layer does */
parprim_status parprim_context_retain(parprim_context *); /* one more parprim_context_destroy() is due */
parprim_status parprim_type_bytes(parprim_type, size_t *bytes);
void parprim_set_last_error(const char *text); /* copied */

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
