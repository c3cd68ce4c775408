/* Reduce by key, against the last output of each run of a serial segmented scan. */
#include "tests/scan/reference.h"
#include "tests/support/rig.h"
#include "tests/support/segments.h"

#include <inttypes.h>

enum { TILE_BYTES = 32 << 10 };

/* The seed decides what a case does not say: alignments, a lent workspace and a count source. */
struct by_key_trial {
    uint64_t random;
    struct array keys_out, out, count_out, keys, in;
    struct array cuts, scanned; /* only on the host */
    parprim_plan *plan;
    const struct type *key;
    struct reduction how;
    unsigned flags;
};

static size_t tile_items(struct reduction how)
{
    return TILE_BYTES / (how.out->bytes == 8 ? 8 : 4);
}

static void plan_with_key(struct by_key_trial *trial, size_t key, struct reduction how,
                          size_t max_count)
{
    trial->key = &types[key];
    trial->how = how;
    trial->flags = random_below(&trial->random, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    trial->flags |= random_below(&trial->random, 2) ? PARPRIM_FINITE_IDENTITY : 0;
    PLAN(&trial->plan, parprim_plan_reduce_by_key, trial->key->id, how.out->id, how.in->id, how.op,
         max_count, trial->flags);
}

static void plan(struct by_key_trial *trial, struct reduction how, size_t max_count)
{
    plan_with_key(trial, random_below(&trial->random, KEY_TYPE_COUNT), how, max_count);
}

static void fill(struct by_key_trial *trial, size_t count, enum lengths lengths)
{
    const struct reduction *how = &trial->how;
    tap_label("%s keys, %s of %s into %s, flags 0x%x, count %zu, lengths %d, seed %" PRIu64,
              trial->key->name, op_names[how->op], how->in->name, how->out->name, trial->flags,
              count, (int)lengths, trial->random);
    uint8_t *cuts = memset(array_resize(&trial->cuts, 1, count + 1), 0, count + 1);
    for (size_t i = 0; i < count; i += segment_length(&trial->random, lengths, count))
        cuts[i] = i > 0;
    fill_scan_input(how->in, how->op, 0, array_resize(&trial->in, how->in->bytes, count), count,
                    random_next(&trial->random));
    fill_run_keys(trial->key, array_resize(&trial->keys, trial->key->bytes, count), cuts, count,
                  &trial->random);
}

/* Returns how many items take part. */
static size_t maybe_lower_count(struct by_key_trial *trial)
{
    if (random_below(&trial->random, 4)) {
        MUST(parprim_plan_set_count_source(trial->plan, NULL));
        return trial->in.count;
    }
    const uint64_t source = random_count_source(&trial->random, trial->in.count);
    set_count_source(trial->plan, source);
    return lesser(source, trial->in.count);
}

static void run(struct by_key_trial *trial)
{
    const size_t count = trial->in.count, key_unit = word_bytes(trial->key);
    uint64_t *random = &trial->random;
    array_resize(&trial->keys_out, trial->key->bytes, count);
    array_resize(&trial->out, trial->how.out->bytes, count);
    void *out = array_poison(&trial->out, random_shift(random, trial->out.item_bytes));
    const void *in = array_send(&trial->in, random_shift(random, trial->in.item_bytes));
    const void *keys = array_send(&trial->keys, random_shift(random, key_unit));
    void *keys_out = array_poison(&trial->keys_out, random_shift(random, key_unit));
    uint64_t *count_out = array_put(&trial->count_out, NULL, sizeof *count_out, 0);
    if (trial->flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend_workspace(trial->plan, *random);
    MUST(parprim_reduce_by_key(trial->plan, keys_out, out, count_out, keys, in, count,
                               case_stream()));
    EXPECT_HOST_COPY(&trial->keys);
    EXPECT_HOST_COPY(&trial->in);
}

static void check(struct by_key_trial *trial)
{
    const size_t live = maybe_lower_count(trial), bytes = trial->how.out->bytes;
    const uint8_t *cuts = trial->cuts.items;
    run(trial);

    const struct segmented_scan scan = {trial->how, trial->flags, .count = live, .end = live,
                                        .cuts = cuts};
    reference_segmented_scan(&scan, array_resize(&trial->scanned, bytes, live), trial->in.items);
    size_t runs = 0;
    for (size_t i = 0; i < live; i++) {
        if (i == 0 || cuts[i])
            copy_item(trial->keys_out.items, runs++, trial->keys.items, i, trial->key->bytes);
        copy_item(trial->out.items, runs - 1, trial->scanned.items, i, bytes);
    }
    EXPECT_LIST(&trial->count_out, uint64_t, runs);
    EXPECT_ITEMS(&trial->keys_out, trial->keys_out.items, trial->key->bytes, runs, NULL);
    EXPECT_VALUES(&trial->out, trial->out.items, trial->how.out, runs, NULL);
}

static void check_new(struct by_key_trial *trial, size_t count, size_t lengths)
{
    fill(trial, count, (enum lengths)(lengths % LENGTHS_COUNT));
    check(trial);
}

TEST("every type and operator", ON_BOTH)
{
    enum { ROUNDS = 4 };
    struct by_key_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * OP_COUNT * ROUNDS; i += scaled(1, 61)) {
        const struct reduction how = reduction_of(i / ROUNDS / OP_COUNT, i / ROUNDS % OP_COUNT);
        const size_t count = i % ROUNDS ? 1100 : tile_items(how) + 1100;
        if (!takes_op(how.in, how.op))
            continue;
        plan(&trial, how, count);
        check_new(&trial, i % 3, TINY);
        check_new(&trial, count, scramble(~i));
    }
}

TEST("widening sums", ON_BOTH)
{
    enum { ROUNDS = 4 };
    struct by_key_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * TYPE_COUNT * ROUNDS; i += scaled(1, 13)) {
        const size_t pair = i / ROUNDS;
        const struct reduction how = {&types[pair / TYPE_COUNT], &types[pair % TYPE_COUNT],
                                      PARPRIM_SUM};
        const size_t count = tile_items(how) + 999;
        if (!can_widen(how.out, how.in))
            continue;
        plan(&trial, how, count);
        check_new(&trial, count, i);
    }
}

