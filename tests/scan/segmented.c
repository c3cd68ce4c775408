/* Segmented and widening scans, carries, and reduce by key, against serial references. */
#include "tests/scan/segmented/cases.h"
#include "tests/scan/segmented_trial.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/refusal.h"

#include <math.h>

enum { MODES = 4, TILE_BYTES = 32 << 10 }; /* the flags of the modes are 0 to 3 */

static size_t tile_items(struct reduction how)
{
    return TILE_BYTES / (how.out->bytes == 8 ? 8 : 4);
}

static void plan(struct rig *rig, size_t call, struct reduction how, size_t max_count, size_t mode)
{
    rig_plan(rig, (enum call)call, how, (parprim_type)random_below(&rig->seed, KEY_TYPE_COUNT),
             max_count, (unsigned)(mode % MODES));
}

static void check_new(struct rig *rig, size_t count, size_t lengths)
{
    rig_fill(rig, count, (enum lengths)(lengths % LENGTHS_COUNT));
    rig_check(rig);
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < TYPE_COUNT * OP_COUNT * CALL_COUNT * MODES; i += scaled(1, 61)) {
        const size_t operation = i / MODES / CALL_COUNT;
        const struct reduction how = reduction_of(operation / OP_COUNT, operation % OP_COUNT);
        const size_t count = scramble(i) % MODES ? 1100 : tile_items(how) + 1100;
        if (!takes_op(how.in, how.op))
            continue;
        plan(&rig, i / MODES % CALL_COUNT, how, count, i);
        check_new(&rig, i % 3, TINY);
        check_new(&rig, count, scramble(~i));
    }
    rig_unplan(&rig);
}

static void test_widening(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < TYPE_COUNT * TYPE_COUNT * MODES; i += scaled(1, 13)) {
        const size_t pair = i / MODES;
        const struct reduction how = {&types[pair / TYPE_COUNT], &types[pair % TYPE_COUNT],
                                      PARPRIM_SUM};
        const size_t count = tile_items(how) + 999;
        if (!can_widen(how.out, how.in))
            continue;
        plan(&rig, PLAIN, how, count, i);
        check_new(&rig, count, ONE_HUGE);
        plan(&rig, REDUCE_BY_KEY, how, count, 0);
        check_new(&rig, count, i);
    }
    rig_unplan(&rig);
}

static void test_sizes(const struct backend *backend)
{
    const size_t most = scaled(1 << 14, 1 << 5);
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < CALL_COUNT * MODES; i += scaled(1, 5)) {
        plan(&rig, i / MODES, reduction_of(i % 3 ? PARPRIM_I32 : PARPRIM_F64, PARPRIM_SUM),
             most + 1, i);
        for (size_t power = 1; power <= most; power *= 2)
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&rig, count, count + i);
    }
    rig_unplan(&rig);
}

/* Several spans of tiles, and on a GPU more than one look back takes in. */
static void test_lengths(const struct backend *backend)
{
    static const parprim_type kinds[] = {PARPRIM_I32, PARPRIM_F64, PARPRIM_U64, PARPRIM_F32,
                                         PARPRIM_U8};
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < CALL_COUNT * LENGTHS_COUNT; i += scaled(1, 17)) {
        const struct reduction how =
            reduction_of(kinds[i % LENGTH(kinds)], i % 7 == 4 ? PARPRIM_MAX : PARPRIM_SUM);
        const size_t lengths = i % LENGTHS_COUNT;
        const size_t long_tiles = sized(backend, 1100, 67, backend->is_gpu ? 34 : 5);
        const size_t tiles = lengths >= LONG ? long_tiles : sized(backend, 131, 9, 3);
        plan(&rig, i / LENGTHS_COUNT, how, (tiles + 1) * tile_items(how), scramble(i));
        check_new(&rig, tiles * tile_items(how) + i, lengths);
        check_new(&rig, 2 * tile_items(how), lengths + 3);
    }
    rig_unplan(&rig);
}

static void test_keys(const struct backend *backend)
{
    enum { COUNT = 9001 };
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < 2 * KEY_TYPE_COUNT; i += scaled(1, 5)) {
        rig_plan(&rig, i % 2 ? BY_KEY : REDUCE_BY_KEY, reduction_of(PARPRIM_U16, PARPRIM_SUM),
                 (parprim_type)(i / 2), COUNT, 0);
        check_new(&rig, COUNT, TINY);
    }
    rig_unplan(&rig);
}

static void test_specials(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < TYPE_COUNT * 4 * CALL_COUNT; i += scaled(1, 13)) {
        const struct reduction how = reduction_of(i / CALL_COUNT / 4, i / CALL_COUNT % 4);
        plan(&rig, i % CALL_COUNT, how, 500, scramble(i));
        for (size_t count = 1; count <= 500; count = count < 3 ? count + 1 : 12 * count) {
            rig_fill(&rig, count, TINY);
            fill_keys(how.in, SPECIALS, rig.packed_in.items, rig.scan.count, rig.seed);
            rig_check(&rig);
        }
    }
    rig_unplan(&rig);
}

