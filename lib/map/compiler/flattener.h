/* The flattener runs the tree symbolically: it unrolls loops, inlines calls, and takes both sides
 * of each branch, whose results it then selects between. flattener.c walks the tree, paths.c splits
 * and joins the state, and arrays.c has the loads and stores. */
#ifndef PP_MAP_COMPILER_FLATTENER_H
#define PP_MAP_COMPILER_FLATTENER_H

#include "lib/map/compiler/operators.h"

/* The state of the present path is its `reach`, its variables, and the values of the graph's
 * stores, which are 0 where it has stored nothing yet. */
struct pp_flattener {
    struct pp_graph graph;
    enum pp_variant variant;
    struct pp_formula *formula;
    struct pp_span first_loads[PP_MAP_MAX_PARAMETERS];
    size_t work;

    pp_ref reach;      /* true for the items that take the path */
    pp_ref *variables; /* the globals, then a frame for each call. An array's is its number. */
    uint32_t variable_count, variable_capacity, frame;

    struct pp_label *on_break, *on_continue, *on_return;
    size_t returns; /* so far in the present function */
};

/* A path that was set aside. Only the present frame can change before it is taken up again. */
struct pp_path {
    pp_ref reach; /* 0 for no path */
    pp_ref *variables, *stored;
    uint32_t variable_count, store_count;
};

/* Where jumps wait for the present path to come by. */
struct pp_label {
    uint32_t variable_count; /* in scope there */
    struct pp_path waiting;
};

struct pp_fork {
    pp_ref condition, reach_if_true, reach_if_false;
    struct pp_path before, if_true;
};

void pp_spend(struct pp_flattener *flattener, size_t work);

static inline bool pp_is_reached(const struct pp_flattener *flattener)
{
    return !pp_equals(&flattener->graph, flattener->reach, 0);
}

/* In this order, with the code for a true and for a false condition between them. */
void pp_begin_branch(struct pp_flattener *flattener, struct pp_fork *fork, pp_ref condition);
void pp_begin_other_branch(struct pp_flattener *flattener, struct pp_fork *fork);
void pp_end_branches(struct pp_flattener *flattener, const struct pp_fork *fork);

void pp_jump(struct pp_flattener *flattener, struct pp_label *label);
void pp_arrive(struct pp_flattener *flattener, const struct pp_label *label);

/* An item of the array that is parameter number `array`. */
struct pp_item {
    uint8_t array;
    enum pp_c_type type;
    pp_ref index; /* a uint64_t */
    struct pp_span where;
};

pp_ref pp_load_item(struct pp_flattener *flattener, struct pp_item item);
void pp_store_item(struct pp_flattener *flattener, struct pp_item item, pp_ref value);

/* What a store's place holds before the call. */
pp_ref pp_old_item(struct pp_graph *graph, const struct pp_store *store);

/* Refuses an output that has loads of other items than each i's own. */
void pp_check_outputs(const struct pp_flattener *flattener);

/* Sets each parameter's `is_overwritten`, from the finished graph. */
void pp_mark_overwritten(const struct pp_flattener *flattener);

/* Takes a flattener with its compiler, variant and formula, and fills in its graph and the
 * formula's uses, roles and pitches. */
void pp_flatten(struct pp_flattener *flattener, const struct pp_node *definitions,
                const struct pp_node *last_function);

#endif
