/* What the CPU's float scans and recurrences share, and the SIMD loops of the former. */
#ifndef PP_SCAN_ROWS_HOST_H
#define PP_SCAN_ROWS_HOST_H

#include "kernels/scan/rows/bracketing.h"
#include "lib/scan/host.h"
#include "lib/scan/rows/rows.h"

enum {
    PP_GROUP_REGISTERS = 8,   /* that a SIMD loop scans at once */
    PP_PIECE_BYTES = 4 << 10, /* of the numbers that it totals at once, and of buffers */
    PP_MOST_NODES = 24 /* more than a span's levels, the earlier spans and an initial value */
};

/* The nodes of Sklansky's tree (kernels/block/tree_scan.cuh) before an item, from the farthest on:
 * the initial value, all earlier spans, and one for each set bit of the item's place in its span.
 * They are the bits of F32 or F64 numbers. */
struct pp_nodes {
    size_t position; /* of the item, in its row */
    size_t span_items;
    size_t count;
    uint64_t words[PP_MOST_NODES];
};

/* Moves on by `items`, a power of two that divides the position, whose total is given. Like a
 * binary counter, it merges nodes of equal size. */
PP_GENERIC void pp_push_node(struct pp_monoid monoid, struct pp_nodes *nodes, uint64_t total,
                             size_t items)
{
    size_t count = nodes->count;
    for (size_t size = items; nodes->position & size && size < nodes->span_items; size *= 2)
        total = pp_combine(monoid, nodes->words[--count], total);
    nodes->position += items;
    if (!(nodes->position & (nodes->span_items - 1)) && nodes->position > nodes->span_items)
        total = pp_combine(monoid, nodes->words[--count], total);
    nodes->words[count] = total;
    nodes->count = count + 1;
}

/* Whole groups of F32 or F64 numbers for a SIMD loop to scan. */
struct pp_groups {
    struct pp_slice slice; /* its pointers are to the lowest addresses, in either direction */
    size_t bytes;
    bool backward;
    size_t slot_bytes;      /* of rows within a group, which need no nodes; else those of a group */
    struct pp_nodes *nodes; /* NULL for such rows */
};

/* One instruction set's loops. An exclusive scan leaves a row's first output to the caller, unless
 * there is an initial value. */
struct pp_float_loops {
    size_t group_bytes;
    void (*scan)(struct pp_monoid monoid, const struct pp_groups *groups);
    uint64_t (*total_of_piece)(struct pp_monoid monoid, const void *numbers);
};

extern const struct pp_float_loops pp_portable_floats, pp_avx2_floats, pp_avx512_floats;

/* How the threads share rows. Either a task has whole rows, or it has one chunk of a row, and the
 * chunks are chained through a ticket lock. */
struct pp_row_tasks {
    size_t tasks;
    size_t row_chunks; /* more than 1 for the latter */
};

static inline struct pp_row_tasks pp_share_rows(struct pp_rows shape, size_t threads,
                                                size_t chunk_items)
{
    const size_t chunks = pp_divide_up(shape.length, chunk_items);
    if (threads > 1 && chunks > 1 && shape.rows < pp_tasks_for(threads))
        return (struct pp_row_tasks){shape.rows * chunks, chunks};
    return (struct pp_row_tasks){pp_min(shape.rows, pp_tasks_for(threads)), 1};
}

/* The recurrence for states of F32 and of F64. `shape` is capped already. */
void pp_host_recurrence_32(const struct pp_recurrence_plan *plan,
                           const struct pp_recurrence_arrays *arrays, size_t threads);
void pp_host_recurrence_64(const struct pp_recurrence_plan *plan,
                           const struct pp_recurrence_arrays *arrays, size_t threads);

#endif
