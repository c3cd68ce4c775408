/* Items of any element type, handled as their bits in the low end of a uint64_t. */
#ifndef TESTS_TYPES_H
#define TESTS_TYPES_H

#include <parprim.h>
#include <stdbool.h>
#include <string.h>

struct type {
    parprim_type id;
    const char *name;
    size_t bytes;
    bool is_signed;    /* a signed integer */
    unsigned fraction; /* a float's fraction bits; 0 for an integer */
    uint64_t ones;     /* all bits set */
    uint64_t sign;     /* the top bit */
    uint64_t infinity;
};

enum { BYTE_VALUES = 256 };

/* U128 is only a key. Its `ones` and `sign` are those of a half. */
enum {
    TYPE_COUNT = PARPRIM_F64 + 1,
    KEY_TYPE_COUNT = PARPRIM_U128 + 1,
    OP_COUNT = PARPRIM_XOR + 1
};

/* Indexed by parprim_type and parprim_op. */
extern const struct type types[KEY_TYPE_COUNT];
extern const char *const op_names[OP_COUNT];

static inline bool is_float(const struct type *type)
{
    return type->fraction > 0;
}

static inline bool is_nan(const struct type *type, uint64_t bits)
{
    return is_float(type) && (bits & ~type->sign) > type->infinity;
}

/* Every CUDA platform is little-endian, and so are these two. They need no alignment. The constant
 * sizes let the compiler turn each copy into one move. */
static inline uint64_t get_item(const void *items, size_t bytes, size_t index)
{
    const unsigned char *item = (const unsigned char *)items + index * bytes;
    uint64_t bits = 0;
    if (bytes == 8)
        memcpy(&bits, item, 8);
    else if (bytes == 4)
        memcpy(&bits, item, 4);
    else if (bytes == 2)
        memcpy(&bits, item, 2);
    else
        bits = *item;
    return bits;
}

static inline void set_item(void *items, size_t bytes, size_t index, uint64_t bits)
{
    unsigned char *item = (unsigned char *)items + index * bytes;
    if (bytes == 8)
        memcpy(item, &bits, 8);
    else if (bytes == 4)
        memcpy(item, &bits, 4);
    else if (bytes == 2)
        memcpy(item, &bits, 2);
    else
        *item = (unsigned char)bits;
}

/* For items of any width. */
static inline void copy_item(void *to, size_t to_index, const void *from, size_t from_index,
                             size_t bytes)
{
    if (bytes == 8 || bytes == 4 || bytes == 2 || bytes == 1)
        set_item(to, bytes, to_index, get_item(from, bytes, from_index));
    else
        memcpy((char *)to + to_index * bytes, (const char *)from + from_index * bytes, bytes);
}

/* A key is one word, or two for U128. A word's width is also the key's alignment. */
static inline size_t word_bytes(const struct type *key)
{
    return key->bytes < 8 ? key->bytes : 8;
}

static inline size_t index_bytes(unsigned flags)
{
    return flags & PARPRIM_INDEX_64 ? 8 : 4;
}

/* Whether scans and reductions offer the operator for the type. */
static inline bool takes_op(const struct type *type, size_t op)
{
    return !is_float(type) || op < PARPRIM_AND;
}

/* Whether they offer sums of `in` into the wider `out`. */
static inline bool can_widen(const struct type *out, const struct type *in)
{
    return out->bytes >= 4 && out->bytes > in->bytes && is_float(out) == is_float(in) &&
           (out->id != PARPRIM_F64 || in->id == PARPRIM_F32);
}

/* Whether the result depends on the order of association. */
static inline bool op_rounds(const struct type *type, parprim_op op)
{
    return is_float(type) && (op == PARPRIM_SUM || op == PARPRIM_PRODUCT);
}

double float_value(const struct type *type, uint64_t bits);

/* Rounds to nearest, ties to even; the 16-bit types by way of F32. */
uint64_t float_bits(const struct type *type, double value);

/* A zero, subnormal, one, greatest number, infinity or NaN of either sign; for an integer type,
 * a value next to an end of the signed or unsigned range. */
uint64_t special_item(const struct type *type, uint64_t *random);

#endif
