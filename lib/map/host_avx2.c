/* A formula's loops for AVX2. */
#include "lib/map/host.h"

#if PP_HAS_X86_PATHS
#define SIMD_TARGET PP_FOR_AVX2
#define SIMD_LOOPS pp_map_avx2_loops
#include "lib/map/host_loops.h"
#endif
