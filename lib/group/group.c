/* Entry points of group-by. */
#include "lib/group/group.h"

#include "lib/core/extent.h"
#include "lib/core/operands.h"
#include "lib/host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const struct pp_plan_kind group_kind = {"group", sizeof(struct pp_group_plan),
                                               .flags = PARPRIM_INDEX_64, .notes_faults = true};

/* clang-format off */
#define FOUR_NAMES(list, rest) list "[0]" rest, list "[1]" rest, list "[2]" rest, list "[3]" rest
#define EIGHT_NAMES(list, rest) \
    FOUR_NAMES(list, rest), list "[4]" rest, list "[5]" rest, list "[6]" rest, list "[7]" rest
/* clang-format on */

static bool is_under_test(const char *setting)
{
    const char *wanted = getenv("PARPRIM_TEST_GROUP");
    return wanted && strstr(wanted, setting);
}

static parprim_status check_keys(struct pp_group_plan *plan, const parprim_type *host_key_types,
                                 size_t key_columns)
{
    static const char *const names[] = {FOUR_NAMES("host_key_types", "")};
    if (key_columns < 1 || key_columns > PARPRIM_GROUP_MAX_KEY_COLUMNS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "key_columns %zu is not from 1 to %d", key_columns,
                       PARPRIM_GROUP_MAX_KEY_COLUMNS);
    PP_REQUIRE(host_key_types);
    plan->key_columns = key_columns;
    for (size_t c = 0; c < key_columns; c++) {
        PP_TRY(pp_check_type(names[c], host_key_types[c]));
        plan->key_types[c] = host_key_types[c];
        plan->key_bytes += pp_types[host_key_types[c]].bytes;
    }
    if (plan->key_bytes > PARPRIM_GROUP_MAX_KEY_BYTES)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "host_key_types take %zu bytes a row, which is above the limit of %d",
                       plan->key_bytes, PARPRIM_GROUP_MAX_KEY_BYTES);
    return PARPRIM_OK;
}

static void describe_keys(struct pp_group_plan *plan)
{
    struct pp_group_keys *keys = &plan->data.keys;
    keys->is_wide = plan->key_bytes > sizeof(pp_u64);
    unsigned shift = 0;
    for (size_t c = 0; c < plan->key_columns; c++) {
        const struct pp_number type = pp_number_of(plan->key_types[c]);
        const unsigned halves = type.bytes > sizeof(pp_u64) ? 2 : 1;
        for (unsigned half = 0; half < halves; half++)
            keys->parts[keys->part_count++] =
                (struct pp_key_part){.infinity = pp_infinity_of(type),
                                     .bytes = type.bytes / halves,
                                     .step = halves,
                                     .weight = keys->is_wide ? 1 : (pp_u64)1 << shift,
                                     .mixes = keys->is_wide || c + 1 == plan->key_columns};
        shift += 8 * type.bytes;
    }
    const bool collides = is_under_test("colliding");
    keys->hashed_parts = keys->part_count - (keys->is_wide && collides);

    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    keys->salt = pp_salt((uint64_t)now.tv_nsec ^ (uintptr_t)plan);
}

static parprim_status check_aggregate(size_t c, parprim_aggregate aggregate)
{
    static const char *const out_names[] = {EIGHT_NAMES("host_aggregates", ".out_type")};
    static const char *const in_names[] = {EIGHT_NAMES("host_aggregates", ".in_type")};
    PP_TRY(pp_check_type(out_names[c], aggregate.out_type));
    PP_TRY(pp_check_type(in_names[c], aggregate.in_type));
    const bool is_float = pp_types[aggregate.in_type].is_float;
    if (is_float && aggregate.op == PARPRIM_PRODUCT)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED,
                       "host_aggregates[%zu] is a PRODUCT of %s, whose bits would depend on the "
                       "order of the rows",
                       c, pp_types[aggregate.in_type].name);
    if (is_float && aggregate.op == PARPRIM_SUM && aggregate.out_type == PARPRIM_F64)
        return PARPRIM_OK;
    const parprim_status status = pp_check_operands(out_names[c], aggregate.out_type, in_names[c],
                                                    aggregate.in_type, aggregate.op);
    if (status == PARPRIM_OK)
        return status;
    char cause[PP_MESSAGE_BYTES];
    (void)snprintf(cause, sizeof cause, "%s", pp_failure_cause());
    return pp_fail(status, "in host_aggregates[%zu], %s", c, cause);
}

