/* Checks of a call's arrays. */
#include "lib/mpi/check.h"

enum { WORKSPACE_ALIGNMENT = 16 };

/* A setter asks whether the device reaches an address, and reads nothing there. */
static void check_reach(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                        const struct pp_mpi_array *array)
{
    const uintptr_t word = (uintptr_t)array->pointer / sizeof(uint64_t) * sizeof(uint64_t);
    const parprim_status status =
        parprim_plan_set_count_source(plan->inner[0], (const uint64_t *)word);
    if (status == PARPRIM_ERROR_ARGUMENT)
        pp_mpi_refuse(call, "%s (%p) is memory that the context's GPU cannot reach", array->name,
                      array->pointer);
    pp_mpi_note_status(call, status);
    if (status == PARPRIM_OK)
        pp_mpi_note_status(call, parprim_plan_set_count_source(plan->inner[0], NULL));
}

static void check_pointer(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                          const struct pp_mpi_array *array)
{
    if (array->count == 0 || array->item_bytes == 0)
        return;
    const size_t alignment =
        array->alignment ? array->alignment : pp_min(array->item_bytes, sizeof(uint64_t));
    if (!array->pointer)
        pp_mpi_refuse(call, "%s is NULL", array->name);
    else if (array->count > PTRDIFF_MAX / array->item_bytes)
        pp_mpi_refuse(call, "%s cannot have %zu items", array->name, array->count);
    else if ((uintptr_t)array->pointer % alignment != 0)
        pp_mpi_refuse(call, "%s (%p) needs an alignment of %zu", array->name, array->pointer,
                      alignment);
    else
        check_reach(call, plan, array);
}

static bool begins_within(const struct pp_mpi_array *array, const struct pp_mpi_array *other)
{
    const uintptr_t distance = (uintptr_t)array->pointer - (uintptr_t)other->pointer;
    return array->count && array->item_bytes && distance < other->count * other->item_bytes;
}

static void check_apart(struct pp_mpi_call *call, const struct pp_mpi_array *array,
                        const struct pp_mpi_array *earlier)
{
    if (array->may_equal == earlier && array->pointer == earlier->pointer)
        return;
    if ((array->is_output || earlier->is_output) &&
        (begins_within(array, earlier) || begins_within(earlier, array)))
        pp_mpi_refuse(call, "%s overlaps %s", array->name, earlier->name);
}

static struct pp_mpi_array workspace_array(const parprim_mpi_plan *plan, const void *workspace)
{
    return (struct pp_mpi_array){"workspace", workspace,         plan->workspace_bytes,
                                 1,           .is_output = true, .alignment = WORKSPACE_ALIGNMENT};
}

void pp_mpi_check_arrays(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                         const struct pp_mpi_array *arrays, size_t length)
{
    const struct pp_mpi_array workspace = workspace_array(plan, plan->workspace);
    for (size_t i = 0; i < length; i++) {
        check_pointer(call, plan, &arrays[i]);
        check_apart(call, &arrays[i], &workspace);
        for (size_t earlier = 0; earlier < i; earlier++)
            check_apart(call, &arrays[i], &arrays[earlier]);
    }
}

void pp_mpi_check_workspace(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                            const void *workspace)
{
    const struct pp_mpi_array array = workspace_array(plan, workspace);
    check_pointer(call, plan, &array);
}
