/* The host's side of <parprim/table.cuh>. */
#include "lib/table/table.h"

static parprim_status check_types(const parprim_table *table, const parprim_type *types,
                                  size_t type_count)
{
    const struct pp_table_spec *spec = &table->spec;
    if (spec->kind != PP_MAP && spec->kind != PP_SET)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table is %s; only maps and sets have views",
                       spec->kind == PP_IDS ? "an id table" : "a multimap");
    if (type_count != (spec->kind == PP_SET ? 1 : 2))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table is a %s, so its view needs %s",
                       spec->kind == PP_SET ? "set" : "map",
                       spec->kind == PP_SET ? "no Value" : "a Key and a Value");
    PP_REQUIRE(types);
    if (types[0] != spec->key)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table has %s keys, which the view's Key is not",
                       pp_types[spec->key].name);
    if (spec->kind == PP_MAP && types[1] != spec->value)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table has %s values, which the view's Value is not",
                       pp_types[spec->value].name);
    return PARPRIM_OK;
}

static parprim_status fill_view(parprim_table *table, struct parprim_table_view *view,
                                unsigned layout_version, const parprim_type *types,
                                size_t type_count, bool inserts)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    PP_REQUIRE(view);
    if (layout_version != PARPRIM_TABLE_LAYOUT_VERSION)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED,
                       "the program was compiled for table layout %u, and this library has %u; "
                       "recompile it with this library's parprim/table.cuh",
                       layout_version, PARPRIM_TABLE_LAYOUT_VERSION);
    PP_TRY(check_types(table, types, type_count));
    if (inserts && table->spec.flags & PARPRIM_TABLE_GROW)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "table has PARPRIM_TABLE_GROW, and a kernel cannot make it grow; bind a "
                       "table_view, or make the table without that flag");
    if (!table->ops->layout)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "table is on the CPU, and views are for a GPU");

    /* Like a graph, the view may be used on any stream and at any later time. */
    const struct pp_fault_sink overflow = pp_watch_overflow_sink(table->base.watch, true);
    if (inserts)
        pp_watch_stream(table->base.watch, &(struct pp_visit){.is_captured = true});
    *view = (struct parprim_table_view){table->ops->layout(table), overflow.word,
                                        pp_note(overflow, PP_FAULT_OVERFLOW, table->spec.capacity)};
    return PARPRIM_OK;
}

parprim_status parprim_table_fill_view(parprim_table *table, void *view, unsigned layout_version,
                                       const parprim_type *types, size_t type_count, int inserts)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, fill_view(table, view, layout_version, types, type_count, inserts));
}
