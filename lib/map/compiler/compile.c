/* Runs the compiler's passes, and packs what they make into one block. */
#include "lib/core/error.h"
#include "lib/map/compiler/flattener.h"

#include <fenv.h>
#include <stdlib.h>

static void list_parameters(struct pp_formula *formula, const struct pp_node *function)
{
    for (const struct pp_node *node = function->a->next; node; node = node->next) {
        const bool is_bool = node->type == PP_C_BOOL;
        formula->parameters[formula->parameter_count++] =
            (parprim_parameter){.type = is_bool ? PARPRIM_U8 : (parprim_type)node->type,
                                .role = node->is_array ? PARPRIM_ROLE_INPUT : PARPRIM_ROLE_SCALAR,
                                .is_bool = is_bool};
    }
}

/* Copies to *end, and moves that on. */
static void *append(char **end, const void *bytes, size_t length)
{
    void *start = *end;
    if (length > 0)
        memcpy(start, bytes, length);
    *end += length;
    return start;
}

static struct pp_formula *pack(struct pp_compiler *compiler, const struct pp_formula *loose,
                               const struct pp_node *function)
{
    const size_t head_bytes = pp_round_up(sizeof *loose, sizeof(struct pp_map_step));
    size_t bytes = head_bytes;
    for (size_t i = 0; i < PP_VARIANTS; i++)
        bytes += loose->programs[i].step_count * sizeof(struct pp_map_step) +
                 loose->programs[i].uniform_count * sizeof(struct pp_uniform);
    for (const struct pp_node *node = function->a->next; node; node = node->next)
        bytes += node->span.length + 1;
    struct pp_formula *formula = malloc(bytes);
    if (!formula)
        pp_lack_memory(compiler);

    *formula = *loose;
    char *end = (char *)formula + head_bytes;
    for (struct pp_program *at = formula->programs; at < formula->programs + PP_VARIANTS; at++)
        at->steps = append(&end, at->steps, at->step_count * sizeof *at->steps);
    for (struct pp_program *at = formula->programs; at < formula->programs + PP_VARIANTS; at++)
        at->uniforms = append(&end, at->uniforms, at->uniform_count * sizeof *at->uniforms);
    parprim_parameter *parameter = formula->parameters;
    for (const struct pp_node *node = function->a->next; node; node = node->next) {
        parameter++->name = append(&end, compiler->text + node->span.at, node->span.length);
        *end++ = 0;
    }
    return formula;
}

static struct pp_formula *compile(struct pp_compiler *compiler)
{
    struct pp_node *definitions = pp_parse(compiler, 0);
    const struct pp_node *function = pp_check_tree(compiler, definitions);
    struct pp_formula *formula = pp_compiler_alloc(compiler, sizeof *formula);
    list_parameters(formula, function);
    for (enum pp_variant variant = PP_USUAL; variant < PP_VARIANTS; variant++) {
        struct pp_flattener flattener = {
            .graph.compiler = compiler, .variant = variant, .formula = formula};
        pp_flatten(&flattener, definitions, function);
        formula->programs[variant] = pp_generate(&flattener.graph);
    }
    return pack(compiler, formula, function);
}

/* Apart from its caller, whose variables would otherwise be unspecified after the jump. */
static __attribute__((noinline)) void try_to_compile(struct pp_compiler *compiler,
                                                     struct pp_formula **formula)
{
    if (setjmp(compiler->on_failure) == 0)
        *formula = compile(compiler);
}

parprim_status pp_compile_formula(const char *text, struct pp_formula **formula)
{
    static const char byte_order_mark[] = PP_BYTE_ORDER_MARK;
    if (strnlen(text, PP_MAX_TEXT_BYTES + 1) > PP_MAX_TEXT_BYTES)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "text is above the limit of %d bytes",
                       PP_MAX_TEXT_BYTES);
    const bool is_marked = strncmp(text, byte_order_mark, sizeof byte_order_mark - 1) == 0;
    struct pp_compiler compiler = {.text = is_marked ? text + sizeof byte_order_mark - 1 : text};
    compiler.user_bytes = compiler.text_bytes = (uint32_t)strlen(compiler.text) + 1;

    /* Numbers are read and folded in the mode in which both back ends compute. */
    fenv_t callers_mode;
    fegetenv(&callers_mode);
    fesetenv(FE_DFL_ENV);
    try_to_compile(&compiler, formula);
    fesetenv(&callers_mode);
    pp_compiler_free_all(&compiler);
    return compiler.status;
}
