/* Segmented scans on the CPU: a chained scan of chunks as in lib/scan/host.c, on pairs of a total
 * and a head flag. Floats are bracketed as on the GPU: folded within a thread tile, and above that
 * in Sklansky's order (kernels/block/tree_scan.cuh). */
#include "lib/scan/host.h"
#include "kernels/block/look_back.h"
#include "lib/host/contents.h"
#include "lib/scan/segmented/host_warp_tiles.h"

enum {
    WARP = PP_SEGMENTED_LANES,
    LEVELS = 5, /* of a tree on a warp tile's thread tiles, and at most on anything else */
    WARP_TILES = PP_SEGMENTED_TILE_WARPS,
    CHUNK_TILES = PP_CHUNK_BYTES / PP_SEGMENTED_TILE_BYTES
};

/* A total is closed if it covers the first item of a segment, so that nothing before it counts. */
struct total {
    uint64_t word;
    bool closed;
};

/* What comes before a unit, from the nearest on, and back to a closed total at most. */
struct nodes {
    size_t count;
    bool closed;
    uint64_t words[3 * LEVELS + 2]; /* of thread tiles, warp tiles, tiles, spans and a carry */
};

/* Sklansky's scan of totals that arrive one by one: the last left half of each level. */
struct tree {
    struct total halves[LEVELS];
};

struct job {
    struct pp_tiling tiling;

    /* Guarded by the lock. */
    struct tree span;
    struct total earlier_spans;
    size_t runs;
    struct pp_ticket_lock lock;
};

struct warp_tile_sums {
    struct total own[WARP]; /* of its thread tiles */
    struct total total;
    struct nodes before;
};

PP_GENERIC struct total join(struct pp_monoid monoid, struct total a, struct total b)
{
    return (struct total){b.closed ? b.word : pp_combine(monoid, a.word, b.word),
                          a.closed || b.closed};
}

PP_GENERIC void append(struct nodes *nodes, struct total node)
{
    if (!nodes->closed) {
        nodes->words[nodes->count++] = node.word;
        nodes->closed = node.closed;
    }
}

/* Appends the nodes before number `at` of a tree. */
PP_GENERIC void append_halves(struct nodes *nodes, const struct tree *tree, size_t at)
{
    for (; at && !nodes->closed; at &= at - 1)
        append(nodes, tree->halves[__builtin_ctzll(at)]);
}

/* Takes number `at`, after those before it. Returns the total of the largest half that it ends. */
PP_GENERIC struct total push(struct pp_monoid monoid, struct tree *tree, size_t at,
                             struct total total)
{
    size_t level = 0;
    for (; at >> level & 1; level++)
        total = join(monoid, tree->halves[level], total);
    if (level < LEVELS)
        tree->halves[level] = total;
    return total;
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

/* Operators that do not round can use a serial fold in place of the tree. */
PP_GENERIC void total_thread_tiles(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                   const struct pp_warp_tile *warp_tile,
                                   struct warp_tile_sums *sums, const char *words)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    struct total running = {tiling->totals.neutral, false};
    struct tree tree = {0};
    for (size_t thread_tile = 0; thread_tile < WARP; thread_tile++) {
        const struct cursor cursor = cursor_of(monoid, tiling, (char *)words, words, thread_tile);
        const uint32_t restarts = warp_tile->marks[thread_tile].restarts;
        struct total total = {tiling->totals.neutral, restarts != 0};
        prefetch_thread_tile(cursor.in, tiling->backward);
        total.word =
            fold_words(monoid, cursor, pp_bit_length(restarts >> 1), items, total.word, NO_OUTPUT);
        sums->own[thread_tile] = total;
        running =
            monoid.rounds ? push(monoid, &tree, thread_tile, total) : join(monoid, running, total);
    }
    sums->total = running;
}

