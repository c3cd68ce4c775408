// One column's totals in shared memory, for groups with ids from 0 up.
//
// They lie in *planes* of 32-bit words, as only those have native atomic adds there. If there is
// room, each group has up to 32 copies of its total. The lanes of a warp then update different
// banks, even when they all have one key. Each lane also has a spare place, for rows that are not
// to count, which is cheaper than a branch round every update.
#pragma once

#include "kernels/block/sums.cuh"
#include "kernels/group/strip.cuh"

namespace pp::group
{

struct Copies {
    u32 bits;   // there are 2^bits
    u32 places; // in a plane; even, so that two planes can hold 64-bit words

    // As many as fit in `room` places, but no more than `rows` would use.
    PP_DEVICE Copies(u32 groups, u32 room, u64 rows)
    {
        const u32 most = u32(min(u64(most_groups(room)), rows / DEPTH)) / max(groups, 1u);
        bits = most > 1 ? min(31 - __clz(most), 5) : 0;
        places = (groups << bits) + WARP + 1 & ~1u;
    }

    PP_DEVICE static u32 most_groups(u32 room)
    {
        return room - WARP & ~1u;
    }

    PP_DEVICE u32 own_copy() const
    {
        return lane() & (1u << bits) - 1;
    }

    PP_DEVICE u32 own_place(u32 id) const
    {
        return (id << bits) + own_copy();
    }

    PP_DEVICE u32 spare_place() const
    {
        return places - WARP + lane();
    }

    // Lanes start at different copies, to spare the banks.
    template <class Visit>
    PP_DEVICE void for_places(u32 id, Visit visit) const
    {
#pragma unroll 2
        for (u32 copy = 0; copy < 1u << bits; copy++)
            visit(own_place(id) ^ copy);
    }
};

// From the whole block.
PP_DEVICE void clear_words(u32 *words, u32 count)
{
#pragma unroll 2
    for (u32 i = threadIdx.x; i < count; i += THREADS)
        words[i] = 0;
}

struct Totals {
    const Column &column;
    u32 *planes;
    Copies copies;

    // Of a float sum. There is one for all copies, in the last plane.
    PP_DEVICE u32 &scale(u32 id) const
    {
        return planes[pp_sum_limbs(column.monoid.bytes) * copies.places + id];
    }

    // In the pass that finds scales, the column must be a float sum.
    PP_DEVICE void take(pp_group_pass pass, u64 (&items)[DEPTH], const u32 (&places)[DEPTH]) const
    {
        const pp_monoid monoid = column.monoid;
        if (!monoid.rounds) {
            if (monoid.op != PP_OP_SUM)
                combine(items, places);
            else if (monoid.bytes == 4)
                add_integers<u32>(items, places);
            else
                add_integers<u64>(items, places);
            return;
        }
        if (column.in_type.bytes != monoid.bytes)
            unrolled<DEPTH>([&](int i) { items[i] = pp_summand(&column, items[i]); });
        if (pass == PP_FIND_SCALES)
            monoid.bytes == 4 ? raise_scales<u32>(items, places) : raise_scales<u64>(items, places);
        else if (monoid.bytes == 4)
            add_floats<u32>(items, places);
        else
            add_floats<u64>(items, places);
    }

    PP_DEVICE pp_sum fold(u32 id) const
    {
        const pp_monoid monoid = column.monoid;
        pp_sum total = {};
        if (monoid.op != PP_OP_SUM) {
            copies.for_places(id, [&](u32 place) {
                total.low = pp_combine_terms(monoid.op, total.low, wide()[place]);
            });
            return total;
        }
        const u32 limbs = monoid.rounds ? pp_sum_limbs(monoid.bytes) : monoid.bytes / 4;
        copies.for_places(id, [&](u32 place) {
            const auto limb = [&](u32 i) -> u64 {
                return i < limbs ? planes[i * copies.places + place] : 0;
            };
            total = pp_sum_add(total, {limb(1) << 32 | limb(0), limb(3) << 32 | limb(2)});
        });
        return total;
    }

    PP_DEVICE void write(u32 id, u64 number) const
    {
        pp_set_item(column.out, column.out_type.bytes, number,
                    pp_group_result(&column, fold(id), column.monoid.rounds ? scale(id) : 0));
    }

  private:
    PP_DEVICE u64 *wide() const
    {
        return reinterpret_cast<u64 *>(planes);
    }

    template <class Term>
    PP_DEVICE void add_integers(const u64 (&items)[DEPTH], const u32 (&places)[DEPTH]) const
    {
        const Term sign = Term(column.sign);
        const auto term = [&](int i) { return (Term(items[i]) ^ sign) - sign; };
        u32 before[DEPTH];
        unrolled<DEPTH>([&](int i) { before[i] = atomicAdd(planes + places[i], u32(term(i))); });
        if constexpr (sizeof(Term) == 8)
            unrolled<DEPTH>([&](int i) {
                atomicAdd(planes + copies.places + places[i], u32(term(i) + before[i] >> 32));
            });
    }

    // Most items change no extreme, AND or OR, and then need no atomic.
    PP_DEVICE void combine(const u64 (&items)[DEPTH], const u32 (&places)[DEPTH]) const
    {
        for_each_row((1u << DEPTH) - 1, [&](int i) {
            const u64 term = pp_integer_term(&column, pick(items, i));
            u64 *total = wide() + pick(places, i);
            for (u64 seen = *static_cast<volatile u64 *>(total);;) {
                const u64 expected = seen, wanted = pp_combine_terms(column.monoid.op, seen, term);
                if (wanted == expected || (seen = atomicCAS(total, expected, wanted)) == expected)
                    break;
            }
        });
    }

    template <class Bits>
    PP_DEVICE void raise_scales(const u64 (&items)[DEPTH], const u32 (&places)[DEPTH]) const
    {
        const auto own = [&](int i) { return pp_sum_scale(sizeof(Bits), Bits(items[i])); };
        bool raises = false;
        unrolled<DEPTH>([&](int i) { raises |= own(i) > scale(places[i] >> copies.bits); });
        if (raises)
            unrolled<DEPTH>([&](int i) { atomicMax(&scale(places[i] >> copies.bits), own(i)); });
    }

    template <class Bits>
    PP_DEVICE void add_floats(const u64 (&items)[DEPTH], const u32 (&places)[DEPTH]) const
    {
        unrolled<DEPTH>([&](int i) {
            const u32 working =
                pp_working_scale(&column, sizeof(Bits), scale(places[i] >> copies.bits));
            add_to_limbs<Bits>(planes + places[i], copies.places,
                               pp_sum_term(sizeof(Bits), Bits(items[i]), working));
        });
    }
};

} // namespace pp::group
