// The vector tile loader, for kernels that stream: a thread has `Count` vectors at even distances,
// and neighbouring threads have neighbouring vectors. A thread whose vectors are aligned and inside
// the array moves each in one access, and any other thread moves single items.
//
// CUB's BlockLoad vectorises only an aligned, whole tile in the blocked arrangement, whose accesses
// do not coalesce, and it gives every narrow item a register.
#pragma once

#include "kernels/block/vector.cuh"

namespace pp
{

// Gives the first value and moves the others up, so that a rolled loop can keep them in registers.
template <class T, int Count>
PP_DEVICE T take_first(T (&values)[Count])
{
    const T first = values[0];
    unrolled<Count - 1>([&](int i) { values[i] = values[i + 1]; });
    return first;
}

// `Width` threads take a row of vectors together: a warp or the block.
template <int Width, int Count, int Items>
struct VectorTile {
    static constexpr int ROW_ITEMS = Width * Items, ITEMS = Count * ROW_ITEMS;

    // The tile starts at index `begin` of an array of `count` items. To align its vectors, a first
    // tile may start less than a vector before the array. A mirrored tile counts from the array's
    // end, though the items within each vector stay in the order of memory.
    PP_DEVICE VectorTile(int64_t begin, u64 count, bool mirrored = false)
    {
        const int64_t own = begin + threadIdx.x % Width * Items, left = count - own;
        const int skipped = own < 0 ? -int(own) : 0;
        const int end = left < REACH ? int(max(left, int64_t(skipped))) : REACH;
        first = mirrored ? left - Items : own;
        stride = mirrored ? -ROW_ITEMS : ROW_ITEMS;
        lowest = mirrored ? Items - end : skipped;
        available = end - skipped;
    }

    // The index of a vector's first item.
    PP_DEVICE int64_t position(int vector) const
    {
        return first + vector * stride;
    }

    PP_DEVICE bool has(int vector, int item) const
    {
        return u32(vector * stride + item - lowest) < available;
    }

    PP_DEVICE bool has_all() const
    {
        return available == REACH;
    }

    // Items outside the array read as `padding`. Rolled, the loop over single items keeps a module
    // small; unrolled, it is fast enough for an array whose tiles are all misaligned.
    template <Caching How = Caching::DEFAULT, bool Unrolled = false, class Bits>
    PP_DEVICE void load(Vector<Bits, Items> (&vectors)[Count], const Bits *array,
                        Code<Bits> padding = 0) const
    {
        using V = Vector<Bits, Items>;
        const Bits *own = array + first;
        if (is_vectorised(own))
            return unrolled<Count>(
                [&](int v) { vectors[v] = V::template load<How>(own + v * stride); });
        unrolled<Count>([&](int v) { vectors[v] = {}; });
#pragma unroll(Unrolled ? Count : 1)
        for (int v = 0; v < Count; v++) {
            take_first(vectors);
            vectors[Count - 1] =
                V::of([&](int i) { return has(v, i) ? (own + v * stride)[i] : Bits(padding); });
        }
    }

    template <Caching How, class Bits>
    PP_DEVICE void store(Bits *array, const Vector<Bits, Items> (&vectors)[Count]) const
    {
        Bits *own = array + first;
        if (is_vectorised(own))
            unrolled<Count>([&](int v) { vectors[v].template store<How>(own + v * stride); });
        else
            unrolled<Count>([&](int v) { store_items(own, v, vectors[v]); });
    }

    // Stores make(position) for each vector in turn. The loop is rolled, as make() may be long.
    template <class Bits, class Make>
    PP_DEVICE void generate(Bits *array, Make make) const
    {
        Bits *own = array + first;
        const bool at_once = is_vectorised(own);
#pragma unroll 1
        for (int v = 0; v < Count; v++) {
            const Vector<Bits, Items> vector = make(position(v));
            if (at_once)
                vector.template store<Caching::DEFAULT>(own + v * stride);
            else
                store_items(own, v, vector);
        }
    }

  private:
    static constexpr int REACH =
        ITEMS - ROW_ITEMS + Items; // from a thread's first item to its last

    int64_t first;
    int stride;
    int lowest;    // of the offsets from `first` that are in the array; 32 bits make has() cheap
    u32 available; // how many offsets are

    template <class Bits>
    PP_DEVICE bool is_vectorised(const Bits *own) const
    {
        return has_all() && reinterpret_cast<uintptr_t>(own) % (Items * sizeof(Bits)) == 0;
    }

    template <class Bits>
    PP_DEVICE void store_items(Bits *own, int v, const Vector<Bits, Items> &vector) const
    {
        unrolled<Items>([&](int i) {
            if (has(v, i))
                (own + v * stride)[i] = Bits(vector[i]);
        });
    }
};

} // namespace pp
