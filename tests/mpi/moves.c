/* Sort and exchange: their results, and the bytes that they send. */
#include "tests/mpi/cases.h"
#include "tests/mpi/traffic.h"
#include "tests/support/inputs.h"
#include "tests/support/reference.h"

#include <stdlib.h>

enum { WIDEST = 16 };

struct rig {
    const struct backend *backend;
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

static struct rig create_rig(const struct backend *backend, size_t most)
{
    const size_t bytes = ranks * most * WIDEST;
    return (struct rig){.backend = backend,
                        .most = most,
                        .keys_in = array_create(backend, bytes),
                        .values_in = array_create(backend, bytes),
                        .keys_out = array_create(backend, bytes),
                        .values_out = array_create(backend, bytes),
                        .count_out = array_create(backend, sizeof(uint64_t)),
                        .keys = case_alloc(bytes),
                        .values = case_alloc(bytes),
                        .expected = case_alloc(bytes),
                        .sources = case_alloc(ranks * most * sizeof(size_t))};
}

typedef parprim_status planner_fn(parprim_context *, parprim_mpi_plan **, MPI_Comm, parprim_type,
                                  size_t, size_t, unsigned);

static void replan(struct rig *rig, planner_fn *planner, parprim_type key, size_t value_bytes,
                   unsigned flags)
{
    MUST(parprim_mpi_plan_destroy(rig->plan));
    rig->key = &types[key];
    rig->value_bytes = value_bytes;
    rig->flags = flags;
    MUST(planner(rig->backend->context, &rig->plan, MPI_COMM_WORLD, key, value_bytes,
                 rig->most + this_rank, flags));
}

static void next_input(struct rig *rig, enum distribution distribution, enum layout layout)
{
    rig->division = divide(layout, rig->most, ++rig->seed);
    tap_label("%s with %zu bytes, flags %u, %s, layout %d, seed %zu", rig->key->name,
              rig->value_bytes, rig->flags, distribution_names[distribution], layout,
              (size_t)rig->seed);
    fill_keys(rig->key, distribution, rig->keys, rig->division.total, rig->seed);
    fill_values(rig->value_bytes, rig->values, rig->division.total);
    reset_byte_counts();
}

static void expect_gathered(struct rig *rig, struct array *array, const char *name,
                            const void *whole, size_t bytes, const size_t *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        copy_item(rig->expected, i, whole, sources[i], bytes);
    if (bytes > 0)
        array_expect(array, name, rig->expected, bytes, count, NULL);
}

static bool is_own(const struct rig *rig, size_t position)
{
    return position - rig->division.first < rig->division.count;
}

static void check_sort_traffic(const struct rig *rig)
{
    size_t leaving = 0;
    for (size_t place = 0; place < rig->division.total; place++)
        leaving += is_own(rig, rig->sources[place]) && !is_own(rig, place);
    CHECK_EQUAL(traffic.message_bytes, leaving * (rig->key->bytes + rig->value_bytes));
    /* The bound of doc/mpi.md, which has no term for the count. */
    CHECK(traffic.collective_bytes <= ranks * (240 * rig->key->bytes + 32));
}

static void sort_once(struct rig *rig, enum distribution distribution, enum layout layout)
{
    next_input(rig, distribution, layout);
    const struct division *division = &rig->division;
    const size_t key_bytes = rig->key->bytes, value_bytes = rig->value_bytes;
    const struct order order = {rig->key, rig->flags & PARPRIM_DESCENDING, .total = !value_bytes};
    reference_argsort(&order, rig->sources, rig->keys, 0, division->total);

    const bool in_place = rig->seed % 3 == 0;
    void *keys = put_piece(&rig->keys_in, rig->keys, key_bytes, division);
    void *values = put_piece(&rig->values_in, rig->values, value_bytes, division);
    MUST(parprim_mpi_sort(
        rig->plan, in_place ? keys : put_piece(&rig->keys_out, NULL, key_bytes, division),
        in_place ? values : put_piece(&rig->values_out, NULL, value_bytes, division), keys, values,
        division->count, rig->backend->stream));

    check_sort_traffic(rig);
    const size_t *sources = rig->sources + division->first;
    expect_gathered(rig, in_place ? &rig->keys_in : &rig->keys_out, "keys_out", rig->keys,
                    key_bytes, sources, division->count);
    expect_gathered(rig, in_place ? &rig->values_in : &rig->values_out, "values_out", rig->values,
                    value_bytes, sources, division->count);
    if (!in_place)
        array_expect_untouched(&rig->keys_in, "keys_in", rig->keys + division->first * key_bytes);
}

static void finish(struct rig *rig)
{
    MUST(parprim_mpi_plan_destroy(rig->plan));
    conclude();
}

void test_sort(const struct backend *backend)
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
    struct rig rig = create_rig(backend, scaled(5000, 300));
    for (size_t i = 0; i < scaled(LENGTH(kinds), 4); i++) {
        replan(&rig, parprim_mpi_plan_sort, kinds[i].key, kinds[i].value_bytes, kinds[i].flags);
        sort_once(&rig, SPECIALS, RAGGED);
        sort_once(&rig, UNIFORM, EVEN);
        sort_once(&rig, i % 2 ? FEW_DISTINCT : LAST_BITS, GAPS);
        for (enum layout layout = 0; layout < LAYOUTS && i == 0; layout++) {
            sort_once(&rig, ALL_EQUAL, layout);
            sort_once(&rig, REVERSED, layout);
        }
    }
    finish(&rig);
}

