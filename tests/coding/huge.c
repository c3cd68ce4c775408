/* Move-to-front and Huffman coding of periodic texts past 2^32 bytes. */
#include "tests/coding/reference.h"
#include "tests/support/rig.h"

/* Every period but the first starts from the same list. */
TEST("move-to-front past 2^32 bytes", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + PERIOD;
    uint8_t *text = case_alloc((size_t)2 * PERIOD);
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, count))
        return;
    fill_text(text, PERIOD, SKEWED_BYTES, 1);
    huge_repeat(&array, text, PERIOD);
    PLAN(&plan, parprim_plan_move_to_front, count, 0);
    MUST(parprim_move_to_front(plan, array.items, array.items, count, backend->stream));

    memcpy(text + PERIOD, text, PERIOD);
    reference_move_to_front(text, text, (size_t)2 * PERIOD);
    huge_expect_periodic(&array, 0, PERIOD, text, PERIOD);
    huge_expect_periodic(&array, PERIOD, count - PERIOD, text + PERIOD, PERIOD);
    huge_expect_guard(&array);
}

/* A text that repeats after whole blocks has words that repeat too. */
enum { TEXT_BLOCKS = 245, TEXT_BYTES = TEXT_BLOCKS * PARPRIM_HUFFMAN_BLOCK_BYTES };
enum { MOST_TEXT_WORDS = TEXT_BLOCKS * PARPRIM_HUFFMAN_BLOCK_WORDS };

struct totals {
    uint64_t histogram[BYTE_VALUES];
    uint64_t words;
};

/* The offsets of the first copy must lead a decoder to the text, and the other copies repeat it. */
static void expect_copies(const struct huge_array *words, const uint64_t *offsets,
                          const struct totals *totals, const uint8_t *text, size_t copies)
{
    const size_t period = offsets[TEXT_BLOCKS];
    uint32_t first_offsets[TEXT_BLOCKS];
    REQUIRE(period <= MOST_TEXT_WORDS && offsets[0] == 0);
    CHECK_EQUAL(totals->words, copies * period);
    for (size_t block = 0; block < TEXT_BLOCKS; block++) {
        REQUIRE(offsets[block] < offsets[block + 1]);
        first_offsets[block] = (uint32_t)offsets[block];
    }
    for (size_t block = TEXT_BLOCKS; block < copies * TEXT_BLOCKS; block++)
        CHECK_EQUAL(offsets[block], offsets[block - TEXT_BLOCKS] + period);

    uint32_t *first_words = case_alloc(4 * period);
    uint8_t *decoded = case_alloc(TEXT_BYTES);
    device_copy(case_backend(), first_words, words->items, 4 * period);
    CHECK(decode_huffman(decoded, first_words, first_offsets, totals->histogram, TEXT_BYTES));
    CHECK(memcmp(decoded, text, TEXT_BYTES) == 0);
    huge_expect_periodic(words, 0, 4 * period * copies, (unsigned char *)first_words, 4 * period);
    huge_expect_guard(words);
}

/* Codes at least `least_count` bytes of copies of the text. NULL if they do not fit. */
static const struct totals *check_huffman(const struct backend *backend, const uint8_t *text,
                                          size_t least_count)
{
    const size_t copies = least_count / TEXT_BYTES + 1;
    const size_t count = copies * TEXT_BYTES, capacity = copies * MOST_TEXT_WORDS;
    struct array offsets = array_create(backend, copies * TEXT_BLOCKS * sizeof(uint64_t));
    struct array totals_out = array_create(backend, sizeof(struct totals));
    struct huge_array in, words;
    parprim_plan *plan = NULL;
    if (!huge_create(&in, count) || !huge_create_poisoned(&words, 4 * capacity))
        return NULL;
    huge_repeat(&in, text, TEXT_BYTES);
    struct totals *on_device = array_put(&totals_out, NULL, sizeof *on_device, 0);
    PLAN(&plan, parprim_plan_huffman, count, PARPRIM_INDEX_64);
    MUST(parprim_huffman(plan, (void *)words.items, array_put(&offsets, NULL, offsets.capacity, 0),
                         on_device->histogram, &on_device->words, in.items, count, capacity,
                         backend->stream));
    drop_plan(&plan);

    const struct totals *totals = FETCH(&totals_out);
    uint64_t histogram[BYTE_VALUES] = {0};
    for (size_t i = 0; i < TEXT_BYTES; i++)
        histogram[text[i]] += copies;
    REQUIRE(memcmp(totals->histogram, histogram, sizeof histogram) == 0);
    expect_copies(&words, FETCH(&offsets), totals, text, copies);
    return totals;
}

/* Cut to 32 bits, the commonest value's weight would fall below that of the next. */
TEST("Huffman coding of a value that occurs 2^32 times", HUGE_CASE)
{
    uint8_t *text = case_alloc(TEXT_BYTES);
    fill_text(text, TEXT_BYTES, SKEWED_BYTES, 1);
    for (size_t i = 0; i < TEXT_BYTES; i++)
        text[i] = i % 5 ? 'e' : text[i];
    const struct totals *totals = check_huffman(backend, text, TWO_TO_32 / 4 * 5 + TEXT_BYTES);
    CHECK(!totals || totals->histogram['e'] > TWO_TO_32);
}

/* Random bytes do not shrink. */
TEST("Huffman coding into more than 2^32 words", HUGE_CASE)
{
    uint8_t *text = case_alloc(TEXT_BYTES);
    fill_text(text, TEXT_BYTES, RANDOM_BYTES, 2);
    const struct totals *totals = check_huffman(backend, text, 4 * TWO_TO_32);
    CHECK(!totals || totals->words > TWO_TO_32);
}
