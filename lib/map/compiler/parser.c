/* The parser: recursive descent, with precedence climbing for the binary operators. */
#include "lib/map/compiler/lexer.h"
#include "lib/map/compiler/tree.h"

#include <limits.h>

struct parser {
    struct pp_compiler *compiler;
    struct pp_token token; /* the next to be taken */
};

static const struct binary_operator {
    char text[3], assignment[4];
    enum pp_sign sign;
    int precedence;
} binary_operators[] = {
    {"||", "", PP_SIGN_OR_ELSE, 1},
    {"&&", "", PP_SIGN_AND_THEN, 2},
    {"|", "|=", PP_SIGN_OR, 3},
    {"^", "^=", PP_SIGN_XOR, 4},
    {"&", "&=", PP_SIGN_AND, 5},
    {"==", "", PP_SIGN_EQUAL, 6},
    {"!=", "", PP_SIGN_UNEQUAL, 6},
    {"<", "", PP_SIGN_LESS, 7},
    {"<=", "", PP_SIGN_AT_MOST, 7},
    {">", "", PP_SIGN_GREATER, 7},
    {">=", "", PP_SIGN_AT_LEAST, 7},
    {"<<", "<<=", PP_SIGN_SHIFT_LEFT, 8},
    {">>", ">>=", PP_SIGN_SHIFT_RIGHT, 8},
    {"+", "+=", PP_SIGN_PLUS, 9},
    {"-", "-=", PP_SIGN_MINUS, 9},
    {"*", "*=", PP_SIGN_TIMES, 10},
    {"/", "/=", PP_SIGN_DIVIDE, 10},
    {"%", "%=", PP_SIGN_REMAINDER, 10},
};

static const struct type_name {
    char text[10];
    enum pp_c_type type;
} type_names[] = {
    {"void", PP_C_VOID},
    {"bool", PP_C_BOOL},
    {"_Bool", PP_C_BOOL},
    {"float", PP_C_F32},
    {"double", PP_C_F64},
    {"_Float16", PP_C_F16},
    {"__bf16", PP_C_BF16},
    {"int8_t", PP_C_I8},
    {"uint8_t", PP_C_U8},
    {"int16_t", PP_C_I16},
    {"uint16_t", PP_C_U16},
    {"int32_t", PP_C_I32},
    {"uint32_t", PP_C_U32},
    {"int64_t", PP_C_I64},
    {"uint64_t", PP_C_U64},
    {"size_t", PP_C_UNSIGNED(size_t)},
    {"ptrdiff_t", PP_C_SIGNED(ptrdiff_t)},
};

enum specifier { CONST, STATIC, INLINE, SIGNED, UNSIGNED, CHAR, SHORT, INT, LONG, SPECIFIERS };

static const char specifiers[SPECIFIERS][9] = {"const", "static", "inline", "signed", "unsigned",
                                               "char",  "short",  "int",    "long"};
static const char keywords[][9] = {"if", "else", "for", "break", "continue", "return", "restrict"};
static const char missing_keywords[][9] = {"while",  "do",     "switch", "case",     "default",
                                           "goto",   "struct", "union",  "enum",     "typedef",
                                           "sizeof", "extern", "auto",   "volatile", "register"};

/* Tokens. */

static struct pp_span advance(struct parser *parser)
{
    const struct pp_span taken = parser->token.span;
    parser->token = pp_read_token(parser->compiler, taken.at + taken.length);
    return taken;
}

static bool sees(const struct parser *parser, const char *text)
{
    return parser->token.kind != PP_TOKEN_END &&
           pp_spells(parser->compiler, parser->token.span, text);
}

static bool takes(struct parser *parser, const char *text)
{
    const bool is_there = sees(parser, text);
    if (is_there)
        advance(parser);
    return is_there;
}

/* The token's place in a list of words, or the list's length. */
#define PLACE_IN(parser, words) place_in(parser, words, PP_LENGTH(words))

