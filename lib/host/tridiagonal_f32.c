/* The tridiagonal solver's passes for F32. */
#include "lib/host/tridiagonal.h"

typedef float pp_real;
#include "lib/host/tridiagonal_passes.h"

void pp_pass_part_f32(const struct pp_tridiagonal_pass *pass, size_t begin, size_t end)
{
    pass_part(pass, begin, end);
}
