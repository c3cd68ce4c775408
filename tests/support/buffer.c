/* An array of a call, with a copy on the host of what it should hold afterwards. */
#include "tests/support/buffer.h"

struct buffer buffer_create(const struct backend *backend, const char *name)
{
    return (struct buffer){.name = name, .array.backend = *backend};
}

void *buffer_resize(struct buffer *buffer, size_t item_bytes, size_t count)
{
    const size_t bytes = item_bytes * count;
    if (!buffer->items || bytes > buffer->array.capacity) {
        const size_t capacity = bytes + buffer->array.capacity;
        buffer->array = array_create(&buffer->array.backend, capacity);
        buffer->items = case_alloc(capacity);
    }
    buffer->item_bytes = item_bytes;
    buffer->count = count;
    return buffer->items;
}

static void *put(struct buffer *buffer, const void *contents, size_t shift)
{
    const size_t bytes = buffer->item_bytes * buffer->count;
    void *data = array_put(&buffer->array, contents, bytes, shift);
    return bytes ? data : NULL;
}

void *buffer_send(struct buffer *buffer, size_t shift)
{
    return put(buffer, buffer->items, shift);
}

void *buffer_poison(struct buffer *buffer, size_t shift)
{
    return put(buffer, NULL, shift);
}

void buffer_expect(struct buffer *buffer)
{
    array_expect(&buffer->array, buffer->name, buffer->items, buffer->item_bytes, buffer->count,
                 NULL);
}

void buffer_check_guards(struct buffer *buffer)
{
    if (buffer->items)
        array_get(&buffer->array, buffer->name);
}

void buffer_lend(struct buffer *buffer, parprim_plan *plan, uint64_t seed)
{
    size_t bytes = 0;
    MUST(parprim_plan_workspace_bytes(plan, &bytes));
    buffer_resize(buffer, 1, bytes);
    void *garbage = array_put_garbage(&buffer->array, bytes, 16, seed);
    MUST(parprim_plan_set_workspace(plan, garbage, bytes));
}

const uint64_t *buffer_send_count(struct buffer *buffer, uint64_t count)
{
    set_item(buffer_resize(buffer, sizeof count, 1), sizeof count, 0, count);
    return buffer_send(buffer, 0);
}
