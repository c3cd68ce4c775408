/* Segmented scans on the CPU, in chunks as in scan.c, and bracketed as doc/scan.md lays down; the
 * step numbers are from there. Items become words a strip at a time, unless they are such already.
 */
#include "lib/host/heads.h"
#include "lib/host/scan.h"
#include "lib/host/totals.h"

enum {
    RUNGS = PP_SEGMENTED_STRIP_GROUPS, /* also the tiles of a span */
    LADDER_STEPS = 5,
    STRIPS = PP_SEGMENTED_TILE_STRIPS,
    STRIP_BYTES = PP_SEGMENTED_GROUP_BYTES * RUNGS,
    MAX_STRIP_ITEMS = STRIP_BYTES / sizeof(uint32_t),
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
    const struct pp_segmented_scan_plan *plan;
    struct pp_segmented_arrays arrays;
    struct pp_totals totals;
    struct pp_extent extent;
    size_t group_items, strip_items, tiles;
    bool backward, exclusive;

    /* Guarded by the relay. */
    struct ladder span;
    struct total span_base, tile_base;
    size_t runs;
    struct pp_relay relay;
};

/* Its groups, and the bits of their restarts, are in scan order. */
struct strip {
    size_t first;
    struct pp_extent live;
    struct pp_group_marks marks[RUNGS];
    uint32_t tails[RUNGS];
    struct total ladder[RUNGS], base;
    size_t runs; /* that end within it, and later before it */
};

PP_GENERIC struct total join(struct form form, struct total a, struct total b)
{
    return (struct total){b.closed ? b.word : combine(form, a.word, b.word), a.closed || b.closed};
}

/* Takes the ladder's number `at`, after those before it, and returns what it becomes. */
PP_GENERIC struct total climb(struct form form, struct ladder *ladder, size_t at,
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
            total.word = combine(form, ladder->rungs[step][at - distance], total.word);
    }
    return (struct total){total.word, ladder->closed};
}

PP_GENERIC void prefetch_group(const char *group, bool backward)
{
    for (size_t line = 0; line < PP_SEGMENTED_GROUP_BYTES; line += PP_LINE_BYTES)
        pp_prefetch_ahead(group + line, backward);
}

static size_t group_in_memory(const struct job *job, size_t group)
{
    return job->backward ? RUNGS - 1 - group : group;
}

