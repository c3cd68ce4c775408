/* The plan of a formula, and one call of it. */
#ifndef PP_MAP_MAP_H
#define PP_MAP_MAP_H

#include "lib/core/plan.h"
#include "lib/map/formula.h"

struct pp_map_call {
    enum pp_variant variant;
    size_t count;
    uint32_t overwritten; /* a bit for each array that is, or is the same as, an output */
    struct pp_map_array arrays[PP_MAP_MAX_PARAMETERS];
    pp_u64 uniforms[PP_MAP_MAX_UNIFORMS];
};

struct pp_map_plan {
    parprim_plan base;
    const struct pp_formula *formula; /* the base's `program` */
    parprim_status (*run)(const struct pp_map_plan *plan, const struct pp_map_call *call,
                          void *stream);
};

static inline pp_u64 pp_map_immediate(const struct pp_map_call *call,
                                      const struct pp_map_step *step)
{
    return step->flags & PP_MAP_NAMES_UNIFORM ? call->uniforms[step->value] : step->value;
}

#endif
