/* The CPU as a device. Memory is ordinary memory and every call has ended when it returns, so a
 * stream is only a name and an event only a time. */
#include "lib/host/host.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

struct host_state {
    size_t threads;
    enum pp_simd simd;
};

static parprim_status choose_threads(size_t *threads)
{
    const size_t processors = pp_pool_count_processors();
    const char *setting = getenv("PARPRIM_THREADS");
    if (!setting || !*setting) {
        *threads = pp_clamp(processors, 1, PP_MAX_THREADS);
        return PARPRIM_OK;
    }
    char *end = NULL;
    *threads = strtoul(setting, &end, 10);
    if (!isdigit((unsigned char)*setting) || *end || *threads < 1 || *threads > PP_MAX_THREADS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "PARPRIM_THREADS is \"%.40s\"; set it to a number from 1 to %d", setting,
                       PP_MAX_THREADS);
    /* Work that is cut for threads which cannot run has smaller buffers and shorter batches. */
    *threads = pp_min(*threads, pp_max(processors, PP_ALWAYS_GRANTED_THREADS));
    return PARPRIM_OK;
}

static parprim_status open_context(parprim_context *context)
{
    size_t threads = 0;
    enum pp_simd simd = PP_PORTABLE;
    PP_TRY(choose_threads(&threads));
    PP_TRY(pp_choose_simd(&simd));
    struct host_state *state = malloc(sizeof *state);
    if (!state || !pp_pool_retain()) {
        free(state);
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the context");
    }
    *state = (struct host_state){threads, simd};
    context->state = state;
    (void)snprintf(context->description, sizeof context->description, "CPU, %zu thread%s, %s",
                   threads, threads == 1 ? "" : "s", pp_simd_name(simd));
    return PARPRIM_OK;
}

static void close_context(parprim_context *context)
{
    pp_pool_release();
    free(context->state);
}

size_t pp_host_threads(const parprim_context *context, size_t work, size_t grain)
{
    const struct host_state *state = context->state;
    return pp_clamp(work / grain, 1, state->threads);
}

enum pp_simd pp_host_simd(const parprim_context *context)
{
    return ((const struct host_state *)context->state)->simd;
}

void pp_host_prepare_path(parprim_plan *plan, const char *strategy, size_t threads,
                          enum pp_simd simd)
{
    pp_pool_prepare(threads);
    pp_describe(plan, "CPU %s, %zu thread%s, %s", strategy, threads, threads == 1 ? "" : "s",
                pp_simd_name(simd));
}

void pp_host_prepare(parprim_plan *plan, const char *strategy, size_t threads)
{
    pp_host_prepare_path(plan, strategy, threads, PP_PORTABLE);
}

static parprim_status pass(const parprim_context *context, struct pp_visit *visit)
{
    (void)context;
    (void)visit;
    return PARPRIM_OK;
}

static parprim_status use_stream(const parprim_context *context, struct pp_visit *visit,
                                 void *stream)
{
    (void)context;
    visit->stream_identity = stream;
    return PARPRIM_OK;
}

static bool drain(void)
{
    return true;
}

static parprim_status allocate(void **pointer, size_t bytes, parprim_memory kind)
{
    (void)kind;
    const bool huge = bytes >= PP_HUGE_BLOCK_BYTES;
    void *block = NULL;
    if (posix_memalign(&block, huge ? (size_t)PP_HUGE_PAGE_BYTES : PP_ALIGNMENT, bytes) != 0)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for %zu bytes", bytes);
#ifdef MADV_HUGEPAGE
    /* With small pages, nearly every probe of a big table would miss the TLB as well. */
    if (huge)
        (void)madvise(block, bytes - bytes % PP_HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif
    *pointer = block;
    return PARPRIM_OK;
}

static void release(void *pointer, parprim_memory kind)
{
    (void)kind;
    free(pointer);
}

static parprim_status copy(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    memcpy(to, from, bytes);
    return PARPRIM_OK;
}

static parprim_status share_page(void **on_host, void **on_device)
{
    PP_TRY(allocate(on_host, PP_SHARED_PAGE_BYTES, PARPRIM_MEMORY_PINNED));
    *on_device = *on_host;
    return PARPRIM_OK;
}

static void release_page(const parprim_context *context, void *on_host)
{
    (void)context;
    free(on_host);
}

static parprim_status stream_create(void **stream)
{
    *stream = malloc(1);
    return *stream ? PARPRIM_OK : pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the stream");
}

static parprim_status synchronize(void *stream_or_event)
{
    (void)stream_or_event;
    return PARPRIM_OK;
}

static parprim_status stream_wait(void *stream, void *event)
{
    (void)stream;
    return synchronize(event);
}

struct mark {
    _Atomic int64_t nanoseconds;
};

static parprim_status event_create(void **event)
{
    *event = calloc(1, sizeof(struct mark));
    return *event ? PARPRIM_OK : pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the event");
}

static parprim_status event_record(void *event, void *stream)
{
    (void)stream;
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    ((struct mark *)event)->nanoseconds = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    return PARPRIM_OK;
}

static parprim_status event_elapsed(void *start, void *end, double *seconds)
{
    const struct mark *first = start;
    const struct mark *last = end;
    *seconds = (double)(last->nanoseconds - first->nanoseconds) / 1e9;
    return PARPRIM_OK;
}

#define PLANNER(name, plan_tag) .plan_##name = pp_host_plan_##name,

/* clang-format off */
const struct pp_backend pp_host_backend = {
    .open = open_context,
    .close = close_context,
    .enter = pass,
    .use_stream = use_stream,
    .leave = pass,
    .drain = drain,
    .check_reach = pp_host_check_reach,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .share_page = share_page,
    .release_page = release_page,
    .stream_create = stream_create,
    .stream_destroy = free,
    .stream_synchronize = synchronize,
    .stream_wait = stream_wait,
    .event_create = event_create,
    .event_destroy = free,
    .event_record = event_record,
    .event_synchronize = synchronize,
    .event_elapsed = event_elapsed,
    .sort_carries = pp_host_sort_carries,
    PP_PLANNERS(PLANNER)
};
/* clang-format on */
