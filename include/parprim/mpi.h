/* Scan, reduce, sort and exchange over the arrays of MPI ranks, taken in rank order. parprim.h does
 * not include this header. Build with mpicc and `pkg-config parprim-mpi`.
 *
 * The rules of plan.h hold, but calls block: their inputs are read after the earlier work of
 * `stream`, and their outputs are complete on return. So none can be captured in a graph. They do
 * not report data faults or overflows of the caller's other plans and tables; parprim_synchronize()
 * still does.
 *
 * Planning, running and destroying are collective. Each rank has its own context, `max_count`,
 * `count` and choice of PARPRIM_EXTERNAL_WORKSPACE, which every planner takes. The other arguments
 * of a planner must be the same on all. A plan talks over a duplicate of `comm`, which may then be
 * freed. `comm` is an intracommunicator.
 *
 * A failure on any rank gives all ranks the status and message of the lowest that failed, and after
 * a refusal no rank's outputs have changed. This needs a way to tell the others, so every rank must
 * pass a valid `comm` when planning, and afterwards the plan that the ranks made together. Errors
 * within MPI go to the handler that `comm` had; if that returns, they give PARPRIM_ERROR_DEVICE. */
#ifndef PARPRIM_MPI_H
#define PARPRIM_MPI_H

#include <mpi.h>
#include <parprim.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct parprim_mpi_plan parprim_mpi_plan;

/* NULL succeeds. After MPI_Finalize() it still frees the plan's memory. */
PARPRIM_API parprim_status parprim_mpi_plan_destroy(parprim_mpi_plan *plan);

/* These three are as in plan.h, and are not collective. */
PARPRIM_API parprim_status parprim_mpi_plan_describe(const parprim_mpi_plan *plan,
                                                     const char **text);
PARPRIM_API parprim_status parprim_mpi_plan_workspace_bytes(const parprim_mpi_plan *plan,
                                                            size_t *bytes);
PARPRIM_API parprim_status parprim_mpi_plan_set_workspace(parprim_mpi_plan *plan, void *workspace,
                                                          size_t bytes);

/* Scan and reduce take the types, operators and flags of parprim_plan_scan() and
 * parprim_plan_reduce(). Float sums and products have the same bits on every run, GPU and CPU, NaN
 * payloads aside, as long as the items are divided in the same way. Ranks without items make no
 * difference. Any other division, and so another number of ranks, may round differently. */
PARPRIM_API parprim_status parprim_mpi_plan_scan(parprim_context *context, parprim_mpi_plan **plan,
                                                 MPI_Comm comm, parprim_type type, parprim_op op,
                                                 size_t max_count, unsigned flags);

/* out[i] combines the items of all lower ranks and in[0..i]. `out` may equal `in`. */
PARPRIM_API parprim_status parprim_mpi_scan(parprim_mpi_plan *plan, void *out, const void *in,
                                            size_t count, void *stream);

/* Plans parprim_mpi_reduce(), with the types, operators and flags of parprim_plan_reduce(). */
PARPRIM_API parprim_status parprim_mpi_plan_reduce(parprim_context *context,
                                                   parprim_mpi_plan **plan, MPI_Comm comm,
                                                   parprim_type out_type, parprim_type in_type,
                                                   parprim_op op, size_t max_count, unsigned flags);

/* Every rank gets the same one item, the combination of all, in device-accessible memory. */
PARPRIM_API parprim_status parprim_mpi_reduce(parprim_mpi_plan *plan, void *out, const void *in,
                                              size_t count, void *stream);

/* Plans parprim_mpi_sort(). Keys, values and their order are those of sort.h. Flags:
 * PARPRIM_DESCENDING. */
PARPRIM_API parprim_status parprim_mpi_plan_sort(parprim_context *context, parprim_mpi_plan **plan,
                                                 MPI_Comm comm, parprim_type key,
                                                 size_t value_bytes, size_t max_count,
                                                 unsigned flags);

/* Gives what parprim_sort() would for all items together, each rank getting as many as it gave. An
 * item is sent once if it changes rank, and otherwise not. Either output may equal its input. */
PARPRIM_API parprim_status parprim_mpi_sort(parprim_mpi_plan *plan, void *keys_out,
                                            void *values_out, const void *keys_in,
                                            const void *values_in, size_t count, void *stream);

/* Plans parprim_mpi_exchange(). Keys are 32- or 64-bit integers, and values are as in sort.h.
 * `max_count` limits only the input. */
PARPRIM_API parprim_status parprim_mpi_plan_exchange(parprim_context *context,
                                                     parprim_mpi_plan **plan, MPI_Comm comm,
                                                     parprim_type key, size_t value_bytes,
                                                     size_t max_count, unsigned flags);

/* Sends each pair to its key's owner: the rank that parprim_hash() gives with seed 0 and a bucket
 * for each rank. Pairs arrive in order of rank, then position. The first `out_capacity` of them are
 * written, and their full number goes to *count_out, which is in device-accessible memory. No
 * output may overlap an input, so the call can be repeated with more room. */
PARPRIM_API parprim_status parprim_mpi_exchange(parprim_mpi_plan *plan, void *keys_out,
                                                void *values_out, uint64_t *count_out,
                                                const void *keys_in, const void *values_in,
                                                size_t count, size_t out_capacity, void *stream);

#ifdef __cplusplus
}
#endif

#ifdef PARPRIM_CHECKS_WIDTHS
#define parprim_mpi_plan_sort(context, plan, comm, key, bytes, ...)                                \
    parprim_mpi_plan_sort(context, plan, comm, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_mpi_plan_exchange(context, plan, comm, key, bytes, ...)                            \
    parprim_mpi_plan_exchange(context, plan, comm, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#endif

#endif
