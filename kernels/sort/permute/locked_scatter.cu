// A scatter with hashed locks, for items of several stores whose indices may repeat. A block tries
// to lock the targets of a batch, copies those that it got, and unlocks them. It never waits while
// it holds a lock, so there is no deadlock. Besides its bytes and its index, an item costs a load
// and two atomics on a table that stays in the L2 cache.
#include "kernels/sort/permute/locked_scatter.h"

#include "kernels/block/units.cuh"
#include "lib/items/hashes.h"
#include "lib/items/indices.h"

namespace pp::locked_scatter
{

constexpr u32 THREADS = PP_PERMUTE_THREADS;
constexpr int UNITS = PP_PERMUTE_THREAD_UNITS;

// A lock holds the address of the item being written, or 0. Every launch leaves its locks at 0 and
// addresses are unique, so all plans and streams share one table, and a plan needs no workspace.
static __device__ u64 locks[1 << PP_SCATTER_LOCK_BITS];

enum class Claim {
    won,
    needless, // there is no target, or another source is being written there
    busy      // another target has the lock
};

struct Batch {
    char *to[THREADS]; // null unless the thread won its claim
    const char *from[THREADS];
};

PP_DEVICE u64 *lock_of(const char *target)
{
    return &locks[u64(target) * PP_GOLDEN_64 >> (64 - PP_SCATTER_LOCK_BITS)];
}

// Test and test-and-set: the load spares a much-repeated index its atomics, which would be
// serialised. The fence orders the block's stores after those of the lock's last holder.
PP_DEVICE Claim try_lock(const char *target)
{
    u64 *lock = lock_of(target);
    u64 holder = *static_cast<volatile u64 *>(lock);
    if (holder == 0)
        holder = atomicCAS(lock, 0, u64(target));
    if (holder != 0)
        return holder == u64(target) ? Claim::needless : Claim::busy;
    __threadfence();
    return Claim::won;
}

// After a barrier, so the fence covers the stores of the whole block.
PP_DEVICE void unlock(const char *target)
{
    __threadfence();
    atomicExch(lock_of(target), 0);
}

PP_DEVICE char *target_of(const pp_locked_scatter_arguments &arguments, u64 position)
{
    const u64 index = pp_index_at(arguments.indices, arguments.index_bytes, position);
    return index < arguments.out_count ? arguments.out + index * arguments.item_bytes : nullptr;
}

PP_DEVICE void copy_batch(const Batch &batch, const pp_locked_scatter_arguments &arguments)
{
    const pp_units units = arguments.units;
    for (UnitCursor<u32> cursor(units, threadIdx.x); cursor.item < arguments.batch_items;) {
        UnitMove moves[UNITS] = {};
        unrolled<UNITS>([&](int i) {
            const u32 byte = cursor.unit * units.bytes;
            if (cursor.item < arguments.batch_items && batch.to[cursor.item])
                moves[i] = {batch.to[cursor.item] + byte, batch.from[cursor.item] + byte, true};
            cursor.advance(units);
        });
        move_units(moves, units.bytes);
    }
}

// A thread whose lock was busy brings the same item to the next batch; the others go on.
__global__ void __launch_bounds__(THREADS) scatter(const pp_locked_scatter_arguments arguments)
{
    __shared__ Batch batch;
    const u64 count = resolve(arguments.count);
    u64 position = threadIdx.x < arguments.batch_items
                       ? u64(blockIdx.x) * arguments.batch_items + threadIdx.x
                       : count;
    while (__syncthreads_or(position < count)) {
        char *target = position < count ? target_of(arguments, position) : nullptr;
        const Claim claim = target ? try_lock(target) : Claim::needless;
        batch.to[threadIdx.x] = claim == Claim::won ? target : nullptr;
        batch.from[threadIdx.x] = arguments.in + position * arguments.item_bytes;
        __syncthreads();

        copy_batch(batch, arguments);
        __syncthreads();

        if (claim == Claim::won)
            unlock(target);
        if (claim != Claim::busy)
            position += u64(gridDim.x) * arguments.batch_items;
    }
}

} // namespace pp::locked_scatter

const void *pp_locked_scatter_kernel(void)
{
    return pp::address_of(pp::locked_scatter::scatter);
}
