/* Cuts a formula's text into tokens. */
#ifndef PP_MAP_COMPILER_LEXER_H
#define PP_MAP_COMPILER_LEXER_H

#include "lib/map/compiler/compiler.h"
#include "lib/map/compiler/types.h"

enum pp_token_kind { PP_TOKEN_END, PP_TOKEN_WORD, PP_TOKEN_NUMBER, PP_TOKEN_SIGN };

struct pp_token {
    enum pp_token_kind kind;
    struct pp_span span;

    /* Of a number. */
    enum pp_c_type type;
    uint64_t bits;
    bool is_long_double; /* read as a double */
};

/* The first token at or after byte `at`. */
struct pp_token pp_read_token(struct pp_compiler *compiler, uint32_t at);

#endif
