/* Merge and search, on sorted bytes past 2^32. */
#include "tests/support/rig.h"

/* Sorted bytes, in which each key has a run of the same length. The long kind pass 2^32. */
enum { LONG_RUN = (1 << 24) + 300007, SHORT_RUN = 100003 };

static bool create_runs(struct huge_array *array, size_t run)
{
    if (!huge_create(array, BYTE_VALUES * run))
        return false;
    for (size_t key = 0; key < BYTE_VALUES; key++)
        huge_set(array, key * run, run, (unsigned char)key);
    return true;
}

TEST("merge past 2^32 items", HUGE_CASE)
{
    const size_t run = LONG_RUN + SHORT_RUN;
    const size_t count = BYTE_VALUES * run;
    struct huge_array a, b, keys, indices;
    parprim_plan *plan = NULL;
    if (!huge_create_poisoned(&indices, 8 * count) || !huge_create_poisoned(&keys, count) ||
        !create_runs(&a, LONG_RUN) || !create_runs(&b, SHORT_RUN) ||
        !PLAN_FITS(&plan, parprim_plan_merge, PARPRIM_U8, 8, count, PARPRIM_INDICES))
        return;
    MUST(parprim_merge(plan, keys.items, indices.items, a.items, NULL, b.items, NULL, a.bytes,
                       b.bytes, backend->stream));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const uint64_t from_a = key * LONG_RUN;
        const uint64_t from_b = a.bytes + key * SHORT_RUN;
        huge_expect_run(&keys, 1, key * run, run, key);
        huge_expect_index_run(&indices, 8, key * run, LONG_RUN, &from_a, 1, 1);
        huge_expect_index_run(&indices, 8, key * run + LONG_RUN, SHORT_RUN, &from_b, 1, 1);
    }
    huge_expect_guard(&keys);
    huge_expect_guard(&indices);
}

static void check_search(struct huge_array *out, const struct huge_array *queries,
                         const struct huge_array *sorted, unsigned flags)
{
    parprim_plan *plan = NULL;
    const size_t bytes = index_bytes(flags);
    const size_t run = queries->bytes / BYTE_VALUES;
    tap_label("%zu queries in %zu keys, flags 0x%x", queries->bytes, sorted->bytes, flags);
    out->bytes = bytes * queries->bytes;
    huge_poison(out);
    PLAN(&plan, parprim_plan_search, PARPRIM_U8, queries->bytes, flags);
    MUST(parprim_search(plan, out->items, queries->items, sorted->items, queries->bytes,
                        sorted->bytes, case_stream()));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const size_t runs_before = key + (flags & PARPRIM_UPPER_BOUND ? 1 : 0);
        const uint64_t bound = runs_before * (sorted->bytes / BYTE_VALUES);
        huge_expect_index_run(out, bytes, key * run, run, &bound, 1, 0);
    }
    huge_expect_guard(out);
    drop_plan(&plan);
}

TEST("search past 2^32 keys and queries", HUGE_CASE)
{
    struct huge_array many, few, out;
    if (!huge_create(&out, (size_t)4 * BYTE_VALUES * LONG_RUN) || !create_runs(&many, LONG_RUN) ||
        !create_runs(&few, 3))
        return;
    check_search(&out, &few, &many, PARPRIM_INDEX_64);
    check_search(&out, &few, &many, PARPRIM_INDEX_64 | PARPRIM_UPPER_BOUND);
    check_search(&out, &many, &few, 0);
}
