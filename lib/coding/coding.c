/* Entry points of move-to-front and Huffman coding. */
#include "lib/coding/coding.h"

#include "kernels/coding/tree.h"

static const struct pp_plan_kind move_to_front_kind = {
    "move_to_front", sizeof(struct pp_move_to_front_plan), .flags = 0};
static const struct pp_plan_kind huffman_kind = {"huffman", sizeof(struct pp_huffman_plan),
                                                 .flags = PARPRIM_INDEX_64};

parprim_status parprim_plan_move_to_front(parprim_context *context, parprim_plan **plan,
                                          size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    parprim_status status =
        pp_plan_start(&call, context, plan, &move_to_front_kind, max_count, flags);
    if (status == PARPRIM_OK)
        status = context->backend->plan_move_to_front((struct pp_move_to_front_plan *)*plan);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_move_to_front(struct pp_call *call, parprim_plan *plan, uint8_t *out,
                                        const uint8_t *in, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &move_to_front_kind, count, stream));
    const struct pp_array arrays[] = {
        {"out", out, count, 1, .written = true, .alias = &arrays[1]},
        {"in", in, count, 1, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    const struct pp_move_to_front_plan *coder = (const struct pp_move_to_front_plan *)plan;
    return count ? coder->run(coder, out, in, count, stream) : PARPRIM_OK;
}

parprim_status parprim_move_to_front(parprim_plan *plan, uint8_t *out, const uint8_t *in,
                                     size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_move_to_front(&call, plan, out, in, count, stream));
}

static parprim_status plan_huffman(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &huffman_kind, max_count, flags));
    if (max_count > PP_HUFFMAN_MAX_COUNT)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_count %zu is more than 2^38", max_count);
    PP_TRY(pp_check_index_width(*plan, "the words for max_count",
                                pp_huffman_blocks(max_count) * PARPRIM_HUFFMAN_BLOCK_WORDS));
    return context->backend->plan_huffman((struct pp_huffman_plan *)*plan);
}

parprim_status parprim_plan_huffman(parprim_context *context, parprim_plan **plan, size_t max_count,
                                    unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_huffman(&call, context, plan, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_huffman(struct pp_call *call, parprim_plan *plan,
                                  const struct pp_huffman_arrays *data, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &huffman_kind, data->count, stream));
    PP_TRY(pp_check_count("out_capacity", data->out_capacity));
    const struct pp_array arrays[] = {
        {"words_out", data->words_out, data->count ? data->out_capacity : 0, sizeof(uint32_t),
         .written = true, .is_bound = true},
        {"offsets_out", data->offsets_out, pp_huffman_blocks(data->count), pp_index_bytes(plan),
         .written = true},
        {"histogram_out", data->histogram_out, PP_SYMBOLS, sizeof(uint64_t), .written = true},
        {"count_out", data->count_out, 1, sizeof(uint64_t), .written = true},
        {"in", data->in, data->count, 1, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    const struct pp_huffman_plan *coder = (const struct pp_huffman_plan *)plan;
    return coder->run(coder, data, stream);
}

parprim_status parprim_huffman(parprim_plan *plan, uint32_t *words_out, void *offsets_out,
                               uint64_t *histogram_out, uint64_t *count_out, const uint8_t *in,
                               size_t count, size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_huffman_arrays data = {words_out, offsets_out, histogram_out, count_out,
                                           in,        count,       out_capacity};
    return pp_call_end(&call, run_huffman(&call, plan, &data, stream));
}
