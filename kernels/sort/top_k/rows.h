/* A top-k call's rows and outputs, for both back ends. A segment is a row too. */
#ifndef PP_KERNELS_SORT_TOP_K_ROWS_H
#define PP_KERNELS_SORT_TOP_K_ROWS_H

#include "lib/items/offsets.h"

struct pp_top_k_column {
    void *items; /* may be NULL */
    pp_u64 pitch;
    /* The places that a short row leaves are filled, up to the pitch: with the key that sorts last,
     * or with a position of all ones, which a gather skips. */
    bool is_padded;
};

/* The items of a row come in the order of their positions, unless the call `sorts`. */
struct pp_top_k_call {
    struct pp_top_k_column keys_out, positions_out;
    void *counts_out; /* may be NULL */
    const void *keys, *offsets;
    struct pp_count length; /* of each row or, with offsets, of the array */
    pp_u64 rows, pitch, k;
    struct pp_order order;
    struct pp_fault_sink faults;
    uint32_t position_bytes, offset_bytes;
    bool by_value; /* zeros are equal, and so are NaNs */
    bool kth_only, sorts;
};

struct pp_top_k_row {
    pp_u64 begin, length;
    pp_u64 first_position;
};

/* A segment with wrong offsets is noted as a fault, and is empty. */
PP_GENERIC struct pp_top_k_row pp_top_k_row_at(const struct pp_top_k_call *call, pp_u64 number)
{
    struct pp_top_k_row row = {number * call->pitch, call->length.limit, 0};
    if (call->length.source)
        row.length = pp_lesser(row.length, *call->length.source);
    if (!call->offsets)
        return row;
    row.begin = row.first_position = pp_index_at(call->offsets, call->offset_bytes, number);
    const pp_u64 end = pp_index_at(call->offsets, call->offset_bytes, number + 1);
    row.length =
        pp_check_segment(call->faults, number, row.begin, end, row.length) ? end - row.begin : 0;
    return row;
}

/* How many items a row gives. */
PP_GENERIC pp_u64 pp_top_k_given(const struct pp_top_k_call *call, pp_u64 length)
{
    return call->kth_only ? call->k > 0 && call->k <= length : pp_lesser(call->k, length);
}

/* The key that sorts last, in the low bytes; for a U128, each of its halves. */
PP_GENERIC pp_u64 pp_last_key(size_t bytes, struct pp_order order)
{
    return order.infinity && order.flip ? pp_sign_bit(bytes) | order.infinity : ~order.flip;
}

#endif
