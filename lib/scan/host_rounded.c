/* Float sums and products on the CPU. They are bracketed exactly as the GPU's kernel brackets them,
 * with its serial folds and Kogge-Stone scans. doc/scan.md defines the units and numbers the steps.
 *
 * The unit of work is a warp tile. One that is reversed, partial or of 16-bit items goes through a
 * buffer, so the arithmetic sees only whole forward warp tiles of F32 or F64. Generic code passes
 * F32 numbers about as doubles, which is exact, and which compilers see through. */
#include "lib/core/operands.h"
#include "lib/host/machine.h"
#include "lib/scan/host.h"

enum {
    VECTOR_BYTES = PP_VECTOR_BYTES,
    WARP = PP_SCAN_LANES,
    ROWS = PP_SCAN_WARP_ROWS,
    WARP_TILE_VECTORS = ROWS * WARP,
    WARP_TILE_BYTES = PP_SCAN_WARP_BYTES,
    TILE_WARP_TILES = PP_SCAN_TILE_WARPS,
    MAX_CHUNK_WARP_TILES = PP_SCAN_OFFSET_BYTES / (WARP_TILE_VECTORS * sizeof(float)),
    MARGIN = WARP / 2, /* neutral padding, so that Kogge-Stone steps need no bounds checks */
    PITCH = MARGIN + WARP
};

/* An array of so many bytes, of F32 or of F64. */
#define NUMBERS(bytes)                                                                             \
    union {                                                                                        \
        _Alignas(PP_LINE_BYTES) float narrow[(bytes) / sizeof(float)];                             \
        double wide[(bytes) / sizeof(double)];                                                     \
    }

struct job {
    struct pp_host_scan scan;
    /* Guarded by the lock. */
    _Alignas(PP_LINE_BYTES) double span_prefix;
    double tile_prefix;
    double span_steps[5][WARP]; /* the span's tile totals, before each Kogge-Stone step */
    _Alignas(PP_LINE_BYTES) struct pp_ticket_lock lock;
};

/* What an instance is compiled for. */
struct form {
    size_t item_bytes;
    enum pp_operator op;
};

PP_GENERIC size_t number_bytes(struct form form)
{
    return form.item_bytes == 8 ? 8 : 4;
}

PP_GENERIC size_t vector_items(struct form form)
{
    return VECTOR_BYTES / form.item_bytes;
}

PP_GENERIC double neutral(struct form form)
{
    return pp_float_neutral(form.op);
}

PP_GENERIC double combine(struct form form, double a, double b)
{
    if (form.item_bytes == 8)
        return PP_COMBINE_FLOATS(form.op, a, b);
    const float result = PP_COMBINE_FLOATS(form.op, (float)a, (float)b);
    return result;
}

PP_GENERIC double get(struct form form, const void *numbers, size_t index)
{
    return form.item_bytes == 8 ? ((const double *)numbers)[index]
                                : (double)((const float *)numbers)[index];
}

PP_GENERIC void put(struct form form, void *numbers, size_t index, double number)
{
    if (form.item_bytes == 8)
        ((double *)numbers)[index] = number;
    else
        ((float *)numbers)[index] = (float)number;
}

enum { HALVES = WARP_TILE_BYTES / 2 };

static void widen_warp_tile(float *restrict numbers, const uint16_t *restrict items, bool is_bf16)
{
    if (is_bf16)
        for (size_t i = 0; i < HALVES; i++)
            numbers[i] = pp_widen_bf16(items[i]);
    else
        for (size_t i = 0; i < HALVES; i++)
            numbers[i] = pp_widen_f16(items[i]);
}

static void narrow_warp_tile(uint16_t *restrict items, const float *restrict numbers, bool is_bf16)
{
    if (is_bf16)
        for (size_t i = 0; i < HALVES; i++)
            items[i] = (uint16_t)pp_narrow_bf16(pp_bits_of(numbers[i]));
    else
        for (size_t i = 0; i < HALVES; i++)
            items[i] = (uint16_t)pp_narrow_f16(pp_bits_of(numbers[i]));
}