static size_t place_in(const struct parser *parser, const char (*words)[9], size_t length)
{
    size_t place = 0;
    while (place < length && !sees(parser, words[place]))
        place++;
    return place;
}

static _Noreturn void refuse_token(const struct parser *parser, const char *wanted)
{
    struct pp_compiler *compiler = parser->compiler;
    const struct pp_span span = parser->token.span;
    if (PLACE_IN(parser, missing_keywords) < PP_LENGTH(missing_keywords))
        pp_refuse(compiler, span, "formulas have no %.*s%s", PP_SPELLING(compiler, span),
                  sees(parser, "while") || sees(parser, "do")
                      ? "; use for, with a constant bound and break"
                      : "");
    if (sees(parser, "."))
        pp_refuse(compiler, span,
                  "formulas have no structs; index the fields, as in xyz[3 * i + 1]");
    pp_refuse(compiler, span, "expected %s", wanted);
}

static void expect(struct parser *parser, const char *sign)
{
    const char quoted[] = {'\'', *sign, '\'', 0};
    if (!takes(parser, sign))
        refuse_token(parser, quoted);
}

static struct pp_node *new_node(struct parser *parser, enum pp_node_kind kind, struct pp_span span)
{
    struct pp_node *node = pp_compiler_alloc(parser->compiler, sizeof *node);
    node->kind = kind;
    node->span = span;
    return node;
}

/* Types. */

static const struct type_name *seen_type_name(const struct parser *parser)
{
    for (size_t i = 0; i < PP_LENGTH(type_names); i++)
        if (sees(parser, type_names[i].text))
            return &type_names[i];
    return NULL;
}

static bool sees_type(const struct parser *parser)
{
    return seen_type_name(parser) || PLACE_IN(parser, specifiers) < SPECIFIERS;
}

static bool sees_name(const struct parser *parser)
{
    return parser->token.kind == PP_TOKEN_WORD && !sees_type(parser) &&
           PLACE_IN(parser, keywords) == PP_LENGTH(keywords) &&
           PLACE_IN(parser, missing_keywords) == PP_LENGTH(missing_keywords);
}

static _Noreturn void refuse_type(const struct parser *parser)
{
    if (sees_name(parser))
        pp_refuse(parser->compiler, parser->token.span, "%.*s is not a type of formulas",
                  PP_SPELLING(parser->compiler, parser->token.span));
    refuse_token(parser, "a type");
}

/* PP_C_VOID if the words make no integer type. */
static enum pp_c_type integer_of(const unsigned *counts)
{
    const unsigned signs = counts[SIGNED] + counts[UNSIGNED];
    if (signs > 1 || counts[LONG] > 2 || counts[CHAR] + counts[INT] > 1 ||
        counts[CHAR] + counts[SHORT] + (counts[LONG] > 0) > 1)
        return PP_C_VOID;
    const enum pp_c_type type = counts[CHAR]        ? PP_C_I8
                                : counts[SHORT]     ? PP_C_I16
                                : counts[LONG] == 2 ? PP_C_I64
                                : counts[LONG]      ? PP_C_SIGNED(long)
                                                    : PP_C_I32;
    return type + (counts[UNSIGNED] || (counts[CHAR] && !signs && CHAR_MIN == 0));
}

struct specified {
    enum pp_c_type type;
    bool is_const;
};

static struct specified parse_type(struct parser *parser)
{
    const struct pp_span start = parser->token.span;
    unsigned counts[SPECIFIERS] = {0}, names = 0, integer_words = 0;
    enum pp_c_type type = PP_C_VOID;
    for (; sees_type(parser); advance(parser)) {
        const struct type_name *name = seen_type_name(parser);
        const size_t specifier = PLACE_IN(parser, specifiers);
        if (name) {
            type = name->type;
            names++;
        } else {
            counts[specifier]++;
            integer_words += specifier >= SIGNED;
        }
    }
    if (names + integer_words == 0)
        refuse_type(parser);
    if (type == PP_C_F64 && counts[LONG])
        pp_refuse(parser->compiler, start, "formulas have no long double");
    if (names + (integer_words > 0) > 1 || (integer_words && integer_of(counts) == PP_C_VOID))
        pp_refuse(parser->compiler, start, "these words make no type");
    if (counts[STATIC] && !counts[CONST] && parser->compiler->depth > 0)
        pp_refuse(parser->compiler, start, "a static variable must be const");
    return (struct specified){names ? type : integer_of(counts), counts[CONST] > 0};
}