/* Each offset in turn passes the one after it, or the count. */
static void test_one_wrong_offset(const struct backend *backend)
{
    enum { PARTS = 300 };
    struct buffer offsets = buffer_create(backend, "offsets");
    struct array items = array_create(backend, 2 * PARTS * sizeof(uint32_t));
    uint32_t *in = array_put(&items, NULL, 2 * PARTS * sizeof(uint32_t), 0);
    for (size_t variant = 0; variant < 4; variant++) {
        const size_t bytes = variant & 1 ? 8 : 4, count = variant & 2 ? PARTS : 0;
        parprim_plan *sums = NULL;
        MUST(parprim_plan_scan_segments(backend->context, &sums, PARPRIM_U32, PARPRIM_SUM, PARTS,
                                        PARTS, bytes == 8 ? PARPRIM_INDEX_64 : 0));
        buffer_resize(&offsets, bytes, PARTS + 1);
        for (size_t at = 0; at <= PARTS; at += scaled(1, 15)) {
            tap_label("variant %zu, offset %zu", variant, at);
            for (size_t s = 0; s <= PARTS; s++)
                set_item(offsets.items, bytes, s, (count ? s : 0) + (s == at ? 2 : 0));
            DATA_FAULT(backend,
                       parprim_scan_segments(sums, in + PARTS, in, buffer_send(&offsets, 0), count,
                                             PARTS, backend->stream),
                       "offsets");
        }
        array_get(&items, "in and out");
        MUST(parprim_plan_destroy(sums));
    }
}

static void test_wrong_offsets(const struct backend *backend)
{
    enum { COUNT = 17001 };
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < scaled(2 * TYPE_COUNT, 2); i++) {
        plan(&rig, SEGMENTS, reduction_of(i % TYPE_COUNT, PARPRIM_SUM), COUNT, i);
        rig.wrong_offsets = true;
        check_new(&rig, COUNT, i);
        rig.wrong_offsets = false;
        check_new(&rig, COUNT, i);
    }
    rig_unplan(&rig);
}

/* The items are positive, so a serial loop would be off by a hundred roundings or more. The
 * device's outputs have just been found equal to those that are measured here. */
static void test_accuracy(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < 2; i++) {
        const struct type *type = &types[PARPRIM_F32 + i];
        plan(&rig, ROWS, reduction_of(type->id, PARPRIM_SUM), 0, 0);
        rig_fill(&rig, scaled(300007, 9001), ONE_HUGE);
        void *in = rig.packed_in.items;
        for (size_t j = 0; j < rig.scan.count; j++)
            set_item(in, type->bytes, j, get_item(in, type->bytes, j) & ~type->sign);
        rig_check(&rig);
        long double exact = 0;
        long double worst = 0;
        for (size_t j = 0; j < rig.scan.count; j++) {
            exact += float_value(type, get_item(in, type->bytes, j));
            const long double error =
                float_value(type, get_item(rig.packed_out.items, type->bytes, j)) / exact - 1;
            worst = fabsl(error) > worst || isnan(error) ? fabsl(error) : worst;
        }
        /* Valgrind's long double is a double. */
        CHECK(worst * (long double)((uint64_t)1 << type->fraction) < (i ? scaled(10, 1000) : 10));
    }
    rig_unplan(&rig);
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
static void test_checksums(const struct backend *backend)
{
    static const uint64_t known[CALL_COUNT] = {0xa1874aaaeca506ed, 0x0694ca7d2c25e4fb,
                                               0xd370ff5ccd1de8f8, 0xb4777a435ea11814,
                                               0x662269c6b96728a8, 0xef3c446e7a881d19};
    for (size_t call = 0; call < CALL_COUNT; call += scaled(1, CALL_COUNT - 1)) {
        struct rig rig = rig_create(backend);
        uint64_t checksum = 0;
        rig.seed = call;
        for (size_t i = 0; i < 8; i++) {
            const struct reduction how = reduction_of(PARPRIM_F16 + i / 2, i % 2);
            plan(&rig, call, how, 2 * tile_items(how), i / 2 + call);
            check_new(&rig, tile_items(how) + 2345, i % 3 ? ZIPF_LENGTHS : LONG);
            const void *out = array_get(&rig.out.array, "out");
            checksum = add_to_checksum(checksum, how.out, out, rig.out.count);
        }
        CHECK_EQUAL(checksum, known[call]);
        rig_unplan(&rig);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"known results", test_known, ON_BOTH},
        {"finite identities", test_finite_identity, ON_BOTH},
        {"pieces chain through one carry", test_chaining, ON_BOTH},
        {"every call, type, operator and mode", test_matrix, ON_BOTH},
        {"widening sums", test_widening, ON_BOTH},
        {"sizes round the powers of two", test_sizes, ON_BOTH},
        {"segments from one item to many tiles", test_lengths, ON_BOTH},
        {"every type of key", test_keys, ON_BOTH},
        {"special values", test_specials, ON_BOTH},
        {"wrong offsets", test_wrong_offsets, ON_BOTH},
        {"one wrong offset", test_one_wrong_offset, ON_BOTH},
        {"float sums are accurate", test_accuracy, ON_BOTH},
        {"float checksums", test_checksums, ON_BOTH},
        {"refusals of planners", test_planner_refusals, ON_BOTH},
        {"refusals of calls and setters", test_call_refusals, ON_BOTH},
        {"counts past 2^32", test_huge, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
