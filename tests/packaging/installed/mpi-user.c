/* A user's program, for mpi.sh: it numbers the items of all ranks. */
#include <parprim/mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int32_t items[] = {1, 1, 1};
    parprim_context *context = NULL;
    parprim_mpi_plan *plan = NULL;
    if (parprim_context_create(&context, PARPRIM_DEVICE_HOST) ||
        parprim_mpi_plan_scan(context, &plan, MPI_COMM_WORLD, PARPRIM_I32, PARPRIM_SUM, 3, 0) ||
        parprim_mpi_scan(plan, items, items, 3, NULL))
        (void)fprintf(stderr, "%s\n", parprim_last_error());
    parprim_mpi_plan_destroy(plan);
    parprim_context_destroy(context);

    MPI_Finalize();
    return items[2] != 3 * (rank + 1);
}
