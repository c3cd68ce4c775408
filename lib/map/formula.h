/* A compiled formula: what the compiler hands to the plan and to both back ends. */
#ifndef PP_MAP_FORMULA_H
#define PP_MAP_FORMULA_H

#include "kernels/map/program.h"

#include <parprim/map.h>

/* A value that all items share, as it depends on scalars and constants alone. A call computes them
 * in order. They are numbered from PP_MAP_MAX_PARAMETERS, after the scalars themselves. */
struct pp_uniform {
    enum pp_map_op op;
    bool is_constant[3];
    uint64_t operands[3]; /* constants, or the numbers of earlier uniforms */
};

struct pp_program {
    const struct pp_map_step *steps;
    const struct pp_uniform *uniforms;
    uint32_t step_count, uniform_count, slot_count;
};

/* The usual program does not check the loads of an i's own items. A call runs the other if an array
 * is too short for that. */
enum pp_variant { PP_USUAL, PP_CHECKED, PP_VARIANTS };

/* How the formula uses a parameter. An i's own items are those at K * i + c, with c below K. */
struct pp_use {
    bool loads_others;    /* than its own items, for one K */
    uint32_t load_stride; /* that K; 0 if there are no loads */
    uint32_t last_store;  /* an output's greatest c */
    uint32_t loads_after; /* a bit for each output that has a store before a load of the same c */
};

/* One block from malloc(), with all that it points to. */
struct pp_formula {
    size_t parameter_count;
    parprim_parameter parameters[PP_MAP_MAX_PARAMETERS];
    struct pp_use uses[PP_MAP_MAX_PARAMETERS];
    struct pp_program programs[PP_VARIANTS]; /* their steps are adjacent */
};

parprim_status pp_compile_formula(const char *text, struct pp_formula **formula);

/* The shape of an arithmetic operation. An operand of 0 bytes is absent. */
struct pp_signature {
    uint8_t result_bytes, operand_bytes[3];
    bool is_unrolled;
};

extern const struct pp_signature pp_signatures[PP_MAP_ARITHMETIC_OPS];

/* One item of an arithmetic operation, in the present floating-point mode. */
uint64_t pp_evaluate(enum pp_map_op op, const uint64_t operands[3]);

#endif
