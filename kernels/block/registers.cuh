// Fitting more items into a thread's registers.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

// Makes the compiler recompute what it derived from `value`, instead of holding that in registers.
PP_DEVICE void forget_derived(u32 &value)
{
    asm volatile("" : "+r"(value));
}

PP_DEVICE void forget_derived(u64 &value)
{
    asm volatile("" : "+l"(value));
}

template <class T>
PP_DEVICE void forget_derived(T *&pointer)
{
    asm volatile("" : "+l"(pointer));
}

template <class T, int Count>
PP_DEVICE void forget_derived(T (&values)[Count])
{
    unrolled<Count>([&](int i) { forget_derived(values[i]); });
}

PP_DEVICE u32 half_of(u32 word, int index)
{
    return __byte_perm(word, 0, index ? 0x4432 : 0x4410);
}

PP_DEVICE u32 byte_of(u32 word, int index)
{
    return __byte_perm(word, 0, 0x4440 + index);
}

// Takes the lowest byte of `byte`.
PP_DEVICE u32 with_byte(u32 word, int index, u32 byte)
{
    return __byte_perm(word, byte, (0x3210 & ~(0xF << 4 * index)) | 4 << 4 * index);
}

} // namespace pp
