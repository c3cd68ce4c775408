/* A context's memory: blocks, the user's allocator, and copies. */
#include "lib/core/memory.h"

#include "lib/core/call.h"
#include "lib/core/check.h"
#include "lib/core/extent.h"
#include "lib/core/registry.h"

#include <stdlib.h>

static parprim_status allocate_from_user(struct pp_block *block)
{
    const struct pp_allocator *allocator = &block->allocator;
    void *pointer = allocator->allocate(allocator->user, block->bytes, PP_ALIGNMENT, block->kind);
    if (!pointer)
        return pp_fail(PARPRIM_ERROR_MEMORY, "the context's allocator has no memory for %zu bytes",
                       block->bytes);
    if ((uintptr_t)pointer % PP_ALIGNMENT != 0) {
        pp_note_failure("the context's allocator gave %p, which is not aligned to %d bytes",
                        pointer, PP_ALIGNMENT);
        allocator->release(allocator->user, pointer, block->bytes, PP_ALIGNMENT, block->kind);
        return PARPRIM_ERROR_ARGUMENT;
    }
    block->pointer = pointer;
    return PARPRIM_OK;
}

parprim_status pp_block_acquire(parprim_context *context, struct pp_block *block, size_t bytes,
                                parprim_memory kind)
{
    pp_lock_contexts();
    *block = (struct pp_block){.bytes = bytes, .kind = kind, .allocator = context->allocator};
    pp_unlock_contexts();

    if (bytes == 0)
        return PARPRIM_OK;
    if (block->allocator.allocate)
        return allocate_from_user(block);
    return context->backend->allocate(&block->pointer, bytes, kind);
}

bool pp_block_release(parprim_context *context, struct pp_block *block)
{
    const struct pp_backend *backend = context->backend;
    const struct pp_allocator *allocator = &block->allocator;
    struct pp_visit visit = {0};
    if (!block->pointer || backend->enter(context, &visit) != PARPRIM_OK)
        return false;
    if (visit.left_own_context) /* so that the wait covers the default stream of that one too */
        (void)backend->use_stream(context, &visit, NULL);
    if (!allocator->release)
        backend->release(block->pointer, block->kind);
    else if (backend->drain())
        allocator->release(allocator->user, block->pointer, block->bytes, PP_ALIGNMENT,
                           block->kind);
    (void)backend->leave(context, &visit);
    block->pointer = NULL;
    return true;
}

parprim_status pp_new_strategy(void **strategy, size_t bytes)
{
    *strategy = calloc(1, bytes);
    return *strategy ? PARPRIM_OK : pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for planning");
}

static void discard(parprim_context *context, struct pp_block *block)
{
    pp_note_blocks_changed();
    pp_block_release(context, block);
    free(block);
}

void pp_release_leftover_blocks(parprim_context *context)
{
    for (struct pp_block *block; (block = pp_registry_take_any(&context->blocks));)
        discard(context, block);
}

static parprim_status alloc(struct pp_call *call, parprim_context *context, void **pointer,
                            size_t bytes, parprim_memory kind)
{
    PP_REQUIRE(pointer);
    *pointer = NULL;
    PP_TRY(pp_call_enter(call, context));
    if ((unsigned)kind > PARPRIM_MEMORY_UNIFIED)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "kind %d is not a parprim_memory", (int)kind);
    if (bytes > PTRDIFF_MAX)
        return pp_fail(PARPRIM_ERROR_MEMORY, "%zu bytes is more than any memory holds", bytes);
    if (bytes == 0)
        return PARPRIM_OK;

    struct pp_block *block = malloc(sizeof *block);
    if (!block)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to record the block");
    parprim_status status = pp_block_acquire(context, block, bytes, kind);
    if (status == PARPRIM_OK && !pp_registry_add(&context->blocks, block))
        status = pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to record the block");
    if (status != PARPRIM_OK) {
        discard(context, block);
        return status;
    }
    pp_note_blocks_changed();
    *pointer = block->pointer;
    return PARPRIM_OK;
}

parprim_status parprim_alloc(parprim_context *context, void **pointer, size_t bytes,
                             parprim_memory kind)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, alloc(&call, context, pointer, bytes, kind));
}

static parprim_status free_block(parprim_context *context, void *pointer)
{
    if (!pointer)
        return PARPRIM_OK;
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    struct pp_block *block = pp_registry_take(&context->blocks, pointer);
    if (!block)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "pointer (%p) is not from parprim_alloc in this context, or is already free",
                       pointer);
    discard(context, block);
    return PARPRIM_OK;
}

parprim_status parprim_free(parprim_context *context, void *pointer)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, free_block(context, pointer));
}

static parprim_status copy(struct pp_call *call, parprim_context *context, void *to,
                           const void *from, size_t bytes, void *stream)
{
    PP_TRY(pp_call_enter_stream(call, context, stream));
    if (bytes == 0)
        return PARPRIM_OK;
    PP_REQUIRE(to);
    PP_REQUIRE(from);
    const struct pp_array source = {"from", from, bytes, 1, .written = false};
    const struct pp_array target = {"to", to, bytes, 1, .written = true, .alias = &source};
    PP_TRY(pp_check_apart(&source, &target, 1));
    PP_TRY(pp_check_copied_extent(context, "to", to, bytes));
    PP_TRY(pp_check_copied_extent(context, "from", from, bytes));
    return to == from ? PARPRIM_OK : context->backend->copy(to, from, bytes, stream);
}

parprim_status parprim_copy(parprim_context *context, void *to, const void *from, size_t bytes,
                            void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, copy(&call, context, to, from, bytes, stream));
}

static parprim_status set_allocator(parprim_context *context, struct pp_allocator allocator)
{
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    if (!allocator.allocate != !allocator.release)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is NULL; give both callbacks or neither",
                       allocator.allocate ? "release" : "allocate");
    pp_lock_contexts();
    context->allocator = allocator;
    pp_unlock_contexts();
    return PARPRIM_OK;
}

parprim_status parprim_context_set_allocator(parprim_context *context, parprim_allocate_fn allocate,
                                             parprim_release_fn release, void *user)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call,
                       set_allocator(context, (struct pp_allocator){allocate, release, user}));
}
