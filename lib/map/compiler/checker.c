/* The checker: gives each name its declaration and each expression its type, by C's rules. */
#include "lib/map/compiler/builtins.h"
#include "lib/map/compiler/library.h"

enum { BUCKETS = 256 };

/* A name in scope. Each is the newest of its bucket until it leaves the scope. */
struct binding {
    const struct pp_node *node;
    unsigned scope;
    struct binding *in_bucket, *earlier;
};

struct checker {
    struct pp_compiler *compiler;
    struct pp_node **library; /* its functions by number, once they are needed */
    struct binding *buckets[BUCKETS], *latest;
    unsigned scope, loops;
    uint32_t variables;             /* in scope in the present frame */
    const struct pp_node *function; /* the one that is being checked, if any */
    enum pp_c_type result;          /* its type */
};

#define REFUSE(checker, node, ...) pp_refuse((checker)->compiler, (node)->span, __VA_ARGS__)
#define NAME_OF(checker, node) PP_SPELLING((checker)->compiler, (node)->span)

/* Names. */

static struct binding **bucket_of(struct checker *checker, struct pp_span name)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < name.length; i++)
        hash = (hash + (unsigned char)checker->compiler->text[name.at + i]) * PP_GOLDEN_PRIME_32;
    return &checker->buckets[hash / (UINT32_MAX / BUCKETS + 1)];
}

static const struct binding *find(struct checker *checker, struct pp_span name)
{
    const char *text = checker->compiler->text;
    const struct binding *binding = *bucket_of(checker, name);
    while (binding && (binding->node->span.length != name.length ||
                       memcmp(text + binding->node->span.at, text + name.at, name.length) != 0))
        binding = binding->in_bucket;
    return binding;
}

static void declare(struct checker *checker, const struct pp_node *node)
{
    const struct binding *same = find(checker, node->span);
    if (same && same->scope == checker->scope)
        REFUSE(checker, node, "%.*s is declared twice", NAME_OF(checker, node));
    struct binding **bucket = bucket_of(checker, node->span);
    struct binding *binding = pp_compiler_alloc(checker->compiler, sizeof *binding);
    *binding = (struct binding){node, checker->scope, *bucket, checker->latest};
    *bucket = checker->latest = binding;
}

static void close_scope(struct checker *checker)
{
    for (; checker->latest && checker->latest->scope == checker->scope;
         checker->latest = checker->latest->earlier) {
        *bucket_of(checker, checker->latest->node->span) = checker->latest->in_bucket;
        checker->variables -= pp_variables_of(checker->latest->node);
    }
    checker->scope--;
}

/* Expressions. */

static void check(struct checker *checker, struct pp_node *node);

static void require_number(const struct checker *checker, const struct pp_node *node)
{
    if (node->is_array)
        REFUSE(checker, node, "%.*s is an array, and needs an index; pointers have no arithmetic",
               NAME_OF(checker, node));
    if (node->type == PP_C_VOID)
        REFUSE(checker, node, "this gives no value");
}

static enum pp_c_type check_number(struct checker *checker, struct pp_node *node)
{
    check(checker, node);
    require_number(checker, node);
    return node->type;
}

static void check_name(struct checker *checker, struct pp_node *node)
{
    const struct binding *binding = find(checker, node->span);
    if (!binding && pp_find_constant(checker->compiler, node->span, &node->type, &node->bits)) {
        node->kind = PP_NODE_NUMBER;
        return;
    }
    if (!binding)
        REFUSE(checker, node, "%.*s is not declared", NAME_OF(checker, node));
    if (binding->node->kind == PP_NODE_FUNCTION)
        REFUSE(checker, node, "%.*s is a function, and needs arguments", NAME_OF(checker, node));
    node->meaning = binding->node;
    node->type = binding->node->type;
    node->is_array = binding->node->is_array;
    node->is_const = binding->node->is_const;
}

static void check_item(struct checker *checker, struct pp_node *node)
{
    check(checker, node->a);
    if (!node->a->is_array)
        REFUSE(checker, node, "only an array takes an index");
    if (pp_is_float(check_number(checker, node->b)))
        REFUSE(checker, node, "the index is a %s; cast it to an integer", pp_c_name(node->b->type));
    node->type = node->a->type;
    node->is_const = node->a->is_const;
}

static size_t length_of(const struct pp_node *list)
{
    size_t length = 0;
    for (; list; list = list->next)
        length++;
    return length;
}

