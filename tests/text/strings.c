/* The results of the string sort. */
#include "tests/text/trial.h"

static void check_strings(struct text_trial *trial, const struct text *text, const uint32_t *starts,
                          size_t count)
{
    tap_label("%zu strings in %zu units of %zu bytes, terminator %u", count, text->count,
              text->unit_bytes, text->terminator);
    reference_sort_strings(trial->expected, starts, count, text);
    expect_strings(trial, text, starts, count, trial->expected);
}

TEST("examples", ON_BOTH)
{
    char fruit[] = "pear\0fig\0apple";
    char commas[] = "ab,ab!,ab";
    uint32_t words[] = {0x70656172, 0x73000000, 0x66696700, 0x70656172, 0};
    uint32_t high_zeros[] = {0x61, 0x200, 0x61, 0x100};
    struct text_trial trial = string_trial(5, 0);
    expect_strings(&trial, &(struct text){fruit, 15, 1, 0, false}, LIST(0, 5, 9), 3, LIST(9, 5, 0));
    expect_strings(&trial, &(struct text){words, 5, 4, 0, false}, LIST(0, 2, 3), 3, LIST(2, 3, 0));
    expect_strings(&trial, &(struct text){high_zeros, 4, 4, 0, false}, LIST(0, 2), 2, LIST(2, 0));
    expect_strings(&trial, &(struct text){commas, 9, 1, ',', false}, LIST(0, 7, 3, UINT32_MAX, 2),
                   5, LIST(UINT32_MAX, 2, 0, 7, 3));
    expect_strings(&trial, &(struct text){fruit, 0, 1, 0, false}, LIST(3, 0, 2), 3, LIST(3, 0, 2));
}

/* Mostly one unit, so that strings share long prefixes and many are equal. Other units are next to
 * the terminator, or hold it in a higher byte. */
static void fill_strings(const struct text *text, size_t mean_length, uint64_t *random)
{
    const uint64_t end = text->terminator;
    const uint64_t rare[] = {end, end | 0x80000000, end ^ 1, end << 8 | (end ^ 0x80)};
    for (size_t i = 0; i < text->count; i++) {
        const uint64_t draw = random_below(random, 2 * mean_length);
        set_item(text->units, text->unit_bytes, i, draw < LENGTH(rare) ? rare[draw] : 'e');
    }
}

/* The strings overlap, some start at one place, some out of range, and the last has no end. */
static void check_random_strings(struct text_trial *trial, struct text text, size_t count,
                                 size_t mean_length)
{
    uint64_t random = count + trial->calls;
    fill_strings(&text, mean_length, &random);
    for (size_t i = 0; i < count; i++)
        trial->scratch[i] = (uint32_t)random_below(&random, i % 50 ? text.count + 2 : UINT32_MAX);
    check_strings(trial, &text, trial->scratch, count);
}

static void check_random_texts(unsigned flags)
{
    static const size_t counts[] = {1000, 2, 1, 3, 32, 33, 257, 4096, 10001};
    static const unsigned terminators[] = {0, '\n', 255};
    static const size_t mean_lengths[] = {4, 20, 200};
    enum { MOST = 10001 };
    struct text_trial trial = string_trial(MOST, flags);
    struct text text = {.units = case_alloc(MOST * sizeof(uint32_t)), .by_value = flags != 0};
    for (size_t i = 0; i < scaled(LENGTH(counts), 2); i++) {
        for (size_t turn = 0; turn < 4 * LENGTH(terminators); turn++) {
            text.count = counts[i];
            text.unit_bytes = turn / 2 % 2 ? sizeof(uint32_t) : 1;
            text.terminator = terminators[turn / 4];
            check_random_strings(&trial, text, counts[i], mean_lengths[turn % 3]);
        }
    }
}

TEST("random", ON_BOTH)
{
    check_random_texts(0);
    check_random_texts(PARPRIM_TERMINATOR_BY_VALUE);
}

