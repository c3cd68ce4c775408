// Top-k in one pass: a threshold filter into a candidate buffer, as in WarpSelect (Johnson, Douze
// and Jegou, "Billion-scale similarity search with GPUs", 2017). Ours takes its first threshold
// from a random sample, as Floyd and Rivest's selection does, so the buffer seldom fills. When it
// does, a radix select prunes it. If the sample misled and too few keys passed, the block reads
// them again with no threshold.
//
// Where rows are few, the blocks of a cluster share one, and find its cut together. A row too long
// for that is split into chunks, which each give their best k. A second launch selects from those.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/sort/top_k/candidates.cuh"
#include "kernels/sort/top_k/items.cuh"
#include "kernels/sort/top_k/tile.cuh"
#include "lib/items/hashes.h"

namespace pp::top_k
{

// A code that at least k of the source's keys are very likely not to exceed. It is the same
// throughout a cluster. Contains barriers.
template <class Key>
PP_DEVICE CodeOf<Key> guess_threshold(const Arguments &arguments, Candidates<Key> &candidates,
                                      const Source<Key> &source, u32 k)
{
    const u32 length = u32(source.length);
    const float expected = __fdividef(float(k) * float(blockDim.x), float(length));
    const u32 rank = arguments.is_misled
                         ? 1
                         : u32(expected + PP_TOP_K_GUESS_DEVIATIONS * expected * rsqrtf(expected)) +
                               arguments.guess_margin;
    if (length <= 4 * blockDim.x || rank >= blockDim.x)
        return Coding<Key>::GREATEST;

    // One key from each of as many equal parts as there are threads.
    const u32 random =
        u32(pp_mix(u32(reinterpret_cast<size_t>(source.keys)) + threadIdx.x + arguments.seed, 4));
    const u32 place =
        __umulhi(__funnelshift_r(random, threadIdx.x, pp_bit_length(blockDim.x - 1)), length);
    candidates.codes[threadIdx.x] = candidates.coding.code_of(bits_of(source.keys[place]));
    candidates.size = blockDim.x;
    auto cut = candidates.whole_cut({}, rank);
    candidates.settle(cut, {}, rank / PP_TOP_K_GUESS_SLACK_DIVISOR, false);
    candidates.size = 0;
    return cut.high;
}

// Leaves as the candidates those of the first k of the source's sort, or of the k-th, that lie in
// this block's `length` keys. Returns how many the cluster's earlier blocks have. k is from 1 to
// the source's length.
template <class Key>
PP_DEVICE u32 filter_keys(const Arguments &arguments, Cluster cluster, Candidates<Key> &candidates,
                          const Source<Key> &source, int length, u32 k, bool kth_only)
{
    Tile<Key> tile(candidates.keys, length);
    int start = tile.first_start(), from = 0;
    tile.load(start);
    CodeOf<Key> most = guess_threshold(arguments, candidates, source, k);

    for (;;) {
        // Append the keys within the threshold, until they end or the buffer is full.
        const Threshold<Key> threshold(candidates.coding, most);
#pragma unroll 1
        for (; start < length; start += tile.size()) {
            const u32 passed = tile.test(threshold, start, from);
            if (start + tile.size() < length)
                tile.load(start + tile.size());
            if (!candidates.append(passed, tile.first_place(start)))
                break;
        }
        __syncthreads();
        candidates.fetch_codes();

        // Prune: a full buffer by itself, and in the end the whole cluster's.
        const bool has_ended = start >= length;
        const Cluster pruning = has_ended ? cluster : Cluster();
        auto cut = candidates.whole_cut(pruning, k);
        if (cut.inside < k) {
            cluster.sync();
            candidates.size = candidates.coded = 0;
            start = tile.first_start();
            most = Coding<Key>::GREATEST;
        } else {
            if (!has_ended)
                from = candidates.places[candidates.size - 1] + 1;
            candidates.settle(cut, pruning, 0, kth_only && has_ended);
            Quota quota = cut.quota(kth_only && has_ended);
            const u32 earlier =
                pruning.size > 1 ? candidates.share(quota, cut, cluster, kth_only) : 0;
            candidates.keep(cut, quota, kth_only && has_ended);
            if (has_ended)
                return earlier;
            // A later key loses ties, so it must be below the cut's end.
            most = cut.high - 1;
            start = cut.high == 0 ? length : start;
        }
        tile.load(start < length ? start : tile.first_start());
    }
}

// The selected codes of the whole cluster, for ranking. Its blocks have at least k threads.
// Contains barriers.
template <class Key>
PP_DEVICE const CodeOf<Key> *gather_codes(Cluster cluster, const Candidates<Key> &candidates,
                                          u32 earlier, u32 k)
{
    __shared__ CodeOf<Key> own[PP_TOP_K_SORTED_K], all[PP_TOP_K_SORTED_K];
    if (cluster.size == 1)
        return candidates.codes;
    if (threadIdx.x < k)
        own[threadIdx.x] =
            threadIdx.x - earlier < candidates.size ? candidates.codes[threadIdx.x - earlier] : 0;
    cluster.sync();
    if (threadIdx.x < k)
        all[threadIdx.x] = cluster.sum(own[threadIdx.x]);
    __syncthreads();
    return all;
}

// How many candidates the chunks of a row gave. All that are full gave k.
PP_DEVICE u64 count_candidates(const Arguments &arguments, u32 chunks, u64 length)
{
    const u64 chunk_length = arguments.chunk_length, k = arguments.call.k;
    const u64 full = length >= (chunks - 1) * chunk_length ? chunks - 1 : length / chunk_length;
    return full * k + min(length - full * chunk_length, k);
}

// The cluster selects from the source, which gives at least one item. make_sink() says where the
// items go: to the output if this launch `is_last`. Contains barriers, and a sync() must follow.
template <class Key, class MakeSink>
PP_DEVICE void select_from(const Arguments &arguments, Cluster cluster, const Source<Key> &source,
                           bool is_last, MakeSink make_sink)
{
    const pp_top_k_call &call = arguments.call;
    const u32 k = u32(min(call.k, source.length));
    const u32 share =
        (u32(source.length - 1) >> pp_bit_length(cluster.size - 1) | (PP_TOP_K_VECTOR_BYTES - 1)) +
        1;
    const Source<Key> own = cluster.size > 1 ? source.chunk(call, cluster.rank, share) : source;
    __shared__ Source<Key> from; // in registers, these would spill
    __shared__ Sink<Key> to;
    if (threadIdx.x == blockDim.x - 1)
        from = own, to = make_sink();

    const Coding<Key> coding{call};
    Candidates<Key> candidates{coding, own.keys, arguments.capacity};
    const u32 earlier = filter_keys(arguments, cluster, candidates, source, int(own.length), k,
                                    call.kth_only && is_last);
    const CodeOf<Key> *ranked =
        call.sorts && is_last ? gather_codes(cluster, candidates, earlier, k) : nullptr;
    store_selected(call, to, Source<Key>(from), candidates.places, candidates.size,
                   {ranked, ranked ? k : 0, earlier}, {threadIdx.x, blockDim.x});
}

template <class Key>
PP_DEVICE Source<Key> plain_row(const pp_top_k_call &call, u32 row)
{
    return {static_cast<const Key *>(call.keys) + row * call.pitch, nullptr, 0, call.length.limit};
}

// Finds what a task selects from. It is empty if the task has nothing to give.
template <class Key>
PP_DEVICE Source<Key> open_task(const Arguments &arguments, Cluster cluster, u32 number,
                                pp_top_k_task task)
{
    const pp_top_k_call &call = arguments.call;
    if (arguments.reads_candidates && task.chunk > 0)
        return {};
    const Source<Key> row = Source<Key>::of_row(call, task.row);
    if (arguments.writes_candidates)
        return row.chunk(call, task.chunk, arguments.chunk_length);
    close_row<Key>(call, task.row, row.length,
                   {cluster.rank * blockDim.x + threadIdx.x, cluster.size * blockDim.x});
    if (pp_top_k_given(&call, row.length) == 0)
        return {};
    if (arguments.reads_candidates)
        return Sink<Key>::of_candidates(arguments, number)
            .as_source(count_candidates(arguments, task.chunks, row.length));
    return row;
}

template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_THREADS_PER_SM)
    filter_tasks(const __grid_constant__ Arguments arguments)
{
    const Cluster cluster = Cluster::of_launch();
    const u32 cluster_bits = pp_bit_length(cluster.size - 1);
    CandidateBins::clear(cluster);
    await_stream();
    if (arguments.writes_candidates)
        start_next_kernel();

#pragma unroll 1
    for (u32 turn = blockIdx.x >> cluster_bits; turn < arguments.tasks;
         turn += gridDim.x >> cluster_bits) {
        const u32 number = arguments.reads_candidates ? turn * arguments.chunks : turn;
        pp_top_k_task task = {number};
        if (!arguments.is_plain && !find_task(arguments, number, task))
            return;
        const Source<Key> source = arguments.is_plain
                                       ? plain_row<Key>(arguments.call, number)
                                       : open_task<Key>(arguments, cluster, number, task);
        if (source.length == 0)
            continue;
        select_from(arguments, cluster, source, !arguments.writes_candidates, [&] {
            return arguments.writes_candidates ? Sink<Key>::of_candidates(arguments, number)
                                               : Sink<Key>::of_row(arguments.call, task.row);
        });
        cluster.sync();
    }
}

// A block for each plain row. Among many rows, the instructions that tasks and clusters take would
// show.
template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_THREADS_PER_SM)
    filter_rows(const __grid_constant__ Arguments arguments)
{
    CandidateBins::clear({});
    await_stream();
    const Source<Key> row = plain_row<Key>(arguments.call, blockIdx.x);
    prefetch(row.keys, min(u32(row.length), PP_TOP_K_PREFETCHED_TILES * u32(Tile<Key>::size())));
    select_from(arguments, {}, row, true,
                [&] { return Sink<Key>::of_row(arguments.call, blockIdx.x); });
}

} // namespace pp::top_k
