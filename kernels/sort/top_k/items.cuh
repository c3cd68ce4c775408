// Where a task's items come from, and where the selected ones go.
#pragma once

#include "kernels/sort/top_k/codes.cuh"

namespace pp::top_k
{

using Arguments = pp_top_k_arguments;

// A key's *place* is its index here. Its position is that in the caller's row.
template <class Key>
struct Source {
    const Key *keys;
    const u8 *positions; // NULL if they count up from the first
    u64 first_position, length;

    PP_DEVICE static Source of_row(const pp_top_k_call &call, u64 number)
    {
        const pp_top_k_row row = pp_top_k_row_at(&call, number);
        return {static_cast<const Key *>(call.keys) + row.begin, nullptr, row.first_position,
                row.length};
    }

    PP_DEVICE Source chunk(const pp_top_k_call &call, u32 number, u32 chunk_length) const
    {
        const u64 begin = min(u64(number) * chunk_length, length);
        return {keys + begin, positions ? positions + begin * call.position_bytes : positions,
                first_position + begin, min(length - begin, u64(chunk_length))};
    }
};

// Either array may be NULL.
template <class Key>
struct Sink {
    Key *keys;
    u8 *positions;

    PP_DEVICE static Sink at(const pp_top_k_call &call, void *keys, u64 first_key, void *positions,
                             u64 first_position)
    {
        return {keys ? static_cast<Key *>(keys) + first_key : nullptr,
                positions ? static_cast<u8 *>(positions) + first_position * call.position_bytes
                          : nullptr};
    }

    PP_DEVICE static Sink of_row(const pp_top_k_call &call, u64 row, u64 slot = 0)
    {
        return at(call, call.keys_out.items, row * call.keys_out.pitch + slot,
                  call.positions_out.items, row * call.positions_out.pitch + slot);
    }

    PP_DEVICE static Sink of_candidates(const Arguments &arguments, u64 task, u64 slot = 0)
    {
        slot += task * arguments.candidate_pitch;
        return at(arguments.call, arguments.candidate_keys, slot, arguments.candidate_positions,
                  slot);
    }

    PP_DEVICE Source<Key> as_source(u64 length) const
    {
        return {keys, positions, 0, length};
    }
};

// The threads that share a loop.
struct Team {
    u32 member, size;
};

// Copies the items at place_of(0), place_of(1) and so on, to slot_of(0), slot_of(1) and so on.
template <class Key, class PlaceOf, class SlotOf>
PP_DEVICE void copy_items(const pp_top_k_call &call, Sink<Key> to, const Source<Key> &from,
                          u32 count, Team team, PlaceOf place_of, SlotOf slot_of)
{
#pragma unroll 1
    for (u32 first = team.member; first < count; first += PP_TOP_K_LOADS * team.size) {
        const auto each = [&](auto body) {
#pragma unroll
            for (u32 i = 0; i < PP_TOP_K_LOADS; i++) {
                if (i > 0 && first + i * team.size >= count)
                    break;
                body(i, first + i * team.size);
            }
        };
        Key keys[PP_TOP_K_LOADS] = {};
        u64 positions[PP_TOP_K_LOADS] = {};
        each([&](u32 i, u32 item) {
            const u32 place = place_of(item);
            if (to.keys)
                keys[i] = from.keys[place];
            positions[i] = from.positions ? pp_index_at(from.positions, call.position_bytes, place)
                                          : from.first_position + place;
        });
        each([&](u32 i, u32 item) {
            const u32 slot = slot_of(item);
            if (to.keys)
                to.keys[slot] = keys[i];
            if (to.positions)
                pp_set_index(to.positions, call.position_bytes, slot, positions[i]);
        });
    }
}

// Where some selected items stand among all those of their row.
template <class C>
struct Standing {
    const C *codes; // of all, in the order of the input
    u32 ranked;     // how many there are, or 0 to keep that order
    u32 earlier;

    PP_DEVICE u32 slot_of(u32 item) const
    {
        item += earlier;
        if (ranked == 0)
            return item;
        const C own = codes[item];
        u32 rank = 0;
#pragma unroll 2
        for (u32 other = 0; other < ranked; other++)
            rank += other < item ? codes[other] <= own : codes[other] < own;
        return rank;
    }
};

template <class Key>
PP_DEVICE void store_selected(const pp_top_k_call &call, Sink<Key> to, const Source<Key> &from,
                              const u32 *places, u32 count, Standing<CodeOf<Key>> standing,
                              Team team)
{
    copy_items(
        call, to, from, count, team, [&](u32 item) { return places[item]; },
        [&](u32 item) { return standing.slot_of(item); });
}

// Writes a row's count, and its padding.
template <class Key>
PP_DEVICE void close_row(const pp_top_k_call &call, u64 row, u64 length, Team team)
{
    const u64 given = pp_top_k_given(&call, length);
    if (call.counts_out && team.member == 0)
        pp_set_index(call.counts_out, call.offset_bytes, row, given);
    if (!call.keys_out.is_padded && !call.positions_out.is_padded)
        return;

    const Sink<Key> out = Sink<Key>::of_row(call, row);
    const u64 last_bits[] = {pp_last_key(sizeof(Key), call.order),
                             pp_last_key(sizeof(Key), call.order)};
    Key last;
    memcpy(&last, last_bits, sizeof last);
#pragma unroll 1
    for (u64 slot = given + team.member; slot < (call.kth_only ? 1 : call.k); slot += team.size) {
        if (call.keys_out.is_padded)
            out.keys[slot] = last;
        if (call.positions_out.is_padded)
            pp_set_index(out.positions, call.position_bytes, slot, ~u64(0));
    }
}

// Returns false if there is no such task. The tasks of a row are consecutive.
PP_DEVICE bool find_task(const Arguments &arguments, u32 number, pp_top_k_task &task)
{
    const pp_top_k_queue &queue = arguments.is_split ? arguments.split_rows : arguments.whole_rows;
    if (!queue.tasks) {
        task = {number / arguments.chunks, number % arguments.chunks, arguments.chunks};
        return true;
    }
    if (number >= *queue.size)
        return false;
    task = queue.tasks[number];
    return number - task.chunk + task.chunks <= queue.room;
}

// From the sorted, padded rows to the outputs, whose other places stay untouched.
template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_COPY_THREADS)
    copy_given(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const pp_top_k_call &call = arguments.call;
#pragma unroll 1
    for (u64 item = grid_thread(); item < call.rows * call.k; item += grid_threads()) {
        const u64 row = item / call.k, slot = item % call.k;
        if (slot >= pp_top_k_row_at(&call, row).length)
            continue;
        const Sink<Key> to = Sink<Key>::of_row(call, row, slot);
        if (to.keys)
            *to.keys = static_cast<const Key *>(arguments.keys_in.items)[item];
        if (to.positions)
            pp_set_index(to.positions, call.position_bytes, 0,
                         pp_index_at(arguments.positions_in.items, call.position_bytes, item));
    }
}

} // namespace pp::top_k
