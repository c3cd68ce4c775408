// Fill with items of any width and alignment, in aligned 16-byte stores.
//
// The output is cut into rows that are whole numbers of items and of cache lines, so the vectors of
// a column all have the same bytes. A thread puts its vector together once, and stores it in each
// row of a band.
#pragma once

#include "kernels/elementwise/compute.cuh"

namespace pp::elementwise
{

// From the whole block. Lanes would take turns to read different bytes of a kernel's arguments.
PP_DEVICE const u8 *stage_piece(const pp_fill_arguments &arguments)
{
    __shared__ uint4 piece[PP_FILL_PIECE_BYTES / PP_VECTOR_BYTES];
    for (u32 i = threadIdx.x; i * PP_VECTOR_BYTES < arguments.item_bytes; i += THREADS)
        piece[i] = reinterpret_cast<const uint4 *>(arguments.piece)[i];
    __syncthreads();
    return reinterpret_cast<const u8 *>(piece);
}

// The bytes of the item over and over, from byte `at` on.
PP_DEVICE Vector<u8> repeat_item(const u8 *item, u32 item_bytes, u32 at)
{
    return Vector<u8>::of([&](int) {
        const u8 byte = item[at];
        at = at + 1 == item_bytes ? 0 : at + 1;
        return byte;
    });
}

__global__ void __launch_bounds__(THREADS)
    fill_bytes(const __grid_constant__ pp_fill_arguments arguments)
{
    const u32 item_bytes = arguments.item_bytes;
    const u64 count = resolve(arguments.count);
    if (count <= arguments.copies_first)
        return;
    const u8 *item = arguments.copies_first ? arguments.out - item_bytes : stage_piece(arguments);

    // Positions count from `out`, so the first few are negative.
    const int64_t end = (count - arguments.copies_first) * item_bytes;
    const int64_t row_bytes = arguments.row_vectors * PP_VECTOR_BYTES;
    const u64 band = grid_thread() / arguments.row_vectors;
    const int64_t column = (grid_thread() - band * arguments.row_vectors) * PP_VECTOR_BYTES -
                           reinterpret_cast<uintptr_t>(arguments.out) % PP_FILL_LINE_BYTES;
    const Vector<u8> vector = repeat_item(item, item_bytes, u64(row_bytes + column) % item_bytes);

    int64_t at = band * PP_FILL_THREAD_ROWS * row_bytes + column;
#pragma unroll 1
    for (int row = 0; row < PP_FILL_THREAD_ROWS && at < end; row++, at += row_bytes) {
        if (at >= 0 && at + PP_VECTOR_BYTES <= end)
            vector.store<Caching::DEFAULT>(arguments.out + at);
        else
            unrolled<PP_VECTOR_BYTES>([&](int i) {
                if (u64(at + i) < u64(end))
                    arguments.out[at + i] = u8(vector[i]);
            });
    }
}

} // namespace pp::elementwise
