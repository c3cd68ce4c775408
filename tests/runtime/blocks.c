/* Arrays that run past the end of their parprim_alloc() block. */
#include "tests/support/refusal.h"

#include <string.h>

enum { COUNT = 4, BYTES = 4 * COUNT };

static uint32_t *block_of(const struct backend *backend, size_t bytes, parprim_memory kind)
{
    static const uint32_t zeros[2 * COUNT];
    void *block = NULL;
    MUST(parprim_alloc(backend->context, &block, bytes, kind));
    MUST(parprim_copy(backend->context, block, zeros, bytes, backend->stream));
    return block;
}

static uint32_t *block(const struct backend *backend)
{
    return block_of(backend, BYTES, PARPRIM_MEMORY_DEVICE);
}

TEST("a type where a width belongs", ON_BOTH)
{
    uint32_t *keys = block(backend), *values = block(backend);
    parprim_plan *plan = NULL;
    MUST(parprim_plan_sort(backend->context, &plan, PARPRIM_U32, PARPRIM_U32, COUNT, 0));
    REFUSED(parprim_sort(plan, keys, values, keys, values, COUNT, backend->stream), "values_out");
    CHECK(strstr(parprim_last_error(), "needs 20 bytes") != NULL);
    MUST(parprim_plan_destroy(plan));
}

TEST("arrays that end with their block, and just past it", ON_BOTH)
{
    void *stream = backend->stream;
    uint32_t on_stack[COUNT + 1] = {0};
    parprim_plan *scan = NULL;
    parprim_table *set = NULL;
    MUST(parprim_plan_scan(backend->context, &scan, PARPRIM_U32, PARPRIM_SUM, COUNT + 1, 0));
    MUST(parprim_table_create_set(backend->context, &set, PARPRIM_U64, COUNT, 0));
    for (parprim_memory kind = 0; kind <= PARPRIM_MEMORY_UNIFIED; kind++) {
        uint32_t *data = block_of(backend, BYTES, kind);
        uint32_t *longer = block_of(backend, BYTES + 4, kind);
        MUST(parprim_scan(scan, longer + 1, data, COUNT, stream));
        REFUSED(parprim_scan(scan, longer, data, COUNT + 1, stream), "in");
        REFUSED(parprim_scan(scan, longer + 2, data, COUNT, stream), "out");
        REFUSED(parprim_table_insert(set, data, NULL, COUNT, stream), "keys");
        REFUSED(parprim_copy(backend->context, data, on_stack, BYTES + 1, stream), "to");
        REFUSED(parprim_copy(backend->context, on_stack, data + 1, BYTES, stream), "from");

        /* The next blocks may well get these addresses, with the other size. */
        MUST(parprim_free(backend->context, data));
        MUST(parprim_free(backend->context, longer));
        longer = block_of(backend, BYTES + 4, kind);
        MUST(parprim_scan(scan, longer, longer, COUNT + 1, stream));
    }
    MUST(parprim_table_destroy(set));
    MUST(parprim_plan_destroy(scan));
}

TEST("another context's block", ON_BOTH)
{
    uint32_t *data = block(backend);
    parprim_context *other = NULL;
    parprim_plan *scan = NULL;
    MUST(parprim_context_create(&other, backend->device));
    MUST(parprim_plan_scan(other, &scan, PARPRIM_U32, PARPRIM_SUM, COUNT + 1, 0));
    REFUSED(parprim_scan(scan, data, data, COUNT + 1, backend->stream), "block");
    MUST(parprim_plan_destroy(scan));
    MUST(parprim_context_destroy(other));
}

TEST("the capacity of an expand or an outer join", ON_BOTH)
{
    void *stream = backend->stream;
    uint32_t *out = block(backend);
    const uint32_t *in = PUT(uint32_t, COUNT + 1);
    parprim_plan *expand = NULL;
    parprim_table *pairs = NULL;
    MUST(parprim_plan_expand(backend->context, &expand, 1, 0));
    MUST(parprim_table_create_multimap(backend->context, &pairs, PARPRIM_U32, PARPRIM_U32, 1, 0));
    MUST(parprim_expand(expand, out, NULL, NULL, in, NULL, 1, COUNT, stream));
    REFUSED(parprim_expand(expand, out, NULL, NULL, in, NULL, 1, COUNT + 1, stream), "block");
    REFUSED(parprim_expand(expand, NULL, out, NULL, in, NULL, 1, COUNT + 1, stream), "block");
    MUST(parprim_table_outer_matches(pairs, out, NULL, NULL, NULL, in, 1, COUNT, stream));
    REFUSED(parprim_table_outer_matches(pairs, out, NULL, NULL, NULL, in, 1, COUNT + 1, stream),
            "block");
    MUST(parprim_table_destroy(pairs));
    MUST(parprim_plan_destroy(expand));
}

/* The blocks are far enough apart that the stated lengths do not overlap. */
TEST("lengths that only bound what is used", ON_BOTH)
{
    void *stream = backend->stream;
    uint32_t *data = block(backend), *indices = block(backend), *out = block(backend);
    const uint64_t *zero = (const uint64_t *)block(backend);
    parprim_plan *scan = NULL, *gather = NULL;
    parprim_table *set = NULL;
    MUST(parprim_plan_scan(backend->context, &scan, PARPRIM_U32, PARPRIM_SUM, COUNT + 1, 0));
    MUST(parprim_plan_gather(backend->context, &gather, 4, COUNT + 1, 0));
    MUST(parprim_table_create_set(backend->context, &set, PARPRIM_U32, COUNT, 0));
    MUST(parprim_plan_set_count_source(scan,
                                       (uint64_t *)block_of(backend, 4, PARPRIM_MEMORY_DEVICE)));
    REFUSED(parprim_scan(scan, data, data, COUNT, stream), "source");
    MUST(parprim_plan_set_count_source(scan, zero));
    MUST(parprim_scan(scan, data, data, COUNT + 1, stream));
    MUST(parprim_gather(gather, out, data, indices, COUNT, COUNT + 1, stream));
    REFUSED(parprim_gather(gather, out, data, indices, COUNT + 1, COUNT, stream), "out");
    MUST(parprim_table_entries(set, out, NULL, NULL, COUNT + 1, stream));
    MUST(parprim_table_destroy(set));
    MUST(parprim_plan_destroy(gather));
    MUST(parprim_plan_destroy(scan));
}
