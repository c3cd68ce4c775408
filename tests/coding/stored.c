/* What release 1.0.0 wrote. Users have stored such data, so it must decode, and never change.
 *
 * The numbers are the outputs of parprim_bwt(), parprim_move_to_front() and parprim_huffman(), each
 * run on the output of the one before, with no flags. A program printed them that was linked with
 * commit 8911b3e, configured --without-cuda. */
#include "tests/coding/reference.h"
#include "tests/support/rig.h"

#include <stdio.h>

struct stored {
    size_t count, word_count;
    uint32_t index, offsets[2];
    uint64_t histogram[BYTE_VALUES];
    const uint32_t *words;
};

/* clang-format off */
static const uint32_t song_words[] = {
    0x00000094, 0x2bffffff, 0xffffffff, 0xffffffff, 0xff9e8016, 0x58081018, 0x20283142, 0x8654d555,
    0x48545555, 0x1d546554, 0x65547551, 0x5554854d, 0x5554ca96, 0xaaaa4daa, 0xaaa7dfff, 0xffffffff,
    0xffffffff, 0xfffff9f7, 0xffffffff, 0xffffffff, 0xfffffffe, 0x25ffffff, 0xffffffff, 0xffffffff,
    0xff97ffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xfffff29f, 0xffffffff,
    0xffffffff, 0xfffffff9, 0xe7ffffff, 0xffffffff, 0xffffffff, 0xfe6fffff, 0xffffffff, 0xffffffff,
    0xfffe57ff, 0xffffffff, 0xffffffff, 0xffffff38, 0xe38e38e3, 0x8e3c0f2d, 0x5555ffd5, 0x5557fe96,
    0xaaaa4ffe, 0xa6aaaa67, 0xfea8aaaa, 0x47fd5465, 0x547ffaaa, 0x3aa8dff5, 0x5521517f, 0xeaaa9953,
    0x7fe27fff, 0xffffffff, 0xffffffff, 0xfffff85f, 0xffffffff, 0xffffffff, 0xfffffffc, 0xf7ffffff,
    0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
    0xfffc33ff, 0xffffffff, 0xffffffff, 0xffffff09, 0xffffffff, 0xffffffff, 0xffffffff, 0x84ffffff,
    0xffffffff, 0xffffffff, 0xffc43fff, 0xffffffff, 0xffffffff, 0xfffff0df, 0xffffffff, 0xffffffff,
    0xfffffffc, 0x47ffffff, 0xffffffff, 0xffffffff, 0xff27ffff, 0xffffffff, 0xffffffff, 0xffff83ff,
    0xffffffff, 0xffffffff, 0xffffffe2, 0xffffffff, 0xffffffff, 0xffffffff, 0xe6ffffff, 0xffffffff,
    0xffffffff, 0xffe6ffff, 0xffffffff, 0xffffffff, 0xffffe49f, 0xffffffff, 0xffffffff, 0xfffffff9,
    0x8fffffff, 0xffffffff, 0xffffffff, 0xfe3fffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
    0xffffffff, 0xffffcc7f, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff,
    0xffffffff, 0xffffffff, 0xffffffff, 0xcaffffff, 0xffffffff, 0xffffffff, 0xffe7ffff, 0xffffffff,
    0xffffffff, 0xfffff9ff, 0xffffffff, 0xffffffff, 0xfffffffe, 0x1dffffff, 0xffffffff, 0xffffffff,
    0xff8dffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xfffffffe, 0x00000016, 0xffffffff, 0xfffffbff,
    0xffffffff, 0xffffffff, 0xffffff91, 0xffffffff, 0xffffffff, 0xffffffff, 0x9bffffff, 0xffffffff,
    0xffffffff, 0xff97ffff, 0xffffffff, 0xffffffff, 0xffff92ff, 0xffffffff, 0xffffffff, 0xffffffe1,
    0x7fffffff, 0xffffffff, 0xffffffff, 0xf0000000,
};

/* Of write_song()'s text. */
static const struct stored song = {
    .count = 4743,
    .word_count = LENGTH(song_words),
    .index = 1277,
    .offsets = {0, 149},
    .histogram = {
        [0] = 4500, [1] = 7, [2] = 8, [3] = 5, [4] = 5, [5] = 5, [6] = 5, [7] = 4, [8] = 3,
        [9] = 155, [10] = 2, [13] = 8, [14] = 2, [15] = 1, [17] = 1, [24] = 1, [26] = 1, [50] = 2,
        [51] = 1, [52] = 1, [53] = 1, [54] = 1, [55] = 1, [56] = 1, [57] = 1, [58] = 3, [103] = 2,
        [108] = 1, [110] = 3, [111] = 1, [112] = 2, [113] = 2, [114] = 1, [115] = 1, [116] = 1,
        [119] = 2, [168] = 1, [195] = 1,
    },
    .words = song_words,
};
/* clang-format on */

