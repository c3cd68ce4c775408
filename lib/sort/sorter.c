/* A sort of any keys and values. Values that the back end does not carry are replaced by positions,
 * and gathered at the end. U128 keys are sorted stably by their low halves and then their high
 * ones, and gathered likewise. */
#include "lib/sort/sorter.h"

#include "lib/sort/pairs.h"

enum { HALF_BYTES = 8, HALF_BITS = 64 };

static const struct pp_plan_kind core_kind = {"sort", sizeof(struct pp_sort_plan),
                                              .flags = PARPRIM_DESCENDING};
static const struct pp_plan_kind inner_kind = {"sort", sizeof(struct pp_sorter),
                                               .flags = PARPRIM_DESCENDING | PARPRIM_INDICES};

/* One run. Arrays in the workspace have no padding. */
struct job {
    const struct pp_sorter *sorter;
    const struct pp_sort_arrays *arrays;
    const struct pp_shape *shape;
    void *stream;
    void *positions;
    size_t position_pitch;
    void *spare; /* keys that are only sorted by, and later a copy of what is gathered in place */
};

static bool gives_positions(const struct pp_sorter *sorter)
{
    return sorter->base.flags & PARPRIM_INDICES;
}

static parprim_status sort(const struct job *job, size_t index, const struct pp_sort_arrays *arrays)
{
    struct pp_sort_plan *plan = job->sorter->sorts[index];
    pp_plan_lend(&job->sorter->base, &plan->base, job->sorter->sorts_at);
    return plan->run(plan, arrays, job->shape, job->stream);
}

/* Completes `permutation` with the job's positions, or as a copy, and runs it. */
static parprim_status permute(const struct job *job, struct pp_permutation permutation,
                              bool gathers)
{
    struct pp_permute_plan *plan = job->sorter->permute;
    permutation.indices = gathers ? job->positions : NULL;
    permutation.index_pitch = job->position_pitch;
    permutation.index_bytes = job->sorter->position_bytes;
    permutation.indexed_length = job->shape->length;
    pp_plan_lend(&job->sorter->base, &plan->base, 0);
    return plan->run(plan, &permutation, job->shape, job->stream);
}

static parprim_status gather(const struct job *job, void *out, size_t out_pitch, const void *in,
                             size_t in_pitch, size_t item_bytes)
{
    struct pp_permutation items = {
        .in = in, .in_pitch = in_pitch, .item_bytes = item_bytes, .in_item_bytes = item_bytes};
    if (out == in) {
        items.out = job->spare;
        items.out_pitch = job->shape->length;
        PP_TRY(permute(job, items, false));
        items.in = items.out;
        items.in_pitch = items.out_pitch;
    }
    items.out = out;
    items.out_pitch = out_pitch;
    return permute(job, items, true);
}

static parprim_status sort_by_halves(const struct job *job)
{
    const struct pp_sort_arrays *arrays = job->arrays;
    const size_t length = job->shape->length;
    const size_t first_half = job->sorter->spec.begin_bit / HALF_BITS;
    for (size_t i = 0; i < 2 && job->sorter->sorts[i]; i++) {
        const struct pp_permutation halves = {
            .out = job->spare,
            .in = (const char *)arrays->keys_in + (first_half + i) * HALF_BYTES,
            .out_pitch = length,
            .in_pitch = arrays->keys_in_pitch,
            .item_bytes = HALF_BYTES,
            .in_item_bytes = pp_types[PARPRIM_U128].bytes,
        };
        struct pp_sort_arrays pairs = pp_pitched_arrays(job->spare, job->positions, job->spare,
                                                        i > 0 ? job->positions : NULL, length);
        pairs.values_out_pitch = pairs.values_in_pitch = job->position_pitch;
        PP_TRY(permute(job, halves, i > 0));
        PP_TRY(sort(job, i, &pairs));
    }
    if (!arrays->keys_out)
        return PARPRIM_OK;
    return gather(job, arrays->keys_out, arrays->keys_out_pitch, arrays->keys_in,
                  arrays->keys_in_pitch, pp_types[PARPRIM_U128].bytes);
}

static parprim_status sort_by_whole_keys(const struct job *job)
{
    struct pp_sort_arrays arrays = *job->arrays;
    if (!arrays.keys_out) {
        arrays.keys_out = job->spare;
        arrays.keys_out_pitch = job->shape->length;
    }
    if (job->positions) {
        arrays.values_in = NULL;
        arrays.values_out = job->positions;
        arrays.values_out_pitch = job->position_pitch;
    }
    return sort(job, 0, &arrays);
}

