/* Sort and exchange: their results, and the bytes that they send. */
#include "tests/mpi/traffic.h"
#include "tests/mpi/world.h"
#include "tests/sort/reference.h"

#include <stdlib.h>

enum { WIDEST = 16 };

struct move_trial {
    size_t most;
    struct array keys_in, values_in, keys_out, values_out, count_out;
    char *keys, *values, *expected;
    size_t *sources; /* of this rank's output, among the items of all */
    uint64_t seed;

    const struct type *key;
    size_t value_bytes;
    unsigned flags;
    parprim_mpi_plan *plan;
    struct division division;
};

static struct move_trial make_trial(size_t most)
{
    const size_t bytes = ranks * most * WIDEST;
    return (struct move_trial){.most = most,
                               .keys = case_alloc(bytes),
                               .values = case_alloc(bytes),
                               .expected = case_alloc(bytes),
                               .sources = case_alloc(ranks * most * sizeof(size_t))};
}

typedef parprim_status planner_fn(parprim_context *, parprim_mpi_plan **, MPI_Comm, parprim_type,
                                  size_t, size_t, unsigned);

static void replan(struct move_trial *trial, planner_fn *planner, parprim_type key,
                   size_t value_bytes, unsigned flags)
{
    MUST(parprim_mpi_plan_destroy(trial->plan));
    trial->key = &types[key];
    trial->value_bytes = value_bytes;
    trial->flags = flags;
    MUST(planner(case_context(), &trial->plan, MPI_COMM_WORLD, key, value_bytes,
                 trial->most + this_rank, flags));
}

static void next_input(struct move_trial *trial, enum distribution distribution, enum layout layout)
{
    trial->division = divide(layout, trial->most, ++trial->seed);
    tap_label("%s with %zu bytes, flags %u, %s, layout %d, seed %zu", trial->key->name,
              trial->value_bytes, trial->flags, distribution_names[distribution], layout,
              (size_t)trial->seed);
    fill_keys(trial->key, distribution, trial->keys, trial->division.total, trial->seed);
    fill_values(trial->value_bytes, trial->values, trial->division.total);
    reset_byte_counts();
}

static void expect_gathered(struct move_trial *trial, struct array *array, const char *name,
                            const void *whole, size_t bytes, const size_t *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        copy_item(trial->expected, i, whole, sources[i], bytes);
    if (bytes > 0)
        array_expect_items(name, array, trial->expected, bytes, count, NULL);
}

static bool is_own(const struct move_trial *trial, size_t position)
{
    return position - trial->division.first < trial->division.count;
}

static void check_sort_traffic(const struct move_trial *trial)
{
    size_t leaving = 0;
    for (size_t place = 0; place < trial->division.total; place++)
        leaving += is_own(trial, trial->sources[place]) && !is_own(trial, place);
    CHECK_EQUAL(traffic.message_bytes, leaving * (trial->key->bytes + trial->value_bytes));
    /* The bound of doc/mpi.md, which has no term for the count. */
    CHECK(traffic.collective_bytes <= ranks * (240 * trial->key->bytes + 32));
}

static void sort_once(struct move_trial *trial, enum distribution distribution, enum layout layout)
{
    next_input(trial, distribution, layout);
    const struct division *division = &trial->division;
    const size_t key_bytes = trial->key->bytes, value_bytes = trial->value_bytes;
    const struct order order = {trial->key, trial->flags & PARPRIM_DESCENDING,
                                .total = !value_bytes};
    reference_argsort(&order, trial->sources, trial->keys, 0, division->total);

    const bool in_place = trial->seed % 3 == 0;
    void *keys = put_piece(&trial->keys_in, trial->keys, key_bytes, division);
    void *values = put_piece(&trial->values_in, trial->values, value_bytes, division);
    MUST(parprim_mpi_sort(
        trial->plan, in_place ? keys : put_piece(&trial->keys_out, NULL, key_bytes, division),
        in_place ? values : put_piece(&trial->values_out, NULL, value_bytes, division), keys,
        values, division->count, case_stream()));

    check_sort_traffic(trial);
    const size_t *sources = trial->sources + division->first;
    expect_gathered(trial, in_place ? &trial->keys_in : &trial->keys_out, "keys_out", trial->keys,
                    key_bytes, sources, division->count);
    expect_gathered(trial, in_place ? &trial->values_in : &trial->values_out, "values_out",
                    trial->values, value_bytes, sources, division->count);
    if (!in_place)
        EXPECT_UNTOUCHED(&trial->keys_in, trial->keys + division->first * key_bytes);
}

static void finish(struct move_trial *trial)
{
    MUST(parprim_mpi_plan_destroy(trial->plan));
    conclude();
}

