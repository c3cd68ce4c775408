/* The CPU quota of the process's control groups, as a container's runtime sets it. */
#ifndef PP_HOST_QUOTA_H
#define PP_HOST_QUOTA_H

#include <stddef.h>

/* The least quota of the process's cgroup and its visible ancestors, in processors, rounded up.
 * SIZE_MAX if there is none. */
size_t pp_cpu_quota(void);

#endif
