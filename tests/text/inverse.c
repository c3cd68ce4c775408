/* The results and data faults of the inverse Burrows-Wheeler transform. */
#include "tests/text/trial.h"

/* The transform's bytes are in `text`, and the restored text goes to `out`. */
static struct text_trial inverse_trial(size_t count)
{
    parprim_plan *bwt = NULL;
    parprim_plan *inverse = NULL;
    PLAN(&inverse, parprim_plan_inverse_bwt, count, PARPRIM_EXTERNAL_WORKSPACE);
    PLAN(&bwt, parprim_plan_bwt, count, PARPRIM_EXTERNAL_WORKSPACE);
    return text_trial(inverse, bwt, count);
}

/* A NULL `text` expects a data fault. Only `text_count` bytes of the output should be written. */
static void expect_first(struct text_trial *trial, const void *bytes, uint32_t index, size_t count,
                         const void *text, size_t text_count)
{
    const struct backend *backend = case_backend();
    parprim_plan *plan = trial->plans[0];
    uint8_t *out = array_put(&trial->out, NULL, count, trial->calls++ % 4);
    const uint8_t *in = array_put(&trial->text, bytes, count, trial->calls % 3);
    const uint32_t *row = array_put(&trial->index, &index, sizeof index, 4);
    if (text) {
        MUST(parprim_inverse_bwt(plan, out, in, row, count, backend->stream));
        EXPECT_ITEMS(&trial->out, text, 1, text_count, NULL);
    } else {
        DATA_FAULT(backend, parprim_inverse_bwt(plan, out, in, row, count, backend->stream),
                   "transform of any text");
        EXPECT_GUARDS(&trial->out);
    }
    EXPECT_UNTOUCHED(&trial->text, bytes);
}

static void expect_inverse(struct text_trial *trial, const void *bytes, uint32_t index,
                           size_t count, const void *text)
{
    expect_first(trial, bytes, index, count, text, count);
}

/* As version 1.0.0 wrote them. Users have stored such bytes, so these never change. */
TEST("stored transforms", ON_BOTH)
{
    static const struct {
        const char *text, *bytes;
        uint32_t index, count;
    } stored[] = {
        {"x", "x", 0, 1},
        {"bab", "bab", 2, 3},
        {"banana", "nnbaaa", 3, 6},
        {"banana\000", "annb\000aa", 4, 7},
        {"aaaa", "aaaa", 3, 4},
        {"abababab", "bbbbaaaa", 3, 8},
        {"mississippi", "pssmipissii", 4, 11},
        {"\377\000\200\000\377\000\000", "\000\377\377\200\000\000\000", 6, 7},
        {"the quick brown fox jumps over the lazy dog",
         "kynxeserl i hhv ottu c uwd rfm ebp gqjoooza", 35, 43},
    };
    struct text_trial trial = inverse_trial(64);
    for (size_t i = 0; i < LENGTH(stored); i++) {
        tap_label("vector %zu", i);
        expect_bwt(&trial, stored[i].text, stored[i].count, stored[i].bytes, stored[i].index);
        expect_inverse(&trial, stored[i].bytes, stored[i].index, stored[i].count, stored[i].text);
    }
    MUST(parprim_inverse_bwt(trial.plans[0], NULL, NULL, NULL, 0, backend->stream));
}

enum { MOST_SHORT = 8 };

static const uint8_t letters[] = {0, 255, 'a'};

static void spell(uint8_t *word, size_t number, size_t alphabet, size_t count)
{
    for (size_t i = 0; i < count; i++, number /= alphabet)
        word[i] = letters[number % alphabet];
}

/* Every word with every index, and one beyond: exactly the true transforms must be accepted. */
static void check_all_words(struct text_trial *trial, size_t alphabet, size_t count, size_t words)
{
    struct transform {
        uint8_t text[MOST_SHORT], bytes[MOST_SHORT];
        uint32_t index;
    } *transforms = case_alloc(words * sizeof *transforms);
    for (struct transform *each = transforms; each < transforms + words; each++) {
        spell(each->text, (size_t)(each - transforms), alphabet, count);
        reference_suffix_array(trial->expected, each->text, count);
        each->index = reference_bwt(each->bytes, each->text, trial->expected, count);
    }
    for (size_t word = 0; word < words; word++)
        for (uint32_t index = 0; index <= count; index++) {
            const uint8_t *bytes = transforms[word].text;
            const uint8_t *text = NULL;
            for (size_t i = 0; i < words; i++)
                if (transforms[i].index == index && memcmp(transforms[i].bytes, bytes, count) == 0)
                    text = transforms[i].text;
            tap_label("word %zu of %zu bytes from %zu letters, index %u", word, count, alphabet,
                      index);
            expect_inverse(trial, bytes, index, count, text);
        }
}

