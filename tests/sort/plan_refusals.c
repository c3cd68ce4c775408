/* What the planners of the sort family refuse, and that they take what lies just within. */
#include "tests/sort/planners.h"

#include <limits.h>

#define TWO_TO(power) ((size_t)1 << (power))

/* The workspace is external, so that a plan for any count costs no memory. */
static const struct request usual = {PARPRIM_U64, 8, 100, 4, 5, 3, 6, PARPRIM_EXTERNAL_WORKSPACE};

struct trial {
    parprim_context *context;
    enum planner_id id;
    struct request request;
};

static void fails(struct trial trial, parprim_status expected, const char *word, int line)
{
    parprim_plan *plan = (parprim_plan *)&trial; /* a refusal must clear it */
    check_failure(make_plan(trial.id, trial.context, &plan, trial.request), expected,
                  planners[trial.id].name, word, __FILE__, line);
    CHECK(plan == NULL);
}

static void succeeds(struct trial trial, int line)
{
    parprim_plan *plan = NULL;
    tap_must(make_plan(trial.id, trial.context, &plan, trial.request), __FILE__, line,
             planners[trial.id].name);
    MUST(parprim_plan_destroy(plan));
}

#define REFUSES(trial, word) fails(trial, PARPRIM_ERROR_ARGUMENT, word, __LINE__)
#define ACCEPTS(trial) succeeds(trial, __LINE__)

static struct trial trial_of(const struct backend *backend, enum planner_id id)
{
    return (struct trial){backend->context, id, usual};
}

TEST("NULL handles", ON_BOTH)
{
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        REFUSES(((struct trial){NULL, id, usual}), "context");
        check_failure(make_plan(id, backend->context, NULL, usual), PARPRIM_ERROR_ARGUMENT,
                      planners[id].name, "plan", __FILE__, __LINE__);
    }
}

TEST("key types", ON_BOTH)
{
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        struct trial trial = trial_of(backend, id);
        for (int key = -1; planners[id].key && key <= PARPRIM_U128 + 1; key++) {
            trial.request.key = (parprim_type)key;
            if (key < 0 || key > PARPRIM_U128)
                REFUSES(trial, "key");
            else if (id == SORT_BITS && key >= PARPRIM_F16 && key <= PARPRIM_F64)
                fails(trial, PARPRIM_ERROR_UNSUPPORTED, "key", __LINE__);
            else
                ACCEPTS(trial);
        }
    }
}

TEST("flags", ON_BOTH)
{
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        struct trial trial = trial_of(backend, id);
        for (unsigned flag = 1; flag; flag *= 2) {
            trial.request.flags = flag;
            if (flag & (planners[id].flags | PARPRIM_EXTERNAL_WORKSPACE))
                ACCEPTS(trial);
            else
                REFUSES(trial, "flags");
        }
    }
}

TEST("widths of values and items", ON_BOTH)
{
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        const char *name = planners[id].width;
        struct trial trial = trial_of(backend, id);
        if (!name)
            continue;
        trial.request.width = 0;
        if (planners[id].key)
            ACCEPTS(trial);
        else
            REFUSES(trial, name);
        trial.request.width = SIZE_MAX;
        REFUSES(trial, name);
        trial.request.width = TWO_TO(30) + 1;
        REFUSES(trial, name);
        trial.request.width = TWO_TO(30);
        ACCEPTS(trial);
        trial.request.max_count = TWO_TO(34); /* so the bytes wrap to 0 */
        trial.request.flags |= planners[id].flags & PARPRIM_INDEX_64;
        REFUSES(trial, name);
    }
}

TEST("counts", ON_BOTH)
{
    static const size_t too_many[] = {SIZE_MAX / 8, SIZE_MAX / 8 + 1, SIZE_MAX};
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        for (size_t i = 0; i < LENGTH(too_many); i++) {
            struct trial trial = trial_of(backend, id);
            trial.request.max_count = too_many[i];
            REFUSES(trial, planners[id].max_count);
            trial.request.max_count = 0;
            ACCEPTS(trial);
            trial.request.max_runs = too_many[i];
            if (planners[id].max_runs)
                REFUSES(trial, planners[id].max_runs);
        }
    }
}

