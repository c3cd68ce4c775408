/* The radix sort's inner loops, with an instance for each width of key and value, integer or float.
 * Each copies its arguments first: a store to an item could otherwise alias them. */
#include "lib/host/radix_passes.h"

#include "lib/host/machine.h"

/* What an instance is compiled for. */
struct form {
    size_t key_bytes;
    size_t value_bytes;
    bool is_float;
};

struct item {
    uint64_t key;
    uint64_t value;
};

PP_GENERIC struct item get(struct form form, struct pp_items items, size_t index)
{
    return (struct item){pp_load(items.keys, index, form.key_bytes),
                         pp_load(items.values, index, form.value_bytes)};
}

PP_GENERIC void put(struct form form, struct pp_items items, size_t index, struct item item)
{
    pp_store(items.keys, index, form.key_bytes, item.key);
    pp_store(items.values, index, form.value_bytes, item.value);
}

PP_GENERIC uint64_t code_of(struct form form, const struct pp_key_order *order, uint64_t key)
{
    const enum pp_coding floats = form.value_bytes ? PP_FLOAT_BY_VALUE : PP_FLOAT_TOTAL;
    return pp_key_code((struct pp_key_form){form.key_bytes, form.is_float ? floats : PP_INTEGER},
                       order, key);
}

PP_GENERIC uint64_t code_at(struct form form, const struct pp_run *run, size_t index)
{
    return code_of(form, &run->order, pp_load(run->items.keys, index, form.key_bytes));
}

PP_GENERIC uint64_t digit_at(struct form form, const struct pp_run *run, size_t index,
                             unsigned shift)
{
    return (code_at(form, run, index) - run->low) >> shift;
}

PP_GENERIC bool survey(struct form form, struct pp_run *run, size_t stride)
{
    uint64_t previous = code_at(form, run, 0);
    uint64_t low = previous;
    uint64_t high = previous;
    size_t descents = 0;
    for (size_t i = 1; i < run->count; i++) {
        const uint64_t code = code_at(form, run, i * stride);
        low = code < low ? code : low;
        high = code > high ? code : high;
        descents += code < previous;
        previous = code;
    }
    run->low = low;
    run->high = high;
    return descents == 0;
}

PP_GENERIC void count(struct form form, struct pp_run run, unsigned shift, size_t *counts)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < run.count; i++) {
        __builtin_prefetch(run.items.keys + i * form.key_bytes + PP_PREFETCH_BYTES);
        counts[digit_at(form, &run, i, shift)]++;
    }
}

/* The place of array[index] among the words of its cache line. */
PP_GENERIC size_t place_in_line(const char *array, size_t index, size_t bytes)
{
    return ((uintptr_t)array / bytes + index) % (PP_LINE_BYTES / bytes);
}

/* Writes out what `line` holds of array[start..end), which ends at place `filled`. Inlined, it
 * would take registers from the scatter's loop. */
__attribute__((noinline)) static void flush_words(char *array, size_t start, size_t end,
                                                  size_t bytes, const char *line, size_t filled)
{
    const size_t words = pp_min(filled, end - start);
    memcpy(array + (end - words) * bytes, line + (filled - words) * bytes, words * bytes);
}

/* Gathers words in a copy of their cache line, and writes the line when it is complete. Only a
 * digit's first line, which a neighbour may share, and misaligned values go through the cache. */
PP_GENERIC void gather_word(char *array, const size_t *start, size_t index, size_t bytes,
                            char *line, uint64_t word)
{
    const size_t places = PP_LINE_BYTES / bytes;
    const size_t place = place_in_line(array, index, bytes);
    pp_store(line, place, bytes, word);
    if (__builtin_expect(place < places - 1, true))
        return;
    if (index - *start >= place && (uintptr_t)array % bytes == 0)
        pp_stream_line(array + (index - place) * bytes, line);
    else
        flush_words(array, *start, index + 1, bytes, line, places);
}

PP_GENERIC void scatter(struct form form, struct pp_run run, unsigned shift, size_t digits,
                        struct pp_items to, struct pp_split_space space)
{
    const size_t pitch = form.value_bytes ? 2 * PP_LINE_BYTES : PP_LINE_BYTES;
    memcpy(space.cursors, space.starts, digits * sizeof *space.cursors);
    for (size_t i = 0; i < run.count; i++) {
        __builtin_prefetch(run.items.keys + i * form.key_bytes + PP_PREFETCH_BYTES);
        if (form.value_bytes)
            __builtin_prefetch(run.items.values + i * form.value_bytes + PP_PREFETCH_BYTES);
        const struct item item = get(form, run.items, i);
        const uint64_t digit = digit_at(form, &run, i, shift);
        const size_t index = space.cursors[digit]++;
        char *line = space.lines + digit * pitch;
        gather_word(to.keys, &space.starts[digit], index, form.key_bytes, line, item.key);
        if (form.value_bytes)
            gather_word(to.values, &space.starts[digit], index, form.value_bytes,
                        line + PP_LINE_BYTES, item.value);
    }
    for (size_t digit = 0; digit < digits; digit++) {
        const size_t start = space.starts[digit];
        const size_t end = space.cursors[digit];
        const char *line = space.lines + digit * pitch;
        flush_words(to.keys, start, end, form.key_bytes, line,
                    place_in_line(to.keys, end, form.key_bytes));
        if (form.value_bytes)
            flush_words(to.values, start, end, form.value_bytes, line + PP_LINE_BYTES,
                        place_in_line(to.values, end, form.value_bytes));
    }
    pp_stream_fence();
}

