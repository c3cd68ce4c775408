/* Refusals of contexts, plans, scans and tables: the status, a message that names the call and the
 * argument, and no output. */
#include "tests/support/array.h"
#include "tests/support/refusal.h"

#include <stdio.h>

enum { COUNT = 100, REGION = 8 * COUNT + 224 };

/* Three poisoned regions, 256-byte aligned, that no refused call may change. */
struct regions {
    struct array array;
    char *a, *b, *c;
};

static struct regions make_regions(const struct backend *backend)
{
    struct regions regions = {.array = array_create(backend, 3 * REGION)};
    regions.a = array_put(&regions.array, NULL, 3 * REGION, 0);
    regions.b = regions.a + REGION;
    regions.c = regions.b + REGION;
    return regions;
}

static void expect_untouched(struct regions *regions)
{
    array_expect_untouched(&regions->array, "the arrays", NULL);
}

/* Stands in a handle before a call that must set it to NULL. */
static void *stale(void)
{
    static max_align_t object;
    return &object;
}

static void test_names(const struct backend *backend)
{
    static const char *const names[] = {
        "PARPRIM_OK",           "PARPRIM_ERROR_ARGUMENT",  "PARPRIM_ERROR_UNSUPPORTED",
        "PARPRIM_ERROR_MEMORY", "PARPRIM_ERROR_NO_DEVICE", "PARPRIM_ERROR_DEVICE",
        "PARPRIM_ERROR_FULL",   "PARPRIM_ERROR_DATA",
    };
    char version[32];
    (void)backend;
    for (size_t i = 0; i < LENGTH(names); i++)
        CHECK(strcmp(parprim_status_name((parprim_status)i), names[i]) == 0);
    CHECK(parprim_status_name((parprim_status)LENGTH(names)) != NULL);
    CHECK(parprim_status_name((parprim_status)-1) != NULL);
    (void)snprintf(version, sizeof version, "%d.%d.%d", PARPRIM_VERSION_MAJOR,
                   PARPRIM_VERSION_MINOR, PARPRIM_VERSION_PATCH);
    CHECK(strcmp(parprim_version(), version) == 0);
}

static void fail_on_new_thread(const struct backend *backend, unsigned index)
{
    (void)index;
    CHECK(*parprim_last_error() == '\0');
    REFUSED(parprim_context_device(backend->context, NULL), "device");
}

static void test_last_error(const struct backend *backend)
{
    REFUSED(parprim_context_describe(backend->context, NULL), "text");
    MUST(parprim_synchronize(backend->context, backend->stream));
    run_threads(backend, 1, fail_on_new_thread);
    CHECK(strstr(parprim_last_error(), "parprim_context_describe") != NULL);
}

static void test_null_handles(const struct backend *backend)
{
    struct regions r = make_regions(backend);
    const char *text = NULL;
    int device = 0;
    size_t size = 0;
    void *pointer = NULL;
    parprim_event *event = NULL;
    REFUSED(parprim_context_device(NULL, &device), "context");
    REFUSED(parprim_context_describe(NULL, &text), "context");
    REFUSED(parprim_context_set_allocator(NULL, NULL, NULL, NULL), "context");
    REFUSED(parprim_alloc(NULL, &pointer, 1, PARPRIM_MEMORY_DEVICE), "context");
    REFUSED(parprim_free(NULL, r.a), "context");
    REFUSED(parprim_copy(NULL, r.a, r.b, 1, NULL), "context");
    REFUSED(parprim_synchronize(NULL, NULL), "context");
    REFUSED(parprim_stream_create(NULL, &pointer), "context");
    REFUSED(parprim_stream_destroy(NULL, backend->stream), "context");
    REFUSED(parprim_event_create(NULL, &event), "context");
    REFUSED(parprim_event_record(NULL, NULL), "event");
    REFUSED(parprim_event_synchronize(NULL), "event");
    REFUSED(parprim_stream_wait(backend->context, NULL, NULL), "event");
    REFUSED(parprim_plan_describe(NULL, &text), "plan");
    REFUSED(parprim_plan_workspace_bytes(NULL, &size), "plan");
    REFUSED(parprim_plan_set_workspace(NULL, r.a, REGION), "plan");
    REFUSED(parprim_plan_set_count_source(NULL, NULL), "plan");
    REFUSED(parprim_scan(NULL, r.a, r.b, 1, NULL), "plan");
    REFUSED(parprim_table_insert(NULL, r.a, r.b, 1, NULL), "table");
    REFUSED(parprim_table_accumulate(NULL, PARPRIM_SUM, r.a, r.b, 1, NULL), "table");
    REFUSED(parprim_table_find(NULL, r.a, NULL, r.b, 1, NULL), "table");
    REFUSED(parprim_table_erase(NULL, r.a, 1, NULL), "table");
    REFUSED(parprim_table_clear(NULL, NULL), "table");
    REFUSED(parprim_table_entries(NULL, r.a, r.b, NULL, 1, NULL), "table");
    REFUSED(parprim_table_size(NULL, &size, NULL), "table");
    REFUSED(parprim_table_bytes(NULL, &size), "table");
    expect_untouched(&r);

    MUST(parprim_context_destroy(NULL));
    MUST(parprim_plan_destroy(NULL));
    MUST(parprim_table_destroy(NULL));
    MUST(parprim_event_destroy(NULL));
    MUST(parprim_stream_destroy(backend->context, NULL));
    MUST(parprim_free(backend->context, NULL));
}

