/* Lending a table its scratch memory. */
#include "lib/table/workspace.h"

static bool borrows(const parprim_table *table)
{
    return table->spec.flags & PARPRIM_EXTERNAL_WORKSPACE;
}

void pp_table_lend(parprim_table *table, struct pp_table_loan loan)
{
    if (!borrows(table))
        return;
    table->loan = loan;
    table->scratch = loan.bytes >= table->scratch_bytes ? loan.pointer : NULL;
}

parprim_status pp_table_check_batch(const parprim_table *table, size_t count,
                                    const struct pp_array *arrays, size_t length)
{
    PP_TRY(pp_plan_check_arrays(&table->base, arrays, length));
    if (!borrows(table) || count == 0 || table->scratch_bytes == 0)
        return PARPRIM_OK;
    if (!table->scratch)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "table has %s workspace; lend it %zu bytes with parprim_table_set_workspace",
                       table->loan.pointer ? "outgrown its" : "no", table->scratch_bytes);
    return pp_plan_check_scratch(&table->base, table->scratch, table->scratch_bytes, arrays,
                                 length);
}

static parprim_status get_workspace_bytes(const parprim_table *table, size_t *bytes)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    PP_REQUIRE(bytes);
    *bytes = table->scratch_bytes;
    return PARPRIM_OK;
}

parprim_status parprim_table_workspace_bytes(const parprim_table *table, size_t *bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_workspace_bytes(table, bytes));
}

static parprim_status set_workspace(struct pp_call *call, parprim_table *table, void *workspace,
                                    size_t bytes)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    if (!borrows(table))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "table has its own workspace; make it with PARPRIM_EXTERNAL_WORKSPACE");
    PP_TRY(pp_check_loan(call, table->base.context, workspace, bytes, table->scratch_bytes));
    pp_table_lend(table, (struct pp_table_loan){workspace, bytes});
    return PARPRIM_OK;
}

parprim_status parprim_table_set_workspace(parprim_table *table, void *workspace, size_t bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, set_workspace(&call, table, workspace, bytes));
}