PP_GENERIC void copy_items(void *restrict to, const void *restrict from, size_t count, size_t bytes,
                           bool reverse)
{
    if (!reverse) {
        memcpy(to, from, count * bytes);
    } else if (count == WARP_TILE_BYTES / bytes) { /* a constant count vectorises */
        for (size_t i = 0; i < WARP_TILE_BYTES / bytes; i++)
            pp_store(to, i, bytes, pp_load(from, WARP_TILE_BYTES / bytes - 1 - i, bytes));
    } else {
        for (size_t i = 0; i < count; i++)
            pp_store(to, i, bytes, pp_load(from, count - 1 - i, bytes));
    }
}

struct warp_tile {
    const char *in;
    char *out;
    size_t count;
    bool direct; /* needs no buffer */
};

struct warp_tile_buffer {
    NUMBERS(2 * WARP_TILE_BYTES) numbers;
    uint16_t halves[HALVES];
};

PP_GENERIC struct warp_tile locate(struct form form, const struct pp_host_scan *scan,
                                   size_t warp_tile)
{
    const size_t whole = WARP_TILE_BYTES / form.item_bytes;
    const size_t count = pp_min(whole, scan->count - warp_tile * whole);
    const size_t offset = pp_scan_index(scan, warp_tile * whole, count) * form.item_bytes;
    return (struct warp_tile){(const char *)scan->in + offset, (char *)scan->out + offset, count,
                              count == whole && !scan->backward && form.item_bytes > 2};
}

PP_GENERIC const void *read_warp_tile(struct form form, const struct pp_host_scan *scan,
                                      struct warp_tile warp_tile, struct warp_tile_buffer *buffer)
{
    if (warp_tile.direct)
        return warp_tile.in;
    char *items = form.item_bytes == 2 ? (char *)buffer->halves : (char *)&buffer->numbers;
    const uint64_t padding = pp_neutral_of(scan->type, scan->op);
    copy_items(items, warp_tile.in, warp_tile.count, form.item_bytes, scan->backward);
    for (size_t i = warp_tile.count; i < WARP_TILE_BYTES / form.item_bytes; i++)
        pp_store(items, i, form.item_bytes, padding);
    if (form.item_bytes == 2)
        widen_warp_tile(buffer->numbers.narrow, buffer->halves, scan->type == PARPRIM_BF16);
    return &buffer->numbers;
}

PP_GENERIC void write_warp_tile(struct form form, const struct pp_host_scan *scan,
                                struct warp_tile warp_tile, struct warp_tile_buffer *buffer)
{
    const void *items = form.item_bytes == 2 ? (void *)buffer->halves : (void *)&buffer->numbers;
    if (form.item_bytes == 2)
        narrow_warp_tile(buffer->halves, buffer->numbers.narrow, scan->type == PARPRIM_BF16);
    copy_items(warp_tile.out, items, warp_tile.count, form.item_bytes, scan->backward);
}

PP_GENERIC void prefetch_row(const char *warp_tile, size_t row, bool backward)
{
    const size_t row_bytes = WARP_TILE_BYTES / ROWS;
#pragma GCC unroll 8
    for (size_t line = 0; line < row_bytes; line += PP_LINE_BYTES)
        pp_prefetch_ahead(warp_tile + row * row_bytes + line, backward);
}

/* Double buffers for a warp tile's Kogge-Stone scans: one for each row, one for the columns. */
struct scans {
    NUMBERS((size_t)(ROWS + 1) * PITCH * sizeof(double)) even, odd;
};

PP_GENERIC size_t scan_index(size_t scan, size_t index)
{
    return scan * PITCH + MARGIN + index;
}

