/* The string sort on the GPU: keys from a sorted sample, one sort of those, and then the ties. */
#include "lib/cuda/kernel.h"
#include "lib/text/text.h"

struct strategy {
    struct pp_kernel kernels[PP_STRING_STEPS];
    /* In the workspace, where the keys come first. Both groups lie over the sort's scratch. */
    size_t splitters_at, sample_codes_at, sample_ties_at;
    size_t tie_lengths_at, longest_tie_at, tied_at[2];
};

static parprim_status launch(const struct strategy *strategy, enum pp_string_step step,
                             struct pp_string_arguments *state, void *stream)
{
    const struct pp_kernel *kernel = &strategy->kernels[step];
    const size_t count = state->strings.count.limit;
    size_t blocks = 1;
    if (step == PP_STRING_SORT_CHUNKS)
        blocks = pp_divide_up(count, PP_CHUNK_STRINGS);
    else if (step != PP_STRING_SORT_SAMPLE)
        blocks = pp_min(pp_divide_up(count, kernel->threads),
                        PP_TEXT_WAVES * (size_t)kernel->resident_blocks);
    return pp_kernel_launch_early(kernel, blocks, state, stream);
}

/* For a step that reads the tied strings which the last one wrote. */
static parprim_status launch_on_ties(const struct strategy *strategy, enum pp_string_step step,
                                     struct pp_string_arguments *state, void *stream)
{
    struct pp_tied_string *written = state->to;
    state->to = state->from;
    state->from = written;
    return launch(strategy, step, state, stream);
}

static parprim_status run(const struct pp_string_plan *plan, const struct pp_strings *strings,
                          void *stream)
{
    const struct strategy *strategy = plan->text.base.strategy;
    void *workspace = plan->text.base.workspace;
    struct pp_string_arguments state = {
        .strings = *strings,
        .keys = workspace,
        .splitters = pp_part(workspace, strategy->splitters_at),
        .sample_codes = pp_part(workspace, strategy->sample_codes_at),
        .sample_ties = pp_part(workspace, strategy->sample_ties_at),
        .tie_lengths = pp_part(workspace, strategy->tie_lengths_at),
        .longest_tie = pp_part(workspace, strategy->longest_tie_at),
        .from = pp_part(workspace, strategy->tied_at[0]),
        .to = pp_part(workspace, strategy->tied_at[1]),
    };
    PP_TRY(launch(strategy, PP_STRING_SORT_SAMPLE, &state, stream));
    PP_TRY(launch(strategy, PP_STRING_MAKE_KEYS, &state, stream));
    PP_TRY(pp_text_sort(&plan->text, state.keys, strings->starts_out, strings->starts_in,
                        strings->count, stream));
    PP_TRY(launch(strategy, PP_STRING_FIND_TIES, &state, stream));
    PP_TRY(launch_on_ties(strategy, PP_STRING_SORT_CHUNKS, &state, stream));
    for (state.width = PP_CHUNK_STRINGS; state.width < strings->count.limit; state.width *= 2)
        PP_TRY(launch_on_ties(strategy, PP_STRING_MERGE, &state, stream));
    return PARPRIM_OK;
}

static size_t lay_out_workspace(struct pp_text_plan *plan, struct strategy *strategy)
{
    const size_t count = plan->base.max_count;
    const size_t samples = pp_string_samples((uint32_t)count);
    const size_t records = samples * PP_SAMPLE_ROUNDS;
    plan->scratch_at = pp_round_up(count * sizeof(uint64_t), PP_ALIGNMENT);

    size_t before = plan->scratch_at;
    strategy->splitters_at = pp_add_part(&before, samples * sizeof(uint32_t));
    strategy->sample_codes_at = pp_add_part(&before, records * sizeof(uint64_t));
    strategy->sample_ties_at = pp_add_part(&before, records * sizeof(struct pp_sample_tie));

    size_t after = plan->scratch_at;
    strategy->tie_lengths_at = pp_add_part(&after, count * sizeof(uint32_t));
    strategy->longest_tie_at = pp_add_part(&after, sizeof(uint32_t));
    for (size_t i = 0; i < PP_LENGTH(strategy->tied_at); i++)
        strategy->tied_at[i] = pp_add_part(&after, count * sizeof(struct pp_tied_string));
    return pp_max(pp_max(before, after), plan->scratch_at + plan->sorter->base.workspace_bytes);
}

parprim_status pp_cuda_plan_strings(struct pp_string_plan *plan)
{
    static const unsigned tile_threads[PP_STRING_STEPS] = {
        [PP_STRING_SORT_SAMPLE] = PP_SAMPLE_THREADS, [PP_STRING_SORT_CHUNKS] = PP_CHUNK_THREADS};
    parprim_plan *base = &plan->text.base;
    PP_TRY(pp_text_plan_sort(&plan->text, PARPRIM_U64, PP_ARRAY));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    for (enum pp_string_step step = 0; step < PP_STRING_STEPS; step++)
        PP_TRY(pp_kernel_load(&strategy->kernels[step], base, pp_string_kernel(step),
                              tile_threads[step] ? tile_threads[step] : PP_TEXT_THREADS,
                              tile_threads[step] ? sizeof(struct pp_string_tile) : 0));
    base->workspace_bytes = lay_out_workspace(&plan->text, strategy);
    plan->run = run;
    pp_describe(base, "string sort on the GPU: by codes against a sample, then each tie on chip");
    return PARPRIM_OK;
}