/* Two Huffman blocks of text, with bytes above 127. Returns its length. */
static size_t write_song(char *text, size_t capacity)
{
    size_t count = 0;
    for (unsigned verse = 99; verse > 0; verse--)
        count += (size_t)snprintf(text + count, capacity - count,
                                  "%u bottles of cr\303\250me on the wall, take one down\n", verse);
    return count;
}

/* What the first two stages gave. */
struct stages {
    uint8_t *transform, *ranks;
};

static struct stages expect_to_decode(const struct stored *stored, const char *text)
{
    const size_t count = stored->count;
    const struct stages stages = {.transform = case_alloc(count), .ranks = case_alloc(count)};
    REQUIRE(decode_huffman(stages.ranks, stored->words, stored->offsets, stored->histogram, count));
    decode_move_to_front(stages.transform, stages.ranks, count);

    parprim_plan *plan = NULL;
    uint8_t *out = device_put(NULL, count);
    PLAN(&plan, parprim_plan_inverse_bwt, count, 0);
    MUST(parprim_inverse_bwt(plan, out, device_put(stages.transform, count),
                             PUT(uint32_t, stored->index), count, case_stream()));
    CHECK(device_holds(out, text, count));
    return stages;
}

static void expect_to_encode(const struct stored *stored, const char *text, struct stages stages)
{
    const size_t count = stored->count;
    parprim_plan *plan = NULL;

    uint8_t *bytes = device_put(NULL, count);
    uint32_t *index = device_put(NULL, sizeof *index);
    PLAN(&plan, parprim_plan_bwt, count, 0);
    MUST(parprim_bwt(plan, bytes, index, device_put(text, count), count, case_stream()));
    CHECK(device_holds(bytes, stages.transform, count));
    EXPECT_AT(index, uint32_t, stored->index);

    PLAN(&plan, parprim_plan_move_to_front, count, 0);
    MUST(parprim_move_to_front(plan, bytes, bytes, count, case_stream()));
    CHECK(device_holds(bytes, stages.ranks, count));

    const size_t word_bytes = stored->word_count * sizeof(uint32_t);
    const size_t offset_bytes = huffman_blocks(count) * sizeof(uint32_t);
    uint32_t *words = device_put(NULL, word_bytes);
    uint32_t *offsets = device_put(NULL, offset_bytes);
    uint64_t *histogram = device_put(NULL, sizeof stored->histogram);
    uint64_t *total = device_put(NULL, sizeof *total);
    PLAN(&plan, parprim_plan_huffman, count, 0);
    MUST(parprim_huffman(plan, words, offsets, histogram, total, bytes, count, stored->word_count,
                         case_stream()));
    EXPECT_AT(total, uint64_t, stored->word_count);
    CHECK(device_holds(words, stored->words, word_bytes));
    CHECK(device_holds(offsets, stored->offsets, offset_bytes));
    CHECK(device_holds(histogram, stored->histogram, sizeof stored->histogram));
}

TEST("a word, stage by stage", ON_BOTH)
{
    static const uint8_t ranks[] = {114, 101, 99, 2, 101, 2, 0, 0, 0, 101, 0};
    static const uint32_t words[] = {1, 0x28adfdc0};
    static const struct stored stored = {
        .count = LENGTH(ranks),
        .word_count = LENGTH(words),
        .index = 2,
        .histogram = {[0] = 4, [2] = 2, [99] = 1, [101] = 3, [114] = 1},
        .words = words,
    };
    const struct stages stages = expect_to_decode(&stored, "abracadabra");
    CHECK(memcmp(stages.ranks, ranks, sizeof ranks) == 0);
    CHECK(memcmp(stages.transform, "rdarcaaaabb", stored.count) == 0);
    expect_to_encode(&stored, "abracadabra", stages);
}

TEST("a text of two blocks", ON_BOTH)
{
    char text[2 * PARPRIM_HUFFMAN_BLOCK_BYTES];
    REQUIRE(write_song(text, sizeof text) == song.count);
    expect_to_encode(&song, text, expect_to_decode(&song, text));
}
