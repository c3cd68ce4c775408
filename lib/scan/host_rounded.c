/* Float sums and products, bracketed as doc/scan.md lays down; the step numbers are from there.
 *
 * The unit of work is a strip. One that is reversed, partial or of 16-bit items goes through a
 * buffer, so the arithmetic sees only whole forward strips of F32 or F64. Generic code passes F32
 * numbers about as doubles, which is exact, and which compilers see through. */
#include "lib/host/machine.h"
#include "lib/scan/host.h"

enum {
    GROUP_BYTES = PP_VECTOR_BYTES,
    RUNGS = PP_SCAN_LANES,
    ROWS = PP_SCAN_WARP_ROWS,
    STRIP_GROUPS = ROWS * RUNGS,
    STRIP_BYTES = PP_SCAN_WARP_BYTES,
    TILE_STRIPS = PP_SCAN_TILE_WARPS,
    MAX_CHUNK_STRIPS = PP_SCAN_OFFSET_BYTES / (STRIP_GROUPS * sizeof(float)),
    MARGIN = RUNGS / 2, /* neutral numbers before a ladder's, so that its steps need no bounds */
    PITCH = MARGIN + RUNGS
};

/* Room for so many bytes of either kind of number. */
#define NUMBERS(bytes)                                                                             \
    union {                                                                                        \
        _Alignas(PP_LINE_BYTES) float narrow[(bytes) / sizeof(float)];                             \
        double wide[(bytes) / sizeof(double)];                                                     \
    }

