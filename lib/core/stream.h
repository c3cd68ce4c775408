/* A context's streams. */
#ifndef PP_CORE_STREAM_H
#define PP_CORE_STREAM_H

#include "lib/core/context.h"

/* Destroys what parprim_stream_create() gave and nobody destroyed. */
void pp_release_leftover_streams(parprim_context *context);

#endif
