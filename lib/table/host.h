/* A table's strategy on the CPU. */
#ifndef PP_TABLE_HOST_H
#define PP_TABLE_HOST_H

#include "lib/table/host_probes.h"
#include "lib/table/table.h"

/* The table's storage is the buckets. Its scratch memory holds the staged keys, their values and
 * for ids the new cells, or else the accumulators of float sums. */
struct pp_host_table {
    const struct pp_table_probes *probes;
    size_t key_bytes;
    size_t value_bytes;
    size_t threads;
    size_t regions;
    size_t stage_items;
    struct pp_buckets buckets;
    struct pp_zero_entry zero;
    uint64_t size;
    /* Not 0 between calls only in a child forked in mid-change, whose size may be too small. */
    size_t unfinished_changes;
    /* For each slice of a round: where each region's keys begin, then how many it deferred. */
    uint32_t offsets[];
};

static inline size_t pp_offsets_per_slice(size_t regions)
{
    return 2 * regions + 1;
}

/* Up to `count` items from `begin` on. */
static inline struct pp_batch pp_cut_batch(const struct pp_host_table *state, struct pp_batch batch,
                                           size_t begin, size_t count)
{
    return (struct pp_batch){
        batch.keys ? batch.keys + begin * state->key_bytes : NULL,
        batch.values ? batch.values + begin * pp_staged_bytes(state->value_bytes) : NULL,
        pp_min(count, batch.count - begin)};
}

/* See struct pp_table_ops. */
parprim_status pp_host_table_update(parprim_table *table, const struct pp_table_batch *batch,
                                    void *stream);
parprim_status pp_host_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream);

/* The scratch memory that pp_host_table_sum() needs, once the buckets are laid out. */
size_t pp_host_table_sum_bytes(const parprim_table *table);

/* Adds floats to the values of those keys that are present. */
void pp_host_table_sum(const parprim_table *table, struct pp_batch batch);

#endif
