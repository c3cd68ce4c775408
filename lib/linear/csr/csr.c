/* Entry points of the CSR product. */
#include "lib/linear/csr/csr.h"

static const struct pp_plan_kind csr_kind = {"csr_multiply", sizeof(struct pp_csr_plan),
                                             .flags = PARPRIM_ACCUMULATE | PARPRIM_INDEX_64,
                                             .refuses_count_source = true, .notes_faults = true};

static size_t tiles_for(size_t count, size_t rows)
{
    return pp_divide_up(count + rows, PP_CSR_TILE_STEPS);
}

/* The tiles' first rows begin the workspace, and the carries follow. */
static size_t first_rows_bytes(size_t tiles)
{
    return (tiles + 1) * sizeof(uint64_t);
}

static parprim_status plan_product(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, parprim_type type, size_t max_count,
                                   size_t max_rows, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &csr_kind, max_count, flags));
    PP_TRY(pp_check_number_type("type", type));
    if (pp_types[type].bytes < 4)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "type %s is narrower than a product's 32 bits",
                       pp_types[type].name);
    PP_TRY(pp_check_count("max_rows", max_rows));
    PP_TRY(pp_check_index_width(*plan, "max_count", max_count));

    struct pp_csr_plan *csr = (struct pp_csr_plan *)*plan;
    const size_t tiles = tiles_for(max_count, max_rows);
    csr->type = type;
    csr->max_rows = max_rows;
    csr->base.workspace_bytes = first_rows_bytes(tiles) + tiles * pp_types[type].bytes;
    return context->backend->plan_csr(csr);
}

parprim_status parprim_plan_csr_multiply(parprim_context *context, parprim_plan **plan,
                                         parprim_type type, size_t max_count, size_t max_rows,
                                         unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_product(&call, context, plan, type, max_count, max_rows, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status multiply(struct pp_call *call, parprim_plan *plan,
                               struct pp_csr_product *product, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &csr_kind, product->count, stream));
    const struct pp_csr_plan *csr = (const struct pp_csr_plan *)plan;
    PP_TRY(pp_check_planned("rows", product->rows, csr->max_rows));
    PP_TRY(pp_check_count("x_count", product->x_count));
    if (product->rows == 0)
        return PARPRIM_OK;
    PP_TRY(pp_plan_check_workspace(plan));

    const size_t bytes = pp_types[csr->type].bytes;
    const struct pp_array arrays[] = {
        {"y", product->y, product->rows, bytes, .written = true},
        {"entries", product->entries, product->count, bytes, .written = false},
        {"offsets", product->offsets, product->rows + 1, pp_index_bytes(plan), .written = false},
        {"columns", product->columns, product->count, pp_index_bytes(plan), .written = false},
        {"x", product->x, product->count ? product->x_count : 0, bytes, .is_bound = true},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));

    product->given_count = product->count;
    product->faults = plan->faults;
    if (product->x_count == 0) /* every column is wrong, and none can stand in for it */
        product->count = 0;
    product->tiles = tiles_for(product->count, product->rows);
    product->first_rows = plan->workspace;
    product->carries = pp_part(plan->workspace, first_rows_bytes(product->tiles));
    product->index_bytes = (uint32_t)pp_index_bytes(plan);
    product->accumulate = plan->flags & PARPRIM_ACCUMULATE;
    return csr->run(csr, product, stream);
}

parprim_status parprim_csr_multiply(parprim_plan *plan, void *y, const void *entries,
                                    const void *offsets, const void *columns, const void *x,
                                    size_t count, size_t rows, size_t x_count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_csr_product product = {y, entries,        offsets,      columns,
                                     x, .count = count, .rows = rows, .x_count = x_count};
    return pp_call_end(&call, multiply(&call, plan, &product, stream));
}
