/* The tridiagonal solver against Thomas's algorithm in long double. */
#include "tests/linear/linear.h"

enum { BELOW, DIAGONAL, ABOVE, RIGHT, INPUTS };

struct batch {
    size_t room; /* for equations */
    const struct type *type;
    size_t length, systems;
    const char *fault; /* words of the report that is due, if any */
    uint64_t random;
    void *host[INPUTS];
    long double *factors, *expected; /* of one system */
    struct array device[INPUTS], x;
};

static struct batch batch_create(size_t room)
{
    struct batch batch = {.room = room,
                          .factors = case_alloc(room * sizeof(long double)),
                          .expected = case_alloc(room * sizeof(long double))};
    for (size_t i = 0; i < INPUTS; i++)
        batch.host[i] = case_alloc(8 * room);
    return batch;
}

static void set(struct batch *batch, size_t input, size_t index, double value)
{
    set_item(batch->host[input], batch->type->bytes, index, float_bits(batch->type, value));
}

/* Diagonally dominant, with both signs, and NaNs where nothing may be read. */
static void make(struct batch *batch, bool is_double, size_t length, size_t systems)
{
    const struct type *type = &types[is_double ? PARPRIM_F64 : PARPRIM_F32];
    tap_label("%s, %zu systems of %zu", type->name, systems, length);
    batch->type = type;
    batch->length = length;
    batch->systems = systems;
    batch->random = length;
    for (size_t i = 0; i < length * systems; i++) {
        const double below = random_signed(&batch->random);
        const double above = random_signed(&batch->random);
        const double diagonal = fabs(below) + fabs(above) + 0.25;
        set(batch, BELOW, i, below);
        set(batch, DIAGONAL, i, random_next(&batch->random) % 2 ? diagonal : -diagonal);
        set(batch, ABOVE, i, above);
        set(batch, RIGHT, i, random_signed(&batch->random));
    }
    for (size_t first = 0; first < length * systems; first += length) {
        set_item(batch->host[BELOW], type->bytes, first, type->ones);
        set_item(batch->host[ABOVE], type->bytes, first + length - 1, type->ones);
    }
}

/* The second difference, which couples all unknowns strongly. */
static void make_poisson(struct batch *batch, bool is_double, size_t length, size_t systems)
{
    make(batch, is_double, length, systems);
    for (size_t i = 0; i < length * systems; i++) {
        set(batch, BELOW, i, -1);
        set(batch, DIAGONAL, i, 2);
        set(batch, ABOVE, i, -1);
        set(batch, RIGHT, i, 2 + random_signed(&batch->random));
    }
}

/* Returns x, having checked the guards and the inputs. Some calls work in place. */
static const void *solve(struct batch *batch)
{
    const size_t item = batch->type->bytes;
    const size_t bytes = batch->length * batch->systems * item;
    const bool in_place = random_below(&batch->random, 3) == 0;
    void *on[INPUTS];
    for (size_t i = 0; i < INPUTS; i++)
        on[i] = array_put(&batch->device[i], batch->host[i], bytes,
                          random_below(&batch->random, 4) * item);
    void *x = array_put(&batch->x, in_place ? batch->host[RIGHT] : NULL, bytes,
                        random_below(&batch->random, 4) * item);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_tridiagonal, batch->type->id,
         batch->length + random_below(&batch->random, 2), batch->systems,
         PARPRIM_EXTERNAL_WORKSPACE);
    CHECK(lend_workspace(plan, batch->random)->bytes <= 5 * batch->room + 8 * KIB);
    const parprim_status status =
        parprim_tridiagonal(plan, x, on[BELOW], on[DIAGONAL], on[ABOVE], in_place ? x : on[RIGHT],
                            batch->length, batch->systems, case_stream());
    if (batch->fault)
        check_data_fault(case_backend(), status, "parprim_tridiagonal", batch->fault, __FILE__,
                         __LINE__);
    else
        MUST(status);
    drop_plan(&plan);
    for (size_t i = 0; i < INPUTS; i++)
        EXPECT_UNTOUCHED(&batch->device[i], batch->host[i]);
    return FETCH(&batch->x);
}

/* Returns the greatest magnitude in the solution. */
static long double solve_serially(struct batch *batch, size_t first)
{
    const struct type *type = batch->type;
    long double *factors = batch->factors;
    long double *x = batch->expected;
    for (size_t i = 0; i < batch->length; i++) {
        long double pivot = float_at(type, batch->host[DIAGONAL], first + i);
        long double right = float_at(type, batch->host[RIGHT], first + i);
        if (i > 0) {
            const long double below = float_at(type, batch->host[BELOW], first + i);
            pivot -= below * factors[i - 1];
            right -= below * x[i - 1];
        }
        if (i + 1 < batch->length)
            factors[i] = float_at(type, batch->host[ABOVE], first + i) / pivot;
        x[i] = right / pivot;
    }
    long double greatest = fabsl(x[batch->length - 1]);
    for (size_t i = batch->length - 1; i-- > 0;) {
        x[i] -= factors[i] * x[i + 1];
        greatest = fabsl(x[i]) > greatest ? fabsl(x[i]) : greatest;
    }
    return greatest;
}

