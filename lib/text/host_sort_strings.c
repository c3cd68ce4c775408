/* A string sort's steps on the CPU: its first keys, and a merge sort of each tie. A task sorts the
 * short ties that begin in its part; all threads then sort each long one together. */
#include "lib/host/host.h"
#include "lib/text/text.h"

struct job {
    const struct pp_string_arguments *state;
    uint32_t count;
    size_t threads, tasks;
    size_t long_tie;
};

/* One level of a tie's sort. It merges runs of `width` strings, or with 0 makes runs of one. */
struct level {
    const struct pp_string_text *text;
    uint32_t *starts;
    struct pp_tied_string *from, *to;
    size_t length, width;
    size_t tasks;
};

static size_t threads_for(const parprim_plan *plan, size_t count)
{
    return pp_host_threads(plan->context, count, PP_TEXT_THREAD_ITEMS);
}

static struct job job_for(const parprim_plan *plan, const struct pp_string_arguments *state)
{
    const size_t count = pp_host_count(plan, state->count.limit);
    const size_t threads = threads_for(plan, count);
    const size_t tasks = pp_tasks_for(threads);
    return (struct job){state, (uint32_t)count, threads, tasks,
                        pp_max(count / tasks + 1, PP_TEXT_THREAD_ITEMS)};
}

static void make_part_of_keys(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_string_arguments state = *job->state;
    const size_t end = pp_part_begin(job->count, job->tasks, task + 1);
    for (size_t at = pp_part_begin(job->count, job->tasks, task); at < end; at++)
        state.keys[at] = pp_string_key(&state.text, state.starts_in[at], 0);
}

static parprim_status make_keys(const parprim_plan *plan, struct pp_string_arguments *state,
                                void *stream)
{
    (void)stream;
    struct job job = job_for(plan, state);
    pp_parallel(job.threads, job.tasks, make_part_of_keys, &job);
    return PARPRIM_OK;
}

/* Writes the places from `begin` to `end` of the merge of the two runs from `first` on. */
static void merge(const struct level *level, size_t first, size_t begin, size_t end)
{
    const struct pp_string_text text = *level->text;
    const struct pp_tied_string *from = level->from;
    const size_t middle = pp_min(first + level->width, level->length);
    const size_t last = pp_min(middle + level->width, level->length);

    size_t left = begin - pp_min(begin - first, last - middle);
    for (size_t high = pp_min(begin, middle); left < high;) {
        const size_t probe = (left + high) / 2;
        if (pp_string_precedes(&text, from[middle + begin - probe - 1], from[probe]))
            high = probe;
        else
            left = probe + 1;
    }
    size_t right = middle + begin - left;
    for (size_t at = begin; at < end; at++) {
        const bool takes_right =
            left == middle || (right < last && pp_string_precedes(&text, from[right], from[left]));
        level->to[at] = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
}

static void run_part_of_level(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct level *level = argument;
    const size_t begin = pp_part_begin(level->length, level->tasks, task);
    const size_t end = pp_part_begin(level->length, level->tasks, task + 1);
    const size_t pair = 2 * level->width;
    if (pair == 0) {
        for (size_t at = begin; at < end; at++)
            level->to[at] = (struct pp_tied_string){
                pp_string_key(level->text, level->starts[at], PP_WINDOW_BYTES),
                .start = level->starts[at]};
        return;
    }
    for (size_t first = begin & -pair; first < end; first += pair)
        merge(level, first, pp_max(first, begin), pp_min(first + pair, end));
    if (pair >= level->length)
        for (size_t at = begin; at < end; at++)
            level->starts[at] = level->to[at].start;
}

static void sort_tie(const struct pp_string_arguments *state, struct pp_tie tie, size_t threads)
{
    struct level level = {&state->text, state->starts_out + tie.first, .length = tie.length,
                          .tasks = pp_tasks_for(threads)};
    for (size_t pass = 0; level.width < level.length; pass++) {
        level.from = state->tied[pass % 2] + tie.first;
        level.to = state->tied[1 - pass % 2] + tie.first;
        if (threads > 1)
            pp_parallel(threads, level.tasks, run_part_of_level, &level);
        else
            run_part_of_level(&level, 0, 0);
        level.width = (size_t)1 << pass;
    }
}

static struct pp_tie tie_at(const struct job *job, size_t at)
{
    return pp_tie_at(&job->state->text, job->state->keys, job->count, (uint32_t)at);
}

static void sort_short_ties(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->count, job->tasks, task + 1);
    for (size_t at = pp_part_begin(job->count, job->tasks, task); at < end;) {
        const struct pp_tie tie = tie_at(job, at);
        if (tie.first == at && tie.length > 1 && tie.length < job->long_tie)
            sort_tie(job->state, tie, 1);
        at = tie.first + tie.length;
    }
}

static parprim_status sort_ties(const parprim_plan *plan, struct pp_string_arguments *state,
                                void *stream)
{
    (void)stream;
    struct job job = job_for(plan, state);
    pp_parallel(job.threads, job.tasks, sort_short_ties, &job);
    for (size_t at = 0; at < job.count;) { /* in steps that pass over no long tie */
        const struct pp_tie tie = tie_at(&job, at);
        if (tie.length >= job.long_tie)
            sort_tie(state, tie, threads_for(plan, tie.length));
        at = pp_max(at + job.long_tie, tie.first + tie.length);
    }
    return PARPRIM_OK;
}

parprim_status pp_host_plan_strings(struct pp_string_plan *plan)
{
    parprim_plan *base = &plan->text.base;
    plan->make_keys = make_keys;
    plan->sort_ties = sort_ties;
    pp_host_prepare(base, "string sort by the first 8 bytes, then merges within each tie",
                    threads_for(base, base->max_count));
    return PARPRIM_OK;
}
