/* Merge and search, on sorted bytes past 2^32. */
#include "tests/large/cases.h"

/* Sorted bytes, in which each key has a run of the same length. The long kind pass 2^32. */
enum { LONG_RUN = (1 << 24) + 300007, SHORT_RUN = 100003 };

static bool open_runs(struct rig *rig, const struct backend *backend, size_t run)
{
    if (!open_rig(rig, backend, BYTE_VALUES * run))
        return false;
    for (size_t key = 0; key < BYTE_VALUES; key++)
        device_set(backend, rig->items + key * run, (unsigned char)key, run);
    return true;
}

void test_merge(const struct backend *backend)
{
    const size_t run = LONG_RUN + SHORT_RUN;
    const size_t count = BYTE_VALUES * run;
    struct rig a, b, keys, indices;
    if (!open_output(&indices, backend, 8 * count) || !open_output(&keys, backend, count) ||
        !open_runs(&a, backend, LONG_RUN) || !open_runs(&b, backend, SHORT_RUN) ||
        !fits(parprim_plan_merge(backend->context, &a.plan, PARPRIM_U8, 8, count, PARPRIM_INDICES)))
        return;
    MUST(parprim_merge(a.plan, keys.items, indices.items, a.items, NULL, b.items, NULL, a.bytes,
                       b.bytes, backend->stream));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const uint64_t from_a = key * LONG_RUN;
        const uint64_t from_b = a.bytes + key * SHORT_RUN;
        expect_run(&keys, 1, key * run, run, key);
        expect_index_run(&indices, 8, key * run, LONG_RUN, &from_a, 1, 1);
        expect_index_run(&indices, 8, key * run + LONG_RUN, SHORT_RUN, &from_b, 1, 1);
    }
    check_guard(&keys);
    check_guard(&indices);
    MUST(parprim_plan_destroy(a.plan));
}

static void check_search(struct rig *out, const struct rig *queries, const struct rig *sorted,
                         unsigned flags)
{
    const size_t bytes = index_bytes(flags);
    const size_t run = queries->bytes / BYTE_VALUES;
    tap_label("%zu queries in %zu keys, flags 0x%x", queries->bytes, sorted->bytes, flags);
    out->bytes = bytes * queries->bytes;
    poison(out);
    MUST(parprim_plan_search(out->backend->context, &out->plan, PARPRIM_U8, queries->bytes, flags));
    MUST(parprim_search(out->plan, out->items, queries->items, sorted->items, queries->bytes,
                        sorted->bytes, out->backend->stream));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const size_t runs_before = key + (flags & PARPRIM_UPPER_BOUND ? 1 : 0);
        const uint64_t bound = runs_before * (sorted->bytes / BYTE_VALUES);
        expect_index_run(out, bytes, key * run, run, &bound, 1, 0);
    }
    check_guard(out);
    MUST(parprim_plan_destroy(out->plan));
}

void test_search(const struct backend *backend)
{
    struct rig many, few, out;
    if (!open_rig(&out, backend, (size_t)4 * BYTE_VALUES * LONG_RUN) ||
        !open_runs(&many, backend, LONG_RUN) || !open_runs(&few, backend, 3))
        return;
    check_search(&out, &few, &many, PARPRIM_INDEX_64);
    check_search(&out, &few, &many, PARPRIM_INDEX_64 | PARPRIM_UPPER_BOUND);
    check_search(&out, &many, &few, 0);
}
