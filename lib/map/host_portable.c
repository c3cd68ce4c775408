/* A formula's loops for any processor. */
#define SIMD_TARGET
#define SIMD_LOOPS pp_map_portable_loops
#include "lib/map/host_loops.h"
