/* The probe's activities for the CUDPP layer. */
#ifndef FOOTPRINT_CUDPP_H
#define FOOTPRINT_CUDPP_H

#include "tests/runtime/footprint/figures.h"

#include <stdbool.h>

/* Returns the growth. */
struct figures measure_cudpp(const char *activity, bool is_gpu);

#endif
