// A block's candidate buffer, in shared memory: a superset of the k least entries offered so far.
// An entry above the threshold cannot be one of them, so few ever enter. When the buffer is full, a
// radix select lowers the threshold and prunes it. The whole block calls each function.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/sort/top_k/tuning.h"
#include "lib/items/bits.h"

namespace pp::top_k
{

// No two are equal, since positions differ.
template <class C>
struct Entry {
    C code;
    u32 position;

    PP_DEVICE bool operator<=(const Entry &other) const
    {
        if constexpr (sizeof(C) == 4)
            return (u64(code) << 32 | position) <= (u64(other.code) << 32 | other.position);
        else
            return (code < other.code) | ((code == other.code) & (position <= other.position));
    }
};

// values[index], from an array that stays in registers.
template <int Count, class T>
PP_DEVICE T pick(const T *values, u32 index)
{
    if constexpr (Count == 1) {
        return values[0];
    } else {
        const T lower = pick<Count / 2>(values, index);
        const T upper = pick<Count / 2>(values + Count / 2, index);
        return index & Count / 2 ? upper : lower;
    }
}

// The radix select's histogram, which finds the bin that holds a rank. All zeros between uses.
struct Histogram {
    static constexpr u32 BITS = 8;
    static constexpr int LANE_BINS = (1 << BITS) / WARP;

    struct Found {
        u32 bin, below, inside;
    };

    alignas(16) u32 counts[1 << BITS];
    Found found;

    PP_DEVICE void clear_from_one_warp()
    {
        unrolled<LANE_BINS>([&](int i) { counts[lane() * LANE_BINS + i] = 0; });
    }

    // `rank` counts from 1. Begins and ends with a barrier.
    PP_DEVICE Found find(u32 rank)
    {
        __syncthreads();
        if (warp() == 0) {
            u32 mine[LANE_BINS], sum = 0;
            unrolled<LANE_BINS>([&](int i) { sum += mine[i] = counts[lane() * LANE_BINS + i]; });
            clear_from_one_warp();
            u32 below = warp_inclusive_sum(sum) - sum;
            unrolled<LANE_BINS>([&](int i) {
                if (below < rank && rank <= below + mine[i])
                    found = {lane() * LANE_BINS + i, below, mine[i]};
                below += mine[i];
            });
        }
        __syncthreads();
        return found;
    }
};

template <class C>
class CandidateBuffer
{
  public:
    struct Shared {
        Histogram histogram;
        C parts[WARP];
        u32 size; // passes the capacity when entries are turned away
    };

    PP_DEVICE CandidateBuffer(Shared &shared, u32 k, u32 capacity, u32 last_position)
        : shared(shared), k(k), capacity(capacity), last_position(last_position)
    {
        if (warp() == 0)
            shared.histogram.clear_from_one_warp();
        if (threadIdx.x == 0)
            shared.size = 0;
        __syncthreads();
    }

    PP_DEVICE bool admits(Entry<C> entry) const
    {
        return entry <= threshold;
    }

    // Offers each code i whose bit is set in `pending`, at position first + offset_of(i). Usually
    // that takes one barrier.
    template <int Items, class OffsetOf>
    PP_DEVICE void offer(const C (&offered)[Items], u32 pending, u32 first, OffsetOf offset_of)
    {
        for (;;) {
            forget_derived(first);
            u32 admitted = 0;
            unrolled<Items>([&](int i) {
                if (admits({offered[i], first + offset_of(i)}))
                    admitted |= 1u << i;
            });
            for (pending &= admitted; pending; pending &= pending - 1) {
                const u32 i = __ffs(pending) - 1;
                if (!append({pick<Items>(offered, i), first + offset_of(i)}))
                    break;
            }
            if (!__syncthreads_or(pending))
                return;
            prune(capacity, k + k / PP_TOP_K_SLACK_DIVISOR + 2);
        }
    }

    // Puts the least k first, in order. Returns how many are in order; fewer if no more came.
    PP_DEVICE u32 finish()
    {
        const u32 network_size = max(1u << pp_bit_length(k - 1), WARP / 2);
        if (shared.size > network_size)
            prune(shared.size, network_size);
        const u32 size = shared.size;
        sort(size);
        return size;
    }

    PP_DEVICE Entry<C> operator[](u32 slot) const
    {
        return {codes()[slot], positions()[slot]};
    }

  private:
    Shared &shared;
    const u32 k, capacity, last_position;
    Entry<C> threshold = {~C(0), ~0u};

