/* Group-by against the serial reference. */
#include "tests/group/trial.h"
#include "tests/support/inputs.h"

/* A short call takes another of a GPU's three methods under each of these. */
static const char *const settings[] = {NULL, "cramped", "direct"};
enum { SETTINGS = LENGTH(settings) };

/* U32 keys, with a sum of integers and one of floats. */
static struct trial plain_trial(size_t count, size_t keys, enum pattern pattern, uint64_t seed)
{
    return (struct trial){.key_types = {PARPRIM_U32},
                          .aggregates = {{PARPRIM_I64, PARPRIM_I32, PARPRIM_SUM},
                                         {PARPRIM_F32, PARPRIM_F32, PARPRIM_SUM}},
                          .key_columns = 1,
                          .value_columns = 2,
                          .count = count,
                          .keys = keys,
                          .pattern = pattern,
                          .seed = seed};
}

static bool is_offered(const struct type *out, const struct type *in, size_t op)
{
    if (out != in)
        return op == PARPRIM_SUM &&
               (can_widen(out, in) || (is_float(in) && out->id == PARPRIM_F64));
    return takes_op(in, op) && !(is_float(in) && op == PARPRIM_PRODUCT);
}

enum { COMBINATIONS = TYPE_COUNT * TYPE_COUNT * OP_COUNT };

static size_t list_aggregates(parprim_aggregate *list)
{
    size_t length = 0;
    for (size_t i = 0; i < COMBINATIONS; i++) {
        const struct type *out = &types[i / OP_COUNT % TYPE_COUNT],
                          *in = &types[i / OP_COUNT / TYPE_COUNT];
        if (is_offered(out, in, i % OP_COUNT))
            list[length++] = (parprim_aggregate){out->id, in->id, (parprim_op)(i % OP_COUNT)};
    }
    return length;
}

/* Zipf's law gives hot groups, cold ones and lone rows at once. */
TEST("every aggregate", ON_BOTH)
{
    parprim_aggregate list[COMBINATIONS];
    const size_t length = list_aggregates(list), count = sized(backend, 8009, 3001, 401);
    struct trial_arrays arrays = {0};
    for (size_t first = 0; first < length; first += PARPRIM_GROUP_MAX_VALUE_COLUMNS)
        for (size_t variant = 0; variant < sized(backend, 2 * (size_t)SETTINGS, 2, SETTINGS);
             variant++) {
            struct trial trial = plain_trial(count, count / 2, BY_ZIPF, first + variant + 1);
            trial.value_columns = lesser(length - first, PARPRIM_GROUP_MAX_VALUE_COLUMNS);
            memcpy(trial.aggregates, list + first, trial.value_columns * sizeof *list);
            trial.key_types[0] = variant < SETTINGS ? PARPRIM_U32 : PARPRIM_I64;
            trial.setting = settings[variant % SETTINGS];
            trial.has_specials = variant % 2;
            run_trial(&arrays, &trial);
        }
}

TEST("every type of key", ON_BOTH)
{
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < (size_t)SETTINGS * KEY_TYPE_COUNT; i++) {
        struct trial trial = plain_trial(sized(backend, 8009, 1009, 301), 3000, BY_ZIPF, i);
        trial.key_types[0] = (parprim_type)(i / SETTINGS);
        trial.setting = settings[i % SETTINGS];
        run_trial(&arrays, &trial);
    }
}

TEST("counts round the sizes of strips and tiles", ON_BOTH)
{
    static const size_t counts[] = {0, 1, 2, 31, 32, 33, 255, 256, 257, 1023, 1025, 8192, 8193};
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < SETTINGS * scaled(LENGTH(counts), 9); i++) {
        struct trial trial = plain_trial(counts[i / SETTINGS], counts[i / SETTINGS] + 1, EVENLY, i);
        trial.setting = settings[i % SETTINGS];
        run_trial(&arrays, &trial);
        trial.spare_rows = 700;
        run_trial(&arrays, &trial);
    }
}

TEST("patterns of keys, from one to all distinct", ON_BOTH)
{
    const size_t count = sized(backend, 300007, 40009, 601);
    const size_t keys[] = {1, 6, 1000, count / 10, count};
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < PATTERNS * LENGTH(keys); i += sized(backend, 1, 2, 3)) {
        struct trial trial =
            plain_trial(count, keys[i % LENGTH(keys)], (enum pattern)(i / LENGTH(keys)), i);
        trial.value_columns = 1 + i % 2;
        trial.limit = i % 3 ? ANY_GROUPS : EXACT_GROUPS;
        run_trial(&arrays, &trial);
    }
}

/* With so little shared memory, the first has more groups than 1024 buckets hold. */
TEST("two levels of buckets, and full tiles", ON_GPU | NOT_QUICK)
{
    struct trial_arrays arrays = {0};
    struct trial trial = plain_trial(5000011, 4500007, IN_TURN, 2);
    trial.is_portable = true;
    run_trial(&arrays, &trial);
    trial = plain_trial(2500009, 200003, BY_ZIPF, 5);
    trial.aggregates[0].in_type = PARPRIM_I64;
    run_trial(&arrays, &trial);
}

