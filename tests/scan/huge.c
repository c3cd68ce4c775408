/* Scans whose bytes or items pass 2^32. */
#include "tests/large/cases.h"
#include "tests/support/inputs.h"
#include "tests/support/reference.h"

#include <inttypes.h>

void test_scan_ones(const struct backend *backend)
{
    const size_t count = ((size_t)1 << 30) + 1;
    struct rig rig;
    if (!open_rig(&rig, backend, 4 * count) ||
        !fits(parprim_plan_scan(backend->context, &rig.plan, PARPRIM_U32, PARPRIM_SUM, count, 0)))
        return;
    repeat(&rig, &(uint32_t){1}, 4);
    MUST(parprim_scan(rig.plan, rig.items, rig.items, count, backend->stream));
    for (size_t first = 0; first < count && !tap_failures(); first += CHUNK / 4) {
        const size_t items = fetch(&rig, 4 * first, CHUNK) / 4;
        size_t i = 0;
        while (i < items && get_item(rig.chunk, 4, i) == first + i + 1)
            i++;
        if (i < items)
            tap_fail("out[%zu] is %" PRIu64, first + i, get_item(rig.chunk, 4, i));
    }
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

/* A period that sums to 0 makes the output periodic too. Its length is odd, so an index that wraps
 * or a carry that is lost at a tile's edge shows. */
static void check_periodic_scan(struct rig *rig, size_t period, unsigned flags)
{
    const struct type *type = &types[PARPRIM_U8];
    unsigned char *expected = case_alloc(period);
    tap_label("U8 SUM, flags 0x%x, count %zu", flags, rig->bytes);
    fill_keys(type, UNIFORM, rig->chunk, period, flags);
    reference_scan(type, PARPRIM_SUM, 0, expected, rig->chunk, period);
    rig->chunk[0] -= expected[period - 1];
    reference_scan(type, PARPRIM_SUM, flags, expected, rig->chunk, period);
    repeat(rig, rig->chunk, period);

    MUST(parprim_plan_scan(rig->backend->context, &rig->plan, type->id, PARPRIM_SUM, rig->bytes,
                           flags));
    MUST(parprim_scan(rig->plan, rig->items, rig->items, rig->bytes, rig->backend->stream));
    expect_periodic(rig, 0, rig->bytes, expected, period);
    check_guard(rig);
    MUST(parprim_plan_destroy(rig->plan));
}

void test_scan_past_32_bits(const struct backend *backend)
{
    const size_t period = 4000037;
    struct rig rig;
    if (!open_rig(&rig, backend, (TWO_TO_32 / period + 2) * period))
        return;
    check_periodic_scan(&rig, period, 0);
    check_periodic_scan(&rig, period, PARPRIM_BACKWARD | PARPRIM_EXCLUSIVE);
}
