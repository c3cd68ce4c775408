/* dlopen() and dlclose(). The library that this program links can never unload, so the cases load
 * a copy of its file. */
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT = 300000 }; /* enough for the pool, and for a workspace on a GPU */

static const char copy_name[] = "parprim-copy";
static char copy_path[64];
static uint32_t items[COUNT];

static int find_library(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    if (strstr(object->dlpi_name, "libparprim.so"))
        *(const char **)path = object->dlpi_name;
    return 0;
}

static const char *library_path(void)
{
    const char *path = NULL;
    dl_iterate_phdr(find_library, &path);
    return path;
}

static void copy_library(void)
{
    const int from = open(library_path(), O_RDONLY | O_CLOEXEC);
    const int to = memfd_create(copy_name, MFD_CLOEXEC);
    REQUIRE(from >= 0 && to >= 0);
    for (ssize_t bytes; (bytes = read(from, items, sizeof items)) > 0;)
        REQUIRE(write(to, items, (size_t)bytes) == bytes);
    close(from);
    (void)snprintf(copy_path, sizeof copy_path, "/proc/self/fd/%d", to);
}

static void *look_up(void *library, const char *name)
{
    void *address = dlsym(library, name);
    REQUIRE(address != NULL);
    return address;
}

#define CALL(library, name, ...)                                                                   \
    REQUIRE(((__typeof__(name) *)look_up(library, #name))(__VA_ARGS__) == PARPRIM_OK)

static void scan_ones(void *library, int device)
{
    parprim_context *context = NULL;
    parprim_plan *plan = NULL;
    void *data = NULL;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = 1;
    CALL(library, parprim_context_create, &context, device);
    CALL(library, parprim_alloc, context, &data, sizeof items, PARPRIM_MEMORY_DEVICE);
    CALL(library, parprim_plan_scan, context, &plan, PARPRIM_U32, PARPRIM_SUM, COUNT, 0);
    CALL(library, parprim_copy, context, data, items, sizeof items, NULL);
    CALL(library, parprim_scan, plan, data, data, COUNT, NULL);
    CALL(library, parprim_copy, context, items, data, sizeof items, NULL);
    CALL(library, parprim_synchronize, context, NULL);
    CALL(library, parprim_plan_destroy, plan);
    CALL(library, parprim_context_destroy, context);
    CHECK_EQUAL(items[COUNT - 1], COUNT);
}

static void *load(void)
{
    void *library = dlopen(copy_path, RTLD_NOW);
    if (!library)
        tap_abandon(__FILE__, __LINE__, "dlopen", dlerror());
    CHECK(is_mapped(copy_name));
    return library;
}

static void cycle(int device)
{
    void *library = load();
    scan_ones(library, device);
    REQUIRE(dlclose(library) == 0);
}

/* This thread ends after the unloading, when no destructor of its data may be left. */
static void cycle_often(const struct backend *backend, unsigned index)
{
    (void)index;
    cycle(backend->device);
    /* From here on the linked library keeps CUDA started, which saves time. */
    const struct backend anchor = with_new_context(backend);
    for (size_t i = 0; i < sized(backend, 4, 50, 2); i++)
        cycle(backend->device);
    MUST(parprim_context_destroy(anchor.context));
}

static void do_nothing(void *unused)
{
    (void)unused;
}

TEST("loading starts nothing, and unloading leaves nothing", ON_BOTH)
{
    const long threads = thread_count();
    copy_library();
    void *library = load();
    CHECK_EQUAL(thread_count(), threads);
    scan_ones(library, PARPRIM_DEVICE_HOST);
    CHECK(!is_mapped("libcuda.so"));
    REQUIRE(dlclose(library) == 0);
    CHECK(!is_mapped(copy_name));

    run_threads(backend, 1, cycle_often);
    in_child(do_nothing, NULL); /* a fork handler that was left behind would crash */
}

int main(int argc, char **argv)
{
    if (library_path())
        return run_isolated(argc, argv);
    printf("1..0 # SKIP the library is static\n");
    return 0;
}
