/* Runs a program's cases on both back ends. doc/testing.md lists the settings. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "tests/support/tap.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define TWO_TO_32 ((size_t)1 << 32)

/* Each case gets a fresh context, which takes whatever memory and streams the case leaves. */
struct backend {
    parprim_context *context;
    void *stream; /* does not wait for the default stream */
    int device;
    bool is_gpu;
};

enum {
    ON_HOST = 1,
    ON_GPU = 2,
    ON_BOTH = ON_HOST | ON_GPU,
    NOT_QUICK = 4,      /* is huge, blocks a stream, or provokes a CUDA error that tools report */
    NOT_SANITIZED = 8,  /* measures or exhausts memory */
    ALSO_PORTABLE = 16, /* runs on the host again, with that value of PARPRIM_SIMD */
    ALSO_AVX2 = 32,
    HUGE_CASE = ON_GPU | NOT_QUICK
};

struct test_case {
    const char *name;
    void (*run)(const struct backend *backend);
    unsigned flags;
    const char *file;
    int line;
    struct test_case *next;
};

void register_case(struct test_case *test);

/* Defines a case. The body follows, as a function's would, and has the parameter `backend`. */
#define TEST(name, flags) TEST_ON_LINE(name, flags, __LINE__)
#define TEST_ON_LINE(name, flags, line) DEFINE_TEST(name, flags, line)
#define DEFINE_TEST(name, flags, line)                                                             \
    static void test_##line(const struct backend *backend);                                        \
    __attribute__((constructor)) static void register_##line(void)                                 \
    {                                                                                              \
        static struct test_case test = {name, test_##line, flags, __FILE__, line, NULL};           \
        register_case(&test);                                                                      \
    }                                                                                              \
    static void test_##line(const struct backend *backend __attribute__((unused)))

/* Runs the program's cases. Each argument selects those whose names contain it. A program needs a
 * main() of its own only to do more than call this. */
int run_suite(int argc, char **argv);

/* The back end of the running case, for code that is not passed it. */
struct backend *case_backend(void);

static inline parprim_context *case_context(void)
{
    return case_backend()->context;
}

static inline void *case_stream(void)
{
    return case_backend()->stream;
}

/* Has `finish` called when the case ends, even by a failure. The latest comes first. Only for the
 * case's own thread. */
void defer(void (*finish)(void *), void *argument);

/* Makes those calls now. */
void run_deferred(void);

/* Whether PARPRIM_TEST_QUICK is set. */
bool is_quick(void);

static inline size_t scaled(size_t full, size_t quick)
{
    return is_quick() ? quick : full;
}

/* A GPU needs more items than the CPU to reach all its paths, and a CPU pays more for them. */
static inline size_t sized(const struct backend *backend, size_t gpu, size_t host, size_t quick)
{
    return scaled(backend->is_gpu ? gpu : host, quick);
}

static inline size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Like MUST, but a lack of memory skips the case, whose function then returns. */
bool fits(parprim_status status);

/* Zeroed host memory that lasts until the case ends. */
void *case_alloc(size_t bytes);

/* Creates a host context under this value of PARPRIM_SIMD. */
parprim_status create_with_simd(parprim_context **context, const char *simd);

/* Whether a context's description names the instruction set. */
bool uses_simd(const parprim_context *context, const char *simd);

/* The same back end with a stream of its own. */
struct backend with_new_stream(const struct backend *backend);

/* Runs body(backend, 0..count-1) on `count` threads at once, and waits for them. */
void run_threads(const struct backend *backend, unsigned count,
                 void (*body)(const struct backend *backend, unsigned index));

double seconds_now(void);
void sleep_milliseconds(unsigned milliseconds);

#endif
