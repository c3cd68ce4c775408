! Running sums of eight numbers, on the GPU if there is one and on the CPU if not.
!
!     gfortran scan.f90 $(pkg-config --libs parprim)
program running_sums
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none

    ! From the headers. These values never change.
    integer(c_int), parameter :: parprim_device_auto = -2, parprim_i32 = 4, parprim_sum = 0, &
                                 parprim_memory_unified = 2

    ! Handles, arrays and streams go by value; a handle that a call makes goes by reference.
    interface
        integer(c_int) function parprim_context_create(context, device) bind(c)
            import
            type(c_ptr), intent(out) :: context
            integer(c_int), value :: device
        end function
        integer(c_int) function parprim_plan_scan(context, plan, type, op, max_count, flags) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), intent(out) :: plan
            integer(c_int), value :: type, op, flags
            integer(c_size_t), value :: max_count
        end function
        integer(c_int) function parprim_alloc(context, pointer, bytes, kind) bind(c)
            import
            type(c_ptr), value :: context
            type(c_ptr), intent(out) :: pointer
            integer(c_size_t), value :: bytes
            integer(c_int), value :: kind
        end function
        integer(c_int) function parprim_scan(plan, out, in, count, stream) bind(c)
            import
            type(c_ptr), value :: plan, out, in, stream
            integer(c_size_t), value :: count
        end function
        integer(c_int) function parprim_synchronize(context, stream) bind(c)
            import
            type(c_ptr), value :: context, stream
        end function
        integer(c_int) function parprim_plan_destroy(plan) bind(c)
            import
            type(c_ptr), value :: plan
        end function
        integer(c_int) function parprim_context_destroy(context) bind(c)
            import
            type(c_ptr), value :: context
        end function
        type(c_ptr) function parprim_last_error() bind(c)
            import
        end function
        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
    end interface

    integer(c_size_t), parameter :: count = 8
    integer(c_int32_t), pointer :: numbers(:)
    type(c_ptr) :: context, plan, memory

    call check(parprim_context_create(context, parprim_device_auto))
    call check(parprim_plan_scan(context, plan, parprim_i32, parprim_sum, count, 0))

    ! Both sides reach unified memory, so it can be a Fortran array. The context frees it.
    call check(parprim_alloc(context, memory, count * c_sizeof(0_c_int32_t), parprim_memory_unified))
    call c_f_pointer(memory, numbers, [count])
    numbers = [3, 1, 4, 1, 5, 9, 2, 6]

    call check(parprim_scan(plan, memory, memory, count, c_null_ptr))
    call check(parprim_synchronize(context, c_null_ptr))
    print '(*(i0, :, " "))', numbers

    call check(parprim_plan_destroy(plan))
    call check(parprim_context_destroy(context))

contains

    subroutine check(status)
        integer(c_int), intent(in) :: status
        character(kind=c_char), pointer :: message(:)

        if (status == 0) return
        call c_f_pointer(parprim_last_error(), message, [strlen(parprim_last_error())])
        write (error_unit, '(*(a))') 'scan: ', message
        stop 1
    end subroutine
end program
