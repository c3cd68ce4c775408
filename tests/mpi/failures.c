/* Failures on one rank, and the life cycle of plans. A deadlock ends in the case's time limit. */
#include "tests/mpi/traffic.h"
#include "tests/mpi/world.h"
#include "tests/support/allocator.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4 };

#define WORLD MPI_COMM_WORLD

/* The last rank gives the wrong argument. */
#define SPOIL(right, wrong) (this_rank == ranks - 1 ? (wrong) : (right))

struct small_sort {
    struct array in, out;
    uint32_t keys[COUNT], sorted[COUNT];
};

/* The ranks' keys together descend to 0. */
static struct small_sort create_small_sort(void)
{
    struct small_sort sort = {};
    for (size_t i = 0; i < COUNT; i++) {
        sort.sorted[i] = (uint32_t)(this_rank * COUNT + i);
        sort.keys[i] = (uint32_t)(ranks * COUNT - 1) - sort.sorted[i];
    }
    array_put(&sort.in, sort.keys, sizeof sort.keys, 0);
    array_put(&sort.out, NULL, sizeof sort.keys, 0);
    return sort;
}

static void expect_to_sort(parprim_mpi_plan *plan, struct small_sort *sort)
{
    void *out = array_put(&sort->out, NULL, sizeof sort->keys, 0);
    MUST(parprim_mpi_sort(plan, out, NULL, sort->in.data, NULL, COUNT, sort->in.backend.stream));
    EXPECT_ITEMS(&sort->out, sort->sorted, sizeof *sort->sorted, COUNT, NULL);
}

static void check_culprit(size_t rank)
{
    char words[32];
    (void)snprintf(words, sizeof words, "on rank %zu,", rank);
    CHECK(strstr(parprim_last_error(), words) != NULL);
}

static void refuse_differences(parprim_context *context)
{
    const parprim_type key = PARPRIM_U32;
    parprim_mpi_plan *plan = NULL;
    REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, SPOIL(key, PARPRIM_I32), 0, 9, 0), "type");
    REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, key, SPOIL(4, 8), 9, 0), "value_bytes");
    REFUSED(parprim_mpi_plan_scan(context, &plan, WORLD, key, SPOIL(PARPRIM_MIN, PARPRIM_OR), 9, 0),
            "op");
    REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, key, 0, 9, SPOIL(0, PARPRIM_DESCENDING)),
            "flags");
    REFUSED(parprim_mpi_plan_reduce(context, &plan, WORLD, SPOIL(key, PARPRIM_U64), key,
                                    PARPRIM_SUM, 9, 0),
            "type");
    if (SPOIL(false, true))
        REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, key, 0, 9, 0), "planner");
    else
        REFUSED(parprim_mpi_plan_exchange(context, &plan, WORLD, key, 0, 9, 0), "planner");
}

TEST("one rank's wrong plan is refused on all", ON_BOTH)
{
    parprim_context *context = backend->context;
    const parprim_type key = PARPRIM_U32;
    parprim_mpi_plan *plan = (parprim_mpi_plan *)&plan;
    REFUSED(parprim_mpi_plan_sort(SPOIL(context, NULL), &plan, WORLD, key, 0, 9, 0), "context");
    check_culprit(ranks - 1);
    CHECK(plan == NULL);
    REFUSED(parprim_mpi_plan_sort(context, SPOIL(&plan, NULL), WORLD, key, 0, 9, 0), "plan");
    REFUSED(parprim_mpi_plan_sort(context, &plan, MPI_COMM_NULL, key, 0, 9, 0), "comm");
    REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, key, 4, 9, SPOIL(0, PARPRIM_INDICES)),
            "flags");
    CHECK(strstr(parprim_last_error(), "0x80 (PARPRIM_INDICES)") != NULL);
    REFUSED(parprim_mpi_plan_scan(context, &plan, WORLD, SPOIL(key, 99), PARPRIM_SUM, 9, 0),
            "type");
    REFUSED(parprim_mpi_plan_reduce(context, &plan, WORLD, key, key, PARPRIM_SUM,
                                    SPOIL(9, SIZE_MAX), 0),
            "max_count");
    UNSUPPORTED(parprim_mpi_plan_exchange(context, &plan, WORLD, SPOIL(key, PARPRIM_F32), 0, 9, 0),
                "key");
    setenv("PARPRIM_MPI_CHUNK_BYTES", SPOIL("", "2147483648"), 1);
    REFUSED(parprim_mpi_plan_sort(context, &plan, WORLD, key, 0, 9, 0), "PARPRIM_MPI_CHUNK_BYTES");
    unsetenv("PARPRIM_MPI_CHUNK_BYTES");
    if (ranks > 1)
        refuse_differences(context);
    conclude();
}