/* Under this setting, the hash of a wide key leaves out its last word. */
TEST("keys whose hashes collide", ON_BOTH)
{
    static const char *const colliding[] = {"colliding", "colliding, cramped", "colliding, direct"};
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < 4 * (size_t)SETTINGS; i++) {
        const size_t count = i % SETTINGS ? sized(backend, 100003, 5003, 501) : scaled(5003, 501);
        struct trial trial = plain_trial(count, i % 4 < 2 ? 20 : 5000, EVENLY, i);
        trial.key_types[0] = i % 2 ? PARPRIM_U128 : PARPRIM_I64;
        trial.key_types[1] = PARPRIM_F32;
        trial.key_columns = i % 2 ? 1 : 2;
        trial.setting = colliding[i % SETTINGS];
        run_trial(&arrays, &trial);
    }
}

TEST("more groups than planned", ON_BOTH)
{
    const size_t count = sized(backend, 400009, 40009, 801);
    const size_t keys[] = {1, 7, 300, count};
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < SETTINGS * LENGTH(keys) * 2; i += sized(backend, 1, 1, 5)) {
        const size_t some = keys[i / 2 / SETTINGS];
        struct trial trial =
            plain_trial(some == count ? count : count / 50 + some, some, IN_TURN, i);
        trial.limit = i % 2 ? FAR_TOO_FEW : ONE_TOO_FEW;
        trial.setting = settings[i % SETTINGS];
        run_trial(&arrays, &trial);
    }
}

static struct trial random_trial(uint64_t seed, size_t most, const parprim_aggregate *list,
                                 size_t length)
{
    uint64_t random = seed;
    const size_t count = random_size(&random, most);
    struct trial trial = {
        .count = count, .keys = 1 + random_size(&random, 4 * count), .seed = seed};
    trial.pattern = (enum pattern)random_below(&random, PATTERNS);
    trial.limit = (enum limit)random_below(&random, 2);
    trial.omissions = (unsigned)(random_next(&random) % 32);
    trial.flags = (unsigned)random_next(&random) & (PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE);
    trial.spare_rows = random_below(&random, 4) ? 0 : random_size(&random, most);
    trial.has_specials = random_below(&random, 2);
    trial.is_portable = random_below(&random, 3) == 0;
    trial.setting = settings[random_below(&random, SETTINGS)];
    size_t bytes = 0;
    for (size_t c = random_below(&random, PARPRIM_GROUP_MAX_KEY_COLUMNS) + 1; c > 0; c--) {
        const struct type *type = &types[random_below(&random, KEY_TYPE_COUNT)];
        if ((bytes += type->bytes) <= PARPRIM_GROUP_MAX_KEY_BYTES)
            trial.key_types[trial.key_columns++] = type->id;
    }
    trial.value_columns = random_below(&random, PARPRIM_GROUP_MAX_VALUE_COLUMNS + 1);
    for (size_t c = 0; c < trial.value_columns; c++)
        trial.aggregates[c] = list[random_below(&random, length)];
    return trial;
}

TEST("random columns and options", ON_BOTH)
{
    parprim_aggregate list[COMBINATIONS];
    const size_t length = list_aggregates(list);
    struct trial_arrays arrays = {0};
    for (uint64_t seed = 0; seed < sized(backend, 150, 60, 12); seed++) {
        const struct trial trial =
            random_trial(seed, sized(backend, 400000, 20000, 1000), list, length);
        run_trial(&arrays, &trial);
    }
}

TEST("the widest rows", ON_BOTH)
{
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < sized(backend, 5, 2, 2); i++) {
        struct trial trial =
            plain_trial(i < 4 ? sized(backend, 150001, 1501, 301) : scaled(8192, 301),
                        i < 4 ? 900 : 8192, IN_TURN, i);
        trial.key_types[0] = PARPRIM_U128;
        trial.key_types[1] = trial.key_types[2] = trial.key_types[3] =
            i % 2 ? PARPRIM_F32 : PARPRIM_U8;
        trial.key_columns = PARPRIM_GROUP_MAX_KEY_COLUMNS;
        trial.value_columns = PARPRIM_GROUP_MAX_VALUE_COLUMNS;
        for (size_t c = 0; c < trial.value_columns; c++)
            trial.aggregates[c] = (parprim_aggregate){PARPRIM_F64, PARPRIM_F64, PARPRIM_SUM};
        trial.flags = PARPRIM_INDEX_64;
        trial.is_portable = i < 2;
        trial.setting = i == 0 ? "direct" : NULL;
        run_trial(&arrays, &trial);
    }
}

/* The reference gives the same bits. These also pin them, should it change. */
TEST("checksums of float sums and group numbers", ON_BOTH | NOT_QUICK)
{
    static const struct {
        size_t keys;
        uint64_t checksum;
    } rows[] = {{5, 0xb739aabf74b4c1fd}, {100000, 0x1872ca864d7a68f3}};
    struct trial_arrays arrays = {0};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        struct trial trial = plain_trial(270001, rows[i].keys, EVENLY, 2);
        trial.aggregates[0] = (parprim_aggregate){PARPRIM_F64, PARPRIM_F64, PARPRIM_SUM};
        const size_t groups = run_trial(&arrays, &trial);
        uint64_t checksum =
            add_to_checksum(0, &types[PARPRIM_U32], FETCH(&arrays.inverse), trial.count);
        for (size_t c = 0; c < trial.value_columns; c++)
            checksum = add_to_checksum(checksum, &types[trial.aggregates[c].out_type],
                                       FETCH(&arrays.values_out[c]), groups);
        CHECK_EQUAL(checksum, rows[i].checksum);
    }
}
