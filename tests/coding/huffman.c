/* The results of Huffman coding. */
#include "tests/coding/reference.h"
#include "tests/support/rig.h"

#define AMPLE SIZE_MAX /* as a capacity: what the header promises is enough */

struct huffman_trial {
    parprim_plan *plan;
    size_t index_bytes;
    struct array in, words, offsets, histogram, total;
    uint8_t *text;
    uint32_t *expected_words, *expected_offsets;
    void *wide_offsets;
};

static size_t ample_words(size_t count)
{
    return huffman_blocks(count) * PARPRIM_HUFFMAN_BLOCK_WORDS;
}

static struct huffman_trial make_trial(size_t most, unsigned flags)
{
    const size_t offset_bytes = huffman_blocks(most) * sizeof(uint64_t);
    struct huffman_trial trial = {
        .index_bytes = index_bytes(flags),
        .text = case_alloc(most),
        .expected_words = case_alloc(ample_words(most) * sizeof(uint32_t)),
        .expected_offsets = case_alloc(offset_bytes),
        .wide_offsets = case_alloc(offset_bytes),
    };
    PLAN(&trial.plan, parprim_plan_huffman, most, flags | PARPRIM_EXTERNAL_WORKSPACE);
    lend_workspace(trial.plan, most);
    return trial;
}

static void encode(struct huffman_trial *trial, const uint8_t *in, size_t count, size_t capacity)
{
    capacity = capacity == AMPLE ? ample_words(count) : capacity;
    uint32_t *words = array_put(&trial->words, NULL, capacity * sizeof *words, count % 3 * 4);
    void *offsets = array_put(&trial->offsets, NULL, huffman_blocks(count) * trial->index_bytes, 0);
    uint64_t *histogram = array_put(&trial->histogram, NULL, BYTE_VALUES * sizeof *histogram, 0);
    uint64_t *total = array_put(&trial->total, NULL, sizeof *total, 0);
    MUST(parprim_huffman(trial->plan, capacity ? words : NULL, count ? offsets : NULL, histogram,
                         total, count ? in : NULL, count, capacity, case_stream()));
}

/* The plan's count source may leave only `used` bytes. Returns the number of words. */
static size_t check_text(struct huffman_trial *trial, size_t count, size_t used, size_t capacity,
                         size_t shift)
{
    uint64_t histogram[BYTE_VALUES];
    const uint64_t total = reference_huffman(trial->expected_words, trial->expected_offsets,
                                             histogram, trial->text, used);
    for (size_t block = 0; block < huffman_blocks(used); block++)
        set_item(trial->wide_offsets, trial->index_bytes, block, trial->expected_offsets[block]);
    REQUIRE(total <= ample_words(count));

    encode(trial, array_put(&trial->in, trial->text, count, shift), count, capacity);
    EXPECT_ITEMS(&trial->histogram, histogram, sizeof *histogram, BYTE_VALUES, NULL);
    EXPECT_ITEMS(&trial->total, &total, sizeof total, 1, NULL);
    EXPECT_ITEMS(&trial->offsets, trial->wide_offsets, trial->index_bytes, huffman_blocks(used),
                 NULL);
    EXPECT_ITEMS(&trial->words, trial->expected_words, sizeof(uint32_t), lesser(total, capacity),
                 NULL);
    EXPECT_UNTOUCHED(&trial->in, trial->text);
    check_borrowed(trial->plan);
    return total;
}

TEST("example", ON_BOTH)
{
    static const uint8_t text[] = {97, 110, 0, 99, 3, 3, 0};
    static const uint32_t words[] = {1, 0x98AA0000};
    struct huffman_trial trial = make_trial(sizeof text, 0);
    memcpy(trial.text, text, sizeof text);
    CHECK_EQUAL(check_text(&trial, sizeof text, sizeof text, AMPLE, 0), LENGTH(words));
    EXPECT_ITEMS(&trial.words, words, sizeof *words, LENGTH(words), NULL);
}

