/* The harness of the primitives that rearrange keys and values. A reference says which input item
 * each output item comes from, and the rig checks every byte of every array against that. On a GPU
 * each input goes through two plans: the one tuned for that GPU, and the portable one. */
#ifndef TESTS_SORT_RIG_H
#define TESTS_SORT_RIG_H

#include "tests/sort/kinds.h"
#include "tests/support/buffer.h"
#include "tests/support/inputs.h"
#include "tests/support/reference.h"

enum { NATIVE, PORTABLE, TUNINGS };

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

struct rig;

struct primitive {
    const char *name;
    bool works_in_place;
    parprim_status (*plan)(const struct rig *rig, parprim_plan **plan);
    parprim_status (*run)(const struct rig *rig, parprim_plan *plan, const struct pointers *at);

    /* Sets those `sources` that are not UNTOUCHED and any offsets_out; returns the output's size.
     */
    size_t (*solve)(struct rig *rig);
};

struct column {
    struct buffer in, out;
};

struct rig {
    const struct backend *backend;
    const struct primitive *primitive;
    uint64_t random;

    struct kind kind;
    struct order order;
    struct shape limits;
    parprim_plan *plans[TUNINGS];
    struct array workspaces[TUNINGS];
    struct buffer count_source;

    struct shape shape;
    const char *distribution;
    char remark[80];
    uint64_t seed;
    struct column keys, values;
    struct buffer guide; /* segment offsets or bucket numbers; the caller fills it */
    struct buffer offsets_out;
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

struct rig rig_create(const struct backend *backend, const struct primitive *primitive);

/* Destroys the plans. */
void rig_finish(struct rig *rig);

int rig_tunings(const struct rig *rig);

/* With PARPRIM_EXTERNAL_WORKSPACE, each call gets garbage between guards as its workspace. */
void rig_plan(struct rig *rig, struct kind kind, struct shape limits);

/* Makes new keys and values, which the caller may then change. */
void rig_fill(struct rig *rig, enum distribution distribution, struct shape shape);

/* Gives `count` keys from `first` on the value of the first. */
void rig_make_equal(struct rig *rig, size_t first, size_t count);

/* Says, for a failure's report, what else is special about this input. */
void rig_remark(struct rig *rig, const char *format, ...) TAP_PRINTF(2);

/* Holds until the next plan. NULL removes the source. */
void rig_set_count_source(struct rig *rig, const uint64_t *count);

/* The array's length, or less if the count source says so. */
size_t rig_live_count(const struct rig *rig);

/* Runs the input in each layout and checks all arrays. */
void rig_check_layouts(struct rig *rig, const struct layout *layouts, size_t count);
void rig_check(struct rig *rig, struct layout layout);

/* Fills, and checks in a random layout. */
void rig_check_new(struct rig *rig, enum distribution distribution, struct shape shape);

/* What the message of a data fault names. */
struct fault {
    const char *call, *cause;
};

/* Makes the input wrong by `spoil`, and checks the fault, the guards and that the inputs are
 * unchanged. */
void rig_check_spoiled(struct rig *rig, void (*spoil)(struct rig *rig, size_t way), size_t way,
                       struct fault fault);

/* Checks calls whose count source is below and above their count, by way of `check_new`. */
void rig_check_count_sources(struct rig *rig, void (*check_new)(struct rig *rig, size_t count));

/* Seeded choices. A size is from 0 to `most`, and as likely in one octave as in another. */
size_t rig_below(struct rig *rig, size_t limit);
size_t rig_size(struct rig *rig, size_t most);
enum distribution rig_distribution(struct rig *rig);
struct layout rig_layout(struct rig *rig);

/* parprim_sort(), planned by parprim_plan_sort_bits() where the kind has a range. */
extern const struct primitive plain_sort;

#endif