/* Lists the items that are this rank's, and returns their number. */
static size_t find_owned(struct rig *rig)
{
    const size_t total = rig->division.total;
    uint32_t *owners = case_alloc(total * sizeof *owners);
    parprim_context *host = NULL;
    parprim_plan *hash = NULL;
    MUST(parprim_context_create(&host, PARPRIM_DEVICE_HOST));
    MUST(parprim_plan_hash(host, &hash, rig->key->id, total, 0));
    MUST(parprim_hash(hash, owners, rig->keys, 0, total, ranks, NULL));
    MUST(parprim_plan_destroy(hash));
    MUST(parprim_context_destroy(host));
    size_t owned = 0;
    for (size_t i = 0; i < total; i++)
        if (owners[i] == this_rank)
            rig->sources[owned++] = i;
    return owned;
}

/* Gives the outputs room for `thirds` of what the rank owns, and never more than all items. */
static void exchange_once(struct rig *rig, enum distribution distribution, enum layout layout,
                          size_t thirds)
{
    next_input(rig, distribution, layout);
    const size_t key_bytes = rig->key->bytes, value_bytes = rig->value_bytes;
    const uint64_t owned = find_owned(rig);
    const struct division room = {.count = thirds > 3 ? rig->division.total : owned * thirds / 3};
    MUST(parprim_mpi_exchange(rig->plan, put_piece(&rig->keys_out, NULL, key_bytes, &room),
                              put_piece(&rig->values_out, NULL, value_bytes, &room),
                              array_put(&rig->count_out, NULL, sizeof owned, 0),
                              put_piece(&rig->keys_in, rig->keys, key_bytes, &rig->division),
                              put_piece(&rig->values_in, rig->values, value_bytes, &rig->division),
                              rig->division.count, room.count, rig->backend->stream));

    const size_t written = lesser(owned, room.count);
    array_expect(&rig->count_out, "count_out", &owned, sizeof owned, 1, NULL);
    expect_gathered(rig, &rig->keys_out, "keys_out", rig->keys, key_bytes, rig->sources, written);
    expect_gathered(rig, &rig->values_out, "values_out", rig->values, value_bytes, rig->sources,
                    written);
}

void test_exchange(const struct backend *backend)
{
    struct rig rig = create_rig(backend, scaled(5000, 300));
    replan(&rig, parprim_mpi_plan_exchange, PARPRIM_U32, 5, 0);
    for (enum layout layout = 0; layout < LAYOUTS; layout++)
        exchange_once(&rig, UNIFORM, layout, 3);
    exchange_once(&rig, ALL_EQUAL, EVEN, 3);
    exchange_once(&rig, UNIFORM, RAGGED, 0);
    exchange_once(&rig, UNIFORM, EVEN, (this_rank + 2) % 5);
    replan(&rig, parprim_mpi_plan_exchange, PARPRIM_I64, 0, 0);
    exchange_once(&rig, ZIPF, RAGGED, 4);
    finish(&rig);
}

/* Chunks that cut items in two, and that only one rank asks for. */
void test_chunks(const struct backend *backend)
{
    enum { CHUNK_BYTES = 1001 };
    struct rig rig = create_rig(backend, 1500);
    if (this_rank == 0)
        setenv("PARPRIM_MPI_CHUNK_BYTES", "1001", 1);
    for (size_t staged_ranks = 0; staged_ranks <= 2; staged_ranks++) {
        const bool staged = this_rank % 2 < staged_ranks; /* none, every other, or all */
        setenv("PARPRIM_MPI_STAGED", staged ? "1" : "0", 1);
        replan(&rig, parprim_mpi_plan_sort, PARPRIM_U32, 8, 0);
        const char *description = "";
        MUST(parprim_mpi_plan_describe(rig.plan, &description));
        tap_note("%s", description);
        const char *usual = backend->is_gpu ? getenv("PARPRIM_TEST_MPI_PATH") : "direct";
        const char *expected = staged ? "staged" : usual;
        CHECK(!expected || strstr(description, expected));

        sort_once(&rig, UNIFORM, EVEN);
        CHECK_EQUAL(traffic.longest_message, ranks > 1 ? CHUNK_BYTES : 0);
        sort_once(&rig, REVERSED, RAGGED);
        replan(&rig, parprim_mpi_plan_exchange, PARPRIM_U64, 4, 0);
        exchange_once(&rig, ZIPF, GAPS, 3);
        CHECK(traffic.longest_message <= CHUNK_BYTES);
    }
    unsetenv("PARPRIM_MPI_CHUNK_BYTES");
    unsetenv("PARPRIM_MPI_STAGED");
    finish(&rig);
}
