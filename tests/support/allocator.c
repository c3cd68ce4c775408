/* Allocator callbacks that keep books. They run inside the library, so they never abandon. */
#include "tests/support/allocator.h"

static struct ledger_block *find_block(struct ledger *ledger, const void *pointer)
{
    for (size_t i = 0; i < LEDGER_BLOCKS; i++)
        if (ledger->blocks[i].pointer == pointer)
            return &ledger->blocks[i];
    return NULL;
}

void *ledger_allocate(void *user, size_t bytes, size_t alignment, parprim_memory kind)
{
    struct ledger *ledger = user;
    struct ledger_block *block = find_block(ledger, NULL);
    void *pointer = NULL;
    if (ledger->refuse || ledger->refused_one == ledger->allocations + 1 || !CHECK(block != NULL) ||
        !CHECK(bytes > 0 && alignment > 0 && 256 % alignment == 0) ||
        !CHECK_EQUAL(parprim_alloc(ledger->source, &pointer, bytes, kind), PARPRIM_OK))
        return NULL;
    *block = (struct ledger_block){pointer, bytes, alignment, kind};
    ledger->allocations++;
    ledger->live_blocks++;
    ledger->live_bytes += bytes;
    return pointer;
}

void ledger_release(void *user, void *pointer, size_t bytes, size_t alignment, parprim_memory kind)
{
    struct ledger *ledger = user;
    struct ledger_block *block = find_block(ledger, pointer);
    if (!CHECK(pointer && block))
        return;
    CHECK(block->bytes == bytes && block->alignment == alignment && block->kind == kind);
    CHECK_EQUAL(parprim_free(ledger->source, pointer), PARPRIM_OK);
    ledger->live_blocks--;
    ledger->live_bytes -= block->bytes;
    block->pointer = NULL;
}

bool ledger_holds(struct ledger *ledger, const void *pointer)
{
    return pointer && find_block(ledger, pointer);
}

parprim_context *ledger_open(struct ledger *ledger, const struct backend *backend)
{
    parprim_context *context = NULL;
    *ledger = (struct ledger){.source = backend->context};
    MUST(parprim_context_create(&context, backend->device));
    MUST(parprim_context_set_allocator(context, ledger_allocate, ledger_release, ledger));
    return context;
}