static uint32_t reverse_bits(uint32_t bits)
{
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

/* `number` counts strips in scan order. */
static void mark_strip(const struct job *job, struct strip *strip, size_t number)
{
    const struct pp_heads *heads = &job->arrays.heads;
    const size_t items = job->group_items;
    const size_t first =
        (job->backward ? job->tiles * STRIPS - 1 - number : number) * job->strip_items;
    const size_t end = first + job->strip_items;
    uint32_t bits[MAX_STRIP_ITEMS / 32 + 1] = {0};
    strip->first = first;
    strip->live = (struct pp_extent){pp_clamp(job->extent.begin, first, end),
                                     pp_clamp(job->extent.end, first, end)};
    strip->runs = 0;
    if (strip->live.begin < strip->live.end)
        pp_find_heads(bits, heads, job->plan->head_type, first,
                      pp_min(end + 1, job->extent.end) - first);
    for (size_t group = 0; group < RUNGS; group++) {
        const size_t place = group_in_memory(job, group) * items;
        const uint64_t own = pp_load(&bits[place / 32], 0, 8) >> place % 32;
        strip->marks[group] = pp_mark_group(heads, job->extent, first + place, (uint32_t)items, own,
                                            job->backward, job->plan->base.carry.initial);
        if (job->backward)
            strip->marks[group].restarts =
                reverse_bits(strip->marks[group].restarts) >> (32 - items);
        strip->tails[group] = job->arrays.count_out ? pp_tails_of(strip->marks[group], own) : 0;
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
static void *words_in(const struct job *job, const struct strip *strip, const void *array,
                      parprim_type type)
{
    size_t index = 0;
    const size_t count = stretch_at(&job->arrays.heads, strip->live.begin, strip->live.end, &index);
    if (count < job->strip_items || !pp_holds_words(&job->totals, type))
        return NULL;
    return (char *)array + index * job->totals.form.bytes;
}

static const char *read_strip(const struct job *job, const struct strip *strip, char *buffer)
{
    const parprim_type type = job->plan->in;
    const size_t bytes = job->totals.form.bytes;
    const char *words = words_in(job, strip, job->arrays.in, type);
    if (words)
        return words;
    if (strip->live.end - strip->live.begin < job->strip_items)
        for (size_t i = 0; i < job->strip_items; i++)
            pp_store(buffer, i, bytes, job->totals.neutral);
    for (size_t item = strip->live.begin, index = 0; item < strip->live.end;) {
        const size_t count = stretch_at(&job->arrays.heads, item, strip->live.end, &index);
        pp_read_words(&job->totals, buffer + (item - strip->first) * bytes,
                      (const char *)job->arrays.in + index * pp_types[type].bytes, type, count);
        item += count;
    }
    return buffer;
}

static void write_strip(const struct job *job, const struct strip *strip, const char *words)
{
    const parprim_type type = job->plan->out;
    for (size_t item = strip->live.begin, index = 0; item < strip->live.end;) {
        const size_t count = stretch_at(&job->arrays.heads, item, strip->live.end, &index);
        pp_write_words(&job->totals, (char *)job->arrays.out + index * pp_types[type].bytes, type,
                       words + (item - strip->first) * job->totals.form.bytes, count);
        item += count;
    }
}

static void copy_key(const struct job *job, size_t run, size_t item)
{
    const size_t bytes = job->arrays.heads.bytes;
    char *to = (char *)job->arrays.keys_out + run * bytes;
    const char *from = (const char *)job->arrays.heads.array + item * bytes;
    if (bytes > sizeof(uint64_t))
        memcpy(to, from, bytes);
    else
        pp_store(to, 0, bytes, pp_load(from, 0, bytes));
}

/* The last value of each run goes out, with the first key of the next. */
static void write_runs(const struct job *job, const struct strip *strip, char *words)
{
    const parprim_type type = job->plan->out;
    const size_t bytes = job->totals.form.bytes;
    size_t runs = 0;
    if (strip->first == 0)
        copy_key(job, 0, 0);
    for (size_t group = 0; group < RUNGS; group++)
        for (uint32_t tails = strip->tails[group]; tails; tails &= tails - 1) {
            const size_t tail = group * job->group_items + (size_t)__builtin_ctz(tails);
            pp_store(words, runs++, bytes, pp_load(words, tail, bytes));
            if (strip->first + tail + 1 < job->extent.end)
                copy_key(job, strip->runs + runs, strip->first + tail + 1);
        }
    pp_write_words(&job->totals, (char *)job->arrays.out + strip->runs * pp_types[type].bytes, type,
                   words, runs);
}

enum output { NO_OUTPUT, INCLUSIVE, EXCLUSIVE };

/* A group's words in scan order. `out` may equal `in`. */
struct walk {
    char *out;
    const char *in;
    ptrdiff_t step; /* in bytes */
};

PP_GENERIC struct walk walk_of(struct form form, const struct job *job, char *out, const char *in,
                               size_t group)
{
    const size_t first = group_in_memory(job, group) * PP_SEGMENTED_GROUP_BYTES +
                         (job->backward ? PP_SEGMENTED_GROUP_BYTES - form.bytes : 0);
    return (struct walk){out + first, in + first, (job->backward ? -1 : 1) * (ptrdiff_t)form.bytes};
}

PP_GENERIC uint64_t chain_word(struct form form, struct walk walk, size_t i, uint64_t running,
                               enum output output)
{
    const ptrdiff_t at = (ptrdiff_t)i * walk.step;
    const uint64_t next = combine(form, running, pp_load(walk.in + at, 0, form.bytes));
    if (output != NO_OUTPUT)
        pp_store(walk.out + at, 0, form.bytes, output == EXCLUSIVE ? running : next);
    return next;
}

/* Chains the words from `begin` up to `end` onto `running`. Unrolling pays for whole groups of
 * sums, given a constant step; for a part of one it only adds branches. */
PP_GENERIC uint64_t chain_words(struct form form, struct walk walk, size_t begin, size_t end,
                                uint64_t running, enum output output)
{
    const size_t items = PP_SEGMENTED_GROUP_BYTES / form.bytes;
    const bool unrolls = form.rule == ADD && end - begin == items;
    if (unrolls && walk.step > 0) {
        walk.step = (ptrdiff_t)form.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = chain_word(form, walk, i, running, output);
    } else if (unrolls) {
        walk.step = -(ptrdiff_t)form.bytes;
#pragma GCC unroll 32
        for (size_t i = 0; i < items; i++)
            running = chain_word(form, walk, i, running, output);
    } else {
        for (size_t i = begin; i < end; i++)
            running = chain_word(form, walk, i, running, output);
    }
    return running;
}

/* Steps 1 and 2. Only rounding needs the ladder. */
PP_GENERIC void total_groups(struct form form, const struct job *job, struct strip *strip,
                             const char *words)
{
    const size_t items = PP_SEGMENTED_GROUP_BYTES / form.bytes;
    struct total chain = {job->totals.neutral, false};
    struct ladder ladder;
    ladder.reach = 0;
    ladder.closed = false;
    for (size_t group = 0; group < RUNGS; group++) {
        const struct walk walk = walk_of(form, job, (char *)words, words, group);
        const uint32_t restarts = strip->marks[group].restarts;
        struct total total = {job->totals.neutral, restarts != 0};
        prefetch_group(walk.in, job->backward);
        total.word =
            chain_words(form, walk, pp_bit_length(restarts >> 1), items, total.word, NO_OUTPUT);
        chain = form.rounds ? climb(form, &ladder, group, total) : join(form, chain, total);
        strip->ladder[group] = chain;
    }
}

/* Steps 3 to 6. */
PP_GENERIC void base_strips(struct form form, struct job *job, size_t tile, struct strip *strips,
                            struct total initial)
{
    struct total chain = {job->totals.neutral, false};
    for (size_t i = 0; i < STRIPS; i++) {
        const size_t runs = strips[i].runs;
        strips[i].base = join(form, job->tile_base, join(form, initial, chain));
        strips[i].runs = job->runs;
        job->runs += runs;
        chain = join(form, chain, strips[i].ladder[RUNGS - 1]);
    }
    const struct total tiles = climb(form, &job->span, tile % RUNGS, join(form, initial, chain));
    job->tile_base = join(form, job->span_base, tiles);
    if (tile % RUNGS == RUNGS - 1)
        job->span_base = job->tile_base;
}

static void write_total(const struct job *job, uint64_t total)
{
    const struct pp_carry *carry = &job->plan->base.carry;
    if (pp_is_closed(&job->arrays.heads, job->extent, !job->backward))
        total = job->totals.nothing;
    if (carry->total_out)
        pp_write_words(&job->totals, carry->total_out, pp_accumulator_of(job->plan->out), &total,
                       1);
}

/* Steps 7 and 8. */
PP_GENERIC void run_groups(struct form form, const struct job *job, const struct strip *strip,
                           char *out, const char *in)
{
    const size_t items = PP_SEGMENTED_GROUP_BYTES / form.bytes;
    for (size_t group = 0; group < RUNGS; group++) {
        const struct walk walk = walk_of(form, job, out, in, group);
        uint64_t ends = strip->marks[group].restarts | (uint64_t)1 << items;
        uint64_t running =
            (group ? join(form, strip->base, strip->ladder[group - 1]) : strip->base).word;
        prefetch_group(walk.out, job->backward);
        for (size_t begin = 0;; ends &= ends - 1) {
            const size_t end = (size_t)__builtin_ctzll(ends);
            running = job->exclusive ? chain_words(form, walk, begin, end, running, EXCLUSIVE)
                                     : chain_words(form, walk, begin, end, running, INCLUSIVE);
            if (end == items)
                break;
            const ptrdiff_t at = (ptrdiff_t)end * walk.step;
            running = pp_load(walk.in + at, 0, form.bytes);
            pp_store(walk.out + at, 0, form.bytes, job->exclusive ? job->totals.nothing : running);
            begin = end + 1;
        }
        if (strip->marks[group].last)
            write_total(job, running);
    }
}

/* MIN and MAX of 16-bit floats round it to that type, as a plain scan must. */
static uint64_t read_initial(const struct job *job)
{
    const struct pp_segmented_scan_plan *plan = job->plan;
    uint64_t word = 0;
    uint64_t item = 0;
    pp_read_words(&job->totals, &word, plan->base.carry.initial, pp_accumulator_of(plan->out), 1);
    if (!job->totals.form.rounds) {
        pp_write_words(&job->totals, &item, plan->out, &word, 1);
        pp_read_words(&job->totals, &word, &item, plan->out, 1);
    }
    return word;
}

static void finish_strip(const struct job *job, const struct strip *strip, char *buffer)
{
    const char *in = read_strip(job, strip, buffer);
    char *out =
        job->arrays.count_out ? NULL : words_in(job, strip, job->arrays.out, job->plan->out);
    WITH_FORM(job->totals.form, run_groups, job, strip, out ? out : buffer, in);
    if (job->arrays.count_out)
        write_runs(job, strip, buffer);
    else if (!out)
        write_strip(job, strip, buffer);
}

static bool is_empty(struct pp_extent extent)
{
    return extent.begin == extent.end;
}

static void scan_chunk(void *argument, size_t chunk, size_t lane)
{
    (void)lane;
    struct job *job = argument;
    const size_t first_tile = chunk * CHUNK_TILES;
    const size_t count = pp_min(CHUNK_TILES, job->tiles - first_tile) * STRIPS;
    struct strip strips[CHUNK_TILES * STRIPS];
    _Alignas(PP_LINE_BYTES) char buffer[STRIP_BYTES];

    for (size_t i = 0; i < count; i++) {
        mark_strip(job, &strips[i], first_tile * STRIPS + i);
        if (is_empty(strips[i].live))
            strips[i].ladder[RUNGS - 1] = (struct total){job->totals.neutral, false};
        else
            WITH_FORM(job->totals.form, total_groups, job, &strips[i],
                      read_strip(job, &strips[i], buffer));
    }

    pp_relay_await(&job->relay, chunk);
    for (size_t i = 0; i < count; i += STRIPS) {
        const bool has_initial = first_tile + i == 0 && job->plan->base.carry.initial;
        const struct total initial = {has_initial ? read_initial(job) : job->totals.neutral, false};
        base_strips(job->totals.form, job, first_tile + i / STRIPS, &strips[i], initial);
    }
    pp_relay_pass(&job->relay);

    for (size_t i = 0; i < count; i++)
        if (!is_empty(strips[i].live))
            finish_strip(job, &strips[i], buffer);
}

static void scan_nothing(void *argument, size_t task, size_t lane)
{
    (void)task;
    (void)lane;
    const struct job *job = argument;
    write_total(job, job->plan->base.carry.initial ? read_initial(job) : job->totals.nothing);
}

static size_t threads_for(const struct pp_segmented_scan_plan *plan, size_t count)
{
    const size_t bytes = count * pp_max(pp_types[plan->out].bytes, sizeof(uint32_t));
    return pp_host_threads(plan->base.context, bytes, PP_THREAD_BYTES);
}

static parprim_status run(const struct pp_segmented_scan_plan *plan,
                          const struct pp_segmented_arrays *arrays, void *stream)
{
    (void)stream;
    const size_t count = pp_host_count(&plan->base, arrays->count);
    struct job job = {
        .plan = plan,
        .arrays = *arrays,
        .totals = pp_totals_of(plan->out, plan->op, plan->base.flags),
        .extent = pp_extent_of(&arrays->heads, count),
        .backward = plan->base.flags & PARPRIM_BACKWARD,
        .exclusive = plan->base.flags & PARPRIM_EXCLUSIVE,
    };
    job.group_items = PP_SEGMENTED_GROUP_BYTES / job.totals.form.bytes;
    job.strip_items = job.group_items * RUNGS;
    job.tiles = pp_divide_up(count, job.strip_items * STRIPS);
    job.span_base.word = job.tile_base.word = job.totals.neutral;
    if (is_empty(job.extent)) /* only tasks run in the default floating-point mode */
        pp_parallel(1, 1, scan_nothing, &job);
    else
        pp_parallel(threads_for(plan, count), pp_divide_up(job.tiles, CHUNK_TILES), scan_chunk,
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
