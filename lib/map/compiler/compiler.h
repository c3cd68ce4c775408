/* What the passes of the formula compiler share: the text, memory, limits and refusals.
 *
 *   text --lexer, parser--> tree --checker--> typed tree --flattener--> graph --generator--> steps
 *
 * All memory lasts until compilation ends, so a refusal simply jumps back to its start. */
#ifndef PP_MAP_COMPILER_H
#define PP_MAP_COMPILER_H

#include "lib/core/sizes.h"
#include "lib/map/formula.h"

#include <setjmp.h>

enum {
    PP_MAX_TEXT_BYTES = 1 << 16,
    PP_MAX_NESTING = 256,
    PP_MAX_STORES = 256,
    PP_MAX_STEPS = 1 << 14,
    PP_MAX_VALUES = 4 * PP_MAX_STEPS, /* in the graph, where many fold away or are never used */
    PP_MAX_WORK = 1 << 20             /* of flattening, which bounds its time and memory */
};

#define PP_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A piece of the text. */
struct pp_span {
    uint32_t at, length;
};

struct pp_compiler {
    /* The user's text, and then the library's functions that it needs, each with a terminator. */
    const char *text;
    uint32_t user_bytes, text_bytes;
    unsigned depth;
    struct pp_chunk *chunks;
    parprim_status status;
    jmp_buf on_failure;
};

static inline bool pp_is_in_library(const struct pp_compiler *compiler, struct pp_span span)
{
    return span.at >= compiler->user_bytes;
}

/* For "%.*s": a span, cut to a length that leaves room for the rest of a message. */
#define PP_SPELLING(compiler, span) (int)pp_min((span).length, 48), (compiler)->text + (span).at

/* Ends the compilation with a message that gives the place and the cause. */
_Noreturn void pp_refuse(struct pp_compiler *compiler, struct pp_span where, const char *format,
                         ...) __attribute__((format(printf, 3, 4)));
_Noreturn void pp_refuse_size(struct pp_compiler *compiler, struct pp_span where);
_Noreturn void pp_lack_memory(struct pp_compiler *compiler);

/* Zeroed. */
void *pp_compiler_alloc(struct pp_compiler *compiler, size_t bytes);
void pp_compiler_free_all(struct pp_compiler *compiler);

/* Returns an array with room for item `count`: `items`, or a copy if `count` has reached its
 * capacity. Arrays start as NULL with capacity 0. */
void *pp_make_room(struct pp_compiler *compiler, void *items, uint32_t *capacity, uint32_t count,
                   size_t item_bytes);

/* Every recursion goes between these two, which bounds the stack. */
void pp_descend(struct pp_compiler *compiler, struct pp_span where);

static inline void pp_ascend(struct pp_compiler *compiler)
{
    compiler->depth--;
}

bool pp_spells(const struct pp_compiler *compiler, struct pp_span span, const char *word);

#endif
