// The linear recurrence y = a * y + b, as a single-pass scan of affine maps with decoupled
// look-back (Blelloch, "Prefix Sums and Their Applications", 1990). Each item of `a` and `b` is
// read once, and waits in shared memory.
//
// A scan of pairs would give every item a map. Here only each thread's 128 bytes, a *leaf*, get
// one. The maps before a leaf give the state that enters it, and from there the thread runs the
// recurrence itself.
#include "kernels/scan/nodes.cuh"
#include "kernels/scan/rows/row_tile.cuh"

namespace pp::recurrence
{

using namespace scan;
using Arguments = pp_recurrence_arguments;
constexpr u32 WARPS = PP_RECURRENCE_THREADS / WARP;

template <parprim_type Type>
struct Compose {
    using Multiply = FloatOperator<Type, PP_OP_PRODUCT>;
    using State = typename Multiply::Sum;

    struct Sum {
        State a, b;

        PP_DEVICE State operator()(State y) const
        {
            if constexpr (Type == PARPRIM_F64)
                return pp_scale_double(a, y) + b;
            else
                return pp_scale_float(a, y) + b;
        }
    };

    PP_DEVICE static Sum neutral()
    {
        return {1, -0.0};
    }

    PP_DEVICE Sum operator()(Sum first, Sum second) const
    {
        return {Multiply()(first.a, second.a), second(first.b)};
    }
};

template <parprim_type Type>
struct Leaf {
    using Op = Compose<Type>;
    using Map = typename Op::Sum;
    using State = typename Op::State;
    using Format = typename Op::Multiply;
    using Tile = RowTile<typename Format::Bits>;
    static constexpr int VECTOR = Tile::Items::ITEMS;

    const Arguments &arguments;
    const Tile &tile;
    State factor;

    PP_DEVICE void load() const
    {
#pragma unroll 1
        for (u32 array = 0; array < 2 - arguments.one_factor; array++)
            tile.load(array ? factors() : terms(), array ? arguments.a : arguments.b);
    }

    PP_DEVICE void store() const
    {
        tile.store(terms(), arguments.out);
    }

    // The leaf's map. Its `b` is the state that it ends with if it starts from `state`.
    //
    // Here and below, plain arithmetic goes first. It differs from the operator only where it gives
    // NaN, which then lasts.
    PP_DEVICE Map reduce(State state) const
    {
        Map total = {1, state};
#pragma unroll 2
        for (u32 vector = 0; vector < Tile::THREAD_VECTORS; vector++) {
            Map steps[VECTOR];
            read(vector, steps);
            unrolled<VECTOR>([&](int i) {
                total = {total.a * steps[i].a, steps[i].a * total.b + steps[i].b};
            });
        }
        if (!isnan(total.a) && !isnan(total.b))
            return total;
        total = {1, state};
#pragma unroll 1
        for (u32 vector = 0; vector < Tile::THREAD_VECTORS; vector++) {
            Map steps[VECTOR];
            read(vector, steps);
            unrolled<VECTOR>([&](int i) { total = Op()(total, steps[i]); });
        }
        return total;
    }

    // Replaces the terms with the outputs. Each item starts from enter(item, the state before), and
    // leave(item, its output) follows.
    template <class Enter, class Leave>
    PP_DEVICE void run(State state, Enter enter, Leave leave) const
    {
#pragma unroll 1
        for (u32 vector = 0; vector < Tile::THREAD_VECTORS; vector++) {
            Map steps[VECTOR];
            State outputs[VECTOR], before = state;
            bool has_nan = false;
            read(vector, steps);
            unrolled<VECTOR>([&](int i) {
                before = outputs[i] = steps[i].a * enter(vector * VECTOR + i, before) + steps[i].b;
                has_nan |= isnan(outputs[i]);
            });
            if (has_nan)
                unrolled<VECTOR>([&](int i) {
                    state = outputs[i] = steps[i](enter(vector * VECTOR + i, state));
                });
            unrolled<VECTOR>([&](int i) { leave(vector * VECTOR + i, outputs[i]); });
            state = outputs[VECTOR - 1];
            tile.write(terms(), vector, narrow_vector<Type>(outputs));
        }
    }

  private:
    PP_DEVICE static WarpStorage *terms()
    {
        return dynamic_shared<WarpStorage>();
    }

    PP_DEVICE static WarpStorage *factors()
    {
        return terms() + WARPS;
    }

    PP_DEVICE void read(u32 vector, Map (&steps)[VECTOR]) const
    {
        State a[VECTOR], b[VECTOR];
        widen_vector<Type>(b, tile.read(terms(), vector));
        unrolled<VECTOR>([&](int i) { a[i] = factor; });
        if (!arguments.one_factor)
            widen_vector<Type>(a, tile.read(factors(), vector));
        unrolled<VECTOR>([&](int i) { steps[i] = {a[i], b[i]}; });
    }
};

// The states that the rows start from and end with. A row's last leaf depends on its first, which
// has read the one by the time that the other is written. So they may share an array.
template <class State>
struct RowStates {
    const Arguments &arguments;

    PP_DEVICE State initial(u64 row) const
    {
        const bool is_given = arguments.initial && row < arguments.tiles.rows;
        return is_given ? static_cast<const State *>(arguments.initial)[index_of(row)] : 0;
    }

    PP_DEVICE void set_final(u64 row, State state) const
    {
        if (row < arguments.tiles.rows)
            static_cast<State *>(arguments.final_out)[index_of(row)] = state;
    }

