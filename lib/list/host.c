/* Helman-JaJa list ranking on the CPU. Each thread interleaves several walks, so that their cache
 * misses overlap; one thread then follows the list of sublists. A short list is simply followed. */
#include "lib/list/list.h"

#include "kernels/list/cells.h"
#include "lib/host/host.h"

/* Tuning. */
enum {
    PP_LIST_THREAD_NODES = 32 << 10, /* the fewest that pay for a thread */
    PP_LIST_SUBLIST_NODES = 1024,    /* on average */
    PP_LIST_WALKS_IN_FLIGHT = 32
};

struct sublist {
    uint32_t link; /* the splitter's, and after the walk the next sublist */
    uint32_t length;
    uint32_t first_rank;
};

struct job {
    struct pp_list_arrays arrays;
    size_t index_bytes;
    size_t windows, tasks;
    uint64_t *cells;
    struct sublist *sublists;
    struct pp_fault_sink faults;
};

struct walk {
    uint32_t sublist, link, distance;
};

static uint32_t link_of(const struct job *job, size_t node)
{
    return pp_list_link(pp_load(job->arrays.next, node, job->index_bytes),
                        (uint32_t)job->arrays.count);
}

static void require(const struct job *job, bool holds)
{
    if (!holds)
        pp_note_fault(job->faults, PP_FAULT_LIST, 0);
}

static bool is_tail(const struct job *job, size_t node)
{
    return pp_is_tail_link(pp_load(job->arrays.next, node, job->index_bytes),
                           (uint32_t)job->index_bytes);
}

static size_t first_window(const struct job *job, size_t task)
{
    return pp_part_begin(job->windows, job->tasks, task);
}

static size_t first_node(const struct job *job, size_t window)
{
    return pp_min(window * PP_LIST_SUBLIST_NODES, job->arrays.count);
}

static void split_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    for (size_t window = first_window(&job, task); window < first_window(&job, task + 1);
         window++) {
        for (size_t node = first_node(&job, window); node < first_node(&job, window + 1); node++)
            job.cells[node] = pp_cell(link_of(&job, node), 1);
        const uint32_t splitter =
            pp_list_splitter((uint32_t)window, PP_LIST_SUBLIST_NODES, (uint32_t)job.arrays.head,
                             (uint32_t)job.arrays.count);
        job.sublists[window] = (struct sublist){.link = link_of(&job, splitter)};
        job.cells[splitter] = pp_cell(PP_LIST_WALKED | (uint32_t)window, 0);
    }
}

/* False once the walk has ended. Accesses are atomic because wrong links let walks meet. */
static inline bool advance(const struct job *job, struct walk *walk)
{
    if (walk->link >= PP_LIST_END)
        return false;
    uint64_t *cell = &job->cells[walk->link];
    const uint64_t found = __atomic_load_n(cell, __ATOMIC_RELAXED);
    walk->link = pp_cell_link(found);
    if (walk->link & PP_LIST_WALKED) {
        require(job, pp_cell_distance(found) == 0);
        return false;
    }
    __atomic_store_n(cell, pp_cell(PP_LIST_WALKED | walk->sublist, walk->distance++),
                     __ATOMIC_RELAXED);
    if (walk->link != PP_LIST_END)
        __builtin_prefetch(&job->cells[walk->link], 1);
    return true;
}

static void walk_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    struct walk walks[PP_LIST_WALKS_IN_FLIGHT];
    const size_t end = first_window(&job, task + 1);
    for (size_t waiting = first_window(&job, task), active = 0; waiting < end || active;) {
        for (; waiting < end && active < PP_LIST_WALKS_IN_FLIGHT; waiting++)
            walks[active++] = (struct walk){(uint32_t)waiting, job.sublists[waiting].link, 1};
        for (size_t i = 0; i < active; i++)
            if (!advance(&job, &walks[i])) {
                job.sublists[walks[i].sublist].link = walks[i].link & ~PP_LIST_WALKED;
                job.sublists[walks[i].sublist].length = walks[i].distance;
                walks[i] = walks[--active];
            }
    }
}

static void rank_sublists(const struct job *job)
{
    size_t at = job->arrays.head / PP_LIST_SUBLIST_NODES;
    uint32_t rank = 0;
    for (size_t step = 0; step < job->windows && at != PP_LIST_END; step++) {
        job->sublists[at].first_rank = rank;
        rank += job->sublists[at].length;
        at = job->sublists[at].link;
    }
    require(job, at == PP_LIST_END && rank == job->arrays.count);
}

static void rank_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    const size_t end = first_node(&job, first_window(&job, task + 1));
    for (size_t node = first_node(&job, first_window(&job, task)); node < end; node++) {
        const uint32_t sublist = pp_cell_link(job.cells[node]) ^ PP_LIST_WALKED;
        const uint32_t first_rank = sublist < job.windows ? job.sublists[sublist].first_rank : 0;
        const uint32_t rank = first_rank + pp_cell_distance(job.cells[node]);
        pp_store(job.arrays.ranks_out, node, job.index_bytes, rank);
        require(&job, rank != job.arrays.count - 1 || is_tail(&job, node));
    }
}

static void follow(const struct job *job)
{
    size_t rank = 0, last = job->arrays.head;
    for (size_t node = last; rank < job->arrays.count && node != PP_LIST_END; rank++) {
        pp_store(job->arrays.ranks_out, node, job->index_bytes, rank);
        last = node;
        node = link_of(job, node);
    }
    require(job, rank == job->arrays.count && is_tail(job, last));
}

static size_t threads_for(const struct pp_list_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, PP_LIST_THREAD_NODES);
}

static parprim_status run(const struct pp_list_plan *plan, const struct pp_list_arrays *arrays,
                          void *stream)
{
    (void)stream;
    struct job job = {*arrays, .index_bytes = pp_index_bytes(&plan->base),
                      .faults = plan->base.faults};
    if (arrays->count <= PP_LIST_THREAD_NODES) {
        follow(&job);
        return PARPRIM_OK;
    }
    const size_t threads = threads_for(plan, arrays->count);
    job.windows = pp_divide_up(arrays->count, PP_LIST_SUBLIST_NODES);
    /* A task of few sublists would have few walks in flight. */
    job.tasks = pp_clamp(job.windows / PP_LIST_WALKS_IN_FLIGHT, 1, pp_tasks_for(threads));
    job.cells = plan->base.workspace;
    job.sublists = (struct sublist *)(job.cells + arrays->count);
    pp_parallel(threads, job.tasks, split_part, &job);
    pp_parallel(threads, job.tasks, walk_part, &job);
    rank_sublists(&job);
    pp_parallel(threads, job.tasks, rank_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_list(struct pp_list_plan *plan)
{
    const size_t count = plan->base.max_count;
    if (count > PP_LIST_THREAD_NODES)
        plan->base.workspace_bytes =
            count * sizeof(uint64_t) +
            pp_divide_up(count, PP_LIST_SUBLIST_NODES) * sizeof(struct sublist);
    plan->run = run;
    pp_host_prepare(&plan->base, "list ranking", threads_for(plan, count));
    return PARPRIM_OK;
}
