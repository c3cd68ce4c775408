/* Strings, suffixes, compression, random words and lists. */
#include "tests/coding/reference.h"
#include "tests/cudpp/instance.h"
#include "tests/list/reference.h"
#include "tests/random/reference.h"
#include "tests/text/reference.h"

/* Short strings over three letters, so most are duplicates; the starts come in descending order. */
static void check_duplicates(CUDPPHandle plan)
{
    const size_t n = scaled(5003, 211);
    uint32_t *words = random_words(n, 3, 1), *ascending = positions(n);
    uint32_t *descending = case_alloc(4 * n), *expected = case_alloc(4 * n);
    uint8_t *bytes = case_alloc(n);
    words[n - 1] = 0;
    for (size_t i = 0; i < n; i++) {
        bytes[i] = (uint8_t)('b' - words[i]);
        descending[i] = (uint32_t)(n - 1 - i);
    }
    unsigned *starts = device_put(descending, 4 * n), *keys = device_put(NULL, 4 * n);
    reference_sort_strings(expected, ascending, n,
                           &(struct text){bytes, n, 1, 'b', .by_value = true});
    OK(cudppStringSort(plan, device_put(bytes, n), starts, 'b', n, n));
    CHECK(device_holds(starts, expected, 4 * n));
    reference_sort_strings(expected, ascending, n, &(struct text){words, n, 4, 0, false});
    OK(cudppStringSortAligned(plan, keys, starts, device_put(words, 4 * n), n, n));
    CHECK(device_holds(starts, expected, 4 * n));
}

CUDPP_TEST("string sorts", ON_BOTH)
{
    const CUDPPHandle plan = small_plan(CUDPP_SORT_STRING, (CUDPPDatatype)JUNK, 0);
    unsigned *starts = PUT(unsigned, 0, 5, 9);
    OK(cudppStringSort(plan, device_put("pear\0fig\0apple", 15), starts, 0, 3, 15));
    EXPECT_AT(starts, unsigned, 9, 5, 0);

    unsigned *keys = PUT(unsigned, 0x70656172, 0x66696700, 0x70656172);
    unsigned *words = PUT(unsigned, 0x70656172, 0x73000000, 0x66696700, 0x70656172, 0);
    starts = PUT(unsigned, 0, 2, 3);
    OK(cudppStringSortAligned(plan, keys, starts, words, 3, 5));
    EXPECT_AT(starts, unsigned, 2, 3, 0);
    EXPECT_AT(keys, unsigned, 0x66696700, 0x70656172, 0x70656172);
    check_duplicates(plan);
}

static CUDPPHandle byte_plan(CUDPPAlgorithm algorithm)
{
    return small_plan(algorithm, CUDPP_UCHAR, BACKWARD | INCLUSIVE);
}

CUDPP_TEST("suffix array, transform and compression examples", ON_BOTH)
{
    unsigned char *banana = device_put("banana", 7), *out = device_put(NULL, 7);
    unsigned *suffixes = device_put(NULL, 32);
    int *index = device_put(NULL, 4);
    OK(cudppSuffixArray(byte_plan(CUDPP_SA), banana, suffixes, 6));
    EXPECT_AT(suffixes, unsigned, 7, 5, 3, 1, 0, 4, 2, BLANK);
    OK(cudppBurrowsWheelerTransform(byte_plan(CUDPP_BWT), banana, out, index, 6));
    CHECK(device_holds(out, "nnbaaa\xcd", 7));
    EXPECT_AT(index, int, 3);
    OK(cudppBurrowsWheelerTransform(byte_plan(CUDPP_BWT), device_put("bab", 3), out, index, 3));
    CHECK(device_holds(out, "bab", 3));
    EXPECT_AT(index, int, 2);
    OK(cudppMoveToFrontTransform(byte_plan(CUDPP_MTF), banana, out, 6));
    EXPECT_AT(out, uint8_t, 98, 98, 110, 1, 1, 1);

    unsigned *data = device_put(NULL, 12), *offsets = device_put(NULL, 8),
             *hist = device_put(NULL, 1024);
    unsigned *size = device_put(NULL, 8);
    OK(cudppCompress(byte_plan(CUDPP_COMPRESS), banana, index, size + 1, hist, offsets, size, data,
                     7));
    EXPECT_AT(index, int, 4);
    EXPECT_AT(hist, unsigned, [0] = 2, [3] = 2, [97] = 1, [99] = 1, [110] = 1, [255] = 0);
    EXPECT_AT(offsets, unsigned, 0, BLANK);
    EXPECT_AT(size, unsigned, 2, BLANK);
    EXPECT_AT(data, unsigned, 1, 0x98AA0000, BLANK);
    CHECK(device_holds(banana, "banana", 7));
}

/* For a text whose last byte is its only least one. */
static void invert_bwt(uint8_t *out, const uint8_t *last, size_t index, size_t n)
{
    size_t firsts[BYTE_VALUES + 1] = {0};
    uint32_t *next = case_alloc(4 * n);
    for (size_t i = 0; i < n; i++)
        firsts[last[i] + 1]++;
    for (size_t value = 0; value < BYTE_VALUES; value++)
        firsts[value + 1] += firsts[value];
    for (size_t i = 0; i < n; i++)
        next[firsts[last[i]]++] = (uint32_t)i;
    for (size_t i = 0; i < n; i++) {
        index = next[index];
        out[i] = last[index];
    }
}

