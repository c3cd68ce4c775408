/* What the tests of formulas share. */
#ifndef TESTS_MAP_TRIAL_H
#define TESTS_MAP_TRIAL_H

#include "tests/elementwise/reference.h"
#include "tests/support/rig.h"

#include <math.h>

/* A list of parprim_argument, as its address and its length. */
#define ARGUMENTS(...)                                                                             \
    (const parprim_argument[]){__VA_ARGS__}, LENGTH(((const parprim_argument[]){__VA_ARGS__}))

/* A new array of these items, as an argument. */
#define LIST(T, ...) PARPRIM_ARRAY((T *)PUT(T, __VA_ARGS__), LENGTH(((const T[]){__VA_ARGS__})))

/* A plan's `max_count` at which a GPU takes its wide tiles. With a small one it takes narrow ones.
 */
#define FOR_WIDE_TILES ((size_t)1 << 33)

/* Plans the formula, and runs it on the arguments that follow. */
#define RUN(text, count, ...)                                                                      \
    do {                                                                                           \
        parprim_plan *plan_ = NULL;                                                                \
        PLAN(&plan_, parprim_plan_map, text, FOR_WIDE_TILES, 0);                                   \
        MUST(parprim_map(plan_, ARGUMENTS(__VA_ARGS__), count, case_stream()));                    \
        MUST(parprim_synchronize(case_context(), case_stream()));                                  \
        drop_plan(&plan_);                                                                         \
    } while (0)

/* The C names of the types, by parprim_type. */
static inline const char *c_name(const struct type *type)
{
    static const char *const names[TYPE_COUNT] = {"int8_t",   "uint8_t",  "int16_t", "uint16_t",
                                                  "int32_t",  "uint32_t", "int64_t", "uint64_t",
                                                  "_Float16", "__bf16",   "float",   "double"};
    return names[type->id];
}

/* Sends the array's host copy, at `shift` items past a boundary. */
static inline parprim_argument sent(struct array *array, const struct type *type, size_t shift)
{
    return parprim_typed_array(type->id, array_send(array, shift * type->bytes), array->count);
}

/* The same with poison. */
static inline parprim_argument poisoned(struct array *array, const struct type *type, size_t shift)
{
    return parprim_typed_array(type->id, array_poison(array, shift * type->bytes), array->count);
}

static inline long double ulps_between(const struct type *type, uint64_t got, long double exact)
{
    const uint64_t nearest =
        type->bytes == 4 ? nearest_float(type, (float)exact) : nearest_float(type, (double)exact);
    if (got == nearest || (is_nan(type, got) && isnan(exact)))
        return 0;
    const uint64_t binade = nearest & type->infinity;
    const long double ulp = (long double)float_value(type, binade + 1) - float_value(type, binade);
    const long double error = fabsl(float_value(type, got) - exact) / ulp;
    return isnan(error) ? INFINITY : error;
}

#endif