static void test_plan_scan(const struct backend *backend)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = stale();
    REFUSED(parprim_plan_scan(NULL, &plan, PARPRIM_U32, PARPRIM_SUM, 1, 0), "context");
    CHECK(plan == NULL);
    REFUSED(parprim_plan_scan(context, NULL, PARPRIM_U32, PARPRIM_SUM, 1, 0), "plan");
    REFUSED(parprim_plan_scan(context, &plan, (parprim_type)13, PARPRIM_SUM, 1, 0), "type");
    REFUSED(parprim_plan_scan(context, &plan, (parprim_type)-1, PARPRIM_SUM, 1, 0), "type");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, (parprim_op)7, 1, 0), "op");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, (parprim_op)-1, 1, 0), "op");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, SIZE_MAX, 0), "max_count");
    for (unsigned flag = 1; flag; flag *= 2)
        if (!(flag & (PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD | PARPRIM_FINITE_IDENTITY |
                      PARPRIM_EXTERNAL_WORKSPACE)))
            REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, flag), "flags");
    for (int type = PARPRIM_F16; type <= PARPRIM_F64; type++)
        for (int op = PARPRIM_AND; op <= PARPRIM_XOR; op++)
            UNSUPPORTED(parprim_plan_scan(context, &plan, type, op, 1, 0), "op");
    plan = stale();
    UNSUPPORTED(parprim_plan_scan(context, &plan, PARPRIM_U128, PARPRIM_SUM, 1, 0), "type");
    CHECK(plan == NULL);
}

static void test_table_create(const struct backend *backend)
{
    const parprim_type u32 = PARPRIM_U32;
    parprim_context *context = backend->context;
    parprim_table *table = stale();
    REFUSED(parprim_table_create(NULL, &table, u32, u32, 1, 0), "context");
    CHECK(table == NULL);
    REFUSED(parprim_table_create(context, NULL, u32, u32, 1, 0), "table");
    REFUSED(parprim_table_create(context, &table, (parprim_type)13, u32, 1, 0), "key");
    REFUSED(parprim_table_create(context, &table, u32, (parprim_type)-1, 1, 0), "value");
    REFUSED(parprim_table_create(context, &table, u32, u32, SIZE_MAX / 2 + 1, 0), "capacity");
    for (unsigned flag = 1; flag; flag *= 2)
        if (!(flag & (PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN)))
            REFUSED(parprim_table_create(context, &table, u32, u32, 1, flag), "flags");
    for (int type = 0; type <= PARPRIM_U128; type++) {
        if (type >= PARPRIM_I32 && type <= PARPRIM_U64)
            continue;
        table = stale();
        UNSUPPORTED(parprim_table_create(context, &table, type, u32, 1, 0), "key");
        if (type != PARPRIM_F32 && type != PARPRIM_F64)
            UNSUPPORTED(parprim_table_create(context, &table, u32, type, 1, 0), "value");
        CHECK(table == NULL);
    }
}

static void test_scan(const struct backend *backend)
{
    struct regions r = make_regions(backend);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    MUST(parprim_plan_scan(backend->context, &plan, PARPRIM_U64, PARPRIM_SUM, COUNT, 0));
    REFUSED(parprim_scan(plan, r.a, r.b, COUNT + 1, stream), "count");
    REFUSED(parprim_scan(plan, NULL, r.b, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, NULL, COUNT, stream), "in");
    REFUSED(parprim_scan(plan, r.a + 4, r.b, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, r.b + 1, COUNT, stream), "in");
    REFUSED(parprim_scan(plan, r.a + 8, r.a, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, r.a + 8 * (COUNT - 1), COUNT, stream), "in");
    REFUSED(parprim_sort(plan, r.a, NULL, r.b, NULL, COUNT, stream), "plan");
    expect_untouched(&r);

    /* Arrays that touch do not overlap. */
    MUST(parprim_scan(plan, r.a, r.a + 8 * COUNT, COUNT, stream));
    MUST(parprim_scan(plan, r.a + 8 * COUNT, r.a, COUNT, stream));
    MUST(parprim_plan_destroy(plan));
}