  private:
    PP_DEVICE u64 index_of(u64 row) const
    {
        return arguments.tiles.backward ? arguments.tiles.rows - 1 - row : row;
    }
};

// From the whole block: the state that enters each thread's leaf, unless that begins a row. The
// farthest node holds the row's initial state, so the nodes apply from there on.
template <class Op, class Tiling>
PP_DEVICE typename Op::State entering_state(const Tiling &tiling, ClaimedTile tile,
                                            typename Op::Sum own)
{
    using Map = typename Op::Sum;
    __shared__ TileNodes<Map, WARPS> shared;
    ThreadNodes<Map, WARPS> nodes{shared, build_nodes<WARP>(own, Op()), tiling.thread_halves(), 0};
    if (tiling.crosses_warps()) {
        if (lane() == WARP - 1)
            shared.warps[warp()] = nodes.of_lane;
        __syncthreads();
        if (warp() == 0) {
            const u32 count =
                tiling.template look_back<Op>(tile, shared.build(Op()), shared.earlier);
            if (lane() == 0)
                shared.earlier_count = count;
        }
        __syncthreads();
        nodes.earlier_count = shared.earlier_count;
    }
    typename Op::State state = 0;
    nodes.from_farthest([&](Map node) { state = node(state); });
    return state;
}

// Runs a leaf that begins at `first`. Few warps have to start or end rows on the way.
template <class Own, class Tiling>
PP_DEVICE void run_leaf(const Own &leaf, const Tiling &tiling, Place first,
                        typename Own::State state)
{
    using State = typename Own::State;
    constexpr u32 ITEMS = Tiling::THREAD_ITEMS;
    const Arguments &arguments = leaf.arguments;
    const RowStates<State> states{arguments};
    const u32 slot_mask = tiling.slot_mask();
    const bool starts_rows = slot_mask < ITEMS - 1;
    const u64 to_end = tiling.length - 1 - first.column;
    const bool ends_rows = arguments.final_out && to_end < ITEMS;
    const auto row_of = [&](u32 item) { return first.row + (item >> tiling.slot_shift); };
    const auto ignore = [](u32, State) {};

    if (__any_sync(ALL_LANES, ends_rows) || (starts_rows && arguments.initial))
        leaf.run(
            state,
            [&](u32 item, State before) {
                return item & slot_mask || item == 0 ? before : states.initial(row_of(item));
            },
            [&](u32 item, State after) {
                if (ends_rows && (item & slot_mask) == u32(to_end))
                    states.set_final(row_of(item), after);
            });
    else if (starts_rows)
        leaf.run(
            state, [&](u32 item, State before) { return item & slot_mask ? before : 0; }, ignore);
    else
        leaf.run(
            state, [](u32, State before) { return before; }, ignore);
}

// Rows of no items have a slot each, and keep their states.
template <class State, class Tiling>
PP_DEVICE void copy_states(const Arguments &arguments, const Tiling &tiling, u32 tile)
{
    const RowStates<State> states{arguments};
#pragma unroll 1
    for (u32 item = threadIdx.x; item < Tiling::ITEMS; item += PP_RECURRENCE_THREADS) {
        const Place place = tiling.place(tile, item);
        if (place.column == 0)
            states.set_final(place.row, states.initial(place.row));
    }
}

template <parprim_type Type>
__global__ void __launch_bounds__(PP_RECURRENCE_THREADS, PP_RECURRENCE_BLOCKS_PER_SM)
    run_recurrence(const Arguments arguments)
{
    using Own = Leaf<Type>;
    using State = typename Own::State;
    constexpr u32 LEAF_ITEMS = Own::Tile::THREAD_ITEMS;

    // Claim a tile.
    await_stream();
    const RowTiling<typename Own::Format::Bits, PP_RECURRENCE_THREADS, PP_RECURRENCE_BAND_ROWS>
        tiling(arguments.tiles);
    const ClaimedTile tile = tiling.claim([&] {
        tiling.prefetch_ahead(arguments.b);
        if (!arguments.one_factor)
            tiling.prefetch_ahead(arguments.a);
    });
    if (tile.index >= tiling.tiles)
        return;

    // Load.
    const typename Own::Tile rows(tiling, tile.index);
    const bool has_factor = arguments.one_factor && tiling.length > 0;
    const Own leaf{arguments, rows, has_factor ? *static_cast<const State *>(arguments.a) : 0};
    const Place first = tiling.place(tile.index, threadIdx.x * LEAF_ITEMS);
    leaf.load();
    State state = first.column == 0 ? RowStates<State>{arguments}.initial(first.row) : 0;
    await_copies();

    // Find the state that enters the leaf.
    if (tiling.slot_mask() >= LEAF_ITEMS || tiling.looks_back()) {
        const State entering = entering_state<typename Own::Op>(
            tiling, tile, rows.is_empty() ? Own::Op::neutral() : leaf.reduce(state));
        state = first.column == 0 ? state : entering;
    }

    // Run the recurrence, and store.
    if (!rows.is_empty()) {
        run_leaf(leaf, tiling, first, state);
        leaf.store();
    } else if (tiling.length == 0 && arguments.final_out) {
        copy_states<State>(arguments, tiling, tile.index);
    }
}

} // namespace pp::recurrence

const void *pp_recurrence_kernel(parprim_type type)
{
    using pp::address_of, pp::recurrence::run_recurrence;
    return type == PARPRIM_F16    ? address_of(run_recurrence<PARPRIM_F16>)
           : type == PARPRIM_BF16 ? address_of(run_recurrence<PARPRIM_BF16>)
           : type == PARPRIM_F32  ? address_of(run_recurrence<PARPRIM_F32>)
                                  : address_of(run_recurrence<PARPRIM_F64>);
}
