// List ranking after Helman and JaJa ("Designing Practical Efficient Algorithms for Symmetric
// Multiprocessors", 1999): a thread walks each sublist. Ours ranks the sublists by Wyllie's pointer
// jumping, not serially, and falls back to jumping on all nodes if a walk is too long. A node costs
// one scattered update of its cell, and 16 bytes of streaming besides its link and its rank.
#include "kernels/block/thread.cuh"
#include "kernels/list/cells.h"
#include "kernels/list/list.h"
#include "lib/items/indices.h"

namespace pp::list
{

static_assert(PP_LIST_WINDOW_NODES == WARP, "a warp takes a window");

// Marks a node whose predecessor is the node before it in the window. A walk passes a run of such
// nodes in one step, using the cell of the run's first node, its *leader*.
constexpr u32 FOLLOWER = PP_LIST_WALKED | PP_LIST_END;

PP_DEVICE bool jumps_all_nodes(const pp_list_arguments &arguments)
{
    return !arguments.gave_up || *arguments.gave_up;
}

PP_DEVICE u32 link_of(const pp_list_arguments &arguments, u32 node)
{
    return pp_list_link(pp_index_at(arguments.next, arguments.index_bytes, node), arguments.count);
}

PP_DEVICE u32 leader_of(u32 member_lane, u32 leaders)
{
    return member_lane - __clz(leaders << (WARP - 1 - member_lane));
}

// Calls body(node) in whole warps, so the last nodes may not exist.
template <class Body>
PP_DEVICE void each_in_windows(u32 count, Body body)
{
#pragma unroll 1
    for (u32 node = u32(grid_thread()); node - lane() < count; node += u32(grid_threads()))
        body(node);
}

__global__ void __launch_bounds__(PP_LIST_THREADS) split(const pp_list_arguments arguments)
{
    if (grid_thread() == 0)
        *arguments.gave_up = false;
    each_in_windows(arguments.count, [&](u32 node) {
        const bool exists = node < arguments.count;
        const u32 link = exists ? link_of(arguments, node) : PP_LIST_END;
        const u32 continued =
            __ballot_sync(ALL_LANES, link == node + 1 && link != PP_LIST_END) & ALL_LANES >> 1;
        const u32 leaders = ~(continued << 1);
        const u32 run_nodes = __ffs(~continued >> lane());
        u64 cell = pp_cell(__shfl_sync(ALL_LANES, link, lane() + run_nodes - 1), run_nodes);

        const u32 window = node / WARP;
        const u32 splitter = pp_list_splitter(window, WARP, arguments.head, arguments.count);
        if (lane() == leader_of(splitter % WARP, leaders)) {
            arguments.sublists[window] = cell;
            cell = pp_cell(PP_LIST_WALKED | window, 0);
        }
        if (exists)
            arguments.cells[node] = leaders >> lane() & 1 ? cell : pp_cell(FOLLOWER, 0);
    });
}

__global__ void __launch_bounds__(PP_LIST_WALK_THREADS) walk(const pp_list_arguments arguments)
{
    const u32 sublist = u32(grid_thread());
    if (sublist >= arguments.windows)
        return;
    const u64 start = arguments.sublists[sublist];
    u32 link = pp_cell_link(start), distance = pp_cell_distance(start);
    u64 cell = 0;
#pragma unroll 1
    for (u32 step = 0; link < PP_LIST_END; step++) {
        if (step == PP_LIST_MAX_STEPS) {
            *arguments.gave_up = true;
            return;
        }
        u64 *place = arguments.cells + link;
        cell = __ldcg(place);
        link = pp_cell_link(cell);
        if (!(link & PP_LIST_WALKED)) {
            *place = pp_cell(PP_LIST_WALKED | sublist, distance);
            distance += pp_cell_distance(cell);
        }
    }
    arguments.sublists[sublist] = pp_cell(link & ~PP_LIST_WALKED, distance);
    if (link & PP_LIST_WALKED && (link == FOLLOWER || pp_cell_distance(cell) != 0))
        pp_note_fault(arguments.faults, PP_FAULT_LIST, 0);
}

__global__ void __launch_bounds__(PP_LIST_THREADS) link_all(const pp_list_arguments arguments)
{
    if (jumps_all_nodes(arguments))
        each_in_windows(arguments.count, [&](u32 node) {
            if (node < arguments.count)
                arguments.cells[node] = pp_cell(link_of(arguments, node), 1);
        });
}

// Pointer jumping in place. A cell is one word, and is valid both before and after its update, so
// races are harmless: a round multiplies every cell's reach by at least PP_LIST_HOPS + 1.
__global__ void __launch_bounds__(PP_LIST_THREADS) jump(const pp_list_arguments arguments)
{
    const bool all_nodes = jumps_all_nodes(arguments);
    volatile u64 *cells = all_nodes ? arguments.cells : arguments.sublists;
    const u32 count = all_nodes ? arguments.count : arguments.windows;
    each_in_windows(count, [&](u32 at) {
        u64 cell = at < count ? cells[at] : pp_cell(PP_LIST_END, 0);
        if (pp_cell_link(cell) == PP_LIST_END)
            return;
#pragma unroll 1
        for (u32 hop = 0; hop < PP_LIST_HOPS && pp_cell_link(cell) != PP_LIST_END; hop++)
            cell = cells[pp_cell_link(cell)] + pp_cell(0, pp_cell_distance(cell));
        cells[at] = cell;
    });
}

// The nodes from this one to the tail. From all lanes.
PP_DEVICE u32 nodes_left_by_sublist(const pp_list_arguments &arguments, u64 cell)
{
    const u32 sublist = pp_cell_link(cell) ^ PP_LIST_WALKED;
    const u32 from_splitter =
        sublist < arguments.windows ? pp_cell_distance(arguments.sublists[sublist]) : 0;
    const u32 leader = leader_of(lane(), __ballot_sync(ALL_LANES, pp_cell_link(cell) != FOLLOWER));
    return __shfl_sync(ALL_LANES, from_splitter - pp_cell_distance(cell), leader) -
           (lane() - leader);
}

// A head that is a follower has a predecessor, so the links are not one list that starts there.
PP_DEVICE bool head_leads_through_all(const pp_list_arguments &arguments, bool all_nodes)
{
    const u64 own = arguments.cells[arguments.head];
    const u64 to_end = all_nodes ? own : arguments.sublists[arguments.head / WARP];
    return pp_cell_link(own) != FOLLOWER && to_end == pp_cell(PP_LIST_END, arguments.count);
}

PP_DEVICE bool is_tail(const pp_list_arguments &arguments, u32 node)
{
    return pp_is_tail_link(pp_index_at(arguments.next, arguments.index_bytes, node),
                           arguments.index_bytes);
}

__global__ void __launch_bounds__(PP_LIST_THREADS) rank(const pp_list_arguments arguments)
{
    const bool all_nodes = jumps_all_nodes(arguments);
    bool wrong = grid_thread() == 0 && !head_leads_through_all(arguments, all_nodes);
    each_in_windows(arguments.count, [&](u32 node) {
        const bool exists = node < arguments.count;
        const u64 cell = exists ? __ldcs(arguments.cells + node) : pp_cell(FOLLOWER, 0);
        const u32 left =
            all_nodes ? pp_cell_distance(cell) : nodes_left_by_sublist(arguments, cell);
        if (exists)
            pp_set_index(arguments.ranks_out, arguments.index_bytes, node, arguments.count - left);
        if (exists && left == 1)
            wrong |= !is_tail(arguments, node);
    });
    if (wrong)
        pp_note_fault(arguments.faults, PP_FAULT_LIST, 0);
}

} // namespace pp::list

const void *pp_list_kernel(pp_list_step step)
{
    using namespace pp::list;
    void (*const kernels[PP_LIST_STEPS])(pp_list_arguments) = {split, walk, link_all, jump, rank};
    return pp::address_of(kernels[step]);
}
