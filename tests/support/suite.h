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
    ALSO_AVX2 = 32
};

struct test_case {
    const char *name;
    void (*run)(const struct backend *backend);
    unsigned flags;
};

/* The whole of main(). An argument selects the cases whose names contain it. */
int run_suite(int argc, char **argv, const struct test_case *cases, size_t count);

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
