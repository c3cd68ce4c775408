// A multisplit sorts its bucket numbers by their low bits alone, so the sort itself would not
// notice one out of range. The histogram phase checks them while it has them in registers.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

template <class I>
PP_DEVICE bool checks_numbers(const Arguments &arguments)
{
    return sizeof(typename I::Key) == 4 && arguments.checks_numbers;
}

// For the keys that a thread loaded from the input, from `begin` on. Missing ones are 0.
template <class C, int Count>
PP_DEVICE void check_loaded_numbers(const C (&numbers)[Count], const WarpStriped<Count> &layout,
                                    const Arguments &arguments, u64 begin)
{
    int wrong = -1;
    unrolled<Count>([&](int i) { wrong = numbers[i] > arguments.greatest_number ? i : wrong; });
    if (wrong >= 0)
        pp_note_fault(arguments.faults, PP_FAULT_BUCKET, begin + layout.first + wrong * WARP);
}

// An array that fits in shared memory has no histogram phase, so its one block checks it here.
PP_DEVICE void check_uncounted_numbers(const Arguments &arguments)
{
    const u64 count = resolve(arguments.count);
    if (blockIdx.x > 0 || count > arguments.bucket_keys)
        return;
    const u32 *numbers = static_cast<const u32 *>(arguments.keys[PP_SORT_INPUT].first);
    int wrong = -1;
#pragma unroll PP_SORT_NUMBER_LOADS
    for (u32 at = threadIdx.x; at < u32(count); at += blockDim.x)
        wrong = numbers[at] > arguments.greatest_number ? int(at) : wrong;
    if (wrong >= 0)
        pp_note_fault(arguments.faults, PP_FAULT_BUCKET, wrong);
}

} // namespace pp::sort
