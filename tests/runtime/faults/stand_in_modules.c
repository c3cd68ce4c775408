/* The runtime's calls that nvcc's generated code refers to. With these the real kernels link, so
 * the stand-in need not know them. Only registration ever runs, and its results are never used. */
#include <stddef.h>

#define STUB(name)                                                                                 \
    void *name(void);                                                                              \
    void *name(void)                                                                               \
    {                                                                                              \
        return NULL;                                                                               \
    }

STUB(__cudaGetKernel)
STUB(__cudaInitModule)
STUB(__cudaLaunchKernel)
STUB(__cudaPopCallConfiguration)
STUB(__cudaRegisterFatBinary)
STUB(__cudaRegisterFatBinaryEnd)
STUB(__cudaRegisterFunction)
STUB(__cudaRegisterVar)
STUB(__cudaUnregisterFatBinary)
