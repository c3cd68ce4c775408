/* Runs a primitive that rearranges keys and values. Its reference says which input item each output
 * item comes from, and every byte of every array is checked against that. On a GPU each input goes
 * through four plans: the one tuned for that GPU, the portable one, one whose sample sort is
 * misled, and a portable one that has only the radix sort. */
#ifndef TESTS_SORT_PAIRS_H
#define TESTS_SORT_PAIRS_H

#include "tests/sort/kinds.h"
#include "tests/sort/reference.h"
#include "tests/support/rig.h"

enum { NATIVE, PORTABLE, MISLED, RADIX, TUNINGS };

/* The source of an output item that the call must leave alone. */
#define UNTOUCHED SIZE_MAX

/* The sizes of a call, or the limits of a plan. */
struct shape {
    size_t length, rows, pitch;
    size_t k;
    size_t parts;    /* segments or buckets */
    size_t length_b; /* of a merge's second input, which begins `pitch` items after the first */
};

/* Shifts are from a 256-byte boundary, in units of the items' alignment. */
struct placement {
    size_t in_shift, out_shift;
    bool in_place;
};

/* Whatever of this a call does not allow is ignored. */
struct layout {
    struct placement keys, values;
    bool no_keys_out, no_offsets_out;
};

extern const struct layout apart, in_place;

/* On the device. */
struct pointers {
    void *keys_out, *values_out, *offsets_out;
    const unsigned char *keys_in, *values_in;
    const void *guide;
};

struct pairs;

struct primitive {
    const char *name;
    bool works_in_place;
    parprim_status (*plan)(const struct pairs *pairs, parprim_plan **plan);
    parprim_status (*run)(const struct pairs *pairs, parprim_plan *plan, const struct pointers *at);

    /* Sets those `sources` that are not UNTOUCHED and any offsets_out; returns the output's size.
     */
    size_t (*solve)(struct pairs *pairs);
};

struct column {
    struct array in, out;
};

/* A case sets `primitive`, and leaves the rest 0. */
struct pairs {
    const struct primitive *primitive;
    uint64_t random;

    struct kind kind;
    struct order order;
    struct shape limits;
    parprim_plan *plans[TUNINGS];
    bool has_count_source;
    uint64_t count_source;

    struct shape shape;
    const char *distribution;
    char remark[80];
    uint64_t seed;
    struct column keys, values;
    struct array guide; /* segment offsets or bucket numbers; the caller fills it */
    struct array offsets_out;
    size_t *sources;
    size_t source_capacity, out_count;
};

static inline struct shape array_of(size_t count)
{
    return (struct shape){.length = count, .rows = 1, .pitch = count};
}

static inline struct shape rows_of(size_t length, size_t rows, size_t padding)
{
    return (struct shape){.length = length, .rows = rows, .pitch = length + padding};
}

int tuning_count(const struct pairs *pairs);

/* With PARPRIM_EXTERNAL_WORKSPACE, each call gets garbage between guards as its workspace. */
void pairs_plan(struct pairs *pairs, struct kind kind, struct shape limits);

/* Makes new keys and values, which the caller may then change. */
void pairs_fill(struct pairs *pairs, enum distribution distribution, struct shape shape);

/* Gives `count` keys from `first` on the value of the first. */
void pairs_make_equal(struct pairs *pairs, size_t first, size_t count);

/* Says, for a failure's report, what else is special about this input. */
void pairs_remark(struct pairs *pairs, const char *format, ...) TAP_PRINTF(2);

/* Holds until the next plan. NULL removes the source. */
void pairs_set_count_source(struct pairs *pairs, const uint64_t *count);

/* The array's length, or less if the count source says so. */
size_t pairs_live_count(const struct pairs *pairs);

/* Runs the input in each layout and checks all arrays. */
void pairs_check_layouts(struct pairs *pairs, const struct layout *layouts, size_t count);
void pairs_check(struct pairs *pairs, struct layout layout);

/* Fills, and checks in a random layout. */
void pairs_check_new(struct pairs *pairs, enum distribution distribution, struct shape shape);

/* What the message of a data fault names. */
struct fault {
    const char *call, *cause;
};

/* Makes the input wrong by `spoil`, and checks the fault, the guards and that the inputs are
 * unchanged. */
void pairs_check_spoiled(struct pairs *pairs, void (*spoil)(struct pairs *pairs, size_t way),
                         size_t way, struct fault fault);

/* Checks calls whose count source is below and above their count, by way of `check_new`. */
void pairs_check_count_sources(struct pairs *pairs,
                               void (*check_new)(struct pairs *pairs, size_t count));

/* A seeded choice. */
struct layout pairs_layout(struct pairs *pairs);

/* parprim_sort(), planned by parprim_plan_sort_bits() where the kind has a range. */
extern const struct primitive plain_sort;

#endif
