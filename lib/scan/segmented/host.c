/* Segmented scans on the CPU, in chunks as in scan.c, and bracketed as doc/scan.md lays down; the
 * step numbers are from there. */
#include "lib/scan/host.h"
#include "lib/host/contents.h"
#include "lib/scan/segmented/host_warp_tiles.h"

enum {
    RUNGS = PP_SEGMENTED_LANES, /* also the tiles of a span */
    LADDER_STEPS = 5,
    STRIPS = PP_SEGMENTED_TILE_WARPS,
    CHUNK_TILES = PP_CHUNK_BYTES / PP_SEGMENTED_TILE_BYTES
};

/* A total is closed if the scan restarts within what it covers. */
struct total {
    uint64_t word;
    bool closed;
};

struct ladder {
    uint64_t rungs[LADDER_STEPS][RUNGS]; /* before each step */
    size_t reach; /* from the last number back to a closed one, or the first */
    bool closed;
};

struct job {
    struct pp_course course;

    /* Guarded by the relay. */
    struct ladder span;
    struct total span_base, tile_base;
    size_t runs;
    struct pp_relay relay;
};

struct strip_sums {
    struct total ladder[RUNGS], base;
};

PP_GENERIC struct total join(struct pp_monoid monoid, struct total a, struct total b)
{
    return (struct total){b.closed ? b.word : pp_combine(monoid, a.word, b.word),
                          a.closed || b.closed};
}

/* Takes the ladder's number `at`, after those before it, and returns what it becomes. */
PP_GENERIC struct total climb(struct pp_monoid monoid, struct ladder *ladder, size_t at,
                              struct total total)
{
    const size_t reach = at == 0 || total.closed ? 0 : ladder->reach + 1;
    ladder->reach = reach;
    ladder->closed = total.closed || (at > 0 && ladder->closed);
#pragma GCC unroll 5
    for (size_t step = 0; step < LADDER_STEPS; step++) {
        const size_t distance = (size_t)1 << step;
        ladder->rungs[step][at] = total.word;
        if (distance <= reach)
            total.word = pp_combine(monoid, ladder->rungs[step][at - distance], total.word);
    }
    return (struct total){total.word, ladder->closed};
}

PP_GENERIC void prefetch_group(const char *group, bool backward)
{
    for (size_t line = 0; line < PP_SEGMENTED_THREAD_BYTES; line += PP_LINE_BYTES)
        pp_prefetch_ahead(group + line, backward);
}

enum output { NO_OUTPUT, INCLUSIVE, EXCLUSIVE };

/* A group's words in scan order. `out` may equal `in`. */
struct walk {
    char *out;
    const char *in;
    ptrdiff_t step; /* in bytes */
};

PP_GENERIC struct walk walk_of(struct pp_monoid monoid, const struct pp_course *course, char *out,
                               const char *in, size_t group)
{
    const size_t first = pp_group_in_memory(course, group) * PP_SEGMENTED_THREAD_BYTES +
                         (course->backward ? PP_SEGMENTED_THREAD_BYTES - monoid.bytes : 0);
    return (struct walk){out + first, in + first,
                         (course->backward ? -1 : 1) * (ptrdiff_t)monoid.bytes};
}

PP_GENERIC uint64_t chain_word(struct pp_monoid monoid, struct walk walk, size_t i,
                               uint64_t running, enum output output)
{
    const ptrdiff_t at = (ptrdiff_t)i * walk.step;
    const uint64_t next = pp_combine(monoid, running, pp_load(walk.in + at, 0, monoid.bytes));
    if (output != NO_OUTPUT)
        pp_store(walk.out + at, 0, monoid.bytes, output == EXCLUSIVE ? running : next);
    return next;
}

/* Chains the words from `begin` up to `end` onto `running`. Unrolling pays for whole groups of
 * sums, given a constant step; for a part of one it only adds branches. */
PP_GENERIC uint64_t chain_words(struct pp_monoid monoid, struct walk walk, size_t begin, size_t end,
                                uint64_t running, enum output output)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    const bool unrolls = monoid.op == PP_OP_SUM && end - begin == items;
    if (unrolls && walk.step > 0) {
        walk.step = (ptrdiff_t)monoid.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = chain_word(monoid, walk, i, running, output);
    } else if (unrolls) {
        walk.step = -(ptrdiff_t)monoid.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = chain_word(monoid, walk, i, running, output);
    } else {
        for (size_t i = begin; i < end; i++)
            running = chain_word(monoid, walk, i, running, output);
    }
    return running;
}

