/* The memory and the refusals of a compilation. */
#include "lib/map/compiler/compiler.h"

#include "lib/core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 32 << 10, EXCERPT_BYTES = 24, LEAST_CAPACITY = 32 };

struct pp_chunk {
    struct pp_chunk *next;
    size_t used, capacity;
    max_align_t bytes[];
};

static bool ends_line(const char *text)
{
    return *text == '\n' || (*text == '\r' && text[1] != '\n');
}

/* PARPRIM_FORMULA() makes one line of everything, so a message also quotes the text. */
static void quote(char *excerpt, const char *text)
{
    size_t length = 0;
    for (; length < EXCERPT_BYTES && !strchr("\r\n", text[length]); length++) {
        const unsigned char byte = (unsigned char)text[length];
        excerpt[length] = (char)(byte < ' ' ? ' ' : byte > '~' ? '?' : byte);
    }
    excerpt[length] = 0;
}

void pp_refuse(struct pp_compiler *compiler, struct pp_span where, const char *format, ...)
{
    unsigned line = 1, column = 1;
    for (const char *at = compiler->text; at < compiler->text + where.at; at++) {
        const bool continues_character = (*at & 0xC0) == 0x80; /* in UTF-8 */
        line += ends_line(at);
        column = ends_line(at) ? 1 : column + !continues_character;
    }
    char cause[PP_MESSAGE_BYTES * 2 / 3], excerpt[EXCERPT_BYTES + 1];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    quote(excerpt, compiler->text + where.at);
    if (*excerpt)
        pp_note_failure("line %u, column %u, at \"%s\": %s", line, column, excerpt, cause);
    else
        pp_note_failure("line %u, column %u, at the end: %s", line, column, cause);
    compiler->status = PARPRIM_ERROR_ARGUMENT;
    longjmp(compiler->on_failure, 1);
}

void pp_refuse_size(struct pp_compiler *compiler, struct pp_span where)
{
    pp_refuse(compiler, where,
              "with loops unrolled and calls inlined, the formula is above the limit of %d "
              "operations",
              PP_MAX_STEPS);
}

void pp_lack_memory(struct pp_compiler *compiler)
{
    compiler->status = pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to compile the formula");
    longjmp(compiler->on_failure, 1);
}

void *pp_compiler_alloc(struct pp_compiler *compiler, size_t bytes)
{
    bytes = pp_round_up(bytes, _Alignof(max_align_t));
    struct pp_chunk *chunk = compiler->chunks;
    if (!chunk || chunk->capacity - chunk->used < bytes) {
        const size_t capacity = pp_max(bytes, CHUNK_BYTES);
        chunk = malloc(sizeof *chunk + capacity);
        if (!chunk)
            pp_lack_memory(compiler);
        *chunk = (struct pp_chunk){.next = compiler->chunks, .capacity = capacity};
        compiler->chunks = chunk;
    }
    void *memory = (char *)chunk->bytes + chunk->used;
    chunk->used += bytes;
    return memset(memory, 0, bytes);
}

void pp_compiler_free_all(struct pp_compiler *compiler)
{
    for (struct pp_chunk *chunk; (chunk = compiler->chunks);) {
        compiler->chunks = chunk->next;
        free(chunk);
    }
}

void *pp_make_room(struct pp_compiler *compiler, void *items, uint32_t *capacity, uint32_t count,
                   size_t item_bytes)
{
    if (count < *capacity)
        return items;
    *capacity = (uint32_t)pp_max(2 * (size_t)count, LEAST_CAPACITY);
    void *larger = pp_compiler_alloc(compiler, *capacity * item_bytes);
    return items ? memcpy(larger, items, count * item_bytes) : larger;
}

void pp_descend(struct pp_compiler *compiler, struct pp_span where)
{
    if (++compiler->depth > PP_MAX_NESTING)
        pp_refuse(compiler, where,
                  "nesting is above the limit of %d levels; split this with local variables",
                  PP_MAX_NESTING);
}

bool pp_spells(const struct pp_compiler *compiler, struct pp_span span, const char *word)
{
    const char *text = compiler->text + span.at;
    return *text == *word && strncmp(text, word, span.length) == 0 && word[span.length] == 0;
}