/* Expressions. */

static struct pp_node *parse_expression(struct parser *parser);
static struct pp_node *parse_assignment(struct parser *parser);

static struct pp_node *parse_number(struct parser *parser)
{
    struct pp_node *node = new_node(parser, PP_NODE_NUMBER, parser->token.span);
    if (parser->token.is_long_double)
        pp_refuse(parser->compiler, node->span, "formulas have no long double");
    node->type = parser->token.type;
    node->bits = parser->token.bits;
    advance(parser);
    return node;
}

static struct pp_node *parse_name_or_call(struct parser *parser)
{
    struct pp_node *node = new_node(parser, PP_NODE_NAME, advance(parser));
    if (!takes(parser, "("))
        return node;
    node->kind = PP_NODE_CALL;
    if (pp_spells(parser->compiler, node->span, "__builtin_nanf"))
        takes(parser, "\"\"");
    struct pp_node **end = &node->a;
    for (bool has_more = !sees(parser, ")"); has_more; has_more = takes(parser, ",")) {
        *end = parse_assignment(parser);
        end = &(*end)->next;
    }
    expect(parser, ")");
    return node;
}

/* Takes ++ or --, and leaves the operand to the caller. */
static struct pp_node *parse_step(struct parser *parser)
{
    const enum pp_sign sign = sees(parser, "++") ? PP_SIGN_PLUS : PP_SIGN_MINUS;
    struct pp_node *node = new_node(parser, PP_NODE_ASSIGNMENT, advance(parser));
    node->sign = sign;
    node->b = new_node(parser, PP_NODE_NUMBER, node->span);
    node->b->type = PP_C_I32;
    node->b->bits = 1;
    return node;
}

static struct pp_node *parse_suffixes(struct parser *parser, struct pp_node *operand)
{
    for (struct pp_node *node = NULL;; operand = node) {
        if (takes(parser, "[")) {
            node = new_node(parser, PP_NODE_ITEM, operand->span);
            node->b = parse_expression(parser);
            expect(parser, "]");
        } else if (sees(parser, "++") || sees(parser, "--")) {
            node = parse_step(parser);
            node->gives_old_value = true;
        } else {
            return operand;
        }
        node->a = operand;
    }
}

static struct pp_node *parse_unary(struct parser *parser);

/* After its opening parenthesis. */
static struct pp_node *parse_cast(struct parser *parser)
{
    struct pp_node *node = new_node(parser, PP_NODE_CAST, parser->token.span);
    node->type = parse_type(parser).type;
    if (sees(parser, "*"))
        pp_refuse(parser->compiler, node->span,
                  "formulas have no casts of pointers; for a float's bits, use float_bits()");
    expect(parser, ")");
    if (node->type == PP_C_F64) /* as in GCC's DBL_MAX */
        parser->token.is_long_double = false;
    node->a = parse_unary(parser);
    return node;
}

static enum pp_sign seen_unary_sign(const struct parser *parser)
{
    return sees(parser, "+")   ? PP_SIGN_PLUS
           : sees(parser, "-") ? PP_SIGN_MINUS
           : sees(parser, "~") ? PP_SIGN_COMPLEMENT
           : sees(parser, "!") ? PP_SIGN_NOT
                               : PP_SIGN_NONE;
}

