/* The tridiagonal solver's verdicts: what it accepts is backward stable, and what suits it is
 * accepted. Residuals, and a solver with partial pivoting, in long double decide. */
#include "tests/linear/linear.h"

enum { BELOW, DIAGONAL, ABOVE, RIGHT, INPUTS, ROOM = 140001 };

/* The first SUITABLE must be accepted. */
enum family {
    BY_ROWS,
    BY_COLUMNS,
    DEFINITE,
    POISSON,
    DIFFUSION,
    SCALED,
    SUITABLE,
    CONVECTION = SUITABLE,
    HELMHOLTZ,
    UNSTRUCTURED,
    NEUMANN,
    FAMILIES
};

struct system {
    const struct type *type;
    parprim_plan *plan;
    size_t length;
    uint64_t random;
    long double *items[INPUTS], *x;
    long double *reference[INPUTS]; /* the pivoting solver's rows */
    void *packed;
    struct array device;
};

static struct system system_create(parprim_type type, size_t room)
{
    struct system system = {.type = &types[type],
                            .random = type,
                            .x = case_alloc(room * sizeof(long double)),
                            .packed = case_alloc(8 * room * INPUTS)};
    for (size_t i = 0; i < INPUTS; i++) {
        system.items[i] = case_alloc(room * sizeof(long double));
        system.reference[i] = case_alloc(room * sizeof(long double));
    }
    PLAN(&system.plan, parprim_plan_tridiagonal, type, room, 1, 0);
    return system;
}

static void set_row(struct system *system, size_t i, double below, double diagonal, double above)
{
    system->items[BELOW][i] = i > 0 ? below : 0;
    system->items[DIAGONAL][i] = diagonal;
    system->items[ABOVE][i] = i + 1 < system->length ? above : 0;
    system->items[RIGHT][i] = random_signed(&system->random);
}

/* Rounds the system to its type, solves it in place, and returns whether it was accepted. */
static bool solve(struct system *system)
{
    const struct type *type = system->type;
    const size_t length = system->length, bytes = length * type->bytes;
    for (size_t input = 0, at = 0; input < INPUTS; input++)
        for (size_t i = 0; i < length; i++, at++) {
            set_item(system->packed, type->bytes, at,
                     float_bits(type, (double)system->items[input][i]));
            system->items[input][i] = float_at(type, system->packed, at);
        }
    char *on = array_put(&system->device, system->packed, INPUTS * bytes, 0);
    char *x = on + RIGHT * bytes;
    parprim_status status = parprim_tridiagonal(system->plan, x, on, on + DIAGONAL * bytes,
                                                on + ABOVE * bytes, x, length, 1, case_stream());
    if (status == PARPRIM_OK)
        status = parprim_synchronize(case_context(), case_stream());
    if (status == PARPRIM_ERROR_DATA) {
        CHECK(strstr(parprim_last_error(), "system 0 "));
        return false;
    }
    MUST(status);
    const void *found = FETCH(&system->device);
    for (size_t i = 0; i < length; i++)
        system->x[i] = float_at(type, found, RIGHT * length + i);
    return true;
}

/* The greater, or a NaN if either is. */
static long double worse(long double a, long double b)
{
    return a > b || isnan(a) ? a : b;
}

static long double greatest_unknown(const struct system *system)
{
    long double greatest = 0;
    for (size_t i = 0; i < system->length; i++)
        greatest = worse(greatest, fabsl(system->x[i]));
    return greatest;
}

/* The least relative change to any row's norm that makes x exact, in epsilons. */
static long double backward_error(const struct system *system)
{
    const long double *x = system->x, greatest = greatest_unknown(system);
    long double error = 0;
    for (size_t i = 0; i < system->length; i++) {
        const long double below = system->items[BELOW][i], above = system->items[ABOVE][i];
        const long double diagonal = system->items[DIAGONAL][i], right = system->items[RIGHT][i];
        const long double residual = (i > 0 ? below * x[i - 1] : 0) + diagonal * x[i] +
                                     (i + 1 < system->length ? above * x[i + 1] : 0) - right;
        const long double norm = fabsl(below) + fabsl(diagonal) + fabsl(above);
        if (residual != 0)
            error = worse(error, fabsl(residual) / (norm * greatest + fabsl(right)));
    }
    return error / epsilon_of(system->type);
}

