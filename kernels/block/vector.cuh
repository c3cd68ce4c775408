// A group: 16 bytes of items in registers, kept packed so that narrow ones take no more of them.
#pragma once

#include "kernels/block/order.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/scan/bracketing.h"

namespace pp::scan
{

template <class Bits>
struct Group {
    static constexpr int ITEMS = PP_SCAN_GROUP_BYTES / sizeof(Bits);
    u32 words[4];

    PP_DEVICE Code<Bits> get(int i) const
    {
        if constexpr (sizeof(Bits) == 8)
            return u64(words[2 * i + 1]) << 32 | words[2 * i];
        else if constexpr (sizeof(Bits) == 4)
            return words[i];
        else if constexpr (sizeof(Bits) == 2)
            return half_of(words[i / 2], i % 2);
        else
            return byte_of(words[i / 4], i % 4);
    }

    // Drops any bits above the item's width.
    PP_DEVICE void set(int i, Code<Bits> bits)
    {
        if constexpr (sizeof(Bits) == 8) {
            words[2 * i] = u32(bits);
            words[2 * i + 1] = u32(bits >> 32);
        } else if constexpr (sizeof(Bits) == 4) {
            words[i] = bits;
        } else if constexpr (sizeof(Bits) == 2) {
            words[i / 2] = __byte_perm(words[i / 2], bits, i % 2 ? 0x5410 : 0x3254);
        } else {
            words[i / 4] = with_byte(words[i / 4], i % 4, bits);
        }
    }

    // This and the next take no branch: one instruction a word either way, and no copies of words.
    PP_DEVICE void reverse_if(bool reverse)
    {
        constexpr u32 REVERSED = sizeof(Bits) >= 4 ? 0x7654 : sizeof(Bits) == 2 ? 0x5476 : 0x4567;
        const Group old = *this;
        unrolled<4>([&](int i) {
            const u32 opposite = old.words[sizeof(Bits) == 8 ? i ^ 2 : 3 - i];
            words[i] = __byte_perm(old.words[i], opposite, reverse ? REVERSED : 0x3210);
        });
    }

    // Moves the items up by one, dropping the last.
    PP_DEVICE void prepend_if(bool prepend, Code<Bits> first)
    {
        if constexpr (sizeof(Bits) == 8) {
            set(1, prepend ? get(0) : get(1));
            set(0, prepend ? first : get(0));
        } else {
            constexpr u32 WIDTH = 8 * sizeof(Bits);
            unrolled<4>([&](int down) {
                const int i = 3 - down;
                const u32 below = i ? words[i - 1] : first << (32 - WIDTH);
                words[i] = __funnelshift_lc(below, words[i], prepend ? WIDTH : 0);
            });
        }
    }
};

} // namespace pp::scan
