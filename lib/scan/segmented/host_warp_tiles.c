/* Moving a segmented scan's warp tiles between the arrays and words. */
#include "lib/scan/segmented/host_warp_tiles.h"

#include "lib/scan/segmented/host_heads.h"

enum { MAX_WARP_TILE_ITEMS = PP_STAGED_BYTES / sizeof(uint32_t) };

static uint32_t reverse_bits(uint32_t bits)
{
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

void pp_mark_warp_tile(const struct pp_tiling *tiling, struct pp_warp_tile *warp_tile,
                       size_t number)
{
    const struct pp_heads *heads = &tiling->arrays.heads;
    const size_t items = tiling->thread_tile_items;
    const size_t first =
        (tiling->backward ? tiling->tiles * PP_SEGMENTED_TILE_WARPS - 1 - number : number) *
        tiling->warp_tile_items;
    const size_t end = first + tiling->warp_tile_items;
    uint32_t bits[MAX_WARP_TILE_ITEMS / 32 + 1] = {0};
    warp_tile->first = first;
    warp_tile->live = (struct pp_extent){pp_clamp(tiling->extent.begin, first, end),
                                         pp_clamp(tiling->extent.end, first, end)};
    warp_tile->runs = 0;
    if (warp_tile->live.begin < warp_tile->live.end)
        pp_find_heads(bits, heads, tiling->plan->head_type, first,
                      pp_min(end + 1, tiling->extent.end) - first);
    for (size_t thread_tile = 0; thread_tile < PP_SEGMENTED_LANES; thread_tile++) {
        const size_t place = pp_thread_tile_in_memory(tiling, thread_tile) * items;
        const uint64_t own = pp_load(&bits[place / 32], 0, 8) >> place % 32;
        warp_tile->marks[thread_tile] =
            pp_mark_items(heads, tiling->extent, first + place, (uint32_t)items, own,
                          tiling->backward, tiling->plan->base.carry.initial);
        if (tiling->backward)
            warp_tile->marks[thread_tile].restarts =
                reverse_bits(warp_tile->marks[thread_tile].restarts) >> (32 - items);
        warp_tile->tails[thread_tile] =
            tiling->arrays.count_out ? pp_tails_of(warp_tile->marks[thread_tile], own) : 0;
        if (warp_tile->tails[thread_tile])
            warp_tile->runs += (size_t)__builtin_popcount(warp_tile->tails[thread_tile]);
    }
}

/* How many items from `item` up to `end` lie side by side in memory, and the array index of the
 * first. */
static size_t contiguous_items(const struct pp_heads *rows, size_t item, size_t end, size_t *index)
{
    const size_t row = rows->padding ? item / rows->length : 0;
    *index = item + row * rows->padding;
    return (rows->padding ? pp_min(end, (row + 1) * rows->length) : end) - item;
}

/* Where the warp tile's words are in an array of this type, or NULL if they must be staged. */
static void *words_in(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                      const void *array, parprim_type type)
{
    size_t index = 0;
    const size_t count =
        contiguous_items(&tiling->arrays.heads, warp_tile->live.begin, warp_tile->live.end, &index);
    if (count < tiling->warp_tile_items || !pp_holds_words(&tiling->totals, type))
        return NULL;
    return (char *)array + index * tiling->totals.monoid.bytes;
}

const char *pp_read_warp_tile(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                              char *buffer)
{
    const parprim_type type = tiling->plan->in;
    const size_t bytes = tiling->totals.monoid.bytes;
    const char *words = words_in(tiling, warp_tile, tiling->arrays.in, type);
    if (words)
        return words;
    if (warp_tile->live.end - warp_tile->live.begin < tiling->warp_tile_items)
        for (size_t i = 0; i < tiling->warp_tile_items; i++)
            pp_store(buffer, i, bytes, tiling->totals.neutral);
    for (size_t item = warp_tile->live.begin, index = 0; item < warp_tile->live.end;) {
        const size_t count =
            contiguous_items(&tiling->arrays.heads, item, warp_tile->live.end, &index);
        pp_read_words(&tiling->totals, buffer + (item - warp_tile->first) * bytes,
                      (const char *)tiling->arrays.in + index * pp_types[type].bytes, type, count);
        item += count;
    }
    return buffer;
}

static void write_items(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                        const char *words)
{
    const parprim_type type = tiling->plan->out;
    for (size_t item = warp_tile->live.begin, index = 0; item < warp_tile->live.end;) {
        const size_t count =
            contiguous_items(&tiling->arrays.heads, item, warp_tile->live.end, &index);
        pp_write_words(&tiling->totals, (char *)tiling->arrays.out + index * pp_types[type].bytes,
                       type, words + (item - warp_tile->first) * tiling->totals.monoid.bytes,
                       count);
        item += count;
    }
}

static void copy_key(const struct pp_tiling *tiling, size_t run, size_t item)
{
    const size_t bytes = tiling->arrays.heads.bytes;
    char *to = (char *)tiling->arrays.keys_out + run * bytes;
    const char *from = (const char *)tiling->arrays.heads.array + item * bytes;
    if (bytes > sizeof(uint64_t))
        memcpy(to, from, bytes);
    else
        pp_store(to, 0, bytes, pp_load(from, 0, bytes));
}

/* The last value of each run goes out, with the first key of the next. */
static void write_runs(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                       char *words)
{
    const parprim_type type = tiling->plan->out;
    const size_t bytes = tiling->totals.monoid.bytes;
    size_t runs = 0;
    if (warp_tile->first == 0)
        copy_key(tiling, 0, 0);
    for (size_t thread_tile = 0; thread_tile < PP_SEGMENTED_LANES; thread_tile++)
        for (uint32_t tails = warp_tile->tails[thread_tile]; tails; tails &= tails - 1) {
            const size_t tail =
                thread_tile * tiling->thread_tile_items + (size_t)__builtin_ctz(tails);
            pp_store(words, runs++, bytes, pp_load(words, tail, bytes));
            if (warp_tile->first + tail + 1 < tiling->extent.end)
                copy_key(tiling, warp_tile->runs + runs, warp_tile->first + tail + 1);
        }
    pp_write_words(&tiling->totals,
                   (char *)tiling->arrays.out + warp_tile->runs * pp_types[type].bytes, type, words,
                   runs);
}

char *pp_place_for_outputs(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                           char *buffer)
{
    const struct pp_segmented_arrays *arrays = &tiling->arrays;
    char *words =
        arrays->count_out ? NULL : words_in(tiling, warp_tile, arrays->out, tiling->plan->out);
    return words ? words : buffer;
}

void pp_write_warp_tile(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                        char *buffer)
{
    if (tiling->arrays.count_out)
        write_runs(tiling, warp_tile, buffer);
    else
        write_items(tiling, warp_tile, buffer);
}
