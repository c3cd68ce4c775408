/* Plans that belong to the running case, and what they borrow. Only for the case's own thread. */
#ifndef TESTS_PLAN_H
#define TESTS_PLAN_H

#include "tests/support/array.h"

/* Drops *plan, and puts there what `planner` makes of the case's context and the other arguments.
 * A plan that is still there when the case ends is dropped then. */
#define PLAN(plan, planner, ...)                                                                   \
    (drop_plan(plan), MUST(planner(case_context(), plan, __VA_ARGS__)), own_plan(*(plan)))

/* The same, but false, with the case skipped, if memory is short. */
#define PLAN_FITS(plan, planner, ...)                                                              \
    (drop_plan(plan), fits(planner(case_context(), plan, __VA_ARGS__)) && (own_plan(*(plan)), true))

/* Hands the case a plan that was made in another way. */
void own_plan(parprim_plan *plan);

/* Checks what the plan borrowed, destroys it, and sets it to NULL, which it may already be. */
void drop_plan(parprim_plan **plan);

/* Lends a workspace that is no larger than the plan asks for, and full of garbage. */
const struct array *lend_workspace(parprim_plan *plan, uint64_t seed);

/* Gives the plan a count source that holds `count`. */
void set_count_source(parprim_plan *plan, uint64_t count);

/* Checks the workspace's guards, and that the count source is unchanged. The three above do so too;
 * a call of this pins a failure on the latest run. */
void check_borrowed(parprim_plan *plan);

#endif
