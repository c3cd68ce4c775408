/* Faults that the probe commits on request, to show that the tests can fail. */
#ifndef FOOTPRINT_PLANT_H
#define FOOTPRINT_PLANT_H

/* `fault` is leak, hoard, reserve, thread, runaway or hang. */
void plant(const char *fault);

#endif
