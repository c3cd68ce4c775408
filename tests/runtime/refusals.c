/* Refusals of contexts, plans and handles: the status, a message that names the call and the
 * argument, and no output. */
#include "tests/support/array.h"
#include "tests/support/refusal.h"

#include <stdio.h>

enum { COUNT = 100 };

TEST("version and status names", ON_HOST)
{
    static const char *const names[] = {
        "PARPRIM_OK",           "PARPRIM_ERROR_ARGUMENT",  "PARPRIM_ERROR_UNSUPPORTED",
        "PARPRIM_ERROR_MEMORY", "PARPRIM_ERROR_NO_DEVICE", "PARPRIM_ERROR_DEVICE",
        "PARPRIM_ERROR_FULL",   "PARPRIM_ERROR_DATA",
    };
    char version[32];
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

TEST("the last error is per thread and outlasts success", ON_HOST)
{
    REFUSED(parprim_context_describe(backend->context, NULL), "text");
    MUST(parprim_synchronize(backend->context, backend->stream));
    run_threads(backend, 1, fail_on_new_thread);
    CHECK(strstr(parprim_last_error(), "parprim_context_describe") != NULL);
}

TEST("NULL handles", ON_BOTH)
{
    struct regions r = make_regions();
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
    EXPECT_UNTOUCHED(&r.memory, NULL);

    MUST(parprim_context_destroy(NULL));
    MUST(parprim_plan_destroy(NULL));
    MUST(parprim_table_destroy(NULL));
    MUST(parprim_event_destroy(NULL));
    MUST(parprim_stream_destroy(backend->context, NULL));
    MUST(parprim_free(backend->context, NULL));
}

TEST("lending a workspace", ON_BOTH)
{
    struct regions r = make_regions();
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
    EXPECT_UNTOUCHED(&array, NULL);
    EXPECT_UNTOUCHED(&r.memory, NULL);
}

TEST("descriptions and count sources", ON_BOTH)
{
    struct regions r = make_regions();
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
    EXPECT_UNTOUCHED(&r.memory, NULL);
    MUST(parprim_plan_destroy(plans[0]));
    MUST(parprim_plan_destroy(plans[1]));
}

/* As a caller from Fortran or Python can pass them. */
TEST("the wrong handle, and a flag by its name", ON_BOTH)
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
