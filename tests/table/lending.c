/* Tables made with PARPRIM_EXTERNAL_WORKSPACE. */
#include "tests/table/common.h"
#include "tests/table/model.h"

static size_t workspace_bytes_of(const parprim_table *table)
{
    size_t bytes = SIZE_MAX;
    MUST(parprim_table_workspace_bytes(table, &bytes));
    return bytes;
}

static void add_keys(struct model *model, size_t first, size_t count)
{
    model_add_range(model, first, count);
    if (model->shape.has_ids)
        model_number(model);
    else
        model_accumulate(model, PARPRIM_SUM);
}

/* Each batch finds the workspace as another kind of table left it. */
TEST("several tables share one workspace", ON_BOTH)
{
    enum { TABLES = 4, LENT = PARPRIM_EXTERNAL_WORKSPACE };
    const size_t keys = backend->is_gpu ? 140000 : scaled(40000, 4000);
    const struct table_shape shapes[TABLES] = {
        {PARPRIM_U64, PARPRIM_F64, keys, .flags = LENT},
        {PARPRIM_U32, PARPRIM_U32, keys, LENT, .has_ids = true},
        {PARPRIM_U32, PARPRIM_U64, keys, .flags = LENT | PARPRIM_TABLE_DENSE},
        {PARPRIM_U64, PARPRIM_U32, keys, LENT, .is_set = true}};
    struct model models[TABLES];
    struct array workspace = {0};
    size_t bytes = 0;
    tune_portably();
    for (size_t i = 0; i < TABLES; i++) {
        models[i] = model_create(backend, keys);
        model_open(&models[i], shapes[i], keys);
        if (workspace_bytes_of(models[i].table) > bytes)
            bytes = workspace_bytes_of(models[i].table);
    }
    array_put_garbage(&workspace, bytes, 16, 1);
    for (size_t i = 0; i < TABLES; i++)
        MUST(parprim_table_set_workspace(models[i].table, workspace.data, bytes));
    for (size_t i = 0; i < (size_t)2 * TABLES; i++)
        add_keys(&models[i % TABLES], i * keys / 16, keys / 2);
    EXPECT_GUARDS(&workspace);

    for (size_t i = 0; i < TABLES; i++) {
        MUST(parprim_table_set_workspace(models[i].table, NULL, 0));
        model_check(&models[i]);
        model_close(&models[i]);
    }
}

TEST("a lent workspace is no part of a table's memory", ON_BOTH)
{
    const size_t capacity = scaled(1000000, 1000);
    for (int kind = 0; kind < 3; kind++) {
        size_t bytes[2] = {0}, workspace_bytes = 0;
        for (size_t lent = 0; lent < 2; lent++) {
            parprim_table *table = NULL;
            MUST((kind == 0   ? parprim_table_create
                  : kind == 1 ? parprim_table_create_ids
                              : parprim_table_create_multimap)(
                backend->context, &table, PARPRIM_U32, kind ? PARPRIM_U32 : PARPRIM_F32, capacity,
                lent ? PARPRIM_EXTERNAL_WORKSPACE : 0));
            MUST(parprim_table_bytes(table, &bytes[lent]));
            CHECK(!lent || workspace_bytes_of(table) == workspace_bytes);
            workspace_bytes = workspace_bytes_of(table);
            MUST(parprim_table_destroy(table));
        }
        CHECK(bytes[0] - bytes[1] >= workspace_bytes &&
              bytes[0] - bytes[1] < workspace_bytes + KIB);
    }
}

static size_t bytes_of_table(parprim_type value, bool has_ids, size_t capacity, unsigned flags)
{
    parprim_table *table = NULL;
    size_t bytes = 0;
    MUST((has_ids ? parprim_table_create_ids : parprim_table_create)(
        case_context(), &table, PARPRIM_U32, value, capacity, flags));
    MUST(parprim_table_bytes(table, &bytes));
    MUST(parprim_table_destroy(table));
    return bytes;
}

/* An id table also has its keys in order of id. */
TEST("tables of floats and ids hold at most 16 bytes a key more", ON_BOTH)
{
    const size_t capacity = sized(backend, 30000000, 1000000, 1000);
    const size_t more = 16 * capacity + (backend->is_gpu ? 64 : 5) * MIB;
    for (unsigned flags = 0; flags <= PARPRIM_TABLE_LEAN; flags += PARPRIM_TABLE_LEAN) {
        const size_t plain = bytes_of_table(PARPRIM_U64, false, capacity, flags);
        CHECK(bytes_of_table(PARPRIM_F64, false, capacity, flags) <= plain + more);
        CHECK(bytes_of_table(PARPRIM_U64, true, capacity, flags) <= plain + 4 * capacity + more);
    }
}

