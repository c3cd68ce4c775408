/* Entry points of formulas, and the binding of a call's arguments to the parameters. */
#include "lib/map/map.h"

#include "lib/host/machine.h"

static const struct pp_plan_kind map_kind = {"map", sizeof(struct pp_map_plan),
                                             .notes_faults = true};

static parprim_status plan_map(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                               const char *text, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &map_kind, max_count, flags));
    PP_REQUIRE(text);
    struct pp_map_plan *map = (struct pp_map_plan *)*plan;
    struct pp_formula *formula = NULL;
    PP_TRY(pp_compile_formula(text, &formula));
    map->formula = map->base.program = formula;
    return context->backend->plan_map(map);
}

parprim_status parprim_plan_map(parprim_context *context, parprim_plan **plan, const char *text,
                                size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        pp_plan_finish(plan, plan_map(&call, context, plan, text, max_count, flags));
    if (status == PARPRIM_OK && (*plan)->watch)
        pp_watch_name_arguments((*plan)->watch, ((struct pp_map_plan *)*plan)->formula->parameters);
    return pp_call_end(&call, status);
}

static parprim_status get_parameters(const parprim_plan *plan, const parprim_parameter **parameters,
                                     size_t *count)
{
    PP_TRY(pp_plan_check_kind(plan, &map_kind));
    PP_REQUIRE(parameters);
    PP_REQUIRE(count);
    const struct pp_formula *formula = ((const struct pp_map_plan *)plan)->formula;
    *parameters = formula->parameters;
    *count = formula->parameter_count;
    return PARPRIM_OK;
}

parprim_status parprim_plan_parameters(const parprim_plan *plan,
                                       const parprim_parameter **parameters, size_t *count)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_parameters(plan, parameters, count));
}

parprim_argument parprim_typed_array(parprim_type type, const void *items, size_t length)
{
    return (parprim_argument){type, .is_array = 1, .items = items, .length = length};
}

parprim_argument parprim_integer(int64_t value)
{
    return (parprim_argument){PARPRIM_I64, .integer = (uint64_t)value};
}

parprim_argument parprim_unsigned(uint64_t value)
{
    return (parprim_argument){PARPRIM_U64, .integer = value};
}

parprim_argument parprim_real(double value)
{
    return (parprim_argument){PARPRIM_F64, .real = value};
}

/* Scalars. */

static bool is_negative(struct pp_number type, uint64_t item)
{
    return item & pp_sign_of(type);
}

static bool is_infinite(struct pp_number type, uint64_t item)
{
    return type.format != PP_WHOLE && (item & (pp_top_bit(type) - 1)) == pp_infinity_of(type);
}

/* Gives the word that a program holds the scalar in. */
static parprim_status bind_scalar(const struct pp_formula *formula, size_t i,
                                  const parprim_argument *argument, pp_u64 *word)
{
    const parprim_parameter *parameter = &formula->parameters[i];
    const bool is_real = argument->type == PARPRIM_F64;
    if (argument->is_array ||
        !(is_real || argument->type == PARPRIM_I64 || argument->type == PARPRIM_U64))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is a scalar, but arguments[%zu] is not",
                       parameter->name, i);
    const struct pp_number to = pp_number_of(parameter->type), from = pp_number_of(argument->type);
    if (is_real && to.format == PP_WHOLE)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is an integer, but arguments[%zu] is a real",
                       parameter->name, i);
    const uint64_t given = is_real              ? pp_bits_of_double(argument->real)
                           : parameter->is_bool ? argument->integer != 0
                                                : argument->integer;
    const uint64_t item = pp_wrap(to, pp_convert(to, from, given));
    const bool fits = to.format == PP_WHOLE ? pp_extend(to, item) == given &&
                                                  is_negative(to, item) == is_negative(from, given)
                                            : is_infinite(to, item) == is_infinite(from, given);
    if (!fits)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s has type %s, which cannot hold arguments[%zu]",
                       parameter->name, pp_types[parameter->type].name, i);
    *word = to.format != PP_WHOLE ? item : to.bytes == 8 ? given : (uint32_t)given;
    return PARPRIM_OK;
}

/* Not inlined, so that its arithmetic stays between the caller's changes of mode. */
static __attribute__((noinline)) parprim_status bind_uniforms(const struct pp_formula *formula,
                                                              const parprim_argument *arguments,
                                                              struct pp_map_call *call)
{
    for (size_t i = 0; i < formula->parameter_count; i++)
        if (formula->parameters[i].role == PARPRIM_ROLE_SCALAR)
            PP_TRY(bind_scalar(formula, i, &arguments[i], &call->uniforms[i]));
    const struct pp_program *program = &formula->programs[call->variant];
    for (size_t i = 0; i < program->uniform_count; i++) {
        const struct pp_uniform *uniform = &program->uniforms[i];
        uint64_t operands[PP_LENGTH(uniform->operands)];
        for (size_t k = 0; k < PP_LENGTH(operands); k++)
            operands[k] = uniform->is_constant[k] ? uniform->operands[k]
                                                  : call->uniforms[uniform->operands[k]];
        call->uniforms[PP_MAP_MAX_PARAMETERS + i] = pp_evaluate(uniform->op, operands);
    }
    return PARPRIM_OK;
}

/* Arrays. */

/* The length of an array that has item stride * i + offset for every i below `count`. */
static size_t length_for(size_t stride, size_t offset, size_t count)
{
    size_t length = 0;
    if (count > 0 && (__builtin_mul_overflow(stride, count - 1, &length) ||
                      __builtin_add_overflow(length, offset + 1, &length)))
        return SIZE_MAX;
    return length;
}