static void check_round_trip(CUDPPHandle plan, int kind, size_t n)
{
    uint8_t *text = case_alloc(n), *ranks = case_alloc(n), *last = case_alloc(n);
    fill_text(text, n, kind, 1);
    for (size_t i = 0; i < n; i++)
        text[i] = i == n - 1 ? 0 : text[i] ? text[i] : 1;
    const size_t blocks = huffman_blocks(n), most_words = blocks * 1027;
    unsigned *data = device_put(NULL, 4 * most_words), *offsets = device_put(NULL, 4 * blocks);
    unsigned *hist = device_put(NULL, 4 * BYTE_VALUES), *size = device_put(NULL, 4);
    int *index = device_put(NULL, 4);
    OK(cudppCompress(plan, device_put(text, n), index, NULL, hist, offsets, size, data, n));

    const uint32_t *counts = device_get(hist, 4 * BYTE_VALUES),
                   *words = device_get(data, 4 * most_words);
    const uint32_t *starts = device_get(offsets, 4 * blocks),
                   row = *(uint32_t *)device_get(index, 4);
    uint64_t histogram[BYTE_VALUES];
    for (size_t i = 0; i < BYTE_VALUES; i++)
        histogram[i] = counts[i];
    REQUIRE(row < n && decode_huffman(ranks, words, starts, histogram, n));
    EXPECT_AT(size, unsigned, starts[blocks - 1] + 1 + words[starts[blocks - 1]]);
    decode_move_to_front(last, ranks, n);
    invert_bwt(ranks, last, row, n);
    CHECK(memcmp(ranks, text, n) == 0);
}

CUDPP_TEST("random and repetitive texts, and their round trip", ON_BOTH)
{
    const size_t n = scaled(1009, 101);
    const CUDPPHandle sa = byte_plan(CUDPP_SA), bwt = byte_plan(CUDPP_BWT);
    const CUDPPHandle mtf = byte_plan(CUDPP_MTF), compress = byte_plan(CUDPP_COMPRESS);
    uint8_t *text = case_alloc(n), *expected = case_alloc(n), *out = device_put(NULL, n);
    uint32_t *order = case_alloc(4 * n), *suffixes = device_put(NULL, 4 * (n + 1));
    int *index = device_put(NULL, 4);
    for (int kind = 0; kind < TEXTS; kind++) {
        tap_label("text %d", kind);
        fill_text(text, n, kind, 2);
        unsigned char *in = device_put(text, n);
        reference_suffix_array(order, text, n);
        OK(cudppSuffixArray(sa, in, suffixes, n));
        CHECK(device_holds(suffixes + 1, order, 4 * n));
        const uint32_t row = reference_bwt(expected, text, order, n);
        OK(cudppBurrowsWheelerTransform(bwt, in, out, index, n));
        CHECK(device_holds(out, expected, n) && device_holds(index, &row, 4));
        reference_move_to_front(expected, text, n);
        OK(cudppMoveToFrontTransform(mtf, in, out, n));
        CHECK(device_holds(out, expected, n));
        check_round_trip(compress, kind, scaled(3 * 4096 + 5, 301));
    }
    check_round_trip(compress, SKEWED_BYTES, case_backend()->is_gpu ? scaled(MIB, 4097) : 4097);
}

static void *generated(CUDPPHandle plan, unsigned seed, size_t n, unsigned last)
{
    uint32_t *out = device_put(NULL, 4 * (n + 1)), *expected = case_alloc(4 * n);
    OK(cudppRandSeed(plan, seed));
    OK(cudppRand(plan, out, n));
    reference_random(expected, seed, n);
    CHECK(device_holds(out, expected, 4 * n));
    EXPECT_AT(out + n - 1, unsigned, last, BLANK);
    return out;
}

CUDPP_TEST("random words", ON_BOTH)
{
    const CUDPPHandle plan = small_plan(CUDPP_RAND_MD5, (CUDPPDatatype)JUNK, 0);
    EXPECT_AT(generated(plan, 0, 4, 0x35B2D7E4), unsigned, 0x024CB1BC, 0xF0CA867E, 0xD12596C2);
    EXPECT_AT(generated(plan, 9999, 1000, 0x5DB22800), unsigned, 0xB19519ED, 0x1BD6BA6A,
              0x77E114E8);
    EXPECT_AT(generated(plan, 9999, 39, 0xB14A9644), unsigned, 0x1615C225, 0x3AA0DAD3, 0x3FE96B4B);
}

CUDPP_TEST("list rank", ON_BOTH)
{
    const CUDPPHandle plan = small_plan(CUDPP_LISTRANK, CUDPP_INT, BACKWARD);
    void *out = device_put(NULL, 12);
    OK(cudppListRank(plan, out, PUT(int, 7, 8, 9), PUT(int, -1, 2, 0), 1, 3));
    ILLEGAL(cudppListRank(plan, out, PUT(int, 7, 8, 9), PUT(int, -1, 2, 0), 3, 3));
    EXPECT_AT(out, int, 8, 9, 7);

    const size_t n = scaled(10007, 211);
    uint32_t *order = case_alloc(4 * n), *next = case_alloc(4 * n), *ranks = case_alloc(4 * n);
    for (CUDPPDatatype datatype = 0; datatype < CUDPP_DATATYPE_INVALID; datatype++) {
        const size_t width = type_of(datatype)->bytes;
        const void *values = random_words(2 * n, UINT32_MAX, datatype);
        out = device_put(NULL, (n + 1) * width);
        void *expected = device_get(out, (n + 1) * width);
        fill_list_order(order, n, (enum list_shape)(datatype % LIST_SHAPES), datatype);
        link_list(next, ranks, 4, order, n);
        for (size_t i = 0; i < n; i++)
            copy_item(expected, i, values, order[i], width);
        OK(cudppListRank(small_plan(CUDPP_LISTRANK, datatype, 0), out,
                         device_put(values, n * width), device_put(next, 4 * n), order[0], n));
        CHECK(device_holds(out, expected, (n + 1) * width));
    }
}
