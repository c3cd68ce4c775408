/* Argument checks that the families share. */
#include "lib/check.h"

#include "lib/types.h"

parprim_status pp_check_type(const char *name, parprim_type type)
{
    if ((unsigned)type >= PP_LENGTH(pp_types))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %d is not a parprim_type", name, (int)type);
    return PARPRIM_OK;
}

parprim_status pp_check_op(parprim_op op)
{
    if ((unsigned)op >= PP_LENGTH(pp_op_names))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "op %d is not a parprim_op", (int)op);
    return PARPRIM_OK;
}

parprim_status pp_check_flags(unsigned flags, unsigned allowed)
{
    if (flags & ~allowed)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "flags has 0x%x, which this call does not take",
                       flags & ~allowed);
    return PARPRIM_OK;
}

parprim_status pp_check_count(const char *name, size_t count)
{
    if (count > PP_MAX_COUNT)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu is above the limit of %zu", name, count,
                       PP_MAX_COUNT);
    return PARPRIM_OK;
}

static size_t bytes_of(const struct pp_array *array)
{
    return array->pointer ? array->count * array->item_bytes : 0;
}

static parprim_status check_pointer(const parprim_context *context, const struct pp_array *array)
{
    if (array->count == 0 || array->item_bytes == 0 || (array->optional && !array->pointer))
        return PARPRIM_OK;
    if (!array->pointer)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is NULL", array->name);
    const size_t alignment = array->alignment ? array->alignment : array->item_bytes;
    if ((uintptr_t)array->pointer % alignment != 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s (%p) is not aligned to %zu bytes", array->name,
                       array->pointer, alignment);
    return context->backend->check_reach(context, array->name, array->pointer);
}

static bool overlap(const struct pp_array *a, const struct pp_array *b)
{
    const uintptr_t a_begin = (uintptr_t)a->pointer;
    const uintptr_t b_begin = (uintptr_t)b->pointer;
    if (bytes_of(a) == 0 || bytes_of(b) == 0)
        return false;
    return a_begin <= b_begin ? b_begin - a_begin < bytes_of(a) : a_begin - b_begin < bytes_of(b);
}

parprim_status pp_check_apart(const struct pp_array *other, const struct pp_array *arrays,
                              size_t length)
{
    for (const struct pp_array *array = arrays; array < arrays + length; array++) {
        const bool may_equal = other->alias == array || array->alias == other;
        if (!(other->written || array->written) || !overlap(other, array) ||
            (may_equal && other->pointer == array->pointer))
            continue;
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s overlaps %s; they must be %s", array->name,
                       other->name, may_equal ? "the same or apart" : "apart");
    }
    return PARPRIM_OK;
}

parprim_status pp_check_arrays(const parprim_context *context, const struct pp_array *arrays,
                               size_t length)
{
    for (size_t i = 0; i < length; i++) {
        PP_TRY(check_pointer(context, &arrays[i]));
        PP_TRY(pp_check_apart(&arrays[i], arrays, i));
    }
    return PARPRIM_OK;
}
