/* Scan and reduce. Float sums and products are checked bit for bit against doc/mpi.md's order. */
#include "tests/mpi/world.h"
#include "tests/reduce/reference.h"
#include "tests/scan/reference.h"

enum { MOST = 3000, WIDEST = 8 };

struct total_trial {
    struct array in, out;
    char *items, *expected;
    uint64_t seed;
};

static struct total_trial make_trial(void)
{
    return (struct total_trial){.items = case_alloc(ranks * MOST * WIDEST),
                                .expected = case_alloc(ranks * MOST * WIDEST)};
}

/* The combined totals of all ranks, or NULL if they have no items. */
static const uint64_t *carry_of(struct total_trial *trial, const struct reduction *how,
                                const struct division *division)
{
    const struct type *wide = reference_accumulator(how->out);
    uint64_t totals[MAX_RANKS] = {0};
    size_t found = 0;
    for (size_t rank = 0; rank < ranks; rank++) {
        const char *in = trial->items + division->begins[rank] * how->in->bytes;
        const size_t count = division->begins[rank + 1] - division->begins[rank];
        if (count == 0)
            continue;
        const uint64_t total =
            wide != how->in && how->op == PARPRIM_PRODUCT
                ? reference_float_scan(how->in, how->op, 0, trial->expected, in, count, NULL)
                : reference_reduce(&(struct reduction){wide, how->in, how->op}, in, count, NULL);
        set_item(totals, wide->bytes, found++, total);
    }
    uint64_t *carry = case_alloc(sizeof *carry);
    *carry = reference_reduce(&(struct reduction){wide, wide, how->op}, totals, found, NULL);
    return found ? carry : NULL;
}

static struct division next_input(struct total_trial *trial, const struct reduction *how,
                                  unsigned flags)
{
    const uint64_t seed = ++trial->seed;
    const struct division division = divide(seed % LAYOUTS, MOST, seed / LAYOUTS);
    tap_label("%s from %s, %s, flags %u, seed %zu", how->out->name, how->in->name,
              op_names[how->op], flags, (size_t)seed);
    fill_scan_input(how->in, how->op, flags, trial->items, division.total, seed);
    return division;
}

static void scan_once(struct total_trial *trial, parprim_mpi_plan *plan,
                      const struct reduction *how, unsigned flags, bool in_place)
{
    const struct division division = next_input(trial, how, flags);
    const size_t bytes = how->in->bytes, first = division.first * bytes;
    if (op_rounds(how->in, how->op)) {
        uint64_t carry = 0;
        for (size_t step = 0, done = 0; step < ranks; step++) {
            const size_t *ends =
                &division.begins[flags & PARPRIM_BACKWARD ? ranks - 1 - step : step];
            if (ends[1] > ends[0])
                carry = reference_float_scan(
                    how->in, how->op, flags, trial->expected + ends[0] * bytes,
                    trial->items + ends[0] * bytes, ends[1] - ends[0], done++ ? &carry : NULL);
        }
    } else {
        reference_scan(how->in, how->op, flags, trial->expected, trial->items, division.total);
    }
    void *in = put_piece(&trial->in, trial->items, bytes, &division);
    void *out = in_place ? in : put_piece(&trial->out, NULL, bytes, &division);
    MUST(parprim_mpi_scan(plan, out, in, division.count, case_stream()));
    EXPECT_VALUES(in_place ? &trial->in : &trial->out, trial->expected + first, how->in,
                  division.count, NULL);
}

static void try_scan(struct total_trial *trial, const struct reduction *how)
{
    const unsigned flags = (how->in->id + how->op) % 4; /* exclusive, backward, both or neither */
    parprim_mpi_plan *plan = NULL;
    MUST(parprim_mpi_plan_scan(case_context(), &plan, MPI_COMM_WORLD, how->in->id, how->op, MOST,
                               flags));
    for (int run = 0; run < (op_rounds(how->in, how->op) ? LAYOUTS + 1 : 2); run++)
        scan_once(trial, plan, how, flags, run % 2);
    MUST(parprim_mpi_plan_destroy(plan));
}

static void try_reduce(struct total_trial *trial, const struct reduction *how)
{
    parprim_mpi_plan *plan = NULL;
    MUST(parprim_mpi_plan_reduce(case_context(), &plan, MPI_COMM_WORLD, how->out->id, how->in->id,
                                 how->op, MOST, 0));
    for (int run = 0; run < (op_rounds(how->in, how->op) ? LAYOUTS + 1 : 2); run++) {
        const struct division division = next_input(trial, how, 0);
        const uint64_t expected =
            op_rounds(how->in, how->op)
                ? reference_reduce(how, trial->items, 0, carry_of(trial, how, &division))
                : reference_reduce(how, trial->items, division.total, NULL);
        const void *in = put_piece(&trial->in, trial->items, how->in->bytes, &division);
        void *out = array_put(&trial->out, NULL, how->out->bytes, 0);
        MUST(parprim_mpi_reduce(plan, out, in, division.count, case_stream()));
        EXPECT_VALUES(&trial->out, &expected, how->out, 1, NULL);
    }
    MUST(parprim_mpi_plan_destroy(plan));
}