/* The relative distance of x from what Gaussian elimination with partial pivoting gives. */
static long double forward_error(const struct system *system)
{
    enum { PIVOT, NEXT, FILL }; /* a row's items, from the column that is being eliminated on */
    long double *const *upper = system->reference, *const *items = system->items;
    long double held[INPUTS] = {items[DIAGONAL][0], items[ABOVE][0], 0, items[RIGHT][0]};
    for (size_t i = 0; i < system->length; i++) {
        long double next[INPUTS] = {0};
        for (size_t k = 0; k < INPUTS && i + 1 < system->length; k++)
            next[k] = items[k][i + 1];
        const bool swaps = fabsl(next[PIVOT]) > fabsl(held[PIVOT]);
        const long double *top = swaps ? next : held, *other = swaps ? held : next;
        long double rest[INPUTS];
        for (size_t k = 0; k < INPUTS; k++) {
            upper[k][i] = top[k];
            rest[k] = other[k] - other[PIVOT] / top[PIVOT] * top[k];
        }
        held[PIVOT] = rest[NEXT];
        held[NEXT] = rest[FILL];
        held[FILL] = 0;
        held[RIGHT] = rest[RIGHT];
    }
    long double error = 0, after = 0, beyond = 0;
    for (size_t i = system->length; i-- > 0;) {
        const long double x =
            (upper[RIGHT][i] - upper[NEXT][i] * after - upper[FILL][i] * beyond) / upper[PIVOT][i];
        error = worse(error, fabsl(x - system->x[i]));
        beyond = after;
        after = x;
    }
    return error / greatest_unknown(system);
}

/* Twice the limit on growth, as two steps may add to one row. */
static long double tolerance(const struct system *system)
{
    return system->type->bytes == 4 ? 1 << 11 : 1 << 17;
}

static void make_1_4_1(struct system *system, size_t length)
{
    system->length = length;
    for (size_t i = 0; i < length; i++)
        set_row(system, i, 1, 4, 1);
}

/* What eliminating `count` equations 1 4 1 on one side takes from a diagonal item. */
static double taken_by(size_t count)
{
    double taken = 0;
    for (size_t i = 0; i < count; i++)
        taken = 1 / (4 - taken);
    return taken;
}

/* Tries diagonal items that are small, or that leave a small pivot in a run or among the joints. */
static void try_small_pivots(struct system *system, size_t length, size_t at)
{
    static const double smalls[] = {0, 1e-17, 1e-7, 1e-3, 1e-12, 1e-5, 1e-40};
    const double offsets[] = {0, taken_by(at % 8), taken_by(7) + taken_by(7)};
    for (size_t i = 0; i < scaled(LENGTH(smalls), 3) * LENGTH(offsets); i++) {
        const double diagonal = offsets[i % 3] + smalls[i / 3];
        tap_label("%s, diagonal[%zu] of %zu is %g", system->type->name, at, length, diagonal);
        make_1_4_1(system, length);
        system->items[DIAGONAL][at] = diagonal;
        if (!solve(system))
            continue;
        CHECK(backward_error(system) <= tolerance(system));
        if (i % 3 == 0) /* the matrix is well conditioned */
            CHECK(forward_error(system) <= (system->type->bytes == 4 ? 1e-3 : 1e-9));
    }
}

static void try_extremes(struct system *system, size_t length)
{
    const double huge = system->type->bytes == 4 ? 3e38 : 1.7e308;
    const size_t at = length - 5;
    tap_label("%s, extremes among %zu", system->type->name, length);
    make_1_4_1(system, length);
    system->items[DIAGONAL][3] = 0; /* whose pivot is not small */
    CHECK(solve(system));

    system->items[RIGHT][at] = NAN;
    CHECK(!solve(system));

    set_row(system, at, 0, 0.25, 0); /* x overflows */
    system->items[RIGHT][at] = huge;
    CHECK(!solve(system));

    set_row(system, at - 1, 0, 1, -1); /* a pivot overflows */
    set_row(system, at, huge / 2, huge, 0);
    CHECK(!solve(system));
}

TEST("small pivots", ON_BOTH)
{
    static const size_t places[][2] = {{2056, 2048}, {2056, 63},   {2048, 1031}, {2056, 7},
                                       {2056, 71},   {16392, 519}, {16392, 63},  {16392, 16384}};
    for (int is_double = 0; is_double < 2; is_double++) {
        struct system system = system_create(is_double ? PARPRIM_F64 : PARPRIM_F32, 16392);
        for (size_t at = 0; at < 16; at++)
            try_small_pivots(&system, 16, at);
        for (size_t i = 0; i < scaled(LENGTH(places), 2); i++)
            try_small_pivots(&system, places[i][0], places[i][1]);
        try_extremes(&system, 16);
        try_extremes(&system, 2056);
        drop_plan(&system.plan);
    }
}

/* In [-1, 1), with so few bits that sums are exact. */
static double random_coarse(struct system *system)
{
    return (double)random_below(&system->random, 2048) / 1024 - 1;
}

/* From 2^-20 to 2^20. */
static double random_scale(struct system *system)
{
    return (double)((uint64_t)1 << random_below(&system->random, 41)) * 0x1p-20;
}