/* An output takes up only what its stores can reach, unless it also has loads. */
static parprim_status bind_array(const struct pp_formula *formula, size_t i,
                                 const parprim_argument *argument, size_t count,
                                 struct pp_array *array)
{
    const parprim_parameter *parameter = &formula->parameters[i];
    const struct pp_use *use = &formula->uses[i];
    const bool is_output = parameter->role == PARPRIM_ROLE_OUTPUT;
    if (!argument->is_array)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s is an array, but arguments[%zu] is not",
                       parameter->name, i);
    PP_TRY(pp_check_type(parameter->name, argument->type));
    if (argument->type != parameter->type)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s has items of type %s, but arguments[%zu] has %s",
                       parameter->name, pp_types[parameter->type].name, i,
                       pp_types[argument->type].name);
    const size_t stored = is_output ? length_for(parameter->pitch, use->last_store, count) : 0;
    if (argument->length < stored)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s has a length of %zu, but the stores of count %zu need %zu",
                       parameter->name, argument->length, count, stored);
    const size_t stride = is_output ? parameter->pitch : use->load_stride;
    const size_t used = count == 0          ? 0
                        : use->loads_others ? argument->length
                        : use->load_stride  ? length_for(stride, stride - 1, count)
                                            : stored;
    *array = (struct pp_array){parameter->name, argument->items, pp_min(used, argument->length),
                               pp_types[parameter->type].bytes, .written = is_output};
    return PARPRIM_OK;
}

static parprim_status check_in_place(const struct pp_formula *formula, size_t output, size_t input)
{
    const parprim_parameter *out = &formula->parameters[output], *in = &formula->parameters[input];
    const struct pp_use *use = &formula->uses[input];
    const char *obstacle = pp_types[out->type].bytes != pp_types[in->type].bytes
                               ? "their items differ in width"
                           : use->loads_others || use->load_stride != out->pitch
                               ? "an i loads items that are not its own"
                           : use->loads_after >> output & 1
                               ? "the formula loads from the input after a store to the output"
                               : NULL;
    if (obstacle)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s and %s cannot be the same array, as %s",
                       out->name, in->name, obstacle);
    return PARPRIM_OK;
}

/* Makes each input that is the same as an output its alias, if the formula allows that. */
static parprim_status find_aliases(const struct pp_formula *formula, struct pp_array *arrays,
                                   uint32_t *overwritten)
{
    for (size_t out = 0; out < formula->parameter_count; out++) {
        *overwritten |= (uint32_t)arrays[out].written << out;
        for (size_t in = 0; in < formula->parameter_count && arrays[out].written; in++) {
            if (arrays[in].written || arrays[in].count == 0 || !arrays[in].pointer ||
                arrays[in].pointer != arrays[out].pointer)
                continue;
            PP_TRY(check_in_place(formula, out, in));
            arrays[in].alias = &arrays[out];
            *overwritten |= 1U << in;
        }
    }
    return PARPRIM_OK;
}

static enum pp_variant choose_variant(const struct pp_formula *formula,
                                      const struct pp_map_call *call)
{
    const struct pp_program *usual = &formula->programs[PP_USUAL];
    for (const struct pp_map_step *step = usual->steps; step < usual->steps + usual->step_count;
         step++)
        for (uint64_t c = 0; step->op == PP_MAP_FETCH && c < step->c; c++)
            if (pp_map_is_own(step->value + c) &&
                !pp_map_covers(call->arrays[step->array].length, step->value + c, 0, call->count))
                return PP_CHECKED;
    return PP_USUAL;
}

static parprim_status bind_arrays(const struct pp_map_plan *plan, const parprim_argument *arguments,
                                  struct pp_map_call *call)
{
    const struct pp_formula *formula = plan->formula;
    struct pp_array arrays[PP_MAP_MAX_PARAMETERS];
    for (size_t i = 0; i < formula->parameter_count; i++) {
        arrays[i] = (struct pp_array){.name = formula->parameters[i].name};
        if (formula->parameters[i].role != PARPRIM_ROLE_SCALAR)
            PP_TRY(bind_array(formula, i, &arguments[i], call->count, &arrays[i]));
        call->arrays[i] = (struct pp_map_array){(char *)arrays[i].pointer, arrays[i].count};
    }
    PP_TRY(find_aliases(formula, arrays, &call->overwritten));
    call->variant = choose_variant(formula, call);
    return pp_plan_check_arrays(&plan->base, arrays, formula->parameter_count);
}

static parprim_status run_map(struct pp_call *call, parprim_plan *plan,
                              const parprim_argument *host_arguments, size_t argument_count,
                              size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &map_kind, count, stream));
    const struct pp_map_plan *map = (const struct pp_map_plan *)plan;
    if (argument_count != map->formula->parameter_count)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "argument_count is %zu, but the formula has %zu after its index",
                       argument_count, map->formula->parameter_count);
    PP_REQUIRE(host_arguments);
    struct pp_map_call bound = {.count = count};
    PP_TRY(bind_arrays(map, host_arguments, &bound));
    const pp_float_mode mode = pp_float_mode_reset();
    const parprim_status status = bind_uniforms(map->formula, host_arguments, &bound);
    pp_float_mode_restore(mode);
    if (status != PARPRIM_OK || count == 0)
        return status;
    PP_TRY(map->run(map, &bound, stream));
    return pp_status_with_names(call->note, NULL, map->formula->parameters);
}

parprim_status parprim_map(parprim_plan *plan, const parprim_argument *host_arguments,
                           size_t argument_count, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_map(&call, plan, host_arguments, argument_count, count, stream));
}