static void refuse_updates(parprim_table *table, const struct regions *r, void *stream)
{
    REFUSED(parprim_table_insert(table, NULL, r->b, COUNT, stream), "keys");
    REFUSED(parprim_table_insert(table, r->a, NULL, COUNT, stream), "values");
    REFUSED(parprim_table_insert(table, r->a + 4, r->b, COUNT, stream), "keys");
    REFUSED(parprim_table_insert(table, r->a, r->b + 2, COUNT, stream), "values");
    REFUSED(parprim_table_insert(table, r->a, r->b, SIZE_MAX, stream), "count");
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, NULL, r->b, COUNT, stream), "keys");
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, r->a, r->b + 1, COUNT, stream), "values");
    REFUSED(parprim_table_accumulate(table, (parprim_op)7, r->a, r->b, COUNT, stream), "op");
    for (int op = PARPRIM_PRODUCT; op <= PARPRIM_XOR; op++)
        if (op != PARPRIM_MIN && op != PARPRIM_MAX)
            UNSUPPORTED(parprim_table_accumulate(table, op, r->a, r->b, COUNT, stream), "op");
    REFUSED(parprim_table_erase(table, NULL, COUNT, stream), "keys");
    REFUSED(parprim_table_erase(table, r->a + 4, COUNT, stream), "keys");
}

static void refuse_queries(parprim_table *table, const struct regions *r, void *stream)
{
    uint8_t *found = (uint8_t *)r->b;
    uint64_t *count = (void *)r->c;
    REFUSED(parprim_table_find(table, r->a, found, NULL, COUNT, stream), "keys");
    REFUSED(parprim_table_find(table, r->a, found, r->c + 4, COUNT, stream), "keys");
    REFUSED(parprim_table_find(table, r->a + 2, found, r->c, COUNT, stream), "values_out");
    REFUSED(parprim_table_find(table, r->c, found, r->c, COUNT, stream), "values_out");
    REFUSED(parprim_table_find(table, r->b, found, r->c, COUNT, stream), "found_out");
    REFUSED(parprim_table_find(table, NULL, found + 7, r->b, COUNT, stream), "found_out");
    REFUSED(parprim_table_entries(table, r->a + 4, r->b, count, COUNT, stream), "keys_out");
    REFUSED(parprim_table_entries(table, r->a, r->b + 2, count, COUNT, stream), "values_out");
    REFUSED(parprim_table_entries(table, r->a, r->b, (void *)(r->c + 4), 0, stream), "count_out");
    REFUSED(parprim_table_entries(table, r->a, r->a + 8, count, COUNT, stream), "values_out");
    REFUSED(parprim_table_entries(table, r->c, NULL, count + 1, COUNT, stream), "count_out");
    REFUSED(parprim_table_entries(table, r->a, NULL, NULL, SIZE_MAX, stream), "out_capacity");
    REFUSED(parprim_table_size(table, NULL, stream), "size");
}

static void test_table_calls(const struct backend *backend)
{
    struct regions r = make_regions(backend);
    parprim_table *table = NULL;
    size_t size = 1;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U64, PARPRIM_U32, COUNT, 0));
    refuse_updates(table, &r, backend->stream);
    MUST(parprim_table_size(table, &size, backend->stream));
    CHECK_EQUAL(size, 0);
    MUST(parprim_table_insert(table, r.a, r.b, COUNT, backend->stream));
    refuse_queries(table, &r, backend->stream);
    expect_untouched(&r);
    MUST(parprim_table_destroy(table));
}

