/* Checks of where an array lies: within the device's reach, and within its parprim_alloc() block.
 */
#ifndef PP_CORE_EXTENT_H
#define PP_CORE_EXTENT_H

#include "lib/core/context.h"

/* Within a call that has entered the context. `bytes` is how much the call is sure to use, and
 * `name` is the argument's. */
parprim_status pp_check_extent(const parprim_context *context, const char *name,
                               const void *pointer, size_t bytes);

/* The same for a side of a copy, which a GPU can make with any memory. */
parprim_status pp_check_copied_extent(const parprim_context *context, const char *name,
                                      const void *pointer, size_t bytes);

/* Whether the context gave that memory out as PARPRIM_MEMORY_DEVICE. */
bool pp_is_in_device_block(const parprim_context *context, const void *pointer);

/* An array may come from any context, so all are listed. */
void pp_list_context(parprim_context *context);
void pp_unlist_context(parprim_context *context);

/* Comes after any change to a context's `blocks`, and before a freed address can be reused. */
void pp_note_blocks_changed(void);

#endif
