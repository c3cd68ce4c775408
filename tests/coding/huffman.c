/* The results of Huffman coding. */
#include "tests/coding/cases.h"
#include "tests/coding/reference.h"
#include "tests/support/random.h"

#define AMPLE SIZE_MAX /* as a capacity: what the header promises is enough */

struct rig {
    const struct backend *backend;
    parprim_plan *plan;
    size_t index_bytes;
    struct array in, words, offsets, histogram, total;
    struct buffer workspace;
    uint8_t *text;
    uint32_t *expected_words, *expected_offsets;
    void *wide_offsets;
};

static size_t ample_words(size_t count)
{
    return huffman_blocks(count) * PARPRIM_HUFFMAN_BLOCK_WORDS;
}

static struct rig rig_create(const struct backend *backend, size_t most, unsigned flags)
{
    const size_t offset_bytes = huffman_blocks(most) * sizeof(uint64_t);
    struct rig rig = {
        .backend = backend,
        .index_bytes = index_bytes(flags),
        .in = array_create(backend, most),
        .words = array_create(backend, ample_words(most) * sizeof(uint32_t)),
        .offsets = array_create(backend, offset_bytes),
        .histogram = array_create(backend, BYTE_VALUES * sizeof(uint64_t)),
        .total = array_create(backend, sizeof(uint64_t)),
        .workspace = buffer_create(backend, "the workspace"),
        .text = case_alloc(most),
        .expected_words = case_alloc(ample_words(most) * sizeof(uint32_t)),
        .expected_offsets = case_alloc(offset_bytes),
        .wide_offsets = case_alloc(offset_bytes),
    };
    MUST(parprim_plan_huffman(backend->context, &rig.plan, most,
                              flags | PARPRIM_EXTERNAL_WORKSPACE));
    buffer_lend(&rig.workspace, rig.plan, most);
    return rig;
}

static void encode(struct rig *rig, const uint8_t *in, size_t count, size_t capacity)
{
    capacity = capacity == AMPLE ? ample_words(count) : capacity;
    uint32_t *words = array_put(&rig->words, NULL, capacity * sizeof *words, count % 3 * 4);
    void *offsets = array_put(&rig->offsets, NULL, huffman_blocks(count) * rig->index_bytes, 0);
    uint64_t *histogram = array_put(&rig->histogram, NULL, BYTE_VALUES * sizeof *histogram, 0);
    uint64_t *total = array_put(&rig->total, NULL, sizeof *total, 0);
    MUST(parprim_huffman(rig->plan, capacity ? words : NULL, count ? offsets : NULL, histogram,
                         total, count ? in : NULL, count, capacity, rig->backend->stream));
}

/* The plan's count source may leave only `used` bytes. Returns the number of words. */
static size_t check_text(struct rig *rig, size_t count, size_t used, size_t capacity, size_t shift)
{
    uint64_t histogram[BYTE_VALUES];
    const uint64_t total =
        reference_huffman(rig->expected_words, rig->expected_offsets, histogram, rig->text, used);
    for (size_t block = 0; block < huffman_blocks(used); block++)
        set_item(rig->wide_offsets, rig->index_bytes, block, rig->expected_offsets[block]);
    REQUIRE(total <= ample_words(count));

    encode(rig, array_put(&rig->in, rig->text, count, shift), count, capacity);
    array_expect(&rig->histogram, "histogram_out", histogram, sizeof *histogram, BYTE_VALUES, NULL);
    array_expect(&rig->total, "count_out", &total, sizeof total, 1, NULL);
    array_expect(&rig->offsets, "offsets_out", rig->wide_offsets, rig->index_bytes,
                 huffman_blocks(used), NULL);
    array_expect(&rig->words, "words_out", rig->expected_words, sizeof(uint32_t),
                 lesser(total, capacity), NULL);
    array_expect_untouched(&rig->in, "in", rig->text);
    buffer_check_guards(&rig->workspace);
    return total;
}

void test_huffman_example(const struct backend *backend)
{
    static const uint8_t text[] = {97, 110, 0, 99, 3, 3, 0};
    static const uint32_t words[] = {1, 0x98AA0000};
    struct rig rig = rig_create(backend, sizeof text, 0);
    memcpy(rig.text, text, sizeof text);
    CHECK_EQUAL(check_text(&rig, sizeof text, sizeof text, AMPLE, 0), LENGTH(words));
    array_expect(&rig.words, "words_out", words, sizeof *words, LENGTH(words), NULL);
    MUST(parprim_plan_destroy(rig.plan));
}

