/* Whether the running MPI takes device memory. Inline, so that a test needs no GPU to ask. */
#ifndef PP_MPI_CUDA_AWARE_H
#define PP_MPI_CUDA_AWARE_H

#include <dlfcn.h>
#include <mpi.h>
#include <stdbool.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

static inline bool pp_mpi_is_cuda_aware(void)
{
#if defined(OMPI_HAVE_MPI_EXT_CUDA)
    /* Before version 5 the query tells only how Open MPI was built. This variable holds the run's
     * setting. MPI_T could read it too, but starting MPI_T resets Open MPI 4's thread level. */
    const bool *switched_on = dlsym(RTLD_DEFAULT, "opal_cuda_support");
    return MPIX_Query_cuda_support() == 1 && (!switched_on || *switched_on);
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    int supported = 0;
    return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported;
#else
    return false;
#endif
}

#endif
