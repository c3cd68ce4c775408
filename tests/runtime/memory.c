/* Allocation, copies and allocator callbacks. */
#include "tests/scan/reference.h"
#include "tests/sort/reference.h"
#include "tests/support/allocator.h"
#include "tests/support/inputs.h"
#include "tests/support/refusal.h"
#include "tests/support/workload.h"

enum { KINDS = PARPRIM_MEMORY_UNIFIED + 1 };

static void *allocate(const struct backend *backend, size_t bytes, int kind)
{
    void *pointer = NULL;
    MUST(parprim_alloc(backend->context, &pointer, bytes, (parprim_memory)kind));
    return pointer;
}

TEST("every kind is aligned", ON_BOTH)
{
    static const size_t sizes[] = {1, 255, 4097, 3 * MIB};
    for (int kind = 0; kind < KINDS; kind++) {
        void *pointer = &kind;
        MUST(parprim_alloc(backend->context, &pointer, 0, (parprim_memory)kind));
        CHECK(pointer == NULL);
        for (size_t i = 0; i < LENGTH(sizes); i++) {
            tap_label("kind %d, %zu bytes", kind, sizes[i]);
            pointer = allocate(backend, sizes[i], kind);
            REQUIRE(pointer && (uintptr_t)pointer % 256 == 0);
            if (kind != PARPRIM_MEMORY_DEVICE || !backend->is_gpu)
                memset(pointer, 1, sizes[i]);
            MUST(parprim_free(backend->context, pointer));
        }
    }
}

TEST("many blocks, each freed once", ON_HOST)
{
    enum { BLOCKS = 1000, STRIDE = 387 };
    void **blocks = case_alloc(BLOCKS * sizeof *blocks);
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = allocate(backend, i + 1, PARPRIM_MEMORY_DEVICE);
    for (size_t i = 0; i < BLOCKS; i++) {
        MUST(parprim_free(backend->context, blocks[i * STRIDE % BLOCKS]));
        REFUSED(parprim_free(backend->context, blocks[i * STRIDE % BLOCKS]), "pointer");
    }
}

TEST("refusals", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_context *other = NULL;
    char *block = allocate(backend, 100, PARPRIM_MEMORY_DEVICE);
    void *pointer = block;
    REFUSED(parprim_alloc(context, NULL, 1, PARPRIM_MEMORY_DEVICE), "pointer");
    REFUSED(parprim_alloc(context, &pointer, 1, (parprim_memory)KINDS), "kind");
    CHECK(pointer == NULL);
    FAILS(parprim_alloc(context, &pointer, SIZE_MAX, PARPRIM_MEMORY_DEVICE), PARPRIM_ERROR_MEMORY,
          "bytes");
    REFUSED(parprim_copy(context, NULL, block, 1, NULL), "to");
    REFUSED(parprim_copy(context, block, NULL, 1, NULL), "from");
    REFUSED(parprim_copy(context, block + 9, block, 10, NULL), "to");
    REFUSED(parprim_copy(context, block, block + 9, 10, NULL), "from");
    MUST(parprim_copy(context, NULL, NULL, 0, NULL));
    REFUSED(parprim_context_set_allocator(context, ledger_allocate, NULL, NULL), "release");
    REFUSED(parprim_context_set_allocator(context, NULL, ledger_release, NULL), "allocate");

    MUST(parprim_context_create(&other, backend->device));
    REFUSED(parprim_free(other, block), "pointer");
    MUST(parprim_context_destroy(other));
    REFUSED(parprim_free(context, block + 1), "pointer");
    REFUSED(parprim_free(context, &pointer), "pointer");
    MUST(parprim_free(context, block));
}

/* These sizes exceed the address space, so no system grants them on credit. */
TEST("running out of memory", ON_BOTH | NOT_QUICK | NOT_SANITIZED)
{
    const size_t count = (size_t)1 << 46;
    parprim_context *context = backend->context;
    void *pointer = NULL;
    parprim_plan *plan = NULL;
    parprim_table *table = NULL;
    FAILS(parprim_alloc(context, &pointer, count << 12, PARPRIM_MEMORY_DEVICE),
          PARPRIM_ERROR_MEMORY, NULL);
    FAILS(parprim_plan_sort(context, &plan, PARPRIM_U64, 8, count, 0), PARPRIM_ERROR_MEMORY, NULL);
    FAILS(parprim_table_create(context, &table, PARPRIM_U64, PARPRIM_U64, count, 0),
          PARPRIM_ERROR_MEMORY, NULL);
    CHECK(!pointer && !plan && !table);
    verify_workloads(backend, 1000, 1);
}

/* The last kind here is ordinary host memory. */
TEST("copies between all kinds", ON_BOTH)
{
    enum { BYTES = 100003, PLACES = KINDS + 1 };
    unsigned char *pattern = case_alloc(BYTES);
    unsigned char *result = case_alloc(BYTES);
    unsigned char *places[PLACES];
    for (int kind = 0; kind < PLACES; kind++)
        places[kind] = kind < KINDS ? allocate(backend, 2 * BYTES, kind) : case_alloc(2 * BYTES);
    for (int pair = 0; pair < PLACES * PLACES; pair++) {
        unsigned char *from = places[pair / PLACES];
        unsigned char *to = places[pair % PLACES] + BYTES;
        tap_label("from kind %d to kind %d", pair / PLACES, pair % PLACES);
        fill_keys(&types[PARPRIM_U8], UNIFORM, pattern, BYTES, (uint64_t)pair);
        MUST(parprim_copy(backend->context, from, pattern, BYTES, backend->stream));
        MUST(parprim_copy(backend->context, to, from, BYTES, backend->stream));
        MUST(parprim_copy(backend->context, to, to, BYTES, backend->stream));
        MUST(parprim_copy(backend->context, result, to, BYTES, backend->stream));
        MUST(parprim_synchronize(backend->context, backend->stream));
        CHECK(memcmp(result, pattern, BYTES) == 0);
    }
}

