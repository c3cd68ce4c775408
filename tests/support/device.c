/* Bare device memory. */
#include "tests/support/device.h"

void *device_alloc(const struct backend *backend, size_t bytes)
{
    void *memory = NULL;
    return fits(parprim_alloc(backend->context, &memory, bytes, PARPRIM_MEMORY_DEVICE)) ? memory
                                                                                        : NULL;
}

void device_copy(const struct backend *backend, void *to, const void *from, size_t bytes)
{
    MUST(parprim_copy(backend->context, to, from, bytes, backend->stream));
    MUST(parprim_synchronize(backend->context, backend->stream));
}

void device_repeat(const struct backend *backend, void *to, size_t bytes, const void *pattern,
                   size_t period)
{
    MUST(parprim_copy(backend->context, to, pattern, period, backend->stream));
    for (size_t done = period; done < bytes; done *= 2)
        MUST(parprim_copy(backend->context, (char *)to + done, to, lesser(done, bytes - done),
                          backend->stream));
    MUST(parprim_synchronize(backend->context, backend->stream));
}

void device_set(const struct backend *backend, void *to, unsigned char value, size_t bytes)
{
    device_repeat(backend, to, bytes, &value, 1);
}