/* Steps 1 and 2. Only rounding needs the ladder. */
PP_GENERIC void total_groups(struct pp_monoid monoid, const struct pp_course *course,
                             const struct pp_strip *strip, struct strip_sums *sums,
                             const char *words)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    struct total chain = {course->totals.neutral, false};
    struct ladder ladder;
    ladder.reach = 0;
    ladder.closed = false;
    for (size_t group = 0; group < RUNGS; group++) {
        const struct walk walk = walk_of(monoid, course, (char *)words, words, group);
        const uint32_t restarts = strip->marks[group].restarts;
        struct total total = {course->totals.neutral, restarts != 0};
        prefetch_group(walk.in, course->backward);
        total.word =
            chain_words(monoid, walk, pp_bit_length(restarts >> 1), items, total.word, NO_OUTPUT);
        chain = monoid.rounds ? climb(monoid, &ladder, group, total) : join(monoid, chain, total);
        sums->ladder[group] = chain;
    }
}

/* Steps 3 to 6, for a tile's strips. */
PP_GENERIC void base_strips(struct pp_monoid monoid, struct job *job, size_t tile,
                            struct strip_sums *sums, struct total initial)
{
    struct total chain = {job->course.totals.neutral, false};
    for (size_t i = 0; i < STRIPS; i++) {
        sums[i].base = join(monoid, job->tile_base, join(monoid, initial, chain));
        chain = join(monoid, chain, sums[i].ladder[RUNGS - 1]);
    }
    const struct total tiles =
        climb(monoid, &job->span, tile % RUNGS, join(monoid, initial, chain));
    job->tile_base = join(monoid, job->span_base, tiles);
    if (tile % RUNGS == RUNGS - 1)
        job->span_base = job->tile_base;
}

static void write_total(const struct pp_course *course, uint64_t total)
{
    const struct pp_carry *carry = &course->plan->base.carry;
    if (pp_is_closed(&course->arrays.heads, course->extent, !course->backward))
        total = course->totals.identity;
    if (carry->total_out)
        pp_write_words(&course->totals, carry->total_out, pp_accumulator_of(course->plan->out),
                       &total, 1);
}

/* Steps 7 and 8. */
PP_GENERIC void run_groups(struct pp_monoid monoid, const struct pp_course *course,
                           const struct pp_strip *strip, const struct strip_sums *sums, char *out,
                           const char *in)
{
    const size_t items = PP_SEGMENTED_THREAD_BYTES / monoid.bytes;
    for (size_t group = 0; group < RUNGS; group++) {
        const struct walk walk = walk_of(monoid, course, out, in, group);
        uint64_t ends = strip->marks[group].restarts | (uint64_t)1 << items;
        uint64_t running =
            (group ? join(monoid, sums->base, sums->ladder[group - 1]) : sums->base).word;
        prefetch_group(walk.out, course->backward);
        for (size_t begin = 0;; ends &= ends - 1) {
            const size_t end = (size_t)__builtin_ctzll(ends);
            running = course->exclusive ? chain_words(monoid, walk, begin, end, running, EXCLUSIVE)
                                        : chain_words(monoid, walk, begin, end, running, INCLUSIVE);
            if (end == items)
                break;
            const ptrdiff_t at = (ptrdiff_t)end * walk.step;
            running = pp_load(walk.in + at, 0, monoid.bytes);
            pp_store(walk.out + at, 0, monoid.bytes,
                     course->exclusive ? course->totals.identity : running);
            begin = end + 1;
        }
        if (strip->marks[group].last)
            write_total(course, running);
    }
}

/* MIN and MAX of 16-bit floats round it to that type, as a plain scan must. */
static uint64_t read_initial(const struct pp_course *course)
{
    const struct pp_segmented_scan_plan *plan = course->plan;
    uint64_t word = 0;
    uint64_t item = 0;
    pp_read_words(&course->totals, &word, plan->base.carry.initial, pp_accumulator_of(plan->out),
                  1);
    if (!course->totals.monoid.rounds) {
        pp_write_words(&course->totals, &item, plan->out, &word, 1);
        pp_read_words(&course->totals, &word, &item, plan->out, 1);
    }
    return word;
}

