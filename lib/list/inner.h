/* What other families may build on: a list ranking plan. */
#ifndef PP_LIST_INNER_H
#define PP_LIST_INNER_H

#include "lib/list/list.h"

/* For U32 links. */
parprim_status pp_plan_inner_list(parprim_plan *outer, struct pp_list_plan **inner);

#endif