TEST("examples of prefixes", ON_BOTH)
{
    char lines[] = "fig\t7\nfigs\nfig\0\nfig\n";
    uint32_t packed[] = {0x6109370a, 0x61090a0a, 0x610a0a0a};
    uint32_t code_points[] = {0xa41, '\n', 'A', '\t', '\n', 'A', '\n'};
    for (int by_value = 0; by_value < 2; by_value++) {
        struct text_trial trial = string_trial(4, by_value ? PARPRIM_TERMINATOR_BY_VALUE : 0);
        expect_strings(&trial, &(struct text){lines, 20, 1, '\n', by_value}, LIST(0, 6, 11, 16), 4,
                       by_value ? LIST(11, 0, 16, 6) : LIST(16, 11, 0, 6));
        expect_strings(&trial, &(struct text){packed, 3, 4, '\n', by_value}, LIST(0, 1, 2), 3,
                       by_value ? LIST(1, 0, 2) : LIST(2, 1, 0));
        expect_strings(&trial, &(struct text){code_points, 7, 4, '\n', by_value}, LIST(0, 2, 5), 3,
                       by_value ? LIST(2, 5, 0) : LIST(5, 2, 0));
    }
}

enum { EDGE_BYTES = 6, EDGE_WORDS = EDGE_BYTES * EDGE_BYTES * EDGE_BYTES * EDGE_BYTES };

/* Each unit made of the extreme bytes and those round the terminator stands in two strings, after
 * `depth` common units. What follows it descends, and must count only if the unit is no end. */
static void check_edge_units(struct text_trial *trial, struct text text, size_t depth)
{
    const uint8_t end = (uint8_t)text.terminator;
    const uint8_t edges[EDGE_BYTES] = {255, 254, (uint8_t)(end + 1), end, (uint8_t)(end - 1), 0};
    const size_t count = 2 * (size_t)(text.unit_bytes == 1 ? EDGE_BYTES : EDGE_WORDS);
    for (size_t i = 0; i < count; i++) {
        uint64_t unit = 0;
        for (size_t byte = 0, digits = i / 2; byte < text.unit_bytes; byte++, digits /= EDGE_BYTES)
            unit |= (uint64_t)edges[digits % EDGE_BYTES] << 8 * byte;
        trial->scratch[i] = (uint32_t)text.count;
        for (size_t j = 0; j < depth; j++)
            set_item(text.units, text.unit_bytes, text.count++, 'e');
        set_item(text.units, text.unit_bytes, text.count++, unit);
        set_item(text.units, text.unit_bytes, text.count++, 'z' - i % 2);
        set_item(text.units, text.unit_bytes, text.count++, end);
    }
    check_strings(trial, &text, trial->scratch, count);
}

/* The depths lie at each place of a window, in the later windows and in the strides. */
TEST("prefixes, for every kind of terminator", ON_BOTH)
{
    static const unsigned terminators[] = {'\n', 255, 1, 0, 2, 127, 128, 254};
    static const size_t depths[] = {0, 1, 2, 3, 4, 7, 8, 15, 16, 23, 70};
    const size_t bytes = sizeof(uint32_t) * 2 * EDGE_WORDS * (depths[LENGTH(depths) - 1] + 3);
    struct text_trial trial = string_trial(2 * (size_t)EDGE_WORDS, 0);
    void *units = case_alloc(bytes);
    for (size_t i = 0; i < scaled(LENGTH(terminators), 2); i++)
        for (size_t j = 0; j < LENGTH(depths); j++) {
            check_edge_units(&trial, (struct text){units, 0, 1, terminators[i], false}, depths[j]);
            if (j < scaled(LENGTH(depths), 5))
                check_edge_units(&trial, (struct text){units, 0, 4, terminators[i], false},
                                 depths[j]);
        }
}

TEST("long ties", ON_BOTH)
{
    const size_t count = sized(backend, MIB + 1, 150001, 12000);
    struct text_trial trial = string_trial(count, 0);
    const struct text text = {case_alloc(count), count, 1, 0, false};
    check_random_strings(&trial, text, count, 24);
    check_random_strings(&trial, text, count, 6);
}

/* They differ at most in their last bytes, and the last is cut short by the end of the text. */
TEST("long strings", ON_BOTH)
{
    enum { COUNT = 9 };
    const size_t length = scaled(100003, 1003);
    struct text_trial trial = string_trial(COUNT, 0);
    uint8_t *bytes = memset(case_alloc(COUNT * length), 'a', COUNT * length);
    for (size_t i = 0; i < COUNT; i++) {
        trial.scratch[i] = (uint32_t)(i * length);
        bytes[(i + 1) * length - 2] = (uint8_t)('z' - i % 4);
        bytes[(i + 1) * length - 1] = 0;
    }
    check_strings(&trial, &(struct text){bytes, COUNT * length - 1, 1, 0, false}, trial.scratch,
                  COUNT);
}