/* A capacity at which a table of floats needs a workspace, and a larger one for ten times that. */
static size_t borrowing_capacity(const struct backend *backend)
{
    tune_portably();
    return backend->is_gpu ? 100000 : 100;
}

TEST("a loan lasts through a rehash, until the table outgrows it", ON_BOTH)
{
    const uint32_t *keys = PUT(uint32_t, 1, 2);
    const size_t capacity = borrowing_capacity(backend);
    const float *values = PUT(float, 0.5F, 0.25F);
    void *stream = backend->stream;
    struct array workspace = {0}, out = array_from(backend, NULL, 4, 2);
    parprim_table *table = NULL;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_F32, capacity,
                              PARPRIM_EXTERNAL_WORKSPACE));
    const size_t bytes = workspace_bytes_of(table);
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, keys, values, 2, stream), "no workspace");
    MUST(parprim_table_set_workspace(table, array_put_garbage(&workspace, bytes, 16, 1), bytes));
    MUST(parprim_table_accumulate(table, PARPRIM_SUM, keys, values, 2, stream));
    MUST(parprim_table_rehash(table, capacity, 1, stream));
    MUST(parprim_table_accumulate(table, PARPRIM_SUM, keys, values, 2, stream));

    MUST(parprim_table_reserve(table, 10 * capacity, stream));
    REQUIRE(workspace_bytes_of(table) > bytes);
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, keys, values, 2, stream), "outgrown");
    MUST(parprim_table_rehash(table, capacity, 2, stream));
    MUST(parprim_table_accumulate(table, PARPRIM_SUM, keys, values, 2, stream));
    MUST(parprim_table_find(table, out.data, NULL, keys, 2, stream));
    EXPECT_LIST(&out, float, 1.5F, 0.75F);
    EXPECT_GUARDS(&workspace);
    MUST(parprim_table_destroy(table));
}

static void refuse_loans(parprim_table *table, char *workspace, size_t bytes)
{
    REFUSED(parprim_table_workspace_bytes(NULL, &bytes), "table");
    REFUSED(parprim_table_workspace_bytes(table, NULL), "bytes");
    REFUSED(parprim_table_set_workspace(NULL, workspace, bytes), "table");
    REFUSED(parprim_table_set_workspace(table, workspace, bytes - 1), "bytes");
    REFUSED(parprim_table_set_workspace(table, workspace + 8, bytes), "workspace");
}

TEST("wrong loans", ON_BOTH)
{
    const unsigned both = PARPRIM_TABLE_GROW | PARPRIM_EXTERNAL_WORKSPACE;
    const struct regions r = make_regions();
    void *stream = backend->stream;
    parprim_context *context = backend->context;
    parprim_table *table = NULL;
    REFUSED(parprim_table_create_set(context, &table, PARPRIM_U32, 1, both), "PARPRIM_TABLE_GROW");
    REFUSED(parprim_table_create_multimap(context, &table, PARPRIM_U32, PARPRIM_U32, 1, both),
            "PARPRIM_EXTERNAL_WORKSPACE");
    MUST(parprim_table_create_set(context, &table, PARPRIM_U32, 1, PARPRIM_TABLE_GROW));
    REFUSED(parprim_table_set_workspace(table, r.a, REGION), "PARPRIM_EXTERNAL_WORKSPACE");
    MUST(parprim_table_destroy(table));

    MUST(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_F32,
                              borrowing_capacity(backend), PARPRIM_EXTERNAL_WORKSPACE));
    const size_t bytes = workspace_bytes_of(table);
    struct array memory = {0};
    char *workspace = array_put(&memory, NULL, bytes + 16, 0);
    refuse_loans(table, workspace, bytes);
    REFUSED(parprim_table_insert(table, r.a, r.b, 1, stream), "parprim_table_set_workspace");
    REFUSED(parprim_table_erase(table, r.a, 1, stream), "parprim_table_set_workspace");
    MUST(parprim_table_insert(table, NULL, NULL, 0, stream));
    MUST(parprim_table_clear(table, stream));

    MUST(parprim_table_set_workspace(table, workspace, bytes));
    REFUSED(parprim_table_insert(table, workspace, r.b, 1, stream), "keys");
    REFUSED(parprim_table_insert(table, r.a, workspace + 4, 1, stream), "values");
    REFUSED(
        parprim_table_insert_absent(table, (uint8_t *)workspace + bytes - 1, r.a, r.b, 1, stream),
        "new_out");
    MUST(parprim_table_find(table, NULL, NULL, workspace, 1, stream));
    MUST(parprim_table_set_count_source(table, (void *)workspace));
    REFUSED(parprim_table_erase(table, r.a, 1, stream), "count source");
    check_size(backend, table, 0, PARPRIM_OK);
    EXPECT_UNTOUCHED(&memory, NULL);
    MUST(parprim_table_destroy(table));
}
