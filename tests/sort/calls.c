/* What include/parprim/sort.h says of each call's arguments. */
#include "tests/sort/calls.h"

enum { COUNT = 100, OTHER_COUNT = 40, RUNS = 8, ROWS = 4, ROW_LENGTH = 20, PITCH = 25, K = 5 };
enum { SPAN = (ROWS - 1) * PITCH + ROW_LENGTH };

/* Keys, values and indices all have 8 bytes. */
static const struct request plain = {PARPRIM_U64, 8, .max_count = COUNT};
static const struct request in_rows = {PARPRIM_U64, 8, ROW_LENGTH, ROWS, .max_k = K};
static const struct request indexed = {
    PARPRIM_U64, 8, COUNT, RUNS, K, .begin_bit = 2, .end_bit = 5, .flags = PARPRIM_INDEX_64};

static parprim_status sort(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_sort(with->plan, at[0], at[1], at[2], at[3], with->sizes[0], with->stream);
}

static parprim_status sort_segments(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_sort_segments(with->plan, at[0], at[1], at[2], at[3], at[4], with->sizes[0],
                                 with->sizes[1], with->stream);
}

static parprim_status sort_rows(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_sort_rows(with->plan, at[0], at[1], at[2], at[3], with->sizes[0], with->sizes[1],
                             with->sizes[2], with->stream);
}

static parprim_status top_k(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_top_k(with->plan, at[0], at[1], at[2], at[3], with->sizes[0], with->sizes[1],
                         with->sizes[2], with->sizes[3], with->stream);
}

static parprim_status top_k_segments(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_top_k_segments(with->plan, at[0], at[1], at[2], at[3], at[4], at[5],
                                  with->sizes[0], with->sizes[1], with->sizes[2], with->stream);
}

static parprim_status multisplit(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_multisplit(with->plan, at[0], at[1], at[2], at[3], at[4], at[5], with->sizes[0],
                              with->sizes[1], with->stream);
}

static parprim_status multisplit_bits(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_multisplit_bits(with->plan, at[0], at[1], at[2], at[3], at[4], with->sizes[0],
                                   with->stream);
}

static parprim_status merge(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_merge(with->plan, at[0], at[1], at[2], at[3], at[4], at[5], with->sizes[0],
                         with->sizes[1], with->stream);
}

static parprim_status search(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_search(with->plan, at[0], at[1], at[2], with->sizes[0], with->sizes[1],
                          with->stream);
}

static parprim_status gather(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_gather(with->plan, at[0], at[1], at[2], with->sizes[0], with->sizes[1],
                          with->stream);
}

static parprim_status scatter(const struct arguments *with)
{
    void *const *at = with->arrays;
    return parprim_scatter(with->plan, at[0], at[1], at[2], with->sizes[0], with->sizes[1],
                           with->stream);
}

/* clang-format off */
#define INPUT(name, items, alignment) {name, 8 * (items), alignment, false, false, NULL}
#define OUTPUT(name, items, alignment, may_equal) {name, 8 * (items), alignment, true, false, may_equal}
#define PAIRS_IN(items) INPUT("keys_in", items, 8), INPUT("values_in", items, 1)
#define PAIRS_APART(items) OUTPUT("keys_out", items, 8, NULL), OUTPUT("values_out", items, 1, NULL)
#define PAIRS_OUT(items) \
    OUTPUT("keys_out", items, 8, "keys_in"), OUTPUT("values_out", items, 1, "values_in")
#define OFFSETS_OUT {"offsets_out", 8 * (RUNS + 1), 8, true, true, NULL}

const struct call calls[CALL_COUNT] = {
    [CALL_SORT] = {"parprim_sort", SORT, true, sort, &plain,
        {PAIRS_OUT(COUNT), PAIRS_IN(COUNT)},
        {{"count", COUNT, true}}},
    [CALL_SORT_SEGMENTS] = {"parprim_sort_segments", SORT_SEGMENTS, false, sort_segments, &indexed,
        {PAIRS_OUT(COUNT), PAIRS_IN(COUNT), INPUT("offsets", RUNS + 1, 8)},
        {{"count", COUNT, true}, {"segments", RUNS, true}}},
    [CALL_SORT_ROWS] = {"parprim_sort_rows", SORT_ROWS, false, sort_rows, &in_rows,
        {PAIRS_OUT(SPAN), PAIRS_IN(SPAN)},
        {{"length", ROW_LENGTH, true}, {"rows", ROWS, true}, {"pitch", PITCH, false}}},
    [CALL_TOP_K] = {"parprim_top_k", TOP_K, true, top_k, &in_rows,
        {PAIRS_APART(ROWS * K), PAIRS_IN(SPAN)},
        {{"k", K, true}, {"length", ROW_LENGTH, true}, {"rows", ROWS, true}, {"pitch", PITCH, false}}},
    [CALL_TOP_K_SEGMENTS] = {"parprim_top_k_segments", TOP_K_SEGMENTS, false, top_k_segments, &indexed,
        {PAIRS_APART(RUNS * K), {"counts_out", 8 * RUNS, 8, true, true, NULL}, PAIRS_IN(COUNT),
         INPUT("offsets", RUNS + 1, 8)},
        {{"k", K, true}, {"count", COUNT, true}, {"segments", RUNS, true}}},
    [CALL_MULTISPLIT] = {"parprim_multisplit", MULTISPLIT, true, multisplit, &indexed,
        {PAIRS_OUT(COUNT), OFFSETS_OUT, PAIRS_IN(COUNT), INPUT("bucket_of", COUNT / 2, 4)},
        {{"count", COUNT, true}, {"buckets", RUNS, true}}},
    [CALL_MULTISPLIT_BITS] = {"parprim_multisplit_bits", MULTISPLIT_BITS, true, multisplit_bits, &indexed,
        {PAIRS_OUT(COUNT), OFFSETS_OUT, PAIRS_IN(COUNT)},
        {{"count", COUNT, true}}},
    [CALL_MERGE] = {"parprim_merge", MERGE, false, merge, &plain,
        {PAIRS_APART(COUNT),
         INPUT("keys_a", COUNT - OTHER_COUNT, 8), INPUT("values_a", COUNT - OTHER_COUNT, 1),
         INPUT("keys_b", OTHER_COUNT, 8), INPUT("values_b", OTHER_COUNT, 1)},
        {{"count_a", COUNT - OTHER_COUNT, true}, {"count_b", OTHER_COUNT, true}}},
    [CALL_SEARCH] = {"parprim_search", SEARCH, true, search, &indexed,
        {OUTPUT("indices_out", COUNT, 8, NULL), INPUT("queries", COUNT, 8),
         INPUT("sorted", OTHER_COUNT, 8)},
        {{"count", COUNT, true}, {"sorted_count", OTHER_COUNT, false}}},
    [CALL_GATHER] = {"parprim_gather", GATHER, true, gather, &indexed,
        {OUTPUT("out", COUNT, 1, NULL), INPUT("in", OTHER_COUNT, 1), INPUT("indices", COUNT, 8)},
        {{"count", COUNT, true}, {"in_count", OTHER_COUNT, false}}},
    [CALL_SCATTER] = {"parprim_scatter", SCATTER, true, scatter, &indexed,
        {OUTPUT("out", OTHER_COUNT, 1, NULL), INPUT("in", COUNT, 1), INPUT("indices", COUNT, 8)},
        {{"count", COUNT, true}, {"out_count", OTHER_COUNT, false}}},
};
/* clang-format on */
