/* A first use of each primitive, to show that a device works and what that costs. */
#ifndef TOOLS_TRIAL_H
#define TOOLS_TRIAL_H

#include <parprim.h>

/* Prints each step's cost. Returns NULL, or the first failure as from parprim_last_error(). */
const char *try_primitives(parprim_context *context);

#endif
