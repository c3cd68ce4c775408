// The pass over all rows. It reads each column once, and combines the hot rows on chip. Cold rows
// go to the table, or are counted for partitioning. Warps never wait for each other.
#pragma once

#include "kernels/group/layout.cuh"
#include "kernels/group/survey.cuh"
#include "kernels/group/totals.cuh"

namespace pp::group
{

template <class Word>
struct Combiner {
    static constexpr u32 STRIP_ROWS = DEPTH * WARP;

    const Arguments &arguments;
    const u64 count;
    const u32 hot;
    const pp_group_data &data = arguments.data;
    const bool adds = arguments.pass == PP_ADD_TERMS;
    const u32 slots = arguments.dictionary.slots;

    // Shared memory. The first plane has each group's first row, as the block counts its rows, and
    // complemented. The columns' planes follow.
    DigitCounts &digits = *dynamic_shared<DigitCounts>();
    Word *const hot_words = reinterpret_cast<Word *>(&digits + 1);
    u16 *const hot_ids = reinterpret_cast<u16 *>(hot_words + slots);
    u32 *const firsts = reinterpret_cast<u32 *>(hot_ids + slots);
    const Copies copies = {hot, arguments.chip_words / arguments.planes, count / gridDim.x};

    // Visits the columns that this pass works on.
    template <class Visit>
    PP_DEVICE void for_totals(Visit visit) const
    {
        u32 *next = firsts + copies.places;
#pragma unroll 1
        for (u32 c = 0; c < data.column_count; c++) {
            const Column &column = data.columns[c];
            if (adds || column.monoid.rounds)
                visit(Totals{column, next, copies});
            next += column.planes * copies.places;
        }
    }

    PP_DEVICE u64 *hot_entry(u32 id) const
    {
        return pp_entry_at(&arguments.table, arguments.table.slots + id);
    }

    // Strips are dealt out to the blocks in turn, so that a short call uses many.
    PP_DEVICE u64 strip_begin(u32 own_strip) const
    {
        return (u64(own_strip) * gridDim.x + blockIdx.x) * (arguments.strip_depth * WARP);
    }

    PP_DEVICE void set_up() const
    {
        digits.rows[threadIdx.x] = digits.nearness[threadIdx.x] = 0;
        for (u32 slot = threadIdx.x; slot < slots && hot; slot += THREADS) {
            hot_words[slot] = static_cast<const Word *>(arguments.dictionary.words)[slot];
            hot_ids[slot] = arguments.dictionary.ids[slot];
        }
        clear_words(firsts, arguments.planes * copies.places);
        __syncthreads();
        for_totals([&](const Totals &totals) {
            for (u32 id = threadIdx.x; id < hot && adds && totals.column.monoid.rounds;
                 id += THREADS)
                totals.scale(id) = pp_entry_scale(&totals.column, hot_entry(id));
        });
        __syncthreads();
    }

    // Returns the mask of the hot rows.
    PP_DEVICE u32 look_up(u32 (&ids)[DEPTH], const Word (&words)[DEPTH], u32 mask, u64 begin) const
    {
        u32 found = 0;
        unrolled<DEPTH>([&](int i) {
            u32 slot = first_slot(words[i], slots);
            Word there = hot_words[slot];
            if (there != words[i])
                there = hot_words[slot = second_slot(words[i], slots)];
            ids[i] = hot_ids[slot];
            if (there == words[i] && ids[i] != NO_ID)
                found |= 1u << i;
        });
        found &= mask;
        if (sizeof(Word) == 8 && data.keys.is_wide)
            for_each_row(found, [&](int i) {
                if (!pp_same_keys(&data.keys, begin + i * WARP + lane(),
                                  arguments.dictionary.rows[pick(ids, i)]))
                    found ^= 1u << i;
            });
        return found;
    }

    PP_DEVICE void note_hot_rows(const u32 (&ids)[DEPTH], u32 mask, u32 own_strip, u64 begin) const
    {
        for_rows<DEPTH>(mask, [&](int i) {
            const u32 offer = ~(own_strip * STRIP_ROWS + i * WARP + lane());
            u32 *first = firsts + copies.own_place(ids[i]);
            if (offer > *static_cast<volatile u32 *>(first))
                atomicMax(first, offer);
        });
        if (data.inverse_out)
            for_rows<DEPTH>(mask, [&](int i) {
                pp_set_index(data.inverse_out, data.index_bytes, begin + i * WARP + lane(),
                             arguments.table.slots + ids[i]);
            });
    }

