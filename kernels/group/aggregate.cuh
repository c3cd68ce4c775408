// Aggregates each bucket's values on chip, a column at a time, and writes the groups that have
// several rows.
#pragma once

#include "kernels/group/identify.cuh"
#include "kernels/group/marks.cuh"
#include "kernels/group/totals.cuh"

namespace pp::group
{

// A bucket that has a group of several rows.
template <class Word>
struct Aggregator {
    static constexpr u32 CHUNK = DEPTH * THREADS;

    const Buckets<Word> &buckets;
    const Word begin, end;
    const u32 groups;
    const Arguments &arguments = buckets.arguments;
    Word *const numbers = buckets.leaders() + begin;

    PP_DEVICE void number_groups() const
    {
        constexpr int AT_ONCE = 4;
        for (u32 id = threadIdx.x; id < groups; id += AT_ONCE * THREADS) {
            Word own[AT_ONCE];
            unrolled<AT_ONCE>([&](int i) {
                own[i] = id + i * THREADS < groups ? numbers[id + i * THREADS] : buckets.LONE;
            });
            Word ranks[AT_ONCE];
            unrolled<AT_ONCE>([&](int i) {
                ranks[i] = Word(marks_before(arguments, own[i] == buckets.LONE ? 0 : own[i]));
            });
            unrolled<AT_ONCE>([&](int i) {
                if (own[i] != buckets.LONE)
                    numbers[id + i * THREADS] = ranks[i];
            });
        }
        __syncthreads();
    }

    PP_DEVICE void write_inverse() const
    {
        const Head<Word> *heads = static_cast<const Head<Word> *>(buckets.records().heads);
        for (u64 record = u64(begin) + threadIdx.x; record < end; record += THREADS)
            if (const Word number = numbers[buckets.labels()[record]]; number != buckets.LONE)
                pp_set_index(arguments.data.inverse_out, arguments.data.index_bytes,
                             heads[record].row, number);
    }

    // Of the groups from `first_id` on.
    PP_DEVICE void take_records(const Totals &totals, pp_group_pass pass, const void *values,
                                u32 first_id, u32 id_count) const
    {
        for (u64 first = u64(begin) + uniform_warp() * DEPTH * WARP; first < end; first += CHUNK) {
            const u32 mask = strip_mask(first, end, DEPTH);
            u32 places[DEPTH];
            u64 items[DEPTH];
            load_as<u32>(places, buckets.labels(), mask, InStrip{first});
            load_values(items, values, totals.column.in_type.bytes == 8 ? 8 : 4, mask, first);
            unrolled<DEPTH>([&](int i) {
                const u32 id = places[i] - first_id;
                places[i] = mask >> i & 1 && id < id_count ? totals.copies.own_place(id)
                                                           : totals.copies.spare_place();
            });
            totals.take(pass, items, places);
        }
    }

    // As many groups at a time as shared memory holds.
    PP_DEVICE void aggregate(u32 c) const
    {
        const Column &column = arguments.data.columns[c];
        const void *values = column.in ? buckets.records().values[c] : nullptr;
        const u32 planes = column.planes, room = arguments.chip_words / planes;
        for (u32 first_id = 0; first_id < groups; first_id += Copies::most_groups(room)) {
            const u32 id_count = min(groups - first_id, Copies::most_groups(room));
            const Totals totals{column, dynamic_shared<u32>(), {id_count, room, end - begin}};
            clear_words(totals.planes, planes * totals.copies.places);
            __syncthreads();
#pragma unroll 1
            for (int pass = column.monoid.rounds ? PP_FIND_SCALES : PP_ADD_TERMS;
                 pass <= PP_ADD_TERMS; pass++) {
                take_records(totals, pp_group_pass(pass), values, first_id, id_count);
                __syncthreads();
            }
            const auto number_of = [&](u32 id) {
                return id < id_count ? numbers[first_id + id] : buckets.LONE;
            };
            Word next = number_of(threadIdx.x);
#pragma unroll 1
            for (u32 id = threadIdx.x; id < id_count; id += THREADS) {
                const Word number = next;
                next = number_of(id + THREADS);
                if (number != buckets.LONE)
                    totals.write(id, number);
            }
            __syncthreads();
        }
    }

    PP_DEVICE void run() const
    {
        prefetch_rows(buckets.labels(), sizeof(u32), begin, end, CHUNK);
        number_groups();
        if (arguments.data.inverse_out)
            write_inverse();
#pragma unroll 1
        for (u32 c = 0; c < arguments.data.column_count; c++)
            aggregate(c);
    }
};

template <class Word>
__global__ void __launch_bounds__(THREADS) aggregate(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    pp_group_state &state = *arguments.state;
    if (!state.cold_rows || state.overflowed)
        return;
    const Buckets<Word> buckets{arguments};
    // A lane checks each of the block's next 32 buckets, as all their groups may have one row.
    for (u32 first = blockIdx.x; first < 1u << buckets.bits; first += WARP * gridDim.x) {
        const u32 own = min(first + lane() * gridDim.x, 1u << buckets.bits);
        const bool exists = own < 1u << buckets.bits;
        const Word begin = buckets.begin(own), end = buckets.begin(own + exists);
        const u32 groups = exists ? arguments.buckets.groups[own] : 0;
        for_each_row(__ballot_sync(ALL_LANES, groups < end - begin), [&](int i) {
            Aggregator<Word>{buckets, from_lane(begin, i), from_lane(end, i), from_lane(groups, i)}
                .run();
        });
    }
}

} // namespace pp::group
