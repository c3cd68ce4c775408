/* Reading eight bytes from anywhere in a text. Both back ends compile this C. */
#ifndef PP_KERNELS_TEXT_WINDOW_H
#define PP_KERNELS_TEXT_WINDOW_H

#include "kernels/text/tuning.h"
#include "lib/items/floats.h"

enum { PP_WINDOW_BYTES = 8, PP_STRIDE_BYTES = PP_STRIDE_WINDOWS * PP_WINDOW_BYTES };

/* The window that begins `skew` bytes into the first of two words. */
PP_GENERIC uint64_t pp_skewed_window(const uint64_t *words, uint32_t skew)
{
    return words[0] >> 8 * skew | words[1] << 1 << (63 - 8 * skew);
}

/* The first byte is the lowest. Those past the text's end are taken from `fill`. */
PP_GENERIC uint64_t pp_text_window(const uint8_t *text, uint64_t bytes, uint64_t at, uint64_t fill)
{
#ifdef __CUDACC__
    const uint32_t skew = (uint32_t)((uintptr_t)text + at) % PP_WINDOW_BYTES;
    if (at >= skew && at - skew + 2 * PP_WINDOW_BYTES <= bytes)
        return pp_skewed_window((const uint64_t *)(text + at - skew), skew);
#pragma unroll 1
#else
    if (at + PP_WINDOW_BYTES <= bytes) {
        memcpy(&fill, text + at, sizeof fill);
        return fill;
    }
#endif
    for (unsigned i = 0; i < PP_WINDOW_BYTES && at + i < bytes; i++)
        fill = (fill & ~((uint64_t)0xff << 8 * i)) | (uint64_t)text[at + i] << 8 * i;
    return fill;
}

/* Consecutive windows, read without a branch, so all their loads are in flight at once. The text
 * must go on for a window on either side. */
PP_GENERIC void pp_text_stride(uint64_t windows[PP_STRIDE_WINDOWS], const uint8_t *first)
{
#ifdef __CUDACC__
    const uint32_t skew = (uint32_t)(uintptr_t)first % PP_WINDOW_BYTES;
#pragma unroll
    for (int i = 0; i < PP_STRIDE_WINDOWS; i++)
        windows[i] = pp_skewed_window((const uint64_t *)(first - skew) + i, skew);
#else
    memcpy(windows, first, PP_STRIDE_BYTES);
#endif
}

PP_GENERIC uint64_t pp_reverse_bytes(uint64_t word)
{
#ifdef __CUDACC__
    return (uint64_t)__byte_perm((uint32_t)word, 0, 0x0123) << 32 |
           __byte_perm((uint32_t)(word >> 32), 0, 0x0123);
#else
    return __builtin_bswap64(word);
#endif
}

#endif