parprim_status pp_sorter_run(const struct pp_sorter *sorter, const struct pp_sort_arrays *arrays,
                             const struct pp_shape *shape, void *stream)
{
    struct pp_sort_plan *first = sorter->sorts[0];
    first->base.faults = sorter->base.faults;
    if (shape->length == 0)
        return first->run(first, arrays, shape, stream);

    void *workspace = sorter->base.workspace;
    struct job job = {sorter, arrays, shape, stream,
                      .spare = workspace ? pp_part(workspace, sorter->spare_at) : NULL};
    if (gives_positions(sorter)) {
        job.positions = arrays->values_out;
        job.position_pitch = arrays->values_out_pitch;
    } else if (sorter->permute) {
        job.positions = workspace;
        job.position_pitch = shape->length;
    }

    PP_TRY(sorter->permute && sorter->spec.key == PARPRIM_U128 ? sort_by_halves(&job)
                                                               : sort_by_whole_keys(&job));
    if (!sorter->permute || gives_positions(sorter) || sorter->spec.value_bytes == 0)
        return PARPRIM_OK;
    return gather(&job, arrays->values_out, arrays->values_out_pitch, arrays->values_in,
                  arrays->values_in_pitch, sorter->spec.value_bytes);
}

static parprim_status add_sort(struct pp_sorter *sorter, const struct pp_sort_spec *spec)
{
    parprim_plan *outer = &sorter->base;
    parprim_plan *inner = NULL;
    PP_TRY(pp_plan_start_inner(outer, &inner, &core_kind, outer->max_count, outer->flags));
    struct pp_sort_plan *plan = (struct pp_sort_plan *)inner;
    sorter->sorts[sorter->sorts[0] != NULL] = plan;
    plan->spec = *spec;
    return outer->context->backend->plan_sort(plan);
}

static parprim_status add_sorts(struct pp_sorter *sorter)
{
    const struct pp_sort_spec *whole = &sorter->spec;
    struct pp_sort_spec spec = *whole;
    if (sorter->permute)
        spec.value_bytes = sorter->position_bytes;
    if (whole->key != PARPRIM_U128)
        return add_sort(sorter, &spec);

    spec.key = PARPRIM_U64;
    for (unsigned low = whole->begin_bit / HALF_BITS * HALF_BITS; low < whole->end_bit;
         low += HALF_BITS) {
        spec.begin_bit = (unsigned)pp_max(whole->begin_bit, low) - low;
        spec.end_bit = (unsigned)pp_min(whole->end_bit - low, HALF_BITS);
        PP_TRY(add_sort(sorter, &spec));
    }
    return PARPRIM_OK;
}

/* The copy for a gather in place is made after the sorts, so it lies over their workspace. */
static size_t lay_out_workspace(struct pp_sorter *sorter, bool keys_optional)
{
    const size_t count = sorter->base.max_count;
    const size_t key_bytes = pp_types[sorter->spec.key].bytes;
    const bool halves = sorter->spec.key == PARPRIM_U128;
    size_t bytes = 0;
    if (sorter->permute && !gives_positions(sorter))
        pp_add_part(&bytes, count * sorter->position_bytes);
    sorter->spare_at = bytes;
    if (halves || keys_optional)
        pp_add_part(&bytes, count * pp_min(key_bytes, HALF_BYTES));
    sorter->sorts_at = bytes;

    for (size_t i = 0; i < 2 && sorter->sorts[i]; i++)
        bytes = pp_max(bytes, sorter->sorts_at + sorter->sorts[i]->base.workspace_bytes);
    if (sorter->permute) {
        const size_t copied = pp_max(halves ? key_bytes : 0, sorter->spec.value_bytes);
        bytes = pp_max(bytes, sorter->spare_at + count * copied);
    }
    return bytes;
}

parprim_status pp_sorter_plan(struct pp_sorter *sorter, const struct pp_sort_spec *spec,
                              bool keys_optional)
{
    parprim_plan *base = &sorter->base;
    const bool halves = spec->key == PARPRIM_U128;
    sorter->spec = *spec;
    sorter->position_bytes =
        gives_positions(sorter) ? spec->value_bytes : pp_position_bytes(spec->max_length);
    if (halves || !base->context->backend->sort_carries(spec->value_bytes))
        PP_TRY(pp_plan_inner_permute(base, &sorter->permute,
                                     pp_max(pp_types[spec->key].bytes, spec->value_bytes)));
    PP_TRY(add_sorts(sorter));

    base->workspace_bytes = lay_out_workspace(sorter, keys_optional);
    const char *route =
        halves ? "a gather after, for each half of the keys, a " : "a gather after a ";
    pp_describe(base, "%s%.200s", sorter->permute ? route : "", sorter->sorts[0]->base.description);
    return PARPRIM_OK;
}

parprim_status pp_plan_inner_sorter(parprim_plan *outer, struct pp_sorter **inner,
                                    const struct pp_sort_spec *spec, unsigned flags,
                                    bool keys_optional)
{
    parprim_plan *plan = NULL;
    const size_t count = spec->max_length * (spec->form == PP_ROWS ? spec->max_runs : 1);
    PP_TRY(pp_plan_start_inner(outer, &plan, &inner_kind, count, flags));
    *inner = (struct pp_sorter *)plan;
    return pp_sorter_plan(*inner, spec, keys_optional);
}
