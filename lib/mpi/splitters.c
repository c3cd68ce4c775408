/* Exact splitters, by counting alone.
 *
 * A key's code is its place among all possible keys, in the plan's order. A rank's splitter is the
 * greatest code with no more keys before it than the lower ranks are to hold. Each round settles
 * one more digit of every splitter: all ranks search their keys for each value of that digit, and
 * add up what they find. Keys that tie with a splitter are then dealt in rank order, which is
 * stable. */
#include "lib/mpi/splitters.h"

#include "lib/items/codes.h"

#include <string.h>

/* Every digit but 0 is tried. */
enum { DIGIT_BITS = 4, TRIALS = (1 << DIGIT_BITS) - 1, WORD_BITS = 64 };

struct code {
    uint64_t words[2]; /* the low one first */
};

struct splitter {
    struct code code;   /* the digits still to come are 0 */
    uint64_t target;    /* how many items the lower ranks are to hold */
    uint64_t before;    /* how many keys of all ranks come before `code` */
    uint64_t low, high; /* this rank's keys with the digits so far */
};

/* The plan's notes, with a query for each trial of each splitter. */
struct tables {
    size_t queries;
    struct splitter *splitters;
    uint64_t *own, *all; /* how many keys come before each query, here and on all ranks */
    char *keys;
};

static struct tables tables_of(const parprim_mpi_plan *plan)
{
    struct tables tables = {.queries = plan->ranks * TRIALS, .splitters = plan->notes};
    tables.own = (uint64_t *)(tables.splitters + plan->ranks);
    tables.all = tables.own + tables.queries;
    tables.keys = (char *)(tables.all + tables.queries);
    return tables;
}

/* Floats without values are in a total order, which a search by value cannot follow. As unsigned
 * integers they form two runs, in either direction: the first descends and the second ascends. */
static bool has_two_runs(const parprim_mpi_plan *plan)
{
    return pp_mpi_type(plan->request.in)->infinity && plan->request.value_bytes == 0;
}

static bool is_descending(const parprim_mpi_plan *plan)
{
    return plan->request.flags & PARPRIM_DESCENDING;
}

static uint64_t sign_bit(const struct pp_mpi_type *type)
{
    return (uint64_t)1 << (pp_min(8 * type->bytes, WORD_BITS) - 1);
}

/* One run has the floats from -0 to -infinity, and the other the rest. */
static bool is_in_second_run(const parprim_mpi_plan *plan, const void *key)
{
    const struct pp_mpi_type *type = pp_mpi_type(plan->request.in);
    uint64_t bits = 0;
    memcpy(&bits, key, type->bytes);
    return (bits - sign_bit(type) <= type->infinity) == is_descending(plan);
}

void pp_mpi_prepare_splitters(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    parprim_context *context = plan->request.context;
    const struct pp_mpi_type *type = pp_mpi_type(plan->request.in);
    const size_t queries = plan->ranks * TRIALS;
    const unsigned flags = PARPRIM_EXTERNAL_WORKSPACE | PARPRIM_INDEX_64;
    parprim_plan **inner = plan->inner;
    if (has_two_runs(plan)) {
        PP_MPI_LOCAL(call, parprim_plan_search(context, &inner[PP_MPI_SEARCHER], type->as_bits,
                                               queries, flags | PARPRIM_DESCENDING));
        PP_MPI_LOCAL(call, parprim_plan_search(context, &inner[PP_MPI_SECOND_RUN_SEARCHER],
                                               type->as_bits, queries, flags));
    } else {
        PP_MPI_LOCAL(call, parprim_plan_search(context, &inner[PP_MPI_SEARCHER], plan->request.in,
                                               queries, flags | plan->request.flags));
    }
    pp_mpi_reserve(plan, PP_MPI_QUERIES, queries * type->bytes);
    pp_mpi_reserve(plan, PP_MPI_BOUNDS, queries * sizeof(uint64_t));
    plan->notes_bytes =
        plan->ranks * sizeof(struct splitter) + queries * (2 * sizeof(uint64_t) + type->bytes);
}

static void write_key(const parprim_mpi_plan *plan, void *key, struct code code)
{
    const struct pp_mpi_type *type = pp_mpi_type(plan->request.in);
    if (is_descending(plan))
        code = (struct code){{2 * sign_bit(type) - 1 - code.words[0], ~code.words[1]}};
    if (type->is_signed_integer)
        code.words[0] ^= sign_bit(type);
    if (type->infinity)
        code.words[0] = pp_decode_float(type->bytes, (struct pp_order){.infinity = type->infinity},
                                        code.words[0]);
    memcpy(key, code.words, type->bytes); /* little-endian, as is every CUDA platform */
}

static struct code with_digit(struct code code, size_t shift, uint64_t digit)
{
    code.words[shift / WORD_BITS] |= digit << shift % WORD_BITS;
    return code;
}

/* This rank's sorted keys. */
struct runs {
    const void *keys;
    size_t count, first_run;
};

