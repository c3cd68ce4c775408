/* Move-to-front on the CPU. Each part of the input first lists its symbols, the last seen first.
 * Those lists give every part's starting list, and the parts are then encoded at once. */
#include "kernels/coding/tree.h"
#include "lib/coding/coding.h"
#include "lib/host/host.h"

enum { FRONT_SYMBOLS = sizeof(uint64_t) };

struct list {
    size_t length;
    uint8_t symbols[PP_SYMBOLS];
    bool has[PP_SYMBOLS];
};

struct job {
    uint8_t *out;
    const uint8_t *in;
    size_t count, parts;
    struct list *lists; /* one for each part */
};

static void append_if_new(struct list *list, uint8_t symbol)
{
    if (!list->has[symbol]) {
        list->has[symbol] = true;
        list->symbols[list->length++] = symbol;
    }
}

/* Lists the part's symbols, the last seen first: the front of the next part's starting list. */
static void list_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    struct list list = {0};
    const size_t begin = pp_part_begin(job->count, job->parts, part);
    for (size_t at = pp_part_begin(job->count, job->parts, part + 1);
         at > begin && list.length < PP_SYMBOLS; at--)
        append_if_new(&list, job->in[at - 1]);
    job->lists[part + 1] = list;
}

static void complete_lists(const struct job *job)
{
    job->lists[0] = (struct list){0};
    for (size_t part = 0; part < job->parts; part++)
        for (size_t i = 0; i < PP_SYMBOLS; i++)
            append_if_new(&job->lists[part], part ? job->lists[part - 1].symbols[i] : (uint8_t)i);
}

/* The list's first 8 symbols are the bytes of `*front`, lowest first, searched all at once. */
static inline size_t move_symbol(uint64_t *front, uint8_t *rest, uint8_t symbol)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    const uint64_t differences = *front ^ symbol * ones;
    /* Borrows may mark later bytes too, but the lowest mark is a true match. */
    const uint64_t matches = (differences - ones) & ~differences & ones << 7;
    const uint64_t moved = matches ^ (matches - 1);
    const uint8_t last = (uint8_t)(*front >> 56);
    *front = ((*front << 8 | symbol) & moved) | (*front & ~moved);
    if (matches)
        return (size_t)__builtin_ctzll(matches) / 8;
    const size_t position =
        (size_t)((uint8_t *)memchr(rest, symbol, PP_SYMBOLS - FRONT_SYMBOLS) - rest);
    memmove(rest + 1, rest, position);
    rest[0] = last;
    return FRONT_SYMBOLS + position;
}

static void encode_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    struct list list = job.lists[part];
    uint64_t front = 0;
    for (size_t i = 0; i < FRONT_SYMBOLS; i++)
        front |= (uint64_t)list.symbols[i] << 8 * i;
    const size_t end = pp_part_begin(job.count, job.parts, part + 1);
    for (size_t at = pp_part_begin(job.count, job.parts, part); at < end; at++)
        job.out[at] = (uint8_t)move_symbol(&front, list.symbols + FRONT_SYMBOLS, job.in[at]);
}

static size_t threads_for(const struct pp_move_to_front_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, PP_CODING_THREAD_BYTES);
}

static parprim_status run(const struct pp_move_to_front_plan *plan, uint8_t *out, const uint8_t *in,
                          size_t count, void *stream)
{
    (void)stream;
    struct job job = {out, in, pp_host_count(&plan->base, count), .lists = plan->base.workspace};
    const size_t threads = threads_for(plan, job.count);
    job.parts = pp_tasks_for(threads);
    pp_parallel(threads, job.parts - 1, list_part, &job);
    complete_lists(&job);
    pp_parallel(threads, job.parts, encode_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_move_to_front(struct pp_move_to_front_plan *plan)
{
    const size_t threads = threads_for(plan, plan->base.max_count);
    plan->base.workspace_bytes = pp_tasks_for(threads) * sizeof(struct list);
    plan->run = run;
    pp_host_prepare(&plan->base, "move-to-front", threads);
    return PARPRIM_OK;
}