static const void *check_systems(struct batch *batch, long double condition)
{
    const void *x = solve(batch);
    for (size_t first = 0; first < batch->length * batch->systems; first += batch->length) {
        const long double tolerance =
            condition * epsilon_of(batch->type) * solve_serially(batch, first);
        for (size_t i = 0; i < batch->length; i++) {
            const long double got = float_at(batch->type, x, first + i);
            if (!(fabsl(got - batch->expected[i]) <= tolerance)) {
                tap_fail("x[%zu] is %Lg, not %Lg", first + i, got, batch->expected[i]);
                return x;
            }
        }
    }
    return x;
}

/* That of make()'s matrices is at most this. */
enum { CONDITION = 17 };

TEST("a worked example", ON_BOTH)
{
    static const double inputs[INPUTS][3] = {{0, 1, 1}, {2, 2, 2}, {1, 1, 0}, {4, 8, 8}};
    struct batch batch = batch_create(3);
    for (int is_double = 0; is_double < 2; is_double++) {
        make(&batch, is_double, 3, 1);
        for (size_t i = 0; i < 3 * INPUTS; i++)
            set(&batch, i / 3, i % 3, inputs[i / 3][i % 3]);
        const void *x = solve(&batch);
        for (size_t i = 0; i < 3; i++)
            CHECK(fabsl(float_at(batch.type, x, i) - (i + 1)) <= 8 * epsilon_of(batch.type));
    }
}

TEST("short systems", ON_BOTH)
{
    static const size_t edges[] = {32, 64, 128, 256, 344, 512, 680, 1024, 1536, 2047};
    struct batch batch = batch_create(80 * KIB);
    for (size_t length = 0; length <= 26; length += scaled(1, 3)) {
        make(&batch, length % 2, length + 1, 1);
        check_systems(&batch, CONDITION);
        make(&batch, length % 2 == 0, length + 1, scaled(1000, 140) + length);
        check_systems(&batch, CONDITION);
    }
    for (size_t i = 0; i < 6 * LENGTH(edges); i += scaled(1, 7)) {
        make(&batch, i % 2, edges[i / 6] - 1 + i % 3, scaled(37, 5));
        check_systems(&batch, CONDITION);
    }
}

/* Each factor of 8 past 2048 is one more level. */
TEST("long systems", ON_BOTH)
{
    static const size_t shapes[][2] = {{2049, 3},   {16385, 1},  {2056, 29},  {2880, 1},
                                       {2881, 2},   {16383, 2},  {16384, 3},  {20001, 7},
                                       {131072, 1}, {131073, 2}, {1048583, 1}};
    struct batch batch = batch_create(scaled(MIB + 7, 17 * KIB));
    for (size_t i = 0; i < scaled(2 * LENGTH(shapes) - 1, 4); i++) {
        make(&batch, i % 2, shapes[i / 2][0], shapes[i / 2][1]);
        check_systems(&batch, CONDITION);
    }
}

TEST("Poisson's equation", ON_BOTH)
{
    static const size_t lengths[] = {9, 100, 2048, 2049, 513, 1024, 16385, 140001};
    struct batch batch = batch_create(scaled(280002, 4098));
    for (size_t i = 0; i < scaled(LENGTH(lengths), 4); i++) {
        const size_t length = lengths[i];
        make_poisson(&batch, length > 100, length, 2);
        check_systems(&batch, (long double)length * length / 2);
    }
}

TEST("pinned checksums", ON_BOTH)
{
    static const struct {
        bool is_double, is_poisson;
        size_t length, systems;
        uint64_t checksum;
    } pins[] = {
        {false, false, 5, 200, 0x7cf86b8d241f8034}, {false, true, 300, 3, 0xaac271a06bb56c6c},
        {true, true, 2048, 1, 0xb1170f4c47eeea7a},  {false, false, 2500, 2, 0xe1481a40adb46f0c},
        {true, true, 17001, 1, 0xb4a79b1b4a700854},
    };
    struct batch batch = batch_create(17001);
    for (size_t i = 0; i < LENGTH(pins); i++) {
        const size_t length = pins[i].length;
        (pins[i].is_poisson ? make_poisson : make)(&batch, pins[i].is_double, length,
                                                   pins[i].systems);
        const void *x = check_systems(&batch, pins[i].is_poisson ? length * length : CONDITION);
        const size_t count = length * pins[i].systems;
        CHECK_EQUAL(add_to_checksum(count, batch.type, x, count), pins[i].checksum);
    }
}

TEST("a singular system spoils no other", ON_BOTH)
{
    static const size_t lengths[] = {1, 8, 13, 64, 300, 2056, 16392};
    struct batch batch = batch_create(3 * 16392);
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        const size_t length = lengths[i];
        make(&batch, i % 2, length, 3);
        const size_t bytes = length * batch.type->bytes;
        char *expected = memcpy(case_alloc(3 * bytes), solve(&batch), 3 * bytes);
        memset((char *)batch.host[DIAGONAL] + bytes, 0, bytes);
        batch.fault = "system 1";
        const char *x = solve(&batch);
        batch.fault = NULL;
        CHECK(memcmp(x, expected, bytes) == 0);
        CHECK(memcmp(x + 2 * bytes, expected + 2 * bytes, bytes) == 0);
    }
}