/* Lists the nodes before each of a tile's warp tiles. `initial` is NULL but for the first tile. */
static void list_nodes(struct pp_monoid monoid, struct job *job, size_t tile,
                       struct warp_tile_sums *sums, const struct total *initial)
{
    const size_t place = tile % PP_SPAN_TILES;
    struct tree tree = {0};
    struct total total = {0};
    for (size_t i = 0; i < WARP_TILES; i++) {
        struct nodes *before = &sums[i].before;
        *before = (struct nodes){0};
        append_halves(before, &tree, i);
        if (initial)
            append(before, *initial);
        append_halves(before, &job->span, place);
        if (tile >= PP_SPAN_TILES)
            append(before, job->earlier_spans);
        total = push(monoid, &tree, i, sums[i].total);
    }
    total = push(monoid, &job->span, place, initial ? join(monoid, *initial, total) : total);
    if (place == PP_SPAN_TILES - 1)
        job->earlier_spans = join(monoid, job->earlier_spans, total);
}

PP_GENERIC uint64_t apply_nodes(struct pp_monoid monoid, const struct nodes *nodes, uint64_t word)
{
    for (size_t i = 0; i < nodes->count; i++)
        word = pp_combine(monoid, nodes->words[i], word);
    return word;
}

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

/* The same for a whole thread tile of a sum, which stays in registers meanwhile. */
PP_GENERIC void add_nodes(size_t bytes, const struct nodes *nodes, char *out, const char *in)
{
    floats sums[PP_SEGMENTED_THREAD_BYTES / sizeof(floats)];
#pragma GCC unroll 8
    for (size_t i = 0; i < PP_LENGTH(sums); i++)
        memcpy(&sums[i], in + i * sizeof *sums, sizeof *sums);
    for (size_t node = 0; node < nodes->count; node++) {
        const uint64_t word = nodes->words[node];
#pragma GCC unroll 8
        for (size_t i = 0; i < PP_LENGTH(sums); i++)
            sums[i] = bytes == 8 ? (floats)(pp_double_of(word) + (doubles)sums[i])
                                 : pp_float_of((uint32_t)word) + sums[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < PP_LENGTH(sums); i++)
        memcpy(out + i * sizeof *sums, &sums[i], sizeof *sums);
}

/* Applies the nodes to a thread tile's first `count` outputs in scan order. A constant count
 * vectorises, so a copy of them all takes the nodes. */
PP_GENERIC void finish_outputs(struct pp_monoid monoid, char *outputs, size_t count, bool backward,
                               const struct nodes *nodes)
{
    const size_t bytes = monoid.bytes, items = PP_SEGMENTED_THREAD_BYTES / bytes;
    const size_t first = backward ? items - count : 0;
    _Alignas(PP_LINE_BYTES) char copy[PP_SEGMENTED_THREAD_BYTES];
    char *finished = count == items ? outputs : copy;
    if (monoid.op == PP_OP_SUM) {
        add_nodes(bytes, nodes, finished, outputs);
    } else {
        memmove(finished, outputs, sizeof copy);
        for (size_t node = 0; node < nodes->count; node++) {
            const uint64_t word = nodes->words[node];
            for (size_t i = 0; i < items; i++)
                pp_store(finished, i, bytes, pp_combine(monoid, word, pp_load(finished, i, bytes)));
        }
    }
    if (finished == copy)
        memcpy(outputs + first * bytes, copy + first * bytes, count * bytes);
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

/* Folds a thread tile onto `running`, afresh at its `restarts`, and writes the outputs. */
PP_GENERIC uint64_t scan_thread_tile(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                     struct cursor cursor, uint32_t restarts, uint64_t running)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    uint64_t ends = restarts | (uint64_t)1 << items;
    prefetch_thread_tile(cursor.out, tiling->backward);
    for (size_t begin = 0;; ends &= ends - 1) {
        const size_t end = (size_t)__builtin_ctzll(ends);
        running = tiling->exclusive ? fold_words(monoid, cursor, begin, end, running, EXCLUSIVE)
                                    : fold_words(monoid, cursor, begin, end, running, INCLUSIVE);
        if (end == items)
            return running;
        const ptrdiff_t at = (ptrdiff_t)end * cursor.step;
        running = pp_load(cursor.in + at, 0, monoid.bytes);
        pp_store(cursor.out + at, 0, monoid.bytes,
                 tiling->exclusive ? tiling->totals.identity : running);
        begin = end + 1;
    }
}

/* Applies to each thread tile's outputs the nodes before it. */
PP_GENERIC void finish_thread_tiles(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                    const struct pp_warp_tile *warp_tile,
                                    const struct warp_tile_sums *sums, char *out)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    struct tree tree = {0};
    struct nodes nodes = {0};
    for (size_t thread_tile = 0; thread_tile < WARP; thread_tile++) {
        const struct pp_thread_marks marks = warp_tile->marks[thread_tile];
        const struct total own = sums->own[thread_tile];
        nodes.count = 0;
        nodes.closed = false;
        append_halves(&nodes, &tree, thread_tile);
        for (size_t i = 0; i < sums->before.count && !nodes.closed; i++)
            nodes.words[nodes.count++] = sums->before.words[i];
        push(monoid, &tree, thread_tile, own);
        finish_outputs(
            monoid, out + pp_thread_tile_in_memory(tiling, thread_tile) * PP_SEGMENTED_THREAD_BYTES,
            own.closed ? (size_t)__builtin_ctz(marks.restarts) : items, tiling->backward, &nodes);
        if (marks.last)
            write_total(tiling, own.closed ? own.word : apply_nodes(monoid, &nodes, own.word));
    }
}