PP_GENERIC void set_margins(struct form form, struct scans *scans)
{
    for (size_t scan = 0; scan <= ROWS; scan++)
        for (size_t i = 0; i < MARGIN; i++) {
            put(form, &scans->even, scan * PITCH + i, neutral(form));
            put(form, &scans->odd, scan * PITCH + i, neutral(form));
        }
}

PP_GENERIC void kogge_stone_step(struct form form, void *restrict to, const void *restrict from,
                                 size_t distance)
{
    for (size_t scan = 0; scan <= ROWS; scan++)
#pragma GCC unroll 8
        for (size_t i = 0; i < WARP; i++) {
            const size_t at = scan_index(scan, i);
            put(form, to, at, combine(form, get(form, from, at - distance), get(form, from, at)));
        }
}

/* Steps 1 and 2. */
PP_GENERIC void total_row(struct form form, void *restrict totals, const void *restrict numbers,
                          size_t row)
{
    const size_t items = vector_items(form);
    for (size_t vector = 0; vector < WARP; vector++) {
        const size_t first = (row * WARP + vector) * items;
        double total = get(form, numbers, first);
#pragma GCC unroll 8
        for (size_t i = 1; i < items; i++)
            total = combine(form, total, get(form, numbers, first + i));
        put(form, totals, scan_index(row, vector), total);
    }
}

PP_GENERIC void total_columns(struct form form, void *totals)
{
    for (size_t column = 0; column < WARP; column++) {
        double total = get(form, totals, scan_index(0, column));
#pragma GCC unroll 8
        for (size_t row = 1; row < ROWS; row++)
            total = combine(form, total, get(form, totals, scan_index(row, column)));
        put(form, totals, scan_index(ROWS, column), total);
    }
}

/* Step 8: writes the offsets of a warp tile's vectors, and returns its total. */
PP_GENERIC double offset_vectors(struct form form, void *restrict offsets,
                                 struct scans *restrict scans)
{
    kogge_stone_step(form, &scans->odd, &scans->even, 1);
    kogge_stone_step(form, &scans->even, &scans->odd, 2);
    kogge_stone_step(form, &scans->odd, &scans->even, 4);
    kogge_stone_step(form, &scans->even, &scans->odd, 8);
    kogge_stone_step(form, &scans->odd, &scans->even, 16);
    double earlier_rows = neutral(form);
    for (size_t row = 0; row < ROWS; row++) {
#pragma GCC unroll 8
        for (size_t vector = 0; vector < WARP; vector++)
            put(form, offsets, row * WARP + vector,
                combine(form, earlier_rows, get(form, &scans->odd, scan_index(row, vector) - 1)));
        earlier_rows =
            combine(form, earlier_rows, get(form, &scans->odd, scan_index(row, WARP - 1)));
    }
    return get(form, &scans->odd, scan_index(ROWS, WARP - 1));
}

/* Steps 4 to 6: takes the next tile's total, and returns its exclusive prefix. */
PP_GENERIC double next_tile_prefix(struct form form, struct job *job, size_t tile, double total)
{
    const double prefix = job->tile_prefix;
    const size_t at = tile % WARP;
    for (size_t step = 0, distance = 1; distance < WARP; step++, distance *= 2) {
        job->span_steps[step][at] = total;
        if (at >= distance)
            total = combine(form, job->span_steps[step][at - distance], total);
    }
    job->tile_prefix = combine(form, job->span_prefix, total);
    if (at == WARP - 1)
        job->span_prefix = job->tile_prefix;
    return prefix;
}

/* Steps 3 and 7: replaces the totals of a tile's warp tiles with their prefixes, and returns the
 * prefix of what follows them. */