/* Floats take every operator, as their paths differ. Integers take turns. */
static void try_types(struct total_trial *trial,
                      void (*attempt)(struct total_trial *, const struct reduction *))
{
    for (size_t id = 0; id < TYPE_COUNT; id++) {
        const struct type *type = &types[id];
        const size_t step = is_float(type) ? scaled(1, 4) : scaled(4, OP_COUNT);
        const size_t ops = is_float(type) ? PARPRIM_MAX + 1 : OP_COUNT;
        for (size_t op = (id + 1) % step; op < ops; op += step)
            attempt(trial, &(struct reduction){type, type, (parprim_op)op});
    }
}

TEST("scan", ON_BOTH)
{
    struct total_trial trial = make_trial();
    try_types(&trial, try_scan);
    conclude();
}

TEST("reduce", ON_BOTH)
{
    static const parprim_type widened[][2] = {{PARPRIM_I64, PARPRIM_I8},
                                              {PARPRIM_U32, PARPRIM_U16},
                                              {PARPRIM_F32, PARPRIM_BF16},
                                              {PARPRIM_F64, PARPRIM_F32}};
    struct total_trial trial = make_trial();
    try_types(&trial, try_reduce);
    for (size_t i = 0; i < LENGTH(widened); i++)
        try_reduce(&trial,
                   &(struct reduction){&types[widened[i][0]], &types[widened[i][1]], PARPRIM_SUM});
    conclude();
}

TEST("only a lack of items on all ranks gives a finite identity", ON_BOTH)
{
    const struct type *type = &types[PARPRIM_F16];
    const uint16_t infinite = (uint16_t)type->infinity, finite = infinite - 1;
    struct total_trial trial = make_trial();
    parprim_mpi_plan *reduce = NULL, *scan = NULL;
    MUST(parprim_mpi_plan_reduce(backend->context, &reduce, MPI_COMM_WORLD, type->id, type->id,
                                 PARPRIM_MIN, 1, PARPRIM_FINITE_IDENTITY));
    MUST(parprim_mpi_plan_scan(backend->context, &scan, MPI_COMM_WORLD, type->id, PARPRIM_MIN, 1,
                               PARPRIM_FINITE_IDENTITY | PARPRIM_EXCLUSIVE));
    const void *in = array_put(&trial.in, &infinite, type->bytes, 0);
    void *out = array_put(&trial.out, NULL, type->bytes, 0);
    const size_t count = this_rank >= ranks / 2;

    MUST(parprim_mpi_scan(scan, out, in, count, backend->stream));
    EXPECT_ITEMS(&trial.out, this_rank == ranks / 2 ? &finite : &infinite, type->bytes, count,
                 NULL);
    MUST(parprim_mpi_reduce(reduce, out, NULL, 0, backend->stream));
    EXPECT_ITEMS(&trial.out, &finite, type->bytes, 1, NULL);
    MUST(parprim_mpi_reduce(reduce, out, in, count, backend->stream));
    EXPECT_ITEMS(&trial.out, &infinite, type->bytes, 1, NULL);
    MUST(parprim_mpi_plan_destroy(reduce));
    MUST(parprim_mpi_plan_destroy(scan));
    conclude();
}

/* The other cases' arrays lie well within larger blocks. */
TEST("arrays that are a whole block of one byte", ON_BOTH)
{
    parprim_mpi_plan *reduce = NULL;
    void *in = NULL, *out = NULL;
    MUST(parprim_alloc(backend->context, &in, 1, PARPRIM_MEMORY_PINNED));
    MUST(parprim_alloc(backend->context, &out, 1, PARPRIM_MEMORY_PINNED));
    *(uint8_t *)in = 1;
    MUST(parprim_mpi_plan_reduce(backend->context, &reduce, MPI_COMM_WORLD, PARPRIM_U8, PARPRIM_U8,
                                 PARPRIM_SUM, 1, 0));
    MUST(parprim_mpi_reduce(reduce, out, in, 1, backend->stream));
    CHECK_EQUAL(*(uint8_t *)out, ranks);
    MUST(parprim_mpi_plan_destroy(reduce));
    conclude();
}
