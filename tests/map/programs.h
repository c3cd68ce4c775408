/* The random formulas that programs.awk writes, and the C compiler compiles. */
#ifndef TESTS_MAP_PROGRAMS_H
#define TESTS_MAP_PROGRAMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Outputs have 3 items for each i. Inputs have 2 for each and 64 more, but `shorter` has n. */
struct program {
    void (*function)(size_t i, uint8_t *bytes, int16_t *halves, uint32_t *words, int64_t *longs,
                     float *singles, double *doubles, const int8_t *i8, const uint8_t *u8,
                     const int16_t *i16, const uint16_t *u16, const int32_t *i32,
                     const uint32_t *u32, const int64_t *i64, const uint64_t *u64, const float *f32,
                     const double *f64, const bool *truths, const int32_t *shorter, int32_t n,
                     int8_t tiny, bool flag, uint64_t big, float ratio, double scale);
    const char *text;
};

/* Ends with a row of zeros. */
extern const struct program programs[];

#endif
