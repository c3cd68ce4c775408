/* An application with a CUDA runtime of its own, to be linked with the static parprim. */
#include <cuda_runtime_api.h>
#include <parprim.h>
#include <stdio.h>

int main(void)
{
    int devices = 0;
    const int has_gpu = cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0;

    parprim_context *context = NULL;
    const parprim_status status = parprim_context_create(&context, 0);
    printf("%d GPUs; %s %s\n", devices, parprim_status_name(status), parprim_last_error());
    parprim_context_destroy(context);
    return status != (has_gpu ? PARPRIM_OK : PARPRIM_ERROR_NO_DEVICE);
}
