/* What group-by refuses: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"

enum { COUNT = 100 };

static const parprim_type two_keys[] = {PARPRIM_U32, PARPRIM_U16};
static const parprim_aggregate sum = {PARPRIM_U64, PARPRIM_U32, PARPRIM_SUM};

TEST("planner", ON_BOTH)
{
    static const parprim_type wide[] = {PARPRIM_U128, PARPRIM_U128, PARPRIM_U8};
    static const parprim_type unknown[] = {PARPRIM_U8, (parprim_type)13};
    static const struct {
        parprim_aggregate aggregate;
        const char *word;
    } unsupported[] = {{{PARPRIM_F32, PARPRIM_F32, PARPRIM_PRODUCT}, "PRODUCT"},
                       {{PARPRIM_F64, PARPRIM_F64, PARPRIM_XOR}, "XOR"},
                       {{PARPRIM_U128, PARPRIM_U128, PARPRIM_SUM}, "U128"},
                       {{PARPRIM_F32, PARPRIM_F64, PARPRIM_SUM}, "out_type"},
                       {{PARPRIM_F64, PARPRIM_I32, PARPRIM_SUM}, "out_type"},
                       {{PARPRIM_I64, PARPRIM_I32, PARPRIM_MAX}, "out_type"}};
    parprim_context *context = backend->context;
    parprim_plan *plan = stale_handle();
    REFUSED(parprim_plan_group(context, &plan, two_keys, 0, NULL, 0, 1, 1, 0), "key_columns");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 5, NULL, 0, 1, 1, 0), "key_columns");
    REFUSED(parprim_plan_group(context, &plan, NULL, 1, NULL, 0, 1, 1, 0), "host_key_types");
    REFUSED(parprim_plan_group(context, &plan, unknown, 2, NULL, 0, 1, 1, 0), "host_key_types[1]");
    REFUSED(parprim_plan_group(context, &plan, wide, 3, NULL, 0, 1, 1, 0), "33 bytes");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 1, NULL, 1, 1, 1, 0), "host_aggregates");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 1, &sum, 9, 1, 1, 0), "value_columns");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 1, NULL, 0, 1, 1, PARPRIM_INDICES),
            "flags");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 1, NULL, 0, TWO_TO_32, 1, 0),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_group(context, &plan, two_keys, 1, NULL, 0, TWO_TO_32 - 1,
                               TWO_TO_32 / 2 + 1, 0),
            "max_groups");
    for (size_t i = 0; i < LENGTH(unsupported); i++)
        UNSUPPORTED(
            parprim_plan_group(context, &plan, two_keys, 1, &unsupported[i].aggregate, 1, 1, 1, 0),
            unsupported[i].word);
    const parprim_aggregate second[] = {sum, unsupported[1].aggregate};
    UNSUPPORTED(parprim_plan_group(context, &plan, two_keys, 1, second, 2, 1, 1, 0),
                "host_aggregates[1]");
    CHECK(plan == NULL);
}

TEST("call", ON_BOTH)
{
    struct regions at = make_regions();
    uint64_t *groups = (uint64_t *)at.d;
    const void *keys[] = {at.a, at.a}, *odd_keys[] = {at.a, at.a + 1}, *values[] = {at.b},
               *none[] = {NULL};
    void *out[] = {at.c}, *over_values[] = {at.b + 8}, *no_out[] = {NULL},
         *twice[] = {at.d + 8, at.d + 8};
    void *stream = backend->stream;
    parprim_plan *plan = NULL, *other = NULL;
    PLAN(&plan, parprim_plan_group, two_keys, 2, &sum, 1, COUNT, COUNT, 0);
    PLAN(&other, parprim_plan_unique, PARPRIM_U32, COUNT, 0);

    REFUSED(parprim_group(other, NULL, out, NULL, NULL, NULL, groups, keys, values, COUNT, stream),
            "unique");
    REFUSED(
        parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, keys, values, COUNT + 1, stream),
        "count");
    REFUSED(parprim_group(plan, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, stream),
            "count_out");
    REFUSED(parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, NULL, values, COUNT, stream),
            "host_key_columns");
    REFUSED(parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, keys, NULL, COUNT, stream),
            "host_value_columns");
    REFUSED(parprim_group(plan, NULL, NULL, NULL, NULL, NULL, groups, keys, values, COUNT, stream),
            "host_value_columns_out");
    REFUSED(parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, keys, none, COUNT, stream),
            "host_value_columns[0]");
    REFUSED(
        parprim_group(plan, NULL, no_out, NULL, NULL, NULL, groups, keys, values, COUNT, stream),
        "host_value_columns_out[0]");
    REFUSED(
        parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, odd_keys, values, COUNT, stream),
        "host_key_columns[1]");
    REFUSED(parprim_group(plan, NULL, over_values, NULL, NULL, NULL, groups, keys, values, COUNT,
                          stream),
            "overlaps");
    REFUSED(parprim_group(plan, twice, out, NULL, NULL, NULL, groups, keys, values, COUNT, stream),
            "overlaps");
    REFUSED(parprim_group(plan, NULL, out, NULL, NULL, at.a, groups, keys, values, COUNT, stream),
            "inverse_out");
    REFUSED(parprim_group(plan, NULL, out, at.c, NULL, NULL, groups, keys, values, COUNT, stream),
            "sizes_out");
    REFUSED(parprim_group(plan, NULL, out, NULL, NULL, NULL, groups, (const void *)at.a, values,
                          COUNT, stream),
            "list");
    REFUSED(parprim_group(plan, (void *)(at.d + 8), out, NULL, NULL, NULL, groups, keys, values,
                          COUNT, stream),
            "list");
    EXPECT_UNTOUCHED(&at.memory, NULL);

    MUST(parprim_group(plan, NULL, NULL, NULL, NULL, NULL, groups, NULL, NULL, 0, stream));
    EXPECT_AT(groups, uint64_t, 0);
}