static size_t measure_first_run(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                                const void *keys, size_t count)
{
    const size_t bytes = pp_mpi_item_bytes(plan);
    char *probe = tables_of(plan).keys;
    size_t low = has_two_runs(plan) ? 0 : count, high = count;
    while (low < high && pp_mpi_ok(call)) {
        const size_t middle = low + (high - low) / 2;
        pp_mpi_copy(call, plan, probe, pp_mpi_at(keys, middle * bytes), bytes);
        pp_mpi_wait(call, plan);
        if (is_in_second_run(plan, probe))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void search(struct pp_mpi_call *call, const parprim_mpi_plan *plan, int searcher,
                   uint64_t *bounds, const void *keys, size_t count)
{
    const size_t queries = tables_of(plan).queries;
    void *found = pp_mpi_part(plan, PP_MPI_BOUNDS);
    PP_MPI_LOCAL(call,
                 parprim_search(plan->inner[searcher], found, pp_mpi_part(plan, PP_MPI_QUERIES),
                                keys, queries, count, call->stream));
    pp_mpi_copy(call, plan, bounds, found, queries * sizeof *bounds);
}

/* Fills `own` and `all` for the trials of the digit at `shift`. */
static void count_trials(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                         const struct runs *runs, size_t shift)
{
    const struct tables tables = tables_of(plan);
    const size_t bytes = pp_mpi_item_bytes(plan);
    for (size_t i = 0; i < tables.queries; i++)
        write_key(plan, tables.keys + i * bytes,
                  with_digit(tables.splitters[i / TRIALS].code, shift, i % TRIALS + 1));
    pp_mpi_copy(call, plan, pp_mpi_part(plan, PP_MPI_QUERIES), tables.keys, tables.queries * bytes);

    uint64_t *in_second_run = tables.all;
    search(call, plan, PP_MPI_SEARCHER, tables.own, runs->keys, runs->first_run);
    if (has_two_runs(plan))
        search(call, plan, PP_MPI_SECOND_RUN_SEARCHER, in_second_run,
               pp_mpi_at(runs->keys, runs->first_run * bytes), runs->count - runs->first_run);
    pp_mpi_wait(call, plan);
    for (size_t i = 0; i < tables.queries; i++)
        if (!pp_mpi_ok(call))
            tables.own[i] = 0;
        else if (has_two_runs(plan) && is_in_second_run(plan, tables.keys + i * bytes))
            tables.own[i] = runs->first_run + in_second_run[i];

    pp_mpi_note_code(call, MPI_Allreduce(tables.own, tables.all, (int)tables.queries, MPI_UINT64_T,
                                         MPI_SUM, plan->comm));
}

static void choose_digit(struct splitter *splitter, size_t shift, const uint64_t *own,
                         const uint64_t *all)
{
    size_t digit = 0;
    for (; digit < TRIALS && all[digit] <= splitter->target; digit++) {
        splitter->before = all[digit];
        splitter->low = own[digit];
    }
    if (digit < TRIALS)
        splitter->high = own[digit];
    splitter->code = with_digit(splitter->code, shift, digit);
}

/* The same on all ranks, as it rests only on what they share. */
static bool all_on_target(const struct splitter *splitters, size_t ranks)
{
    for (size_t rank = 0; rank < ranks; rank++)
        if (splitters[rank].before != splitters[rank].target)
            return false;
    return true;
}

static void set_targets(struct pp_mpi_call *call, const parprim_mpi_plan *plan, uint64_t count)
{
    const struct tables tables = tables_of(plan);
    pp_mpi_note_code(
        call, MPI_Allgather(&count, 1, MPI_UINT64_T, tables.all, 1, MPI_UINT64_T, plan->comm));
    uint64_t target = 0;
    for (size_t rank = 0; rank < plan->ranks; rank++) {
        tables.splitters[rank] = (struct splitter){.target = target, .high = count};
        target += tables.all[rank];
    }
}

static void deal_ties(struct pp_mpi_call *call, const parprim_mpi_plan *plan, size_t count)
{
    const struct tables tables = tables_of(plan);
    for (size_t rank = 0; rank < plan->ranks; rank++)
        tables.own[rank] = tables.splitters[rank].high - tables.splitters[rank].low;
    pp_mpi_note_code(call, MPI_Scan(tables.own, tables.all, (int)plan->ranks, MPI_UINT64_T, MPI_SUM,
                                    plan->comm));
    for (size_t rank = 0; rank < plan->ranks; rank++) {
        const struct splitter *splitter = &tables.splitters[rank];
        const uint64_t wanted = splitter->target - splitter->before;
        const uint64_t on_lower_ranks = tables.all[rank] - tables.own[rank];
        plan->route.cuts[rank] =
            splitter->low + pp_clamp(wanted, on_lower_ranks, tables.all[rank]) - on_lower_ranks;
    }
    plan->route.cuts[plan->ranks] = count;
}

void pp_mpi_find_cuts(struct pp_mpi_call *call, const parprim_mpi_plan *plan, const void *sorted,
                      size_t count)
{
    const struct tables tables = tables_of(plan);
    set_targets(call, plan, count);
    const struct runs runs = {sorted, count, measure_first_run(call, plan, sorted, count)};
    size_t shift = 8 * pp_mpi_item_bytes(plan);
    while (shift > 0 && !all_on_target(tables.splitters, plan->ranks)) {
        shift -= DIGIT_BITS;
        count_trials(call, plan, &runs, shift);
        for (size_t rank = 0; rank < plan->ranks; rank++)
            choose_digit(&tables.splitters[rank], shift, tables.own + rank * TRIALS,
                         tables.all + rank * TRIALS);
    }
    deal_ties(call, plan, count);
}