TEST("one rank's wrong call is refused on all", ON_BOTH)
{
    parprim_context *context = backend->context;
    struct small_sort small = create_small_sort();
    struct array counter = {0};
    uint64_t *count_out = array_put(&counter, NULL, sizeof *count_out, 0);
    char *in = small.in.data, *out = small.out.data;
    void *stream = backend->stream;
    const parprim_type key = PARPRIM_U32;
    parprim_mpi_plan *scan = NULL, *reduce = NULL, *sort = NULL, *exchange = NULL;
    MUST(parprim_mpi_plan_scan(context, &scan, WORLD, key, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_mpi_plan_reduce(context, &reduce, WORLD, key, key, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_mpi_plan_sort(context, &sort, WORLD, key, 0, COUNT, 0));
    MUST(parprim_mpi_plan_exchange(context, &exchange, WORLD, key, 0, COUNT, 0));

    REFUSED(parprim_mpi_scan(scan, out, in, SPOIL(COUNT, COUNT + 1), stream), "count");
    check_culprit(ranks - 1);
    REFUSED(parprim_mpi_scan(scan, SPOIL(out, in + 4), in, 2, stream), "overlaps");
    REFUSED(parprim_mpi_scan(NULL, out, in, COUNT, stream), "plan");
    REFUSED(parprim_mpi_reduce(reduce, SPOIL(out, NULL), in, 0, stream), "out");
    REFUSED(parprim_mpi_sort(sort, out, NULL, SPOIL(in, NULL), NULL, COUNT, stream), "keys_in");
    REFUSED(parprim_mpi_sort(sort, SPOIL(out, out + 1), NULL, in, NULL, 2, stream), "keys_out");
    REFUSED(parprim_mpi_exchange(exchange, SPOIL(out, in), NULL, count_out, in, NULL, 2, 2, stream),
            "overlaps");
    REFUSED(
        parprim_mpi_exchange(exchange, out, NULL, SPOIL(count_out, NULL), in, NULL, 2, 2, stream),
        "count_out");
    REFUSED(parprim_mpi_exchange(exchange, out, NULL, count_out, in, NULL, 2, SPOIL(2, SIZE_MAX),
                                 stream),
            "keys_out");
    if (SPOIL(false, true))
        REFUSED(parprim_mpi_scan(sort, out, in, COUNT, stream), "plan");
    else
        REFUSED(parprim_mpi_sort(sort, out, NULL, in, NULL, COUNT, stream), "plan");
    REFUSED(parprim_mpi_plan_describe(sort, NULL), "text");
    REFUSED(parprim_mpi_plan_workspace_bytes(NULL, &(size_t){0}), "plan");
    REFUSED(parprim_mpi_plan_set_workspace(sort, NULL, 0), "PARPRIM_EXTERNAL_WORKSPACE");

    EXPECT_UNTOUCHED(&small.in, small.keys);
    EXPECT_UNTOUCHED(&small.out, NULL);
    EXPECT_UNTOUCHED(&counter, NULL);
    expect_to_sort(sort, &small);
    MUST(parprim_mpi_plan_destroy(scan));
    MUST(parprim_mpi_plan_destroy(reduce));
    MUST(parprim_mpi_plan_destroy(sort));
    MUST(parprim_mpi_plan_destroy(exchange));
    conclude();
}

TEST("one rank's lack of memory fails on all", ON_BOTH)
{
    struct small_sort small = create_small_sort();
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    parprim_mpi_plan *plan = NULL;
    size_t failures = 0;
    for (;; failures++) {
        const size_t culprit = failures % ranks;
        ledger.refused_one = this_rank == culprit ? ledger.allocations + failures + 1 : 0;
        const parprim_status status =
            parprim_mpi_plan_sort(context, &plan, WORLD, PARPRIM_U32, 0, COUNT, 0);
        if (status == PARPRIM_OK)
            break;
        REQUIRE(status == PARPRIM_ERROR_MEMORY && plan == NULL);
        check_culprit(culprit);
        CHECK_EQUAL(ledger.live_blocks, 0);
    }
    CHECK(failures > 0 && failures == ledger.live_blocks);
    ledger.refuse = true;
    expect_to_sort(plan, &small);
    MUST(parprim_mpi_plan_destroy(plan));
    CHECK_EQUAL(ledger.live_blocks, 0);
    MUST(parprim_context_destroy(context));
    conclude();
}

TEST("a full table of the caller's fails no call", ON_BOTH)
{
    struct small_sort small = create_small_sort();
    parprim_mpi_plan *plan = NULL;
    parprim_table *table = NULL;
    MUST(parprim_mpi_plan_sort(backend->context, &plan, WORLD, PARPRIM_U32, 0, COUNT, 0));

    enum { CAPACITY = 1000, KEYS = 100 * CAPACITY };
    uint32_t *keys = case_alloc(KEYS * sizeof *keys);
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = i;
    struct array array = {0};
    const void *on_device = array_put(&array, keys, KEYS * sizeof *keys, 0);
    void *out = small.out.data;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U32, CAPACITY, 0));
    MUST(parprim_table_insert(table, on_device, on_device, KEYS, backend->stream));

    MUST(parprim_mpi_sort(plan, out, NULL, small.in.data, NULL, COUNT, backend->stream));
    CHECK_EQUAL(parprim_table_size(table, &(size_t){0}, backend->stream), PARPRIM_ERROR_FULL);
    EXPECT_ITEMS(&small.out, small.sorted, sizeof *small.sorted, COUNT, NULL);
    MUST(parprim_table_destroy(table));
    MUST(parprim_mpi_plan_destroy(plan));
    conclude();
}

