/* A loop for each of a formula's operations. A file that includes this defines SIMD_TARGET, and
 * SIMD_LOOPS as the name of their table. */
#include "lib/map/host.h"

#if defined(__clang__) && defined(__OPTIMIZE__)
#pragma clang diagnostic ignored "-Wpass-failed" /* some operations have no vector form */
#define EACH_ITEM(k) _Pragma("clang loop vectorize(assume_safety)") ALL_ITEMS(k)
#elif defined(__clang__)
#define EACH_ITEM(k) ALL_ITEMS(k)
#else
#define EACH_ITEM(k) _Pragma("GCC ivdep") _Pragma("GCC unroll 2") ALL_ITEMS(k)
#endif
#define ALL_ITEMS(k) for (size_t k = 0; (k) < PP_MAP_TILE_ITEMS; (k)++)

#define ITEM(T, array) (pp_map_word_##T) pp_load(array, k, PP_MAP_BYTES_##T)
#define LOOP(name, R, A, b_item, C)                                                                \
    EACH_ITEM(k)                                                                                   \
    pp_store(result, k, PP_MAP_BYTES_##R, pp_map_##name(ITEM(A, a), b_item, ITEM(C, c)))

#define UNROLLED(name, R, A, B, C, expression)                                                     \
    case PP_MAP_##name:                                                                            \
        if (PP_MAP_BYTES_##B != 0 && b) {                                                          \
            LOOP(name, R, A, ITEM(B, b), C);                                                       \
        } else {                                                                                   \
            LOOP(name, R, A, (pp_map_word_##B)immediate, C);                                       \
        }                                                                                          \
        break;
#define ROLLED(name, R, A, B, C, expression)                                                       \
    case PP_MAP_##name:                                                                            \
        LOOP(name, R, A, ITEM(B, b), C);                                                           \
        break;

SIMD_TARGET static void compute(enum pp_map_op op, const struct pp_map_operands *operands)
{
    void *result = operands->result;
    const void *a = operands->a, *b = operands->b, *c = operands->c;
    const uint64_t immediate = operands->immediate;
    switch (op) {
        PP_MAP_UNROLLED_OPERATIONS(UNROLLED)
        PP_MAP_ROLLED_OPERATIONS(ROLLED)
    case PP_MAP_UNPACK_8:
        EACH_ITEM(k) pp_store(result, k, 4, pp_load(a, k, 1));
        break;
    default:
        EACH_ITEM(k) pp_store(result, k, 4, pp_load(a, k, 2));
    }
}

SIMD_TARGET static void pack(void *items, const void *words, size_t item_bytes)
{
    if (item_bytes == 1) {
        EACH_ITEM(k) pp_store(items, k, 1, pp_load(words, k, 4));
    } else {
        EACH_ITEM(k) pp_store(items, k, 2, pp_load(words, k, 4));
    }
}

const struct pp_map_loops SIMD_LOOPS = {compute, pack};
