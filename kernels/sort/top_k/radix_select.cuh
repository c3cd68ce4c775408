// Top-k for any k: a radix select that reads the keys once for each digit, and once more to take
// them. As in AIR Top-K (Zhang and others, "Parallel Top-K Algorithms on GPU", 2023), the last
// block of a pass chooses the bin, and candidates are buffered only when they are few. Ours keeps a
// census of each chunk, which tells it where its items go, so they stay in order.
#pragma once

#include "kernels/sort/top_k/items.cuh"
#include "kernels/sort/top_k/radix_bins.cuh"
#include "kernels/sort/top_k/tile.cuh"

namespace pp::top_k
{

// Adds the keys inside the cut to the histogram. Returns this thread's share of those below it.
template <class Key, class Count>
PP_DEVICE u32 count_digits(const Coding<Key> &coding, const Source<Key> &source,
                           const Cut<CodeOf<Key>, Count> &cut, u32 shift)
{
    Tile<Key> tile(source.keys, source.length);
    u32 less = 0;
    const auto count = [&](CodeOf<Key> code, u32 keys) {
        Histogram::add(cut, shift, code, keys);
        less += code < cut.low ? keys : 0;
    };
    u32 loaded = 0;
#pragma unroll 1
    for (int start = tile.first_start(); start < int(source.length); start += tile.size()) {
        tile.load(start);
        coding.with_encoder(
            [&](auto encoder) { tile.each([&](CodeOf<Key> bits) { count(encoder(bits), 1); }); });
        loaded += tile.size();
    }
    // The tiles' margins were counted as zeros, which costs less than testing each place.
    if (threadIdx.x == 0)
        count(coding.code_of(0), u32(source.length) - loaded);
    return less;
}

// Copies `count` items: those below the cut if it `takes_less`, and the quota of those inside it.
// Contains barriers, and overwrites the histogram.
template <class Key, class Count>
PP_DEVICE void take_items(const Coding<Key> &coding, Sink<Key> to, const Source<Key> &from,
                          const Cut<CodeOf<Key>, Count> &cut, bool takes_less, Quota quota,
                          u32 count)
{
    const pp_top_k_call &call = coding.call;
    const Threshold<Key> through_cut(coding, cut.high),
        below_cut(coding, cut.low ? cut.low - 1 : 0);
    u16 *const places = dynamic_shared<u16>();
    RepeatedSums sums;
    Tile<Key> tile(from.keys, from.length);
    u32 done = 0, inside_before = 0;
    tile.load(tile.first_start());
#pragma unroll 1
    for (int start = tile.first_start(); done < count && start < int(from.length);
         start += tile.size()) {
        // Test the keys.
        u32 inside = tile.test(through_cut, start);
        u32 less = cut.low > 0 && __any_sync(ALL_LANES, inside) ? tile.test(below_cut, start) : 0;
        inside ^= less;
        less = takes_less ? less : 0;
        tile.load(start + tile.size());

        // Line up the places of those that are taken, so that the stores coalesce.
        const BlockSums counts = sums(__popc(less) << 16 | __popc(inside));
        const u32 number = inside_before + counts.earlier % 0x10000,
                  inside_through = inside_before + counts.total % 0x10000;
        const u32 taken =
            (counts.total >> 16) + quota.taken_of(inside_through) - quota.taken_of(inside_before);
        u32 slot = (counts.earlier >> 16) + quota.taken_of(number) - quota.taken_of(inside_before);
        inside_before = inside_through;
        if (taken == 0)
            continue;
#pragma unroll 1
        for (u32 bits = less | quota.taken_among(inside, number); bits; bits &= bits - 1)
            places[slot++] = u16(tile.first_place(0) + __ffs(bits) - 1);
        __syncthreads();

        copy_items(
            call, to, from, taken, {threadIdx.x, blockDim.x},
            [&](u32 item) { return start + places[item]; }, [&](u32 item) { return done + item; });
        done += taken;
    }
}

template <class Key, class Count>
PP_DEVICE Cut<CodeOf<Key>, Count> first_cut(const pp_top_k_call &call, u64 length)
{
    return {0, Coding<Key>::GREATEST, Count(min(call.k, length)), Count(length)};
}

// A block makes all the passes of a row.
template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_RADIX_THREADS,
                                  PP_TOP_K_THREADS_PER_SM / PP_TOP_K_RADIX_THREADS)
    radix_select_rows(const __grid_constant__ Arguments arguments)
{
    const pp_top_k_call &call = arguments.call;
    const Coding<Key> coding{call};
    await_stream();
    pp_top_k_task task;
#pragma unroll 1
    for (u32 number = blockIdx.x; number < arguments.tasks && find_task(arguments, number, task);
         number += gridDim.x) {
        const Source<Key> row = Source<Key>::of_row(call, task.row);
        const u32 given = u32(pp_top_k_given(&call, row.length));
        close_row<Key>(call, task.row, row.length, {threadIdx.x, blockDim.x});
        if (given == 0)
            continue;

        Histogram::clear();
        __syncthreads();
        auto cut = first_cut<Key, u32>(call, row.length);
        while (!cut.is_settled(call.kth_only)) {
            const u32 shift = cut.shift_for(PP_TOP_K_RADIX_BITS);
            count_digits(coding, row, cut, shift);
            Histogram::narrow(cut, shift);
        }
        take_items(coding, Sink<Key>::of_row(call, task.row), row, cut, !call.kth_only,
                   cut.quota(call.kth_only), given);
        __syncthreads();
    }
}