/* Floats start from the neutral element, and take the nodes afterwards. Others go on serially. */
PP_GENERIC void scan_thread_tiles(struct pp_monoid monoid, const struct pp_tiling *tiling,
                                  const struct pp_warp_tile *warp_tile,
                                  const struct warp_tile_sums *sums, char *out, const char *in)
{
    uint64_t running = apply_nodes(monoid, &sums->before, tiling->totals.neutral);
    for (size_t thread_tile = 0; thread_tile < WARP; thread_tile++) {
        const struct pp_thread_marks marks = warp_tile->marks[thread_tile];
        running =
            scan_thread_tile(monoid, tiling, cursor_of(monoid, tiling, out, in, thread_tile),
                             marks.restarts, monoid.rounds ? tiling->totals.neutral : running);
        if (marks.last && !monoid.rounds)
            write_total(tiling, running);
    }
    if (monoid.rounds)
        finish_thread_tiles(monoid, tiling, warp_tile, sums, out);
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
            chunk->sums[i].total = (struct total){tiling->totals.neutral, false};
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
        const bool has_initial = tile == 0 && tiling->plan->base.carry.initial;
        const struct total initial = {has_initial ? read_initial(tiling) : 0, false};
        list_nodes(tiling->totals.monoid, job, tile, &chunk->sums[i],
                   has_initial ? &initial : NULL);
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

    struct job job = {tiling, .earlier_spans = {tiling.totals.neutral, false}};
    if (is_empty(tiling.extent)) /* only tasks run in the default floating-point mode */
        pp_parallel(1, 1, scan_nothing, &tiling);
    else
        pp_parallel(threads_for(plan, count), pp_divide_up(tiling.tiles, CHUNK_TILES), scan_chunk,
                    &job);
    if (arrays->count_out)
        *arrays->count_out = job.runs;
    return PARPRIM_OK;
}

static parprim_status run_float_rows(const struct pp_segmented_scan_plan *plan,
                                     const struct pp_segmented_arrays *arrays, void *stream)
{
    (void)stream;
    pp_host_float_scan(&plan->base, plan->in, plan->op, arrays->out, arrays->in,
                       pp_rows_of(arrays));
    return PARPRIM_OK;
}

parprim_status pp_host_plan_segmented_scan(struct pp_segmented_scan_plan *plan)
{
    if (pp_has_float_rows(plan)) {
        plan->run = run_float_rows;
        pp_host_plan_float_scan(&plan->base, pp_float_rows_of(plan));
        return PARPRIM_OK;
    }
    plan->run = run;
    pp_host_prepare(&plan->base, "segmented scan in one pass of cache-sized chunks",
                    threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
