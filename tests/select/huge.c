/* Select, select-if, unique and expand, past 2^32 items. */
#include "tests/support/rig.h"

static void check_count_out(const struct huge_array *count_out, uint64_t expected)
{
    huge_fetch(count_out, 0, sizeof expected);
    CHECK_EQUAL(get_item(count_out->chunk, sizeof expected, 0), expected);
    huge_expect_guard(count_out);
}

/* The items are their own flags, and all but one in each period are kept, so that the places in the
 * output pass 2^32 too. The rejected ones are zeros. */
TEST("select past 2^32 items", HUGE_CASE)
{
    const size_t periods = TWO_TO_32 / PERIOD + 2;
    const size_t count = periods * PERIOD;
    const size_t kept = count - periods;
    unsigned char *pattern = case_alloc(PERIOD);
    struct huge_array in, out, count_out;
    parprim_plan *plan = NULL;
    if (!huge_create(&in, count) || !huge_create_poisoned(&out, count) ||
        !huge_create_poisoned(&count_out, 8))
        return;
    for (size_t i = 1; i < PERIOD; i++)
        pattern[i] = (unsigned char)(1 + scramble(i) % (BYTE_VALUES - 1));
    huge_repeat(&in, pattern, PERIOD);

    PLAN(&plan, parprim_plan_select, 1, count, PARPRIM_KEEP_REJECTED);
    MUST(parprim_select(plan, out.items, (uint64_t *)(void *)count_out.items, in.items, in.items,
                        count, backend->stream));
    check_count_out(&count_out, kept);
    huge_expect_periodic(&out, 0, kept, pattern + 1, PERIOD - 1);
    huge_expect_run(&out, 1, kept, periods, 0);
    huge_expect_guard(&out);
    drop_plan(&plan);

    out.bytes = 8 * periods;
    huge_poison(&out);
    PLAN(&plan, parprim_plan_select_if, PARPRIM_U8, PARPRIM_EQ, count,
         PARPRIM_INDICES | PARPRIM_INDEX_64 | PARPRIM_BACKWARD);
    MUST(parprim_select_if(plan, out.items, (uint64_t *)(void *)count_out.items, in.items, pattern,
                           count, backend->stream));
    check_count_out(&count_out, periods);
    huge_fetch(&out, 0, out.bytes);
    for (size_t i = 0; i < periods; i++)
        CHECK_EQUAL(get_item(out.chunk, 8, i), (periods - 1 - i) * PERIOD);
    huge_expect_guard(&out);
}

TEST("select the head of a run of 2^32 + 42 items", HUGE_CASE)
{
    static const unsigned char tail[] = {1, 1, 2};
    static const unsigned char heads[] = {POISON, 1, 2};
    const uint64_t lengths[] = {TWO_TO_32 + 42, 2, 1};
    struct huge_array in, out, lengths_out, count_out;
    parprim_plan *plan = NULL;
    if (!huge_create_poisoned(&in, lengths[0] + sizeof tail) ||
        !huge_create_poisoned(&out, sizeof heads) ||
        !huge_create_poisoned(&lengths_out, sizeof lengths) || !huge_create_poisoned(&count_out, 8))
        return;
    device_copy(backend, in.items + lengths[0], tail, sizeof tail);
    PLAN(&plan, parprim_plan_unique, PARPRIM_U8, in.bytes, PARPRIM_INDEX_64);
    MUST(parprim_unique(plan, out.items, lengths_out.items, (uint64_t *)(void *)count_out.items,
                        in.items, in.bytes, backend->stream));
    check_count_out(&count_out, LENGTH(heads));
    huge_fetch(&out, 0, sizeof heads);
    huge_fetch(&lengths_out, 0, sizeof lengths);
    for (size_t i = 0; i < LENGTH(heads); i++) {
        CHECK_EQUAL(out.chunk[i], heads[i]);
        CHECK_EQUAL(get_item(lengths_out.chunk, 8, i), lengths[i]);
    }
    huge_expect_guard(&out);
    huge_expect_guard(&lengths_out);
}

TEST("expand into more than 2^32 outputs", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 100003;
    const uint32_t *counts = PUT(uint32_t, 4, UINT32_MAX, 0, 100000);
    uint64_t *total = device_put(NULL, sizeof *total);
    struct huge_array out;
    parprim_plan *plan = NULL;
    if (!huge_create_poisoned(&out, 4 * count))
        return;
    PLAN(&plan, parprim_plan_expand, 4, 0);
    MUST(parprim_expand(plan, out.items, NULL, total, counts, NULL, 4, count, backend->stream));
    EXPECT_AT(total, uint64_t, count);
    huge_expect_run(&out, 4, 0, 4, 0);
    huge_expect_run(&out, 4, 4, UINT32_MAX, 1);
    huge_expect_run(&out, 4, TWO_TO_32 + 3, 100000, 3);

    MUST(parprim_expand(plan, NULL, out.items, NULL, counts, NULL, 4, count, backend->stream));
    EXPECT_AT(out.items + 4 * (TWO_TO_32 + 1), uint32_t, UINT32_MAX - 2, UINT32_MAX - 1, 0, 1);
    EXPECT_AT(out.items + 4 * (count - 1), uint32_t, 99999);
    huge_expect_guard(&out);
}

TEST("expand more than 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 42;
    uint64_t *owners = device_put(NULL, 3 * sizeof *owners);
    uint64_t *total = device_put(NULL, sizeof *total);
    struct huge_array counts;
    parprim_plan *plan = NULL;
    if (!huge_create(&counts, 8 * count))
        return;
    PLAN(&plan, parprim_plan_fill, 8, count, 0);
    MUST(parprim_fill(plan, counts.items, &(uint64_t){0}, count, backend->stream));
    device_copy(backend, counts.items + 8 * (size_t)7, &(uint64_t){1}, 8);
    device_copy(backend, counts.items + 8 * (count - 1), &(uint64_t){2}, 8);
    if (!PLAN_FITS(&plan, parprim_plan_expand, count, PARPRIM_INDEX_64))
        return;
    MUST(parprim_expand(plan, owners, NULL, total, counts.items, NULL, count, 3, backend->stream));
    EXPECT_AT(owners, uint64_t, 7, count - 1, count - 1);
    EXPECT_AT(total, uint64_t, 3);
}
