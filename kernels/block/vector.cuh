// A vector: neighbouring items that a thread moves in one access, of up to 16 bytes. They stay
// packed in registers, so that narrow items take no more of them than wide ones.
#pragma once

#include "kernels/block/order.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/block/units.h"

namespace pp
{

template <class Bits>
constexpr int VECTOR_ITEMS = PP_VECTOR_BYTES / sizeof(Bits);

enum class Caching {
    DEFAULT,
    STREAMING, // the lines are the first to be evicted
    READ_ONLY  // the kernel never writes them
};

template <class Bits, int Items = VECTOR_ITEMS<Bits>>
struct Vector {
    static constexpr int ITEMS = Items, BYTES = Items * sizeof(Bits), WORDS = (BYTES + 3) / 4;
    // What the vector is in memory.
    using Unit = std::conditional_t<
        BYTES == 16, uint4,
        std::conditional_t<BYTES == 8, u64, std::conditional_t<BYTES == 4, u32, u16>>>;

    u32 words[WORDS];

    template <class ItemAt>
    PP_DEVICE static Vector of(ItemAt item_at)
    {
        Vector vector = {};
        unrolled<Items>([&](int i) { vector.set(i, item_at(i)); });
        return vector;
    }

    PP_DEVICE static Vector unpack(Unit unit)
    {
        if constexpr (BYTES == 16)
            return {{unit.x, unit.y, unit.z, unit.w}};
        else if constexpr (BYTES == 8)
            return {{u32(unit), u32(unit >> 32)}};
        else
            return {{unit}};
    }

    PP_DEVICE Unit pack() const
    {
        if constexpr (BYTES == 16)
            return {words[0], words[1], words[2], words[3]};
        else if constexpr (BYTES == 8)
            return u64(words[1]) << 32 | words[0];
        else
            return Unit(words[0]);
    }

    template <Caching How>
    PP_DEVICE static Vector load(const Bits *aligned)
    {
        const Unit *unit = reinterpret_cast<const Unit *>(aligned);
        return unpack(How == Caching::STREAMING   ? __ldcs(unit)
                      : How == Caching::READ_ONLY ? __ldg(unit)
                                                  : Unit(*unit));
    }

    // The compiler would split a plain store, to share a part with a path that stores single items.
    template <Caching How>
    PP_DEVICE void store(Bits *aligned) const
    {
        if constexpr (How == Caching::STREAMING)
            __stcs(reinterpret_cast<Unit *>(aligned), pack());
        else
            __stwb(reinterpret_cast<Unit *>(aligned), pack());
    }

    PP_DEVICE Code<Bits> operator[](int i) const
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
        static_assert(WORDS == 4);
        constexpr u32 REVERSED = sizeof(Bits) >= 4 ? 0x7654 : sizeof(Bits) == 2 ? 0x5476 : 0x4567;
        const Vector old = *this;
        unrolled<WORDS>([&](int i) {
            const u32 opposite = old.words[sizeof(Bits) == 8 ? i ^ 2 : 3 - i];
            words[i] = __byte_perm(old.words[i], opposite, reverse ? REVERSED : 0x3210);
        });
    }

    // Moves the items up by one, dropping the last, and puts `first` before them.
    PP_DEVICE void prepend_if(bool prepend, Code<Bits> first)
    {
        static_assert(WORDS == 4);
        if constexpr (sizeof(Bits) == 8) {
            set(1, prepend ? (*this)[0] : (*this)[1]);
            set(0, prepend ? first : (*this)[0]);
        } else {
            constexpr u32 WIDTH = 8 * sizeof(Bits);
            unrolled<WORDS>([&](int down) {
                const int i = WORDS - 1 - down;
                const u32 below = i ? words[i - 1] : first << (32 - WIDTH);
                words[i] = __funnelshift_lc(below, words[i], prepend ? WIDTH : 0);
            });
        }
    }
};

} // namespace pp