TEST("sort sends only the items that change rank", ON_BOTH)
{
    static const struct {
        parprim_type key;
        unsigned value_bytes, flags;
    } kinds[] = {
        {PARPRIM_I32, 4, 0},
        {PARPRIM_F32, 0, 0},
        {PARPRIM_F16, 0, PARPRIM_DESCENDING},
        {PARPRIM_BF16, 12, 0},
        {PARPRIM_F32, 8, PARPRIM_DESCENDING},
        {PARPRIM_F64, 0, PARPRIM_DESCENDING},
        {PARPRIM_U8, 3, PARPRIM_DESCENDING},
        {PARPRIM_I16, 0, PARPRIM_DESCENDING},
        {PARPRIM_U64, 8, 0},
        {PARPRIM_U128, 4, PARPRIM_DESCENDING},
    };
    struct move_trial trial = make_trial(scaled(5000, 300));
    for (size_t i = 0; i < scaled(LENGTH(kinds), 4); i++) {
        replan(&trial, parprim_mpi_plan_sort, kinds[i].key, kinds[i].value_bytes, kinds[i].flags);
        sort_once(&trial, SPECIALS, RAGGED);
        sort_once(&trial, UNIFORM, EVEN);
        sort_once(&trial, i % 2 ? FEW_DISTINCT : LAST_BITS, GAPS);
        for (enum layout layout = 0; layout < LAYOUTS && i == 0; layout++) {
            sort_once(&trial, ALL_EQUAL, layout);
            sort_once(&trial, REVERSED, layout);
        }
    }
    finish(&trial);
}

/* Lists the items that are this rank's, and returns their number. */
static size_t find_owned(struct move_trial *trial)
{
    const size_t total = trial->division.total;
    uint32_t *owners = case_alloc(total * sizeof *owners);
    parprim_context *host = NULL;
    parprim_plan *hash = NULL;
    MUST(parprim_context_create(&host, PARPRIM_DEVICE_HOST));
    MUST(parprim_plan_hash(host, &hash, trial->key->id, total, 0));
    MUST(parprim_hash(hash, owners, trial->keys, 0, total, ranks, NULL));
    MUST(parprim_plan_destroy(hash));
    MUST(parprim_context_destroy(host));
    size_t owned = 0;
    for (size_t i = 0; i < total; i++)
        if (owners[i] == this_rank)
            trial->sources[owned++] = i;
    return owned;
}

/* Gives the outputs room for `thirds` of what the rank owns, and never more than all items. */
static void exchange_once(struct move_trial *trial, enum distribution distribution,
                          enum layout layout, size_t thirds)
{
    next_input(trial, distribution, layout);
    const size_t key_bytes = trial->key->bytes, value_bytes = trial->value_bytes;
    const uint64_t owned = find_owned(trial);
    const struct division room = {.count = thirds > 3 ? trial->division.total : owned * thirds / 3};
    MUST(parprim_mpi_exchange(
        trial->plan, put_piece(&trial->keys_out, NULL, key_bytes, &room),
        put_piece(&trial->values_out, NULL, value_bytes, &room),
        array_put(&trial->count_out, NULL, sizeof owned, 0),
        put_piece(&trial->keys_in, trial->keys, key_bytes, &trial->division),
        put_piece(&trial->values_in, trial->values, value_bytes, &trial->division),
        trial->division.count, room.count, case_stream()));

    const size_t written = lesser(owned, room.count);
    EXPECT_ITEMS(&trial->count_out, &owned, sizeof owned, 1, NULL);
    expect_gathered(trial, &trial->keys_out, "keys_out", trial->keys, key_bytes, trial->sources,
                    written);
    expect_gathered(trial, &trial->values_out, "values_out", trial->values, value_bytes,
                    trial->sources, written);
}

TEST("exchange", ON_BOTH)
{
    struct move_trial trial = make_trial(scaled(5000, 300));
    replan(&trial, parprim_mpi_plan_exchange, PARPRIM_U32, 5, 0);
    for (enum layout layout = 0; layout < LAYOUTS; layout++)
        exchange_once(&trial, UNIFORM, layout, 3);
    exchange_once(&trial, ALL_EQUAL, EVEN, 3);
    exchange_once(&trial, UNIFORM, RAGGED, 0);
    exchange_once(&trial, UNIFORM, EVEN, (this_rank + 2) % 5);
    replan(&trial, parprim_mpi_plan_exchange, PARPRIM_I64, 0, 0);
    exchange_once(&trial, ZIPF, RAGGED, 4);
    finish(&trial);
}

/* Chunks that cut items in two, and that only one rank asks for. */
TEST("small chunks, direct and staged", ON_BOTH)
{
    enum { CHUNK_BYTES = 1001 };
    struct move_trial trial = make_trial(1500);
    if (this_rank == 0)
        setenv("PARPRIM_MPI_CHUNK_BYTES", "1001", 1);
    for (size_t staged_ranks = 0; staged_ranks <= 2; staged_ranks++) {
        const bool staged = this_rank % 2 < staged_ranks; /* none, every other, or all */
        setenv("PARPRIM_MPI_STAGED", staged ? "1" : "0", 1);
        replan(&trial, parprim_mpi_plan_sort, PARPRIM_U32, 8, 0);
        const char *description = "";
        MUST(parprim_mpi_plan_describe(trial.plan, &description));
        tap_note("%s", description);
        const char *usual = backend->is_gpu ? getenv("PARPRIM_TEST_MPI_PATH") : "direct";
        const char *expected = staged ? "staged" : usual;
        CHECK(!expected || strstr(description, expected));

        sort_once(&trial, UNIFORM, EVEN);
        CHECK_EQUAL(traffic.longest_message, ranks > 1 ? CHUNK_BYTES : 0);
        sort_once(&trial, REVERSED, RAGGED);
        replan(&trial, parprim_mpi_plan_exchange, PARPRIM_U64, 4, 0);
        exchange_once(&trial, ZIPF, GAPS, 3);
        CHECK(traffic.longest_message <= CHUNK_BYTES);
    }
    unsetenv("PARPRIM_MPI_CHUNK_BYTES");
    unsetenv("PARPRIM_MPI_STAGED");
    finish(&trial);
}
