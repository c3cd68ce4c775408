/* As much of libcuda.so.1 as --with-cuda-arch=native asks: two GPUs, of capability 8.6 and 9.0. */

int cuInit(unsigned flags)
{
    return flags != 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return ordinal >= 2;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { CAPABILITY_MAJOR = 75 };
    const int capability = device == 0 ? 86 : 90;
    *value = attribute == CAPABILITY_MAJOR ? capability / 10 : capability % 10;
    return 0;
}
