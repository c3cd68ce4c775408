/* What these primitives refuse: the status, the message, and untouched outputs. */
#include "tests/coding/cases.h"
#include "tests/support/refusal.h"

enum { COUNT = 100 };

void test_refused_plans(const struct backend *backend)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_move_to_front(context, NULL, 1, 0), "plan");
    REFUSED(parprim_plan_move_to_front(context, &plan, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_huffman(context, &plan, 1, PARPRIM_ACCUMULATE), "flags");
    REFUSED(parprim_plan_huffman(context, &plan, (size_t)1 << 34, 0), "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_huffman(context, &plan, ((size_t)1 << 38) + 1, PARPRIM_INDEX_64),
            "max_count");
    REFUSED(parprim_plan_list_rank(context, &plan, 1, PARPRIM_BACKWARD), "flags");
    REFUSED(parprim_plan_list_rank(context, &plan, (size_t)1 << 31, PARPRIM_INDEX_64), "max_count");
    REFUSED(parprim_plan_random(NULL, &plan, 1, 0), "context");
    REFUSED(parprim_plan_random(context, &plan, SIZE_MAX, 0), "max_count");
    CHECK(plan == NULL);
}

void test_refused_calls(const struct backend *backend)
{
    void *stream = backend->stream;
    struct array array = array_create(backend, 8 * KIB);
    uint8_t *in = array_put(&array, NULL, 8 * KIB, 0);
    uint8_t *out = in + KIB;
    uint32_t *words = (void *)(in + 2 * KIB);
    uint64_t *total = (void *)(in + 3 * KIB);
    uint64_t *histogram = (void *)(in + 4 * KIB);
    parprim_plan *front = NULL, *huffman = NULL, *list = NULL, *random = NULL;
    MUST(parprim_plan_move_to_front(backend->context, &front, COUNT, 0));
    MUST(parprim_plan_huffman(backend->context, &huffman, COUNT, 0));
    MUST(parprim_plan_list_rank(backend->context, &list, COUNT, 0));
    MUST(parprim_plan_random(backend->context, &random, COUNT, 0));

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

    REFUSED(parprim_list_rank(random, out, in, 0, COUNT, stream), "plan");
    REFUSED(parprim_list_rank(list, out, in, COUNT, COUNT, stream), "head");
    REFUSED(parprim_list_rank(list, out, NULL, 0, COUNT, stream), "next");
    REFUSED(parprim_list_rank(list, in, in, 0, COUNT, stream), "overlaps");
    REFUSED(parprim_plan_set_count_source(list, total), "count source");

    REFUSED(parprim_random(list, words, 0, COUNT, stream), "plan");
    REFUSED(parprim_random(random, words, 0, COUNT + 1, stream), "count");
    REFUSED(parprim_random(random, NULL, 0, COUNT, stream), "out");

    MUST(parprim_move_to_front(front, NULL, NULL, 0, stream));
    MUST(parprim_list_rank(list, NULL, NULL, 0, 0, stream));
    MUST(parprim_random(random, NULL, 0, 0, stream));
    array_expect_untouched(&array, "the arrays", NULL);

    MUST(parprim_plan_destroy(front));
    MUST(parprim_plan_destroy(huffman));
    MUST(parprim_plan_destroy(list));
    MUST(parprim_plan_destroy(random));
}
