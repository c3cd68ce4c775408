/* Rows of float sums and products get the bits of plain scans, whatever their shape. */
#include "tests/scan/reference.h"
#include "tests/scan/shapes.h"

#include <inttypes.h>

struct trial {
    struct array in, out;
    parprim_plan *plan;
};

static void check_shape(struct trial *trial, const struct type *type, parprim_op op,
                        struct shape shape, size_t number, uint64_t seed)
{
    const unsigned lent = random_below(&seed, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    const unsigned flags = (unsigned)random_below(&seed, 4) | lent;
    const bool in_place = random_below(&seed, 2);
    const size_t shift = random_below(&seed, 2) * random_below(&seed, 8) * type->bytes;
    tap_label("%s %s, flags 0x%x, %zu rows of %zu, pitch %zu, shift %zu%s", type->name,
              op_names[op], flags, shape.rows, shape.length, shape.pitch, shift,
              in_place ? ", in place" : "");
    PLAN(&trial->plan, parprim_plan_scan_rows, type->id, op, shape.length + number % 3 * 9000,
         shape.rows, flags);
    if (lent)
        lend_workspace(trial->plan, seed);

    fill_scan_input(type, op, 0, array_resize(&trial->in, type->bytes, shape.span), shape.span,
                    seed);
    void *expected = array_resize(&trial->out, type->bytes, shape.span);
    if (in_place)
        memcpy(expected, trial->in.items, shape.span * type->bytes);
    else
        memset(expected, POISON, shape.span * type->bytes);
    void *out = array_send(&trial->out, shift);
    const void *in = in_place ? out : array_send(&trial->in, number % 2 * shift);
    MUST(parprim_scan_rows(trial->plan, out, in, shape.length, shape.rows, shape.pitch,
                           case_stream()));
    for (size_t row = 0; row < shape.rows; row++)
        reference_scan(type, op, flags, array_item(&trial->out, row * shape.pitch),
                       array_item(&trial->in, row * shape.pitch), shape.length);
    EXPECT_VALUES(&trial->out, expected, type, shape.span, NULL);
}

TEST("every shape", ON_BOTH | ALSO_PORTABLE | ALSO_AVX2)
{
    struct trial trial = {0};
    for (size_t i = 0; i < 4 * SHAPES; i++) {
        if (!takes_shape(i / 4, i % 4))
            continue;
        const struct type *type = &types[PARPRIM_F16 + i % 4];
        uint64_t seed = i;
        const struct shape shape = shape_of(i / 4, type->bytes, &seed);
        const parprim_op op = random_below(&seed, 4) ? PARPRIM_SUM : PARPRIM_PRODUCT;
        check_shape(&trial, type, op, shape, i / 4, seed);
    }
}

/* From 2^20 items on, aligned rows take the kernel of a single array. */
TEST("very long rows of F32 sums", ON_GPU)
{
    static const size_t extras[] = {0, 4, 300000, 8193};
    struct trial trial = {0};
    for (size_t i = 0; i < scaled(24, 4); i++) {
        const size_t length = MIB + extras[i % LENGTH(extras)], rows = 2 + i % 3;
        const size_t pitch = (length + 3) / 4 * 4 + (i % 5 == 4 ? 1 : i % 2 * 8);
        const struct shape shape = {length, rows, pitch, (rows - 1) * pitch + length};
        check_shape(&trial, &types[PARPRIM_F32], PARPRIM_SUM, shape, i, i);
    }
}
