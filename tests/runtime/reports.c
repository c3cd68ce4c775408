/* Which call reports a data fault. Each family's own tests cover which contents are one. */
#include "tests/support/array.h"
#include "tests/support/refusal.h"

#include <stdatomic.h>

enum { KEYS = 6, SEGMENTS = 2, STREAMS_TOLD_APART = 14 };

#define REPORTED(call) FAILS(call, PARPRIM_ERROR_DATA, "parprim_sort_segments")

struct sorts {
    const struct backend *backend;
    struct array in, out;
    const uint32_t *right, *wrong; /* offsets */
};

static struct sorts make_sorts(const struct backend *backend)
{
    static const uint32_t keys[KEYS] = {3, 1, 2, 6, 5, 4};
    static const uint32_t offsets[2][SEGMENTS + 1] = {{0, 3, 6}, {0, 3, 7}};
    struct array both = array_create(backend, sizeof offsets);
    struct sorts sorts = {backend, array_create(backend, sizeof keys),
                          array_create(backend, sizeof keys),
                          .right = array_put(&both, offsets, sizeof offsets, 0)};
    sorts.wrong = sorts.right + SEGMENTS + 1;
    array_put(&sorts.in, keys, sizeof keys, 0);
    array_put(&sorts.out, NULL, sizeof keys, 0);
    return sorts;
}

static parprim_plan *make_plan(const struct backend *backend)
{
    parprim_plan *plan = NULL;
    MUST(parprim_plan_sort_segments(backend->context, &plan, PARPRIM_U32, 0, KEYS, SEGMENTS, 0));
    return plan;
}

static parprim_status sort(const struct sorts *sorts, parprim_plan *plan, const uint32_t *offsets,
                           void *stream)
{
    return parprim_sort_segments(plan, sorts->out.data, NULL, sorts->in.data, NULL, offsets, KEYS,
                                 SEGMENTS, stream);
}

static void expect_sorted(struct sorts *sorts)
{
    static const uint32_t sorted[KEYS] = {1, 2, 3, 4, 5, 6};
    EXPECT_ITEMS(&sorts->out, sorted, sizeof *sorted, KEYS, NULL);
}

/* Waits without taking a report. */
static void await(const struct backend *backend, void *stream)
{
    parprim_event *event = NULL;
    MUST(parprim_event_create(backend->context, &event));
    MUST(parprim_event_record(event, stream));
    MUST(parprim_event_synchronize(event));
    MUST(parprim_event_destroy(event));
}

TEST("a fault is reported once, and the plan stays usable", ON_BOTH)
{
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plan = make_plan(backend);
    for (int turn = 0; turn < 2; turn++)
        DATA_FAULT(backend,
                   parprim_sort_segments(plan, sorts.out.data, NULL, sorts.in.data, NULL,
                                         sorts.wrong, KEYS, SEGMENTS, backend->stream),
                   "offsets[2]");
    MUST(sort(&sorts, plan, sorts.right, backend->stream));
    expect_sorted(&sorts);
    MUST(parprim_plan_destroy(plan));
}

TEST("the next run reports it, and still runs", ON_GPU)
{
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plan = make_plan(backend);
    MUST(sort(&sorts, plan, sorts.wrong, backend->stream));
    await(backend, backend->stream);
    CHECK_EQUAL(sort(&sorts, plan, NULL, backend->stream), PARPRIM_ERROR_ARGUMENT);
    CHECK_EQUAL(sort(&sorts, plan, sorts.right, backend->stream), PARPRIM_ERROR_DATA);
    expect_sorted(&sorts);
    MUST(parprim_plan_destroy(plan));
}

TEST("destruction waits and reports it", ON_GPU)
{
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plan = make_plan(backend);
    MUST(sort(&sorts, plan, sorts.wrong, backend->stream));
    REPORTED(parprim_plan_destroy(plan));
    MUST(parprim_synchronize(backend->context, backend->stream));
}

TEST("only the call's own stream reports it", ON_GPU)
{
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plan = make_plan(backend);
    for (int turn = 0; turn < 20; turn++) {
        void *other = with_new_stream(backend).stream;
        MUST(sort(&sorts, plan, sorts.wrong, other));
        await(backend, other);
        if (turn < STREAMS_TOLD_APART)
            MUST(parprim_synchronize(backend->context, backend->stream));
        REPORTED(parprim_synchronize(backend->context, other));
    }
    MUST(parprim_plan_destroy(plan));
}

/* They are more than one page of notes holds. */
TEST("each of many plans has its own report", ON_BOTH)
{
    enum { PLANS = 150, EVERY = 7 };
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plans[PLANS];
    for (size_t i = 0; i < PLANS; i++)
        plans[i] = make_plan(backend);
    for (size_t i = 0; i < PLANS; i++) {
        const bool fails_now = i % EVERY == 0 && !backend->is_gpu;
        CHECK_EQUAL(sort(&sorts, plans[i], i % EVERY ? sorts.right : sorts.wrong, backend->stream),
                    fails_now ? PARPRIM_ERROR_DATA : PARPRIM_OK);
    }
    for (size_t i = 0; i < PLANS && backend->is_gpu; i += EVERY)
        REPORTED(parprim_synchronize(backend->context, backend->stream));
    MUST(parprim_synchronize(backend->context, backend->stream));
    for (size_t i = 0; i < PLANS; i++)
        MUST(parprim_plan_destroy(plans[i]));
}

static atomic_bool sorts_done;

static void sort_or_wait(const struct backend *backend, unsigned index)
{
    while (index > 0 && !sorts_done && !tap_failures()) {
        MUST(parprim_synchronize(backend->context, NULL));
        sleep_milliseconds(0); /* valgrind would never switch threads */
    }
    if (index > 0)
        return;
    struct sorts sorts = make_sorts(backend);
    parprim_plan *plan = make_plan(backend);
    for (size_t i = 0; i < scaled(300000, 100) && !tap_failures(); i++)
        CHECK_EQUAL(sort(&sorts, plan, sorts.wrong, NULL), PARPRIM_ERROR_DATA);
    sorts_done = true;
    MUST(parprim_plan_destroy(plan));
}

TEST("no other thread takes a fault from the call", ON_HOST)
{
    run_threads(backend, 2, sort_or_wait);
}
