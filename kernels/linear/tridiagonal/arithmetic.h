/* All of the tridiagonal solver's arithmetic, in C that both back ends compile. Before including
 * it, include pass.h and make `pp_real` a name for float or double. */

struct pp_equation {
    pp_real below, diagonal, above, right;
};

/* An equation whose diagonal is 1. All zeros stand for one outside the system. */
struct pp_unit {
    pp_real below, above, right;
};

/* After elimination. The `below` of every equation multiplies the last unknown of the run before.
 * The `above` of `first` multiplies this run's last unknown, and every other the next unknown. */
struct pp_run {
    struct pp_unit inner[PP_RUN_EQUATIONS - 1];
    struct pp_unit first;
    struct pp_equation last;
    bool low_growth; /* in every step: see pp_has_low_growth() */
};

PP_GENERIC pp_real pp_magnitude(pp_real value)
{
    return sizeof value == sizeof(float) ? (pp_real)fabsf((float)value) : (pp_real)fabs(value);
}

/* A step of elimination has *low growth* if it changes a diagonal item by less than that item's
 * size, as every step does for a diagonally dominant or positive definite matrix, however its rows
 * and unknowns are scaled. A step that overflows fails the test. */
PP_GENERIC bool pp_has_low_growth(pp_real diagonal, pp_real pivot)
{
    return pp_magnitude(pivot - diagonal) < pp_magnitude(diagonal);
}

/* The same test in fewer instructions, where the pivot's reciprocal is needed anyway: low growth
 * gives a ratio above 1/2. A pivot of 0 passes, but leaves an infinity or NaN in the result. */
PP_GENERIC pp_real pp_pivot_ratio(pp_real diagonal, pp_real pivot)
{
    return diagonal * (1 / pivot);
}

PP_GENERIC struct pp_unit pp_no_unit(void)
{
    const struct pp_unit none = {0, 0, 0};
    return none;
}

PP_GENERIC struct pp_unit pp_normalise(struct pp_equation equation)
{
    const pp_real scale = 1 / equation.diagonal;
    const struct pp_unit unit = {equation.below * scale, equation.above * scale,
                                 equation.right * scale};
    return unit;
}

/* These two eliminate the unknown on one side, which couples the equation to the one beyond it. */
PP_GENERIC struct pp_equation pp_remove_below(struct pp_equation equation, struct pp_unit earlier)
{
    const pp_real factor = equation.below;
    equation.below = -factor * earlier.below;
    equation.diagonal -= factor * earlier.above;
    equation.right -= factor * earlier.right;
    return equation;
}

PP_GENERIC struct pp_equation pp_remove_above(struct pp_equation equation, struct pp_unit later)
{
    const pp_real factor = equation.above;
    equation.above = -factor * later.above;
    equation.diagonal -= factor * later.below;
    equation.right -= factor * later.right;
    return equation;
}

/* `left` counts the equations from this run's first to the system's end, and may be capped at any
 * number above a run. Pads the run with x = 0, and zeroes the coefficients outside the matrix. */
PP_GENERIC void pp_trim_run(struct pp_equation *equations, bool is_first, unsigned left)
{
    const struct pp_equation padding = {0, 1, 0, 0};
    if (is_first)
        equations[0].below = 0;
    PP_UNROLL_RUN
    for (unsigned i = 0; i < PP_RUN_EQUATIONS; i++) {
        if (i >= left)
            equations[i] = padding;
        if (i + 1 == left)
            equations[i].above = 0;
    }
}

PP_GENERIC void pp_eliminate(struct pp_run *run, const struct pp_equation *equations)
{
    pp_real least_ratio = 1;
    run->last = equations[0];
    PP_UNROLL_RUN
    for (int i = 0; i < PP_RUN_EQUATIONS - 1; i++) {
        const pp_real ratio = i ? pp_pivot_ratio(equations[i].diagonal, run->last.diagonal) : 1;
        least_ratio = least_ratio < ratio ? least_ratio : ratio;
        run->inner[i] = pp_normalise(run->last);
        run->last = pp_remove_below(equations[i + 1], run->inner[i]);
    }
    run->low_growth =
        2 * least_ratio > 1 &&
        pp_has_low_growth(equations[PP_RUN_EQUATIONS - 1].diagonal, run->last.diagonal);
    run->first = run->inner[PP_RUN_EQUATIONS - 2];
    PP_UNROLL_RUN
    for (int i = PP_RUN_EQUATIONS - 3; i >= 0; i--) {
        const struct pp_unit unit = run->inner[i];
        run->first.below = unit.below - unit.above * run->first.below;
        run->first.right = unit.right - unit.above * run->first.right;
        run->first.above = -unit.above * run->first.above;
    }
}

/* A step of parallel cyclic reduction, which doubles the distance between coupled unknowns.
 * `margin` starts as 1 if the run had low growth, and is the product of this equation's pivots. It
 * is small if the system is nearly singular, and 0 after any step without low growth. */
PP_GENERIC struct pp_unit pp_reduce_cyclically(struct pp_unit earlier, struct pp_unit unit,
                                               struct pp_unit later, pp_real *margin)
{
    const struct pp_equation equation = {unit.below, 1, unit.above, unit.right};
    const struct pp_equation reduced = pp_remove_above(pp_remove_below(equation, earlier), later);
    *margin = pp_has_low_growth(1, reduced.diagonal) ? *margin * reduced.diagonal : 0;
    return pp_normalise(reduced);
}

/* `before` and `last` are the last unknowns of the run before and of this one. */
PP_GENERIC void pp_substitute(pp_real *x, const struct pp_run *run, pp_real before, pp_real last)
{
    x[PP_RUN_EQUATIONS - 1] = last;
    PP_UNROLL_RUN
    for (int i = PP_RUN_EQUATIONS - 2; i >= 0; i--) {
        const struct pp_unit unit = run->inner[i];
        x[i] = unit.right - unit.below * before - unit.above * x[i + 1];
    }
}
