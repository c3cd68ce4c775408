/* What list ranking refuses: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"

enum { COUNT = 100 };

TEST("refused plans", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_list_rank(context, &plan, 1, PARPRIM_BACKWARD), "flags");
    REFUSED(parprim_plan_list_rank(context, &plan, (size_t)1 << 31, PARPRIM_INDEX_64), "max_count");
    CHECK(plan == NULL);
}

TEST("refused calls", ON_BOTH)
{
    void *stream = backend->stream;
    struct regions r = make_regions();
    char *out = r.a, *in = r.b;
    const uint64_t *total = (const void *)r.c;
    parprim_plan *list = NULL, *random = NULL;
    PLAN(&list, parprim_plan_list_rank, COUNT, 0);
    PLAN(&random, parprim_plan_random, COUNT, 0);
    REFUSED(parprim_list_rank(random, out, in, 0, COUNT, stream), "plan");
    REFUSED(parprim_list_rank(list, out, in, COUNT, COUNT, stream), "head");
    REFUSED(parprim_list_rank(list, out, NULL, 0, COUNT, stream), "next");
    REFUSED(parprim_list_rank(list, in, in, 0, COUNT, stream), "overlaps");
    REFUSED(parprim_plan_set_count_source(list, total), "count source");
    MUST(parprim_list_rank(list, NULL, NULL, 0, 0, stream));
    EXPECT_UNTOUCHED(&r.memory, NULL);
}
