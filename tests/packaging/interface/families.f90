! For fortran.sh: calls each family through the module, and each kind of parameter that it converts.
! The argument is "host" or "gpu". The exit status is 77 if there is no GPU.
module rig
    use, intrinsic :: iso_c_binding
    use parprim
    implicit none

    type(parprim_context) :: context
    integer :: failures = 0
    integer(c_size_t) :: requested = 0

contains

    subroutine must(status)
        integer(c_int), intent(in) :: status

        if (status == PARPRIM_OK) return
        print '(3a)', parprim_status_name(status), ': ', parprim_last_error()
        error stop
    end subroutine

    subroutine check(name, holds)
        character(*), intent(in) :: name
        logical, intent(in) :: holds

        if (holds) return
        print '(2a)', 'wrong: ', name
        failures = failures + 1
    end subroutine

    ! A copy in device memory, which the context frees.
    type(c_ptr) function sent(words)
        integer(c_int32_t), intent(in), target, contiguous :: words(:)

        call must(parprim_alloc(context, sent, 4 * size(words, kind=c_size_t), PARPRIM_MEMORY_DEVICE))
        call must(parprim_copy(context, sent, c_loc(words), 4 * size(words, kind=c_size_t)))
        call must(parprim_synchronize(context))
    end function

    function fetched(address, count) result(words)
        type(c_ptr), intent(in) :: address
        integer, intent(in) :: count
        integer(c_int32_t), target :: words(count)

        call must(parprim_copy(context, c_loc(words), address, 4_c_size_t * count))
        call must(parprim_synchronize(context))
    end function

    subroutine expect(name, address, words)
        character(*), intent(in) :: name
        type(c_ptr), intent(in) :: address
        integer(c_int32_t), intent(in) :: words(:)

        call check(name, all(fetched(address, size(words)) == words))
    end subroutine

    ! An allocator that has no memory, and notes what it is asked for.
    function refuse(user, bytes, alignment, kind) bind(c)
        type(c_ptr), value :: user
        integer(c_size_t), value :: bytes, alignment
        integer(c_int), value :: kind
        type(c_ptr) :: refuse

        if (c_associated(user) .and. alignment == 256 .and. kind == PARPRIM_MEMORY_PINNED) requested = bytes
        refuse = c_null_ptr
    end function

    subroutine release(user, pointer, bytes, alignment, kind) bind(c)
        type(c_ptr), value :: user, pointer
        integer(c_size_t), value :: bytes, alignment
        integer(c_int), value :: kind

        print *, c_associated(user), c_associated(pointer), bytes, alignment, kind
        error stop 'a block that was never given came back'
    end subroutine
end module

program families
    use rig
    implicit none

    integer(c_size_t), parameter :: zero = 0, one = 1, three = 3, four = 4, n = 8
    type(parprim_plan) :: plan
    type(c_ptr) :: digits, out, second, count_out
    character(4) :: side
    integer(c_int) :: device, gpus

    call get_command_argument(1, side)
    device = merge(0, PARPRIM_DEVICE_HOST, side == 'gpu')
    if (side == 'gpu') then
        if (parprim_gpu_count(gpus) == PARPRIM_ERROR_NO_DEVICE) stop 77
    end if
    call must(parprim_context_create(context, device))
    digits = sent([3, 1, 4, 1, 5, 9, 2, 6])
    out = sent(spread(-1, 1, 8))
    second = sent(spread(-1, 1, 8))
    count_out = sent([-1, -1])

    call strings_and_errors
    call streams_and_events
    call numbers
    call groups_and_tables
    call formulas
    call texts_and_the_rest
    if (side == 'host') call fortran_arrays
    call allocator
    call must(parprim_plan_destroy(plan))
    call must(parprim_context_destroy(context))
    if (failures > 0) error stop

