/* A multimap on the CPU. Threads take even parts of a step. A join is an expansion
 * (lib/host/expansion.h) of one chunk of keys after the other, whose lookups wait in the workspace.
 */
#include "lib/table/multimap/plan.h"

#include "lib/host/expansion.h"

enum {
    THREAD_ITEMS = 4 << 10, /* the fewest keys, pairs or matches that pay for a thread */
    LEAST_CHUNK_KEYS = 1 << 16,
    MOST_CHUNK_KEYS = 1 << 21
};

/* Calls `function` with the keys' width as a constant, and then the other arguments. */
#define WITH_KEY_BYTES(bytes, function, ...)                                                       \
    ((bytes) == 4   ? function(4, __VA_ARGS__)                                                     \
     : (bytes) == 8 ? function(8, __VA_ARGS__)                                                     \
                    : function(16, __VA_ARGS__))

struct step {
    const struct pp_multimap_arguments *call;
    size_t items, tasks;
    atomic_ullong matches;
};

PP_GENERIC void run_items(unsigned bytes, struct step *step, size_t begin, size_t end)
{
    const struct pp_multimap_arguments call = *step->call; /* which no store can then alias */
    if (call.step == PP_MULTIMAP_COUNT)
        step->matches += pp_count_pairs(&call, bytes, begin, end, 1);
    else
        pp_run_multimap_step(&call, bytes, begin, end, 1);
}

static void run_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct step *step = argument;
    const size_t begin = pp_part_begin(step->items, step->tasks, task);
    const size_t end = pp_part_begin(step->items, step->tasks, task + 1);
    WITH_KEY_BYTES(step->call->key_bytes, run_items, step, begin, end);
}

static parprim_status run_step(const struct pp_multimap_plan *plan,
                               struct pp_multimap_arguments *call, size_t most_items, void *stream)
{
    (void)most_items;
    (void)stream;
    struct step step = {call, .items = pp_multimap_step_items(call)};
    const size_t threads = pp_host_threads(plan->base.context, step.items, THREAD_ITEMS);
    step.tasks = pp_tasks_for(threads);
    pp_parallel(threads, step.tasks, run_part, &step);
    if (step.matches > 0)
        call->map.state->matches += step.matches;
    return PARPRIM_OK;
}

struct lookup {
    uint64_t first, count; /* of the key's pairs */
};

struct chunk {
    const struct pp_multimap_arguments *call;
    size_t at; /* in the batch */
    struct lookup *lookups;
};

static uint64_t matches_of(const struct pp_multimap_arguments *call, struct lookup lookup)
{
    return lookup.count ? lookup.count : call->is_outer;
}

PP_GENERIC uint64_t look_up_as(unsigned bytes, const struct chunk *chunk, size_t begin, size_t end)
{
    const struct pp_multimap_arguments call = *chunk->call;
    const struct pp_multimap_state state = pp_settled_state(&call.map);
    uint64_t matches = 0;
    for (size_t i = begin; i < end; i += PP_MULTIMAP_LOOKUPS) {
        const struct pp_found_pairs found =
            pp_find_pairs(&call.map, &state, call.keys, bytes, chunk->at + i, chunk->at + end, 1);
        for (size_t k = 0; k < PP_MULTIMAP_LOOKUPS && i + k < end; k++) {
            chunk->lookups[i + k] = (struct lookup){found.firsts[k], found.counts[k]};
            matches += matches_of(&call, chunk->lookups[i + k]);
        }
    }
    return matches;
}

static uint64_t look_up(void *argument, size_t begin, size_t end)
{
    const struct chunk *chunk = argument;
    return WITH_KEY_BYTES(chunk->call->key_bytes, look_up_as, chunk, begin, end);
}

static void write_matches(void *argument, size_t key, uint64_t start, size_t at, size_t end)
{
    const struct chunk chunk = *(const struct chunk *)argument;
    const struct pp_multimap_arguments call = *chunk.call;
    for (; at < end; key++) {
        const struct lookup lookup = chunk.lookups[key];
        const uint64_t next = start + matches_of(&call, lookup);
        for (; at < pp_lesser(next, end); at++) {
            if (call.indices_out)
                pp_set_index(call.indices_out, call.index_bytes, at, chunk.at + key);
            if (call.found_out)
                call.found_out[at] = lookup.count > 0;
            if (call.values_out && lookup.count > 0)
                pp_set_index(
                    call.values_out, call.value_bytes, at,
                    pp_index_at(call.map.values, call.value_bytes, lookup.first + (at - start)));
        }
        start = next;
    }
}

static size_t chunk_keys(const struct pp_multimap_plan *plan)
{
    return pp_clamp(plan->base.max_count / 2, LEAST_CHUNK_KEYS, MOST_CHUNK_KEYS);
}

static parprim_status join(const struct pp_multimap_plan *plan,
                           const struct pp_multimap_arguments *call, void *stream)
{
    (void)stream;
    const size_t count = pp_multimap_batch_count(call);
    struct chunk chunk = {call, .lookups = plan->base.workspace};
    struct pp_host_expansion expansion = {
        .job = &chunk,
        .capacity = call->out_capacity,
        .thread_items = THREAD_ITEMS,
        .thread_outputs = THREAD_ITEMS,
        .measure = look_up,
        .write = write_matches,
    };
    for (; chunk.at < count; chunk.at += expansion.count) {
        expansion.count = pp_min(count - chunk.at, chunk_keys(plan));
        expansion.earlier = pp_host_expand(plan->base.context, &expansion);
    }
    if (call->count_out)
        *call->count_out = expansion.earlier;
    return PARPRIM_OK;
}

parprim_status pp_host_plan_multimap(struct pp_multimap_plan *plan)
{
    plan->base.workspace_bytes = chunk_keys(plan) * sizeof(struct lookup);
    plan->run_step = run_step;
    plan->join = join;
    pp_host_prepare(&plan->base, "multimap", pp_expansion_threads(plan->base.context));
    return PARPRIM_OK;
}
