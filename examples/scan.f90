! Running sums of eight numbers, on the GPU if there is one and on the CPU if not.
!
!     gfortran $(pkg-config --variable=fortran_module parprim) scan.f90 $(pkg-config --libs parprim)
program running_sums
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    use parprim
    implicit none

    integer(c_size_t), parameter :: count = 8
    integer(c_int32_t), pointer :: numbers(:)
    type(parprim_context) :: context
    type(parprim_plan) :: plan
    type(c_ptr) :: memory

    call check(parprim_context_create(context, PARPRIM_DEVICE_AUTO))
    call check(parprim_plan_scan(context, plan, PARPRIM_I32, PARPRIM_SUM, count))

    ! Both sides reach unified memory, so it can be a Fortran array. The context frees it.
    call check(parprim_alloc(context, memory, count * c_sizeof(0_c_int32_t), PARPRIM_MEMORY_UNIFIED))
    call c_f_pointer(memory, numbers, [count])
    numbers = [3, 1, 4, 1, 5, 9, 2, 6]

    call check(parprim_scan(plan, c_loc(numbers), c_loc(numbers), count))
    call check(parprim_synchronize(context))
    print '(*(i0, :, " "))', numbers

    call check(parprim_plan_destroy(plan))
    call check(parprim_context_destroy(context))

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status

        if (status == PARPRIM_OK) return
        write (error_unit, '(2a)') 'scan: ', parprim_last_error()
        stop 1
    end subroutine
end program
