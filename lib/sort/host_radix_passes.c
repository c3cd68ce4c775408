/* The radix sort's inner loops, with an instance for each width of key and value, integer or float.
 * Counting and moving take their digits in blocks from host_radix_digits.c, so floats share those.
 * Each copies its arguments first: a store to an item could otherwise alias them. */
#include "lib/sort/host_radix_passes.h"

#include "lib/host/machine.h"
#include "lib/items/hashes.h"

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

PP_GENERIC struct pp_items skip(struct form form, struct pp_items items, size_t count)
{
    return (struct pp_items){items.keys + count * form.key_bytes,
                             form.value_bytes ? items.values + count * form.value_bytes
                                              : items.values};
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

PP_GENERIC bool find_range(struct form form, struct pp_run *run, size_t stride)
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

/* The places are the same for every run of one size, and follow no period. */
PP_GENERIC void sample(struct form form, struct pp_run run, uint64_t *codes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        codes[i] = code_at(form, &run, pp_multiply_high(pp_mix_high(i + 1), run.count)) - run.low;
}

/* Several searches go side by side, without branches. The arrays have room for whole groups. */
static void search_codes(uint32_t *restrict buckets, const struct pp_splitters *splitters,
                         const uint64_t *codes, size_t count)
{
    for (size_t first = 0; first < count; first += PP_SORT_SEARCHES) {
        size_t nodes[PP_SORT_SEARCHES];
#pragma GCC unroll 8
        for (size_t i = 0; i < PP_SORT_SEARCHES; i++)
            nodes[i] = 1;
        for (unsigned level = splitters->levels; level > 0; level--) {
#pragma GCC unroll 8
            for (size_t i = 0; i < PP_SORT_SEARCHES; i++)
                nodes[i] = 2 * nodes[i] + 1 - (codes[first + i] < splitters->tree[nodes[i]]);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < PP_SORT_SEARCHES; i++)
            buckets[first + i] = (uint32_t)nodes[i] - (1U << splitters->levels);
    }
}

PP_GENERIC void search_splitters(struct form form, uint32_t *restrict buckets, struct pp_run run,
                                 size_t first, size_t count)
{
    uint64_t codes[PP_SORT_BLOCK_ITEMS];
    for (size_t i = 0; i < count; i++)
        codes[i] = code_at(form, &run, first + i);
    for (size_t i = count; i % PP_SORT_SEARCHES; i++)
        codes[i] = 0;
    search_codes(buckets, run.splitters, codes, count);
}

/* Returns the length of the block that begins at `first`. */
PP_GENERIC size_t read_block(uint32_t *digits, const struct pp_run *run, size_t first,
                             struct pp_digit digit)
{
    const size_t count = pp_min(PP_SORT_BLOCK_ITEMS, run->count - first);
    run->read_digits(digits, run, first, count, digit);
    return count;
}

/* Brings a block's keys or values to the level-2 cache. They may lie outside the array. */
PP_GENERIC void prefetch_block(const char *array, size_t first, size_t bytes, size_t lead)
{
#pragma GCC unroll 8
    for (size_t line = 0; line < PP_SORT_BLOCK_ITEMS * bytes; line += PP_LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)array + first * bytes + lead + line), 0, 2);
}

PP_GENERIC void prefetch_items(struct form form, struct pp_items items, size_t first, size_t lead)
{
    prefetch_block(items.keys, first, form.key_bytes, lead);
    prefetch_block(items.values, first, form.value_bytes, lead);
}

/* Nearly sorted keys fill whole blocks with one digit. Item by item, each would wait for the store
 * to that digit's counter. */
PP_GENERIC bool is_one_digit(const uint32_t *digits, size_t length)
{
    if (length < PP_SORT_BLOCK_ITEMS || digits[0] != digits[PP_SORT_BLOCK_ITEMS - 1])
        return false;
    uint32_t differences = 0;
    for (size_t i = 0; i < PP_SORT_BLOCK_ITEMS; i++)
        differences |= digits[i] ^ digits[0];
    return differences == 0;
}

