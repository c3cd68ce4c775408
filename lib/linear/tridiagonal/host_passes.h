/* The body of a pp_pass_part, for a file that has named its type `pp_real`. */
#include "kernels/linear/tridiagonal/arithmetic.h"
#include "kernels/linear/tridiagonal/stability.h"

/* A run's position, which after() advances without a division. */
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

/* `left` is as pp_trim_run() takes it. */
PP_GENERIC void load_run(struct pp_equation *equations, const struct pp_systems *systems,
                         struct place place, unsigned left)
{
    PP_UNROLL_RUN
    for (size_t i = 0; i < PP_RUN_EQUATIONS; i++) {
        const size_t at = place.first + pp_min(i, left - 1);
        equations[i] = (struct pp_equation){
            ((const pp_real *)systems->below)[at], ((const pp_real *)systems->diagonal)[at],
            ((const pp_real *)systems->above)[at], ((const pp_real *)systems->right)[at]};
    }
    pp_trim_run(equations, place.left == systems->length, left);
}

static void load_and_eliminate(struct pp_run *run, const struct pp_systems *systems,
                               struct place place)
{
    struct pp_equation equations[PP_RUN_EQUATIONS];
    /* With a constant, a whole run loads without a test for each equation. */
    if (place.left > PP_RUN_EQUATIONS)
        load_run(equations, systems, place, PP_RUN_EQUATIONS + 1);
    else if (place.left == PP_RUN_EQUATIONS)
        load_run(equations, systems, place, PP_RUN_EQUATIONS);
    else
        load_run(equations, systems, place, (unsigned)place.left);
    pp_eliminate(run, equations);
}

/* Returns whether the unknowns are finite. */
PP_GENERIC bool substitute_and_store(const struct pp_systems *systems, struct place place,
                                     const struct pp_run *run, pp_real before, pp_real last)
{
    pp_real x[PP_RUN_EQUATIONS];
    pp_substitute(x, run, before, last);
    PP_UNROLL_RUN
    for (size_t i = 0; i < PP_RUN_EQUATIONS; i++)
        if (i < place.left)
            ((pp_real *)systems->x)[place.first + i] = x[i];
    return pp_run_is_finite(x);
}

PP_GENERIC struct pp_equation interface_of(const struct pp_run *runs, size_t index, size_t count)
{
    return pp_remove_above(runs[index].last,
                           index + 1 < count ? runs[index + 1].first : pp_no_unit());
}

/* Solves the system that begins with run `number`, and returns whether that was stable. */
static bool solve_short(const struct pp_tridiagonal_pass *pass, size_t number, struct place start)
{
    const struct pp_systems *systems = &pass->systems;
    const size_t count = pass->system_runs;
    bool is_stable = true;
    pp_real margins[PP_SHORT_SYSTEM_RUNS];
    struct pp_run runs[PP_SHORT_SYSTEM_RUNS];
    struct pp_unit sides[2][PP_SHORT_SYSTEM_RUNS];
    struct place place = start;
    for (size_t i = 0; i < count; i++, place = after(systems, place))
        load_and_eliminate(&runs[i], systems, place);

    struct pp_unit *units = sides[0];
    for (size_t i = 0; i < count; i++) {
        const struct pp_equation interface = interface_of(runs, i, count);
        is_stable =
            is_stable && pp_elimination_is_stable(pass, number + i, runs[i].low_growth,
                                                  runs[i].last.diagonal, interface.diagonal);
        units[i] = pp_normalise(interface);
        margins[i] = runs[i].low_growth ? 1 : 0;
    }
    for (size_t distance = 1; distance < count; distance *= 2) {
        struct pp_unit *next = sides[units == sides[0]];
        for (size_t i = 0; i < count; i++)
            next[i] = pp_reduce_cyclically(
                i >= distance ? units[i - distance] : pp_no_unit(), units[i],
                i + distance < count ? units[i + distance] : pp_no_unit(), &margins[i]);
        units = next;
    }

    place = start;
    for (size_t i = 0; i < count; i++, place = after(systems, place)) {
        const bool is_finite = substitute_and_store(systems, place, &runs[i],
                                                    i ? units[i - 1].right : 0, units[i].right);
        is_stable = is_stable && is_finite &&
                    (pp_margin_is_safe(pass, margins[i]) ||
                     pp_residual_is_small(pass, number + i, interface_of(runs, i, count), units,
                                          (unsigned)i));
    }
    return is_stable;
}

static void write_reduced(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    struct place place = place_of(pass, begin);
    struct pp_run run;
    load_and_eliminate(&run, &pass->systems, place);
    for (size_t i = begin; i < end; i++) {
        const struct pp_equation last = run.last;
        const bool low_growth = run.low_growth;
        const bool goes_on = place.left > PP_RUN_EQUATIONS;
        place = after(&pass->systems, place);
        if (i + 1 < pass->runs)
            load_and_eliminate(&run, &pass->systems, place);
        const struct pp_equation interface =
            pp_remove_above(last, goes_on ? run.first : pp_no_unit());
        if (!pp_elimination_is_stable(pass, i, low_growth, last.diagonal, interface.diagonal))
            pp_note_unstable(pass, i);
        ((pp_real *)pass->reduced.below)[i] = interface.below;
        ((pp_real *)pass->reduced.diagonal)[i] = interface.diagonal;
        ((pp_real *)pass->reduced.above)[i] = interface.above;
        ((pp_real *)pass->reduced.right)[i] = interface.right;
    }
}

static void back_substitute(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    const struct pp_systems *systems = &pass->systems;
    const pp_real *solved = pass->reduced.right;
    struct place place = place_of(pass, begin);
    for (size_t i = begin; i < end; i++, place = after(systems, place)) {
        struct pp_run run;
        load_and_eliminate(&run, systems, place);
        const pp_real before = place.left == systems->length ? 0 : solved[i - 1];
        if (!substitute_and_store(systems, place, &run, before, solved[i]))
            pp_note_unstable(pass, i);
    }
}

static void pass_part(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    if (begin == end)
        return;
    if (pass->task == PP_WRITE_REDUCED) {
        write_reduced(pass, begin, end);
    } else if (pass->task == PP_BACK_SUBSTITUTE) {
        back_substitute(pass, begin, end);
    } else {
        struct place start = place_of(pass, begin);
        for (size_t run = begin; run < end; run += pass->system_runs, start.first += start.left)
            if (!solve_short(pass, run, start))
                pp_note_unstable(pass, run);
    }
}
