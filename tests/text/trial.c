/* Runs the calls of the text family, between guards and on a lent workspace. */
#include "tests/text/trial.h"

struct text_trial text_trial(parprim_plan *first, parprim_plan *second, size_t count)
{
    struct text_trial trial = {
        .plans = {first, second},
        .expected = case_alloc(count * sizeof(uint32_t)),
        .scratch = case_alloc((count + 1) * sizeof(uint32_t)),
    };
    const struct array *workspace = lend_workspace(second, count);
    MUST(parprim_plan_set_workspace(first, workspace->data, workspace->bytes));
    return trial;
}

struct text_trial suffix_trial(size_t count)
{
    parprim_plan *array = NULL;
    parprim_plan *bwt = NULL;
    PLAN(&array, parprim_plan_suffix_array, count, PARPRIM_EXTERNAL_WORKSPACE);
    PLAN(&bwt, parprim_plan_bwt, count, PARPRIM_EXTERNAL_WORKSPACE);
    return text_trial(array, bwt, count);
}

struct text_trial string_trial(size_t count, unsigned flags)
{
    flags |= PARPRIM_EXTERNAL_WORKSPACE;
    parprim_plan *bytes = NULL;
    parprim_plan *words = NULL;
    PLAN(&bytes, parprim_plan_sort_strings, PARPRIM_U8, count, flags);
    PLAN(&words, parprim_plan_sort_strings, PARPRIM_U32, count, flags);
    return text_trial(bytes, words, count);
}

const uint32_t *run_suffix_array(struct text_trial *trial, const void *text, size_t count)
{
    MUST(parprim_suffix_array(
        trial->plans[0], array_put(&trial->out, NULL, count * sizeof(uint32_t), 4),
        array_put(&trial->text, text, count, trial->calls++ % 8), count, case_stream()));
    EXPECT_UNTOUCHED(&trial->text, text);
    return FETCH(&trial->out);
}

void expect_bwt(struct text_trial *trial, const void *text, size_t count, const void *expected,
                uint32_t index)
{
    MUST(parprim_bwt(trial->plans[1], array_put(&trial->out, NULL, count, 1),
                     array_put(&trial->index, NULL, sizeof index, 4),
                     array_put(&trial->text, text, count, 3), count, case_stream()));
    EXPECT_ITEMS(&trial->out, expected, 1, count, NULL);
    EXPECT_ITEMS(&trial->index, &index, sizeof index, 1, NULL);
}

/* Every other call is in place. */
void expect_strings(struct text_trial *trial, const struct text *text, const uint32_t *starts,
                    size_t count, const uint32_t *expected)
{
    const size_t bytes = count * sizeof *starts;
    const bool in_place = trial->calls++ % 2;
    const void *units = array_put(&trial->text, text->units, text->count * text->unit_bytes,
                                  trial->calls / 2 * text->unit_bytes % 8);
    const void *in = array_put(&trial->in, starts, bytes, 0);
    void *out = array_put(&trial->out, in_place ? starts : NULL, bytes, 4);
    MUST(parprim_sort_strings(trial->plans[text->unit_bytes > 1], out, in_place ? out : in, units,
                              text->terminator, count, text->count, case_stream()));
    EXPECT_ITEMS(&trial->out, expected, sizeof *starts, count, NULL);
    EXPECT_UNTOUCHED(&trial->in, starts);
    EXPECT_UNTOUCHED(&trial->text, text->units);
}

void fill_pattern(uint8_t *text, size_t count, enum pattern pattern)
{
    uint64_t random = count;
    size_t distance = 1;
    size_t lengths[] = {1, 2}; /* of the last two Fibonacci words */
    tap_label("pattern %d, count %zu", pattern, count);
    for (size_t i = 0; i < count; i++) {
        if (pattern == REPEATS && random_below(&random, 500) == 0)
            distance = 1 + random_below(&random, 2 * i);
        if (i == lengths[0] + lengths[1]) {
            lengths[0] = lengths[1];
            lengths[1] = i;
        }
        if (pattern == FIBONACCI)
            text[i] = i < 2 ? (uint8_t)(0x80 - i) : text[i - lengths[1]];
        else if (pattern == ZEROS || pattern == ONE_BYTE)
            text[i] = pattern == ZEROS ? 0 : 0xff;
        else if (pattern == REPEATS && distance > 1 && distance <= i)
            text[i] = text[i - distance];
        else
            text[i] = (uint8_t)random_below(&random, pattern == TWO_BYTES ? 2 : 256);
    }
}

/* In linear time: the starts are a permutation, and each suffix follows the one before by its first
 * byte or else by the place of its rest. Only the suffix array passes. */
static bool is_suffix_array(const uint32_t *starts, const uint8_t *text, size_t count,
                            uint32_t *places)
{
    memset(places, 0, (count + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        if (starts[i] >= count || places[starts[i]])
            return false;
        places[starts[i]] = (uint32_t)i + 1;
    }
    for (size_t i = 1; i < count; i++) {
        const uint32_t a = starts[i - 1];
        const uint32_t b = starts[i];
        if (text[a] != text[b] ? text[a] > text[b] : places[a + 1] > places[b + 1])
            return false;
    }
    return true;
}

void check_long_texts(size_t count)
{
    struct text_trial trial = suffix_trial(count);
    uint8_t *text = case_alloc(count);
    uint8_t *transform = case_alloc(count);
    for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
        fill_pattern(text, count, pattern);
        const uint32_t *starts = run_suffix_array(&trial, text, count);
        if (CHECK(is_suffix_array(starts, text, count, trial.scratch)) && pattern == REPEATS)
            expect_bwt(&trial, text, count, transform,
                       reference_bwt(transform, text, starts, count));
    }
}
