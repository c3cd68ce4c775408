/* Contexts: the choice of back end, and the reference count that lets handles go in any order. */
#include "lib/core/context.h"

#include "lib/core/call.h"
#include "lib/core/check.h"
#include "lib/core/extent.h"
#include "lib/core/memory.h"
#include "lib/core/stream.h"
#include "lib/core/system.h"
#include "lib/core/watch.h"

#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if HAVE_CUDA
const struct pp_system *const pp_gpu_system = &pp_cuda_system;
#else
const struct pp_system *const pp_gpu_system = NULL;
#endif

static pthread_mutex_t contexts_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool watching_forks;
static unsigned process_generation = 1;

unsigned pp_process_generation(void)
{
    return process_generation;
}

void pp_lock_contexts(void)
{
    pthread_mutex_lock(&contexts_mutex);
}

void pp_unlock_contexts(void)
{
    pthread_mutex_unlock(&contexts_mutex);
}

/* The fork may have come before the parent noted its handlers, and a second set would deadlock. */
static void unlock_in_child(void)
{
    watching_forks = true;
    process_generation++;
    pp_unlock_contexts();
}

static void watch_forks(void)
{
    if (!watching_forks)
        watching_forks = pthread_atfork(pp_lock_contexts, pp_unlock_contexts, unlock_in_child) == 0;
}

/* Fails only for lack of memory. */
static bool hold_lock_across_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks); /* before the lock, which a fork must not copy held */
    pp_lock_contexts();
    watch_forks(); /* in case that failed */
    const bool held = watching_forks;
    pp_unlock_contexts();
    return held;
}

static parprim_status parse_device(const char *setting, int *device)
{
    if (strcmp(setting, "host") == 0) {
        *device = PARPRIM_DEVICE_HOST;
        return PARPRIM_OK;
    }
    char *end = NULL;
    const long ordinal = strtol(setting, &end, 10);
    if (!isdigit((unsigned char)*setting) || *end != '\0' || ordinal > INT_MAX)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "PARPRIM_DEVICE is \"%.40s\"; set it to \"host\" or a CUDA ordinal",
                       setting);
    *device = (int)ordinal;
    return PARPRIM_OK;
}

/* Resolves PARPRIM_DEVICE_AUTO. `reason` is set if the choice needs explaining. */
static parprim_status choose_device(int *device, const char **reason)
{
    const char *setting = getenv("PARPRIM_DEVICE");
    if (setting && *setting) {
        *reason = "chosen by PARPRIM_DEVICE";
        return parse_device(setting, device);
    }
    const parprim_status status =
        pp_gpu_system ? pp_gpu_system->current_device(device)
                      : pp_fail(PARPRIM_ERROR_NO_DEVICE, "parprim was built without CUDA");
    if (status != PARPRIM_ERROR_NO_DEVICE)
        return status;
    *device = PARPRIM_DEVICE_HOST;
    *reason = pp_failure_cause();
    return PARPRIM_OK;
}

static parprim_status auto_device(int *device)
{
    PP_REQUIRE(device);
    int chosen = PARPRIM_DEVICE_AUTO;
    const char *reason = NULL;
    PP_TRY(choose_device(&chosen, &reason));
    *device = chosen;
    return PARPRIM_OK;
}

parprim_status parprim_auto_device(int *device)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, auto_device(device));
}

static parprim_status open_backend(parprim_context *context, int device)
{
    const char *reason = NULL;
    if (device == PARPRIM_DEVICE_AUTO)
        PP_TRY(choose_device(&device, &reason));

    if (device != PARPRIM_DEVICE_HOST && !pp_gpu_system)
        return pp_fail(PARPRIM_ERROR_NO_DEVICE,
                       "device %d is a GPU, but parprim was built without CUDA", device);
    context->device = device;
    context->backend = device == PARPRIM_DEVICE_HOST ? &pp_host_backend : pp_gpu_system->backend;
    PP_TRY(context->backend->open(context));

    if (reason) {
        const size_t used = strlen(context->description);
        (void)snprintf(context->description + used, sizeof context->description - used, " (%s)",
                       reason);
    }
    return PARPRIM_OK;
}

static parprim_status create(parprim_context **context, int device)
{
    PP_REQUIRE(context);
    *context = NULL;
    if (device < PARPRIM_DEVICE_AUTO)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "device %d is not an ordinal, PARPRIM_DEVICE_HOST or PARPRIM_DEVICE_AUTO",
                       device);

    parprim_context *created = hold_lock_across_forks() ? calloc(1, sizeof *created) : NULL;
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the context");
    created->tag = PP_CONTEXT_TAG;
    atomic_init(&created->references, 1);
    const parprim_status status = open_backend(created, device);
    if (status != PARPRIM_OK) {
        free(created);
        return status;
    }
    pp_list_context(created);
    *context = created;
    return PARPRIM_OK;
}

parprim_status parprim_context_create(parprim_context **context, int device)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, create(context, device));
}

void pp_context_retain(parprim_context *context)
{
    atomic_fetch_add(&context->references, 1);
}

void pp_context_release(parprim_context *context)
{
    if (atomic_fetch_sub(&context->references, 1) > 1)
        return;
    pp_unlist_context(context);
    pp_release_leftover_blocks(context);
    pp_release_leftover_streams(context);
    pp_release_watch_pages(context);
    context->backend->close(context);
    free(context);
}

void pp_context_dispose(const parprim_context *context, void (*destroy)(void *), void *resource)
{
    struct pp_visit visit = {0};
    if (context->backend->enter(context, &visit) != PARPRIM_OK)
        return;
    destroy(resource);
    (void)context->backend->leave(context, &visit);
}

parprim_status pp_context_check(const parprim_context *context)
{
    struct pp_visit visit = {.only_queues = true};
    PP_TRY(context->backend->enter(context, &visit));
    return context->backend->leave(context, &visit);
}

bool pp_context_drain(const parprim_context *context)
{
    struct pp_visit visit = {0};
    if (context->backend->enter(context, &visit) != PARPRIM_OK)
        return false;
    const bool drained = context->backend->drain();
    (void)context->backend->leave(context, &visit);
    return drained;
}

parprim_status parprim_context_destroy(parprim_context *context)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        context ? pp_check_tag("context", context, PP_CONTEXT_TAG) : PARPRIM_OK;
    if (context && status == PARPRIM_OK)
        pp_context_release(context);
    return pp_call_end(&call, status);
}

parprim_status parprim_context_check(const parprim_context *context)
{
    struct pp_call call = pp_call_begin(__func__);
    call.visit.only_queues = true;
    return pp_call_end(&call, pp_call_enter(&call, context));
}

static parprim_status get_device(const parprim_context *context, int *device)
{
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    PP_REQUIRE(device);
    *device = context->device;
    return PARPRIM_OK;
}

parprim_status parprim_context_device(const parprim_context *context, int *device)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_device(context, device));
}

static parprim_status describe(const parprim_context *context, const char **text)
{
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    PP_REQUIRE(text);
    *text = context->description;
    return PARPRIM_OK;
}

parprim_status parprim_context_describe(const parprim_context *context, const char **text)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, describe(context, text));
}
