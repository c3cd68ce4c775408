/* Measuring a stage, and judging what it used. */
#ifndef FOOTPRINT_MEASURE_H
#define FOOTPRINT_MEASURE_H

#include "tests/runtime/footprint/stages.h"
#include "tests/support/suite.h"

/* Such as "12.4", or "none" in a build without CUDA. */
const char *toolkit_name(void);

/* Runs the stage in a fresh process, and takes off its control. A failure ends the case. */
struct report measure(const struct backend *backend, const struct stage *stage);

/* Prints the diagnostic that refresh-references reads, and fails the case for each figure that is
 * over the budget or well above the reference. */
void judge(const struct stage *stage, const struct figures *growth);

/* Prints the figures after `heading`. */
void note_figures(const char *heading, const struct figures *growth);

#endif
