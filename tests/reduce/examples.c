/* Results that are written out. */
#include "tests/support/rig.h"

#include <float.h>
#include <math.h>

enum { OUT_BYTES = 64 };

TEST("reduce by key", ON_BOTH)
{
    const parprim_type word = PARPRIM_U32;
    void *stream = backend->stream;
    const void *counting = PUT(uint32_t, 1, 2, 3, 4, 5);
    struct array out = {0};
    uint32_t *words = array_put(&out, NULL, OUT_BYTES, 0);
    parprim_plan *plan = NULL;

    PLAN(&plan, parprim_plan_reduce_by_key, word, word, word, PARPRIM_SUM, 5, 0);
    MUST(parprim_reduce_by_key(plan, words + 2, words + 5, out.data, PUT(uint32_t, 8, 8, 9, 8, 8),
                               counting, 5, stream));
    EXPECT_LIST(&out, uint32_t, 3, 0, 8, 9, 8, 3, 3, 9);

    PLAN(&plan, parprim_plan_reduce_by_key, word, word, word, PARPRIM_SUM, 0, 0);
    MUST(parprim_reduce_by_key(plan, NULL, NULL, array_put(&out, NULL, OUT_BYTES, 0), NULL, NULL, 0,
                               stream));
    EXPECT_LIST(&out, uint64_t, 0);
}

TEST("finite identities", ON_BOTH)
{
    const unsigned finite = PARPRIM_FINITE_IDENTITY;
    const parprim_type single = PARPRIM_F32;
    void *stream = backend->stream;
    const void *items = PUT(float, INFINITY, 2, INFINITY, 1);
    struct array out = {0};
    parprim_plan *plan = NULL;

    PLAN(&plan, parprim_plan_reduce_segments, single, single, PARPRIM_MIN, 4, 3, finite);
    MUST(parprim_reduce_segments(plan, array_put(&out, NULL, OUT_BYTES, 0), items,
                                 PUT(uint32_t, 0, 1, 1, 4), 4, 3, stream));
    EXPECT_LIST(&out, float, INFINITY, FLT_MAX, 1);

    PLAN(&plan, parprim_plan_reduce, single, single, PARPRIM_MIN, 1, finite);
    MUST(parprim_reduce(plan, array_put(&out, NULL, OUT_BYTES, 0), items, 1, stream));
    EXPECT_LIST(&out, float, INFINITY);

    PLAN(&plan, parprim_plan_reduce, PARPRIM_F64, PARPRIM_F64, PARPRIM_MAX, 0, finite);
    MUST(parprim_reduce(plan, array_put(&out, NULL, OUT_BYTES, 0), NULL, 0, stream));
    EXPECT_LIST(&out, double, -DBL_MAX);

    PLAN(&plan, parprim_plan_reduce, PARPRIM_F16, PARPRIM_F16, PARPRIM_MAX, 0, finite);
    MUST(parprim_reduce(plan, array_put(&out, NULL, OUT_BYTES, 0), NULL, 0, stream));
    EXPECT_LIST(&out, uint16_t, 0xfbff);

    PLAN(&plan, parprim_plan_arg_reduce, PARPRIM_BF16, PARPRIM_MIN, 0, finite);
    MUST(parprim_arg_reduce(plan, array_put(&out, NULL, OUT_BYTES, 0), NULL, NULL, 0, stream));
    EXPECT_LIST(&out, uint16_t, 0x7f7f);
}
