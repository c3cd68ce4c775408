// The pass over all rows. It reads each column once, and combines the hot rows on chip. Cold rows
// go to the table, or are counted for partitioning. Warps never wait for each other.
#pragma once

#include "kernels/block/prefetch.cuh"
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
    const ColdCounts cold = {arguments.buckets, dynamic_shared<u32>()};
    Word *const hot_words = reinterpret_cast<Word *>(cold.nearness + cold.words());
    u16 *const hot_places = reinterpret_cast<u16 *>(hot_words + slots);
    u32 *const firsts = reinterpret_cast<u32 *>(hot_places + slots);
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
        clear_words(cold.nearness, cold.words());
        for (u32 slot = threadIdx.x; slot < slots && hot; slot += THREADS) {
            hot_words[slot] = static_cast<const Word *>(arguments.dictionary.words)[slot];
            hot_places[slot] = u16(arguments.dictionary.ids[slot] << copies.bits);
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

    // Returns the mask of the rows whose words are hot, and gives those their places.
    PP_DEVICE u32 look_up(u32 (&places)[DEPTH], const Word (&words)[DEPTH]) const
    {
        u32 found = 0;
        unrolled<DEPTH>([&](int i) {
            const u32 first = first_slot(words[i], slots);
            const u32 slot = hot_words[first] == words[i] ? first : second_slot(words[i], slots);
            places[i] = hot_places[slot] + copies.own_copy();
            found |= hot_words[slot] == words[i] ? 1u << i : 0;
        });
        return found;
    }

    // Of rows with hot words, returns those that have the hot keys too. Mostly their bits tell.
    PP_DEVICE u32 check_wide_keys(const u32 (&places)[DEPTH], u32 mask, u64 begin) const
    {
        constexpr int HALF = DEPTH / 2; // spares registers
        const auto hot_row = [&](u32 place) {
            return arguments.dictionary.rows[place >> copies.bits];
        };
        u32 in_doubt = 0;
#pragma unroll 1
        for (u32 step = 0; step < 2 * data.keys.part_count; step++) {
            const pp_key_part &part = data.keys.parts[step / 2];
            const u32 from = step % 2 * HALF, half_mask = mask >> from;
            u64 own[HALF], others[HALF];
            for_rows<HALF>(half_mask, [&](int i) {
                others[i] = hot_row(from ? places[HALF + i] : places[i]);
            });
            load_items(own, part.in, part.bytes, half_mask, InStrip{begin + from * WARP},
                       part.step);
            load_items(others, part.in, part.bytes, half_mask,
                       at_rows([&](int i) { return others[i]; }), part.step);
            unrolled<HALF>([&](int i) { in_doubt |= u32(own[i] != others[i]) << from + i; });
        }
        for_each_row(in_doubt, [&](int i) {
            if (!pp_same_keys(&data.keys, begin + i * WARP + lane(), hot_row(pick(places, i))))
                mask ^= 1u << i;
        });
        return mask;
    }

    PP_DEVICE void note_hot_rows(const u32 (&places)[DEPTH], u32 mask, u32 own_strip,
                                 u64 begin) const
    {
        const u32 earliest = ~(own_strip * STRIP_ROWS + lane());
        u32 latest = earliest;
        unrolled<DEPTH>([&](int i) { latest = min(latest, firsts[places[i]]); });
        if (latest < earliest)
            unrolled<DEPTH>([&](int i) { atomicMax(firsts + places[i], earliest - i * WARP); });
        if (data.inverse_out)
            for_rows<DEPTH>(mask, [&](int i) {
                pp_set_index(data.inverse_out, data.index_bytes, begin + i * WARP + lane(),
                             arguments.table.slots + (places[i] >> copies.bits));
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

    PP_DEVICE bool count_cold_rows(const Word (&words)[DEPTH], u32 mask, u64 begin) const
    {
        u32 own_bits = 0;
        unrolled<DEPTH>([&](int i) {
            const u32 bits = __ballot_sync(ALL_LANES, mask >> i & 1);
            own_bits = lane() == i ? bits : own_bits;
        });
        if (own_bits)
            arguments.buckets.cold[begin / WARP + lane()] = own_bits;
        for_rows<DEPTH>(mask, [&](int i) { cold.add(words[i]); });
        return mask;
    }

    // From a warp.
    PP_DEVICE void prefetch_strip(const void *column, u32 bytes, u64 begin) const
    {
        if (lane() < STRIP_ROWS / 128 * bytes && begin + STRIP_ROWS <= count)
            prefetch_line(static_cast<const u8 *>(column) + begin * bytes + lane() * 128);
    }

    // Returns whether the thread counted any cold rows.
    PP_DEVICE bool take_strips() const
    {
        bool fits = true, was_hot = false, has_counted = false;
        const u32 strip_rows = arguments.strip_depth * WARP,
                  whole = (1u << arguments.strip_depth) - 1;
        u32 own_strip = uniform_warp();
        for (u64 begin = strip_begin(own_strip); begin < count;
             begin += WARPS * gridDim.x * strip_rows, own_strip += WARPS) {
            const u32 mask = begin + strip_rows <= count ? whole : strip_mask(begin, count, DEPTH);
            Word words[DEPTH];
            u32 places[DEPTH] = {};
            // One column ahead, since a warp loads only one at a time.
            if (was_hot && data.columns[0].in)
                prefetch_strip(data.columns[0].in, data.columns[0].in_type.bytes, begin);

            prefetch_strip(data.keys.parts[0].in, data.keys.parts[0].bytes,
                           begin + WARPS * gridDim.x * strip_rows);

            load_words(words, data.keys, mask, InStrip{begin});
            u32 hot_rows = hot ? look_up(places, words) & mask : 0;
            if (sizeof(Word) == 8 && data.keys.is_wide && hot)
                hot_rows = check_wide_keys(places, hot_rows, begin);

            was_hot = hot_rows;
            if (__any_sync(ALL_LANES, hot_rows != (1u << DEPTH) - 1)) {
                if (!arguments.buckets.cold)
                    for_each_row(mask ^ hot_rows, [&](int i) {
                        fits = fits && enter_cold_row(pick(words, i), begin + i * WARP + lane());
                    });
                else if (adds)
                    has_counted |= count_cold_rows(words, mask ^ hot_rows, begin);
                if (!__any_sync(ALL_LANES, hot_rows))
                    continue;
                for_rows<DEPTH>(~hot_rows, [&](int i) { places[i] = copies.spare_place(); });
            }
            if (adds)
                note_hot_rows(places, hot_rows, own_strip, begin);
            for_totals([&](const Totals &totals) {
                u64 items[DEPTH];
                load_values(items, totals.column.in, totals.column.in_type.bytes, hot_rows, begin);
                totals.take(arguments.pass, items, places);
            });
        }
        if (!fits)
            arguments.state->overflowed = true;
        return has_counted;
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
    const bool has_counted = __syncthreads_or(combiner.take_strips());
#pragma unroll 1
    for (u32 id = threadIdx.x; id < combiner.hot; id += THREADS)
        combiner.publish_hot_group(id);

    if (arguments.buckets.cold && combiner.adds) {
        pp_group_state &state = *arguments.state;
        if (has_counted)
            combiner.cold.publish(state);
        if (is_last_block(state.combined_blocks) && __ldcg(&state.has_cold_rows))
            choose_buckets(arguments.buckets, state);
    }
}

} // namespace pp::group