struct job {
    struct pp_host_scan scan;
    /* Guarded by the relay. */
    _Alignas(PP_LINE_BYTES) double span_base;
    double tile_base;
    double ladder[5][RUNGS]; /* the present span's, before each of its steps */
    _Alignas(PP_LINE_BYTES) struct pp_relay relay;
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

PP_GENERIC size_t group_items(struct form form)
{
    return GROUP_BYTES / form.item_bytes;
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

enum { HALF_STRIP_ITEMS = STRIP_BYTES / 2 };

static void widen_strip(float *restrict numbers, const uint16_t *restrict items, bool is_bf16)
{
    if (is_bf16)
        for (size_t i = 0; i < HALF_STRIP_ITEMS; i++)
            numbers[i] = pp_widen_bf16(items[i]);
    else
        for (size_t i = 0; i < HALF_STRIP_ITEMS; i++)
            numbers[i] = pp_widen_f16(items[i]);
}

static void narrow_strip(uint16_t *restrict items, const float *restrict numbers, bool is_bf16)
{
    if (is_bf16)
        for (size_t i = 0; i < HALF_STRIP_ITEMS; i++)
            items[i] = (uint16_t)pp_narrow_bf16(pp_bits_of(numbers[i]));
    else
        for (size_t i = 0; i < HALF_STRIP_ITEMS; i++)
            items[i] = (uint16_t)pp_narrow_f16(pp_bits_of(numbers[i]));
}

PP_GENERIC void copy_items(void *restrict to, const void *restrict from, size_t count, size_t bytes,
                           bool reverse)
{
    if (!reverse) {
        memcpy(to, from, count * bytes);
    } else if (count == STRIP_BYTES / bytes) { /* a constant count vectorises */
        for (size_t i = 0; i < STRIP_BYTES / bytes; i++)
            pp_store(to, i, bytes, pp_load(from, STRIP_BYTES / bytes - 1 - i, bytes));
    } else {
        for (size_t i = 0; i < count; i++)
            pp_store(to, i, bytes, pp_load(from, count - 1 - i, bytes));
    }
}

struct strip {
    const char *in;
    char *out;
    size_t count;
    bool direct; /* needs no buffer */
};

struct strip_buffer {
    NUMBERS(2 * STRIP_BYTES) numbers;
    uint16_t halves[HALF_STRIP_ITEMS];
};

PP_GENERIC struct strip locate(struct form form, const struct pp_host_scan *scan, size_t strip)
{
    const size_t whole = STRIP_BYTES / form.item_bytes;
    const size_t count = pp_min(whole, scan->count - strip * whole);
    const size_t offset = pp_scan_index(scan, strip * whole, count) * form.item_bytes;
    return (struct strip){(const char *)scan->in + offset, (char *)scan->out + offset, count,
                          count == whole && !scan->backward && form.item_bytes > 2};
}

PP_GENERIC const void *read_strip(struct form form, const struct pp_host_scan *scan,
                                  struct strip strip, struct strip_buffer *buffer)
{
    if (strip.direct)
        return strip.in;
    char *items = form.item_bytes == 2 ? (char *)buffer->halves : (char *)&buffer->numbers;
    const uint64_t padding = pp_round_single(pp_number_of(scan->type), (float)neutral(form));
    copy_items(items, strip.in, strip.count, form.item_bytes, scan->backward);
    for (size_t i = strip.count; i < STRIP_BYTES / form.item_bytes; i++)
        pp_store(items, i, form.item_bytes, padding);
    if (form.item_bytes == 2)
        widen_strip(buffer->numbers.narrow, buffer->halves, scan->type == PARPRIM_BF16);
    return &buffer->numbers;
}

PP_GENERIC void write_strip(struct form form, const struct pp_host_scan *scan, struct strip strip,
                            struct strip_buffer *buffer)
{
    const void *items = form.item_bytes == 2 ? (void *)buffer->halves : (void *)&buffer->numbers;
    if (form.item_bytes == 2)
        narrow_strip(buffer->halves, buffer->numbers.narrow, scan->type == PARPRIM_BF16);
    copy_items(strip.out, items, strip.count, form.item_bytes, scan->backward);
}

PP_GENERIC void prefetch_row(const char *strip, size_t row, bool backward)
{
    const size_t row_bytes = STRIP_BYTES / ROWS;
#pragma GCC unroll 8
    for (size_t line = 0; line < row_bytes; line += PP_LINE_BYTES)
        pp_prefetch_ahead(strip + row * row_bytes + line, backward);
}

/* A strip's ladders, one for each row and a last for the columns, before and after a step. */
struct ladders {
    NUMBERS((size_t)(ROWS + 1) * PITCH * sizeof(double)) even, odd;
};

PP_GENERIC size_t rung(size_t ladder, size_t index)
{
    return ladder * PITCH + MARGIN + index;
}

PP_GENERIC void set_margins(struct form form, struct ladders *ladders)
{
    for (size_t ladder = 0; ladder <= ROWS; ladder++)
        for (size_t i = 0; i < MARGIN; i++) {
            put(form, &ladders->even, ladder * PITCH + i, neutral(form));
            put(form, &ladders->odd, ladder * PITCH + i, neutral(form));
        }
}

PP_GENERIC void climb(struct form form, void *restrict to, const void *restrict from,
                      size_t distance)
{
    for (size_t ladder = 0; ladder <= ROWS; ladder++)
#pragma GCC unroll 8
        for (size_t i = 0; i < RUNGS; i++) {
            const size_t at = rung(ladder, i);
            put(form, to, at, combine(form, get(form, from, at - distance), get(form, from, at)));
        }
}

/* Steps 1 and 2. */
PP_GENERIC void total_row(struct form form, void *restrict totals, const void *restrict numbers,
                          size_t row)
{
    const size_t items = group_items(form);
    for (size_t group = 0; group < RUNGS; group++) {
        const size_t first = (row * RUNGS + group) * items;
        double total = get(form, numbers, first);
#pragma GCC unroll 8
        for (size_t i = 1; i < items; i++)
            total = combine(form, total, get(form, numbers, first + i));
        put(form, totals, rung(row, group), total);
    }
}

PP_GENERIC void total_columns(struct form form, void *totals)
{
    for (size_t column = 0; column < RUNGS; column++) {
        double total = get(form, totals, rung(0, column));
#pragma GCC unroll 8
        for (size_t row = 1; row < ROWS; row++)
            total = combine(form, total, get(form, totals, rung(row, column)));
        put(form, totals, rung(ROWS, column), total);
    }
}

/* Step 8: writes the offsets of a strip's groups, and returns its total. */
PP_GENERIC double offset_groups(struct form form, void *restrict offsets,
                                struct ladders *restrict ladders)
{
    climb(form, &ladders->odd, &ladders->even, 1);
    climb(form, &ladders->even, &ladders->odd, 2);
    climb(form, &ladders->odd, &ladders->even, 4);
    climb(form, &ladders->even, &ladders->odd, 8);
    climb(form, &ladders->odd, &ladders->even, 16);
    double earlier_rows = neutral(form);
    for (size_t row = 0; row < ROWS; row++) {
#pragma GCC unroll 8
        for (size_t group = 0; group < RUNGS; group++)
            put(form, offsets, row * RUNGS + group,
                combine(form, earlier_rows, get(form, &ladders->odd, rung(row, group) - 1)));
        earlier_rows = combine(form, earlier_rows, get(form, &ladders->odd, rung(row, RUNGS - 1)));
    }
    return get(form, &ladders->odd, rung(ROWS, RUNGS - 1));
}

/* Steps 4 to 6: takes the next tile's total, and returns its base. */
PP_GENERIC double admit_tile(struct form form, struct job *job, size_t tile, double total)
{
    const double base = job->tile_base;
    const size_t at = tile % RUNGS;
    for (size_t step = 0, distance = 1; distance < RUNGS; step++, distance *= 2) {
        job->ladder[step][at] = total;
        if (at >= distance)
            total = combine(form, job->ladder[step][at - distance], total);
    }
    job->tile_base = combine(form, job->span_base, total);
    if (at == RUNGS - 1)
        job->span_base = job->tile_base;
    return base;
}

/* Steps 3 and 7: replaces the totals of a tile's strips with their bases, and returns the base of
 * what follows them. */
PP_GENERIC double base_strips(struct form form, struct job *job, size_t tile, double *strips,
                              size_t count)
{
    const void *initial = tile == 0 ? job->scan.initial : NULL;
    const double before = initial ? get(form, initial, 0) : neutral(form);
    double chain = neutral(form);
    for (size_t i = 0; i < count; i++) {
        const double total = strips[i];
        strips[i] = combine(form, before, chain);
        chain = combine(form, chain, total);
    }
    chain = combine(form, before, chain);
    const double base = admit_tile(form, job, tile, chain);
    for (size_t i = 0; i < count; i++)
        strips[i] = combine(form, base, strips[i]);
    return combine(form, base, chain);
}

/* Step 9. `out` may equal `in`. */
PP_GENERIC void scan_row(struct form form, void *out, const void *in, const void *offsets,
                         double base, size_t row, bool exclusive)
{
    const size_t items = group_items(form);
#pragma GCC unroll 4
    for (size_t group = row * RUNGS; group < (row + 1) * RUNGS; group++) {
        double chain = combine(form, base, get(form, offsets, group));
#pragma GCC unroll 8
        for (size_t i = 0; i < items; i++) {
            const double next = combine(form, chain, get(form, in, group * items + i));
            put(form, out, group * items + i, exclusive ? chain : next);
            chain = next;
        }
    }
}

PP_GENERIC size_t chunk_strips(struct form form)
{
    return PP_SCAN_OFFSET_BYTES / (STRIP_GROUPS * number_bytes(form));
}

/* What a chunk keeps of its strips between its two passes. */
struct chunk {
    NUMBERS(PP_SCAN_OFFSET_BYTES) offsets; /* of their groups */
    double sums[MAX_CHUNK_STRIPS];         /* their totals, and later their bases */
    size_t first, strips;
};

PP_GENERIC void *offsets_of(struct form form, struct chunk *chunk, size_t strip)
{
    return (char *)&chunk->offsets + strip * STRIP_GROUPS * number_bytes(form);
}

PP_GENERIC bool in_vectors(struct form form, const struct pp_host_scan *scan)
{
    return form.item_bytes == 4 && form.op == PP_OP_SUM && scan->vectors;
}

PP_GENERIC void total_strips(struct form form, const struct pp_host_scan *scan, struct chunk *chunk)
{
    struct strip_buffer buffer;
    struct ladders ladders;
    set_margins(form, &ladders);
    for (size_t i = 0; i < chunk->strips; i++) {
        const struct strip strip = locate(form, scan, chunk->first + i);
        const void *numbers = read_strip(form, scan, strip, &buffer);
        if (in_vectors(form, scan)) {
            chunk->sums[i] = scan->vectors->offset_floats(offsets_of(form, chunk, i), numbers);
            continue;
        }
        for (size_t row = 0; row < ROWS; row++) {
            prefetch_row(strip.in, row, scan->backward);
            total_row(form, &ladders.even, numbers, row);
        }
        total_columns(form, &ladders.even);
        chunk->sums[i] = offset_groups(form, offsets_of(form, chunk, i), &ladders);
    }
}

/* Returns the total of all items up to the chunk's end. */
PP_GENERIC double base_tiles(struct form form, struct job *job, struct chunk *chunk)
{
    double total = 0;
    for (size_t i = 0; i < chunk->strips; i += TILE_STRIPS)
        total = base_strips(form, job, (chunk->first + i) / TILE_STRIPS, &chunk->sums[i],
                            pp_min(TILE_STRIPS, chunk->strips - i));
    return total;
}

/* Vector loops prefetch the items that lie `lead` bytes on. */
PP_GENERIC void scan_strips(struct form form, const struct pp_host_scan *scan, struct chunk *chunk,
                            size_t lead)
{
    const bool streams = scan->streams && (uintptr_t)scan->out % GROUP_BYTES == 0;
    struct strip_buffer buffer;
    for (size_t i = 0; i < chunk->strips; i++) {
        const struct strip strip = locate(form, scan, chunk->first + i);
        const void *in = read_strip(form, scan, strip, &buffer);
        void *out = strip.direct ? (void *)strip.out : (void *)&buffer.numbers;
        const void *offsets = offsets_of(form, chunk, i);
        const double base = chunk->sums[i];
        if (in_vectors(form, scan)) {
            const struct pp_stretch stretch = {out, in, (uintptr_t)strip.in + lead, scan->exclusive,
                                               streams && strip.direct};
            scan->vectors->sum_floats(&stretch, offsets, (float)base);
        } else {
            for (size_t row = 0; row < ROWS; row++) {
                prefetch_row(strip.out, row, scan->backward);
                if (scan->exclusive)
                    scan_row(form, out, in, offsets, base, row, true);
                else
                    scan_row(form, out, in, offsets, base, row, false);
            }
        }
        if (!strip.direct)
            write_strip(form, scan, strip, &buffer);
    }
    if (streams)
        pp_stream_fence();
}

PP_GENERIC size_t scan_chunk(struct form form, struct job *job, size_t number,
                             atomic_size_t *untaken)
{
    const struct pp_host_scan scan = job->scan;
    const size_t all_strips = pp_divide_up(scan.count * form.item_bytes, STRIP_BYTES);
    struct chunk chunk;
    chunk.first = number * chunk_strips(form);
    chunk.strips = pp_min(chunk_strips(form), all_strips - chunk.first);
    total_strips(form, &scan, &chunk);

    pp_relay_await(&job->relay, number);
    const double total = base_tiles(form, job, &chunk);
    pp_relay_pass(&job->relay);
    if (scan.total_out && chunk.first + chunk.strips == all_strips)
        put(form, scan.total_out, 0, total);

    const size_t next = in_vectors(form, &scan) ? (*untaken)++ : number;
    scan_strips(form, &scan, &chunk, (next - number) * chunk_strips(form) * STRIP_BYTES);
    return in_vectors(form, &scan) ? next : (*untaken)++;
}

#define INSTANCE(name, item_bytes, op)                                                             \
    static size_t name(void *job, size_t chunk, atomic_size_t *untaken)                            \
    {                                                                                              \
        return scan_chunk((struct form){item_bytes, op}, job, chunk, untaken);                     \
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
    struct job job = {.scan = *scan, .span_base = neutral(form), .tile_base = neutral(form)};
    const size_t chunks =
        pp_divide_up(scan->count * form.item_bytes, chunk_strips(form) * STRIP_BYTES);
    pp_scan_chunks(scan->threads, chunks, instances[form.item_bytes][form.op == PP_OP_PRODUCT],
                   &job);
}