// A block's part in a pass over a split row.
template <class Key>
struct RowChunk {
    using RowCut = Cut<CodeOf<Key>, u64>;
    static_assert(sizeof(RowCut) <= sizeof(pp_top_k_progress::cut));

    const Arguments &arguments;
    const pp_top_k_task task;
    const u32 first_task = blockIdx.x - task.chunk;
    const Source<Key> row = Source<Key>::of_row(arguments.call, task.row);
    pp_top_k_progress &progress =
        arguments.progress[arguments.split_rows.tasks ? first_task / 2 : task.row];
    pp_top_k_census &census = arguments.censuses[blockIdx.x];

    PP_DEVICE RowCut latest_cut() const
    {
        RowCut cut;
        memcpy(&cut, progress.cut, sizeof cut);
        return cut;
    }

    PP_DEVICE Source<Key> source(bool from_buffer) const
    {
        if (!from_buffer)
            return row.chunk(arguments.call, task.chunk, arguments.chunk_length);
        const u32 buffered = u32(progress.buffered / task.chunks) + 1;
        return Sink<Key>::of_candidates(arguments, first_task)
            .as_source(progress.buffered)
            .chunk(arguments.call, task.chunk, buffered);
    }

    // Publishes the histogram. Returns whether this is the row's last chunk to do so. Contains
    // barriers.
    PP_DEVICE bool publish(u32 own_less) const
    {
        __shared__ u32 totals[2][WARP];
        u32 counts[PP_TOP_K_THREAD_BINS], below = 0;
        Histogram::take(counts);
        unrolled<PP_TOP_K_THREAD_BINS>([&](int i) { below += counts[i]; });
        below = block_sums(below, totals[0]).earlier + block_sums(own_less, totals[1]).total;
        if (threadIdx.x == 0)
            census.below[0] = below;
        unrolled<PP_TOP_K_THREAD_BINS>([&](int i) {
            const u32 bin = threadIdx.x * PP_TOP_K_THREAD_BINS + i;
            census.below[bin + 1] = below += counts[i];
            if (counts[i])
                atomicAdd(progress.counts + bin, u64(counts[i]));
        });
        __threadfence();
        __syncthreads();
        const bool is_last =
            __syncthreads_or(threadIdx.x == 0 && atomicInc(&progress.chunks_counted,
                                                           task.chunks - 1) == task.chunks - 1);
        __threadfence();
        return is_last;
    }

