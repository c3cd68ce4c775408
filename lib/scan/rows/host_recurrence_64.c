/* Recurrences of F64 on the CPU. */
#include "lib/scan/rows/host.h"

typedef double number;
#define COMBINE pp_combine_doubles
#define SCALE pp_scale_double
#define RECURRENCE pp_host_recurrence_64
#define WITH_TYPE(type, generic, ...) generic(PARPRIM_F64, __VA_ARGS__)

#include "lib/scan/rows/host_leaves.h"