/* `parameter` is in [0, 1). `carried` ties a row to the one before, and starts as 1. */
static void make_row(struct system *system, enum family family, size_t i, double parameter,
                     double *carried)
{
    const double a = random_coarse(system), b = random_coarse(system), c = random_coarse(system);
    const double before = *carried;
    const bool is_end = i == 0 || i + 1 == system->length;
    switch (family) {
    case DEFINITE: /* L D L', whose `above` make() mirrors */
        *carried = 1 + b / 2;
        set_row(system, i, a * before, *carried + a * a * before, 0);
        break;
    case POISSON:
        if (is_end && parameter < 0.5)
            set_row(system, i, 0, 1, 0);
        else
            set_row(system, i, -1, 2, -1);
        break;
    case DIFFUSION:
    case NEUMANN:
        *carried = 3 + 2 * a;
        set_row(system, i, -before, before + *carried, -*carried);
        if (family == NEUMANN) /* singular */
            system->items[DIAGONAL][i] = -system->items[BELOW][i] - system->items[ABOVE][i];
        break;
    case CONVECTION:
        set_row(system, i, -1 - 30 * parameter, 2, -1 + 30 * parameter);
        break;
    case HELMHOLTZ:
        set_row(system, i, -1, 2 - parameter * parameter * parameter, -1);
        break;
    case UNSTRUCTURED:
        set_row(system, i, a, random_signed(&system->random), c);
        break;
    default:
        set_row(system, i, a, (b < 0 ? -1 : 1) * (fabs(a) + fabs(c) + 0x1p-10), c);
    }
}

static void scale_row_and_unknown(struct system *system, size_t i)
{
    const double row = random_scale(system), column = random_scale(system);
    for (size_t input = 0; input < INPUTS; input++)
        system->items[input][i] *= row;
    system->items[DIAGONAL][i] *= column;
    if (i > 0)
        system->items[ABOVE][i - 1] *= column;
    if (i + 1 < system->length)
        system->items[BELOW][i + 1] *= column;
}

static void make(struct system *system, enum family family, size_t length)
{
    long double *const *items = system->items;
    const double parameter = (random_coarse(system) + 1) / 2;
    double carried = 1;
    system->length = length;
    for (size_t i = 0; i < length; i++)
        make_row(system, family, i, parameter, &carried);
    for (size_t i = 1; i < length && (family == DEFINITE || family == BY_COLUMNS); i++) {
        const long double above = items[ABOVE][i - 1];
        items[ABOVE][i - 1] = items[BELOW][i];
        if (family == BY_COLUMNS)
            items[BELOW][i] = above;
    }
    if (random_below(&system->random, 3) == 0) { /* a point source, or none */
        const size_t source = random_below(&system->random, 2 * length);
        for (size_t i = 0; i < length; i++)
            items[RIGHT][i] = i == source;
    }
    for (size_t i = 0; i < length && family == SCALED; i++)
        scale_row_and_unknown(system, i);
}

/* Returns the verdicts as the digits of a number, which both back ends must match. */
static uint64_t try_family(struct system *system, enum family family, size_t trials)
{
    uint64_t verdicts = 0;
    size_t reported = 0;
    long double worst = 0;
    system->random = family;
    for (size_t trial = 0; trial < trials; trial++) {
        const size_t most = trial % 100 == 99 ? ROOM : (size_t)4 << trial % 11;
        const size_t length = 1 + random_below(&system->random, most);
        tap_label("%s, family %d, trial %zu, length %zu", system->type->name, family, trial,
                  length);
        make(system, family, length);
        const bool is_accepted = solve(system);
        const long double error = is_accepted ? backward_error(system) : 0;
        CHECK(is_accepted || family > CONVECTION);
        CHECK(error <= tolerance(system));
        worst = worse(worst, error);
        reported += !is_accepted;
        verdicts = 3 * verdicts + !is_accepted;
    }
    CHECK(family != HELMHOLTZ || reported <= 1 + trials / 20);
    tap_note("%s, family %d: %zu of %zu reported, and the worst backward error of the rest is "
             "%.0Lf epsilons",
             system->type->name, family, reported, trials, worst);
    return verdicts;
}

TEST("verdicts on random systems", ON_BOTH)
{
    uint64_t checksum = 0;
    for (int is_double = 0; is_double < 2; is_double++) {
        struct system system =
            system_create(is_double ? PARPRIM_F64 : PARPRIM_F32, scaled(ROOM, 4096));
        for (enum family family = 0; family < FAMILIES; family++)
            checksum = scramble(checksum + try_family(&system, family, scaled(200, 11)));
        drop_plan(&system.plan);
    }
    CHECK_EQUAL(checksum, scaled(0x1820164cd1d00411, 0x5e4a18767d8937b7));
}
