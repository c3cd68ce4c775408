/* The C library's calls that need memory, counted and open to faults during an attempt. The
 * linker's
 * --wrap sends them here. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/wrap.h"

#include <errno.h>
#include <pthread.h>

typedef void handler(void);
typedef int comparison(const void *, const void *);

static void *blocks[512];

static void **find_block(const void *pointer)
{
    for (size_t i = 0; i < LENGTH(blocks); i++)
        if (blocks[i] == pointer)
            return &blocks[i];
    return NULL;
}

static bool refuses(const char *function)
{
    forbid_in_run(function);
    return fault_strikes(function, PARPRIM_ERROR_MEMORY);
}

static void *note_block(void *pointer)
{
    if (pointer && attempted_call()) {
        void **slot = find_block(NULL);
        REQUIRE(slot != NULL);
        *slot = pointer;
        held[HOST_BLOCKS]++;
    }
    return pointer;
}

WRAP(void *, malloc, size_t bytes)
{
    return refuses("malloc") ? NULL : note_block(__real_malloc(bytes));
}

WRAP(void *, calloc, size_t count, size_t bytes)
{
    return refuses("calloc") ? NULL : note_block(__real_calloc(count, bytes));
}

WRAP(int, posix_memalign, void **pointer, size_t alignment, size_t bytes)
{
    if (refuses("posix_memalign") || __real_posix_memalign(pointer, alignment, bytes) != 0)
        return ENOMEM;
    note_block(*pointer);
    return 0;
}

WRAP(void, free, void *pointer)
{
    void **slot = pointer ? find_block(pointer) : NULL;
    if (slot) {
        *slot = NULL;
        held[HOST_BLOCKS]--;
    }
    __real_free(pointer);
}

WRAP(void *, tsearch, const void *key, void **root, comparison *compare)
{
    return refuses("tsearch") ? NULL : __real_tsearch(key, root, compare);
}

/* In these two the shortage lasts for the whole call, or the library's second try would hide it. */
WRAP(int, pthread_atfork, handler *before, handler *in_parent, handler *in_child)
{
    if (refuses("pthread_atfork") || fault_struck_in_call())
        return ENOMEM;
    return __real_pthread_atfork(before, in_parent, in_child);
}

WRAP(int, pthread_create, pthread_t *id, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    forbid_in_run("pthread_create");
    if (fault_strikes("pthread_create", PARPRIM_OK) || fault_struck_in_call())
        return EAGAIN;
    const int error = __real_pthread_create(id, attributes, run, argument);
    held[THREADS] += error == 0;
    return error;
}

WRAP(int, pthread_join, pthread_t id, void **result)
{
    held[THREADS]--;
    return __real_pthread_join(id, result);
}
