/* Segmented scans on the CPU: a chained scan of chunks as in lib/scan/host.c, on pairs of a total
 * and a head flag. Floats are bracketed as on the GPU; doc/scan.md defines the units and numbers
 * the steps. */
#include "lib/scan/host.h"
#include "lib/host/contents.h"
#include "lib/scan/segmented/host_warp_tiles.h"

enum {
    WARP = PP_SEGMENTED_LANES, /* also the tiles of a span */
    STEPS = 5,
    WARP_TILES = PP_SEGMENTED_TILE_WARPS,
    CHUNK_TILES = PP_CHUNK_BYTES / PP_SEGMENTED_TILE_BYTES
};

/* A total is closed if it covers the first item of a segment, so that nothing before it counts. */
struct total {
    uint64_t word;
    bool closed;
};

/* A segmented Kogge-Stone scan of 32 numbers that arrive one by one. */
struct kogge_stone {
    uint64_t steps[STEPS][WARP]; /* before each step */
    size_t reach;                /* from the last number back to a closed one, or the first */
    bool closed;
};

struct job {
    struct pp_tiling tiling;

    /* Guarded by the lock. */
    struct kogge_stone span;
    struct total span_prefix, tile_prefix;
    size_t runs;
    struct pp_ticket_lock lock;
};

struct warp_tile_sums {
    struct total inclusive[WARP]; /* of its thread tiles, within it */
    struct total prefix;          /* exclusive, of all that comes before it */
};

PP_GENERIC struct total join(struct pp_monoid monoid, struct total a, struct total b)
{
    return (struct total){b.closed ? b.word : pp_combine(monoid, a.word, b.word),
                          a.closed || b.closed};
}

/* Takes number `at`, after those before it, and returns its inclusive prefix. */
PP_GENERIC struct total kogge_stone_push(struct pp_monoid monoid, struct kogge_stone *scan,
                                         size_t at, struct total total)
{
    const size_t reach = at == 0 || total.closed ? 0 : scan->reach + 1;
    scan->reach = reach;
    scan->closed = total.closed || (at > 0 && scan->closed);
#pragma GCC unroll 5
    for (size_t step = 0; step < STEPS; step++) {
        const size_t distance = (size_t)1 << step;
        scan->steps[step][at] = total.word;
        if (distance <= reach)
            total.word = pp_combine(monoid, scan->steps[step][at - distance], total.word);
    }
    return (struct total){total.word, scan->closed};
}

PP_GENERIC void prefetch_thread_tile(const char *thread_tile, bool backward)
{
    for (size_t line = 0; line < PP_SEGMENTED_THREAD_BYTES; line += PP_LINE_BYTES)
        pp_prefetch_ahead(thread_tile + line, backward);
}

enum output { NO_OUTPUT, INCLUSIVE, EXCLUSIVE };

/* A thread tile's words in scan order. `out` may equal `in`. */
struct cursor {
    char *out;
    const char *in;
    ptrdiff_t step; /* in bytes */
};

PP_GENERIC struct cursor cursor_of(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                   char *out, const char *in, size_t thread_tile)
{
    const size_t first = pp_thread_tile_in_memory(tiling, thread_tile) * PP_SEGMENTED_THREAD_BYTES +
                         (tiling->backward ? PP_SEGMENTED_THREAD_BYTES - monoid.bytes : 0);
    return (struct cursor){out + first, in + first,
                           (tiling->backward ? -1 : 1) * (ptrdiff_t)monoid.bytes};
}

PP_GENERIC uint64_t fold_word(struct pp_monoid monoid, struct cursor cursor, size_t i,
                              uint64_t running, enum output output)
{
    const ptrdiff_t at = (ptrdiff_t)i * cursor.step;
    const uint64_t next = pp_combine(monoid, running, pp_load(cursor.in + at, 0, monoid.bytes));
    if (output != NO_OUTPUT)
        pp_store(cursor.out + at, 0, monoid.bytes, output == EXCLUSIVE ? running : next);
    return next;
}

/* Folds the words from `begin` up to `end` onto `running`. Unrolling pays for whole thread tiles of
 * sums, given a constant step; for a part of one it only adds branches. */
PP_GENERIC uint64_t fold_words(struct pp_monoid monoid, struct cursor cursor, size_t begin,
                               size_t end, uint64_t running, enum output output)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    const bool unrolls = monoid.op == PP_OP_SUM && end - begin == items;
    if (unrolls && cursor.step > 0) {
        cursor.step = (ptrdiff_t)monoid.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = fold_word(monoid, cursor, i, running, output);
    } else if (unrolls) {
        cursor.step = -(ptrdiff_t)monoid.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = fold_word(monoid, cursor, i, running, output);
    } else {
        for (size_t i = begin; i < end; i++)
            running = fold_word(monoid, cursor, i, running, output);
    }
    return running;
}

