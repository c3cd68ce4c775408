/* `parprim info`. */
#ifndef TOOLS_INFO_H
#define TOOLS_INFO_H

#include <stdbool.h>

/* Prints the report. False if a visible device does not work. */
bool print_info(void);

#endif
