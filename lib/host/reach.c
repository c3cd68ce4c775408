/* Telling a GPU's memory from the host's. Only a process that has loaded the CUDA driver can hold
 * any, so the driver is asked only then. This needs nothing of a toolkit, as a build without CUDA
 * is the likeliest to be handed a GPU's pointer. */
#include "lib/host/host.h"

#include <dlfcn.h>
#include <link.h>

/* The driver's ABI. */
enum { MEMORY_TYPE_ATTRIBUTE = 2, IS_MANAGED_ATTRIBUTE = 8, DEVICE_MEMORY_TYPE = 2 };
typedef int get_attributes_fn(unsigned count, int *attributes, void **values,
                              unsigned long long pointer);

static _Atomic(get_attributes_fn *) get_attributes;

/* Stops at the driver with 1, or with -1 if nothing was loaded since the last search. */
static int visit_library(struct dl_phdr_info *library, size_t bytes, void *loads)
{
    unsigned long long *before_and_now = loads;
    (void)bytes;
    before_and_now[1] = library->dlpi_adds;
    if (before_and_now[0] == before_and_now[1])
        return -1;
    return strstr(library->dlpi_name, "/libcuda.so") != NULL;
}

/* Under the lock that a fork takes, so that the child never copies the loader's own lock held. */
static bool driver_is_loaded(void)
{
    static unsigned long long loads[2];
    pp_lock_contexts();
    const bool found = dl_iterate_phdr(visit_library, loads) > 0;
    if (!found)
        loads[0] = loads[1];
    pp_unlock_contexts();
    return found;
}

/* The handle stays open, as the function must outlive its first user. */
static get_attributes_fn *find_driver(void)
{
    if (get_attributes || !driver_is_loaded())
        return get_attributes;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void *address = driver ? dlsym(driver, "cuPointerGetAttributes") : NULL;
    get_attributes_fn *function = NULL;
    memcpy(&function, &address, sizeof function);
    get_attributes = function;
    return function;
}

parprim_status pp_host_check_reach(const parprim_context *context, const char *name,
                                   const void *pointer)
{
    (void)context;
    get_attributes_fn *ask = find_driver();
    unsigned type = 0, is_managed = 0;
    int attributes[] = {MEMORY_TYPE_ATTRIBUTE, IS_MANAGED_ATTRIBUTE};
    void *values[] = {&type, &is_managed};
    if (!ask || ask(PP_LENGTH(attributes), attributes, values, (uintptr_t)pointer) != 0 ||
        type != DEVICE_MEMORY_TYPE || is_managed)
        return PARPRIM_OK;
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "%s (%p) is a GPU's memory, but the context is on the CPU; use a GPU's context, "
                   "or memory from this one's parprim_alloc",
                   name, pointer);
}
