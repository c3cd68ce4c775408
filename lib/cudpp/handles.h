/* Handles are numbers that are looked up and never reused, so that any wrong one can be refused.
 * Each of the two libraries has a registry of its own, which lets them link in either order. */
#ifndef CUDPP_HANDLES_H
#define CUDPP_HANDLES_H

#include <cudpp.h>
#include <stdbool.h>

enum kind { LIBRARY, PLAN, MATRIX, TABLE, KINDS };

/* An object begins with its handle, which this sets. Fails only for lack of memory. */
bool handle_open(CUDPPHandle *object, enum kind kind);

/* These give the object, or NULL unless the handle is open and of that kind. */
void *handle_find(CUDPPHandle handle, enum kind kind);
void *handle_close(CUDPPHandle handle, enum kind kind);

/* The registry's lock also guards the plan cache. No call of parprim is made under it. */
void lock_handles(void);
void unlock_handles(void);

/* Needs the lock. */
size_t open_handles(enum kind kind);

#endif