    // One row at a time: L2's rate of atomics is the limit anyway. False if the table is overfull.
    PP_DEVICE bool enter_cold_row(Word word, u64 row) const
    {
        unsigned claims = 0;
        const u64 index = pp_enter_row(&arguments.table, &data.keys, word, row, &claims);
        if (index == PP_NO_ENTRY)
            return false;
        if (data.inverse_out && adds)
            pp_set_index(data.inverse_out, data.index_bytes, row, index);
        for_totals([&](const Totals &totals) {
            const Column &column = totals.column;
            pp_pass_item_to_entry(&column, arguments.pass, pp_entry_at(&arguments.table, index),
                                  column.in ? pp_item_at(column.in, column.in_type.bytes, row) : 1);
        });
        return true;
    }

    PP_DEVICE void count_cold_rows(const Word (&words)[DEPTH], u32 mask, u64 begin) const
    {
        u32 own_bits = 0;
        unrolled<DEPTH>([&](int i) {
            const u32 bits = __ballot_sync(ALL_LANES, mask >> i & 1);
            own_bits = lane() == i ? bits : own_bits;
        });
        if (own_bits)
            arguments.buckets.cold[begin / WARP + lane()] = own_bits;
        for_rows<DEPTH>(mask, [&](int i) { digits.add(words[i]); });
    }

    PP_DEVICE void take_strips() const
    {
        bool fits = true;
        for (u32 own_strip = warp(); strip_begin(own_strip) < count; own_strip += WARPS) {
            const u64 begin = strip_begin(own_strip);
            const u32 mask = strip_mask(begin, count, arguments.strip_depth);
            Word words[DEPTH];
            u32 ids[DEPTH] = {};
            load_words(words, data.keys, mask, InStrip{begin});
            const u32 hot_rows = hot ? look_up(ids, words, mask, begin) : 0;
            const u32 cold_rows = mask ^ hot_rows;

            if (!arguments.buckets.cold)
                for_each_row(cold_rows, [&](int i) {
                    fits = fits && enter_cold_row(pick(words, i), begin + i * WARP + lane());
                });
            else if (adds && __any_sync(ALL_LANES, cold_rows))
                count_cold_rows(words, cold_rows, begin);

            if (!__any_sync(ALL_LANES, hot_rows))
                continue;
            if (adds)
                note_hot_rows(ids, hot_rows, own_strip, begin);
            for_totals([&](const Totals &totals) {
                u64 items[DEPTH];
                load_values(items, totals.column.in, totals.column.in_type.bytes, hot_rows, begin);
                totals.take(arguments.pass, items, ids, hot_rows);
            });
        }
        if (!fits)
            arguments.state->overflowed = true;
    }

    PP_DEVICE void publish_hot_group(u32 id) const
    {
        u32 first = 0;
        copies.for_places(id, [&](u32 place) { first = max(first, firsts[place]); });
        if (adds && !first)
            return;
        for_totals([&](const Totals &totals) {
            const u32 scale = totals.column.monoid.rounds ? totals.scale(id) : 0;
            if (adds)
                pp_add_to_entry(&totals.column, hot_entry(id), totals.fold(id), scale);
            else
                pp_raise_entry_scale(&totals.column, hot_entry(id), scale);
        });
        if (adds)
            pp_offer_first(&arguments.table, hot_entry(id),
                           strip_begin(~first / STRIP_ROWS) + ~first % STRIP_ROWS);
    }
};

template <class Word>
__global__ void __launch_bounds__(THREADS) combine(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    const Combiner<Word> combiner{arguments, resolve(arguments.count), *arguments.dictionary.hot};
    if (arguments.buckets.cold && !combiner.adds && !combiner.hot)
        return;
    combiner.set_up();
    combiner.take_strips();
    __syncthreads();
#pragma unroll 1
    for (u32 id = threadIdx.x; id < combiner.hot; id += THREADS)
        combiner.publish_hot_group(id);

    if (arguments.buckets.cold && combiner.adds) {
        combiner.digits.publish(*arguments.state);
        if (is_last_block(arguments.state->combined_blocks))
            choose_buckets(arguments.buckets, *arguments.state);
    }
}

} // namespace pp::group