static void add_column(struct pp_group_plan *plan, parprim_aggregate aggregate)
{
    const struct pp_number in = pp_number_of(aggregate.in_type);
    const struct pp_number out = pp_number_of(aggregate.out_type);
    const struct pp_operation operation = pp_operation_of(in, aggregate.op);
    const bool is_sum = aggregate.op == PARPRIM_SUM, rounds = is_sum && in.format != PP_WHOLE;
    const unsigned bytes = (unsigned)pp_code_bytes(aggregate.out_type);
    struct pp_group_column *column = &plan->data.columns[plan->data.column_count++];
    *column = (struct pp_group_column){
        .in_type = in,
        .out_type = out,
        .monoid = {operation.op, bytes, rounds},
        .order = operation.order,
        .sign = !rounds && out.bytes > in.bytes ? pp_sign_of(in) : 0,
        .planes = rounds                 ? pp_sum_limbs(bytes) + 1
                  : is_sum && bytes == 4 ? 1
                                         : 2,
        .entry_word = plan->entry_words,
    };
    column->order.flip |= aggregate.op == PARPRIM_PRODUCT;
    plan->entry_words += rounds ? 3 : 1;
    plan->has_float_sums |= rounds;
}

static parprim_status add_columns(struct pp_group_plan *plan,
                                  const parprim_aggregate *host_aggregates, size_t value_columns)
{
    if (value_columns > PARPRIM_GROUP_MAX_VALUE_COLUMNS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "value_columns %zu is above the limit of %d",
                       value_columns, PARPRIM_GROUP_MAX_VALUE_COLUMNS);
    if (value_columns > 0)
        PP_REQUIRE(host_aggregates);
    plan->value_columns = value_columns;
    plan->entry_words = PP_ENTRY_TOTALS;
    for (size_t c = 0; c < value_columns; c++) {
        PP_TRY(check_aggregate(c, host_aggregates[c]));
        add_column(plan, host_aggregates[c]);
    }
    plan->data.index_bytes = (unsigned)pp_index_bytes(&plan->base);
    const parprim_type size = plan->data.index_bytes == 8 ? PARPRIM_U64 : PARPRIM_U32;
    add_column(plan, (parprim_aggregate){size, size, PARPRIM_SUM});
    plan->entry_words += plan->entry_words % 2;
    return PARPRIM_OK;
}

struct request {
    const parprim_type *key_types;
    const parprim_aggregate *aggregates;
    size_t key_columns, value_columns, max_count, max_groups;
    unsigned flags;
};

static parprim_status plan_group(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, const struct request *request)
{
    PP_TRY(pp_plan_start(call, context, plan, &group_kind, request->max_count, request->flags));
    struct pp_group_plan *group = (struct pp_group_plan *)*plan;
    PP_TRY(check_keys(group, request->key_types, request->key_columns));
    describe_keys(group);
    PP_TRY(add_columns(group, request->aggregates, request->value_columns));
    PP_TRY(pp_check_index_width(*plan, "max_count", request->max_count));
    group->max_groups = pp_min(request->max_groups, request->max_count);
    if (group->key_bytes < sizeof(uint32_t))
        group->max_groups = pp_min(group->max_groups, (size_t)1 << 8 * group->key_bytes);
    /* The inverse holds slots of a table before it holds group numbers. */
    if (pp_group_slots(group->max_groups) - 1 > UINT32_MAX && !(request->flags & PARPRIM_INDEX_64))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_groups %zu needs a plan with PARPRIM_INDEX_64",
                       request->max_groups);
    group->is_cramped = is_under_test("cramped");
    group->is_direct = is_under_test("direct");
    return context->backend->plan_group(group);
}

parprim_status parprim_plan_group(parprim_context *context, parprim_plan **plan,
                                  const parprim_type *host_key_types, size_t key_columns,
                                  const parprim_aggregate *host_aggregates, size_t value_columns,
                                  size_t max_count, size_t max_groups, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct request request = {host_key_types, host_aggregates, key_columns, value_columns,
                                    max_count,      max_groups,      flags};
    const parprim_status status = plan_group(&call, context, plan, &request);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

struct arrays {
    void *const *keys_out, *const *values_out;
    void *sizes_out, *firsts_out, *inverse_out;
    uint64_t *count_out;
    const void *const *keys, *const *values;
    size_t count;
};

/* A lone column converts silently to a list, whose items the host would take for addresses. */
static parprim_status check_list(const struct pp_group_plan *plan, const char *name,
                                 const void *list)
{
    if (!list)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is NULL", name);
    if (pp_is_in_device_block(plan->base.context, list) ||
        pp_host_check_reach(plan->base.context, name, list) != PARPRIM_OK)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s (%p) is device memory; pass a list of columns in host memory, also for "
                       "one column",
                       name, list);
    return PARPRIM_OK;
}

