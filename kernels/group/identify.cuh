// Finds the groups of each bucket, in a hash table on chip. It labels each record with its group's
// id within the bucket, and marks the groups' first rows.
//
// Records that find the table full, or their word taken by another wide key, wait for another
// *round* with an empty table. All records of a group wait, or none.
#pragma once

#include "kernels/group/partition.cuh"

namespace pp::group
{

// The buckets after the last level.
template <class Word>
struct Buckets {
    static constexpr Word LONE = ~Word(0);

    const Arguments &arguments;
    const bool was_split = arguments.state->second_bits > 0;
    const u32 bits = arguments.state->first_bits + arguments.state->second_bits;

    PP_DEVICE const pp_group_records &records() const
    {
        return arguments.buckets.records[was_split];
    }

    PP_DEVICE Word begin(u32 bucket) const
    {
        return Word(bucket_begin(arguments.buckets, bucket, bits));
    }

    // One for each record, in the other level's space.
    PP_DEVICE u32 *labels() const
    {
        return known_global(static_cast<u32 *>(arguments.buckets.records[!was_split].heads));
    }

    // From a bucket's begin on: each group's first row, or LONE if it has no other.
    PP_DEVICE Word *leaders() const
    {
        return known_global(static_cast<Word *>(arguments.buckets.records[!was_split].heads)) +
               arguments.count.limit;
    }
};

template <class Word>
struct Round {
    static constexpr int DEPTH = PP_GROUP_CHUNK_WORD_BYTES / sizeof(Word);
    static constexpr u32 CHUNK = DEPTH * THREADS;

    const Buckets<Word> &buckets;
    const u32 bucket;
    const Word begin, end;
    const u32 earlier_groups; // of earlier rounds
    u32 &claims;              // in shared memory
    const Arguments &arguments = buckets.arguments;
    const bool marks_repeats = arguments.state->marks_repeats;
    const u32 capacity = arguments.buckets.capacity;
    const u32 slots = u32(min(u64(arguments.buckets.slots), 4 * u64(end - begin)));
    const Word vacant = ~(Word(bucket) << (BITS<Word> - buckets.bits)); // a word of another bucket

    // Shared memory: a word and an id for each slot, a row and a flag for each id. A record that
    // must wait gets one more slot or id, `slots` or `capacity`. So its label is above the round's.
    Word *const words = dynamic_shared<Word>();
    u8 *const is_repeated = reinterpret_cast<u8 *>(words + arguments.buckets.slots);
    Word *const firsts = reinterpret_cast<Word *>(is_repeated + capacity);
    u16 *const ids = reinterpret_cast<u16 *>(firsts + capacity);

    // Quadratic probing.
    PP_DEVICE u32 next_slot(u32 slot, u32 step) const
    {
        return min(slot + step, slot + step - slots);
    }

    // Leaves the row's bit in `pending` if the slot is another word's.
    PP_DEVICE void probe(u32 slot, Word word, u32 bit, u32 &pending, u32 &claimed) const
    {
        Word found = pending & bit ? words[slot] : word;
        if (found == vacant)
            found = atomicCAS(words + slot, vacant, word);
        claimed |= found == vacant ? bit : 0;
        pending &= found == vacant || found == word ? ~bit : ~0u;
    }

    // Returns the rows that claimed their slots. All rows take the first probes in step. Few are
    // left then, and each lane takes its own in turn, so that the warp seldom waits for one lane.
    PP_DEVICE u32 find_slots(u32 (&found)[DEPTH], const Word (&own_words)[DEPTH], u32 pending) const
    {
        constexpr u32 IN_STEP = 2;
        u32 claimed = 0;
        unrolled<DEPTH>([&](int i) {
            found[i] = __umulhi(u32(own_words[i]) * PP_GOLDEN_PRIME_32, slots);
            probe(found[i], own_words[i], 1u << i, pending, claimed);
        });
        if (__any_sync(ALL_LANES, pending))
            unrolled<DEPTH>([&](int i) {
                found[i] = pending >> i & 1 ? next_slot(found[i], 1) : found[i];
                probe(found[i], own_words[i], 1u << i, pending, claimed);
            });
        while (__any_sync(ALL_LANES, pending)) {
            const u32 bit = pending & -pending, last_step = min(slots, u32(PP_GROUP_BUCKET_PROBES));
            const Word word = pick(own_words, __ffs(bit) - 1);
            u32 slot = pick(found, __ffs(bit) - 1);
#pragma unroll 1
            for (u32 step = IN_STEP; pending & bit && step < last_step; step++)
                probe(slot = next_slot(slot, step), word, bit, pending, claimed);
            put(found, __ffs(bit) - 1, pending & bit ? slots : slot);
            pending &= ~bit;
        }
        return claimed;
    }

    PP_DEVICE void give_ids(const u32 (&found)[DEPTH], const Word (&rows)[DEPTH], u32 claimed) const
    {
        if (!__any_sync(ALL_LANES, claimed))
            return;
        const u32 inclusive = warp_inclusive_sum(u32(__popc(claimed)));
        const u32 base = lane() == WARP - 1 ? atomicAdd(&claims, inclusive) : 0;
        u32 next = from_lane(base, WARP - 1) + inclusive - __popc(claimed);
        for_rows<DEPTH>(claimed, [&](int i) {
            const u32 id = min(next++, capacity);
            ids[found[i]] = u16(id);
            if (id < capacity)
                firsts[id] = rows[i];
        });
    }