static struct pp_node *parse_unary(struct parser *parser)
{
    struct pp_node *node = NULL;
    const enum pp_sign sign = seen_unary_sign(parser);
    pp_descend(parser->compiler, parser->token.span);
    if (parser->token.kind == PP_TOKEN_NUMBER) {
        node = parse_suffixes(parser, parse_number(parser));
    } else if (sees_name(parser)) {
        node = parse_suffixes(parser, parse_name_or_call(parser));
    } else if (sign != PP_SIGN_NONE) {
        node = new_node(parser, PP_NODE_UNARY, advance(parser));
        node->sign = sign;
        node->a = parse_unary(parser);
    } else if (sees(parser, "++") || sees(parser, "--")) {
        node = parse_step(parser);
        node->a = parse_unary(parser);
    } else if (sees(parser, "*") || sees(parser, "&")) {
        /* The lexer may know better from the next word. */
        pp_refuse(parser->compiler, advance(parser),
                  "formulas have no pointer operators; use an index, as in a[0]");
    } else if (!takes(parser, "(")) {
        refuse_token(parser, "a value");
    } else if (sees_type(parser)) {
        node = parse_cast(parser);
    } else {
        node = parse_expression(parser);
        expect(parser, ")");
        node = parse_suffixes(parser, node);
    }
    pp_ascend(parser->compiler);
    return node;
}

static const struct binary_operator *seen_operator(const struct parser *parser, bool assigns)
{
    for (size_t i = 0; i < PP_LENGTH(binary_operators); i++)
        if (sees(parser, assigns ? binary_operators[i].assignment : binary_operators[i].text))
            return &binary_operators[i];
    return NULL;
}

static struct pp_node *parse_binary(struct parser *parser, int least_precedence)
{
    struct pp_node *left = parse_unary(parser);
    for (const struct binary_operator *found;
         (found = seen_operator(parser, false)) && found->precedence >= least_precedence;) {
        struct pp_node *node = new_node(parser, PP_NODE_BINARY, advance(parser));
        node->sign = found->sign;
        node->a = left;
        pp_descend(parser->compiler, node->span);
        node->b = parse_binary(parser, found->precedence + 1);
        pp_ascend(parser->compiler);
        left = node;
    }
    return left;
}

static struct pp_node *parse_choice(struct parser *parser)
{
    struct pp_node *condition = parse_binary(parser, 1);
    if (!sees(parser, "?"))
        return condition;
    struct pp_node *node = new_node(parser, PP_NODE_CHOICE, advance(parser));
    pp_descend(parser->compiler, node->span);
    node->a = condition;
    node->b = parse_expression(parser);
    expect(parser, ":");
    node->c = parse_choice(parser);
    pp_ascend(parser->compiler);
    return node;
}

static struct pp_node *parse_assignment(struct parser *parser)
{
    struct pp_node *left = parse_choice(parser);
    const struct binary_operator *found = seen_operator(parser, true);
    if (!found && !sees(parser, "="))
        return left;
    struct pp_node *node = new_node(parser, PP_NODE_ASSIGNMENT, advance(parser));
    pp_descend(parser->compiler, node->span);
    node->sign = found ? found->sign : PP_SIGN_NONE;
    node->a = left;
    node->b = parse_assignment(parser);
    pp_ascend(parser->compiler);
    return node;
}

static struct pp_node *parse_expression(struct parser *parser)
{
    struct pp_node *left = parse_assignment(parser);
    while (sees(parser, ",")) {
        struct pp_node *node = new_node(parser, PP_NODE_BINARY, advance(parser));
        node->sign = PP_SIGN_COMMA;
        node->a = left;
        node->b = parse_assignment(parser);
        left = node;
    }
    return left;
}

/* Declarations and statements. Functions that take `end` append to a list, and give its new end. */

static struct pp_node *parse_declarator(struct parser *parser, struct specified specified)
{
    if (sees(parser, "*"))
        pp_refuse(parser->compiler, parser->token.span,
                  "only a parameter can be a pointer, and only to numbers");
    if (!sees_name(parser))
        refuse_token(parser, "a name");
    struct pp_node *node = new_node(parser, PP_NODE_DECLARATION, advance(parser));
    node->type = specified.type;
    node->is_const = specified.is_const;
    return node;
}

