/* The body of a pp_pass_part, for a file that has named its type `pp_real`. */
#include "kernels/tridiagonal/arithmetic.h"

/* Walks over the runs without dividing. */
struct place {
    size_t first; /* equation, among all systems' */
    size_t left;  /* equations from there to the system's end */
};

static struct place place_of(const struct pp_tridiagonal_pass *pass, size_t run)
{
    const size_t before = run % pass->system_runs * PP_RUN_EQUATIONS;
    return (struct place){run / pass->system_runs * pass->systems.length + before,
                          pass->systems.length - before};
}

static struct place after(const struct pp_systems *systems, struct place place)
{
    if (place.left > PP_RUN_EQUATIONS)
        return (struct place){place.first + PP_RUN_EQUATIONS, place.left - PP_RUN_EQUATIONS};
    return (struct place){place.first + place.left, systems->length};
}

static void load_and_eliminate(struct pp_run *run, const struct pp_systems *systems,
                               struct place place)
{
    struct pp_equation equations[PP_RUN_EQUATIONS];
    PP_UNROLL_RUN
    for (size_t i = 0; i < PP_RUN_EQUATIONS; i++) {
        const size_t at = place.first + pp_min(i, place.left - 1);
        equations[i] = (struct pp_equation){
            ((const pp_real *)systems->below)[at], ((const pp_real *)systems->diagonal)[at],
            ((const pp_real *)systems->above)[at], ((const pp_real *)systems->right)[at]};
    }
    pp_trim_run(equations, place.left == systems->length,
                (unsigned)pp_min(place.left, PP_RUN_EQUATIONS + 1));
    pp_eliminate(run, equations);
}

static void substitute_and_store(const struct pp_systems *systems, struct place place,
                                 const struct pp_run *run, pp_real before, pp_real last)
{
    pp_real x[PP_RUN_EQUATIONS];
    pp_substitute(x, run, before, last);
    PP_UNROLL_RUN
    for (size_t i = 0; i < PP_RUN_EQUATIONS; i++)
        if (i < place.left)
            ((pp_real *)systems->x)[place.first + i] = x[i];
}

static void solve_short(const struct pp_systems *systems, struct place start, size_t count)
{
    struct pp_run runs[PP_SHORT_SYSTEM_RUNS];
    struct pp_unit sides[2][PP_SHORT_SYSTEM_RUNS];
    struct place place = start;
    for (size_t i = 0; i < count; i++, place = after(systems, place))
        load_and_eliminate(&runs[i], systems, place);

    struct pp_unit *units = sides[0];
    for (size_t i = 0; i < count; i++)
        units[i] = pp_normalise(
            pp_remove_above(runs[i].last, i + 1 < count ? runs[i + 1].first : pp_no_unit()));
    for (size_t distance = 1; distance < count; distance *= 2) {
        struct pp_unit *next = sides[units == sides[0]];
        for (size_t i = 0; i < count; i++)
            next[i] =
                pp_reduce_cyclically(i >= distance ? units[i - distance] : pp_no_unit(), units[i],
                                     i + distance < count ? units[i + distance] : pp_no_unit());
        units = next;
    }

    place = start;
    for (size_t i = 0; i < count; i++, place = after(systems, place))
        substitute_and_store(systems, place, &runs[i], i ? units[i - 1].right : 0, units[i].right);
}

static void write_joints(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    struct place place = place_of(pass, begin);
    struct pp_run run;
    load_and_eliminate(&run, &pass->systems, place);
    for (size_t i = begin; i < end; i++) {
        const struct pp_equation last = run.last;
        const bool goes_on = place.left > PP_RUN_EQUATIONS;
        place = after(&pass->systems, place);
        if (i + 1 < pass->runs)
            load_and_eliminate(&run, &pass->systems, place);
        const struct pp_equation joint = pp_remove_above(last, goes_on ? run.first : pp_no_unit());
        ((pp_real *)pass->joints.below)[i] = joint.below;
        ((pp_real *)pass->joints.diagonal)[i] = joint.diagonal;
        ((pp_real *)pass->joints.above)[i] = joint.above;
        ((pp_real *)pass->joints.right)[i] = joint.right;
    }
}

static void substitute_joints(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    const struct pp_systems *systems = &pass->systems;
    const pp_real *solved = pass->joints.right;
    struct place place = place_of(pass, begin);
    for (size_t i = begin; i < end; i++, place = after(systems, place)) {
        struct pp_run run;
        load_and_eliminate(&run, systems, place);
        substitute_and_store(systems, place, &run,
                             place.left == systems->length ? 0 : solved[i - 1], solved[i]);
    }
}

static void pass_part(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    if (begin == end)
        return;
    if (pass->task == PP_WRITE_JOINTS) {
        write_joints(pass, begin, end);
    } else if (pass->task == PP_SUBSTITUTE_JOINTS) {
        substitute_joints(pass, begin, end);
    } else {
        struct place start = place_of(pass, begin);
        for (size_t run = begin; run < end; run += pass->system_runs, start.first += start.left)
            solve_short(&pass->systems, start, pass->system_runs);
    }
}