PP_GENERIC void count(struct form form, struct pp_run run, unsigned shift, size_t *counts)
{
    uint32_t digits[PP_SORT_BLOCK_ITEMS];
    for (size_t first = 0; first < run.count; first += PP_SORT_BLOCK_ITEMS) {
        const size_t length = read_block(digits, &run, first, (struct pp_digit){shift, UINT32_MAX});
        prefetch_block(run.items.keys, first, form.key_bytes, PP_PREFETCH_BYTES);
        if (is_one_digit(digits, length)) {
            counts[digits[0]] += length;
            continue;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < length; i++)
            counts[digits[i]]++;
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

/* Software write-combining: collects words in a copy of their cache line, and streams it out when
 * it is complete. Only a digit's first line, which a neighbour may share, and misaligned values go
 * through the cache. */
PP_GENERIC void buffer_word(char *array, const size_t *start, size_t index, size_t bytes,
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

/* A digit's line of keys, which its line of values follows. */
PP_GENERIC char *lines_of(struct form form, struct pp_split_space space, size_t digit)
{
    return space.lines + digit * (form.value_bytes ? 2 * PP_LINE_BYTES : PP_LINE_BYTES);
}

PP_GENERIC void flush_digit(struct form form, struct pp_items to, struct pp_split_space space,
                            size_t digit)
{
    const size_t start = space.starts[digit], end = space.cursors[digit];
    const char *line = lines_of(form, space, digit);
    flush_words(to.keys, start, end, form.key_bytes, line,
                place_in_line(to.keys, end, form.key_bytes));
    if (form.value_bytes)
        flush_words(to.values, start, end, form.value_bytes, line + PP_LINE_BYTES,
                    place_in_line(to.values, end, form.value_bytes));
}

/* Bypasses the digit's lines, so the digit starts anew after the block. */
PP_GENERIC void copy_block(struct form form, struct pp_items to, struct pp_items from,
                           struct pp_split_space space, size_t digit)
{
    if (space.starts[digit] != space.cursors[digit])
        flush_digit(form, to, space, digit);
    to = skip(form, to, space.cursors[digit]);
    memcpy(to.keys, from.keys, PP_SORT_BLOCK_ITEMS * form.key_bytes);
    if (form.value_bytes)
        memcpy(to.values, from.values, PP_SORT_BLOCK_ITEMS * form.value_bytes);
    space.starts[digit] = space.cursors[digit] += PP_SORT_BLOCK_ITEMS;
}

PP_GENERIC void scatter(struct form form, struct pp_run run, unsigned shift, size_t digits,
                        struct pp_items to, struct pp_split_space space)
{
    memcpy(space.cursors, space.starts, digits * sizeof *space.cursors);
    uint32_t block[PP_SORT_BLOCK_ITEMS + PP_SORT_LINES_AHEAD] = {0};
    for (size_t first = 0; first < run.count; first += PP_SORT_BLOCK_ITEMS) {
        const struct pp_items from = skip(form, run.items, first);
        const size_t length = read_block(block, &run, first, (struct pp_digit){shift, UINT32_MAX});
        prefetch_items(form, run.items, first, PP_PREFETCH_BYTES);
        if (is_one_digit(block, length)) {
            copy_block(form, to, from, space, block[0]);
            continue;
        }
        for (size_t i = 0; i < length; i++) {
            const char *later_line = lines_of(form, space, block[i + PP_SORT_LINES_AHEAD]);
            __builtin_prefetch(later_line, 1);
            if (form.value_bytes)
                __builtin_prefetch(later_line + PP_LINE_BYTES, 1);
            const struct item item = get(form, from, i);
            const size_t digit = block[i];
            const size_t index = space.cursors[digit]++;
            char *line = lines_of(form, space, digit);
            buffer_word(to.keys, &space.starts[digit], index, form.key_bytes, line, item.key);
            if (form.value_bytes)
                buffer_word(to.values, &space.starts[digit], index, form.value_bytes,
                            line + PP_LINE_BYTES, item.value);
        }
    }
    for (size_t digit = 0; digit < digits; digit++)
        flush_digit(form, to, space, digit);
    pp_stream_fence();
}

/* Returns the OR of the counts, which is less than twice the greatest. Takes two at a time, of
 * which the first is the lower half of a word. */
static uint32_t counts_to_starts(uint32_t *bins, size_t length)
{
    uint64_t starts = 0, all = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < length / 2; i++) {
        const uint64_t counts = pp_load(bins, i, sizeof counts);
        pp_store(bins, i, sizeof counts, starts + (counts << 32));
        starts += counts + (counts << 32 | counts >> 32);
        all |= counts;
    }
    return (uint32_t)(all | all >> 32);
}

/* The scatter of a counting sort. It prefetches its targets, since stores that miss the level-1
 * cache wait for each other and prefetches do not. */
PP_GENERIC void distribute(struct form form, struct pp_items from, const uint32_t *digits,
                           size_t count, struct pp_items to, uint32_t *cursors)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const size_t index = cursors[digits[i]]++;
        __builtin_prefetch(to.keys + (index + 1) * form.key_bytes, 1);
        if (form.value_bytes)
            __builtin_prefetch(to.values + (index + 1) * form.value_bytes, 1);
        put(form, to, index, get(form, from, i));
    }
}

