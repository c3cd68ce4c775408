/* Reductions on the CPU, bracketed as on the GPU (doc/reduce.md). An array or row takes two
 * levels: the totals of its tiles, and then their total. Segments are range queries on a 16-ary
 * reduction tree.
 *
 * Items become words of 4 or 8 bytes, through a buffer if they are not such already, so the loops
 * are compiled only for those. */
#include "lib/reduce/reduce.h"

#include "lib/host/host.h"
#include "lib/host/totals.h"
#include "lib/items/offsets.h"

enum { SEGMENT_COST = 64 }; /* the work of a segment or row, in bytes of streaming */

enum {
    FAN_IN = PP_REDUCE_FAN,
    BUFFER_WORDS = 256, /* divides every row */
    COLUMN_BYTES = 2 * PP_REDUCE_ROW_BYTES
};

/* Items of a type, or words as they are in the workspace. */
struct source {
    const char *items;
    size_t count;
    parprim_type type;
    bool holds_words;
};

struct job {
    const struct pp_reduce_plan *plan;
    const struct pp_reduce_arrays *arrays;
    struct pp_totals words;
    struct source in;
    void *totals; /* of the tiles of `in`, or the tree level above it */
    size_t tasks;
    size_t tiles; /* of a row */
};

/* The words of up to BUFFER_WORDS items from `first` on, in `buffer` or where they are. */
static const void *words_of(const struct job *job, uint64_t *buffer, const struct source *source,
                            size_t first, size_t count)
{
    if (source->holds_words)
        return source->items + first * job->words.monoid.bytes;
    const char *items = source->items + first * pp_types[source->type].bytes;
    pp_read_words(&job->words, buffer, items, source->type, count);
    return buffer;
}

static struct source source_of_items(const struct job *job, const void *items, parprim_type type,
                                     size_t count)
{
    return (struct source){items, count, type, pp_holds_words(&job->words, type)};
}

static struct source source_of_words(const void *words, size_t count)
{
    return (struct source){words, count, .holds_words = true};
}

static void store_total(const struct job *job, size_t at, uint64_t total)
{
    const parprim_type type = job->plan->out;
    pp_write_words(&job->words, (char *)job->arrays->out + at * pp_types[type].bytes, type, &total,
                   1);
}

/* Goes by cache lines, since a loop of constant length vectorises at -O2. */
PP_GENERIC void combine_rows_as(struct pp_monoid monoid, char *restrict row,
                                const char *restrict other, size_t count)
{
    const size_t bytes = monoid.bytes;
    const size_t lanes = PP_LINE_BYTES / bytes;
    for (; count >= lanes; count -= lanes, row += PP_LINE_BYTES, other += PP_LINE_BYTES)
        for (size_t i = 0; i < lanes; i++)
            pp_store(row, i, bytes,
                     pp_combine(monoid, pp_load(row, i, bytes), pp_load(other, i, bytes)));
    for (size_t i = 0; i < count; i++)
        pp_store(row, i, bytes,
                 pp_combine(monoid, pp_load(row, i, bytes), pp_load(other, i, bytes)));
}

static void combine_rows(const struct job *job, void *restrict row, const void *restrict other,
                         size_t count)
{
    PP_WITH_MONOID(job->words.monoid, combine_rows_as, row, other, count);
}

PP_GENERIC uint64_t fold_as(struct pp_monoid monoid, uint64_t total, const void *words,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        total = pp_combine(monoid, total, pp_load(words, i, monoid.bytes));
    return total;
}

static uint64_t fold(const struct job *job, uint64_t total, const struct source *source,
                     size_t begin, size_t end)
{
    uint64_t buffer[2 * FAN_IN];
    const void *words = words_of(job, buffer, source, begin, end - begin);
    return PP_WITH_MONOID(job->words.monoid, fold_as, total, words, end - begin);
}

PP_GENERIC uint64_t add_halves(struct pp_monoid monoid, char *columns, size_t width)
{
    for (size_t half = width / 2; half > 0; half /= 2)
        combine_rows_as(monoid, columns, columns + half * monoid.bytes, half);
    return pp_load(columns, 0, monoid.bytes);
}

