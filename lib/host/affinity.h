/* The processors that the process may use, which are more than those of a pinned thread. */
#ifndef PP_HOST_AFFINITY_H
#define PP_HOST_AFFINITY_H

#include <sched.h>
#include <stddef.h>

struct pp_affinity {
    cpu_set_t mask[8]; /* the kernel refuses a mask shorter than its own */
    size_t count;      /* at least 1; a guess if the system hides the masks */
};

/* The union of all threads' affinity masks and of OpenMP's places. It may take the dynamic linker's
 * lock, so the caller must hold none that a library's constructor could want. */
void pp_find_affinity(struct pp_affinity *affinity);

#endif
