/* A formula's syntax tree, which the parser builds and the checker completes. */
#ifndef PP_MAP_COMPILER_TREE_H
#define PP_MAP_COMPILER_TREE_H

#include "lib/map/compiler/compiler.h"
#include "lib/map/compiler/types.h"

/* Each with the meaning of its children. A list is linked by `next`. */
enum pp_node_kind {
    PP_NODE_NUMBER,
    PP_NODE_NAME,
    PP_NODE_ITEM,        /* a[b] */
    PP_NODE_CALL,        /* of the list a */
    PP_NODE_CAST,        /* of a */
    PP_NODE_UNARY,       /* op a */
    PP_NODE_BINARY,      /* a op b */
    PP_NODE_CHOICE,      /* a ? b : c */
    PP_NODE_ASSIGNMENT,  /* a = b, or a op= b, which is also how ++a and a++ appear */
    PP_NODE_DECLARATION, /* with the initial value a, if any; a table has a list, and a length b */
    PP_NODE_BLOCK,       /* of the list a */
    PP_NODE_IF,          /* if (a) b else c */
    PP_NODE_FOR,         /* for (; a; b) c, last in a block that has its first clause */
    PP_NODE_BREAK,
    PP_NODE_CONTINUE,
    PP_NODE_RETURN,  /* a, if any */
    PP_NODE_FUNCTION /* with the list of declarations a, and the body b */
};

enum pp_sign {
    PP_SIGN_NONE,
    PP_SIGN_PLUS,
    PP_SIGN_MINUS,
    PP_SIGN_TIMES,
    PP_SIGN_DIVIDE,
    /* For integers only. */
    PP_SIGN_REMAINDER,
    PP_SIGN_AND,
    PP_SIGN_OR,
    PP_SIGN_XOR,
    PP_SIGN_COMPLEMENT,
    PP_SIGN_SHIFT_LEFT,
    PP_SIGN_SHIFT_RIGHT,
    /* These give 0 or 1. */
    PP_SIGN_EQUAL,
    PP_SIGN_UNEQUAL,
    PP_SIGN_LESS,
    PP_SIGN_AT_MOST,
    PP_SIGN_GREATER,
    PP_SIGN_AT_LEAST,
    PP_SIGN_NOT,
    PP_SIGN_AND_THEN,
    PP_SIGN_OR_ELSE,

    PP_SIGN_COMMA
};

struct pp_node {
    enum pp_node_kind kind;
    enum pp_sign sign;
    enum pp_c_type type;
    struct pp_span span; /* its name, number, operator or keyword */
    struct pp_node *a, *b, *c, *next;
    uint64_t bits;        /* of a number */
    bool gives_old_value; /* an assignment that is a++ or a-- */
    bool is_const;        /* a declaration's value, or its array's items */
    bool is_array;
    uint32_t table_items; /* of a declaration of a const array with values, else 0 */

    /* Set by the checker. */
    bool is_global;
    uint32_t variable;                /* a declaration's place among those in scope in its frame */
    const struct pp_node *meaning;    /* a name's declaration, or a call's function */
    const struct pp_builtin *builtin; /* in place of a function */
};

/* Each item of a table is a variable. */
static inline uint32_t pp_variables_of(const struct pp_node *declaration)
{
    return declaration->table_items ? declaration->table_items : 1;
}

/* The type in which `a sign b` is computed. */
static inline enum pp_c_type pp_operand_type(enum pp_sign sign, enum pp_c_type a, enum pp_c_type b)
{
    const bool is_shift = sign == PP_SIGN_SHIFT_LEFT || sign == PP_SIGN_SHIFT_RIGHT;
    return is_shift ? pp_promoted(a) : pp_common_type(a, b);
}

static inline enum pp_c_type pp_result_type(enum pp_sign sign, enum pp_c_type a, enum pp_c_type b)
{
    return sign >= PP_SIGN_EQUAL ? PP_C_I32 : pp_operand_type(sign, a, b);
}

/* Gives the list of the functions and constants from byte `at` to the next terminator. */
struct pp_node *pp_parse(struct pp_compiler *compiler, uint32_t at);

/* Resolves names and types, also in code that never runs, and gives the last function. A function's
 * frame begins with its result, so its parameters are variables 1 and up. */
const struct pp_node *pp_check_tree(struct pp_compiler *compiler, struct pp_node *definitions);

#endif