/* Columns that a short row leaves empty would change nothing, and are left out. */
static uint64_t total_of_tile(const struct job *job, const struct source *source, size_t begin,
                              size_t end)
{
    const size_t bytes = job->words.monoid.bytes;
    const size_t item_bytes = source->holds_words ? bytes : pp_types[source->type].bytes;
    if (!job->words.monoid.rounds && end - begin <= 2 * FAN_IN)
        return fold(job, job->words.neutral, source, begin, end);
    const size_t most = job->words.monoid.rounds ? PP_REDUCE_ROW_BYTES / item_bytes : BUFFER_WORDS;
    const size_t width = pp_min(most, (size_t)1 << pp_bit_length(pp_max(end - begin, 1) - 1));
    _Alignas(PP_LINE_BYTES) char columns[COLUMN_BYTES];
    uint64_t buffer[BUFFER_WORDS];
    const uint64_t neutrals = bytes == 8 ? job->words.neutral : job->words.neutral * 0x100000001;
    char *line = columns;
    do
        for (size_t i = 0; i < PP_LINE_BYTES / sizeof neutrals; i++)
            pp_store(line, i, sizeof neutrals, neutrals);
    while ((line += PP_LINE_BYTES) < columns + width * bytes);
    for (size_t first = begin; first < end; first += BUFFER_WORDS) {
        const size_t count = pp_min(end - first, BUFFER_WORDS);
        combine_rows(job, columns + ((first - begin) & (width - 1)) * bytes,
                     words_of(job, buffer, source, first, count), count);
    }
    return PP_WITH_MONOID(job->words.monoid, add_halves, columns, width);
}

static void store_tile_total(void *argument, size_t tile, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t items = pp_reduce_tile_items(job->plan);
    const size_t row_start = tile / job->tiles * job->arrays->pitch;
    const size_t begin = tile % job->tiles * items, end = pp_min(begin + items, job->in.count);
    pp_store(job->totals, tile, job->words.monoid.bytes,
             total_of_tile(job, &job->in, row_start + begin, row_start + end));
}

static void finish_total(const struct job *job, size_t row)
{
    const struct pp_reduce_plan *plan = job->plan;
    const struct source tile_totals = source_of_words(job->totals, job->tiles);
    const struct source *source = job->tiles > 1 ? &tile_totals : &job->in;
    const size_t begin = row * (job->tiles > 1 ? job->tiles : job->arrays->pitch);
    uint64_t total = job->in.count ? total_of_tile(job, source, begin, begin + source->count)
                                   : job->words.neutral;
    if (plan->base.carry.initial) {
        const struct source initial =
            source_of_items(job, plan->base.carry.initial, pp_accumulator_of(plan->out), 1);
        total = fold(job, total, &initial, 0, 1);
    } else if (job->in.count == 0) {
        total = job->words.identity;
    }
    store_total(job, row, total);
}

/* Counts from `begin`, which is below `end`. */
static size_t first_greatest(const struct job *job, const struct source *source, size_t begin,
                             size_t end)
{
    const uint64_t greatest = total_of_tile(job, source, begin, end);
    uint64_t buffer[BUFFER_WORDS];
    for (size_t first = begin; first < end; first += BUFFER_WORDS) {
        const size_t count = pp_min(end - first, BUFFER_WORDS);
        const void *words = words_of(job, buffer, source, first, count);
        for (size_t i = 0; i < count; i++)
            if (pp_load(words, i, job->words.monoid.bytes) == greatest)
                return first + i - begin;
    }
    return 0;
}

static size_t index_of_extreme(const struct job *job, size_t row)
{
    const size_t items = pp_reduce_tile_items(job->plan), row_start = row * job->arrays->pitch;
    const struct source totals = source_of_words(job->totals, job->tiles);
    const size_t tile =
        job->tiles > 1 ? first_greatest(job, &totals, row * job->tiles, (row + 1) * job->tiles) : 0;
    const size_t begin = tile * items, end = pp_min(begin + items, job->in.count);
    return begin + first_greatest(job, &job->in, row_start + begin, row_start + end);
}

static void finish_to_index(const struct job *job, size_t row)
{
    const struct pp_reduce_arrays *arrays = job->arrays;
    const size_t bytes = pp_types[job->plan->in].bytes;
    const uint64_t index = job->in.count ? index_of_extreme(job, row) : UINT64_MAX;
    if (arrays->out && job->in.count)
        pp_store(arrays->out, row, bytes, pp_load(arrays->in, row * arrays->pitch + index, bytes));
    else if (arrays->out)
        store_total(job, row, job->words.identity);
    if (arrays->index_out)
        pp_store(arrays->index_out, row, pp_index_bytes(&job->plan->base), index);
}

static void finish_rows(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->arrays->rows, job->tasks, task + 1);
    for (size_t row = pp_part_begin(job->arrays->rows, job->tasks, task); row < end; row++)
        if (job->plan->reduction == PP_REDUCE_TO_INDEX)
            finish_to_index(job, row);
        else
            finish_total(job, row);
}

static size_t threads_for(const struct pp_reduce_plan *plan, size_t count, size_t segments)
{
    const size_t bytes = count * pp_types[plan->in].bytes + segments * SEGMENT_COST;
    return pp_host_threads(plan->base.context, bytes, PP_THREAD_BYTES);
}