    // The fewest and the most entries that the select may still keep from the current range.
    struct Quota {
        u32 least, most;
        bool met;
    };

    PP_DEVICE C *codes() const
    {
        return dynamic_shared<C>();
    }

    PP_DEVICE u32 *positions() const
    {
        return reinterpret_cast<u32 *>(codes() + capacity);
    }

    PP_DEVICE void put(u32 slot, Entry<C> entry)
    {
        codes()[slot] = entry.code;
        positions()[slot] = entry.position;
    }

    PP_DEVICE bool append(Entry<C> entry)
    {
        const u32 slot = atomicAdd(&shared.size, 1u);
        if (slot < capacity)
            put(slot, entry);
        return slot < capacity;
    }

    // Radix select: narrows the range from `low` to `low + span`, a digit at a time, until keeping
    // all values up to its end meets the quota, or it holds one value. Returns that end.
    template <class Value, class Counts>
    PP_DEVICE Value select(const Value *values, u32 size, Value low, Value span, Quota &quota,
                           Counts counts)
    {
        for (quota.met = false; span > 0 && !quota.met;) {
            const u32 shift = pp_bit_length(Value(span >> Histogram::BITS));
#pragma unroll PP_TOP_K_SELECT_UNROLL
            for (u32 slot = threadIdx.x; slot < size; slot += blockDim.x) {
                const Value offset = values[slot] - low;
                if (offset <= span && counts(slot))
                    atomicAdd(&shared.histogram.counts[offset >> shift], 1u);
            }
            const Histogram::Found found = shared.histogram.find(quota.least);
            low += Value(found.bin) << shift;
            span = (Value(1) << shift) - 1;
            quota = {quota.least - found.below, quota.most - found.below,
                     found.below + found.inside <= quota.most};
        }
        return low + span;
    }

    // A mask from the highest bit in which any two codes differ down to bit 0.
    PP_DEVICE C varying_bits(u32 size)
    {
        C differences = 0;
#pragma unroll PP_TOP_K_SELECT_UNROLL
        for (u32 slot = threadIdx.x; slot < size; slot += blockDim.x)
            differences |= codes()[slot] ^ codes()[0];
        differences = block_or(differences, shared.parts);
        return differences ? ~C(0) >> (8 * sizeof(C) - pp_bit_length(differences)) : 0;
    }

    // Compacts in place, which is safe as a round writes only slots that have already been read.
    PP_DEVICE void drop_above_threshold(u32 size)
    {
        if (threadIdx.x == 0)
            shared.size = 0;
#pragma unroll 1
        for (u32 first = 0; first < size; first += blockDim.x) {
            const u32 slot = first + threadIdx.x;
            const Entry<C> entry = slot < size ? (*this)[slot] : threshold;
            __syncthreads();
            if (slot < size && admits(entry))
                put(atomicAdd(&shared.size, 1u), entry);
        }
        __syncthreads();
    }

    // Keeps from k to `most` of the `size` entries, which are more than that.
    PP_DEVICE void prune(u32 size, u32 most)
    {
        Quota quota = {k, most, false};
        const C span = varying_bits(size);
        threshold = {
            select(codes(), size, C(codes()[0] & ~span), span, quota, [](u32) { return true; }),
            ~0u};
        if (!quota.met)
            threshold.position = select(positions(), size, 0u, last_position, quota,
                                        [&](u32 slot) { return codes()[slot] == threshold.code; });
        drop_above_threshold(size);
    }

    // A bitonic sort whose every exchange is ascending, so that any size works without padding.
    PP_DEVICE void sort(u32 size)
    {
#pragma unroll 1
        for (u32 run = 1; run < size; run *= 2) {
#pragma unroll 1
            for (u32 distance = run; distance > 0; distance /= 2) {
                // Up to this distance, each warp stays on slots of its own.
                if (run > WARP && distance >= WARP)
                    __syncthreads();
                else
                    __syncwarp();
                order_pairs(size, distance, distance == run ? 2 * run - 1 : distance);
            }
        }
        __syncthreads();
    }

    PP_DEVICE void order_pairs(u32 size, u32 distance, u32 partner_bits)
    {
#pragma unroll 1
        for (u32 pair = threadIdx.x; pair < size; pair += blockDim.x) {
            const u32 lower = 2 * pair - (pair & (distance - 1));
            const u32 upper = lower ^ partner_bits;
            if (upper >= size)
                continue;
            const Entry<C> first = (*this)[lower], second = (*this)[upper];
            if (second <= first) {
                put(lower, second);
                put(upper, first);
            }
        }
    }
};

} // namespace pp::top_k
