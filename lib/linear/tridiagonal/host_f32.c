/* The tridiagonal solver's passes for F32. */
#include "lib/linear/tridiagonal/host.h"

typedef float pp_real;
#include "lib/linear/tridiagonal/host_passes.h"

void pp_pass_part_f32(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    pass_part(pass, begin, end);
}
