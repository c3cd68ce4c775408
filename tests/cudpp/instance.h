/* Calling CUDPP on the suite's back ends. Arrays and plans last until the case ends. */
#ifndef TESTS_CUDPP_RIG_H
#define TESTS_CUDPP_RIG_H

#include "tests/support/random.h"
#include "tests/support/suite.h"
#include "tests/support/types.h"

#include <cudpp_hash.h>

enum {
    FORWARD = CUDPP_OPTION_FORWARD,
    BACKWARD = CUDPP_OPTION_BACKWARD,
    EXCLUSIVE = CUDPP_OPTION_EXCLUSIVE,
    INCLUSIVE = CUDPP_OPTION_INCLUSIVE,
    KEYS_ONLY = CUDPP_OPTION_KEYS_ONLY,
    PAIRS = CUDPP_OPTION_KEY_VALUE_PAIRS,
    JUNK = 0x5a5a /* for fields that must not be read */
};

#define BLANK 0xcdcdcdcdU

#define OK(call) REQUIRE(CHECK_EQUAL(call, CUDPP_SUCCESS))
#define GIVES(call, error) CHECK_EQUAL(call, CUDPP_ERROR_##error)
#define ILLEGAL(call) GIVES(call, ILLEGAL_CONFIGURATION)

extern CUDPPHandle library;

/* Runs the body with an instance of the library, and the back end as the default device. */
void run_with_cudpp(const struct backend *backend, void (*body)(void));

bool on_gpu(void);
const struct type *type_of(CUDPPDatatype datatype);

CUDPPConfiguration configure(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options);
CUDPPHandle plan_with(CUDPPConfiguration config, size_t n, size_t rows, size_t pitch);

/* For two elements, so that nearly every test also makes it grow. */
CUDPPHandle small_plan(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options);

/* A device array with these contents, or with BLANK if they are NULL. */
void *put(const void *contents, size_t bytes);
void put_into(void *array, const void *contents, size_t bytes);
void *get(const void *array, size_t bytes);
bool holds(const void *array, const void *expected, size_t bytes);

/* In host memory. */
uint32_t *random_words(size_t count, uint64_t limit, uint64_t seed);
uint32_t *positions(size_t count);

#define ARRAY(T, ...) (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})
#define PUT(T, ...) put(ARRAY(T, __VA_ARGS__))
#define EXPECT(array, T, ...) CHECK(holds(array, ARRAY(T, __VA_ARGS__)))

#endif
