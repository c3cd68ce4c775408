/* Finding an array's block. Each thread remembers its last few arrays, so that small calls neither
 * queue for the contexts' lock nor ask the driver again. */
#include "lib/core/extent.h"

#include "lib/core/memory.h"
#include "lib/core/registry.h"
#include "lib/core/sizes.h"

#define NO_BLOCK SIZE_MAX

struct extent {
    const parprim_context *context;
    const void *pointer;
    uint64_t generation;
    size_t room; /* from the pointer to its block's end, or NO_BLOCK */
    bool in_own_block, in_own_device_block, is_reached;
};

static _Thread_local struct {
    struct extent recent[16];
    unsigned next;
} memo;

static _Atomic uint64_t generation = 1;
static parprim_context *contexts; /* guarded by pp_lock_contexts() */

void pp_note_blocks_changed(void)
{
    generation++;
}

void pp_list_context(parprim_context *context)
{
    pp_lock_contexts();
    context->next = contexts;
    contexts = context;
    pp_unlock_contexts();
}

void pp_unlist_context(parprim_context *context)
{
    pp_lock_contexts();
    parprim_context **link = &contexts;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    pp_unlock_contexts();
    pp_note_blocks_changed();
}

static const struct pp_block *block_around(const parprim_context *context, const void *pointer)
{
    const struct pp_block *block = pp_registry_floor(&context->blocks, pointer);
    return block && (uintptr_t)pointer - (uintptr_t)block->pointer < block->bytes ? block : NULL;
}

static void locate(struct extent *extent, bool in_lost_contexts)
{
    pp_lock_contexts();
    const struct pp_block *block = block_around(extent->context, extent->pointer);
    extent->in_own_block = block != NULL;
    extent->in_own_device_block = block && block->kind == PARPRIM_MEMORY_DEVICE;
    for (const parprim_context *other = contexts; other && !block; other = other->next)
        if (other != extent->context && (in_lost_contexts || pp_context_check(other) == PARPRIM_OK))
            block = block_around(other, extent->pointer);
    extent->room =
        block ? block->bytes - ((uintptr_t)extent->pointer - (uintptr_t)block->pointer) : NO_BLOCK;
    pp_unlock_contexts();
}

static struct extent *extent_of(const parprim_context *context, const void *pointer)
{
    const uint64_t now = generation;
    for (struct extent *seen = memo.recent; seen < memo.recent + PP_LENGTH(memo.recent); seen++)
        if (seen->pointer == pointer && seen->context == context && seen->generation == now)
            return seen;
    struct extent *oldest = &memo.recent[memo.next++ % PP_LENGTH(memo.recent)];
    *oldest = (struct extent){context, pointer, .generation = now};
    locate(oldest, true);
    return oldest;
}

/* The addresses of a context that lost its device may be in use again. Asking each context costs
 * time, so that is left until just before a refusal. */
static parprim_status check_room(struct extent *extent, const char *name, size_t bytes)
{
    if (bytes > extent->room && !extent->in_own_block)
        locate(extent, false);
    if (bytes <= extent->room)
        return PARPRIM_OK;
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "%s (%p) needs %zu bytes, but its parprim_alloc block ends after %zu; check the "
                   "count, and the plan's types and widths",
                   name, extent->pointer, bytes, extent->room);
}

/* Memory from elsewhere may be freed or unpinned unseen, so a GPU asks about that every time. */
parprim_status pp_check_extent(const parprim_context *context, const char *name,
                               const void *pointer, size_t bytes)
{
    struct extent *extent = extent_of(context, pointer);
    if (!extent->is_reached) {
        PP_TRY(context->backend->check_reach(context, name, pointer));
        extent->is_reached = extent->in_own_block || context->device == PARPRIM_DEVICE_HOST;
    }
    return check_room(extent, name, bytes);
}

bool pp_is_in_device_block(const parprim_context *context, const void *pointer)
{
    return extent_of(context, pointer)->in_own_device_block;
}

parprim_status pp_check_copied_extent(const parprim_context *context, const char *name,
                                      const void *pointer, size_t bytes)
{
    if (context->device == PARPRIM_DEVICE_HOST)
        return pp_check_extent(context, name, pointer, bytes);
    return check_room(extent_of(context, pointer), name, bytes);
}
