/* Prints the compute capability of each visible GPU, such as "80 90", for --with-cuda-arch=native.
 * It asks the driver itself, so it needs no toolkit and sees GPUs that the toolkit does not know.
 */
#include <dlfcn.h>
#include <stdio.h>

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 }; /* values of CUdevice_attribute */

int main(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return 0;

    int (*init)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
    int (*get)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
    int (*ask)(int *, int, int) = (int (*)(int *, int, int))dlsym(driver, "cuDeviceGetAttribute");
    if (!init || !get || !ask || init(0) != 0)
        return 0;

    int device = 0;
    for (int ordinal = 0; get(&device, ordinal) == 0; ordinal++) {
        int major = 0;
        int minor = 0;
        if (ask(&major, CAPABILITY_MAJOR, device) == 0 &&
            ask(&minor, CAPABILITY_MINOR, device) == 0)
            printf("%s%d%d", ordinal ? " " : "", major, minor);
    }
    return 0;
}
