/* A string sort's arguments, for both back ends, and the state and steps of its kernels. */
#ifndef PP_KERNELS_TEXT_STRINGS_H
#define PP_KERNELS_TEXT_STRINGS_H

#include "kernels/text/string_codes.h"
#include "kernels/text/tuning.h"
#include "lib/items/interface.h"

struct pp_strings {
    uint32_t *starts_out;
    const uint32_t *starts_in;
    struct pp_string_text text;
    struct pp_count count;
};

enum {
    /* A *tile* is what one block sorts on chip: the sample, or the chunks of ties that begin within
     * a chunk's length of each other. */
    PP_TILE_STRINGS = 2 * PP_CHUNK_STRINGS,
    /* The bits that this leaves of a word number a tile's strings. */
    PP_STRING_CODE_BITS = 53
};

struct __attribute__((aligned(4))) pp_tile_tie {
    uint16_t first, length;
};

/* In shared memory. */
struct pp_string_tile {
    uint64_t words[2][PP_TILE_STRINGS];       /* by place: a code, above its string's number */
    struct pp_tile_tie ties[PP_TILE_STRINGS]; /* by place; the length is 0 where all is done */
    uint32_t starts[PP_TILE_STRINGS];         /* by number */
};

/* The tie in which a round of the sample's sort left a string, and that tie's pivot. */
struct __attribute__((aligned(8))) pp_sample_tie {
    uint32_t length, pivot;
};

/* A member of a tie that the sort of the keys left. The code is against the whole tie's pivot. */
struct __attribute__((aligned(16))) pp_tied_string {
    uint64_t code;
    uint32_t start;
    uint32_t tie_first;
};

struct pp_string_arguments {
    struct pp_strings strings;
    uint64_t *keys;

    /* Before the keys are sorted. The last two have a row for each of PP_SAMPLE_ROUNDS. */
    uint32_t *splitters; /* the sample's starts, sorted */
    uint64_t *sample_codes;
    struct pp_sample_tie *sample_ties;

    /* After it. */
    uint32_t *tie_lengths;
    uint32_t *longest_tie;            /* 0 if none is longer than a chunk */
    struct pp_tied_string *from, *to; /* FIND_TIES writes `to`; later steps also read `from` */
    uint32_t width;                   /* of the runs that a merge joins, a power of two */
};

enum pp_string_step {
    PP_STRING_SORT_SAMPLE, /* one block, with a tile */
    PP_STRING_MAKE_KEYS,   /* any grid, as for FIND_TIES and MERGE */
    PP_STRING_FIND_TIES,
    PP_STRING_SORT_CHUNKS, /* a block, with a tile, for every PP_CHUNK_STRINGS */
    PP_STRING_MERGE,
    PP_STRING_STEPS
};

PP_GENERIC uint32_t pp_string_samples(uint32_t count)
{
    const uint32_t wanted = (count + PP_SAMPLE_SPACING - 1) / PP_SAMPLE_SPACING;
    return wanted < PP_TILE_STRINGS ? wanted : (uint32_t)PP_TILE_STRINGS;
}

PP_EXTERN_C const void *pp_string_kernel(enum pp_string_step step);

#endif