static void reduce_rows(struct job *job)
{
    const size_t rows = job->arrays->rows;
    const size_t threads = threads_for(job->plan, rows * job->in.count, rows - 1);
    job->tiles = pp_divide_up(job->in.count, pp_reduce_tile_items(job->plan));
    job->tasks = pp_min(rows, pp_tasks_for(threads));
    if (job->tiles > 1)
        pp_parallel(threads, rows * job->tiles, store_tile_total, job);
    pp_parallel(pp_min(threads, rows), job->tasks, finish_rows, job);
}

PP_GENERIC void total_nodes_as(struct pp_monoid monoid, char *totals, const char *words,
                               size_t nodes, uint64_t neutral)
{
    for (size_t node = 0; node < nodes; node++)
        pp_store(totals, node, monoid.bytes,
                 fold_as(monoid, neutral, words + node * FAN_IN * monoid.bytes, FAN_IN));
}

static void total_nodes(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t end = pp_part_begin(job->in.count / FAN_IN, job->tasks, task + 1);
    uint64_t buffer[BUFFER_WORDS];
    for (size_t node = pp_part_begin(job->in.count / FAN_IN, job->tasks, task); node < end;) {
        const size_t nodes = pp_min(end - node, BUFFER_WORDS / FAN_IN);
        const void *words = words_of(job, buffer, &job->in, node * FAN_IN, nodes * FAN_IN);
        char *totals = (char *)job->totals + node * job->words.monoid.bytes;
        PP_WITH_MONOID(job->words.monoid, total_nodes_as, totals, words, nodes, job->words.neutral);
        node += nodes;
    }
}

static void build_tree(struct job job)
{
    while (job.in.count >= FAN_IN) {
        const size_t threads = threads_for(job.plan, job.in.count, 0);
        job.tasks = pp_tasks_for(threads);
        pp_parallel(threads, job.tasks, total_nodes, &job);
        job.in = source_of_words(job.totals, job.in.count / FAN_IN);
        job.totals = (char *)job.totals + pp_level_bytes(job.plan, job.in.count);
    }
}

static uint64_t total_of_range(const struct job *job, size_t begin, size_t end)
{
    struct source level = job->in;
    const char *above = job->totals;
    uint64_t total = job->words.neutral;
    while (pp_divide_up(begin, FAN_IN) < end / FAN_IN) {
        total = fold(job, total, &level, begin, pp_round_up(begin, FAN_IN));
        total = fold(job, total, &level, end / FAN_IN * FAN_IN, end);
        begin = pp_divide_up(begin, FAN_IN);
        end /= FAN_IN;
        level = source_of_words(above, level.count / FAN_IN);
        above += pp_level_bytes(job->plan, level.count);
    }
    return fold(job, total, &level, begin, end);
}

static void total_segments(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_reduce_arrays *arrays = job->arrays;
    const size_t bytes = pp_index_bytes(&job->plan->base);
    const size_t last = pp_part_begin(arrays->segments, job->tasks, task + 1);
    for (size_t s = pp_part_begin(arrays->segments, job->tasks, task); s < last; s++) {
        const size_t begin = pp_index_at(arrays->offsets, bytes, s);
        const size_t end = pp_index_at(arrays->offsets, bytes, s + 1);
        if (!pp_check_segment(job->plan->base.faults, s, begin, end, arrays->count))
            return;
        store_total(job, s, begin < end ? total_of_range(job, begin, end) : job->words.identity);
    }
}

static void reduce_segments(struct job *job)
{
    const size_t threads = threads_for(job->plan, 0, job->arrays->segments);
    build_tree(*job);
    job->tasks = pp_tasks_for(threads);
    pp_parallel(threads, job->tasks, total_segments, job);
}

static parprim_status run(const struct pp_reduce_plan *plan, const struct pp_reduce_arrays *arrays,
                          void *stream)
{
    (void)stream;
    struct job job = {
        .plan = plan,
        .arrays = arrays,
        .words = pp_totals_of(plan->out, plan->op, plan->base.flags),
        .totals = plan->base.workspace,
    };
    job.in = source_of_items(&job, arrays->in, plan->in, pp_host_count(&plan->base, arrays->count));
    if (plan->reduction == PP_REDUCE_SEGMENTS)
        reduce_segments(&job);
    else
        reduce_rows(&job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_reduce(struct pp_reduce_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base,
                    plan->reduction == PP_REDUCE_SEGMENTS
                        ? "segmented reduce through a reduction tree"
                        : "reduce by totals of tiles",
                    threads_for(plan, plan->base.max_count,
                                plan->max_segments + pp_max(plan->max_rows, 1) - 1));
    return PARPRIM_OK;
}
