/* The program that a formula compiles to, and that both back ends interpret.
 *
 * It has no jumps. Each step does one operation on all items of a tile. The values of a tile lie in
 * numbered slots, each an array of 32-bit words; a value of 64 bits takes two neighbouring slots.
 * The result of an unrolled operation also stays in the accumulator, which a GPU keeps in
 * registers, and needs a slot only if it is wanted other than as `a` of the next such operation. */
#ifndef PP_KERNELS_MAP_PROGRAM_H
#define PP_KERNELS_MAP_PROGRAM_H

#include "kernels/map/operations.h"
#include "lib/items/fault.h"

enum {
    PP_MAP_MAX_PARAMETERS = 32,
    PP_MAP_MAX_SLOTS = 128, /* one warp with few items a thread then fits in 64 KiB */
    PP_MAP_MAX_UNIFORMS = 192
};

#define PP_MAP_ENUMERATOR(name, ...) PP_MAP_##name,
enum pp_map_op {
    PP_MAP_OPERATIONS(PP_MAP_ENUMERATOR) PP_MAP_ARITHMETIC_OPS,

    /* These put i, or the packed items in slot `a`, into the accumulator. */
    PP_MAP_INDEX = PP_MAP_ARITHMETIC_OPS,
    PP_MAP_UNPACK_8,
    PP_MAP_UNPACK_16,

    /* These start to copy items of an array into the slot `result`, packed, with 0 for those
     * outside it. A fetch takes `c` columns of rising offsets into neighbouring slots. A gather
     * takes the items at index `a`, of the named type, where `b` is true or absent, and notes any
     * fault. */
    PP_MAP_FETCH,
    PP_MAP_GATHER_U32,
    PP_MAP_GATHER_I32,
    PP_MAP_GATHER_U64,

    /* Notes a fault where a column is outside its array, and `b` is true or absent. */
    PP_MAP_CHECK,

    /* Stores the low bytes of `a`, by way of the accumulator, to a column. It may use the slot
     * `result` as scratch. */
    PP_MAP_STORE,

    PP_MAP_OPS
};

/* Where an operand or a result is, if not in a slot. */
enum { PP_MAP_ABSENT = 253, PP_MAP_ACCUMULATOR, PP_MAP_IMMEDIATE };

enum {
    PP_MAP_WAITS = 1,         /* first, for all copies to end */
    PP_MAP_LOADS = 2,         /* then `a` into the accumulator */
    PP_MAP_LOADS_WIDE = 4,    /* likewise, 64 bits */
    PP_MAP_SAVES = 8,         /* last, the accumulator into the slot `result` */
    PP_MAP_SAVES_WIDE = 16,   /* likewise, 64 bits */
    PP_MAP_NAMES_UNIFORM = 32 /* `value` numbers a value that the host computes for each call */
};

struct pp_map_step {
    uint8_t op, flags;
    uint8_t a, b, c, result;
    uint8_t array, item_bytes;
    pp_u64 value; /* the one immediate operand, or a column */
} __attribute__((aligned(16)));

/* A column is the items at stride * i + offset, and is held as the stride above the signed offset.
 * With strides under the limit, no index of any count overflows. */
enum { PP_MAP_STRIDE_LIMIT = 1 << 15 };

PP_GENERIC uint32_t pp_map_stride(pp_u64 column)
{
    return (uint32_t)(column >> 32);
}

PP_GENERIC int32_t pp_map_offset(pp_u64 column)
{
    return (int32_t)(uint32_t)column;
}

/* One before the array's start is huge, as in C. */
PP_GENERIC pp_u64 pp_map_index(pp_u64 column, pp_u64 i)
{
    return i * pp_map_stride(column) + (pp_u64)(int64_t)pp_map_offset(column);
}

/* Whether no two i have the same item, or one of another column with that stride. */
PP_GENERIC bool pp_map_is_own(pp_u64 column)
{
    return (uint32_t)pp_map_offset(column) < pp_map_stride(column);
}

/* Whether an array has the column's items for `count` values of i, at least one. */
PP_GENERIC bool pp_map_covers(pp_u64 length, pp_u64 column, pp_u64 first, pp_u64 count)
{
    return pp_map_index(column, first) < length && pp_map_index(column, first + count - 1) < length;
}

struct pp_map_array {
    char *items;
    pp_u64 length;
};

PP_GENERIC void pp_map_note_load(struct pp_fault_sink sink, unsigned array, pp_u64 i)
{
    const pp_u64 position = i << PP_NOTE_ARGUMENT_BITS | array;
    if (position >> PP_NOTE_POSITION_BITS)
        pp_note_fault(sink, PP_FAULT_LOAD, array);
    else
        pp_note_fault(sink, PP_FAULT_LOAD_FOR, position);
}

#endif
