/* The tridiagonal solver's passes on the CPU. */
#ifndef PP_LINEAR_TRIDIAGONAL_HOST_H
#define PP_LINEAR_TRIDIAGONAL_HOST_H

#include "lib/host/host.h"
#include "lib/linear/tridiagonal/tridiagonal.h"

/* Does the pass's work on the runs from `begin` up to `end`: whole systems for PP_SOLVE_SHORT. */
typedef void pp_pass_part(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end);

pp_pass_part pp_pass_part_f32, pp_pass_part_f64;

#endif