TEST("every short input", ON_BOTH)
{
    struct text_trial trial = inverse_trial(MOST_SHORT);
    for (size_t alphabet = 2; alphabet <= LENGTH(letters); alphabet++)
        for (size_t count = 1, words = alphabet; words <= scaled(1 << MOST_SHORT, 9);
             count++, words *= alphabet)
            check_all_words(&trial, alphabet, count, words);
}

/* Transforms `text` into `bytes`, and returns the index. */
static uint32_t run_bwt(struct text_trial *trial, uint8_t *bytes, const uint8_t *text, size_t count)
{
    MUST(parprim_bwt(trial->plans[1], array_put(&trial->out, NULL, count, 0),
                     array_put(&trial->index, NULL, sizeof(uint32_t), 0),
                     array_put(&trial->text, text, count, 0), count, case_stream()));
    memcpy(bytes, FETCH(&trial->out), count);
    return *(const uint32_t *)FETCH(&trial->index);
}

TEST("round trips", ON_BOTH)
{
    const size_t most = sized(backend, 3 * MIB + 1, 100003, 10001);
    const size_t counts[] = {most, 257, 31, 32, 33, 1000, 4097, 20011};
    struct text_trial trial = inverse_trial(most);
    uint8_t *text = case_alloc(most);
    uint8_t *bytes = case_alloc(most);
    for (size_t i = 0; i < scaled(LENGTH(counts), 2); i++)
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
            fill_pattern(text, counts[i], pattern);
            expect_inverse(&trial, bytes, run_bwt(&trial, bytes, text, counts[i]), counts[i], text);
        }
}

/* Swapping two unequal neighbours swaps two links, which cuts a cycle out of the list. Equal bytes
 * are a transform only with the last index; any other leaves the later rows linked to themselves.
 */
TEST("damaged transforms", ON_BOTH)
{
    const size_t count = sized(backend, MIB + 1, 100003, 10001);
    struct text_trial trial = inverse_trial(count);
    uint8_t *text = case_alloc(count);
    uint8_t *bytes = case_alloc(count);
    fill_pattern(text, count, RANDOM);
    const uint32_t index = run_bwt(&trial, bytes, text, count);
    expect_inverse(&trial, bytes, (uint32_t)count, count, NULL);
    expect_inverse(&trial, bytes, UINT32_MAX, count, NULL);
    for (size_t at = 0; at + 1 < count; at += count / 5) {
        const uint8_t pair[] = {bytes[at], bytes[at + 1]};
        if (pair[0] == pair[1] || at == index || at + 1 == index)
            continue;
        memcpy(bytes + at, (uint8_t[]){pair[1], pair[0]}, sizeof pair);
        expect_inverse(&trial, bytes, index, count, NULL);
        memcpy(bytes + at, pair, sizeof pair);
    }
    expect_inverse(&trial, bytes, index, count, text);

    fill_pattern(bytes, count, ZEROS);
    expect_inverse(&trial, bytes, 0, count, NULL);
    expect_inverse(&trial, bytes, (uint32_t)count - 2, count, NULL);
    expect_inverse(&trial, bytes, (uint32_t)count - 1, count, bytes);
}

TEST("count source", ON_BOTH)
{
    struct text_trial trial = inverse_trial(9);
    set_count_source(trial.plans[0], 6);
    expect_first(&trial, "nnbaaazzz", 3, 9, "banana", 6);
    expect_first(&trial, "nnbaaazzz", 6, 9, NULL, 0);
    expect_first(&trial, "aaaaaazzz", 4, 9, NULL, 0);
    expect_inverse(&trial, "bab", 2, 3, "bab");
    set_count_source(trial.plans[0], 0);
    expect_first(&trial, "nnbaaazzz", 0, 9, "", 0);
}
