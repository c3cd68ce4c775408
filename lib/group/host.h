/* What the two halves of the CPU's group-by share. */
#ifndef PP_GROUP_HOST_H
#define PP_GROUP_HOST_H

#include "lib/group/group.h"
#include "lib/host/host.h"

/* One pass over the rows, which enters them into the table. */
struct pp_group_pass_job {
    const struct pp_group_data *data;
    struct pp_group_table table;
    enum pp_group_pass pass;
    size_t count, tasks;
    char *caches; /* one for each thread */
    size_t cache_groups;
    size_t most_groups;   /* with more, the pass gives up */
    atomic_size_t groups; /* so far */
};

size_t pp_group_cache_bytes(size_t cache_groups, size_t entry_words);

/* A task has at most PP_SUM_PIECE rows. */
void pp_group_pass_task(void *job, size_t task, size_t thread);

#endif
