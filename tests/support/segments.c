/* Segments and runs of keys, which scans and reductions share. */
#include "tests/support/segments.h"

#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/refusal.h"

size_t segment_length(uint64_t *random, enum lengths lengths, size_t count)
{
    static const size_t limits[] = {[ONES] = 1, [TINY] = 7, [MEDIUM] = 300};
    if (lengths <= MEDIUM)
        return 1 + random_below(random, limits[lengths]);
    if (lengths == ZIPF_LENGTHS)
        return random_zipf(random, count / 4 + 1);
    return lengths == LONG ? 1 + random_below(random, count + 1) : count;
}

void fill_run_keys(const struct type *type, void *keys, const uint8_t *cuts, size_t count,
                   uint64_t *random)
{
    const size_t bytes = word_bytes(type);
    const size_t words = type->bytes / bytes;
    uint64_t key[2] = {0};
    for (size_t i = 0, run = 0; i < count; i++) {
        run += cuts[i];
        if (is_float(type)) {
            const uint64_t one = float_bits(type, 1);
            const uint64_t tied = run % 4 ? type->infinity + 1 + i % 5 : 0;
            const uint64_t others[] = {one, type->sign | one, type->infinity};
            key[0] = run % 8 == 4 ? others[1]
                     : run % 2    ? others[run % 4 / 3 * 2]
                                  : tied | (i % 3 ? type->sign : 0);
        } else if (cuts[i]) {
            const uint64_t bit = (uint64_t)1 << random_below(random, 8 * bytes);
            key[random_below(random, words)] ^= bit;
        }
        for (size_t word = 0; word < words; word++)
            set_item(keys, bytes, i * words + word, key[word]);
    }
}

size_t random_shift(uint64_t *random, size_t item_bytes)
{
    return random_below(random, 3) ? 0 : random_below(random, 16) * item_bytes;
}

uint64_t random_count_source(uint64_t *random, size_t count)
{
    const uint64_t sources[] = {0, count / 2, count / 8192 * 8192, (uint64_t)1 << 32};
    return sources[random_below(random, LENGTH(sources))];
}

void sweep_wrong_offset(parprim_plan *plan, unsigned flags, segmented_call *call, const char *name)
{
    enum { PARTS = SWEPT_SEGMENTS };
    struct array offsets = {0}, items = {0};
    uint32_t *in = array_put(&items, NULL, 2 * PARTS * sizeof *in, 0);
    array_resize(&offsets, index_bytes(flags), PARTS + 1);
    for (size_t count = 0; count <= PARTS; count += PARTS) {
        for (size_t at = 0; at <= PARTS; at += scaled(1, 15)) {
            tap_label("flags 0x%x, count %zu, offset %zu", flags, count, at);
            for (size_t s = 0; s <= PARTS; s++)
                set_item(offsets.items, offsets.item_bytes, s, (count ? s : 0) + (s == at ? 2 : 0));
            const parprim_status status =
                call(plan, in + PARTS, in, array_send(&offsets, 0), count, PARTS, case_stream());
            check_data_fault(case_backend(), status, name, "offsets", __FILE__, __LINE__);
        }
        EXPECT_GUARDS(&items);
    }
}