TEST("sizes round the powers of two", ON_BOTH)
{
    const size_t most = scaled(1 << 14, 1 << 5);
    struct by_key_trial trial = {0};
    for (size_t i = 0; i < scaled(4, 1); i++) {
        plan(&trial, reduction_of(i % 3 == 1 ? PARPRIM_F64 : PARPRIM_I32, PARPRIM_SUM), most + 1);
        for (size_t power = 1; power <= most; power *= 2)
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&trial, count, count + i);
    }
}

/* Several spans of tiles, and on a GPU more than one look-back takes in. */
TEST("runs from one item to many tiles", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_I32, PARPRIM_F64, PARPRIM_U64, PARPRIM_F32,
                                         PARPRIM_U8};
    struct by_key_trial trial = {0};
    for (size_t lengths = scaled(0, LONG); lengths < scaled(LENGTHS_COUNT, LONG + 1); lengths++) {
        const struct reduction how = reduction_of(kinds[lengths % LENGTH(kinds)],
                                                  lengths == MEDIUM ? PARPRIM_MAX : PARPRIM_SUM);
        const size_t long_tiles = sized(backend, 1100, 67, backend->is_gpu ? 34 : 5);
        const size_t tiles = lengths >= LONG ? long_tiles : sized(backend, 131, 9, 3);
        plan(&trial, how, (tiles + 1) * tile_items(how));
        check_new(&trial, tiles * tile_items(how) + 30 + lengths, lengths);
        check_new(&trial, 2 * tile_items(how), lengths + 3);
    }
}

TEST("every type of key", ON_BOTH)
{
    enum { COUNT = 9001 };
    struct by_key_trial trial = {0};
    for (size_t key = 0; key < KEY_TYPE_COUNT; key += scaled(1, 5)) {
        plan_with_key(&trial, key, reduction_of(PARPRIM_U16, PARPRIM_SUM), COUNT);
        check_new(&trial, COUNT, TINY);
    }
}

TEST("special values", ON_BOTH)
{
    struct by_key_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * 4; i += scaled(1, 13)) {
        const struct reduction how = reduction_of(i / 4, i % 4);
        plan(&trial, how, 500);
        for (size_t count = 1; count <= 500; count = count < 3 ? count + 1 : 12 * count) {
            fill(&trial, count, TINY);
            fill_keys(how.in, SPECIALS, trial.in.items, count, trial.random);
            check(&trial);
        }
    }
}

/* This pins the bits for a release: the library and the reference cannot drift together. */
TEST("float checksums", ON_BOTH)
{
    struct by_key_trial trial = {.random = 5};
    uint64_t checksum = 0;
    for (size_t i = 0; i < 8; i++) {
        const struct reduction how = reduction_of(PARPRIM_F16 + i / 2, i % 2);
        plan(&trial, how, 2 * tile_items(how));
        check_new(&trial, tile_items(how) + 2345, i % 3 ? ZIPF_LENGTHS : LONG);
        checksum = add_to_checksum(checksum, how.out, FETCH(&trial.out), trial.out.count);
    }
    CHECK_EQUAL(checksum, 0x78d944c6088141b0);
}
