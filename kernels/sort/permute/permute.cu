// Gather, scatter and copy; there is no paper. Reads each item and its index once, and writes the
// item once. Items move in *units*, the widest words that their size and addresses allow, with
// neighbouring threads on neighbouring units, so that wide items coalesce.
#include "kernels/block/units.cuh"
#include "kernels/sort/permute/permute.h"
#include "lib/items/indices.h"

namespace pp::permute
{

constexpr u32 THREADS = PP_PERMUTE_THREADS;
constexpr int UNITS = PP_PERMUTE_THREAD_UNITS;

struct Range {
    u64 begin, end;

    PP_DEVICE bool has(u64 position) const
    {
        return position >= begin && position < end;
    }
};

// Wrong offsets may leave `begin` past `end`, but both are within the row.
PP_DEVICE Range covered_positions(const pp_permute_arguments &arguments)
{
    const u64 length = resolve(arguments.length);
    if (!arguments.offsets)
        return {0, length};
    const auto offset = [&](u64 at) {
        return min(u64(pp_index_at(arguments.offsets, arguments.offset_bytes, at)), length);
    };
    return {offset(0), offset(arguments.segments)};
}

PP_DEVICE u64 first_unit()
{
    return u64(blockIdx.x) * PP_PERMUTE_TILE_UNITS + threadIdx.x;
}

// Specialisations, from the cheapest to the most general; each can do the work of those before it.
enum Form { SINGLE_UNITS, ONE_ROW, ROWS };

struct Place {
    u64 row, position;
    u32 byte;
    bool covered;
};

template <Form F>
PP_DEVICE void find_places(Place (&places)[UNITS], const pp_permute_arguments &arguments)
{
    const Range covered = covered_positions(arguments);
    const u64 length = arguments.length.limit;
    const pp_units units = F == SINGLE_UNITS ? pp_units{0, 1, THREADS, 0} : arguments.units;
    UnitCursor<u64> cursor(units, first_unit());
    u64 row = 0;
    unrolled<UNITS>([&](int i) {
        if (F == ROWS && cursor.item >= length) {
            const u64 passed = cursor.item / length;
            row += passed;
            cursor.item -= passed * length;
        }
        places[i] = {row, cursor.item, cursor.unit * units.bytes,
                     (F != ROWS || row < arguments.rows) && covered.has(cursor.item)};
        cursor.advance(units);
    });
}

template <class Index>
PP_DEVICE void load_indices(u64 (&indices)[UNITS], const Place (&places)[UNITS],
                            const pp_permute_arguments &arguments)
{
    const Index *all = static_cast<const Index *>(arguments.indices);
    unrolled<UNITS>([&](int i) {
        const Place &place = places[i];
        indices[i] = place.covered ? all[place.row * arguments.index_pitch + place.position] : 0;
    });
}

template <Form F>
__global__ void __launch_bounds__(THREADS) move_items(const pp_permute_arguments arguments)
{
    Place places[UNITS];
    find_places<F>(places, arguments);

    u64 indices[UNITS];
    if (F == ROWS && !arguments.indices)
        unrolled<UNITS>([&](int i) { indices[i] = places[i].position; });
    else if (arguments.index_bytes == 4)
        load_indices<u32>(indices, places, arguments);
    else
        load_indices<u64>(indices, places, arguments);

    UnitMove moves[UNITS];
    const auto move_of = [&](int i, u64 to, u64 from) {
        const Place &place = places[i];
        return UnitMove{arguments.out + (place.row * arguments.out_row_bytes +
                                         to * arguments.out_item_bytes + place.byte),
                        arguments.in + (place.row * arguments.in_row_bytes +
                                        from * arguments.in_item_bytes + place.byte),
                        place.covered && indices[i] < arguments.indexed_length};
    };
    if (arguments.scatters)
        unrolled<UNITS>([&](int i) { moves[i] = move_of(i, indices[i], places[i].position); });
    else
        unrolled<UNITS>([&](int i) { moves[i] = move_of(i, places[i].position, indices[i]); });
    move_units(moves, arguments.units.bytes);
}

// A copy's units need not divide an item, so block 0 copies the leftover bytes at both ends.
__global__ void __launch_bounds__(THREADS) copy_items(const pp_permute_arguments arguments)
{
    const Range covered = covered_positions(arguments);
    const Range bytes = {covered.begin * arguments.out_item_bytes,
                         min(covered.end, arguments.indexed_length) * arguments.out_item_bytes};
    const u64 unit_bytes = arguments.units.bytes;
    const Range whole = {(bytes.begin + unit_bytes - 1) & ~(unit_bytes - 1),
                         bytes.end & ~(unit_bytes - 1)};

    UnitMove moves[UNITS];
    unrolled<UNITS>([&](int i) {
        const u64 at = (first_unit() + i * THREADS) * unit_bytes;
        moves[i] = {arguments.out + at, arguments.in + at, whole.has(at)};
    });
    move_units(moves, arguments.units.bytes);

    if (blockIdx.x == 0 && warp() < 2) {
        const u64 at = (warp() == 0 ? bytes.begin : max(whole.begin, whole.end)) + lane();
        if (at < (warp() == 0 ? min(whole.begin, bytes.end) : bytes.end))
            arguments.out[at] = arguments.in[at];
    }
}

} // namespace pp::permute

pp_permute_kernels pp_all_permute_kernels(void)
{
    using namespace pp;
    using namespace pp::permute;
    return {address_of(move_items<SINGLE_UNITS>), address_of(move_items<ONE_ROW>),
            address_of(move_items<ROWS>), address_of(copy_items)};
}
