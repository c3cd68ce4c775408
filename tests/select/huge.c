/* Select, select-if and unique, past 2^32 items. */
#include "tests/large/cases.h"
#include "tests/support/random.h"

static void check_count_out(const struct rig *count_out, uint64_t expected)
{
    fetch(count_out, 0, sizeof expected);
    CHECK_EQUAL(get_item(count_out->chunk, sizeof expected, 0), expected);
    check_guard(count_out);
}

/* The items are their own flags, and all but one in each period are kept, so that the places in the
 * output pass 2^32 too. The rejected ones are zeros. */
void test_select(const struct backend *backend)
{
    const size_t periods = TWO_TO_32 / PERIOD + 2;
    const size_t count = periods * PERIOD;
    const size_t kept = count - periods;
    unsigned char *pattern = case_alloc(PERIOD);
    struct rig in, out, count_out;
    if (!open_rig(&in, backend, count) || !open_output(&out, backend, count) ||
        !open_output(&count_out, backend, 8))
        return;
    for (size_t i = 1; i < PERIOD; i++)
        pattern[i] = (unsigned char)(1 + scramble(i) % (BYTE_VALUES - 1));
    repeat(&in, pattern, PERIOD);

    MUST(parprim_plan_select(backend->context, &in.plan, 1, count, PARPRIM_KEEP_REJECTED));
    MUST(parprim_select(in.plan, out.items, (uint64_t *)(void *)count_out.items, in.items, in.items,
                        count, backend->stream));
    check_count_out(&count_out, kept);
    expect_periodic(&out, 0, kept, pattern + 1, PERIOD - 1);
    expect_run(&out, 1, kept, periods, 0);
    check_guard(&out);
    MUST(parprim_plan_destroy(in.plan));

    out.bytes = 8 * periods;
    poison(&out);
    MUST(parprim_plan_select_if(backend->context, &in.plan, PARPRIM_U8, PARPRIM_EQ, count,
                                PARPRIM_INDICES | PARPRIM_INDEX_64 | PARPRIM_BACKWARD));
    MUST(parprim_select_if(in.plan, out.items, (uint64_t *)(void *)count_out.items, in.items,
                           pattern, count, backend->stream));
    check_count_out(&count_out, periods);
    fetch(&out, 0, out.bytes);
    for (size_t i = 0; i < periods; i++)
        CHECK_EQUAL(get_item(out.chunk, 8, i), (periods - 1 - i) * PERIOD);
    check_guard(&out);
    MUST(parprim_plan_destroy(in.plan));
}

void test_long_run(const struct backend *backend)
{
    static const unsigned char tail[] = {1, 1, 2};
    static const unsigned char heads[] = {POISON, 1, 2};
    const uint64_t lengths[] = {TWO_TO_32 + 42, 2, 1};
    struct rig in, out, lengths_out, count_out;
    if (!open_output(&in, backend, lengths[0] + sizeof tail) ||
        !open_output(&out, backend, sizeof heads) ||
        !open_output(&lengths_out, backend, sizeof lengths) || !open_output(&count_out, backend, 8))
        return;
    device_copy(backend, in.items + lengths[0], tail, sizeof tail);
    MUST(parprim_plan_unique(backend->context, &in.plan, PARPRIM_U8, in.bytes, PARPRIM_INDEX_64));
    MUST(parprim_unique(in.plan, out.items, lengths_out.items, (uint64_t *)(void *)count_out.items,
                        in.items, in.bytes, backend->stream));
    check_count_out(&count_out, LENGTH(heads));
    fetch(&out, 0, sizeof heads);
    fetch(&lengths_out, 0, sizeof lengths);
    for (size_t i = 0; i < LENGTH(heads); i++) {
        CHECK_EQUAL(out.chunk[i], heads[i]);
        CHECK_EQUAL(get_item(lengths_out.chunk, 8, i), lengths[i]);
    }
    check_guard(&out);
    check_guard(&lengths_out);
    MUST(parprim_plan_destroy(in.plan));
}
