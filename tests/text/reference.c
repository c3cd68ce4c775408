/* Serial references for the text family. */
#include "tests/text/reference.h"

#include <stdlib.h>

struct string {
    const struct text *text;
    uint32_t start, position;
};

static uint64_t unit_at(const struct text *text, size_t at)
{
    return at < text->count ? get_item(text->units, text->unit_bytes, at) : text->terminator;
}

/* A byte of a unit, or -1 for a terminator that ends or pads a string. */
static int rank_of_byte(const struct text *text, uint64_t unit, size_t byte)
{
    bool ends = !text->by_value;
    for (size_t i = 0; i <= byte; i++)
        ends = ends && (unit >> 8 * i) % 256 == text->terminator;
    return ends ? -1 : (int)((unit >> 8 * byte) % 256);
}

static int compare_units(const struct text *text, uint64_t a, uint64_t b)
{
    int order = 0;
    for (size_t byte = text->unit_bytes; order == 0 && byte-- > 0;)
        order = rank_of_byte(text, a, byte) - rank_of_byte(text, b, byte);
    return order;
}

static int compare_strings(const void *left, const void *right)
{
    const struct string *a = left;
    const struct string *b = right;
    for (size_t i = 0;; i++) {
        const uint64_t unit_a = unit_at(a->text, a->start + i);
        const uint64_t unit_b = unit_at(b->text, b->start + i);
        if (unit_a != unit_b)
            return compare_units(a->text, unit_a, unit_b);
        if (unit_a % 256 == a->text->terminator)
            return (a->position > b->position) - (a->position < b->position);
    }
}

void reference_sort_strings(uint32_t *out, const uint32_t *in, size_t count,
                            const struct text *text)
{
    struct string *strings = calloc(count + 1, sizeof *strings);
    REQUIRE(strings != NULL);
    for (size_t i = 0; i < count; i++)
        strings[i] = (struct string){text, in[i], (uint32_t)i};
    qsort(strings, count, sizeof *strings, compare_strings);
    for (size_t i = 0; i < count; i++)
        out[i] = strings[i].start;
    free(strings);
}

struct suffix {
    const uint8_t *bytes;
    size_t length;
};

static int compare_suffixes(const void *left, const void *right)
{
    const struct suffix *a = left;
    const struct suffix *b = right;
    for (size_t i = 0; i < a->length && i < b->length; i++)
        if (a->bytes[i] != b->bytes[i])
            return a->bytes[i] - b->bytes[i];
    return (a->length > b->length) - (a->length < b->length);
}

void reference_suffix_array(uint32_t *out, const uint8_t *text, size_t count)
{
    struct suffix *suffixes = calloc(count + 1, sizeof *suffixes);
    REQUIRE(suffixes != NULL);
    for (size_t i = 0; i < count; i++)
        suffixes[i] = (struct suffix){text + i, count - i};
    qsort(suffixes, count, sizeof *suffixes, compare_suffixes);
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)(count - suffixes[i].length);
    free(suffixes);
}

uint32_t reference_bwt(uint8_t *out, const uint8_t *text, const uint32_t *suffix_array,
                       size_t count)
{
    uint32_t index = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = text[(suffix_array[i] + count - 1) % count];
        if (suffix_array[i] == 0)
            index = (uint32_t)i;
    }
    return index;
}