/* From after an array's opening bracket. NULL if it states no length. */
static struct pp_node *parse_length(struct parser *parser)
{
    struct pp_node *length = sees(parser, "]") ? NULL : parse_assignment(parser);
    expect(parser, "]");
    if (sees(parser, "["))
        pp_refuse(parser->compiler, parser->token.span,
                  "arrays have one dimension; index the rows, as in x[3 * i + c]");
    return length;
}

/* From after its opening bracket. */
static void parse_table(struct parser *parser, struct pp_node *node)
{
    node->is_array = true;
    node->b = parse_length(parser);
    if (!node->is_const || !takes(parser, "="))
        pp_refuse(parser->compiler, node->span,
                  "an array must be a parameter, or const with a list of values");
    expect(parser, "{");
    struct pp_node **end = &node->a;
    do {
        *end = parse_assignment(parser);
        end = &(*end)->next;
        node->table_items++;
    } while (takes(parser, ",") && !sees(parser, "}"));
    expect(parser, "}");
}

/* From after the first name, which is `node`. */
static struct pp_node **parse_variables(struct parser *parser, struct pp_node *node,
                                        struct pp_node **end)
{
    for (;;) {
        if (takes(parser, "["))
            parse_table(parser, node);
        else if (takes(parser, "="))
            node->a = parse_assignment(parser);
        *end = node;
        end = &node->next;
        if (!takes(parser, ","))
            break;
        node = parse_declarator(parser, (struct specified){node->type, node->is_const});
    }
    expect(parser, ";");
    return end;
}

static struct pp_node *parse_statement(struct parser *parser);

static struct pp_node **parse_declaration(struct parser *parser, struct pp_node **end)
{
    return parse_variables(parser, parse_declarator(parser, parse_type(parser)), end);
}

static struct pp_node *parse_block(struct parser *parser)
{
    struct pp_node *node = new_node(parser, PP_NODE_BLOCK, parser->token.span);
    expect(parser, "{");
    for (struct pp_node **end = &node->a; !takes(parser, "}");) {
        if (parser->token.kind == PP_TOKEN_END)
            refuse_token(parser, "'}'");
        if (sees_type(parser)) {
            end = parse_declaration(parser, end);
        } else {
            *end = parse_statement(parser);
            end = &(*end)->next;
        }
    }
    return node;
}

/* An expression and a semicolon, or an empty block for a semicolon alone. */
static struct pp_node *parse_simple_statement(struct parser *parser)
{
    if (sees(parser, ";"))
        return new_node(parser, PP_NODE_BLOCK, advance(parser));
    struct pp_node *node = parse_expression(parser);
    if (node->kind == PP_NODE_NAME && sees_name(parser))
        pp_refuse(parser->compiler, node->span, "%.*s is not a type of formulas",
                  PP_SPELLING(parser->compiler, node->span));
    expect(parser, ";");
    return node;
}

static struct pp_node *parse_if(struct parser *parser)
{
    struct pp_node *node = new_node(parser, PP_NODE_IF, advance(parser));
    expect(parser, "(");
    node->a = parse_expression(parser);
    expect(parser, ")");
    node->b = parse_statement(parser);
    node->c = takes(parser, "else") ? parse_statement(parser) : NULL;
    return node;
}

static struct pp_node *parse_for(struct parser *parser)
{
    struct pp_node *loop = new_node(parser, PP_NODE_FOR, advance(parser));
    struct pp_node *block = new_node(parser, PP_NODE_BLOCK, loop->span);
    expect(parser, "(");
    if (sees_type(parser)) {
        *parse_declaration(parser, &block->a) = loop;
    } else {
        block->a = parse_simple_statement(parser);
        block->a->next = loop;
    }
    if (sees(parser, ";"))
        pp_refuse(parser->compiler, loop->span, "a loop needs a constant bound, as in k < 100");
    loop->a = parse_expression(parser);
    expect(parser, ";");
    loop->b = sees(parser, ")") ? NULL : parse_expression(parser);
    expect(parser, ")");
    loop->c = parse_statement(parser);
    return block;
}

