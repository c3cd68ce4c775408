/* What the coders refuse: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"

enum { COUNT = 100 };

TEST("refused plans", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_move_to_front(context, NULL, 1, 0), "plan");
    REFUSED(parprim_plan_move_to_front(context, &plan, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_huffman(context, &plan, 1, PARPRIM_ACCUMULATE), "flags");
    REFUSED(parprim_plan_huffman(context, &plan, (size_t)1 << 34, 0), "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_huffman(context, &plan, ((size_t)1 << 38) + 1, PARPRIM_INDEX_64),
            "max_count");
    CHECK(plan == NULL);
}

TEST("refused calls", ON_BOTH)
{
    void *stream = backend->stream;
    struct array array = {0};
    uint8_t *in = array_put(&array, NULL, 8 * KIB, 0);
    uint8_t *out = in + KIB;
    uint32_t *words = (void *)(in + 2 * KIB);
    uint64_t *total = (void *)(in + 3 * KIB);
    uint64_t *histogram = (void *)(in + 4 * KIB);
    parprim_plan *front = NULL, *huffman = NULL;
    PLAN(&front, parprim_plan_move_to_front, COUNT, 0);
    PLAN(&huffman, parprim_plan_huffman, COUNT, 0);

    REFUSED(parprim_move_to_front(huffman, out, in, COUNT, stream), "plan");
    REFUSED(parprim_move_to_front(front, out, in, COUNT + 1, stream), "count");
    REFUSED(parprim_move_to_front(front, NULL, in, COUNT, stream), "out");
    REFUSED(parprim_move_to_front(front, in + 1, in, COUNT, stream), "overlaps");

    REFUSED(parprim_huffman(front, words, out, histogram, total, in, COUNT, 9, stream), "plan");
    REFUSED(parprim_huffman(huffman, NULL, out, histogram, total, in, COUNT, 9, stream),
            "words_out");
    REFUSED(parprim_huffman(huffman, words, out + 1, histogram, total, in, COUNT, 9, stream),
            "aligned");
    REFUSED(parprim_huffman(huffman, NULL, NULL, NULL, total, NULL, 0, 0, stream), "histogram_out");
    REFUSED(parprim_huffman(huffman, NULL, NULL, histogram, NULL, NULL, 0, 0, stream), "count_out");
    REFUSED(parprim_huffman(huffman, words, out, histogram, total, in, COUNT, 257, stream),
            "overlaps");
    REFUSED(parprim_huffman(huffman, words, out, histogram, total, in, COUNT, SIZE_MAX, stream),
            "out_capacity");

    MUST(parprim_move_to_front(front, NULL, NULL, 0, stream));
    EXPECT_UNTOUCHED(&array, NULL);
}
