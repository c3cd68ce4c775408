/* Argument checks that the families share. */
#include "lib/core/check.h"

#include "lib/core/extent.h"
#include "lib/core/flags.h"
#include "lib/core/types.h"

#define MAX_BYTES (SIZE_MAX >> 8)

enum { MAX_ITEM_BYTES = 1 << 30 };

parprim_status pp_check_type(const char *name, parprim_type type)
{
    if ((unsigned)type >= PP_LENGTH(pp_types))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %d is not a parprim_type", name, (int)type);
    return PARPRIM_OK;
}

parprim_status pp_check_number_type(const char *name, parprim_type type)
{
    if (type == PARPRIM_U128)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "%s U128 is wider than this call's 64 bits",
                       name);
    return pp_check_type(name, type);
}

parprim_status pp_check_op(parprim_op op)
{
    if ((unsigned)op >= PP_LENGTH(pp_op_names))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "op %d is not a parprim_op", (int)op);
    if (op > PARPRIM_XOR)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "op %s is not associative; only apply takes it",
                       pp_op_names[op]);
    return PARPRIM_OK;
}

parprim_status pp_check_flags(unsigned flags, unsigned allowed)
{
    const unsigned flag = pp_refused_flag(flags, allowed);
    if (flag)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, PP_REFUSED_FLAG_FORMAT, flag, pp_flag_name(flag));
    return PARPRIM_OK;
}

parprim_status pp_check_tag(const char *name, const void *handle, enum pp_tag tag)
{
    static const char *const kinds[] = {"a context", "an event", "a plan", "a table"};
    const uint64_t found = *(const uint64_t *)handle - PP_CONTEXT_TAG;
    if (found == (uint64_t)tag - PP_CONTEXT_TAG)
        return PARPRIM_OK;
    return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is %s, not %s", name,
                   found < PP_LENGTH(kinds) ? kinds[found] : "some other address",
                   kinds[tag - PP_CONTEXT_TAG]);
}

parprim_status pp_check_count(const char *name, size_t count)
{
    if (count > PP_MAX_COUNT)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu is above the limit of %zu", name, count,
                       PP_MAX_COUNT);
    return PARPRIM_OK;
}

parprim_status pp_check_planned(const char *name, size_t value, size_t most)
{
    if (value > most)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu is above the plan's max_%s of %zu", name,
                       value, name, most);
    return PARPRIM_OK;
}

parprim_status pp_check_pitch(size_t length, size_t rows, size_t pitch, size_t *span)
{
    if (pitch < length)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "pitch %zu is below length %zu", pitch, length);
    if (rows > 0 && pitch > PP_MAX_COUNT / rows)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "pitch %zu times rows %zu is above the limit of %zu",
                       pitch, rows, PP_MAX_COUNT);
    *span = rows && length ? (rows - 1) * pitch + length : 0;
    return PARPRIM_OK;
}

static parprim_status check_bytes(const char *name, size_t count, size_t item_bytes)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > MAX_BYTES)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s: %zu items of %zu bytes are above the limit of %zu bytes", name, count,
                       item_bytes, MAX_BYTES);
    return PARPRIM_OK;
}

parprim_status pp_check_width(const char *name, size_t bytes, size_t count)
{
    if (bytes > MAX_ITEM_BYTES)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu is above the limit of %d", name, bytes,
                       MAX_ITEM_BYTES);
    return check_bytes(name, count, bytes);
}

static size_t bytes_of(const struct pp_array *array)
{
    return array->pointer ? array->count * array->item_bytes : 0;
}

static parprim_status check_pointer(const struct pp_array *array)
{
    if (array->count == 0 || array->item_bytes == 0 || (array->optional && !array->pointer))
        return PARPRIM_OK;
    if (!array->pointer)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is NULL", array->name);
    PP_TRY(check_bytes(array->name, array->count, array->item_bytes));
    const size_t alignment =
        array->alignment ? array->alignment : pp_min(array->item_bytes, sizeof(uint64_t));
    if ((uintptr_t)array->pointer % alignment != 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s (%p) is not aligned to %zu bytes", array->name,
                       array->pointer, alignment);
    return PARPRIM_OK;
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
                               size_t length, bool all_bounds)
{
    for (size_t i = 0; i < length; i++)
        PP_TRY(check_pointer(&arrays[i]));
    for (size_t i = 0; i < length; i++) {
        const struct pp_array *array = &arrays[i];
        const size_t sure_bytes = all_bounds || array->is_bound ? 0 : bytes_of(array);
        if (bytes_of(array) > 0)
            PP_TRY(pp_check_extent(context, array->name, array->pointer, sure_bytes));
        PP_TRY(pp_check_apart(array, arrays, i));
    }
    return PARPRIM_OK;
}
