/* What other families may build on: a list ranking plan. */
#ifndef PP_LIST_INNER_H
#define PP_LIST_INNER_H

#include "lib/list/list.h"

#endif
