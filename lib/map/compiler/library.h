/* The functions of <math.h> that are written in the language of formulas. A text's own names hide
 * them. */
#ifndef PP_MAP_COMPILER_LIBRARY_H
#define PP_MAP_COMPILER_LIBRARY_H

#include "lib/map/compiler/tree.h"

enum { PP_MAX_LIBRARY_FUNCTIONS = 48 };

/* The function's number, or -1. Only the library itself finds its helpers. */
int pp_find_in_library(const struct pp_compiler *compiler, struct pp_span name);

/* Adds the function's source to the compiler's text, and parses it. */
struct pp_node *pp_parse_from_library(struct pp_compiler *compiler, int number);

/* Whether it names another function of <math.h>, or one of those with the suffix f. */
bool pp_library_lacks(const struct pp_compiler *compiler, struct pp_span name);

#endif
