/* Runs the calls of the text family, between guards and on a lent workspace. */
#include "tests/text/trial.h"

#include "tests/support/random.h"

struct fixture open_fixture(const struct backend *backend, parprim_plan *first,
                            parprim_plan *second, size_t count, size_t text_bytes)
{
    struct fixture fixture = {
        .backend = backend,
        .plans = {first, second},
        .text = array_create(backend, text_bytes),
        .in = array_create(backend, count * sizeof(uint32_t)),
        .out = array_create(backend, count * sizeof(uint32_t)),
        .index = array_create(backend, sizeof(uint32_t)),
        .workspace = buffer_create(backend, "the workspace"),
        .expected = case_alloc(count * sizeof(uint32_t)),
        .scratch = case_alloc((count + 1) * sizeof(uint32_t)),
    };
    buffer_lend(&fixture.workspace, second, count);
    MUST(parprim_plan_set_workspace(first, fixture.workspace.array.data, fixture.workspace.count));
    return fixture;
}

void close_fixture(struct fixture *fixture)
{
    buffer_check_guards(&fixture->workspace);
    MUST(parprim_plan_destroy(fixture->plans[0]));
    MUST(parprim_plan_destroy(fixture->plans[1]));
}

struct fixture suffix_fixture(const struct backend *backend, size_t count)
{
    parprim_plan *array = NULL;
    parprim_plan *bwt = NULL;
    MUST(parprim_plan_suffix_array(backend->context, &array, count, PARPRIM_EXTERNAL_WORKSPACE));
    MUST(parprim_plan_bwt(backend->context, &bwt, count, PARPRIM_EXTERNAL_WORKSPACE));
    return open_fixture(backend, array, bwt, count, count);
}

struct fixture string_fixture(const struct backend *backend, size_t count, size_t text_bytes,
                              unsigned flags)
{
    flags |= PARPRIM_EXTERNAL_WORKSPACE;
    parprim_plan *bytes = NULL;
    parprim_plan *words = NULL;
    MUST(parprim_plan_sort_strings(backend->context, &bytes, PARPRIM_U8, count, flags));
    MUST(parprim_plan_sort_strings(backend->context, &words, PARPRIM_U32, count, flags));
    return open_fixture(backend, bytes, words, count, text_bytes);
}

const uint32_t *run_suffix_array(struct fixture *fixture, const void *text, size_t count)
{
    MUST(parprim_suffix_array(fixture->plans[0],
                              array_put(&fixture->out, NULL, count * sizeof(uint32_t), 4),
                              array_put(&fixture->text, text, count, fixture->calls++ % 8), count,
                              fixture->backend->stream));
    array_expect_untouched(&fixture->text, "text", text);
    return array_get(&fixture->out, "starts_out");
}

void expect_bwt(struct fixture *fixture, const void *text, size_t count, const void *expected,
                uint32_t index)
{
    MUST(parprim_bwt(fixture->plans[1], array_put(&fixture->out, NULL, count, 1),
                     array_put(&fixture->index, NULL, sizeof index, 4),
                     array_put(&fixture->text, text, count, 3), count, fixture->backend->stream));
    array_expect(&fixture->out, "out", expected, 1, count, NULL);
    array_expect(&fixture->index, "index_out", &index, sizeof index, 1, NULL);
}

/* Every other call is in place. */
void expect_strings(struct fixture *fixture, const struct text *text, const uint32_t *starts,
                    size_t count, const uint32_t *expected)
{
    const size_t bytes = count * sizeof *starts;
    const bool in_place = fixture->calls++ % 2;
    const void *units = array_put(&fixture->text, text->units, text->count * text->unit_bytes,
                                  fixture->calls / 2 * text->unit_bytes % 8);
    const void *in = array_put(&fixture->in, starts, bytes, 0);
    void *out = array_put(&fixture->out, in_place ? starts : NULL, bytes, 4);
    MUST(parprim_sort_strings(fixture->plans[text->unit_bytes > 1], out, in_place ? out : in, units,
                              text->terminator, count, text->count, fixture->backend->stream));
    array_expect(&fixture->out, "starts_out", expected, sizeof *starts, count, NULL);
    array_expect_untouched(&fixture->in, "starts_in", starts);
    array_expect_untouched(&fixture->text, "text", text->units);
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
