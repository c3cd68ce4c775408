/* Moving a segmented scan's strips between the arrays and words. */
#include "lib/scan/segmented/host_warp_tiles.h"

#include "lib/scan/segmented/host_heads.h"

enum { MAX_STRIP_ITEMS = PP_SEGMENTED_STRIP_BYTES / sizeof(uint32_t) };

static uint32_t reverse_bits(uint32_t bits)
{
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

void pp_mark_strip(const struct pp_course *course, struct pp_strip *strip, size_t number)
{
    const struct pp_heads *heads = &course->arrays.heads;
    const size_t items = course->group_items;
    const size_t first =
        (course->backward ? course->tiles * PP_SEGMENTED_TILE_WARPS - 1 - number : number) *
        course->strip_items;
    const size_t end = first + course->strip_items;
    uint32_t bits[MAX_STRIP_ITEMS / 32 + 1] = {0};
    strip->first = first;
    strip->live = (struct pp_extent){pp_clamp(course->extent.begin, first, end),
                                     pp_clamp(course->extent.end, first, end)};
    strip->runs = 0;
    if (strip->live.begin < strip->live.end)
        pp_find_heads(bits, heads, course->plan->head_type, first,
                      pp_min(end + 1, course->extent.end) - first);
    for (size_t group = 0; group < PP_SEGMENTED_LANES; group++) {
        const size_t place = pp_group_in_memory(course, group) * items;
        const uint64_t own = pp_load(&bits[place / 32], 0, 8) >> place % 32;
        strip->marks[group] =
            pp_mark_items(heads, course->extent, first + place, (uint32_t)items, own,
                          course->backward, course->plan->base.carry.initial);
        if (course->backward)
            strip->marks[group].restarts =
                reverse_bits(strip->marks[group].restarts) >> (32 - items);
        strip->tails[group] = course->arrays.count_out ? pp_tails_of(strip->marks[group], own) : 0;
        if (strip->tails[group])
            strip->runs += (size_t)__builtin_popcount(strip->tails[group]);
    }
}

/* The items from `item` on that lie side by side, up to `end`, and the index of the first. */
static size_t stretch_at(const struct pp_heads *rows, size_t item, size_t end, size_t *index)
{
    const size_t row = rows->padding ? item / rows->length : 0;
    *index = item + row * rows->padding;
    return (rows->padding ? pp_min(end, (row + 1) * rows->length) : end) - item;
}

/* Where the strip's words are in an array of this type, or NULL if they must be staged. */
static void *words_in(const struct pp_course *course, const struct pp_strip *strip,
                      const void *array, parprim_type type)
{
    size_t index = 0;
    const size_t count =
        stretch_at(&course->arrays.heads, strip->live.begin, strip->live.end, &index);
    if (count < course->strip_items || !pp_holds_words(&course->totals, type))
        return NULL;
    return (char *)array + index * course->totals.monoid.bytes;
}

const char *pp_read_strip(const struct pp_course *course, const struct pp_strip *strip,
                          char *buffer)
{
    const parprim_type type = course->plan->in;
    const size_t bytes = course->totals.monoid.bytes;
    const char *words = words_in(course, strip, course->arrays.in, type);
    if (words)
        return words;
    if (strip->live.end - strip->live.begin < course->strip_items)
        for (size_t i = 0; i < course->strip_items; i++)
            pp_store(buffer, i, bytes, course->totals.neutral);
    for (size_t item = strip->live.begin, index = 0; item < strip->live.end;) {
        const size_t count = stretch_at(&course->arrays.heads, item, strip->live.end, &index);
        pp_read_words(&course->totals, buffer + (item - strip->first) * bytes,
                      (const char *)course->arrays.in + index * pp_types[type].bytes, type, count);
        item += count;
    }
    return buffer;
}

static void write_items(const struct pp_course *course, const struct pp_strip *strip,
                        const char *words)
{
    const parprim_type type = course->plan->out;
    for (size_t item = strip->live.begin, index = 0; item < strip->live.end;) {
        const size_t count = stretch_at(&course->arrays.heads, item, strip->live.end, &index);
        pp_write_words(&course->totals, (char *)course->arrays.out + index * pp_types[type].bytes,
                       type, words + (item - strip->first) * course->totals.monoid.bytes, count);
        item += count;
    }
}

static void copy_key(const struct pp_course *course, size_t run, size_t item)
{
    const size_t bytes = course->arrays.heads.bytes;
    char *to = (char *)course->arrays.keys_out + run * bytes;
    const char *from = (const char *)course->arrays.heads.array + item * bytes;
    if (bytes > sizeof(uint64_t))
        memcpy(to, from, bytes);
    else
        pp_store(to, 0, bytes, pp_load(from, 0, bytes));
}

/* The last value of each run goes out, with the first key of the next. */
static void write_runs(const struct pp_course *course, const struct pp_strip *strip, char *words)
{
    const parprim_type type = course->plan->out;
    const size_t bytes = course->totals.monoid.bytes;
    size_t runs = 0;
    if (strip->first == 0)
        copy_key(course, 0, 0);
    for (size_t group = 0; group < PP_SEGMENTED_LANES; group++)
        for (uint32_t tails = strip->tails[group]; tails; tails &= tails - 1) {
            const size_t tail = group * course->group_items + (size_t)__builtin_ctz(tails);
            pp_store(words, runs++, bytes, pp_load(words, tail, bytes));
            if (strip->first + tail + 1 < course->extent.end)
                copy_key(course, strip->runs + runs, strip->first + tail + 1);
        }
    pp_write_words(&course->totals, (char *)course->arrays.out + strip->runs * pp_types[type].bytes,
                   type, words, runs);
}

char *pp_place_for_outputs(const struct pp_course *course, const struct pp_strip *strip,
                           char *buffer)
{
    const struct pp_segmented_arrays *arrays = &course->arrays;
    char *words =
        arrays->count_out ? NULL : words_in(course, strip, arrays->out, course->plan->out);
    return words ? words : buffer;
}

void pp_write_strip(const struct pp_course *course, const struct pp_strip *strip, char *buffer)
{
    if (course->arrays.count_out)
        write_runs(course, strip, buffer);
    else
        write_items(course, strip, buffer);
}