TEST("lent workspaces", ON_BOTH)
{
    struct small_sort small = create_small_sort();
    void *in = small.in.data, *out = small.out.data;
    parprim_mpi_plan *plan = NULL;
    size_t bytes = 0;
    MUST(parprim_mpi_plan_sort(backend->context, &plan, WORLD, PARPRIM_U32, 0, COUNT,
                               SPOIL(0, PARPRIM_EXTERNAL_WORKSPACE)));
    MUST(parprim_mpi_plan_workspace_bytes(plan, &bytes));
    struct array workspace = {0};
    char *lent = array_put_garbage(&workspace, bytes, 16, 1);

    REFUSED(parprim_mpi_sort(plan, out, NULL, in, NULL, COUNT, backend->stream), "workspace");
    if (SPOIL(false, true)) {
        REFUSED(parprim_mpi_plan_set_workspace(plan, lent, bytes - 1), "bytes");
        REFUSED(parprim_mpi_plan_set_workspace(plan, lent + 8, bytes), "workspace");
        MUST(parprim_mpi_plan_set_workspace(plan, lent, bytes));
    }
    REFUSED(parprim_mpi_sort(plan, lent, NULL, in, NULL, COUNT, backend->stream), "workspace");
    expect_to_sort(plan, &small);
    EXPECT_GUARDS(&workspace);
    MUST(parprim_mpi_plan_destroy(plan));
    conclude();
}

TEST("plans outlive their communicator and context", ON_BOTH)
{
    struct small_sort small = create_small_sort();
    parprim_context *context = NULL;
    parprim_mpi_plan *plan = NULL, *alone = NULL;
    MPI_Comm comm = MPI_COMM_NULL;
    MUST(parprim_context_create(&context, backend->device));
    MPI_Comm_dup(WORLD, &comm);
    MUST(parprim_mpi_plan_sort(context, &plan, comm, PARPRIM_U32, 0, COUNT, 0));
    MUST(parprim_mpi_plan_reduce(context, &alone, MPI_COMM_SELF, PARPRIM_U32, PARPRIM_U32,
                                 PARPRIM_MAX, COUNT, 0));
    MUST(parprim_context_destroy(context));

    /* The caller's receive would take any message of the library's on its communicator. */
    MPI_Request request = MPI_REQUEST_NULL;
    uint32_t caught[COUNT] = {0};
    const uint32_t own = 0xC0FFEE;
    MPI_Irecv(caught, sizeof caught, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
    const parprim_status status =
        parprim_mpi_sort(plan, small.out.data, NULL, small.in.data, NULL, COUNT, backend->stream);
    MPI_Send(&own, sizeof own, MPI_BYTE, (int)this_rank, 0, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(status, PARPRIM_OK);
    CHECK_EQUAL(caught[0], own);
    MPI_Comm_free(&comm);
    expect_to_sort(plan, &small);

    void *greatest = array_put(&small.out, NULL, sizeof own, 0);
    MUST(parprim_mpi_reduce(alone, greatest, small.in.data, COUNT, backend->stream));
    EXPECT_ITEMS(&small.out, small.keys, sizeof own, 1, NULL);
    MUST(parprim_mpi_plan_destroy(alone));
    MUST(parprim_mpi_plan_destroy(plan));
    conclude();
}
