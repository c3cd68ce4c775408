// What the kernels that reduce rows share, above all the choice of a row's extreme.
#pragma once

#include "kernels/block/formats.cuh"
#include "kernels/reduce/reduce.h"
#include "lib/items/indices.h"

namespace pp::reduce
{

constexpr u64 NO_INDEX = ~u64(0);

PP_DEVICE u64 length_of(const pp_reduce_rows &rows)
{
    return (resolve(rows.length) + (1u << rows.length_shift) - 1) >> rows.length_shift;
}

template <class Word>
struct Candidate {
    Word code;
    u32 index;
};

struct Better {
    template <class Word>
    PP_DEVICE Candidate<Word> operator()(Candidate<Word> a, Candidate<Word> b) const
    {
        return a.code > b.code || (a.code == b.code && a.index < b.index) ? a : b;
    }
};

// The least code of a NaN. Greater codes tie with it.
template <class Word>
PP_DEVICE Word ceiling_of(const pp_item_format &format)
{
    const Word infinity = Word(format.order.infinity);
    return infinity ? 2 * infinity + 2 : ~Word(0);
}

// From one thread. Either output may be absent.
template <class Word>
PP_DEVICE void write_extreme(const pp_typed_output &value_out, void *index_out, u32 index_bytes,
                             const pp_reduce_rows &rows, u64 row, u64 index)
{
    using Op = IntegerOperator<Word, PP_OP_GREATEST>;
    if (value_out.items && index == NO_INDEX)
        store_total<Op>(value_out, row, total_of_nothing<Op>(rows.in.format));
    else if (value_out.items)
        with_reader<Op>(rows.in, [&](auto, auto items) {
            store_bits(value_out, row, Word(items[row * rows.pitch + index]));
        });
    if (index_out)
        pp_set_index(index_out, index_bytes, row, index);
}

} // namespace pp::reduce