/* The same for a block of skewed keys. Their targets are fewer, and stay in the cache, but each
 * item would wait for the store to a frequent digit's cursor. So four items read their cursors at
 * once.
 */
PP_GENERIC void distribute_skewed(struct form form, struct pp_items from, const uint32_t *digits,
                                  struct pp_items to, uint32_t *cursors)
{
    for (size_t i = 0; i < PP_SORT_BLOCK_ITEMS; i += 4) {
        const uint32_t a = digits[i], b = digits[i + 1], c = digits[i + 2], d = digits[i + 3];
        const uint32_t index_a = cursors[a];
        const uint32_t index_b = cursors[b] + (b == a);
        const uint32_t index_c = cursors[c] + (c == a) + (c == b);
        const uint32_t index_d = cursors[d] + (d == a) + (d == b) + (d == c);
        cursors[a] = index_a + 1;
        cursors[b] = index_b + 1;
        cursors[c] = index_c + 1;
        cursors[d] = index_d + 1;
        put(form, to, index_a, get(form, from, i));
        put(form, to, index_b, get(form, from, i + 1));
        put(form, to, index_c, get(form, from, i + 2));
        put(form, to, index_d, get(form, from, i + 3));
    }
}

/* An LSD pass, after its counts. */
PP_GENERIC void move_by_digit(struct form form, const struct pp_run *run, struct pp_digit digit,
                              struct pp_items to, uint32_t *bins)
{
    const bool is_skewed =
        counts_to_starts(bins, (size_t)digit.mask + 1) > run->count / PP_SORT_FREQUENT_SHARE;
    uint32_t digits[PP_SORT_BLOCK_ITEMS];
    for (size_t first = 0; first < run->count; first += PP_SORT_BLOCK_ITEMS) {
        const struct pp_items from = skip(form, run->items, first);
        const size_t length = read_block(digits, run, first, digit);
        if (is_skewed && length == PP_SORT_BLOCK_ITEMS)
            distribute_skewed(form, from, digits, to, bins);
        else
            distribute(form, from, digits, length, to, bins);
    }
}

/* Reads two passes' digits as one. All passes count in one loop, so that their chains of stores and
 * loads overlap. */
PP_GENERIC void count_passes(unsigned passes, const struct pp_run *run, size_t first,
                             struct pp_leaf_digits digits, uint32_t (*bins)[PP_LEAF_BINS])
{
    uint32_t pairs[PP_SORT_LEAF_PASSES / 2][PP_SORT_BLOCK_ITEMS];
    const uint32_t mask = (1U << digits.bits) - 1;
    size_t length = 0;
    for (unsigned pass = 0; pass < passes; pass += 2)
        length = read_block(
            pairs[pass / 2], run, first,
            (struct pp_digit){digits.shift + pass * digits.bits, mask << digits.bits | mask});
#pragma GCC unroll 2
    for (size_t i = 0; i < length; i++)
#pragma GCC unroll 3
        for (unsigned pass = 0; pass < passes; pass += 2) {
            const uint32_t pair = pairs[pass / 2][i];
            bins[pass][pair & mask]++;
            if (pass + 1 < passes)
                bins[pass + 1][pair >> digits.bits]++;
        }
}

static void count_block(const struct pp_run *run, size_t first, struct pp_leaf_digits digits,
                        uint32_t (*bins)[PP_LEAF_BINS])
{
    _Static_assert(PP_SORT_LEAF_PASSES == 6, "there is a case for each number of passes");
    switch (digits.passes) {
    case 1:
        count_passes(1, run, first, digits, bins);
        break;
    case 2:
        count_passes(2, run, first, digits, bins);
        break;
    case 3:
        count_passes(3, run, first, digits, bins);
        break;
    case 4:
        count_passes(4, run, first, digits, bins);
        break;
    case 5:
        count_passes(5, run, first, digits, bins);
        break;
    default:
        count_passes(6, run, first, digits, bins);
    }
}

/* The counting loop prefetches the values and the output, which the scatters would otherwise miss
 * line by line. */
