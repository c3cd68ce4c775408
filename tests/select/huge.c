/* Select, select-if and unique, past 2^32 items. */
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
