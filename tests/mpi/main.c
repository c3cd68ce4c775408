/* The test of libparprim-mpi. Run it under mpiexec: rank 0 prints TAP, and the others print theirs
 * to the standard error. */
#include "tests/mpi/traffic.h"
#include "tests/mpi/world.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

size_t this_rank, ranks;

/* Open MPI yields while it waits. Beside a busy process, such as another test, each yield would
 * cost a whole time slice, whereas a sleeper runs again as soon as it wakes. */
int sched_yield(void)
{
    return nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

static size_t count_of_rank(enum layout layout, size_t rank, size_t most, uint64_t seed)
{
    uint64_t random = seed * MAX_RANKS + rank;
    switch (layout) {
    case EVEN:
        return most;
    case RAGGED:
        return 1 + random_below(&random, most);
    case GAPS:
        return (rank + seed) % 2 ? 1 + random_below(&random, most) : 0;
    case ONE_RANK:
        return rank == seed % ranks ? most : 0;
    case TINY:
        return random_below(&random, 3);
    default:
        return 0;
    }
}

struct division divide(enum layout layout, size_t most, uint64_t seed)
{
    struct division division = {.total = 0};
    for (size_t rank = 0; rank < ranks; rank++)
        division.begins[rank + 1] = division.total += count_of_rank(layout, rank, most, seed);
    division.first = division.begins[this_rank];
    division.count = division.begins[this_rank + 1] - division.first;
    return division;
}

void *put_piece(struct array *array, const void *whole, size_t item_bytes,
                const struct division *division)
{
    const size_t bytes = division->count * item_bytes;
    const char *piece = whole ? (const char *)whole + division->first * item_bytes : NULL;
    void *data = array_put(array, piece, bytes, item_bytes % 16);
    return bytes ? data : NULL;
}

void conclude(void)
{
    tap_label("at the end");
    CHECK_EQUAL(traffic.live_duplicates, 0);
    unsigned failures = tap_failures();
    MPI_Allreduce(MPI_IN_PLACE, &failures, 1, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    if (failures > tap_failures())
        tap_fail("another rank failed");
}

int main(int argc, char **argv)
{
    int provided = 0, rank = 0, size = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    this_rank = (size_t)rank;
    ranks = (size_t)size;
    if (size > MAX_RANKS || (rank > 0 && dup2(STDERR_FILENO, STDOUT_FILENO) < 0)) {
        printf("Bail out! This needs a standard error, and at most %d ranks\n", MAX_RANKS);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    const int status = run_suite(argc, argv);
    MPI_Finalize();
    return status;
}