    // Returns the rows that cannot join the groups that their words have.
    PP_DEVICE u32 find_strangers(const u32 (&own_ids)[DEPTH], const Word (&rows)[DEPTH],
                                 u32 joining) const
    {
        u32 strangers = 0;
        unrolled<DEPTH>([&](int i) { strangers |= own_ids[i] == capacity ? 1u << i : 0; });
        if (sizeof(Word) == 8 && arguments.data.keys.is_wide)
            for_each_row(joining & ~strangers, [&](int i) {
                const Word member = static_cast<volatile Word &>(firsts[pick(own_ids, i)]);
                strangers |= u32(!pp_same_keys(&arguments.data.keys, pick(rows, i), member)) << i;
            });
        return strangers;
    }

    // Of two rows of a group, the later is a repeat.
    PP_DEVICE void join(const u32 (&own_ids)[DEPTH], const Word (&rows)[DEPTH], u32 joining) const
    {
        Word others[DEPTH];
        bool any_earlier = false;
        unrolled<DEPTH>([&](int i) {
            others[i] = joining >> i & 1 ? firsts[own_ids[i]] : 0;
            any_earlier |= rows[i] < others[i];
        });
        for_rows<DEPTH>(joining, [&](int i) { is_repeated[own_ids[i]] = true; });
        if (any_earlier)
            unrolled<DEPTH>([&](int i) {
                if (rows[i] < others[i])
                    others[i] = atomicMin(firsts + own_ids[i], rows[i]);
            });
        if (marks_repeats)
            for_rows<DEPTH>(joining, [&](int i) {
                pp_toggle_mark(arguments.table.marks, max(others[i], rows[i]));
            });
    }

    // From the whole block. Returns whether any of the thread's records wait.
    PP_DEVICE bool take_chunk(u64 chunk) const
    {
        const u64 first = chunk + uniform_warp() * DEPTH * WARP;
        u32 *labels = buckets.labels() + first + lane();
        u32 mask = strip_mask(first, end, DEPTH), claimed = 0, found[DEPTH] = {};
        if (earlier_groups)
            for_each_row(mask, [&](int i) { mask ^= u32(labels[i * WARP] < earlier_groups) << i; });
        Head<Word> heads[DEPTH];
        Word own_words[DEPTH], rows[DEPTH];
        load_as<Head<Word>>(heads, buckets.records().heads, mask, InStrip{first});
        prefetch_after(chunk);
        unrolled<DEPTH>([&](int i) { own_words[i] = heads[i].word, rows[i] = heads[i].row; });
        if (first < end) {
            claimed = find_slots(found, own_words, mask);
            give_ids(found, rows, claimed);
        }
        __syncthreads();
        if (!mask)
            return false;

        u32 own_ids[DEPTH];
        unrolled<DEPTH>([&](int i) { own_ids[i] = mask >> i & 1 ? ids[found[i]] : 0; });
        const u32 strangers = find_strangers(own_ids, rows, mask & ~claimed);
        if (const u32 joining = mask & ~claimed & ~strangers)
            join(own_ids, rows, joining);
        for_rows<DEPTH>(mask, [&](int i) { labels[i * WARP] = earlier_groups + own_ids[i]; });
        for_each_row(strangers, [&](int i) { labels[i * WARP] = earlier_groups + capacity; });
        return strangers;
    }

    // After a bucket's last chunk comes the block's next bucket.
    PP_DEVICE void prefetch_after(u64 chunk) const
    {
        u64 next = chunk + CHUNK, its_end = end;
        if (next >= end && bucket + gridDim.x < 1u << buckets.bits)
            next = buckets.begin(bucket + gridDim.x),
            its_end = buckets.begin(bucket + gridDim.x + 1);
        prefetch_rows(buckets.records().heads, sizeof(Head<Word>), next, its_end, CHUNK);
    }

    // Returns the groups that it found, and sets whether any records wait.
    PP_DEVICE u32 run(bool &any_wait) const
    {
        __syncthreads();
        fill(words, slots, vacant);
        fill(is_repeated, u32(min(Word(capacity), end - begin)), u8(false));
        if (threadIdx.x == 0)
            claims = 0, ids[slots] = u16(capacity);
        __syncthreads();
        bool waits = false;
        for (u64 chunk = begin; chunk < end; chunk += CHUNK)
            waits |= take_chunk(chunk);
        any_wait = __syncthreads_or(waits);

        const u32 groups = min(claims, capacity);
        if (marks_repeats && groups == end - begin)
            return groups;
        for (u32 id = threadIdx.x; id < groups; id += THREADS) {
            buckets.leaders()[begin + earlier_groups + id] =
                is_repeated[id] ? firsts[id] : buckets.LONE;
            if (!marks_repeats)
                pp_toggle_mark(arguments.table.marks, firsts[id]);
        }
        return groups;
    }
};

template <class Word>
__global__ void __launch_bounds__(THREADS) identify(const __grid_constant__ Arguments arguments)
{
    __shared__ u32 claims;
    begin_kernel();
    pp_group_state &state = *arguments.state;
    if (!state.cold_rows)
        return;
    const Buckets<Word> buckets{arguments};
    for (u32 bucket = blockIdx.x; bucket < 1u << buckets.bits; bucket += gridDim.x) {
        const Word begin = buckets.begin(bucket), end = buckets.begin(bucket + 1);
        u32 groups = 0;
        for (bool any_wait = begin < end; any_wait;) {
            const u32 found =
                Round<Word>{buckets, bucket, begin, end, groups, claims}.run(any_wait);
            groups += found;
            // Far more groups than were planned for would take many rounds, all in vain.
            if (any_wait &&
                __syncthreads_or(threadIdx.x == 0 && atomicAdd(&state.cold_groups, u64(found)) >
                                                         arguments.max_groups)) {
                state.overflowed = true;
                return;
            }
        }
        if (threadIdx.x == 0)
            arguments.buckets.groups[bucket] = groups;
    }
}

} // namespace pp::group