PP_GENERIC void sort_digits(struct form form, struct pp_run run, struct pp_leaf_digits digits,
                            struct pp_items to, struct pp_leaf_space space)
{
    const uint32_t length = (uint32_t)1 << digits.bits;
    for (unsigned pass = 0; pass < digits.passes; pass++)
        memset(space.bins[pass], 0, length * sizeof **space.bins);
    for (size_t first = 0; first < run.count; first += PP_SORT_BLOCK_ITEMS) {
        prefetch_items(form, run.items, first, PP_PREFETCH_BYTES);
        if (to.keys != run.items.keys)
            prefetch_items(form, to, first, 0);
        count_block(&run, first, digits, space.bins);
    }
    for (unsigned pass = 0; pass < digits.passes; pass++) {
        const struct pp_items target = pass % 2 ? to : space.buffer;
        const struct pp_digit digit = {digits.shift + pass * digits.bits, length - 1};
        move_by_digit(form, &run, digit, target, space.bins[pass]);
        run.items = target;
    }
    if (digits.passes % 2) {
        memcpy(to.keys, run.items.keys, run.count * form.key_bytes);
        if (form.value_bytes)
            memcpy(to.values, run.items.values, run.count * form.value_bytes);
    }
}

PP_GENERIC void insertion_sort(struct form form, struct pp_run run, size_t begin, size_t end)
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

/* Looks for keys out of order, which can only lie among ties. */
PP_GENERIC struct pp_run sort_ties(struct form form, struct pp_run run, unsigned shift,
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
            run.items = skip(form, run.items, begin);
            run.count = end - begin;
            pp_bound_to_digit(&run, shift, digit);
            return run;
        }
        insertion_sort(form, run, begin, end);
    }
    run.count = 0;
    return run;
}

/* Rank sort: an item's place is the number of lesser codes, plus that of the equal ones before it.
 * Counting them is quadratic, but has no branch to mispredict. */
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

#define MOVERS(key_bytes, value_bytes)                                                             \
    static void scatter_##key_bytes##_##value_bytes(const struct pp_run *run, unsigned shift,      \
                                                    size_t digits, struct pp_items to,             \
                                                    const struct pp_split_space *space)            \
    {                                                                                              \
        scatter((struct form){key_bytes, value_bytes, false}, *run, shift, digits, to, *space);    \
    }                                                                                              \
    static void sort_digits_##key_bytes##_##value_bytes(                                           \
        const struct pp_run *run, struct pp_leaf_digits digits, struct pp_items to,                \
        const struct pp_leaf_space *space)                                                         \
    {                                                                                              \
        sort_digits((struct form){key_bytes, value_bytes, false}, *run, digits, to, *space);       \
    }

#define WIDTH(key_bytes)                                                                           \
    static void count_##key_bytes(const struct pp_run *run, unsigned shift, size_t *counts)        \
    {                                                                                              \
        count((struct form){key_bytes, 0, false}, *run, shift, counts);                            \
    }                                                                                              \
    MOVERS(key_bytes, 0)                                                                           \
    MOVERS(key_bytes, 4)                                                                           \
    MOVERS(key_bytes, 8)

WIDTH(1)
WIDTH(2)
WIDTH(4)
WIDTH(8)

#define INSTANCE(name, key_bytes, value_bytes, is_float)                                           \
    static bool find_range_##name(struct pp_run *run, size_t stride)                               \
    {                                                                                              \
        return find_range((struct form){key_bytes, value_bytes, is_float}, run, stride);           \
    }                                                                                              \
    static void sample_##name(const struct pp_run *run, uint64_t *codes, size_t count)             \
    {                                                                                              \
        sample((struct form){key_bytes, value_bytes, is_float}, *run, codes, count);               \
    }                                                                                              \
    static void search_splitters_##name(uint32_t *restrict digits, const struct pp_run *run,       \
                                        size_t first, size_t count, struct pp_digit unused)        \
    {                                                                                              \
        (void)unused;                                                                              \
        search_splitters((struct form){key_bytes, value_bytes, is_float}, digits, *run, first,     \
                         count);                                                                   \
    }                                                                                              \
    static struct pp_run sort_ties_##name(const struct pp_run *run, unsigned shift,                \
                                          size_t *position)                                        \
    {                                                                                              \
        return sort_ties((struct form){key_bytes, value_bytes, is_float}, *run, shift, position);  \
    }                                                                                              \
    static void sort_few_##name(const struct pp_key_order *order, struct pp_items from,            \
                                struct pp_items to, size_t count)                                  \
    {                                                                                              \
        sort_few((struct form){key_bytes, value_bytes, is_float}, *order, from, to, count);        \
    }                                                                                              \
    static const struct pp_sort_passes name = {find_range_##name,                                  \
                                               sample_##name,                                      \
                                               search_splitters_##name,                            \
                                               count_##key_bytes,                                  \
                                               scatter_##key_bytes##_##value_bytes,                \
                                               sort_digits_##key_bytes##_##value_bytes,            \
                                               sort_ties_##name,                                   \
                                               sort_few_##name};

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