TEST("rows times their length", ON_BOTH)
{
    for (enum planner_id id = SORT_ROWS; id <= TOP_K; id++) {
        struct trial trial = trial_of(backend, id);
        trial.request.max_count = trial.request.max_runs = TWO_TO(32); /* the product wraps to 0 */
        REFUSES(trial, "max_length");
        REFUSES(trial, "max_rows");
        trial.request.max_runs = 0;
        ACCEPTS(trial);
    }
}

TEST("numbers of buckets", ON_BOTH)
{
    struct trial trial = trial_of(backend, MULTISPLIT);
    trial.request.max_runs = 0;
    REFUSES(trial, "max_buckets");
    trial.request.max_runs = 1;
    ACCEPTS(trial);
    trial.request.max_runs = TWO_TO(32);
    ACCEPTS(trial);
    trial.request.max_runs++;
    REFUSES(trial, "max_buckets");
}

static struct trial with_bits(struct trial trial, unsigned begin_bit, unsigned end_bit)
{
    trial.request.begin_bit = begin_bit;
    trial.request.end_bit = end_bit;
    return trial;
}

static void try_bit_ranges(struct trial trial, parprim_type key, unsigned bits)
{
    trial.request.key = key;
    ACCEPTS(with_bits(trial, 0, 1));
    ACCEPTS(with_bits(trial, bits - 1, bits));
    REFUSES(with_bits(trial, bits - 1, bits + 1), "end_bit");
    REFUSES(with_bits(trial, UINT_MAX - 1, UINT_MAX), "end_bit");
    REFUSES(with_bits(trial, 0, 0), "begin_bit");
    REFUSES(with_bits(trial, bits, bits), "begin_bit");
    REFUSES(with_bits(trial, 5, 4), "begin_bit");
    REFUSES(with_bits(trial, UINT_MAX, 1), "begin_bit");
}

TEST("ranges of bits", ON_BOTH)
{
    static const parprim_type keys[] = {PARPRIM_I8, PARPRIM_U16, PARPRIM_I32, PARPRIM_U64,
                                        PARPRIM_U128};
    const struct trial sort = trial_of(backend, SORT_BITS);
    const struct trial split = trial_of(backend, MULTISPLIT_BITS);
    for (size_t i = 0; i < LENGTH(keys); i++) {
        try_bit_ranges(sort, keys[i], 8U << i);
        try_bit_ranges(split, keys[i], 8U << i);
    }
    ACCEPTS(with_bits(sort, 0, 64));
    ACCEPTS(with_bits(split, 7, 39));
    REFUSES(with_bits(split, 7, 40), "end_bit");
}

TEST("positions that do not fit", ON_BOTH)
{
    for (enum planner_id id = 0; id < PLANNER_COUNT; id++) {
        struct trial trial = trial_of(backend, id);
        if (!(planners[id].flags & PARPRIM_INDICES))
            continue;
        trial.request.flags |= planners[id].flags & (PARPRIM_INDICES | PARPRIM_INDEX_64);
        for (trial.request.width = 0; trial.request.width <= 16; trial.request.width++)
            if (trial.request.width != 4 && trial.request.width != 8)
                REFUSES(trial, "value_bytes");
        trial.request.width = 4;
        trial.request.max_count = TWO_TO(32); /* in each of several rows, where there are rows */
        ACCEPTS(trial);
        trial.request.max_count++;
        REFUSES(trial, "value_bytes");
        trial.request.width = 8;
        ACCEPTS(trial);
    }
}

/* The last offset is the count itself. */
TEST("offsets that do not fit", ON_BOTH)
{
    for (enum planner_id id = MULTISPLIT; id <= MULTISPLIT_BITS; id++) {
        struct trial trial = trial_of(backend, id);
        trial.request.max_count = UINT32_MAX;
        ACCEPTS(trial);
        trial.request.max_count++;
        REFUSES(trial, "max_count");
        REFUSES(trial, "PARPRIM_INDEX_64");
        trial.request.flags |= PARPRIM_INDEX_64;
        ACCEPTS(trial);
    }
}
