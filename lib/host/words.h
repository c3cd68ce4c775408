/* Loads and stores of items of 1, 2, 4 or 8 bytes, as 64-bit words. */
#ifndef PP_HOST_WORDS_H
#define PP_HOST_WORDS_H

#include "lib/core/types.h"

/* Arrays have whatever type the caller gave them, and values have no alignment. */
typedef uint16_t pp_word16 __attribute__((may_alias, aligned(1)));
typedef uint32_t pp_word32 __attribute__((may_alias, aligned(1)));
typedef uint64_t pp_word64 __attribute__((may_alias, aligned(1)));

/* Width 0 stands for an absent array. */
PP_GENERIC uint64_t pp_load(const void *array, size_t index, size_t bytes)
{
    switch (bytes) {
    case 1:
        return ((const uint8_t *)array)[index];
    case 2:
        return ((const pp_word16 *)array)[index];
    case 4:
        return ((const pp_word32 *)array)[index];
    case 8:
        return ((const pp_word64 *)array)[index];
    default:
        return 0;
    }
}

PP_GENERIC void pp_store(void *array, size_t index, size_t bytes, uint64_t word)
{
    if (bytes == 1)
        ((uint8_t *)array)[index] = (uint8_t)word;
    else if (bytes == 2)
        ((pp_word16 *)array)[index] = (uint16_t)word;
    else if (bytes == 4)
        ((pp_word32 *)array)[index] = (uint32_t)word;
    else if (bytes == 8)
        ((pp_word64 *)array)[index] = word;
}

#endif
