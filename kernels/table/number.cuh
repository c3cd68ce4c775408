// Ids in order of first appearance, for one chunk of a batch.
//
// An update leaves a *mark* as each new key's value: the complement of its first position. These
// phases set a bit for each such position, count the bits, and replace each mark by the old size
// plus the bits before its own. They find the marks by streaming the table, unless that is far
// larger than the chunk.
#pragma once

#include "kernels/table/batch.cuh"
#include "kernels/table/combine.cuh"

namespace pp::table
{

template <class Key, class Value>
struct Numbering {
    static constexpr u32 WORD = PP_TABLE_WORD_ITEMS, SPAN = PP_TABLE_SPAN_ITEMS;
    const Arguments &arguments;
    parprim_table_state &state = *arguments.table.state;
    const Buckets<Key, Value> buckets{arguments.table};
    const u32 count = batch_count(arguments);
    const bool streams =
        SLOTS * all_buckets(arguments.table) <= u64(count) * PP_TABLE_SLOTS_PER_NUMBERED;
    uint4 *const words = reinterpret_cast<uint4 *>(arguments.firsts.bits);
    Key *const keys_by_id = static_cast<Key *>(arguments.keys_out);

    PP_DEVICE void begin() const
    {
        if (grid_thread() == 0) {
            state.old_ids = state.size;
            state.hash_of_id_0 = state.size ? hash_of(arguments.table, keys_by_id[0]) : 0;
        }
        for (u32 word = grid_thread(); word * WORD < count; word += grid_threads())
            words[word] = uint4();
    }

    PP_DEVICE void flag_firsts() const
    {
        u32 *const bits = arguments.firsts.bits;
        if (streams)
            return each_mark([&](Value &, u32 at) { atomicOr(&bits[at / WARP], 1u << at % WARP); });
        for (u32 i = grid_thread(); i - lane() < count; i += grid_threads()) {
            const Value *const cell = i < count ? cell_of(i) : nullptr;
            const bool is_first = cell && *cell == ~Value(i);
            if (const u32 firsts = __ballot_sync(ALL_LANES, is_first); lane() == 0)
                bits[i / WARP] = firsts;
        }
    }

    PP_DEVICE void count_firsts() const
    {
        __shared__ u32 warp_totals[WARP];
        for (u32 span = blockIdx.x; span * SPAN < count; span += gridDim.x) {
            const u32 word = span * blockDim.x + threadIdx.x;
            const bool exists = word * WORD < count;
            const BlockSums sums =
                block_sums(exists ? bits_below(words[word], WORD) : 0, warp_totals);
            if (exists)
                arguments.firsts.before_word[word] = sums.earlier;
            if (threadIdx.x == 0)
                arguments.firsts.in_span[span] = sums.total;
            __syncthreads();
        }
    }

    PP_DEVICE void give_ids() const
    {
        __shared__ u32 warp_totals[WARP], before_span[PP_TABLE_MOST_THREADS];
        const u32 in_span = threadIdx.x * SPAN < count ? arguments.firsts.in_span[threadIdx.x] : 0;
        before_span[threadIdx.x] = block_exclusive_sum(in_span, warp_totals);
        __syncthreads();
        const auto id_at = [&, old_ids = state.old_ids](u32 at) {
            return old_ids + before_span[at / SPAN] + arguments.firsts.before_word[at / WORD] +
                   bits_below(words[at / WORD], at % WORD);
        };

        if (streams)
            each_mark([&](Value &value, u32 at) { value = id_at(at); });
        each_first([&](u32 at) {
            const u64 id = id_at(at);
            if (id < arguments.table.capacity)
                keys_by_id[id] = key_at<Key>(arguments, at);
            if (!streams)
                *cell_of(at) = id;
        });
    }

  private:
    PP_DEVICE Value *cell_of(u32 at) const
    {
        const Key hash = hash_of(arguments.table, key_at<Key>(arguments, at));
        return buckets.cell(buckets.search({arguments.table, hash}));
    }

    PP_DEVICE static u32 bits_below(uint4 word, u32 end)
    {
        const u32 parts[] = {word.x, word.y, word.z, word.w};
        u32 bits = 0;
        unrolled<4>([&](int i) {
            bits += __popc(parts[i] & __funnelshift_lc(~0u, 0, max(int(end) - 32 * i, 0)));
        });
        return bits;
    }

    // Calls body(value, position). No id reaches the marks, as chunks are short enough for that.
    template <class Body>
    PP_DEVICE void each_mark(Body body) const
    {
        for (u64 index = grid_thread(); index < all_buckets(arguments.table);
             index += grid_threads()) {
            struct alignas(16) Values {
                Value slot[SLOTS];
            } &stored = reinterpret_cast<Values &>(buckets.at(index).values), values = stored;
            bool changed = false;
            unrolled<SLOTS>([&](int i) {
                if (const Value mark = values.slot[i]; Value(~mark) < count) {
                    body(values.slot[i], u32(~mark));
                    changed |= values.slot[i] != mark;
                }
            });
            if (changed)
                stored = values;
        }
    }

    // A warp fetches the bits of 1,024 items at once, and so passes quickly over repeated keys. A
    // short chunk has a thread for each item instead.
    template <class Body>
    PP_DEVICE void each_first(Body body) const
    {
        const u32 rows = min(max(count / u32(grid_threads()), 1u), WARP);
        for (u32 first = grid_thread() / WARP * rows; first * WARP < count;
             first += grid_threads() / WARP * rows) {
            const bool has_row = lane() < rows && (first + lane()) * WARP < count;
            const u32 own = has_row ? arguments.firsts.bits[first + lane()] : 0;
            for (u32 left = __ballot_sync(ALL_LANES, own); left; left &= left - 1)
                if (const u32 row = __ffs(left) - 1; from_lane(own, row) >> lane() & 1)
                    body((first + row) * WARP + lane());
        }
    }
};

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS)
    number_keys(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const Numbering<Key, Value> numbering{arguments};
    if (arguments.phase == PP_TABLE_BEGIN_NUMBERS)
        return numbering.begin();
    if (numbering.state.size == numbering.state.old_ids)
        return;
    if (arguments.phase == PP_TABLE_FLAG_FIRSTS)
        numbering.flag_firsts();
    else if (arguments.phase == PP_TABLE_COUNT_FIRSTS)
        numbering.count_firsts();
    else
        numbering.give_ids();
}

} // namespace pp::table