static void check_array_argument(struct checker *checker, struct pp_node *argument,
                                 const struct pp_node *parameter)
{
    check(checker, argument);
    if (!argument->is_array || argument->type != parameter->type)
        REFUSE(checker, argument, "parameter %.*s takes an array of %s",
               NAME_OF(checker, parameter), pp_c_name(parameter->type));
    if (argument->meaning->table_items)
        REFUSE(checker, argument,
               "a table cannot be an argument; declare it before the function, and name it there");
    if (argument->is_const && !parameter->is_const)
        REFUSE(checker, argument, "the array is const, but parameter %.*s is not",
               NAME_OF(checker, parameter));
}

/* NULL if there is none. It is checked apart from the text, whose names and nesting it ignores. */
static const struct pp_node *library_function(const struct checker *checker, struct pp_span name)
{
    struct pp_compiler *compiler = checker->compiler;
    const int number = pp_find_in_library(compiler, name);
    if (number >= 0 && !checker->library[number]) {
        struct checker *apart = pp_compiler_alloc(compiler, sizeof *apart);
        const unsigned depth = compiler->depth;
        apart->compiler = compiler;
        apart->library = checker->library;
        compiler->depth = 0;
        checker->library[number] = pp_parse_from_library(compiler, number);
        check(apart, checker->library[number]);
        compiler->depth = depth;
    }
    return number >= 0 ? checker->library[number] : NULL;
}

/* Sets the call's meaning or its built-in. */
static void find_callee(struct checker *checker, struct pp_node *node)
{
    const struct binding *binding = find(checker, node->span);
    const struct pp_span name = pp_without_prefix(checker->compiler, node->span);
    node->meaning = binding ? binding->node : library_function(checker, name);
    node->builtin = node->meaning ? NULL : pp_find_builtin(checker->compiler, name);
    if (node->meaning || node->builtin)
        return;
    if (pp_library_lacks(checker->compiler, name))
        REFUSE(checker, node, "formulas lack %.*s of <math.h>; define it as an earlier function",
               PP_SPELLING(checker->compiler, name));
    REFUSE(checker, node, "%.*s is neither built in nor an earlier function",
           NAME_OF(checker, node));
}

static void check_call(struct checker *checker, struct pp_node *node)
{
    find_callee(checker, node);
    const struct pp_node *function = node->meaning;
    if (function && function->kind != PP_NODE_FUNCTION)
        REFUSE(checker, node, "%.*s is not a function", NAME_OF(checker, node));
    if (function && function == checker->function)
        REFUSE(checker, node, "formulas have no recursion");
    const size_t wanted = function ? length_of(function->a) : pp_builtin_arity(node->builtin);
    if (length_of(node->a) != wanted)
        REFUSE(checker, node, "%.*s takes %zu argument%s, not %zu", NAME_OF(checker, node), wanted,
               wanted == 1 ? "" : "s", length_of(node->a));

    const struct pp_node *parameter = function ? function->a : NULL;
    for (struct pp_node *argument = node->a; argument; argument = argument->next) {
        if (parameter && parameter->is_array)
            check_array_argument(checker, argument, parameter);
        else
            check_number(checker, argument);
        parameter = parameter ? parameter->next : NULL;
    }
    node->type = function ? function->type : pp_check_builtin(checker->compiler, node);
}

static enum pp_c_type check_operands(const struct checker *checker, const struct pp_node *node,
                                     enum pp_c_type a, enum pp_c_type b)
{
    const bool needs_integers = node->sign >= PP_SIGN_REMAINDER && node->sign < PP_SIGN_EQUAL;
    if (needs_integers && (pp_is_float(a) || pp_is_float(b)))
        REFUSE(checker, node, "%.*s takes integers, not a %s", NAME_OF(checker, node),
               pp_c_name(pp_is_float(a) ? a : b));
    return pp_result_type(node->sign, a, b);
}

static void check_binary(struct checker *checker, struct pp_node *node)
{
    if (node->sign != PP_SIGN_COMMA) {
        const enum pp_c_type a = check_number(checker, node->a);
        node->type = check_operands(checker, node, a, check_number(checker, node->b));
        return;
    }
    check(checker, node->a);
    check(checker, node->b);
    if (node->b->is_array)
        require_number(checker, node->b);
    node->type = node->b->type;
}

static void check_assignment(struct checker *checker, struct pp_node *node)
{
    const struct pp_node *target = node->a;
    node->type = check_number(checker, node->a);
    if (target->kind != PP_NODE_NAME && target->kind != PP_NODE_ITEM)
        REFUSE(checker, node, "only a variable or an array's item can be assigned");
    if (target->is_const)
        REFUSE(checker, target, "%.*s is const", NAME_OF(checker, target));
    check_operands(checker, node, node->type, check_number(checker, node->b));
}

/* Statements. */

