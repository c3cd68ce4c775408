/* How a process measures itself. It needs no libparprim, so the control uses it too. */
#ifndef FOOTPRINT_METER_H
#define FOOTPRINT_METER_H

#include "tests/runtime/footprint/figures.h"

/* The first call of main(). */
void meter_start(void);

/* The host's figures now; the others are 0. */
struct figures meter_read(void);

long meter_milliseconds(void);

/* Both end the process at once, as shutting CUDA down is slow and proves nothing here. */
_Noreturn void meter_report(const struct report *report);
_Noreturn void meter_fail(const char *what, const char *why);

#endif
