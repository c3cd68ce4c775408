/* Plans that belong to the running case, and what they borrow. */
#include "tests/support/plan.h"

/* When its plan is dropped, a record and its arrays wait for the next. */
struct record {
    struct record *next;
    parprim_plan *plan;
    struct array workspace, count_source;
    bool has_workspace, has_count_source;
};

static struct record *records;

static struct record *find_record(const parprim_plan *plan)
{
    struct record *record = records;
    while (record && record->plan != plan)
        record = record->next;
    return record;
}

static void check_record(void *argument)
{
    struct record *record = argument;
    if (record->has_workspace)
        EXPECT_GUARDS(&record->workspace);
    if (record->has_count_source)
        EXPECT_HOST_COPY(&record->count_source);
}

static void drop_recorded_plan(struct record *record)
{
    parprim_plan *plan = record->plan;
    tap_guard(check_record, record);
    record->plan = NULL;
    record->has_workspace = record->has_count_source = false;
    MUST(parprim_plan_destroy(plan));
}

/* Deferred calls come latest first, so this is the list's head. */
static void end_record(void *argument)
{
    struct record *record = argument;
    records = record->next;
    drop_recorded_plan(record);
}

void own_plan(parprim_plan *plan)
{
    struct record *record = find_record(NULL);
    if (!record) {
        record = case_alloc(sizeof *record);
        record->next = records;
        records = record;
        defer(end_record, record);
    }
    record->plan = plan;
}

static struct record *record_of(const parprim_plan *plan)
{
    struct record *record = plan ? find_record(plan) : NULL;
    REQUIRE(record != NULL);
    return record;
}

void drop_plan(parprim_plan **plan)
{
    if (*plan)
        drop_recorded_plan(record_of(*plan));
    *plan = NULL;
}

const struct array *lend_workspace(parprim_plan *plan, uint64_t seed)
{
    struct record *record = record_of(plan);
    size_t bytes = 0;
    check_record(record);
    MUST(parprim_plan_workspace_bytes(plan, &bytes));
    void *garbage = array_put_garbage(&record->workspace, bytes, 16 + seed % 3 * 16, seed);
    record->has_workspace = true;
    MUST(parprim_plan_set_workspace(plan, garbage, bytes));
    return &record->workspace;
}

void set_count_source(parprim_plan *plan, uint64_t count)
{
    struct record *record = record_of(plan);
    check_record(record);
    set_item(array_resize(&record->count_source, sizeof count, 1), sizeof count, 0, count);
    const uint64_t *source = array_send(&record->count_source, 0);
    record->has_count_source = true;
    MUST(parprim_plan_set_count_source(plan, source));
}

void check_borrowed(parprim_plan *plan)
{
    check_record(record_of(plan));
}
