/* The frame round every entry point: its NVTX range, its device, and its name in a failure. */
#ifndef PP_CALL_H
#define PP_CALL_H

#include "lib/context.h"

struct pp_call {
    const char *name;
    const parprim_context *entered;
    void *previous;
};

struct pp_call pp_call_begin(const char *name);

/* Refuses a NULL context, and makes its device current until the call ends. */
parprim_status pp_call_enter(struct pp_call *call, const parprim_context *context);

/* Returns `status`. */
parprim_status pp_call_end(struct pp_call *call, parprim_status status);

#endif