TEST("texts and counts", ON_BOTH)
{
    const size_t most = sized(backend, 40 * MIB, 600 * KIB, 40 * KIB) + 1;
    const size_t counts[] = {0, 1, 17, 32, 4095, 4096, 4097, 8192, most};
    struct huffman_trial trials[] = {make_trial(most, 0), make_trial(most, PARPRIM_INDEX_64)};
    for (enum text_kind kind = 0; kind < TEXTS; kind++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            struct huffman_trial *trial = &trials[(i + kind) % 2];
            tap_label("text %u, count %zu, seed %zu", kind, counts[i], i);
            fill_text(trial->text, counts[i], kind, i);
            check_text(trial, counts[i], counts[i], AMPLE, (i + kind) % 3 ? 0 : 1 + i);
        }
}

/* Small counts make leaves and parents tie in every way. */
TEST("ties", ON_BOTH)
{
    struct huffman_trial trial = make_trial(4 * KIB, 0);
    for (uint64_t seed = 0; seed < scaled(300, 12); seed++) {
        uint64_t state = seed;
        const size_t step = 1 + random_below(&state, 20);
        size_t count = 0;
        for (size_t value = seed % 2; value < BYTE_VALUES; value += step) {
            const size_t copies = random_below(&state, 2 + seed % 8);
            memset(trial.text + count, (int)value, copies);
            count += copies;
        }
        tap_label("seed %zu", (size_t)seed);
        check_text(&trial, count, count, AMPLE, 0);
    }
}

/* With Fibonacci counts each rarer value's code is one bit longer. The rarest fill the first block,
 * which is then far larger than its input. */
TEST("long codes", ON_BOTH)
{
    const unsigned longest = (unsigned)scaled(33, 27);
    struct huffman_trial trial = make_trial(scaled(15 * MIB, MIB), 0);
    size_t count = 0;
    for (size_t value = 0, copies = 1, before = 1; value < longest; value++) {
        memset(trial.text + count, (int)(7 * value), copies);
        count += copies;
        copies += before;
        before = copies - before;
    }
    check_text(&trial, count, count, AMPLE, 0);
    CHECK(32 * trial.expected_words[0] > (longest - 15) * PARPRIM_HUFFMAN_BLOCK_BYTES);
}

TEST("short outputs", ON_BOTH)
{
    const size_t count = scaled(200 * KIB, 20 * KIB) + 3;
    struct huffman_trial trial = make_trial(count, 0);
    fill_text(trial.text, count, SKEWED_BYTES, 1);
    const size_t total = check_text(&trial, count, count, 0, 0);
    const size_t second = trial.expected_offsets[1];
    const size_t capacities[] = {1, second, second + 1, total / 2, total - 1, total};
    for (size_t i = 0; i < LENGTH(capacities); i++) {
        tap_label("out_capacity %zu of %zu", capacities[i], total);
        check_text(&trial, count, count, capacities[i], 0);
    }
}

TEST("count source", ON_BOTH)
{
    const size_t count = scaled(200 * KIB, 20 * KIB);
    const size_t caps[] = {0, 77, count / 2 + 1, count + 5};
    struct huffman_trial trial = make_trial(count, 0);
    fill_text(trial.text, count, RUNS_OF_BYTES, 2);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        tap_label("count source %zu", caps[i]);
        set_count_source(trial.plan, caps[i]);
        check_text(&trial, count, lesser(caps[i], count), AMPLE, 0);
    }
}

TEST("round trip through both coders", ON_BOTH)
{
    const size_t count = scaled(300 * KIB, 10 * KIB) + 9;
    struct huffman_trial trial = make_trial(count, 0);
    uint8_t *decoded = case_alloc(count);
    parprim_plan *front = NULL;
    PLAN(&front, parprim_plan_move_to_front, count, 0);
    for (enum text_kind kind = 0; kind < TEXTS; kind++) {
        tap_label("text %u", kind);
        fill_text(trial.text, count, kind, 3);
        uint8_t *bytes = array_put(&trial.in, trial.text, count, 0);
        MUST(parprim_move_to_front(front, bytes, bytes, count, backend->stream));
        encode(&trial, bytes, count, AMPLE);
        CHECK(decode_huffman(decoded, FETCH(&trial.words), FETCH(&trial.offsets),
                             FETCH(&trial.histogram), count));
        decode_move_to_front(decoded, decoded, count);
        CHECK(memcmp(decoded, trial.text, count) == 0);
    }
}
