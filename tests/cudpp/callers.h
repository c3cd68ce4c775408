/* Callers that need another language or another form of the header. Arrays are on the device. */
#ifndef TESTS_CUDPP_CALLERS_H
#define TESTS_CUDPP_CALLERS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These tell whether every call succeeded. The sorts are of pairs, by the keys' lowest `bits`. */
bool sort_in_c_11(unsigned *keys, unsigned *values, int bits, size_t n);
bool sort_in_cxx_11(unsigned *keys, unsigned *values, int bits, size_t n);
bool sort_in_cxx_20(unsigned *keys, unsigned *values, size_t n);
bool sort_in_cxx_23(unsigned *keys, unsigned *values, size_t n);

/* They add 7 times x[0] to y[0]. */
bool multiply_in_c_11(int *y, const int *x);
bool multiply_in_cxx_11(int *y, const int *x);

/* 3 + 1 + 4 + 2, as a static initialiser reduced it. */
int sum_before_main(void);

/* With the device function key % 2, under nvcc. Returns the CUDPPResult. */
int split_by_device_function(size_t plan, unsigned *keys, unsigned *values, size_t n);

/* Queues a kernel that lets the next one start, and only a millisecond later fills the items. */
bool fill_late(unsigned *items, unsigned n, unsigned value);

bool reset_device(void);

#ifdef __cplusplus
}
#endif

#endif