static void counts_to_starts(uint32_t *bins, size_t length)
{
    uint32_t start = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) {
        const uint32_t items = bins[i];
        bins[i] = start;
        start += items;
    }
}

PP_GENERIC void distribute(struct form form, const struct pp_run *run, unsigned shift,
                           uint64_t mask, struct pp_items to, uint32_t *cursors)
{
#pragma GCC unroll 2
    for (size_t i = 0; i < run->count; i++) {
        const struct item item = get(form, run->items, i);
        put(form, to, cursors[digit_at(form, run, i, shift) & mask]++, item);
    }
}

PP_GENERIC void count_digit(uint64_t digit, unsigned bits, uint32_t (*bins)[PP_LEAF_BINS])
{
    bins[0][digit & (((uint64_t)1 << bits) - 1)]++;
    bins[1][digit >> bits]++;
}

/* Counts for both halves of the digit. Meanwhile it fetches the other arrays, which the passes
 * would otherwise wait for line by line. */
PP_GENERIC void count_halves(struct form form, const struct pp_run *run, unsigned shift,
                             unsigned bits, struct pp_items to, uint32_t (*bins)[PP_LEAF_BINS])
{
    size_t i = 0;
    for (; i + 4 <= run->count; i += 4) {
        __builtin_prefetch(to.keys + i * form.key_bytes, 1, 2);
        if (form.value_bytes)
            __builtin_prefetch(to.values + i * form.value_bytes, 1, 2);
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++)
            count_digit(digit_at(form, run, i + j, shift), bits, bins);
    }
    for (; i < run->count; i++)
        count_digit(digit_at(form, run, i, shift), bits, bins);
}

PP_GENERIC void sort_digit(struct form form, struct pp_run run, unsigned shift, unsigned bits,
                           unsigned passes, struct pp_items to, struct pp_leaf_space space)
{
    const size_t length = (size_t)1 << bits;
    memset(space.bins[0], 0, length * sizeof **space.bins);
    memset(space.bins[1], 0, length * sizeof **space.bins);
    count_halves(form, &run, shift, bits, to, space.bins);
    for (unsigned pass = 0; pass < passes; pass++) {
        const struct pp_items target = pass == 0 ? space.buffer : to;
        counts_to_starts(space.bins[pass], length);
        distribute(form, &run, shift + pass * bits, length - 1, target, space.bins[pass]);
        run.items = target;
    }
    if (passes == 1) {
        memcpy(to.keys, run.items.keys, run.count * form.key_bytes);
        if (form.value_bytes)
            memcpy(to.values, run.items.values, run.count * form.value_bytes);
    }
}

PP_GENERIC void insert(struct form form, struct pp_run run, size_t begin, size_t end)
{
    for (size_t i = begin + 1; i < end; i++) {
        const struct item item = get(form, run.items, i);
        const uint64_t code = code_of(form, &run.order, item.key);
        size_t hole = i;
        for (; hole > begin && code_at(form, &run, hole - 1) > code; hole--)
            put(form, run.items, hole, get(form, run.items, hole - 1));
        put(form, run.items, hole, item);
    }
}

/* Only a descent needs attention, and it lies within a stretch of equal digits. */
PP_GENERIC struct pp_run settle(struct form form, struct pp_run run, unsigned shift,
                                size_t *position)
{
    size_t end = *position;
    while (end < run.count) {
        uint64_t previous = code_at(form, &run, end++);
        for (; end < run.count && code_at(form, &run, end) >= previous; end++)
            previous = code_at(form, &run, end);
        if (end == run.count)
            break;
        const uint64_t digit = digit_at(form, &run, end, shift);
        size_t begin = end - 1;
        while (begin > 0 && digit_at(form, &run, begin - 1, shift) == digit)
            begin--;
        while (end < run.count && digit_at(form, &run, end, shift) == digit)
            end++;
        if (end - begin > PP_SORT_INSERTION_ITEMS) {
            *position = end;
            run.items.keys += begin * form.key_bytes;
            if (form.value_bytes)
                run.items.values += begin * form.value_bytes;
            run.count = end - begin;
            pp_bound_to_digit(&run, shift, digit);
            return run;
        }
        insert(form, run, begin, end);
    }
    run.count = 0;
    return run;
}

/* An item's place is the number of lesser codes, plus that of the equal ones before it. Counting
 * them is quadratic, but has no branch to mispredict. */
