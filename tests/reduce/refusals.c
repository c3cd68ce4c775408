/* What the reductions refuse: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"
#include "tests/support/segments.h"

enum { COUNT = 100 };

TEST("planners", ON_BOTH)
{
    static const parprim_type unoffered[][2] = {
        {PARPRIM_I16, PARPRIM_I8},  {PARPRIM_I32, PARPRIM_I64}, {PARPRIM_U32, PARPRIM_I32},
        {PARPRIM_F32, PARPRIM_I16}, {PARPRIM_I32, PARPRIM_F16}, {PARPRIM_F64, PARPRIM_F16},
        {PARPRIM_U128, PARPRIM_U64}};
    const parprim_type word = PARPRIM_I32;
    const size_t many = (size_t)1 << 32;
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    for (size_t i = 0; i < LENGTH(unoffered); i++)
        UNSUPPORTED(parprim_plan_reduce(context, &plan, unoffered[i][0], unoffered[i][1],
                                        PARPRIM_SUM, 1, 0),
                    "out_type");
    UNSUPPORTED(parprim_plan_reduce(context, &plan, PARPRIM_I64, word, PARPRIM_MAX, 1, 0),
                "out_type");
    UNSUPPORTED(parprim_plan_reduce(context, &plan, PARPRIM_F32, PARPRIM_F32, PARPRIM_OR, 1, 0),
                "op");
    UNSUPPORTED(parprim_plan_arg_reduce(context, &plan, PARPRIM_U128, PARPRIM_MIN, 1, 0), "U128");
    UNSUPPORTED(parprim_plan_arg_reduce(context, &plan, word, PARPRIM_SUM, 1, 0), "op");
    REFUSED(parprim_plan_reduce(context, &plan, (parprim_type)13, word, PARPRIM_SUM, 1, 0),
            "out_type");
    REFUSED(parprim_plan_reduce(context, &plan, word, (parprim_type)13, PARPRIM_SUM, 1, 0),
            "in_type");
    REFUSED(parprim_plan_reduce(context, &plan, word, word, (parprim_op)99, 1, 0), "op");
    REFUSED(parprim_plan_reduce(context, &plan, word, word, PARPRIM_SUM, 1, PARPRIM_INDEX_64),
            "flags");
    REFUSED(parprim_plan_arg_reduce(context, &plan, word, PARPRIM_MIN, many, 0),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_reduce_segments(context, &plan, word, word, PARPRIM_SUM, many, 1, 0),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_reduce_segments(context, &plan, word, word, PARPRIM_SUM, 1, SIZE_MAX, 0),
            "max_segments");
    UNSUPPORTED(
        parprim_plan_reduce_by_key(context, &plan, word, PARPRIM_F32, word, PARPRIM_SUM, 1, 0),
        "out_type");
    REFUSED(parprim_plan_reduce_by_key(context, &plan, word, word, word, PARPRIM_SUM, 1,
                                       PARPRIM_BACKWARD),
            "flags");
    CHECK(plan == NULL);
}

TEST("calls and setters", ON_BOTH)
{
    const parprim_type word = PARPRIM_I32;
    void *stream = backend->stream;
    struct array array = {0};
    char *out = array_put(&array, NULL, 5 * KIB, 0);
    char *in = out + KIB;
    char *other = out + 2 * KIB;
    char *keys = out + 3 * KIB;
    uint64_t *scalar = (uint64_t *)(out + 4 * KIB);
    parprim_plan *runs = NULL;
    parprim_plan *sum = NULL;
    parprim_plan *arg = NULL;
    parprim_plan *segments = NULL;
    PLAN(&sum, parprim_plan_reduce, word, word, PARPRIM_SUM, COUNT, 0);
    PLAN(&arg, parprim_plan_arg_reduce, word, PARPRIM_MIN, COUNT, 0);
    PLAN(&segments, parprim_plan_reduce_segments, word, word, PARPRIM_SUM, COUNT, 4, 0);
    PLAN(&runs, parprim_plan_reduce_by_key, word, word, word, PARPRIM_SUM, COUNT, 0);

    REFUSED(parprim_reduce(arg, out, in, COUNT, stream), "plan");
    REFUSED(parprim_reduce(sum, out, in, COUNT + 1, stream), "count");
    REFUSED(parprim_reduce(sum, NULL, NULL, 0, stream), "out");
    REFUSED(parprim_reduce(sum, out, NULL, 1, stream), "in");
    REFUSED(parprim_reduce(sum, out, in + 1, 1, stream), "aligned");
    REFUSED(parprim_reduce(sum, in, in, COUNT, stream), "overlaps");
    REFUSED(parprim_arg_reduce(sum, out, other, in, COUNT, stream), "plan");
    REFUSED(parprim_arg_reduce(arg, out, out, in, COUNT, stream), "overlaps");
    REFUSED(parprim_reduce_segments(segments, out, in, other, COUNT, 5, stream), "segments");
    REFUSED(parprim_reduce_segments(segments, out, in, NULL, COUNT, 4, stream), "offsets");
    REFUSED(parprim_reduce_segments(segments, other + 16, in, other, COUNT, 4, stream), "overlaps");
    REFUSED(parprim_plan_set_count_source(segments, (const uint64_t *)other), "count source");
    REFUSED(parprim_plan_set_initial(NULL, other), "plan");
    REFUSED(parprim_plan_set_initial(arg, other), "plan");
    REFUSED(parprim_plan_set_initial(segments, other), "plan");
    REFUSED(parprim_plan_set_initial(sum, other + 1), "aligned");
    REFUSED(parprim_plan_set_total_out(sum, scalar), "total_out");
    REFUSED(parprim_plan_set_total_out(runs, scalar), "total_out");
    REFUSED(parprim_reduce_by_key(runs, NULL, NULL, NULL, NULL, NULL, 0, stream), "count_out");
    REFUSED(parprim_reduce_by_key(runs, NULL, out, scalar, keys, in, 1, stream), "keys_out");
    REFUSED(parprim_reduce_by_key(runs, other, in, scalar, keys, in, 1, stream), "overlaps");
    MUST(parprim_reduce_segments(segments, NULL, NULL, NULL, COUNT, 0, stream));
    MUST(parprim_arg_reduce(arg, NULL, NULL, in, COUNT, stream));
    EXPECT_UNTOUCHED(&array, NULL);
}

TEST("one wrong offset", ON_BOTH)
{
    parprim_plan *sums = NULL;
    for (unsigned flags = 0; flags <= PARPRIM_INDEX_64; flags += PARPRIM_INDEX_64) {
        PLAN(&sums, parprim_plan_reduce_segments, PARPRIM_U32, PARPRIM_U32, PARPRIM_SUM,
             SWEPT_SEGMENTS, SWEPT_SEGMENTS, flags);
        sweep_wrong_offset(sums, flags, parprim_reduce_segments, "parprim_reduce_segments");
    }
}
