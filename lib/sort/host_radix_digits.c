/* Computes the digits of a block of keys. This is all of a radix pass that SIMD can do, and all
 * that depends on the keys' coding, so only these loops have an instance for each. */
#include "lib/sort/host_radix_passes.h"

enum { BATCH_KEYS = 16 }; /* a loop of constant length vectorises */

/* Narrow keys stay in 32 bits, which doubles the SIMD width. */
PP_GENERIC uint32_t digit_of(struct pp_key_form form, const struct pp_run *run, const char *keys,
                             size_t index, unsigned shift)
{
    const uint64_t code = pp_key_code(form, &run->order, pp_load(keys, index, form.bytes));
    if (form.bytes <= 4)
        return ((uint32_t)code - (uint32_t)run->low) >> shift;
    return (uint32_t)((code - run->low) >> shift);
}

PP_GENERIC void read_digits(struct pp_key_form form, uint32_t *restrict digits, struct pp_run run,
                            const char *restrict keys, size_t count, struct pp_digit digit)
{
    for (; count >= BATCH_KEYS; count -= BATCH_KEYS) {
        for (size_t i = 0; i < BATCH_KEYS; i++)
            digits[i] = digit_of(form, &run, keys, i, digit.shift) & digit.mask;
        digits += BATCH_KEYS;
        keys += BATCH_KEYS * form.bytes;
    }
    for (size_t i = 0; i < count; i++)
        digits[i] = digit_of(form, &run, keys, i, digit.shift) & digit.mask;
}

#define INSTANCE(name, target, bytes, coding)                                                      \
    target static void name(uint32_t *restrict digits, const struct pp_run *run, size_t first,     \
                            size_t count, struct pp_digit digit)                                   \
    {                                                                                              \
        read_digits((struct pp_key_form){bytes, coding}, digits, *run,                             \
                    run->items.keys + first * (bytes), count, digit);                              \
    }

#define CODINGS(name, target, bytes)                                                               \
    INSTANCE(name##_integer, target, bytes, PP_INTEGER)                                            \
    INSTANCE(name##_by_value, target, bytes, PP_FLOAT_BY_VALUE)                                    \
    INSTANCE(name##_total, target, bytes, PP_FLOAT_TOTAL)

#define READERS(name, target)                                                                      \
    INSTANCE(name##_1, target, 1, PP_INTEGER)                                                      \
    CODINGS(name##_2, target, 2)                                                                   \
    CODINGS(name##_4, target, 4)                                                                   \
    CODINGS(name##_8, target, 8)                                                                   \
    static pp_digit_reader *const name##_readers[][3] = {                                          \
        [1] = {name##_1},                                                                          \
        [2] = {name##_2_integer, name##_2_by_value, name##_2_total},                               \
        [4] = {name##_4_integer, name##_4_by_value, name##_4_total},                               \
        [8] = {name##_8_integer, name##_8_by_value, name##_8_total}};

READERS(portable, )
#if PP_HAS_X86_PATHS
READERS(avx2, PP_FOR_AVX2)
#endif

pp_digit_reader *pp_digit_reader_for(struct pp_key_form form, enum pp_simd simd)
{
#if PP_HAS_X86_PATHS
    if (simd >= PP_AVX2)
        return avx2_readers[form.bytes][form.coding];
#endif
    (void)simd;
    return portable_readers[form.bytes][form.coding];
}
