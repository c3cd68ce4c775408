/* Default streams under an application's own driver context.
 *
 * parprim works in the primary context. A thread that has another context of that GPU current, as
 * under PyCUDA, means that context's stream by NULL. So a call makes the primary context's default
 * stream wait for the application's before it works, and the reverse afterwards. */
#ifndef PP_CUDA_BRIDGE_H
#define PP_CUDA_BRIDGE_H

#include "lib/cuda/driver.h"

/* Makes later work on `to`'s default `stream` wait for what `from`'s holds now. Leaves `to`
 * current, or on failure either. */
parprim_status pp_bridge_streams(CUcontext from, CUcontext to, CUstream stream);

#endif
