/* Measured references, which catch a regression that is still within the budget. */
#ifndef FOOTPRINT_REFERENCES_H
#define FOOTPRINT_REFERENCES_H

#include "tests/runtime/footprint/stages.h"

#include <stdio.h>

/* Opens references.txt in the source tree. */
FILE *references_open(void);

/* The limits that the stage's reference sets: none if the file has no line for it. */
struct budget reference_limits(FILE *references, const char *toolkit, const char *stage);

#endif