static struct pp_node *parse_jump(struct parser *parser, enum pp_node_kind kind)
{
    struct pp_node *node = new_node(parser, kind, advance(parser));
    if (kind == PP_NODE_RETURN && !sees(parser, ";"))
        node->a = parse_expression(parser);
    expect(parser, ";");
    return node;
}

static struct pp_node *parse_statement(struct parser *parser)
{
    pp_descend(parser->compiler, parser->token.span);
    struct pp_node *node = sees(parser, "{")          ? parse_block(parser)
                           : sees(parser, "if")       ? parse_if(parser)
                           : sees(parser, "for")      ? parse_for(parser)
                           : sees(parser, "break")    ? parse_jump(parser, PP_NODE_BREAK)
                           : sees(parser, "continue") ? parse_jump(parser, PP_NODE_CONTINUE)
                           : sees(parser, "return")   ? parse_jump(parser, PP_NODE_RETURN)
                                                      : parse_simple_statement(parser);
    pp_ascend(parser->compiler);
    return node;
}

static bool takes_qualifier(struct parser *parser)
{
    return takes(parser, "const") || takes(parser, "restrict") || takes(parser, "__restrict") ||
           takes(parser, "__restrict__");
}

static struct pp_node *parse_parameter(struct parser *parser, struct specified specified)
{
    const bool is_pointer = takes(parser, "*");
    while (is_pointer && takes_qualifier(parser))
        continue;
    struct pp_node *node = parse_declarator(parser, specified);
    node->is_array = is_pointer || takes(parser, "[");
    while (node->is_array && !is_pointer && (takes_qualifier(parser) || takes(parser, "static")))
        continue;
    if (node->is_array && !is_pointer)
        parse_length(parser); /* which means nothing, as in C */
    return node;
}

/* From after its opening parenthesis. Takes nothing of a function that has a body. */
static bool takes_prototype(struct parser *parser)
{
    struct parser ahead = *parser;
    while (ahead.token.kind != PP_TOKEN_END && !sees(&ahead, "{") && !takes(&ahead, ")"))
        advance(&ahead);
    if (!sees(&ahead, ";"))
        return false;
    *parser = ahead;
    return true;
}

/* From after its opening parenthesis. */
static void parse_function(struct parser *parser, struct pp_node *node)
{
    node->kind = PP_NODE_FUNCTION;
    struct pp_node **end = &node->a;
    for (bool has_more = !sees(parser, ")"); has_more; has_more = takes(parser, ",")) {
        const struct specified specified = parse_type(parser);
        if (end == &node->a && specified.type == PP_C_VOID && sees(parser, ")"))
            break;
        *end = parse_parameter(parser, specified);
        end = &(*end)->next;
    }
    expect(parser, ")");
    if (!sees(parser, "{"))
        refuse_token(parser, "'{', the body of the function");
    node->b = parse_statement(parser);
}

struct pp_node *pp_parse(struct pp_compiler *compiler, uint32_t at)
{
    struct parser parser = {compiler, pp_read_token(compiler, at)};
    struct pp_node *definitions = NULL;
    for (struct pp_node **end = &definitions; parser.token.kind != PP_TOKEN_END;) {
        if (takes(&parser, ";"))
            continue;
        struct pp_node *node = parse_declarator(&parser, parse_type(&parser));
        if (!takes(&parser, "(")) {
            end = parse_variables(&parser, node, end);
        } else if (!takes_prototype(&parser)) {
            parse_function(&parser, node);
            *end = node;
            end = &node->next;
        }
    }
    return definitions;
}