static void place_narrow_codes(const uint64_t *codes, size_t count, uint8_t *places)
{
    typedef int32_t quad __attribute__((vector_size(16)));
    quad quads[PP_SORT_FEW_ITEMS / 4];
    for (size_t i = 0; i < count; i += 4) {
        quad four = {0};
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++)
            four[j] = i + j < count ? (int32_t)(codes[i + j] ^ pp_sign_bit(4)) : INT32_MAX;
        quads[i / 4] = four;
    }
    uint8_t ties[PP_SORT_FEW_ITEMS] = {0};
    for (size_t i = 0; i < count; i += 4) {
        quad lesser = {0};
        for (size_t j = 0; j < count; j += 4) {
            const quad own = quads[i / 4];
            const quad other = quads[j / 4];
            lesser -= (other[0] < own) + (other[1] < own) + (other[2] < own) + (other[3] < own);
        }
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++)
            if (i + j < count)
                places[i + j] = (uint8_t)(lesser[j] + ties[lesser[j]]++);
    }
}

static void place_wide_codes(const uint64_t *codes, size_t count, uint8_t *places)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (size_t j = 0; j < i; j++) {
            const bool greater = codes[j] > codes[i];
            place -= greater;
            places[j] += greater;
        }
        places[i] = (uint8_t)place;
    }
}

PP_GENERIC void sort_few(struct form form, struct pp_key_order order, struct pp_items from,
                         struct pp_items to, size_t count)
{
    struct item items[PP_SORT_FEW_ITEMS];
    uint64_t codes[PP_SORT_FEW_ITEMS];
    uint8_t places[PP_SORT_FEW_ITEMS];
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        items[i] = get(form, from, i);
        codes[i] = code_of(form, &order, items[i].key);
    }
    if (form.key_bytes <= 4 && count > 3)
        place_narrow_codes(codes, count, places);
    else
        place_wide_codes(codes, count, places);
    for (size_t i = 0; i < count; i++)
        put(form, to, places[i], items[i]);
}

#define INSTANCE(name, ...)                                                                        \
    static bool survey_##name(struct pp_run *run, size_t stride)                                   \
    {                                                                                              \
        return survey((struct form){__VA_ARGS__}, run, stride);                                    \
    }                                                                                              \
    static void count_##name(const struct pp_run *run, unsigned shift, size_t *counts)             \
    {                                                                                              \
        count((struct form){__VA_ARGS__}, *run, shift, counts);                                    \
    }                                                                                              \
    static void scatter_##name(const struct pp_run *run, unsigned shift, size_t digits,            \
                               struct pp_items to, const struct pp_split_space *space)             \
    {                                                                                              \
        scatter((struct form){__VA_ARGS__}, *run, shift, digits, to, *space);                      \
    }                                                                                              \
    static void sort_digit_##name(const struct pp_run *run, unsigned shift, unsigned bits,         \
                                  unsigned passes, struct pp_items to,                             \
                                  const struct pp_leaf_space *space)                               \
    {                                                                                              \
        sort_digit((struct form){__VA_ARGS__}, *run, shift, bits, passes, to, *space);             \
    }                                                                                              \
    static struct pp_run settle_##name(const struct pp_run *run, unsigned shift, size_t *position) \
    {                                                                                              \
        return settle((struct form){__VA_ARGS__}, *run, shift, position);                          \
    }                                                                                              \
    static void sort_few_##name(const struct pp_key_order *order, struct pp_items from,            \
                                struct pp_items to, size_t count)                                  \
    {                                                                                              \
        sort_few((struct form){__VA_ARGS__}, *order, from, to, count);                             \
    }                                                                                              \
    static const struct pp_sort_passes name = {survey_##name,     count_##name,  scatter_##name,   \
                                               sort_digit_##name, settle_##name, sort_few_##name};

#define INSTANCES(name, key_bytes, is_float)                                                       \
    INSTANCE(name##_0, key_bytes, 0, is_float)                                                     \
    INSTANCE(name##_4, key_bytes, 4, is_float)                                                     \
    INSTANCE(name##_8, key_bytes, 8, is_float)                                                     \
    static const struct pp_sort_passes *const name[] = {&name##_0, &name##_4, &name##_8};

INSTANCES(integer8, 1, false)
INSTANCES(integer16, 2, false)
INSTANCES(integer32, 4, false)
INSTANCES(integer64, 8, false)
INSTANCES(float16, 2, true)
INSTANCES(float32, 4, true)
INSTANCES(float64, 8, true)

const struct pp_sort_passes *pp_sort_passes_for(parprim_type key, size_t value_bytes)
{
    static const struct pp_sort_passes *const *const instances[][2] = {
        [1] = {integer8, NULL},
        [2] = {integer16, float16},
        [4] = {integer32, float32},
        [8] = {integer64, float64},
    };
    return instances[pp_types[key].bytes][pp_types[key].is_float][value_bytes / 4];
}
