// The first kernel. One block picks the hot keys from a sample, and the others clear the workspace.
#pragma once

#include "kernels/group/strip.cuh"

namespace pp::group
{

constexpr u32 NO_ID = 0xFFFF;
static_assert(PP_GROUP_MOST_HOT * PP_GROUP_SLOTS_PER_HOT * sizeof(u64) <= 1 << 16);

// A key's two slots, from separate bits of its word. Those of the first are a byte offset already.
template <class Word>
PP_DEVICE u32 first_slot(Word word, u32 slots)
{
    return (u32(word) & (slots - 1) * u32(sizeof(Word))) / sizeof(Word);
}

template <class Word>
PP_DEVICE u32 second_slot(Word word, u32 slots)
{
    return first_slot(Word(u32(word) >> 16), slots);
}

// What a vacant slot holds: a word that would not be looked for there.
template <class Word>
PP_DEVICE Word stray_word(u32 slot)
{
    return ~Word(slot * sizeof(Word) * 0x10001);
}

template <class Word>
struct Survey {
    static constexpr Word UNSEEN = ~Word(0); // a key that has this word by chance stays cold
    static constexpr u32 TALLY_BITS = 16, RUN = PP_GROUP_SAMPLE_RUN;

    const Arguments &arguments;
    const pp_group_dictionary &dictionary = arguments.dictionary;
    const u64 count = resolve(arguments.count);
    const u64 stride = max(count / (THREADS / RUN * dictionary.sample_depth), u64(RUN));

    // The sample's keys, by quadratic probing. Above its tally, each has the number of one sample.
    Word *const seen = dynamic_shared<Word>();
    Word *const hot_words = seen + dictionary.slots;
    u32 *const tallies = reinterpret_cast<u32 *>(hot_words + dictionary.most_hot);

    // One run at random from each stretch of `stride` rows. The first samples of all threads
    // already span the array, which matters if the table fills up.
    PP_DEVICE u64 sample_row(u32 thread, u32 turn) const
    {
        const u32 run = thread / RUN * dictionary.sample_depth + turn;
        const u32 random = u32(pp_mix(run ^ u32(arguments.data.keys.salt >> 32), 4));
        return run * stride + __umulhi(random, u32(stride) - RUN + 1) + thread % RUN;
    }

    // From a whole warp.
    PP_DEVICE void tally(Word word, u32 sample, bool is_pending, bool is_crowded, u32 &claims) const
    {
        const u32 probes = is_crowded ? PP_GROUP_CROWDED_PROBES : PP_GROUP_SAMPLE_PROBES;
        u32 slot = u32(word);
        Word found = word ? 0 : 1; // neither the word nor UNSEEN
        is_pending &= word != UNSEEN;
#pragma unroll 1
        for (u32 probe = 0; probe < probes && __any_sync(ALL_LANES, is_pending); probe++)
            if (is_pending) {
                slot = slot + probe & dictionary.slots - 1;
                found = seen[slot];
                if (found == UNSEEN)
                    found = atomicCAS(seen + slot, UNSEEN, word);
                is_pending = found != UNSEEN && found != word;
            }
        if (found == UNSEEN) {
            atomicAdd(tallies + slot, sample << TALLY_BITS);
            atomicAdd(&claims, 1);
        }
        if (found == UNSEEN || found == word)
            atomicAdd(tallies + slot, 1);
    }