void test_huffman_texts(const struct backend *backend)
{
    const size_t most = sized(backend, 40 * MIB, 600 * KIB, 40 * KIB) + 1;
    const size_t counts[] = {0, 1, 17, 32, 4095, 4096, 4097, 8192, most};
    struct rig rigs[] = {rig_create(backend, most, 0), rig_create(backend, most, PARPRIM_INDEX_64)};
    for (enum text_kind kind = 0; kind < TEXTS; kind++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            struct rig *rig = &rigs[(i + kind) % 2];
            tap_label("text %u, count %zu, seed %zu", kind, counts[i], i);
            fill_text(rig->text, counts[i], kind, i);
            check_text(rig, counts[i], counts[i], AMPLE, (i + kind) % 3 ? 0 : 1 + i);
        }
    for (size_t i = 0; i < LENGTH(rigs); i++)
        MUST(parprim_plan_destroy(rigs[i].plan));
}

/* Small counts make leaves and parents tie in every way. */
void test_huffman_ties(const struct backend *backend)
{
    struct rig rig = rig_create(backend, 4 * KIB, 0);
    for (uint64_t seed = 0; seed < scaled(300, 12); seed++) {
        uint64_t state = seed;
        const size_t step = 1 + random_below(&state, 20);
        size_t count = 0;
        for (size_t value = seed % 2; value < BYTE_VALUES; value += step) {
            const size_t copies = random_below(&state, 2 + seed % 8);
            memset(rig.text + count, (int)value, copies);
            count += copies;
        }
        tap_label("seed %zu", (size_t)seed);
        check_text(&rig, count, count, AMPLE, 0);
    }
    MUST(parprim_plan_destroy(rig.plan));
}

/* With Fibonacci counts each rarer value's code is one bit longer. The rarest fill the first block,
 * which is then far larger than its input. */
void test_huffman_long_codes(const struct backend *backend)
{
    const unsigned longest = (unsigned)scaled(33, 27);
    struct rig rig = rig_create(backend, scaled(15 * MIB, MIB), 0);
    size_t count = 0;
    for (size_t value = 0, copies = 1, before = 1; value < longest; value++) {
        memset(rig.text + count, (int)(7 * value), copies);
        count += copies;
        copies += before;
        before = copies - before;
    }
    check_text(&rig, count, count, AMPLE, 0);
    CHECK(32 * rig.expected_words[0] > (longest - 15) * PARPRIM_HUFFMAN_BLOCK_BYTES);
    MUST(parprim_plan_destroy(rig.plan));
}

void test_huffman_capacity(const struct backend *backend)
{
    const size_t count = scaled(200 * KIB, 20 * KIB) + 3;
    struct rig rig = rig_create(backend, count, 0);
    fill_text(rig.text, count, SKEWED_BYTES, 1);
    const size_t total = check_text(&rig, count, count, 0, 0);
    const size_t second = rig.expected_offsets[1];
    const size_t capacities[] = {1, second, second + 1, total / 2, total - 1, total};
    for (size_t i = 0; i < LENGTH(capacities); i++) {
        tap_label("out_capacity %zu of %zu", capacities[i], total);
        check_text(&rig, count, count, capacities[i], 0);
    }
    MUST(parprim_plan_destroy(rig.plan));
}

void test_huffman_count_source(const struct backend *backend)
{
    const size_t count = scaled(200 * KIB, 20 * KIB);
    const size_t caps[] = {0, 77, count / 2 + 1, count + 5};
    struct rig rig = rig_create(backend, count, 0);
    fill_text(rig.text, count, RUNS_OF_BYTES, 2);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        tap_label("count source %zu", caps[i]);
        cap_count(backend, rig.plan, caps[i]);
        check_text(&rig, count, lesser(caps[i], count), AMPLE, 0);
    }
    MUST(parprim_plan_destroy(rig.plan));
}

void test_round_trip(const struct backend *backend)
{
    const size_t count = scaled(300 * KIB, 10 * KIB) + 9;
    struct rig rig = rig_create(backend, count, 0);
    uint8_t *decoded = case_alloc(count);
    parprim_plan *front = NULL;
    MUST(parprim_plan_move_to_front(backend->context, &front, count, 0));
    for (enum text_kind kind = 0; kind < TEXTS; kind++) {
        tap_label("text %u", kind);
        fill_text(rig.text, count, kind, 3);
        uint8_t *bytes = array_put(&rig.in, rig.text, count, 0);
        MUST(parprim_move_to_front(front, bytes, bytes, count, backend->stream));
        encode(&rig, bytes, count, AMPLE);
        CHECK(decode_huffman(decoded, array_get(&rig.words, "words_out"),
                             array_get(&rig.offsets, "offsets_out"),
                             array_get(&rig.histogram, "histogram_out"), count));
        decode_move_to_front(decoded, decoded, count);
        CHECK(memcmp(decoded, rig.text, count) == 0);
    }
    MUST(parprim_plan_destroy(front));
    MUST(parprim_plan_destroy(rig.plan));
}
