/* The registry of open handles. It needs no constructor, so static initialisers may call it. */
#include "lib/cudpp/handles.h"

#include <pthread.h>
#include <search.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *registries[KINDS];
static size_t counts[KINDS];
static size_t serial;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

void unlock_handles(void)
{
    pthread_mutex_unlock(&mutex);
}

static void hold_lock_across_forks(void)
{
    (void)pthread_atfork(lock, unlock_handles, unlock_handles);
}

void lock_handles(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_lock_across_forks);
    lock();
}

static int compare(const void *a, const void *b)
{
    const CUDPPHandle left = *(const CUDPPHandle *)a, right = *(const CUDPPHandle *)b;
    return (left > right) - (left < right);
}

/* The kind keeps the two libraries' numbers apart, and CUDPP_INVALID_HANDLE is odd. */
bool handle_open(CUDPPHandle *object, enum kind kind)
{
    lock_handles();
    *object = 2 * (++serial * KINDS + kind);
    const bool added = tsearch(object, &registries[kind], compare) != NULL;
    counts[kind] += added;
    unlock_handles();
    return added;
}

static void *find(CUDPPHandle handle, enum kind kind)
{
    void *const *node = tfind(&handle, &registries[kind], compare);
    return node ? *node : NULL;
}

void *handle_find(CUDPPHandle handle, enum kind kind)
{
    lock_handles();
    void *object = find(handle, kind);
    unlock_handles();
    return object;
}

void *handle_close(CUDPPHandle handle, enum kind kind)
{
    lock_handles();
    void *object = find(handle, kind);
    if (object) {
        tdelete(object, &registries[kind], compare);
        counts[kind]--;
    }
    unlock_handles();
    return object;
}

size_t open_handles(enum kind kind)
{
    return counts[kind];
}
