/* Makes a type's width and format constants, for the functions of lib/items/numbers.h. */
#ifndef PP_HOST_NUMBERS_H
#define PP_HOST_NUMBERS_H

#include "lib/items/numbers.h"

#define PP_NUMBER_CASE(bytes, format, is_signed, generic, ...)                                     \
    case 3 * (bytes) + (format):                                                                   \
        generic((struct pp_number){bytes, format, is_signed}, __VA_ARGS__);                        \
        break;

/* PP_WITH_NUMBER(type, generic, ...) calls generic(type, ...). */
#define PP_WITH_NUMBER(type, ...)                                                                  \
    switch (3 * (type).bytes + (type).format) {                                                    \
        PP_NUMBER_CASE(1, PP_WHOLE, (type).is_signed, __VA_ARGS__)                                 \
        PP_NUMBER_CASE(2, PP_WHOLE, (type).is_signed, __VA_ARGS__)                                 \
        PP_NUMBER_CASE(4, PP_WHOLE, (type).is_signed, __VA_ARGS__)                                 \
        PP_NUMBER_CASE(8, PP_WHOLE, (type).is_signed, __VA_ARGS__)                                 \
        PP_NUMBER_CASE(2, PP_BFLOAT, true, __VA_ARGS__)                                            \
        PP_NUMBER_CASE(2, PP_IEEE, true, __VA_ARGS__)                                              \
        PP_NUMBER_CASE(4, PP_IEEE, true, __VA_ARGS__)                                              \
        PP_NUMBER_CASE(8, PP_IEEE, true, __VA_ARGS__)                                              \
    default:                                                                                       \
        __builtin_unreachable();                                                                   \
    }

#endif
