/* Suffix arrays by prefix doubling (Manber and Myers, "Suffix Arrays: A New Method for On-Line
 * String Searches", 1993), dropping finished suffixes as Larsson and Sadakane do ("Faster Suffix
 * Sorting", 2007). Ours starts from 8 bytes, and sorts all groups with one radix sort a round. This
 * is the work on one suffix, in C that both back ends compile.
 *
 * Suffixes that tie so far form a *group*, and their rank is the group's first place in the suffix
 * array. The *list* holds the suffixes that still tie. Once it is sorted by its keys, each group is
 * contiguous and falls into *runs* of equal keys, which are the next round's groups. */
#ifndef PP_KERNELS_TEXT_SUFFIXES_H
#define PP_KERNELS_TEXT_SUFFIXES_H

#include "kernels/text/tuning.h"
#include "kernels/text/window.h"
#include "lib/items/interface.h"

enum pp_suffix_step {
    PP_SUFFIX_LIST_ALL, /* lists every suffix by its first bytes */
    PP_SUFFIX_REDUCE,   /* reduces each part of the sorted list, for REGROUP's scan */
    PP_SUFFIX_REGROUP,  /* ranks the runs, outputs those of one suffix and keeps the others */
    PP_SUFFIX_LIST_KEPT,
    PP_SUFFIX_TRANSFORM, /* reads the BWT off the suffix array */
    PP_SUFFIX_STEPS
};

/* What is scanned over the list: how many suffixes tie, and where the last group and run begin. */
struct pp_suffix_aggregate {
    uint32_t tied, group, run;
};

struct __attribute__((aligned(8))) pp_kept_suffix {
    uint32_t start, rank;
};

struct pp_suffix_arguments {
    const uint8_t *text;
    struct pp_count count;
    uint32_t *starts_out;
    uint8_t *transform_out;
    uint32_t *index_out;

    uint32_t *ranks; /* by start */
    uint64_t *keys;
    uint32_t *starts;
    struct pp_count listed;
    struct pp_kept_suffix *kept;
    uint64_t *kept_count; /* not the source of `listed` */
    struct pp_suffix_aggregate *aggregates;

    /* A key holds a rank from bit `rank_shift` on, and below it the order of what follows the first
     * `depth` bytes. While `depth` is 0, all are one group and a key is the first bytes. */
    uint32_t depth, rank_shift;
};

struct pp_listed_suffix {
    uint32_t start, rank;
    bool begins_group, begins_run, tied;
};

PP_GENERIC void pp_suffix_list(const struct pp_suffix_arguments *state, uint32_t count, uint32_t at)
{
    state->keys[at] = pp_reverse_bytes(pp_text_window(state->text, count, at, 0));
}

/* The first keys are padded with zeros, so suffixes up to a window shorter than `depth` may still
 * tie. Each is a prefix of the longer ones of its group, and its length puts it before them. */
PP_GENERIC void pp_suffix_list_kept(const struct pp_suffix_arguments *state, uint32_t count,
                                    uint32_t at)
{
    const struct pp_kept_suffix suffix = state->kept[at];
    const uint32_t length = count - suffix.start;
    const uint32_t rest = length > state->depth
                              ? state->ranks[suffix.start + state->depth] + PP_WINDOW_BYTES
                              : length + PP_WINDOW_BYTES - 1 - state->depth;
    state->keys[at] = (uint64_t)suffix.rank << state->rank_shift | rest;
    state->starts[at] = suffix.start;
}

PP_GENERIC uint32_t pp_suffix_rank_in(const struct pp_suffix_arguments *state, uint64_t key)
{
    return state->depth ? (uint32_t)(key >> state->rank_shift) : 0;
}

PP_GENERIC struct pp_listed_suffix pp_suffix_at(const struct pp_suffix_arguments *state,
                                                uint32_t listed, uint32_t at)
{
    const uint64_t key = state->keys[at];
    const uint64_t before = at > 0 ? state->keys[at - 1] : ~key;
    const uint64_t after = at + 1 < listed ? state->keys[at + 1] : ~key;
    const uint32_t rank = pp_suffix_rank_in(state, key);
    const struct pp_listed_suffix suffix = {state->starts[at], rank,
                                            pp_suffix_rank_in(state, before) != rank, before != key,
                                            before == key || after == key};
    return suffix;
}

PP_GENERIC struct pp_suffix_aggregate pp_suffix_aggregate_of(struct pp_listed_suffix suffix,
                                                             uint32_t at)
{
    const struct pp_suffix_aggregate aggregate = {suffix.tied, suffix.begins_group ? at : 0,
                                                  suffix.begins_run ? at : 0};
    return aggregate;
}

PP_GENERIC struct pp_suffix_aggregate pp_suffix_combine(struct pp_suffix_aggregate a,
                                                        struct pp_suffix_aggregate b)
{
    const struct pp_suffix_aggregate both = {a.tied + b.tied, a.group > b.group ? a.group : b.group,
                                             a.run > b.run ? a.run : b.run};
    return both;
}

/* `so_far` is the inclusive scan up to this suffix. A group's first run keeps its rank, which
 * spares long repeats most of the scattered stores. */
PP_GENERIC void pp_suffix_regroup(const struct pp_suffix_arguments *state,
                                  struct pp_listed_suffix suffix, struct pp_suffix_aggregate so_far)
{
    const struct pp_kept_suffix ranked = {suffix.start, suffix.rank + so_far.run - so_far.group};
    if (state->depth == 0 || ranked.rank != suffix.rank)
        state->ranks[suffix.start] = ranked.rank;
    if (suffix.tied)
        state->kept[so_far.tied - 1] = ranked;
    else
        state->starts_out[ranked.rank] = suffix.start;
}

PP_GENERIC void pp_suffix_transform(const struct pp_suffix_arguments *state, uint32_t count,
                                    uint32_t at)
{
    const uint32_t start = state->starts_out[at];
    state->transform_out[at] = state->text[(start ? start : count) - 1];
    if (start == 0)
        *state->index_out = at;
}

/* Any grid, the same for REDUCE and REGROUP: `aggregates` has one per block, then one per warp. */
PP_EXTERN_C const void *pp_suffix_kernel(enum pp_suffix_step step);

#endif
