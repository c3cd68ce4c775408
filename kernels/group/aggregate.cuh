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
#pragma unroll 2
        for (u32 id = threadIdx.x; id < groups; id += THREADS)
            if (const Word first = numbers[id]; first != buckets.LONE)
                numbers[id] = Word(marks_before(arguments, first));
        __syncthreads();
    }

    PP_DEVICE void write_inverse() const
    {
        const Word *rows = static_cast<const Word *>(buckets.records().rows);
        for (u64 record = u64(begin) + threadIdx.x; record < end; record += THREADS)
            if (const Word number = numbers[buckets.labels()[record]]; number != buckets.LONE)
                pp_set_index(arguments.data.inverse_out, arguments.data.index_bytes, rows[record],
                             number);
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
#pragma unroll 1
            for (u32 id = threadIdx.x; id < id_count; id += THREADS)
                if (const Word number = numbers[first_id + id]; number != buckets.LONE)
                    pp_set_item(column.out, column.out_type.bytes, number,
                                pp_group_result(&column, totals.fold(id),
                                                column.monoid.rounds ? totals.scale(id) : 0));
            __syncthreads();
        }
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
    for (u32 bucket; (bucket = claim_bucket(state.aggregated_buckets)) < 1u << buckets.bits;) {
        const Aggregator<Word> aggregator{buckets, buckets.begin(bucket), buckets.begin(bucket + 1),
                                          arguments.buckets.groups[bucket]};
        if (aggregator.groups == aggregator.end - aggregator.begin)
            continue;
        aggregator.number_groups();
        if (arguments.data.inverse_out)
            aggregator.write_inverse();
#pragma unroll 1
        for (u32 c = 0; c < arguments.data.column_count; c++)
            aggregator.aggregate(c);
    }
}

} // namespace pp::group
