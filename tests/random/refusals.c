/* What the random stream refuses: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"

enum { COUNT = 100 };

TEST("refused plans", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_random(NULL, &plan, 1, 0), "context");
    REFUSED(parprim_plan_random(context, &plan, SIZE_MAX, 0), "max_count");
    CHECK(plan == NULL);
}

TEST("refused calls", ON_BOTH)
{
    void *stream = backend->stream;
    struct regions r = make_regions();
    uint32_t *words = (void *)r.a;
    parprim_plan *list = NULL, *random = NULL;
    PLAN(&list, parprim_plan_list_rank, COUNT, 0);
    PLAN(&random, parprim_plan_random, COUNT, 0);
    REFUSED(parprim_random(list, words, 0, COUNT, stream), "plan");
    REFUSED(parprim_random(random, words, 0, COUNT + 1, stream), "count");
    REFUSED(parprim_random(random, NULL, 0, COUNT, stream), "out");
    MUST(parprim_random(random, NULL, 0, 0, stream));
    EXPECT_UNTOUCHED(&r.memory, NULL);
}