static bool is_empty(struct pp_extent extent)
{
    return extent.begin == extent.end;
}

struct chunk {
    size_t first_tile;
    size_t length; /* in strips */
    struct pp_strip strips[CHUNK_TILES * STRIPS];
    struct strip_sums sums[CHUNK_TILES * STRIPS];
};

static void total_strips(const struct pp_course *course, struct chunk *chunk)
{
    _Alignas(PP_LINE_BYTES) char buffer[PP_SEGMENTED_STRIP_BYTES];
    for (size_t i = 0; i < chunk->length; i++) {
        struct pp_strip *strip = &chunk->strips[i];
        pp_mark_strip(course, strip, chunk->first_tile * STRIPS + i);
        if (is_empty(strip->live))
            chunk->sums[i].ladder[RUNGS - 1] = (struct total){course->totals.neutral, false};
        else
            PP_WITH_MONOID(course->totals.monoid, total_groups, course, strip, &chunk->sums[i],
                           pp_read_strip(course, strip, buffer));
    }
}

static void base_tiles(struct job *job, struct chunk *chunk)
{
    const struct pp_course *course = &job->course;
    for (size_t i = 0; i < chunk->length; i += STRIPS) {
        const size_t tile = chunk->first_tile + i / STRIPS;
        struct total initial = {course->totals.neutral, false};
        if (tile == 0 && course->plan->base.carry.initial)
            initial.word = read_initial(course);
        base_strips(course->totals.monoid, job, tile, &chunk->sums[i], initial);
    }
}

static void place_runs(struct job *job, struct chunk *chunk)
{
    for (size_t i = 0; i < chunk->length; i++) {
        const size_t runs = chunk->strips[i].runs;
        chunk->strips[i].runs = job->runs;
        job->runs += runs;
    }
}

static void finish_strip(const struct pp_course *course, const struct pp_strip *strip,
                         const struct strip_sums *sums)
{
    _Alignas(PP_LINE_BYTES) char buffer[PP_SEGMENTED_STRIP_BYTES];
    const char *in = pp_read_strip(course, strip, buffer);
    char *out = pp_place_for_outputs(course, strip, buffer);
    PP_WITH_MONOID(course->totals.monoid, run_groups, course, strip, sums, out, in);
    if (out == buffer)
        pp_write_strip(course, strip, buffer);
}

static void scan_chunk(void *argument, size_t number, size_t lane)
{
    (void)lane;
    struct job *job = argument;
    struct chunk chunk;
    chunk.first_tile = number * CHUNK_TILES;
    chunk.length = pp_min(CHUNK_TILES, job->course.tiles - chunk.first_tile) * STRIPS;
    total_strips(&job->course, &chunk);

    pp_relay_await(&job->relay, number);
    base_tiles(job, &chunk);
    place_runs(job, &chunk);
    pp_relay_pass(&job->relay);

    for (size_t i = 0; i < chunk.length; i++)
        if (!is_empty(chunk.strips[i].live))
            finish_strip(&job->course, &chunk.strips[i], &chunk.sums[i]);
}

static void scan_nothing(void *argument, size_t task, size_t lane)
{
    (void)task;
    (void)lane;
    const struct pp_course *course = argument;
    write_total(course,
                course->plan->base.carry.initial ? read_initial(course) : course->totals.identity);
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
    struct pp_course course = {
        .plan = plan,
        .arrays = *arrays,
        .totals = pp_totals_of(plan->out, plan->op, plan->base.flags),
        .extent = pp_extent_of(heads, count),
        .backward = plan->base.flags & PARPRIM_BACKWARD,
        .exclusive = plan->base.flags & PARPRIM_EXCLUSIVE,
    };
    course.group_items = PP_SEGMENTED_THREAD_BYTES / course.totals.monoid.bytes;
    course.strip_items = course.group_items * RUNGS;
    course.tiles = pp_divide_up(count, course.strip_items * STRIPS);

    const struct total neutral = {course.totals.neutral, false};
    struct job job = {course, .span_base = neutral, .tile_base = neutral};
    if (is_empty(course.extent)) /* only tasks run in the default floating-point mode */
        pp_parallel(1, 1, scan_nothing, &course);
    else
        pp_parallel(threads_for(plan, count), pp_divide_up(course.tiles, CHUNK_TILES), scan_chunk,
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
