/* The choice between direct and staged messages, which the public interface shows only on a GPU. */
#include "lib/mpi/cuda_aware.h"

#include "tests/mpi/world.h"

#if defined(OMPI_HAVE_MPI_EXT_CUDA)
static bool claims_cuda;

/* Takes the place of Open MPI's, so that any build can answer as one with CUDA does. */
int MPIX_Query_cuda_support(void)
{
    int (*real)(void) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "MPIX_Query_cuda_support");
    return claims_cuda || real();
}

TEST("Open MPI with its CUDA support off gets no device memory", ON_HOST)
{
    bool *switched_on = dlsym(RTLD_DEFAULT, "opal_cuda_support");
    if (!switched_on) {
        tap_skip("this Open MPI has no opal_cuda_support");
        return;
    }
    const bool setting = *switched_on;
    claims_cuda = true;
    *switched_on = false;
    CHECK(!pp_mpi_is_cuda_aware());
    *switched_on = true;
    CHECK(pp_mpi_is_cuda_aware());
    *switched_on = setting;
    claims_cuda = false;
    conclude();
}
#else
TEST("Open MPI with its CUDA support off gets no device memory", ON_HOST)
{
    tap_skip("needs Open MPI");
}
#endif