static void check_declaration(struct checker *checker, struct pp_node *node)
{
    if (node->type == PP_C_VOID)
        REFUSE(checker, node, "%.*s needs a type other than void", NAME_OF(checker, node));
    node->is_global = checker->scope == 0;
    if (node->is_global && !(node->is_const && node->a))
        REFUSE(checker, node, "outside functions, %.*s must be const and have a value",
               NAME_OF(checker, node));
    if (node->b)
        check_number(checker, node->b);
    node->variable = checker->variables;
    checker->variables += pp_variables_of(node);
    declare(checker, node);
    for (struct pp_node *value = node->a; value; value = value->next)
        check_number(checker, value);
}

static void check_list(struct checker *checker, struct pp_node *list)
{
    for (; list; list = list->next)
        check(checker, list);
}

static void check_for(struct checker *checker, struct pp_node *node)
{
    check_number(checker, node->a);
    check_list(checker, node->b);
    checker->loops++;
    check(checker, node->c);
    checker->loops--;
}

static void check_return(struct checker *checker, struct pp_node *node)
{
    node->type = checker->result;
    if ((node->type == PP_C_VOID) != !node->a)
        REFUSE(checker, node, "the function returns %s, so return takes %s value",
               pp_c_name(node->type), node->a ? "no" : "a");
    if (node->a)
        check_number(checker, node->a);
}

/* The parameters and the body share a scope. */
static void check_function(struct checker *checker, struct pp_node *node)
{
    const uint32_t globals = checker->variables;
    declare(checker, node);
    checker->function = node;
    checker->result = node->type;
    checker->variables = 1;
    checker->scope++;
    check_list(checker, node->a);
    check_list(checker, node->b->a);
    close_scope(checker);
    checker->variables = globals;
    checker->function = NULL;
}

static void check(struct checker *checker, struct pp_node *node)
{
    pp_descend(checker->compiler, node->span);
    switch (node->kind) {
    case PP_NODE_NUMBER:
        break;
    case PP_NODE_NAME:
        check_name(checker, node);
        break;
    case PP_NODE_ITEM:
        check_item(checker, node);
        break;
    case PP_NODE_CALL:
        check_call(checker, node);
        break;
    case PP_NODE_CAST:
        check(checker, node->a);
        if (node->type != PP_C_VOID)
            require_number(checker, node->a);
        break;
    case PP_NODE_UNARY:
        node->type = check_operands(checker, node, check_number(checker, node->a), PP_C_I32);
        break;
    case PP_NODE_BINARY:
        check_binary(checker, node);
        break;
    case PP_NODE_CHOICE:
        check_number(checker, node->a);
        check_number(checker, node->b);
        node->type = pp_common_type(node->b->type, check_number(checker, node->c));
        break;
    case PP_NODE_ASSIGNMENT:
        check_assignment(checker, node);
        break;
    case PP_NODE_DECLARATION:
        check_declaration(checker, node);
        break;
    case PP_NODE_BLOCK:
        checker->scope++;
        check_list(checker, node->a);
        close_scope(checker);
        break;
    case PP_NODE_IF:
        check_number(checker, node->a);
        check(checker, node->b);
        check_list(checker, node->c);
        break;
    case PP_NODE_FOR:
        check_for(checker, node);
        break;
    case PP_NODE_BREAK:
    case PP_NODE_CONTINUE:
        if (checker->loops == 0)
            REFUSE(checker, node, "%.*s is outside any loop", NAME_OF(checker, node));
        break;
    case PP_NODE_RETURN:
        check_return(checker, node);
        break;
    case PP_NODE_FUNCTION:
        check_function(checker, node);
        break;
    }
    pp_ascend(checker->compiler);
}

const struct pp_node *pp_check_tree(struct pp_compiler *compiler, struct pp_node *definitions)
{
    struct pp_node *library[PP_MAX_LIBRARY_FUNCTIONS] = {0};
    struct checker checker = {.compiler = compiler, .library = library};
    const struct pp_node *last = NULL;
    for (struct pp_node *node = definitions; node; node = node->next) {
        check(&checker, node);
        last = node->kind == PP_NODE_FUNCTION ? node : last;
    }
    if (!last)
        pp_refuse(compiler, (struct pp_span){(uint32_t)strlen(compiler->text), 0},
                  "the text has no function, such as void f(size_t i, float *out) { out[i] = 1; }");
    if (last->type != PP_C_VOID)
        REFUSE(&checker, last, "the last function must return void, and store its results");
    if (!last->a || last->a->is_array || last->a->type != PP_C_UNSIGNED(size_t))
        REFUSE(&checker, last, "the last function's first parameter must be the index, size_t i");
    if (length_of(last->a->next) > PP_MAP_MAX_PARAMETERS)
        REFUSE(&checker, last, "%zu parameters after the index are above the limit of %d",
               length_of(last->a->next), PP_MAP_MAX_PARAMETERS);
    return last;
}