static parprim_status check_lists(const struct pp_group_plan *plan, const struct arrays *given)
{
    PP_TRY(check_list(plan, "host_key_columns", (const void *)given->keys));
    if (given->keys_out)
        PP_TRY(check_list(plan, "host_key_columns_out", (const void *)given->keys_out));
    if (plan->value_columns == 0)
        return PARPRIM_OK;
    PP_TRY(check_list(plan, "host_value_columns", (const void *)given->values));
    return check_list(plan, "host_value_columns_out", (const void *)given->values_out);
}

static parprim_status check_arrays(const struct pp_group_plan *plan, const struct arrays *given)
{
    static const char *const keys_out[] = {FOUR_NAMES("host_key_columns_out", "")};
    static const char *const keys[] = {FOUR_NAMES("host_key_columns", "")};
    static const char *const values_out[] = {EIGHT_NAMES("host_value_columns_out", "")};
    static const char *const values[] = {EIGHT_NAMES("host_value_columns", "")};
    const size_t count = given->count, groups = count && plan->max_groups;
    const size_t index_bytes = plan->data.index_bytes;
    struct pp_array arrays[4 + 2 * (PP_LENGTH(keys) + PP_LENGTH(values))] = {
        {"count_out", given->count_out, 1, sizeof(uint64_t), .written = true},
        {"sizes_out", given->sizes_out, groups, index_bytes, .written = true, .optional = true},
        {"firsts_out", given->firsts_out, groups, index_bytes, .written = true, .optional = true},
        {"inverse_out", given->inverse_out, count, index_bytes, .written = true, .optional = true},
    };
    size_t length = 4;
    for (size_t c = 0; count && c < plan->key_columns; c++) {
        const size_t bytes = pp_types[plan->key_types[c]].bytes;
        arrays[length++] =
            (struct pp_array){keys[c], given->keys[c], count, bytes, .written = false};
        if (given->keys_out)
            arrays[length++] = (struct pp_array){keys_out[c], given->keys_out[c], groups,
                                                 bytes,       .written = true,    .optional = true};
    }
    for (size_t c = 0; count && c < plan->value_columns; c++) {
        const struct pp_group_column *column = &plan->data.columns[c];
        arrays[length++] = (struct pp_array){values[c], given->values[c], count,
                                             column->in_type.bytes, .written = false};
        arrays[length++] = (struct pp_array){values_out[c], given->values_out[c], groups,
                                             column->out_type.bytes, .written = true};
    }
    return pp_plan_check_arrays(&plan->base, arrays, length);
}

/* For a call that has rows. */
static void attach_columns(struct pp_group_data *data, const struct pp_group_plan *plan,
                           const struct arrays *given)
{
    struct pp_key_part *part = data->keys.parts;
    for (size_t c = 0; c < plan->key_columns; c++) {
        char *out = given->keys_out ? given->keys_out[c] : NULL;
        for (size_t at = 0; at < pp_types[plan->key_types[c]].bytes; at += sizeof(pp_u64), part++) {
            part->in = (const char *)given->keys[c] + at;
            part->out = out ? out + at : NULL;
        }
    }
    for (size_t c = 0; c < plan->value_columns; c++) {
        data->columns[c].in = given->values[c];
        data->columns[c].out = given->values_out[c];
        data->columns[c].headroom = pp_bit_length((given->count - 1) / PP_SUM_PIECE);
    }
    data->columns[plan->value_columns].out = given->sizes_out;
    data->column_count -= !given->sizes_out;
    data->firsts_out = given->firsts_out;
    data->inverse_out = given->inverse_out;
}

static parprim_status run_group(struct pp_call *call, parprim_plan *plan,
                                const struct arrays *given, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &group_kind, given->count, stream));
    const struct pp_group_plan *group = (const struct pp_group_plan *)plan;
    if (given->count)
        PP_TRY(check_lists(group, given));
    PP_TRY(check_arrays(group, given));
    struct pp_group_data data = group->data;
    data.count_out = given->count_out;
    if (given->count)
        attach_columns(&data, group, given);
    return group->run(group, &data, given->count, stream);
}

parprim_status parprim_group(parprim_plan *plan, void *const *host_key_columns_out,
                             void *const *host_value_columns_out, void *sizes_out, void *firsts_out,
                             void *inverse_out, uint64_t *count_out,
                             const void *const *host_key_columns,
                             const void *const *host_value_columns, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct arrays given = {
        host_key_columns_out, host_value_columns_out, sizes_out, firsts_out, inverse_out, count_out,
        host_key_columns,     host_value_columns,     count};
    return pp_call_end(&call, run_group(&call, plan, &given, stream));
}
