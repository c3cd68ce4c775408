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
        return Word((was_split ? arguments.buckets.begins : arguments.state->begins)[bucket]);
    }

    // One for each record, in the other level's space.
    PP_DEVICE u32 *labels() const
    {
        return known_global(static_cast<u32 *>(arguments.buckets.records[!was_split].words));
    }

    // From a bucket's begin on: each group's first row, or LONE if it has no other.
    PP_DEVICE Word *leaders() const
    {
        return known_global(static_cast<Word *>(arguments.buckets.records[!was_split].rows));
    }
};

template <class Word>
struct Round {
    static constexpr u32 WAITS = ~0u, NO_ROOM = 0xFFFF, CHUNK = DEPTH * THREADS;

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

    // Shared memory: a word and an id for each slot, a row and a flag for each id.
    Word *const words = dynamic_shared<Word>();
    Word *const firsts = words + arguments.buckets.slots;
    u16 *const ids = reinterpret_cast<u16 *>(firsts + capacity);
    u8 *const is_repeated = reinterpret_cast<u8 *>(ids + arguments.buckets.slots);

    // Quadratic probing. Returns the slot, or NO_ROOM.
    PP_DEVICE u32 find_or_claim(Word word, u32 &claimed, u32 own_bit) const
    {
        u32 slot = __umulhi(u32(word) * PP_GOLDEN_PRIME_32, slots);
#pragma unroll 1
        for (u32 step = 1;; step++) {
            Word found = static_cast<volatile Word &>(words[slot]);
            if (found == vacant && (found = atomicCAS(words + slot, vacant, word)) == vacant) {
                claimed |= own_bit;
                return slot;
            }
            if (found == word)
                return slot;
            if (step >= min(slots, u32(PP_GROUP_BUCKET_PROBES)))
                return NO_ROOM;
            slot = min(slot + step, slot + step - slots);
        }
    }

    PP_DEVICE void give_ids(const u32 (&found)[DEPTH], const Word (&rows)[DEPTH], u32 claimed) const
    {
        if (!__any_sync(ALL_LANES, claimed))
            return;
        const u32 inclusive = warp_inclusive_sum(u32(__popc(claimed)));
        const u32 base = lane() == WARP - 1 ? atomicAdd(&claims, inclusive) : 0;
        u32 id = from_lane(base, WARP - 1) + inclusive - __popc(claimed);
        for_rows<DEPTH>(claimed, [&](int i) {
            ids[found[i]] = u16(id < capacity ? id : NO_ROOM);
            if (id < capacity)
                firsts[id] = rows[i], is_repeated[id] = false;
            id++;
        });
    }

    // Of two rows of a group, the later is a repeat. False if the row is not of this group.
    PP_DEVICE bool join(u32 id, Word row) const
    {
        Word first = static_cast<volatile Word &>(firsts[id]);
        if (sizeof(Word) == 8 && arguments.data.keys.is_wide &&
            !pp_same_keys(&arguments.data.keys, row, first))
            return false;
        if (row < first)
            first = atomicMin(firsts + id, row);
        is_repeated[id] = true;
        if (marks_repeats)
            pp_toggle_mark(arguments.table.marks, max(first, row));
        return true;
    }

    // Returns whether any of the thread's records wait.
    PP_DEVICE bool take_chunk(u64 chunk) const
    {
        const pp_group_records &records = buckets.records();
        const u64 first = chunk + warp() * DEPTH * WARP;
        u32 *labels = buckets.labels() + first + lane();
        u32 mask = strip_mask(first, end, DEPTH), claimed = 0, found[DEPTH];
        if (earlier_groups)
            for_each_row(mask, [&](int i) { mask ^= u32(labels[i * WARP] != WAITS) << i; });
        Word own_words[DEPTH], rows[DEPTH];
        load_as<Word>(own_words, records.words, mask, InStrip{first});
        load_as<Word>(rows, records.rows, mask, InStrip{first});
        prefetch_after(chunk);

        for_rows<DEPTH>(mask,
                        [&](int i) { found[i] = find_or_claim(own_words[i], claimed, 1u << i); });
        give_ids(found, rows, claimed);
        __syncthreads();
        bool waits = false;
        for_rows<DEPTH>(mask, [&](int i) {
            const u32 id = found[i] == NO_ROOM ? NO_ROOM : ids[found[i]];
            const bool has_group = id != NO_ROOM && (claimed >> i & 1 || join(id, rows[i]));
            labels[i * WARP] = has_group ? earlier_groups + id : WAITS;
            waits |= !has_group;
        });
        return waits;
    }

    // After a bucket's last chunk comes a bucket that some block will soon claim.
    PP_DEVICE void prefetch_after(u64 chunk) const
    {
        u64 next = chunk + CHUNK, its_end = end;
        if (next >= end && bucket + gridDim.x < 1u << buckets.bits)
            next = buckets.begin(bucket + gridDim.x),
            its_end = buckets.begin(bucket + gridDim.x + 1);
        prefetch_rows(buckets.records().words, sizeof(Word), next, its_end, CHUNK);
        prefetch_rows(buckets.records().rows, sizeof(Word), next, its_end, CHUNK);
    }

    // Returns the groups that it found, and sets whether any records wait.
    PP_DEVICE u32 run(bool &any_wait) const
    {
        for (u32 slot = threadIdx.x; slot < slots; slot += THREADS)
            words[slot] = vacant;
        if (threadIdx.x == 0)
            claims = 0;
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
    for (u32 bucket; (bucket = claim_bucket(state.identified_buckets)) < 1u << buckets.bits;) {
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
