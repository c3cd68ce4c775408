/* Random formulas against the same text as the C compiler compiled it. */
#include "tests/map/programs.h"
#include "tests/map/trial.h"

enum { OUTPUTS = 6, TRUTHS = 16, SHORTER = 17, ARRAYS = 18, SCALARS = 6 };

static const parprim_type array_types[ARRAYS] = {
    PARPRIM_U8,  PARPRIM_I16, PARPRIM_U32, PARPRIM_I64, PARPRIM_F32, PARPRIM_F64,
    PARPRIM_I8,  PARPRIM_U8,  PARPRIM_I16, PARPRIM_U16, PARPRIM_I32, PARPRIM_U32,
    PARPRIM_I64, PARPRIM_U64, PARPRIM_F32, PARPRIM_F64, PARPRIM_U8,  PARPRIM_I32};

/* Small numbers make comparisons go both ways. NaNs are quiet, as C's fmin() may pass on others. */
static uint64_t random_item(const struct type *type, uint64_t *random)
{
    const uint64_t kind = random_below(random, 16);
    const int64_t small = (int64_t)random_below(random, 41) - 12;
    uint64_t bits = random_next(random) & type->ones;
    if (kind == 0)
        bits = special_item(type, random);
    else if (kind > 3)
        bits = is_float(type) ? float_bits(type, (double)small / (kind < 10 ? 2 : 7))
                              : (uint64_t)small;
    return is_nan(type, bits) ? bits | (uint64_t)1 << (type->fraction - 1) : bits;
}

static void try_program(const struct program *program, size_t count, size_t max_count,
                        bool is_aligned, uint64_t random, struct array *arrays)
{
    const int32_t n = (int32_t)(count / 2);
    const int8_t tiny = (int8_t)random_next(&random);
    const bool flag = random_below(&random, 2);
    const uint64_t big = random_next(&random);
    const float ratio = -0.3F;
    const double scale = 1.7;
    parprim_argument arguments[ARRAYS + SCALARS] = {
        [ARRAYS] = PARPRIM_SCALAR(n), PARPRIM_SCALAR(tiny),  PARPRIM_SCALAR(flag),
        PARPRIM_SCALAR(big),          PARPRIM_SCALAR(ratio), PARPRIM_SCALAR(scale)};
    void *a[ARRAYS];
    for (size_t k = 0; k < ARRAYS; k++) {
        const struct type *type = &types[array_types[k]];
        const size_t length = k < OUTPUTS ? 3 * count : k == SHORTER ? (size_t)n : 2 * count + 64;
        a[k] = array_resize(&arrays[k], type->bytes, length);
        for (size_t i = 0; i < length; i++)
            set_item(a[k], type->bytes, i, random_item(type, &random) & (k == TRUTHS ? 1 : ~0ULL));
        const size_t shift = is_aligned ? 0 : type->bytes * random_below(&random, 4);
        arguments[k] = parprim_typed_array(type->id, array_send(&arrays[k], shift), length);
    }
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_map, program->text, max_count, 0);
    MUST(parprim_map(plan, arguments, LENGTH(arguments), count, case_stream()));

    for (size_t i = 0; i < count; i++)
        program->function(i, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                          a[11], a[12], a[13], a[14], a[15], a[16], a[17], n, tiny, flag, big,
                          ratio, scale);
    for (size_t k = 0; k < OUTPUTS; k++)
        EXPECT_VALUES(&arrays[k], a[k], &types[array_types[k]], arrays[k].count, NULL);
    drop_plan(&plan);
}

TEST("random formulas against the C compiler", ON_BOTH | ALSO_PORTABLE)
{
    struct array arrays[ARRAYS] = {0};
    size_t tried = 0;
    for (size_t k = 0; programs[k].text; k++) {
        if (k % scaled(1, 5) != 0)
            continue;
        const size_t count = sized(backend, 4200, 600, backend->is_gpu ? 600 : 260) + k;
        tap_label("formula_%zu of programs.c, count %zu", k, count);
        try_program(&programs[k], count, count, k % 3 != 0, k, arrays);
        if (backend->is_gpu)
            try_program(&programs[k], count, FOR_WIDE_TILES, k % 3 != 1, k, arrays);
        tried++;
    }
    CHECK(tried >= 8);
}
