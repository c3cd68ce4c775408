/* What other families may build on: inner sorts, and the search for where buckets begin. */
#ifndef PP_SORT_INNER_H
#define PP_SORT_INNER_H

#include "lib/sort/search/search.h"
#include "lib/sort/sorter.h"

#endif
