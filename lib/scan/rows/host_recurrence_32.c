/* Recurrences of F16, BF16 and F32 on the CPU. */
#include "lib/scan/rows/host.h"

typedef float number;
#define COMBINE pp_combine_floats
#define SCALE pp_scale_float
#define RECURRENCE pp_host_recurrence_32
#define WITH_TYPE(type, generic, ...)                                                              \
    ((type) == PARPRIM_F32   ? generic(PARPRIM_F32, __VA_ARGS__)                                   \
     : (type) == PARPRIM_F16 ? generic(PARPRIM_F16, __VA_ARGS__)                                   \
                             : generic(PARPRIM_BF16, __VA_ARGS__))

#include "lib/scan/rows/host_leaves.h"