static void test_workspace(const struct backend *backend)
{
    struct regions r = make_regions(backend);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    size_t bytes = 0;
    MUST(parprim_plan_sort(backend->context, &plan, PARPRIM_U64, 0, MIB / 4,
                           PARPRIM_EXTERNAL_WORKSPACE));
    REFUSED(parprim_plan_workspace_bytes(plan, NULL), "bytes");
    MUST(parprim_plan_workspace_bytes(plan, &bytes));
    REQUIRE(bytes > REGION);
    struct array array = array_create(backend, bytes + 16);
    char *workspace = array_put(&array, NULL, bytes + 16, 0);

    REFUSED(parprim_plan_set_workspace(plan, workspace, bytes - 1), "bytes");
    REFUSED(parprim_plan_set_workspace(plan, workspace + 8, bytes), "workspace");
    REFUSED(parprim_sort(plan, r.a, NULL, r.b, NULL, COUNT, stream), "workspace");
    MUST(parprim_plan_set_workspace(plan, workspace, bytes));
    REFUSED(parprim_sort(plan, workspace + 8, NULL, r.b, NULL, COUNT, stream), "keys_out");
    REFUSED(parprim_sort(plan, r.a, NULL, workspace, NULL, COUNT, stream), "keys_in");
    MUST(parprim_plan_set_workspace(plan, NULL, 0));
    REFUSED(parprim_sort(plan, r.a, NULL, r.b, NULL, COUNT, stream), "workspace");
    MUST(parprim_plan_destroy(plan));

    MUST(parprim_plan_scan(backend->context, &plan, PARPRIM_U64, PARPRIM_SUM, COUNT, 0));
    REFUSED(parprim_plan_set_workspace(plan, workspace, bytes), "PARPRIM_EXTERNAL_WORKSPACE");
    MUST(parprim_plan_destroy(plan));
    array_expect_untouched(&array, "the workspace", NULL);
    expect_untouched(&r);
}

static void test_plan_queries(const struct backend *backend)
{
    struct regions r = make_regions(backend);
    parprim_plan *plans[2] = {NULL, NULL};
    MUST(parprim_plan_scan(backend->context, &plans[0], PARPRIM_U64, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_plan_sort(backend->context, &plans[1], PARPRIM_U64, 0, COUNT, 0));
    for (size_t i = 0; i < 2; i++) {
        const char *text = NULL;
        REFUSED(parprim_plan_describe(plans[i], NULL), "text");
        MUST(parprim_plan_describe(plans[i], &text));
        CHECK(text && *text && !strchr(text, '\n'));
        REFUSED(parprim_plan_set_count_source(plans[i], (void *)(r.a + 4)), "source");
        MUST(parprim_plan_set_count_source(plans[i], (void *)(r.a + 8)));
    }
    REFUSED(parprim_scan(plans[0], r.a, r.b, COUNT, backend->stream), "source");
    REFUSED(parprim_sort(plans[1], r.a, NULL, r.b, NULL, COUNT, backend->stream), "source");
    expect_untouched(&r);
    MUST(parprim_plan_destroy(plans[0]));
    MUST(parprim_plan_destroy(plans[1]));
}

/* As a caller from Fortran or Python can pass them. */
static void test_wrong_handles(const struct backend *backend)
{
    void *context = backend->context, *memory = NULL;
    parprim_plan *plan = NULL;
    parprim_table *table = NULL;
    size_t bytes = 0;
    MUST(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, 0));
    MUST(parprim_table_create_set(context, &table, PARPRIM_U32, 1, 0));
    REFUSED(parprim_scan(context, NULL, NULL, 0, NULL), "plan is a context");
    REFUSED(parprim_scan((void *)&plan, NULL, NULL, 0, NULL), "not a plan");
    REFUSED(parprim_scan_by_key(plan, NULL, NULL, NULL, 0, NULL), "is for scan, not scan_by_key");
    REFUSED(parprim_plan_set_count_source((void *)table, NULL), "plan is a table");
    REFUSED(parprim_plan_destroy((void *)table), "plan is a table");
    REFUSED(parprim_table_insert((void *)plan, NULL, NULL, 0, NULL), "table is a plan");
    REFUSED(parprim_table_bytes(context, &bytes), "table is a context");
    REFUSED(parprim_table_destroy((void *)plan), "table is a plan");
    REFUSED(parprim_alloc((void *)plan, &memory, 1, PARPRIM_MEMORY_DEVICE), "context is a plan");
    REFUSED(parprim_context_destroy((void *)table), "context is a table");
    REFUSED(parprim_event_record(context, NULL), "event is a context");
    REFUSED(parprim_event_destroy(context), "event is a context");
    MUST(parprim_table_destroy(table));
    MUST(parprim_plan_destroy(plan));
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, PARPRIM_DESCENDING),
            "PARPRIM_DESCENDING");
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"version and status names", test_names, ON_HOST},
        {"the last error is per thread and outlasts success", test_last_error, ON_HOST},
        {"NULL handles", test_null_handles, ON_BOTH},
        {"planning a scan", test_plan_scan, ON_BOTH},
        {"the wrong handle, and a flag by its name", test_wrong_handles, ON_BOTH},
        {"creating a table", test_table_create, ON_BOTH},
        {"scan's arrays", test_scan, ON_BOTH},
        {"a table's arrays", test_table_calls, ON_BOTH},
        {"lending a workspace", test_workspace, ON_BOTH},
        {"descriptions and count sources", test_plan_queries, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