    // Narrows the cut, and completes each chunk's census; a thread takes one. Contains barriers.
    PP_DEVICE void choose_bin(RowCut cut, u32 shift) const
    {
        __shared__ u64 totals[2][WARP];
        u64 counts[PP_TOP_K_THREAD_BINS];
        unrolled<PP_TOP_K_THREAD_BINS>([&](int i) {
            counts[i] = atomicExch(progress.counts + threadIdx.x * PP_TOP_K_THREAD_BINS + i, 0);
        });
        const Bin<u64> bin = find_bin(counts, cut.wanted);
        cut.narrow_to(bin, shift);

        pp_top_k_census *const own =
            threadIdx.x < task.chunks ? arguments.censuses + first_task + threadIdx.x : nullptr;
        const u32 less = own ? __ldcg(own->below + bin.number) : 0;
        const u32 inside = own ? __ldcg(own->below + bin.number + 1) - less : 0;
        const u64 less_before = block_exclusive_sum(u64(less), totals[0]),
                  inside_before = block_exclusive_sum(u64(inside), totals[1]);
        if (own)
            own->less_before = less_before, own->inside_before = inside_before, own->less = less,
            own->inside = inside;
        if (threadIdx.x != task.chunks - 1)
            return;

        memcpy(progress.cut, &cut, sizeof cut);
        const bool kth_only = arguments.call.kth_only;
        const u64 candidates = (kth_only ? 0 : less_before + less) + cut.inside;
        if (!progress.buffered_pass && !cut.is_settled(kth_only) &&
            candidates <=
                min(task.chunks * arguments.candidate_pitch, row.length / PP_TOP_K_LEAST_SHRINK)) {
            progress.buffered = candidates;
            progress.buffered_pass = arguments.pass + 1;
        }
    }
};

// The first pass is made even if every key is taken, for the census.
template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_RADIX_THREADS,
                                  PP_TOP_K_THREADS_PER_SM / PP_TOP_K_RADIX_THREADS)
    count_chunks(const __grid_constant__ Arguments arguments)
{
    const pp_top_k_call &call = arguments.call;
    Histogram::clear();
    __syncthreads();
    await_stream();
    pp_top_k_task task;
    if (!find_task(arguments, blockIdx.x, task))
        return;
    const RowChunk<Key> chunk{arguments, task};
    if (pp_top_k_given(&call, chunk.row.length) == 0)
        return;
    const auto cut =
        arguments.pass == 0 ? first_cut<Key, u64>(call, chunk.row.length) : chunk.latest_cut();
    if (arguments.pass > 0 && cut.is_settled(call.kth_only))
        return;

    const u32 shift = cut.shift_for(PP_TOP_K_RADIX_BITS);
    if (chunk.publish(count_digits(Coding<Key>{call}, chunk.source(chunk.progress.buffered_pass),
                                   cut, shift)))
        chunk.choose_bin(cut, shift);
}

// Before a pass, buffers the candidates if that pass is the first to read them. After the last,
// writes the output.
template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_RADIX_THREADS,
                                  PP_TOP_K_THREADS_PER_SM / PP_TOP_K_RADIX_THREADS)
    take_chunks(const __grid_constant__ Arguments arguments)
{
    const pp_top_k_call &call = arguments.call;
    await_stream();
    pp_top_k_task task;
    if (!find_task(arguments, blockIdx.x, task))
        return;
    const RowChunk<Key> chunk{arguments, task};
    const bool buffers = arguments.writes_candidates;
    if (!buffers)
        close_row<Key>(call, task.row, chunk.row.length,
                       {task.chunk * blockDim.x + threadIdx.x, task.chunks * blockDim.x});
    if (pp_top_k_given(&call, chunk.row.length) == 0 ||
        (buffers && chunk.progress.buffered_pass != arguments.pass))
        return;

    // The row's quota, as it falls on this chunk.
    const auto cut = chunk.latest_cut();
    const pp_top_k_census &census = chunk.census;
    const u64 first = call.kth_only && !buffers ? cut.wanted - 1 : 0,
              end = buffers ? cut.inside : cut.wanted;
    const auto in_chunk = [&](u64 number) {
        return u32(min(number - min(number, census.inside_before), u64(census.inside)));
    };
    const Quota quota = {in_chunk(first), in_chunk(end)};
    const u64 slot = (call.kth_only ? 0 : census.less_before) +
                     min(max(census.inside_before, first), end) - first;
    const u32 count = (call.kth_only ? 0 : census.less) + quota.end - quota.first;
    if (count > 0)
        take_items(Coding<Key>{call},
                   buffers ? Sink<Key>::of_candidates(arguments, chunk.first_task, slot)
                           : Sink<Key>::of_row(call, task.row, slot),
                   chunk.source(chunk.progress.buffered_pass && !buffers), cut, !call.kth_only,
                   quota, count);
}

} // namespace pp::top_k
