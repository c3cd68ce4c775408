/* These take the place of MPI's functions, also for the library. Items sent by any other function
 * would be missed, which the sort's exact count would show. */
#include "tests/mpi/traffic.h"

#include <mpi.h>

struct traffic traffic;

void reset_byte_counts(void)
{
    traffic = (struct traffic){.live_duplicates = traffic.live_duplicates};
}

static size_t bytes_of(int count, MPI_Datatype type)
{
    int size = 0;
    PMPI_Type_size(type, &size);
    return (size_t)count * (size_t)size;
}

/* Implementations of MPI name the parameters differently.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int MPI_Sendrecv(const void *from, int count, MPI_Datatype type, int target, int tag, void *to,
                 int to_count, MPI_Datatype to_type, int source, int to_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    const size_t bytes = bytes_of(count, type);
    traffic.message_bytes += bytes;
    if (bytes > traffic.longest_message)
        traffic.longest_message = bytes;
    return PMPI_Sendrecv(from, count, type, target, tag, to, to_count, to_type, source, to_tag,
                         comm, status);
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm)
{
    traffic.collective_bytes += bytes_of(count, type);
    return PMPI_Allreduce(from, to, count, type, op, comm);
}

int MPI_Scan(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    traffic.collective_bytes += bytes_of(count, type);
    return PMPI_Scan(from, to, count, type, op, comm);
}

int MPI_Allgather(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                  MPI_Datatype to_type, MPI_Comm comm)
{
    traffic.collective_bytes += bytes_of(to_count, to_type);
    return PMPI_Allgather(from, count, type, to, to_count, to_type, comm);
}

int MPI_Alltoall(const void *from, int count, MPI_Datatype type, void *to, int to_count,
                 MPI_Datatype to_type, MPI_Comm comm)
{
    int size = 0;
    PMPI_Comm_size(comm, &size);
    traffic.collective_bytes += bytes_of(size * to_count, to_type);
    return PMPI_Alltoall(from, count, type, to, to_count, to_type, comm);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *duplicate)
{
    traffic.live_duplicates++;
    return PMPI_Comm_dup(comm, duplicate);
}

int MPI_Comm_free(MPI_Comm *comm)
{
    traffic.live_duplicates--;
    return PMPI_Comm_free(comm);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
