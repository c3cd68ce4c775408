/* Segmented and widening scans and carries, against serial references. */
#include "tests/scan/segmented_trial.h"

#include <math.h>

enum { MODES = 4, TILE_BYTES = 32 << 10 }; /* the flags of the modes are 0 to 3 */

static size_t tile_items(struct reduction how)
{
    return TILE_BYTES / (how.out->bytes == 8 ? 8 : 4);
}

static void plan(struct segmented_trial *trial, size_t call, struct reduction how, size_t max_count,
                 size_t mode)
{
    segmented_plan(trial, (enum call)call, how,
                   (parprim_type)random_below(&trial->seed, KEY_TYPE_COUNT), max_count,
                   (unsigned)(mode % MODES));
}

static void check_new(struct segmented_trial *trial, size_t count, size_t lengths)
{
    segmented_fill(trial, count, (enum lengths)(lengths % LENGTHS_COUNT));
    segmented_check(trial);
}

TEST("every call, type, operator and mode", ON_BOTH)
{
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * OP_COUNT * CALL_COUNT * MODES; i += scaled(1, 61)) {
        const size_t operation = i / MODES / CALL_COUNT;
        const struct reduction how = reduction_of(operation / OP_COUNT, operation % OP_COUNT);
        const size_t count = scramble(i) % MODES ? 1100 : tile_items(how) + 1100;
        if (!takes_op(how.in, how.op))
            continue;
        plan(&trial, i / MODES % CALL_COUNT, how, count, i);
        check_new(&trial, i % 3, TINY);
        check_new(&trial, count, scramble(~i));
    }
}

TEST("widening sums", ON_BOTH)
{
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * TYPE_COUNT * MODES; i += scaled(1, 13)) {
        const size_t pair = i / MODES;
        const struct reduction how = {&types[pair / TYPE_COUNT], &types[pair % TYPE_COUNT],
                                      PARPRIM_SUM};
        const size_t count = tile_items(how) + 999;
        if (!can_widen(how.out, how.in))
            continue;
        plan(&trial, PLAIN, how, count, i);
        check_new(&trial, count, ONE_HUGE);
    }
}

TEST("sizes round the powers of two", ON_BOTH)
{
    const size_t most = scaled(1 << 14, 1 << 5);
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < CALL_COUNT * MODES; i += scaled(1, 5)) {
        plan(&trial, i / MODES, reduction_of(i % 3 ? PARPRIM_I32 : PARPRIM_F64, PARPRIM_SUM),
             most + 1, i);
        for (size_t power = 1; power <= most; power *= 2)
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&trial, count, count + i);
    }
}

/* Several spans of tiles, and on a GPU more than one look back takes in. */
TEST("segments from one item to many tiles", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_I32, PARPRIM_F64, PARPRIM_U64, PARPRIM_F32,
                                         PARPRIM_U8};
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < CALL_COUNT * LENGTHS_COUNT; i += scaled(1, 17)) {
        const struct reduction how =
            reduction_of(kinds[i % LENGTH(kinds)], i % 7 == 4 ? PARPRIM_MAX : PARPRIM_SUM);
        const size_t lengths = i % LENGTHS_COUNT;
        const size_t long_tiles = sized(backend, 1100, 67, backend->is_gpu ? 34 : 5);
        const size_t tiles = lengths >= LONG ? long_tiles : sized(backend, 131, 9, 3);
        plan(&trial, i / LENGTHS_COUNT, how, (tiles + 1) * tile_items(how), scramble(i));
        check_new(&trial, tiles * tile_items(how) + i, lengths);
        check_new(&trial, 2 * tile_items(how), lengths + 3);
    }
}

TEST("every type of key", ON_BOTH)
{
    enum { COUNT = 9001 };
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < KEY_TYPE_COUNT; i += scaled(1, 5)) {
        segmented_plan(&trial, BY_KEY, reduction_of(PARPRIM_U16, PARPRIM_SUM), (parprim_type)i,
                       COUNT, 0);
        check_new(&trial, COUNT, TINY);
    }
}

TEST("special values", ON_BOTH)
{
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * 4 * CALL_COUNT; i += scaled(1, 13)) {
        const struct reduction how = reduction_of(i / CALL_COUNT / 4, i / CALL_COUNT % 4);
        plan(&trial, i % CALL_COUNT, how, 500, scramble(i));
        for (size_t count = 1; count <= 500; count = count < 3 ? count + 1 : 12 * count) {
            segmented_fill(&trial, count, TINY);
            fill_keys(how.in, SPECIALS, trial.packed_in.items, trial.scan.count, trial.seed);
            segmented_check(&trial);
        }
    }
}

TEST("wrong offsets", ON_BOTH)
{
    enum { COUNT = 17001 };
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < scaled(2 * TYPE_COUNT, 2); i++) {
        plan(&trial, SEGMENTS, reduction_of(i % TYPE_COUNT, PARPRIM_SUM), COUNT, i);
        trial.wrong_offsets = true;
        check_new(&trial, COUNT, i);
        trial.wrong_offsets = false;
        check_new(&trial, COUNT, i);
    }
}

/* The items are positive, so a serial loop would be off by a hundred roundings or more. The
 * device's outputs have just been found equal to those that are measured here. */
TEST("float sums are accurate", ON_BOTH)
{
    struct segmented_trial trial = {0};
    for (size_t i = 0; i < 2; i++) {
        const struct type *type = &types[PARPRIM_F32 + i];
        plan(&trial, ROWS, reduction_of(type->id, PARPRIM_SUM), 0, 0);
        segmented_fill(&trial, scaled(300007, 9001), ONE_HUGE);
        void *in = trial.packed_in.items;
        for (size_t j = 0; j < trial.scan.count; j++)
            set_item(in, type->bytes, j, get_item(in, type->bytes, j) & ~type->sign);
        segmented_check(&trial);
        long double exact = 0;
        long double worst = 0;
        for (size_t j = 0; j < trial.scan.count; j++) {
            exact += float_value(type, get_item(in, type->bytes, j));
            const long double error =
                float_value(type, get_item(trial.packed_out.items, type->bytes, j)) / exact - 1;
            worst = fabsl(error) > worst || isnan(error) ? fabsl(error) : worst;
        }
        /* Valgrind's long double is a double. */
        CHECK(worst * (long double)((uint64_t)1 << type->fraction) < (i ? scaled(10, 1000) : 10));
    }
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
TEST("float checksums", ON_BOTH)
{
    static const uint64_t known[CALL_COUNT] = {0xdc8b250b6b555b90, 0x8e515760faae13b0,
                                               0xd7608e4841ba61d2, 0x58b51cce59d95906,
                                               0xdba2b3130ed19ab0};
    for (size_t call = 0; call < CALL_COUNT; call += scaled(1, CALL_COUNT - 1)) {
        struct segmented_trial trial = {0};
        uint64_t checksum = 0;
        trial.seed = call;
        for (size_t i = 0; i < 8; i++) {
            const struct reduction how = reduction_of(PARPRIM_F16 + i / 2, i % 2);
            plan(&trial, call, how, 2 * tile_items(how), i / 2 + call);
            check_new(&trial, tile_items(how) + 2345, i % 3 ? ZIPF_LENGTHS : LONG);
            const void *out = FETCH(&trial.out);
            checksum = add_to_checksum(checksum, how.out, out, trial.out.count);
        }
        CHECK_EQUAL(checksum, known[call]);
    }
}
