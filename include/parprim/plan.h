/* What all plans have in common.
 *
 * parprim_plan_X(context, &plan, ..., flags) checks, chooses, allocates and loads kernels. It may
 * wait, but leaves stream captures intact. The plan is then ready on any stream.
 *
 * parprim_X(plan, outputs, inputs, count, stream) allocates nothing, never waits for the GPU, works
 * only on `stream`, and can be captured in a CUDA graph, which must not outlive the plan. A plan
 * serves one call at a time: the caller orders its calls across streams and threads. On the CPU, a
 * call that would corrupt another one under way is refused.
 *
 * Among the inputs, keys and values come first, then the arrays that mark, index or rank them, then
 * single values. `count` is the first length of a call, and the one that `max_count` limits.
 *
 * Count 0 succeeds with NULL arrays, and still writes any scalar result. These give
 * PARPRIM_ERROR_ARGUMENT and leave the outputs untouched: a count above the planned `max_count`, a
 * plan of another kind, a NULL or misaligned array, an output that overlaps another array in a way
 * that the call does not allow, memory that the device cannot reach, and an array that the call
 * is sure to use past the end of its parprim_alloc() block.
 *
 * Wrong contents, such as offsets out of order, are a *data fault* where a call's contract says so.
 * Its outputs are then unspecified, but it makes no stray access, and the plan stays usable. On the
 * CPU the call returns PARPRIM_ERROR_DATA. A GPU meets the fault after the call has returned. The
 * first of these to come after that returns PARPRIM_ERROR_DATA, once, and names the faulty call:
 * - parprim_synchronize() on the call's stream, or on any stream if the call is in a graph or the
 *   plan has run on more than 14;
 * - the plan's next run, which is queued all the same, so do not repeat it;
 * - the plan's destruction, which waits for its calls.
 * Faults of one plan and stream that pile up before a report count as one.
 *
 * Options follow one convention. A choice between two behaviours is a flag. A value that changes
 * the workspace, the kernels or the meaning of the arguments has a planner of its own. Any other
 * value has a setter, parprim_plan_set_X(): it never allocates or waits, applies to later calls,
 * leaves queued and captured ones alone, and is refused by a plan that has no use for it. */
#ifndef PARPRIM_PLAN_H
#define PARPRIM_PLAN_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frees the plan; NULL succeeds. Safe with work in flight. May wait. PARPRIM_ERROR_DATA if a data
 * fault was not yet reported; the plan is freed all the same. */
PARPRIM_API parprim_status parprim_plan_destroy(parprim_plan *plan);

/* One line for people: the strategy that the plan chose. The text lives as long as the plan, and
 * its wording may change. */
PARPRIM_API parprim_status parprim_plan_describe(const parprim_plan *plan, const char **text);

/* The scratch memory that a call needs, whether the plan owns it or borrows it. It may be 0. */
PARPRIM_API parprim_status parprim_plan_workspace_bytes(const parprim_plan *plan, size_t *bytes);

/* Lends scratch to a plan made with PARPRIM_EXTERNAL_WORKSPACE. It cannot run without, unless it
 * needs 0 bytes, as many plans do on the CPU but not on a GPU. Lend at least
 * parprim_plan_workspace_bytes() of memory that the device reaches, aligned to 16 bytes and apart
 * from the call's arrays. Its contents mean nothing between calls, so plans whose calls are ordered
 * may share it. NULL takes it back. */
PARPRIM_API parprim_status parprim_plan_set_workspace(parprim_plan *plan, void *workspace,
                                                      size_t bytes);

/* Makes later calls work on the first min(*source, count) items and leave the rest of the outputs
 * untouched. `source` is in memory that the device reaches and is read in stream order, so earlier
 * work may write it. NULL goes back to `count` alone. For top-k, recurrences and reductions of
 * rows it lowers each row's length. Plans for other rows, offsets (except expand), merges, list
 * ranking and linear algebra refuse it. */
PARPRIM_API parprim_status parprim_plan_set_count_source(parprim_plan *plan,
                                                         const uint64_t *source);

/* Makes later calls of parprim_reduce(), or of any scan but that of rows, start from `*initial`.
 * It has the output's type, or F32 if that is F16 or BF16, is in memory that the device reaches,
 * and is read in stream order. It may be a reduction's `out` or a scan's `total_out`, so that calls
 * work through the pieces of a long input. NULL goes back to none. */
PARPRIM_API parprim_status parprim_plan_set_initial(parprim_plan *plan, const void *initial);

/* Makes later calls of any scan but that of rows write the combination of their initial value and
 * all their items, also for count 0. It has the type of an initial value. NULL goes back to none.
 * scan.h says what both mean for segments. */
PARPRIM_API parprim_status parprim_plan_set_total_out(parprim_plan *plan, void *total_out);

#ifdef __cplusplus
}
#endif

#endif
