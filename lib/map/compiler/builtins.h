/* The functions and constants that every formula knows. A text's own names hide them. */
#ifndef PP_MAP_COMPILER_BUILTINS_H
#define PP_MAP_COMPILER_BUILTINS_H

#include "lib/map/compiler/operators.h"

enum { PP_MAX_BUILTIN_ARITY = 3 };

bool pp_find_constant(const struct pp_compiler *compiler, struct pp_span name, enum pp_c_type *type,
                      uint64_t *bits);

/* Drops any __builtin_ from the name of a function. */
struct pp_span pp_without_prefix(const struct pp_compiler *compiler, struct pp_span name);

/* NULL if there is none. */
const struct pp_builtin *pp_find_builtin(const struct pp_compiler *compiler, struct pp_span name);
size_t pp_builtin_arity(const struct pp_builtin *builtin);

/* The type of a call whose arguments have their types. */
enum pp_c_type pp_check_builtin(struct pp_compiler *compiler, const struct pp_node *call);

pp_ref pp_call_builtin(struct pp_graph *graph, const struct pp_node *call,
                       const struct pp_typed *arguments);

#endif