    PP_DEVICE void tally_sample() const
    {
        __shared__ u32 claims;
        if (threadIdx.x == 0)
            claims = 0;
        for (u32 slot = threadIdx.x; slot < dictionary.slots; slot += THREADS)
            seen[slot] = UNSEEN, tallies[slot] = 0;
        __syncthreads();
#pragma unroll 1
        for (u32 turn = 0; turn < dictionary.sample_depth; turn += DEPTH) {
            u32 mask = 0;
            Word rows[DEPTH], words[DEPTH];
            unrolled<DEPTH>([&](int i) {
                const u64 row = sample_row(threadIdx.x, turn + i);
                rows[i] = Word(row);
                mask |= u32(turn + i < dictionary.sample_depth && row < count) << i;
            });
            load_words(words, arguments.data.keys, mask, at_rows([&](int i) { return rows[i]; }));
            // Once the keys cannot all be hot, a smaller and rougher tally finds the commonest.
#pragma unroll 1
            for (u32 i = 0; i < DEPTH && turn + i < dictionary.sample_depth; i++) {
                const bool is_crowded = from_lane(claims, 0) > dictionary.most_hot;
                if (is_crowded && turn + i >= count / (THREADS * PP_GROUP_CROWDED_ROWS_PER_SAMPLE))
                    return;
                tally(pick(words, i), (turn + i) * THREADS + threadIdx.x, mask >> i & 1, is_crowded,
                      claims);
            }
        }
    }

    // Gives ids to all keys if they fit, and otherwise to the commonest. Returns how many.
    PP_DEVICE u32 choose_hot_keys() const
    {
        __shared__ u32 sums[WARP];
        const auto is_hot = [&](u32 slot, u32 least) { return u16(tallies[slot]) >= least; };
        for (u32 least = 1;; least = max(2 * least, u32(PP_GROUP_HOT_SAMPLES))) {
            u32 own = 0;
            for (u32 slot = threadIdx.x; slot < dictionary.slots; slot += THREADS)
                own += is_hot(slot, least);
            auto [id, hot] = block_sums(own, sums);
            __syncthreads();
            if (hot > dictionary.most_hot)
                continue;
#pragma unroll 1
            for (u32 slot = threadIdx.x; slot < dictionary.slots && own; slot += THREADS)
                if (is_hot(slot, least)) {
                    const u32 sample = tallies[slot] >> TALLY_BITS;
                    dictionary.rows[id] = sample_row(sample % THREADS, sample / THREADS);
                    hot_words[id++] = seen[slot];
                }
            return hot;
        }
    }

    // A key that is still without a slot after many evictions stays cold.
    PP_DEVICE void build_dictionary(u32 hot) const
    {
        constexpr u32 EVICTIONS = 64;
        const u32 slots = dictionary.slots;
        u32 *const ids = tallies;
        for (u32 slot = threadIdx.x; slot < slots; slot += THREADS)
            ids[slot] = NO_ID;
        __syncthreads();
        for (u32 own = threadIdx.x; own < hot; own += THREADS) {
            u32 id = own, slot = slots;
#pragma unroll 1
            for (u32 eviction = 0; eviction < EVICTIONS && id != NO_ID; eviction++) {
                const u32 first = first_slot(hot_words[id], slots);
                slot = slot == first ? second_slot(hot_words[id], slots) : first;
                id = atomicExch(ids + slot, id);
            }
        }
        __syncthreads();
        for (u32 slot = threadIdx.x; slot < slots; slot += THREADS) {
            const u32 id = ids[slot];
            dictionary.ids[slot] = u16(id);
            static_cast<Word *>(dictionary.words)[slot] =
                id == NO_ID ? stray_word<Word>(slot) : hot_words[id];
        }
    }
};

template <class Word>
__global__ void __launch_bounds__(THREADS) prepare(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    if (blockIdx.x > 0) {
        uint4 *vectors = reinterpret_cast<uint4 *>(arguments.state);
        for (u64 i = grid_thread() - THREADS; i < arguments.clear_bytes / sizeof *vectors;
             i += grid_threads() - THREADS)
            vectors[i] = {};
        return;
    }
    const Survey<Word> survey{arguments};
    survey.tally_sample();
    __syncthreads();
    const u32 hot = survey.choose_hot_keys();
    if (hot)
        survey.build_dictionary(hot);
    if (threadIdx.x == 0)
        *arguments.dictionary.hot = hot;
}

} // namespace pp::group
