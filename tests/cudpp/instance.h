/* An instance of CUDPP on the case's back end. Its plans last until the case ends. */
#ifndef TESTS_CUDPP_INSTANCE_H
#define TESTS_CUDPP_INSTANCE_H

#include "tests/support/rig.h"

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

#define BLANK (POISON * 0x01010101U)

#define OK(call) REQUIRE(CHECK_EQUAL(call, CUDPP_SUCCESS))
#define GIVES(call, error) CHECK_EQUAL(call, CUDPP_ERROR_##error)
#define ILLEGAL(call) GIVES(call, ILLEGAL_CONFIGURATION)

extern CUDPPHandle library;

/* Runs the body with an instance of the library, and the back end as the default device. CUDPP
 * works on the default stream, so that becomes the case's stream. */
void run_with_cudpp(void (*body)(void));

/* Like TEST, for a body that runs so. It has no parameter. */
#define CUDPP_TEST(name, flags) CUDPP_TEST_ON_LINE(name, flags, __LINE__)
#define CUDPP_TEST_ON_LINE(name, flags, line) DEFINE_CUDPP_TEST(name, flags, line)
#define DEFINE_CUDPP_TEST(name, flags, line)                                                       \
    static void cudpp_test_##line(void);                                                           \
    DEFINE_TEST(name, flags, line)                                                                 \
    {                                                                                              \
        run_with_cudpp(cudpp_test_##line);                                                         \
    }                                                                                              \
    static void cudpp_test_##line(void)

const struct type *type_of(CUDPPDatatype datatype);

CUDPPConfiguration configure(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options);
CUDPPHandle plan_with(CUDPPConfiguration config, size_t n, size_t rows, size_t pitch);

/* For two elements, so that nearly every test also makes it grow. */
CUDPPHandle small_plan(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options);

/* In host memory. */
uint32_t *random_words(size_t count, uint64_t limit, uint64_t seed);
uint32_t *positions(size_t count);

#endif