contains

    ! Makes way for the next plan, and spoils the outputs of the last.
    subroutine next
        call must(parprim_plan_destroy(plan))
        call must(parprim_copy(context, out, sent(spread(-1, 1, 8)), 4 * n))
        call must(parprim_copy(context, second, out, 4 * n))
        call must(parprim_copy(context, count_out, out, n))
    end subroutine

    subroutine strings_and_errors
        character(:), allocatable :: text
        character(32) :: padded
        integer(c_int) :: found

        write (padded, '(i0, ".", i0, ".", i0)') PARPRIM_VERSION_MAJOR, PARPRIM_VERSION_MINOR, &
            PARPRIM_VERSION_PATCH
        call check('version', parprim_version() // '|' == trim(padded) // '|')
        call check('status name', parprim_status_name(PARPRIM_ERROR_FULL) == 'PARPRIM_ERROR_FULL')
        call must(parprim_context_device(context, found))
        call check('device', found == device)
        call must(parprim_context_describe(context, text))
        call check('description', len(text) > 0 .and. index(text, c_null_char) == 0)

        padded = 'first'
        call parprim_set_last_error(padded)
        call check('trailing blanks', parprim_last_error() // '|' == 'first|')
        call check('a new handle is null', parprim_plan_describe(plan, text) == PARPRIM_ERROR_ARGUMENT)
        call check('no description', len(text) == 0)
        call check('message', index(parprim_last_error(), 'parprim_plan_describe') == 1)
    end subroutine

    subroutine streams_and_events
        type(parprim_event) :: start, finish
        type(c_ptr) :: stream
        real(c_double) :: seconds

        call must(parprim_stream_create(context, stream))
        call must(parprim_event_create(context, start))
        call must(parprim_event_create(context, finish))
        call must(parprim_plan_scan(context, plan, PARPRIM_I32, PARPRIM_SUM, n, &
                                    ior(PARPRIM_EXCLUSIVE, PARPRIM_BACKWARD)))
        call must(parprim_event_record(start, stream))
        call must(parprim_scan(plan, out=out, in=digits, count=n, stream=stream))
        call must(parprim_event_record(finish, stream))
        seconds = -1
        call must(parprim_event_elapsed(start, finish, seconds))
        call check('elapsed', seconds >= 0)
        call expect('scan', out, [28, 27, 23, 22, 17, 8, 6, 0])
        call must(parprim_event_destroy(start))
        call must(parprim_event_destroy(finish))
        call must(parprim_stream_destroy(context, stream))
        call check('a stream is passed on', parprim_stream_destroy(context, out) == PARPRIM_ERROR_ARGUMENT)
    end subroutine

    subroutine numbers
        integer(c_int32_t), target :: value
        integer(c_int64_t), target :: low, high

        call next
        call must(parprim_plan_reduce(context, plan, PARPRIM_I32, PARPRIM_I32, PARPRIM_MAX, n))
        call must(parprim_reduce(plan, out, digits, n))
        call expect('reduce', out, [9, -1])

        call next
        value = 3
        call must(parprim_plan_select_if(context, plan, PARPRIM_I32, PARPRIM_GT, n))
        call must(parprim_select_if(plan, out, count_out, digits, c_loc(value), n))
        call expect('select', out, [4, 5, 9, 6])
        call expect('count of selected', count_out, transfer(4_c_int64_t, [0]))

        call next
        call must(parprim_plan_apply(context, plan, PARPRIM_I32, PARPRIM_SUBTRACT, n))
        call must(parprim_apply(plan, out, digits, c_loc(value), n))
        call expect('apply', out, [0, -2, 1, -2, 2, 6, -1, 3])

        call next
        low = 0
        high = 12
        call must(parprim_plan_histogram_even(context, plan, PARPRIM_I32, n, three))
        call must(parprim_histogram_even(plan, out, digits, c_loc(low), c_loc(high), n, three))
        call expect('histogram', out, transfer([integer(c_int64_t) :: 4, 3, 1], [0]))

        call next
        call must(parprim_plan_sort(context, plan, PARPRIM_I32, four, n, PARPRIM_INDICES))
        call must(parprim_sort(plan, out, second, digits, c_null_ptr, n))
        call expect('sort', out, [1, 1, 2, 3, 4, 5, 6, 9])
        call expect('indices count from 0', second, [1, 3, 6, 0, 2, 4, 7, 5])
    end subroutine

    subroutine groups_and_tables
        type(parprim_table) :: table
        type(c_ptr) :: keys
        integer(c_size_t) :: entries

        call next
        keys = sent([7, 5, 7, 7, 5, 6, 6, 7])
        call must(parprim_plan_group(context, plan, [PARPRIM_I32], one, &
                                     [parprim_aggregate(PARPRIM_I64, PARPRIM_I32, op=PARPRIM_SUM)], &
                                     one, n, four))
        call must(parprim_group(plan, [out], [second], c_null_ptr, c_null_ptr, c_null_ptr, count_out, &
                                [keys], [digits], n))
        call expect('keys of groups', out, [7, 5, 6])
        call expect('sums of groups', second, transfer([integer(c_int64_t) :: 14, 6, 11], [0]))

        call next
        call must(parprim_plan_group(context, plan, [PARPRIM_I32], one, [parprim_aggregate ::], zero, &
                                     n, four))
        call must(parprim_group(plan, [c_null_ptr], [c_ptr ::], out, c_null_ptr, c_null_ptr, count_out, &
                                [keys], [c_ptr ::], n))
        call expect('sizes of groups, with empty lists', out, [4, 2, 2])

        call next
        call must(parprim_table_create(context, table, PARPRIM_I32, PARPRIM_I32, n))
        call must(parprim_table_accumulate(table, PARPRIM_SUM, keys, digits, n))
        call must(parprim_table_size(table, entries))
        call check('size of a table', entries == 3)
        call must(parprim_table_find(table, out, c_null_ptr, keys, three))
        call expect('table', out, [14, 6, 14])
        call must(parprim_table_destroy(table))
        plan = parprim_plan()
    end subroutine

    subroutine formulas
        type(parprim_parameter), pointer :: parameters(:)
        type(c_ptr) :: list
        integer(c_size_t) :: count

        call next
        call must(parprim_plan_map(context, plan, &
                                   'void f(size_t i, int *y, const int *x, double scale, int shift) {' // &
                                   '    y[i] = (int)(scale * x[i]) + shift;' // &
                                   '}', n))
        call must(parprim_map(plan, [parprim_typed_array(PARPRIM_I32, out, n), &
                                     parprim_typed_array(PARPRIM_I32, digits, n), &
                                     parprim_real(2.5_c_double), parprim_integer(-3_c_int64_t)], four, n))
        call expect('map', out, [4, -1, 7, -1, 9, 19, 2, 12])

        call must(parprim_plan_parameters(plan, list, count))
        call c_f_pointer(list, parameters, [count])
        call check('roles', all(parameters%role == [PARPRIM_ROLE_OUTPUT, PARPRIM_ROLE_INPUT, &
                                                    PARPRIM_ROLE_SCALAR, PARPRIM_ROLE_SCALAR]))
        call check('a parameter', parprim_string(parameters(3)%name) == 'scale' .and. &
                   parameters(3)%type == PARPRIM_F64 .and. parameters(1)%pitch == 1)
    end subroutine

    subroutine texts_and_the_rest
        integer(c_int32_t) :: words(8)
        type(c_ptr) :: bytes

        call next
        call must(parprim_plan_suffix_array(context, plan, n))
        call must(parprim_suffix_array(plan, out, sent(transfer('bandanas', [0])), n))
        call expect('suffix array', out, [4, 1, 6, 0, 3, 5, 2, 7])

        call next
        call must(parprim_plan_move_to_front(context, plan, n))
        bytes = sent(transfer([integer(c_int8_t) :: 5, 5, 0, 5], [0]))
        call must(parprim_move_to_front(plan, out, bytes, four))
        call expect('move to front', out, transfer([integer(c_int8_t) :: 5, 0, 1, 1], [0]))

        call next
        call must(parprim_plan_csr_multiply(context, plan, PARPRIM_F32, three, three))
        call must(parprim_csr_multiply(plan, y=out, entries=sent(transfer([1., 2., 3.], [0])), &
                                       offsets=sent([0, 2, 2, 3]), columns=sent([0, 2, 1]), &
                                       x=sent(transfer([.5, 10., 100.], [0])), &
                                       count=three, rows=three, x_count=three))
        call expect('sparse product', out, transfer([200.5, 0., 30.], [0]))

        call next
        call must(parprim_plan_list_rank(context, plan, four))
        call must(parprim_list_rank(plan, out, sent([-1, 3, 0, 2]), one, four))
        call expect('list', out, [3, 0, 2, 1])

        call next
        call must(parprim_plan_random(context, plan, n))
        call must(parprim_random(plan, out, 7, n))
        words = fetched(out, 8)
        call must(parprim_random(plan, second, -7, n))
        call check('another seed', all(fetched(second, 8) /= words))
        call must(parprim_random(plan, second, 7, n))
        call expect('the same seed', second, words)
    end subroutine

    ! The optimiser must not assume that a call leaves these alone, even one that does not name them.
    subroutine fortran_arrays
        real(c_double), target :: matrix(3, 2)
        integer(c_int32_t), target :: total

        call next
        matrix = reshape([3, 1, 2, 9, 8, 7], [3, 2])
        call must(parprim_plan_sort_rows(context, plan, PARPRIM_F64, zero, three, three))
        call must(parprim_sort_rows(plan, c_loc(matrix), c_null_ptr, c_loc(matrix), c_null_ptr, &
                                    length=three, rows=2 * one, pitch=three))
        call check('rows are columns', all(nint(matrix) == reshape([1, 2, 3, 7, 8, 9], [3, 2])))

        call next
        call must(parprim_plan_scan(context, plan, PARPRIM_I32, PARPRIM_SUM, n))
        call must(parprim_plan_set_total_out(plan, c_loc(total)))
        total = 0
        call must(parprim_scan(plan, out, digits, n))
        call check('total', total == 31)
    end subroutine

    subroutine allocator
        procedure(parprim_allocate_fn), pointer :: allocate
        procedure(parprim_release_fn), pointer :: deallocate
        type(c_ptr) :: memory

        allocate => refuse
        deallocate => release
        call must(parprim_context_set_allocator(context, c_funloc(allocate), c_funloc(deallocate), out))
        call check('no memory', parprim_alloc(context, memory, 2_c_size_t**33, PARPRIM_MEMORY_PINNED) == &
                   PARPRIM_ERROR_MEMORY)
        call check('the request', requested == 2_c_size_t**33)
    end subroutine
end program
