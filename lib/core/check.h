/* Argument checks that the families share. Each failure names the argument. */
#ifndef PP_CORE_CHECK_H
#define PP_CORE_CHECK_H

#include "lib/core/context.h"
#include "lib/core/sizes.h"

/* No machine holds more items, and no workspace size computed from this many overflows. */
#define PP_MAX_COUNT (SIZE_MAX >> 16)

#define PP_REQUIRE(argument)                                                                       \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is NULL", #argument);                       \
    } while (0)

#define PP_REQUIRE_HANDLE(handle, tag)                                                             \
    do {                                                                                           \
        PP_REQUIRE(handle);                                                                        \
        PP_TRY(pp_check_tag(#handle, handle, tag));                                                \
    } while (0)

/* One array argument of a call. */
struct pp_array {
    const char *name;
    const void *pointer;
    size_t count;
    size_t item_bytes;
    size_t alignment; /* 0: item_bytes, up to 8 */
    bool written;
    bool optional;                /* may be NULL */
    const struct pp_array *alias; /* the input that this output may equal */
    bool is_bound; /* `count` only bounds the items used, which the contents of arrays decide */
};

parprim_status pp_check_tag(const char *name, const void *handle, enum pp_tag tag);
parprim_status pp_check_type(const char *name, parprim_type type);
parprim_status pp_check_number_type(const char *name, parprim_type type); /* not U128 */
parprim_status pp_check_op(parprim_op op);
parprim_status pp_check_flags(unsigned flags, unsigned allowed);
parprim_status pp_check_count(const char *name, size_t count);

/* `value` is at most the plan's max_NAME. */
parprim_status pp_check_planned(const char *name, size_t value, size_t most);

/* Gives the items from the first row's start to the last one's end. */
parprim_status pp_check_pitch(size_t length, size_t rows, size_t pitch, size_t *span);

/* Opaque items of `bytes` each are not too wide, and no workspace size for `count` overflows. */
parprim_status pp_check_width(const char *name, size_t bytes, size_t count);

/* Each array that is not empty is present, aligned, and within the device's reach and its block,
 * and none that is written overlaps another. With `all_bounds`, each counts as `is_bound`. */
parprim_status pp_check_arrays(const parprim_context *context, const struct pp_array *arrays,
                               size_t length, bool all_bounds);

/* Refuses any of the arrays that overlaps `other`. */
parprim_status pp_check_apart(const struct pp_array *other, const struct pp_array *arrays,
                              size_t length);

#endif