TEST("work on pinned and unified memory", ON_BOTH)
{
    enum { COUNT = 50001 };
    const struct type *type = &types[PARPRIM_U32];
    void *expected = case_alloc(4 * COUNT);
    parprim_plan *scan = NULL;
    parprim_plan *sort = NULL;
    MUST(parprim_plan_scan(backend->context, &scan, type->id, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_plan_sort(backend->context, &sort, type->id, 0, COUNT, 0));
    for (int kind = PARPRIM_MEMORY_PINNED; kind < KINDS; kind++) {
        void *items = allocate(backend, 4 * COUNT, kind);
        tap_label("kind %d", kind);
        fill_keys(type, UNIFORM, items, COUNT, (uint64_t)kind);
        reference_sort(type, 0, 0, expected, NULL, items, NULL, COUNT);
        reference_scan(type, PARPRIM_SUM, 0, expected, expected, COUNT);
        MUST(parprim_sort(sort, items, NULL, items, NULL, COUNT, NULL));
        MUST(parprim_scan(scan, items, items, COUNT, NULL));
        MUST(parprim_synchronize(backend->context, NULL));
        CHECK(memcmp(items, expected, 4 * COUNT) == 0);
    }
    MUST(parprim_plan_destroy(scan));
    MUST(parprim_plan_destroy(sort));
}

TEST("the allocator serves plans and tables, not calls", ON_BOTH)
{
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(backend, workload_at(i), scaled(200000, 20000));
        size_t workspace = 1;
        job_plan(&job, context);
        if (job.plan)
            MUST(parprim_plan_workspace_bytes(job.plan, &workspace));
        CHECK(ledger.live_bytes >= workspace);
        const size_t allocations = ledger.allocations;
        job_verify(&job, i);
        CHECK_EQUAL(ledger.allocations, allocations);
        job_unplan(&job);
        CHECK_EQUAL(ledger.live_blocks, 0);
    }
    parprim_plan *plan = NULL;
    MUST(parprim_plan_sort(context, &plan, PARPRIM_U64, 8, 64 * MIB, PARPRIM_EXTERNAL_WORKSPACE));
    CHECK(ledger.live_bytes <= 64 * KIB);
    MUST(parprim_plan_destroy(plan));
    MUST(parprim_context_destroy(context));
}

TEST("blocks go back to the allocator that gave them", ON_BOTH)
{
    struct ledger first;
    struct ledger second = {.source = backend->context};
    parprim_context *context = ledger_open(&first, backend);
    void *blocks[3] = {NULL};
    MUST(parprim_alloc(context, &blocks[0], 10, PARPRIM_MEMORY_PINNED));
    MUST(parprim_context_set_allocator(context, ledger_allocate, ledger_release, &second));
    MUST(parprim_alloc(context, &blocks[1], 20, PARPRIM_MEMORY_UNIFIED));
    MUST(parprim_context_set_allocator(context, NULL, NULL, NULL));
    MUST(parprim_alloc(context, &blocks[2], 30, PARPRIM_MEMORY_DEVICE));
    CHECK(ledger_holds(&first, blocks[0]) && first.blocks[0].kind == PARPRIM_MEMORY_PINNED);
    CHECK(ledger_holds(&second, blocks[1]) && second.blocks[0].kind == PARPRIM_MEMORY_UNIFIED);
    CHECK_EQUAL(first.allocations + second.allocations, 2);
    for (size_t i = 0; i < LENGTH(blocks); i++)
        MUST(parprim_free(context, blocks[i]));
    CHECK_EQUAL(first.live_blocks + second.live_blocks, 0);
    MUST(parprim_context_destroy(context));
}

static void *allocate_misaligned(void *ledger, size_t bytes, size_t alignment, parprim_memory kind)
{
    char *pointer = ledger_allocate(ledger, bytes, alignment, kind);
    return pointer ? pointer + 1 : NULL;
}

static void release_misaligned(void *ledger, void *pointer, size_t bytes, size_t alignment,
                               parprim_memory kind)
{
    ledger_release(ledger, (char *)pointer - 1, bytes, alignment, kind);
}

TEST("an allocator that fails or misaligns", ON_BOTH)
{
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    void *pointer = NULL;
    parprim_plan *plan = NULL;
    parprim_table *table = NULL;
    ledger.refuse = true;
    FAILS(parprim_alloc(context, &pointer, 1, PARPRIM_MEMORY_DEVICE), PARPRIM_ERROR_MEMORY,
          "allocator");
    FAILS(parprim_plan_sort(context, &plan, PARPRIM_U64, 4, MIB, 0), PARPRIM_ERROR_MEMORY,
          "allocator");
    FAILS(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, 1, 0),
          PARPRIM_ERROR_MEMORY, "allocator");
    CHECK(!pointer && !plan && !table);
    ledger.refuse = false;
    MUST(parprim_alloc(context, &pointer, 1, PARPRIM_MEMORY_DEVICE));

    MUST(parprim_context_set_allocator(context, allocate_misaligned, release_misaligned, &ledger));
    REFUSED(parprim_alloc(context, &pointer, 8, PARPRIM_MEMORY_DEVICE), "allocator");
    MUST(parprim_context_destroy(context));
    CHECK_EQUAL(ledger.live_blocks, 0);
}
