/* An array of a call, with a copy on the host of what it should hold afterwards. */
#ifndef TESTS_BUFFER_H
#define TESTS_BUFFER_H

#include "tests/support/array.h"

struct buffer {
    const char *name;
    struct array array;
    unsigned char *items; /* on the host */
    size_t item_bytes, count;
};

/* It grows on demand, and lasts until the case ends. */
struct buffer buffer_create(const struct backend *backend, const char *name);

/* Returns the items, for the caller to fill. */
void *buffer_resize(struct buffer *buffer, size_t item_bytes, size_t count);

/* These put the items, or POISON in their place, `shift` bytes past a 256-byte boundary on the
 * device. They return that address, or NULL for an empty array. */
void *buffer_send(struct buffer *buffer, size_t shift);
void *buffer_poison(struct buffer *buffer, size_t shift);

/* Checks the guards, and that the device holds the items. */
void buffer_expect(struct buffer *buffer);

/* Checks only the guards. A buffer that was never used passes. */
void buffer_check_guards(struct buffer *buffer);

/* Makes the buffer the plan's workspace: no larger than the plan asks for, and full of garbage. */
void buffer_lend(struct buffer *buffer, parprim_plan *plan, uint64_t seed);

/* Makes the buffer a count source that holds `count`, and returns its address. */
const uint64_t *buffer_send_count(struct buffer *buffer, uint64_t count);

static inline void *buffer_item(const struct buffer *buffer, size_t index)
{
    return buffer->items + index * buffer->item_bytes;
}

#endif