PP_GENERIC double prefix_warp_tiles(struct form form, struct job *job, size_t tile,
                                    double *warp_tiles, size_t count)
{
    const void *initial = tile == 0 ? job->scan.initial : NULL;
    const double before = initial ? get(form, initial, 0) : neutral(form);
    double running = neutral(form);
    for (size_t i = 0; i < count; i++) {
        const double total = warp_tiles[i];
        warp_tiles[i] = combine(form, before, running);
        running = combine(form, running, total);
    }
    running = combine(form, before, running);
    const double prefix = next_tile_prefix(form, job, tile, running);
    for (size_t i = 0; i < count; i++)
        warp_tiles[i] = combine(form, prefix, warp_tiles[i]);
    return combine(form, prefix, running);
}

/* Step 9. `out` may equal `in`. */
PP_GENERIC void scan_row(struct form form, void *out, const void *in, const void *offsets,
                         double prefix, size_t row, bool exclusive)
{
    const size_t items = vector_items(form);
#pragma GCC unroll 4
    for (size_t vector = row * WARP; vector < (row + 1) * WARP; vector++) {
        double running = combine(form, prefix, get(form, offsets, vector));
#pragma GCC unroll 8
        for (size_t i = 0; i < items; i++) {
            const double next = combine(form, running, get(form, in, vector * items + i));
            put(form, out, vector * items + i, exclusive ? running : next);
            running = next;
        }
    }
}

PP_GENERIC size_t chunk_warp_tiles(struct form form)
{
    return PP_SCAN_OFFSET_BYTES / (WARP_TILE_VECTORS * number_bytes(form));
}

/* What a chunk keeps of its warp tiles between its two passes. */
struct chunk {
    NUMBERS(PP_SCAN_OFFSET_BYTES) offsets; /* of their vectors */
    double sums[MAX_CHUNK_WARP_TILES];     /* their totals, and later their prefixes */
    size_t first, warp_tiles;
};

PP_GENERIC void *offsets_of(struct form form, struct chunk *chunk, size_t warp_tile)
{
    return (char *)&chunk->offsets + warp_tile * WARP_TILE_VECTORS * number_bytes(form);
}

PP_GENERIC bool in_simd(struct form form, const struct pp_host_scan *scan)
{
    return form.item_bytes == 4 && form.op == PP_OP_SUM && scan->simd;
}

PP_GENERIC void total_warp_tiles(struct form form, const struct pp_host_scan *scan,
                                 struct chunk *chunk)
{
    struct warp_tile_buffer buffer;
    struct scans scans;
    set_margins(form, &scans);
    for (size_t i = 0; i < chunk->warp_tiles; i++) {
        const struct warp_tile warp_tile = locate(form, scan, chunk->first + i);
        const void *numbers = read_warp_tile(form, scan, warp_tile, &buffer);
        if (in_simd(form, scan)) {
            chunk->sums[i] = scan->simd->offset_floats(offsets_of(form, chunk, i), numbers);
            continue;
        }
        for (size_t row = 0; row < ROWS; row++) {
            prefetch_row(warp_tile.in, row, scan->backward);
            total_row(form, &scans.even, numbers, row);
        }
        total_columns(form, &scans.even);
        chunk->sums[i] = offset_vectors(form, offsets_of(form, chunk, i), &scans);
    }
}

/* Returns the total of all items up to the chunk's end. */
PP_GENERIC double prefix_tiles(struct form form, struct job *job, struct chunk *chunk)
{
    double total = 0;
    for (size_t i = 0; i < chunk->warp_tiles; i += TILE_WARP_TILES)
        total = prefix_warp_tiles(form, job, (chunk->first + i) / TILE_WARP_TILES, &chunk->sums[i],
                                  pp_min(TILE_WARP_TILES, chunk->warp_tiles - i));
    return total;
}

