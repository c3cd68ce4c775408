// Reduce and arg-reduce of short rows, in one launch that reads each item once. A team of 1 to 256
// threads takes a row, so a block takes as many rows as keep its threads busy.
//
// Floats get the order of tiles.cu: the row is laid out in columns, which are folded serially and
// then added in halves. A short row fills only the first columns, and the others change nothing.
#include "kernels/block/collectives.cuh"
#include "kernels/block/occupancy.cuh"
#include "kernels/reduce/rows.cuh"

namespace pp::reduce
{

using Arguments = pp_reduce_teams_arguments;
constexpr int COLUMNS = PP_TEAM_COLUMNS;

struct Team {
    u32 size, member;
    u64 row;
    u32 length; // 0 past the last row

    PP_DEVICE explicit Team(const Arguments &arguments)
        : size(1 << arguments.team_shift), member(threadIdx.x & (size - 1)),
          row(grid_thread() >> arguments.team_shift),
          length(row < arguments.rows.rows ? u32(length_of(arguments.rows)) : 0)
    {
    }

    // Calls take(which of its columns, the index, the bits) for the member's items, in order.
    template <class Bits, class Take>
    PP_DEVICE void each_item(const Bits *items, Take take) const
    {
#pragma unroll 1
        for (u32 first = member; first < length; first += COLUMNS * size) {
            Code<Bits> bits[COLUMNS];
            unrolled<COLUMNS>([&](int i) {
                bits[i] = first + i * size < length ? __ldg(items + first + i * size) : 0;
            });
            unrolled<COLUMNS>([&](int i) {
                if (first + i * size < length)
                    take(i, first + i * size, bits[i]);
            });
        }
    }

    // From the whole block: combines the members' values in halves. The first member has the
    // result.
    template <class T, class Op>
    PP_DEVICE T combine(T value, Op op) const
    {
        __shared__ T values[PP_REDUCE_THREADS];
#pragma unroll 1
        for (u32 half = size / 2; half >= WARP; half /= 2) {
            if (member >= half && member < 2 * half)
                values[threadIdx.x] = value;
            __syncthreads();
            if (member < half)
                value = op(value, values[threadIdx.x + half]);
        }
#pragma unroll 1
        for (u32 half = min(size, WARP) / 2; half > 0; half /= 2)
            value = op(value, from_lane(value, lane() ^ half));
        return value;
    }
};

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS,
                                  blocks_that_fit(PP_REDUCE_THREADS, PP_TEAM_BLOCKS_PER_SM))
    reduce_rows(const Arguments arguments)
{
    constexpr int OWN = Op::EXACT ? 1 : COLUMNS;
    const Team team(arguments);
    typename Op::Sum own[OWN];
    unrolled<OWN>([&](int i) { own[i] = Op::neutral(); });
    with_reader<Op>(arguments.rows.in, [&](auto read, auto items) {
        team.each_item(items + team.row * arguments.rows.pitch, [&](int i, u32, auto bits) {
            own[i % OWN] = Op()(own[i % OWN], read(bits));
        });
    });
#pragma unroll
    for (int half = OWN / 2; half > 0; half /= 2)
        unrolled<OWN / 2>([&](int i) {
            if (i < half)
                own[i] = Op()(own[i], own[i + half]);
        });

    const typename Op::Sum total = team.combine(own[0], Op());
    if (team.member == 0 && team.row < arguments.rows.rows)
        store_total<Op>(arguments.out, team.row,
                        team.length ? total : total_of_nothing<Op>(arguments.out.format));
}

template <class Word>
__global__ void __launch_bounds__(PP_REDUCE_THREADS,
                                  blocks_that_fit(PP_REDUCE_THREADS, PP_TEAM_BLOCKS_PER_SM))
    locate_extremes(const Arguments arguments)
{
    using Op = IntegerOperator<Word, PP_OP_GREATEST>;
    const Word ceiling = ceiling_of<Word>(arguments.rows.in.format);
    const Team team(arguments);
    Candidate<Word> best = {0, team.member}; // past the row's end, it loses even a tie
    with_reader<Op>(arguments.rows.in, [&](auto read, auto items) {
        team.each_item(items + team.row * arguments.rows.pitch, [&](int, u32 index, auto bits) {
            const Word code = min(read(bits), ceiling);
            if (code > best.code)
                best = {code, index};
        });
    });

    best = team.combine(best, Better());
    if (team.member == 0 && team.row < arguments.rows.rows)
        write_extreme<Word>(arguments.out, arguments.index_out, arguments.index_bytes,
                            arguments.rows, team.row, team.length ? best.index : NO_INDEX);
}

} // namespace pp::reduce

const void *pp_reduce_teams_kernel(pp_monoid monoid, bool to_index)
{
    using namespace pp;
    if (to_index)
        return monoid.bytes == 8 ? address_of(reduce::locate_extremes<u64>)
                                 : address_of(reduce::locate_extremes<u32>);
    return for_operator(monoid,
                        [](auto op) { return address_of(reduce::reduce_rows<decltype(op)>); });
}