/* Steps 1 and 2. Operators that do not round can use a serial fold in place of Kogge-Stone. */
PP_GENERIC void total_thread_tiles(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                   const struct pp_warp_tile *warp_tile,
                                   struct warp_tile_sums *sums, const char *words)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    struct total running = {tiling->totals.neutral, false};
    struct kogge_stone scan;
    scan.reach = 0;
    scan.closed = false;
    for (size_t thread_tile = 0; thread_tile < WARP; thread_tile++) {
        const struct cursor cursor = cursor_of(monoid, tiling, (char *)words, words, thread_tile);
        const uint32_t restarts = warp_tile->marks[thread_tile].restarts;
        struct total total = {tiling->totals.neutral, restarts != 0};
        prefetch_thread_tile(cursor.in, tiling->backward);
        total.word =
            fold_words(monoid, cursor, pp_bit_length(restarts >> 1), items, total.word, NO_OUTPUT);
        running = monoid.rounds ? kogge_stone_push(monoid, &scan, thread_tile, total)
                                : join(monoid, running, total);
        sums->inclusive[thread_tile] = running;
    }
}

/* Steps 3 to 6, for a tile's warp tiles. */
PP_GENERIC void prefix_warp_tiles(struct pp_monoid monoid, struct job *job, size_t tile,
                                  struct warp_tile_sums *sums, struct total initial)
{
    struct total running = {job->tiling.totals.neutral, false};
    for (size_t i = 0; i < WARP_TILES; i++) {
        sums[i].prefix = join(monoid, job->tile_prefix, join(monoid, initial, running));
        running = join(monoid, running, sums[i].inclusive[WARP - 1]);
    }
    const struct total tiles =
        kogge_stone_push(monoid, &job->span, tile % WARP, join(monoid, initial, running));
    job->tile_prefix = join(monoid, job->span_prefix, tiles);
    if (tile % WARP == WARP - 1)
        job->span_prefix = job->tile_prefix;
}

static void write_total(const struct pp_tiling *tiling, uint64_t total)
{
    const struct pp_carry *carry = &tiling->plan->base.carry;
    if (pp_is_closed(&tiling->arrays.heads, tiling->extent, !tiling->backward))
        total = tiling->totals.identity;
    if (carry->total_out)
        pp_write_words(&tiling->totals, carry->total_out, pp_accumulator_of(tiling->plan->out),
                       &total, 1);
}

/* Steps 7 and 8. */
PP_GENERIC void scan_thread_tiles(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                  const struct pp_warp_tile *warp_tile,
                                  const struct warp_tile_sums *sums, char *out, const char *in)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    for (size_t thread_tile = 0; thread_tile < WARP; thread_tile++) {
        const struct cursor cursor = cursor_of(monoid, tiling, out, in, thread_tile);
        uint64_t ends = warp_tile->marks[thread_tile].restarts | (uint64_t)1 << items;
        uint64_t running =
            (thread_tile ? join(monoid, sums->prefix, sums->inclusive[thread_tile - 1])
                         : sums->prefix)
                .word;
        prefetch_thread_tile(cursor.out, tiling->backward);
        for (size_t begin = 0;; ends &= ends - 1) {
            const size_t end = (size_t)__builtin_ctzll(ends);
            running = tiling->exclusive
                          ? fold_words(monoid, cursor, begin, end, running, EXCLUSIVE)
                          : fold_words(monoid, cursor, begin, end, running, INCLUSIVE);
            if (end == items)
                break;
            const ptrdiff_t at = (ptrdiff_t)end * cursor.step;
            running = pp_load(cursor.in + at, 0, monoid.bytes);
            pp_store(cursor.out + at, 0, monoid.bytes,
                     tiling->exclusive ? tiling->totals.identity : running);
            begin = end + 1;
        }
        if (warp_tile->marks[thread_tile].last)
            write_total(tiling, running);
    }
}

/* The initial value of 16-bit floats is an F32. MIN and MAX round it to 16 bits first, so that they
 * agree with a plain scan. */
static uint64_t read_initial(const struct pp_tiling *tiling)
{
    const struct pp_segmented_scan_plan *plan = tiling->plan;
    uint64_t word = 0;
    uint64_t item = 0;
    pp_read_words(&tiling->totals, &word, plan->base.carry.initial, pp_accumulator_of(plan->out),
                  1);
    if (!tiling->totals.monoid.rounds) {
        pp_write_words(&tiling->totals, &item, plan->out, &word, 1);
        pp_read_words(&tiling->totals, &word, &item, plan->out, 1);
    }
    return word;
}

static bool is_empty(struct pp_extent extent)
{
    return extent.begin == extent.end;
}

struct chunk {
    size_t first_tile;
    size_t length; /* in warp tiles */
    struct pp_warp_tile warp_tiles[CHUNK_TILES * WARP_TILES];
    struct warp_tile_sums sums[CHUNK_TILES * WARP_TILES];
};

