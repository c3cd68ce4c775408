// A block's candidates in shared memory, in the order of their places. The whole block calls each
// function.
#pragma once

#include "kernels/sort/top_k/candidate_bins.cuh"

namespace pp::top_k
{

// A candidate's place comes first. Its code is fetched later, from the cache, by a loop that does
// not diverge.
template <class Key>
struct Candidates {
    using C = CodeOf<Key>;

    const Coding<Key> &coding;
    const Key *const keys;
    const u32 capacity;
    C *const codes = dynamic_shared<C>();
    u32 *const places = reinterpret_cast<u32 *>(codes + capacity);
    u32 size = 0, coded = 0;
    RepeatedSums sums = {};

    // Appends the places `first` + i for each bit i, thread after thread. Returns false if some did
    // not fit. Contains a barrier.
    PP_DEVICE bool append(u32 bits, int first)
    {
        const BlockSums appended = sums(__popc(bits));
        fetch_codes();
#pragma unroll 1
        for (u32 slot = size + appended.earlier; bits && slot < capacity; bits &= bits - 1)
            places[slot++] = first + __ffs(bits) - 1;
        const bool fits = size + appended.total <= capacity;
        size = min(size + appended.total, capacity);
        return fits;
    }

    // After a barrier. A thread takes the slots that it takes in each_code(), so none is needed
    // before that.
    PP_DEVICE void fetch_codes()
    {
#pragma unroll 1
        for (u32 first = coded + ((threadIdx.x - coded) & (blockDim.x - 1)); first < size;
             first += PP_TOP_K_LOADS * blockDim.x) {
            const auto slot = [&](int i) { return first + i * blockDim.x; };
            C bits[PP_TOP_K_LOADS] = {};
            unrolled<PP_TOP_K_LOADS>([&](int i) {
                if (slot(i) < size)
                    bits[i] = bits_of(keys[places[slot(i)]]);
            });
            unrolled<PP_TOP_K_LOADS>([&](int i) {
                if (slot(i) < size)
                    codes[slot(i)] = coding.code_of(bits[i]);
            });
        }
        coded = size;
    }

    // The cut round all the candidates of the cluster. Contains barriers, and is not called again
    // before its next sync().
    PP_DEVICE Cut<C> whole_cut(Cluster cluster, u32 rank) const
    {
        __shared__ Range<C> of_warps[WARP];
        Range<C> range = Range<C>::empty();
        each_code([&](C code) { range.add({code, code}); });
        range = range.of_block(of_warps);
        if (cluster.size == 1)
            return {range.low, range.high, rank, size};

        __shared__ Cut<C> published;
        const Cut<C> of_block =
            cluster.all_gather(Cut<C>{range.low, range.high, rank, size}, published);
        range = Range<C>{of_block.low, of_block.high}.of_warp();
        return {range.low, range.high, rank, warp_sum(lane() < cluster.size ? of_block.inside : 0)};
    }

    // A radix select. It ends early if at most `slack` keys inside the cut follow the wanted one.
    // Contains barriers.
    PP_DEVICE void settle(Cut<C> &cut, Cluster cluster, u32 slack, bool kth_only) const
    {
#pragma unroll 1
        for (u32 round = 0;
             !cut.is_settled(kth_only) && (kth_only || cut.inside - cut.wanted > slack); round++)
            CandidateBins::narrow(cut, cluster, round, [&](auto body) { each_code(body); });
    }

    // Shares the quota among the blocks of the cluster. Returns how many items the earlier ones
    // take. Contains barriers.
    PP_DEVICE u32 share(Quota &quota, const Cut<C> &cut, Cluster cluster, bool kth_only)
    {
        __shared__ u32 published;
        u32 own = 0;
        each_code([&](C code) { own += u32(code < cut.low) << 16 | u32(cut.contains(code)); });
        own = cluster.all_gather(sums(own).total, published);
        own = lane() < cluster.rank ? own : 0;
        const u32 inside_before = warp_sum(own % 0x10000), taken = quota.taken_of(inside_before);
        quota = quota.after(inside_before);
        return (kth_only ? 0 : warp_sum(own >> 16)) + taken;
    }

    // Drops all but those that the cut takes. Contains barriers, and ends with one.
    PP_DEVICE void keep(const Cut<C> &cut, Quota quota, bool kth_only)
    {
        struct alignas(16) Codes {
            C at[4];
        };
        struct alignas(16) Places {
            u32 at[4];
        };
        u32 less_before = 0, inside_before = 0;
#pragma unroll 1
        for (u32 first = 4 * threadIdx.x; first - 4 * threadIdx.x < size; first += 4 * blockDim.x) {
            Codes own_codes = {};
            Places own_places = {};
            u32 less = 0, inside = 0;
            if (first < size) {
                own_codes = *reinterpret_cast<const Codes *>(codes + first);
                own_places = *reinterpret_cast<const Places *>(places + first);
                unrolled<4>([&](int i) {
                    less |= u32(own_codes.at[i] < cut.low) << i;
                    inside |= u32(cut.contains(own_codes.at[i])) << i;
                });
                const u32 existing = (1u << min(size - first, 4u)) - 1;
                less &= kth_only ? 0 : existing;
                inside &= existing;
            }

            const BlockSums counts = sums(__popc(less) << 16 | __popc(inside));
            const u32 number = inside_before + counts.earlier % 0x10000;
            const u32 taken = less | quota.taken_among(inside, number);
            u32 slot = less_before + (counts.earlier >> 16) + quota.taken_of(number);
            unrolled<4>([&](int i) {
                if (taken >> i & 1) {
                    codes[slot] = own_codes.at[i];
                    places[slot++] = own_places.at[i];
                }
            });
            less_before += counts.total >> 16;
            inside_before += counts.total % 0x10000;
        }
        size = coded = less_before + quota.taken_of(inside_before);
        __syncthreads();
    }

  private:
    template <class Body>
    PP_DEVICE void each_code(Body body) const
    {
#pragma unroll 1
        for (u32 slot = threadIdx.x; slot < size; slot += blockDim.x)
            body(codes[slot]);
    }
};

} // namespace pp::top_k
