/* The keys, values and flags that plans are made for. */
#include "tests/sort/kinds.h"

#include "tests/support/random.h"
#include "tests/support/suite.h"

struct kind common_kind(size_t number)
{
    static const struct kind kinds[COMMON_KINDS] = {
        {.key = PARPRIM_U32},
        {.key = PARPRIM_U64, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_F32, .value_bytes = 4},
        {.key = PARPRIM_I64, .value_bytes = 8, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_I16},
        {.key = PARPRIM_U8, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_I8, .value_bytes = 8},
        {.key = PARPRIM_F16, .value_bytes = 4, .flags = PARPRIM_DESCENDING | PARPRIM_INDICES},
        {.key = PARPRIM_F64, .value_bytes = 8, .flags = PARPRIM_INDICES},
        {.key = PARPRIM_F32, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_I32, .value_bytes = 12},
        {.key = PARPRIM_U128, .value_bytes = 4, .flags = PARPRIM_DESCENDING},
    };
    struct kind kind = kinds[number % COMMON_KINDS];
    if (number / COMMON_KINDS % 2)
        kind.flags ^= PARPRIM_DESCENDING;
    return kind;
}

struct kind matrix_kind(size_t number, unsigned flags)
{
    /* The two lengths are coprime, so stepping through both lists at once gives every pair. */
    static const struct kind values[MATRIX_KINDS / KEY_TYPE_COUNT] = {
        {.value_bytes = 0},
        {.value_bytes = 1},
        {.value_bytes = 2},
        {.value_bytes = 3},
        {.value_bytes = 4},
        {.value_bytes = 8},
        {.value_bytes = 4, .flags = PARPRIM_INDICES},
        {.value_bytes = 12},
        {.value_bytes = 16},
        {.value_bytes = 100},
        {.value_bytes = 8, .flags = PARPRIM_INDICES},
        {.value_bytes = 17},
    };
    struct kind kind = values[number % LENGTH(values)];
    kind.key = (parprim_type)(number % KEY_TYPE_COUNT);
    const unsigned chance = (unsigned)scramble(number % MATRIX_KINDS);
    return with_flags(kind, flags & (number / MATRIX_KINDS % 2 ? ~chance : chance));
}
