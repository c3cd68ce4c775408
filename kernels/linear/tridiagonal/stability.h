/* Whether elimination without pivoting was stable, in C that both back ends compile after
 * arithmetic.h, so that they agree. doc/linear.md states the criterion.
 *
 * Steps with low growth pass at once. Others are measured against the caller's own equations, which
 * are read again: no pass writes the matrix, and safe systems pay no register for it. Every
 * comparison is written so that a NaN fails it. `number` counts runs through all systems. */

PP_GENERIC pp_real pp_epsilon(void)
{
    return (pp_real)(sizeof(pp_real) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
}

/* How many times the norm of its row an item may grow to, and so the factor by which the backward
 * error may exceed epsilon. */
PP_GENERIC pp_real pp_growth_limit(void)
{
    return sizeof(pp_real) == sizeof(float) ? 1 << 10 : 1 << 16;
}

PP_GENERIC bool pp_is_within_limit(pp_real growth, pp_real norm)
{
    return growth * (1 / pp_growth_limit()) - norm <= 0; /* false if both are infinite */
}

/* A row of a system's matrix, trimmed as by pp_trim_run(). */
PP_GENERIC struct pp_equation pp_read_row(const struct pp_systems *systems, uint64_t system,
                                          uint64_t index)
{
    struct pp_equation row = {0, 1, 0, 0};
    const uint64_t at = system * systems->length + index;
    if (index < systems->length) {
        row.below = index > 0 ? ((const pp_real *)systems->below)[at] : 0;
        row.diagonal = ((const pp_real *)systems->diagonal)[at];
        row.above = index + 1 < systems->length ? ((const pp_real *)systems->above)[at] : 0;
    }
    return row;
}

PP_GENERIC struct pp_equation pp_original_row(const struct pp_tridiagonal_pass *pass,
                                              uint64_t system, uint64_t index)
{
    return pp_read_row(&pass->original, system, (index + 1) * pass->stride - 1);
}

PP_GENERIC pp_real pp_norm(struct pp_equation row)
{
    return pp_magnitude(row.below) + pp_magnitude(row.diagonal) + pp_magnitude(row.above);
}

/* The norm of the caller's row from which a run's interface equation derives. */
PP_SELDOM pp_real pp_interface_norm(const struct pp_tridiagonal_pass *pass, uint64_t number)
{
    const uint64_t system = number / pass->system_runs;
    const uint64_t end = (number - system * pass->system_runs + 1) * PP_RUN_EQUATIONS;
    return pp_norm(pp_original_row(pass, system, end - 1));
}

/* Repeats a run's elimination, to measure what each step adds to the next row and to the previous
 * interface. Fill-in depends on how the unknowns are scaled, so it counts only if a step fails the
 * low-growth test against the caller's diagonal too. The reduced diagonal is no fair measure: in a
 * long definite system it is far smaller, and rounding can make the reduced system indefinite. */
PP_SELDOM bool pp_growth_is_bounded(const struct pp_tridiagonal_pass *pass, uint64_t number)
{
    const uint64_t system = number / pass->system_runs;
    const uint64_t first = (number - system * pass->system_runs) * PP_RUN_EQUATIONS;
    const pp_real norm_before = first ? pp_norm(pp_original_row(pass, system, first - 1)) : 0;
    pp_real coupling = first ? pp_read_row(&pass->systems, system, first - 1).above : 0;
    struct pp_equation reduced = pp_read_row(&pass->systems, system, first);
    bool low_growth = true, is_bounded = true;
    PP_RARE_LOOP
    for (uint64_t index = first + 1; index < first + PP_RUN_EQUATIONS; index++) {
        const struct pp_unit unit = pp_normalise(reduced);
        const struct pp_equation row = pp_read_row(&pass->systems, system, index);
        const struct pp_equation original = pp_original_row(pass, system, index);
        reduced = pp_remove_below(row, unit);
        const pp_real change = pp_magnitude(reduced.diagonal - row.diagonal);
        const pp_real growth_before =
            pp_magnitude(coupling * unit.below) + pp_magnitude(coupling * unit.above);
        coupling *= unit.above;
        low_growth = low_growth && change < pp_magnitude(original.diagonal);
        is_bounded = is_bounded && pp_is_within_limit(growth_before, norm_before) &&
                     pp_is_within_limit(change + pp_magnitude(reduced.below), pp_norm(original));
    }
    return low_growth || is_bounded;
}

/* Checks the steps from a run to its interface. The last one takes `diagonal` to `pivot`. */
PP_GENERIC bool pp_elimination_is_stable(const struct pp_tridiagonal_pass *pass, uint64_t number,
                                         bool low_growth, pp_real diagonal, pp_real pivot)
{
    return (low_growth || pp_growth_is_bounded(pass, number)) &&
           (pp_has_low_growth(diagonal, pivot) ||
            pp_is_within_limit(pp_magnitude(pivot - diagonal), pp_interface_norm(pass, number)));
}

/* Cyclic reduction finds each unknown by itself, so near a singular matrix their errors disagree
 * even without growth. Unless pp_reduce_cyclically()'s margin rules that out, the interface's
 * residual decides. Rounding leaves a singular matrix a margin that grows with the stride. */
PP_GENERIC bool pp_margin_is_safe(const struct pp_tridiagonal_pass *pass, pp_real margin)
{
    const pp_real stride = (pp_real)pass->stride;
    return margin >= 1024 * pp_epsilon() * stride * stride;
}

/* `solved` has the unknowns of the whole reduced system, and this interface is at `index`. */
PP_SELDOM bool pp_residual_is_small(const struct pp_tridiagonal_pass *pass, uint64_t number,
                                    struct pp_equation interface, const struct pp_unit *solved,
                                    unsigned index)
{
    const unsigned count = (unsigned)pass->system_runs;
    const pp_real before = index > 0 ? solved[index - 1].right : 0;
    const pp_real after = index + 1 < count ? solved[index + 1].right : 0;
    const pp_real residual = interface.below * before + interface.diagonal * solved[index].right +
                             interface.above * after - interface.right;
    const pp_real error = pp_magnitude(residual) / pp_interface_norm(pass, number) / pp_epsilon();
    /* The limit is set by the greatest unknown, but the first one tried nearly always passes. */
    PP_RARE_LOOP
    for (unsigned i = index; i < index + count; i++)
        if (pp_is_within_limit(error, pp_magnitude(solved[i < count ? i : i - count].right)))
            return true;
    return false;
}

/* pp_substitute() carries an infinity or NaN in any of a run's unknowns down to the first. */
PP_GENERIC bool pp_run_is_finite(const pp_real *x)
{
    return x[0] * 0 == 0;
}

PP_GENERIC void pp_note_unstable(const struct pp_tridiagonal_pass *pass, uint64_t number)
{
    pp_note_fault(pass->faults, PP_FAULT_SYSTEM, number / pass->system_runs);
}
