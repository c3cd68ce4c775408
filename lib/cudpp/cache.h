/* Destroyed plans, kept for callers that make one round every call. */
#ifndef CUDPP_CACHE_H
#define CUDPP_CACHE_H

#include "lib/cudpp/plan.h"

/* Takes out a usable plan with the config and device of `wanted`, and at least its limits. */
struct plan *cache_take(const struct plan *wanted);

/* Keeps the plan or destroys it. */
void cache_offer(struct plan *plan);

void cache_empty(void);

#endif
