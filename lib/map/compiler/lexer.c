/* The lexer. It uses nothing that depends on the locale, and reads no byte past the terminator. */
#include "lib/map/compiler/lexer.h"

#include <stdio.h>
#include <stdlib.h>

enum { NOT_A_DIGIT = 99, EXPONENT_CAP = 1 << 24 };

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    return is_one_of(c, "abcdefABCDEF") ? (unsigned)((c | ' ') - 'a' + 10) : NOT_A_DIGIT;
}

static bool is_digit(char c)
{
    return digit_value(c) < 10;
}

/* The length of a backslash and the line end after it, which C deletes; else 0. */
static uint32_t splice_length(const char *text)
{
    if (text[0] != '\\' || !is_one_of(text[1], "\r\n"))
        return 0;
    return text[1] == '\r' && text[2] == '\n' ? 3 : 2;
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A line that a C file needs for its compiler alone. */
static bool is_idle_directive(const char *text, uint32_t at)
{
    const char *word = text + at + 1 + strspn(text + at + 1, " \t");
    while (at > 0 && is_one_of(text[at - 1], " \t"))
        at--;
    if (at > 0 && !is_one_of(text[at - 1], "\r\n\xBF")) /* the last ends a byte-order mark */
        return false;
    if (!begins_with(word, "include"))
        return begins_with(word, "pragma");
    word += strlen("include");
    return word[strspn(word, " \t")] == '<';
}

static uint32_t skip_blanks(struct pp_compiler *compiler, uint32_t at)
{
    const char *text = compiler->text;
    for (;;) {
        if (is_one_of(text[at], " \t\r\n\f\v")) {
            at++;
        } else if (splice_length(text + at)) {
            at += splice_length(text + at);
        } else if (begins_with(text + at, PP_BYTE_ORDER_MARK)) { /* where files were joined */
            at += sizeof PP_BYTE_ORDER_MARK - 1;
        } else if (text[at] == '#' && is_idle_directive(text, at)) {
            while (text[at] && !is_one_of(text[at], "\r\n") && !begins_with(text + at, "/*") &&
                   !begins_with(text + at, "//"))
                at += (uint32_t)pp_max(splice_length(text + at), 1);
        } else if (text[at] == '/' && text[at + 1] == '/') {
            while (text[at] && !is_one_of(text[at], "\r\n"))
                at += (uint32_t)pp_max(splice_length(text + at), 1);
        } else if (text[at] == '/' && text[at + 1] == '*') {
            const char *end = strstr(text + at + 2, "*/");
            if (!end)
                pp_refuse(compiler, (struct pp_span){at, 2}, "the comment has no end");
            at = (uint32_t)(end + 2 - text);
        } else {
            return at;
        }
    }
}

static _Noreturn void refuse_number(struct pp_compiler *compiler, const struct pp_token *token)
{
    pp_refuse(compiler, token->span, "%.*s is not a number", PP_SPELLING(compiler, token->span));
}

/* The first of C's list of types that holds the value. */
static enum pp_c_type integer_type(uint64_t value, bool is_unsigned, size_t longs, bool is_decimal)
{
    const bool may_be_narrow = longs == 0 || (longs == 1 && sizeof(long) == 4);
    if (may_be_narrow && !is_unsigned && value <= INT32_MAX)
        return PP_C_I32;
    if (may_be_narrow && (is_unsigned || !is_decimal) && value <= UINT32_MAX)
        return PP_C_U32;
    return is_unsigned || value > INT64_MAX ? PP_C_U64 : PP_C_I64;
}

static void read_integer(struct pp_compiler *compiler, struct pp_token *token, const char *digits,
                         unsigned base)
{
    const char *at = digits;
    for (; digit_value(*at) < base; at++)
        if (__builtin_mul_overflow(token->bits, base, &token->bits) ||
            __builtin_add_overflow(token->bits, digit_value(*at), &token->bits))
            pp_refuse(compiler, token->span, "the integer does not fit in 64 bits");
    if (at == digits)
        refuse_number(compiler, token);
    bool is_unsigned = is_one_of(*at, "uU");
    at += is_unsigned;
    const size_t longs = !is_one_of(*at, "lL") ? 0 : at[1] == *at ? 2 : 1;
    at += longs;
    if (!is_unsigned && is_one_of(*at, "uU"))
        is_unsigned = *at++;
    if (at != compiler->text + token->span.at + token->span.length)
        refuse_number(compiler, token);
    token->type = integer_type(token->bits, is_unsigned, longs, base == 10);
}

/* Reads a sign and digits. NULL if there are no digits. */
static const char *read_exponent(const char *at, long *exponent)
{
    const bool is_negative = *at == '-';
    at += is_one_of(*at, "+-");
    if (!is_digit(*at))
        return NULL;
    for (; is_digit(*at); at++)
        *exponent = (long)pp_min((size_t)*exponent * 10 + digit_value(*at), EXPONENT_CAP);
    *exponent = is_negative ? -*exponent : *exponent;
    return at;
}

/* The point is all that strtod() takes from the locale, so it is moved into the exponent. */
static void read_real(struct pp_compiler *compiler, struct pp_token *token, const char *at,
                      unsigned base)
{
    const bool is_hex = base == 16;
    const size_t capacity = token->span.length + 16;
    char *plain = pp_compiler_alloc(compiler, capacity);
    const size_t prefix = is_hex ? (size_t)snprintf(plain, capacity, "0x") : 0;
    size_t length = prefix;
    long fraction_digits = 0, exponent = 0;
    while (digit_value(*at) < base)
        plain[length++] = *at++;
    if (*at == '.')
        for (at++; digit_value(*at) < base; fraction_digits++)
            plain[length++] = *at++;
    const bool has_exponent = is_one_of(*at, is_hex ? "pP" : "eE");
    if (has_exponent)
        at = read_exponent(at + 1, &exponent);
    if (!at || length == prefix || (is_hex && !has_exponent))
        refuse_number(compiler, token);
    token->type = is_one_of(*at, "fF") ? PP_C_F32 : PP_C_F64;
    token->is_long_double = is_one_of(*at, "lL");
    if (at + is_one_of(*at, "fFlL") != compiler->text + token->span.at + token->span.length)
        refuse_number(compiler, token);

    (void)snprintf(plain + length, capacity - length, "%c%ld", is_hex ? 'p' : 'e',
                   exponent - fraction_digits * (is_hex ? 4 : 1));
    const double value = token->type == PP_C_F32 ? strtof(plain, NULL) : strtod(plain, NULL);
    if (isinf(value))
        pp_refuse(compiler, token->span, "the number is too large for a %s; write INFINITY",
                  pp_c_name(token->type));
    token->bits = token->type == PP_C_F32 ? pp_bits_of((float)value) : pp_bits_of_double(value);
}

/* As in C, the token takes all that might belong to a number, and must then be one. */
static void read_number(struct pp_compiler *compiler, struct pp_token *token)
{
    const char *text = compiler->text + token->span.at;
    const bool is_hex = text[0] == '0' && is_one_of(text[1], "xX");
    const bool is_binary = text[0] == '0' && is_one_of(text[1], "bB");
    bool is_real = false;
    const char *end = text;
    for (; is_letter(*end) || is_digit(*end) || *end == '.'; end++) {
        const bool begins_exponent = is_one_of(*end, is_hex ? "pP" : "eE");
        is_real |= begins_exponent || *end == '.';
        end += begins_exponent && is_one_of(end[1], "+-");
    }
    token->span.length = (uint32_t)(end - text);
    if (is_real)
        read_real(compiler, token, is_hex ? text + 2 : text, is_hex ? 16 : 10);
    else if (is_hex || is_binary)
        read_integer(compiler, token, text + 2, is_hex ? 16 : 2);
    else
        read_integer(compiler, token, text, text[0] == '0' ? 8 : 10);
}

static void read_character(struct pp_compiler *compiler, struct pp_token *token)
{
    static const char escapes[] = "abfnrtv0\\'\"?", meanings[] = "\a\b\f\n\r\t\v\0\\'\"?";
    const char *text = compiler->text + token->span.at;
    const bool is_escape = text[1] == '\\';
    const char c = text[1 + is_escape];
    const bool is_known = is_escape ? is_one_of(c, escapes) : c >= ' ' && c <= '~' && c != '\'';
    if (!is_known || text[2 + is_escape] != '\'')
        pp_refuse(compiler, token->span,
                  "a character constant must be one ASCII character or one escape such as '\\n'");
    token->span.length = 3 + is_escape;
    token->type = PP_C_I32;
    token->bits = (unsigned char)(is_escape ? meanings[strchr(escapes, c) - escapes] : c);
}

static uint32_t sign_length(struct pp_compiler *compiler, struct pp_span where)
{
    const char *text = compiler->text + where.at;
    const char c = text[0];
    if (c == '#')
        pp_refuse(compiler, where,
                  "formulas have no preprocessor; delete the line, and use const, or macros in "
                  "PARPRIM_FORMULA()");
    if (c == '"' && text[1] == '"') /* of the nanf("") that NAN expands to */
        return 2;
    if (c == '"')
        pp_refuse(compiler, where, "formulas have no strings");
    if (begins_with(text, "\xFF\xFE") || begins_with(text, "\xFE\xFF"))
        pp_refuse(compiler, where, "the text is in UTF-16 or UTF-32; save it as UTF-8");
    if ((unsigned char)c > 0x7F)
        pp_refuse(compiler, where, "byte 0x%02X is not ASCII; %s", (unsigned char)c,
                  is_one_of(c, "\xC2\xE2") /* these begin the punctuation of UTF-8 */
                      ? "look for a typographic minus, quote or space"
                      : "names and operators must be, unlike comments");
    if (!is_one_of(c, "+-*/%&|^<>=!~?:;,.()[]{}"))
        pp_refuse(compiler, where, "character 0x%02X has no meaning in C", (unsigned char)c);
    if (is_one_of(c, "<>") && text[1] == c)
        return text[2] == '=' ? 3 : 2;
    const bool is_doubled = is_one_of(c, "+-&|") && text[1] == c;
    return is_doubled || (is_one_of(c, "+-*/%&|^<>=!") && text[1] == '=') ? 2 : 1;
}

/* Words of GNU C and of CUDA. */
static void refuse_extensions(struct pp_compiler *compiler, struct pp_span word)
{
    static const char needless[][16] = {"__global__",      "__device__",   "__host__",
                                        "__constant__",    "__inline",     "__inline__",
                                        "__forceinline__", "__attribute__"};
    for (size_t i = 0; i < PP_LENGTH(needless); i++)
        if (pp_spells(compiler, word, needless[i]))
            pp_refuse(compiler, word, "formulas need no %s; delete it", needless[i]);
    if (begins_with(compiler->text + word.at, "__ctype") ||
        pp_spells(compiler, word, "__extension__"))
        pp_refuse(compiler, word,
                  "a macro of the C library, such as isdigit or toupper, expanded to this; "
                  "formulas lack it, so write it out, as in c >= '0' && c <= '9'");
}

struct pp_token pp_read_token(struct pp_compiler *compiler, uint32_t at)
{
    struct pp_token token = {.span.at = skip_blanks(compiler, at)};
    const char *text = compiler->text + token.span.at;
    if (is_letter(text[0])) {
        token.kind = PP_TOKEN_WORD;
        while (is_letter(text[token.span.length]) || is_digit(text[token.span.length]))
            token.span.length++;
        if (text[0] == '_')
            refuse_extensions(compiler, token.span);
    } else if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        token.kind = PP_TOKEN_NUMBER;
        read_number(compiler, &token);
    } else if (text[0] == '\'') {
        token.kind = PP_TOKEN_NUMBER;
        read_character(compiler, &token);
    } else if (text[0]) {
        token.kind = PP_TOKEN_SIGN;
        token.span.length = sign_length(compiler, token.span);
    }
    return token;
}
