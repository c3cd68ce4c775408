! A user's program, for mpi.sh: it numbers the items of all ranks, from the last rank to the first.
program numbering
    use, intrinsic :: iso_c_binding
    use mpi
    use parprim
    use parprim_mpi
    implicit none

    integer(c_int32_t), target :: items(3) = 1
    type(parprim_context) :: context
    type(parprim_mpi_plan) :: plan
    integer :: rank, reversed, error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, 1000 - rank, reversed, error)
    call MPI_Comm_rank(reversed, rank, error)

    call check(parprim_context_create(context, PARPRIM_DEVICE_HOST))
    call check(parprim_mpi_plan_scan(context, plan, reversed, PARPRIM_I32, PARPRIM_SUM, 3_c_size_t))
    call check(parprim_mpi_scan(plan, c_loc(items), c_loc(items), 3_c_size_t))
    call check(parprim_mpi_plan_destroy(plan))
    call check(parprim_context_destroy(context))

    call MPI_Finalize(error)
    if (any(items /= 3 * rank + [1, 2, 3])) error stop 'wrong numbers'

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status

        if (status == PARPRIM_OK) return
        print '(a)', parprim_last_error()
        error stop
    end subroutine
end program