static void total_warp_tiles(const struct pp_tiling *tiling, struct chunk *chunk)
{
    _Alignas(PP_LINE_BYTES) char buffer[PP_STAGED_BYTES];
    for (size_t i = 0; i < chunk->length; i++) {
        struct pp_warp_tile *warp_tile = &chunk->warp_tiles[i];
        pp_mark_warp_tile(tiling, warp_tile, chunk->first_tile * WARP_TILES + i);
        if (is_empty(warp_tile->live))
            chunk->sums[i].inclusive[WARP - 1] = (struct total){tiling->totals.neutral, false};
        else
            PP_WITH_MONOID(tiling->totals.monoid, total_thread_tiles, tiling, warp_tile,
                           &chunk->sums[i], pp_read_warp_tile(tiling, warp_tile, buffer));
    }
}

static void prefix_tiles(struct job *job, struct chunk *chunk)
{
    const struct pp_tiling *tiling = &job->tiling;
    for (size_t i = 0; i < chunk->length; i += WARP_TILES) {
        const size_t tile = chunk->first_tile + i / WARP_TILES;
        struct total initial = {tiling->totals.neutral, false};
        if (tile == 0 && tiling->plan->base.carry.initial)
            initial.word = read_initial(tiling);
        prefix_warp_tiles(tiling->totals.monoid, job, tile, &chunk->sums[i], initial);
    }
}

static void place_runs(struct job *job, struct chunk *chunk)
{
    for (size_t i = 0; i < chunk->length; i++) {
        const size_t runs = chunk->warp_tiles[i].runs;
        chunk->warp_tiles[i].runs = job->runs;
        job->runs += runs;
    }
}

static void finish_warp_tile(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                             const struct warp_tile_sums *sums)
{
    _Alignas(PP_LINE_BYTES) char buffer[PP_STAGED_BYTES];
    const char *in = pp_read_warp_tile(tiling, warp_tile, buffer);
    char *out = pp_place_for_outputs(tiling, warp_tile, buffer);
    PP_WITH_MONOID(tiling->totals.monoid, scan_thread_tiles, tiling, warp_tile, sums, out, in);
    if (out == buffer)
        pp_write_warp_tile(tiling, warp_tile, buffer);
}

static void scan_chunk(void *argument, size_t number, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    struct chunk chunk;
    chunk.first_tile = number * CHUNK_TILES;
    chunk.length = pp_min(CHUNK_TILES, job->tiling.tiles - chunk.first_tile) * WARP_TILES;
    total_warp_tiles(&job->tiling, &chunk);

    pp_ticket_wait(&job->lock, number);
    prefix_tiles(job, &chunk);
    place_runs(job, &chunk);
    pp_ticket_release(&job->lock);

    for (size_t i = 0; i < chunk.length; i++)
        if (!is_empty(chunk.warp_tiles[i].live))
            finish_warp_tile(&job->tiling, &chunk.warp_tiles[i], &chunk.sums[i]);
}

static void scan_nothing(void *argument, size_t task, size_t thread)
{
    (void)task;
    (void)thread;
    const struct pp_tiling *tiling = argument;
    write_total(tiling,
                tiling->plan->base.carry.initial ? read_initial(tiling) : tiling->totals.identity);
}

static size_t threads_for(const struct pp_segmented_scan_plan *plan, size_t count)
{
    const size_t bytes = count * pp_code_bytes(plan->out);
    return pp_host_threads(plan->base.context, bytes, PP_THREAD_BYTES);
}

static parprim_status run(const struct pp_segmented_scan_plan *plan,
                          const struct pp_segmented_arrays *arrays, void *stream)
{
    (void)stream;
    const size_t count = pp_host_count(&plan->base, arrays->count);
    const struct pp_heads *heads = &arrays->heads;
    if (heads->source == PP_HEAD_OFFSETS &&
        !pp_host_check_offsets(&plan->base, heads->array, heads->bytes, heads->segments, count))
        return PARPRIM_OK;
    struct pp_tiling tiling = {
        .plan = plan,
        .arrays = *arrays,
        .totals = pp_totals_of(plan->out, plan->op, plan->base.flags),
        .extent = pp_extent_of(heads, count),
        .backward = plan->base.flags & PARPRIM_BACKWARD,
        .exclusive = plan->base.flags & PARPRIM_EXCLUSIVE,
    };
    tiling.thread_tile_items = PP_SEGMENTED_THREAD_BYTES / tiling.totals.monoid.bytes;
    tiling.warp_tile_items = tiling.thread_tile_items * WARP;
    tiling.tiles = pp_divide_up(count, tiling.warp_tile_items * WARP_TILES);

    const struct total neutral = {tiling.totals.neutral, false};
    struct job job = {tiling, .span_prefix = neutral, .tile_prefix = neutral};
    if (is_empty(tiling.extent)) /* only tasks run in the default floating-point mode */
        pp_parallel(1, 1, scan_nothing, &tiling);
    else
        pp_parallel(threads_for(plan, count), pp_divide_up(tiling.tiles, CHUNK_TILES), scan_chunk,
                    &job);
    if (arrays->count_out)
        *arrays->count_out = job.runs;
    return PARPRIM_OK;
}

parprim_status pp_host_plan_segmented_scan(struct pp_segmented_scan_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "segmented scan in one pass of cache-sized chunks",
                    threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
