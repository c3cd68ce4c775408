/* What all plans have in common. A plan is a primitive that has been prepared for one type and a
 * largest count.
 *
 * The planner, parprim_plan_X(context, &plan, ..., flags), checks its arguments, loads the kernels,
 * and allocates the plan's temporary storage, its *workspace*. It may wait for the GPU, but does
 * not disturb a stream capture. The plan can then be used on any stream.
 *
 * parprim_X(plan, outputs, inputs, count, stream) runs the plan. It allocates nothing, never waits
 * for the GPU, and queues work only on `stream`. It can be captured in a CUDA graph, which must not
 * outlive the plan. A plan serves one call at a time, so the caller must order its calls across
 * streams and threads. On the CPU, a call that would corrupt another one under way is refused.
 *
 * Arrays and results such as `count_out` are in *device-accessible memory*: device, unified or
 * pinned memory for a GPU, and any host memory for the CPU. They are used in stream order. A
 * parameter named host_X is in host memory instead, and is read before the call returns.
 *
 * Among the inputs, keys and values come first, then flags, offsets or indices, then single values.
 * `count` is the number of *items*, or array elements, and is at most the planner's `max_count`.
 * Count 0 succeeds with NULL arrays, and still writes any single result, such as a sum.
 *
 * A call that is *refused* has written and queued nothing. These are refused with
 * PARPRIM_ERROR_ARGUMENT:
 * - a count above `max_count`, or a plan of another kind;
 * - an array that is NULL, misaligned or not device-accessible;
 * - an output that overlaps another array, unless the call allows that;
 * - an array from parprim_alloc() that is certainly too short for the call.
 *
 * A *data fault* is wrong data in an array, such as offsets out of order; each call lists its own.
 * The outputs are then unspecified, but nothing outside the arrays is touched, and the plan stays
 * usable. On the CPU the call returns PARPRIM_ERROR_DATA. A GPU finds the fault only after the call
 * has returned. From then on, the first of these returns PARPRIM_ERROR_DATA, once, with a message
 * that names the faulty call:
 * - parprim_synchronize() on the call's stream. Any stream will do if the call is in a graph, or if
 *   the plan has run on more than 14 streams;
 * - the plan's next run, which is queued all the same, so do not repeat it;
 * - the plan's destruction, which waits for its calls.
 *
 * Several faults of one plan on one stream may give a single report.
 *
 * Options follow one convention. A choice between two behaviours is a flag. A value that changes
 * the workspace, the kernels or the meaning of the arguments has a planner of its own. Any other
 * value has a setter, parprim_plan_set_X(). A setter never allocates or waits, and affects only
 * later calls, not those that are already queued or captured. A plan that has no use for it refuses
 * it. */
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

/* The size of the workspace, whether the plan owns it or the caller lends it. It may be 0. */
PARPRIM_API parprim_status parprim_plan_workspace_bytes(const parprim_plan *plan, size_t *bytes);

/* Lends a workspace to a plan made with PARPRIM_EXTERNAL_WORKSPACE, like CUB's d_temp_storage. Such
 * a plan refuses to run without one, unless it needs 0 bytes. Many plans need 0 on the CPU but more
 * on a GPU, so always ask. Lend at least parprim_plan_workspace_bytes() of device-accessible
 * memory, aligned to 16 bytes, that overlaps none of a call's arrays. Nothing is kept in it between
 * calls, so plans whose calls never overlap may share it. NULL takes it back. */
PARPRIM_API parprim_status parprim_plan_set_workspace(parprim_plan *plan, void *workspace,
                                                      size_t bytes);

/* Sets the plan's *count source*: a count in device-accessible memory. Later calls work on the
 * first min(*source, count) items, and leave the rest of the outputs untouched. They read `source`
 * in stream order, so it can be an earlier call's `count_out`. NULL removes it.
 *
 * For top-k, recurrences and reductions of rows, it limits the `length` of every row. These refuse
 * it: the four calls named parprim_X_segments, scans and sorts of rows, merge, list ranking and
 * linear algebra. */
PARPRIM_API parprim_status parprim_plan_set_count_source(parprim_plan *plan,
                                                         const uint64_t *source);

/* Makes later calls of parprim_reduce(), or of any scan but that of rows, start from `*initial`.
 * That has the output's type, or F32 if that is F16 or BF16. It is in device-accessible memory and
 * is read in stream order. It may be the same variable as a reduction's `out` or a scan's
 * `total_out`: successive calls then work through the pieces of a long input. NULL removes it. */
PARPRIM_API parprim_status parprim_plan_set_initial(parprim_plan *plan, const void *initial);

/* Makes later calls of any scan but that of rows write their total to `*total_out`: the combination
 * of the initial value and all items, also for count 0. It has the same type as an initial value,
 * and is in device-accessible memory. NULL removes it. scan.h says what the initial value and the
 * total mean for segments. */
PARPRIM_API parprim_status parprim_plan_set_total_out(parprim_plan *plan, void *total_out);

#ifdef __cplusplus
}
#endif

#endif