/* SIMD loops prefetch the items that lie `lead` bytes on. */
PP_GENERIC void scan_warp_tiles(struct form form, const struct pp_host_scan *scan,
                                struct chunk *chunk, size_t lead)
{
    const bool non_temporal = scan->non_temporal && (uintptr_t)scan->out % VECTOR_BYTES == 0;
    struct warp_tile_buffer buffer;
    for (size_t i = 0; i < chunk->warp_tiles; i++) {
        const struct warp_tile warp_tile = locate(form, scan, chunk->first + i);
        const void *in = read_warp_tile(form, scan, warp_tile, &buffer);
        void *out = warp_tile.direct ? (void *)warp_tile.out : (void *)&buffer.numbers;
        const void *offsets = offsets_of(form, chunk, i);
        const double prefix = chunk->sums[i];
        if (in_simd(form, scan)) {
            const struct pp_slice slice = {out, in, (uintptr_t)warp_tile.in + lead, scan->exclusive,
                                           non_temporal && warp_tile.direct};
            scan->simd->sum_floats(&slice, offsets, (float)prefix);
        } else {
            for (size_t row = 0; row < ROWS; row++) {
                prefetch_row(warp_tile.out, row, scan->backward);
                if (scan->exclusive)
                    scan_row(form, out, in, offsets, prefix, row, true);
                else
                    scan_row(form, out, in, offsets, prefix, row, false);
            }
        }
        if (!warp_tile.direct)
            write_warp_tile(form, scan, warp_tile, &buffer);
    }
    if (non_temporal)
        pp_stream_fence();
}

PP_GENERIC size_t scan_chunk(struct form form, struct job *job, size_t number,
                             atomic_size_t *next_chunk)
{
    const struct pp_host_scan scan = job->scan;
    const size_t all_warp_tiles = pp_divide_up(scan.count * form.item_bytes, WARP_TILE_BYTES);
    struct chunk chunk;
    chunk.first = number * chunk_warp_tiles(form);
    chunk.warp_tiles = pp_min(chunk_warp_tiles(form), all_warp_tiles - chunk.first);
    total_warp_tiles(form, &scan, &chunk);

    pp_ticket_wait(&job->lock, number);
    const double total = prefix_tiles(form, job, &chunk);
    pp_ticket_release(&job->lock);
    if (scan.total_out && chunk.first + chunk.warp_tiles == all_warp_tiles)
        put(form, scan.total_out, 0, total);

    const size_t next = in_simd(form, &scan) ? (*next_chunk)++ : number;
    scan_warp_tiles(form, &scan, &chunk,
                    (next - number) * chunk_warp_tiles(form) * WARP_TILE_BYTES);
    return in_simd(form, &scan) ? next : (*next_chunk)++;
}

#define INSTANCE(name, item_bytes, op)                                                             \
    static size_t name(void *job, size_t chunk, atomic_size_t *next_chunk)                         \
    {                                                                                              \
        return scan_chunk((struct form){item_bytes, op}, job, chunk, next_chunk);                  \
    }
INSTANCE(sum_16, 2, PP_OP_SUM)
INSTANCE(sum_32, 4, PP_OP_SUM)
INSTANCE(sum_64, 8, PP_OP_SUM)
INSTANCE(product_16, 2, PP_OP_PRODUCT)
INSTANCE(product_32, 4, PP_OP_PRODUCT)
INSTANCE(product_64, 8, PP_OP_PRODUCT)

void pp_host_scan_rounded(const struct pp_host_scan *scan)
{
    static pp_chunk_scanner *const instances[][2] = {
        [2] = {sum_16, product_16}, [4] = {sum_32, product_32}, [8] = {sum_64, product_64}};
    const struct form form = {pp_types[scan->type].bytes, pp_operator_of(scan->op)};
    struct job job = {.scan = *scan, .span_prefix = neutral(form), .tile_prefix = neutral(form)};
    const size_t chunks =
        pp_divide_up(scan->count * form.item_bytes, chunk_warp_tiles(form) * WARP_TILE_BYTES);
    pp_scan_chunks(scan->threads, chunks, instances[form.item_bytes][form.op == PP_OP_PRODUCT],
                   &job);
}
