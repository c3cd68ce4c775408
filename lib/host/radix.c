/* A stable radix sort from the top. A run too big for the cache is split by the
 * leading digit of the range that its keys cover, and the items move between the output and a spare
 * copy. A run that fits, a leaf, is sorted from the bottom on just enough leading bits to leave few
 * ties, and the ties are then settled. All threads split a big run together; smaller runs go to one
 * thread each. */
#include "lib/host/radix.h"

enum { MAX_DEPTH = (64 + PP_SORT_MIN_SPLIT_BITS - 1) / PP_SORT_MIN_SPLIT_BITS };

/* The head of a thread's part of the workspace. Its tables and its buffer follow. */
struct lane {
    _Alignas(PP_LINE_BYTES) uint32_t bins[2][PP_LEAF_BINS];
    struct pp_leaf_space leaf;
    struct pp_split_space split; /* its lines are the leaf's buffer */
    size_t *bounds;              /* of the buckets of each split under way */
    struct pp_run surveyed;
    bool in_order;
};

/* A run to sort, and the threads that do it, which have the lanes from `lane` on. */
struct step {
    const struct pp_radix *radix;
    struct pp_run run;
    struct pp_items out;
    size_t spare_index;
    size_t first_position; /* only while the run is numbered */
    size_t lane;
    size_t threads;
    size_t shared_items; /* a longer bucket would hold up the rest if one thread took it */
    size_t depth;

    /* Of its split. */
    unsigned shift;
    size_t digits;
    struct pp_items target;
    size_t *bounds;
};

static size_t line_up(size_t bytes)
{
    return pp_round_up(bytes, PP_LINE_BYTES);
}

static unsigned split_bits(size_t bytes)
{
    return (unsigned)pp_clamp(pp_bit_length((bytes - 1) / PP_SORT_BUCKET_BYTES),
                              PP_SORT_MIN_SPLIT_BITS, PP_SORT_MAX_SPLIT_BITS);
}

static size_t items_bytes(const struct pp_radix *radix, size_t count)
{
    return line_up(count * radix->key_bytes) + line_up(count * radix->value_bytes);
}

static struct pp_items items_in(const struct pp_radix *radix, char *memory, size_t count)
{
    return (struct pp_items){memory, radix->value_bytes ? memory + line_up(count * radix->key_bytes)
                                                        : NULL};
}

/* Runs that fit the cache need only a buffer each. */
static void lay_out_leaves(struct pp_radix *radix, const struct pp_sort_spec *spec, size_t threads)
{
    radix->lanes = pp_clamp(spec->max_runs, 1, threads);
    radix->leaf_items = spec->max_length;
    radix->lane_bytes = sizeof(struct lane) + items_bytes(radix, radix->leaf_items);
}

static void lay_out_splits(struct pp_radix *radix, const struct pp_sort_spec *spec, size_t threads)
{
    const size_t item_bytes = radix->key_bytes + radix->value_bytes;
    const size_t rows = spec->form == PP_ROWS ? pp_max(spec->max_runs, 1) : 1;
    radix->digits = (size_t)1 << split_bits(spec->max_length * item_bytes);
    radix->table_bytes = line_up((2 + MAX_DEPTH) * (radix->digits + 1) * sizeof(size_t));

    const size_t budget = PP_SORT_SPARE_BYTES + rows * spec->max_length * item_bytes / 10;
    const size_t fixed = sizeof(struct lane) + radix->table_bytes + items_bytes(radix, 1);
    const size_t least = pp_max(PP_SORT_MIN_LEAF_BYTES, radix->digits * 2 * PP_LINE_BYTES);
    radix->lanes = pp_min(threads, budget / (fixed + least));
    radix->leaf_items = pp_min(budget / radix->lanes - fixed, PP_SORT_MAX_LEAF_BYTES) / item_bytes;
    radix->lane_bytes = sizeof(struct lane) + radix->table_bytes +
                        pp_max(least, items_bytes(radix, radix->leaf_items));
    radix->spare_items = pp_min(rows, radix->lanes) * spec->max_length;
}

struct pp_radix pp_radix_for(const struct pp_sort_spec *spec, bool descending, size_t threads,
                             enum pp_simd simd)
{
    struct pp_radix radix = {
        .passes = pp_sort_passes_for(spec->key, spec->value_bytes),
        .read_digits = pp_digit_reader_for(pp_key_form_of(spec->key, !spec->value_bytes), simd),
        .order = pp_key_order_of(spec->key, descending),
        .begin_bit = spec->begin_bit,
        .key_bytes = pp_types[spec->key].bytes,
        .value_bytes = spec->value_bytes,
    };
    pp_key_order_narrow(&radix.order, spec->begin_bit, spec->end_bit);
    if (spec->max_length * (radix.key_bytes + radix.value_bytes) <= PP_SORT_MAX_LEAF_BYTES)
        lay_out_leaves(&radix, spec, threads);
    else
        lay_out_splits(&radix, spec, threads);
    return radix;
}

size_t pp_radix_workspace_bytes(const struct pp_radix *radix)
{
    return PP_LINE_BYTES + radix->lanes * radix->lane_bytes +
           items_bytes(radix, radix->spare_items);
}

static struct lane *lane_at(const struct pp_radix *radix, size_t index)
{
    return (void *)(radix->lane_memory + index * radix->lane_bytes);
}

static void set_up_lane(const struct pp_radix *radix, struct lane *lane)
{
    size_t *tables = (void *)(lane + 1);
    char *buffer = (char *)tables + radix->table_bytes;
    lane->leaf = (struct pp_leaf_space){items_in(radix, buffer, radix->leaf_items), lane->bins};
    lane->split = (struct pp_split_space){tables, tables + radix->digits, buffer};
    lane->bounds = tables + 2 * radix->digits;
}

void pp_radix_attach(struct pp_radix *radix, void *workspace, size_t lanes)
{
    radix->lane_memory = pp_first_line(workspace);
    radix->spare = items_in(radix, (char *)lane_at(radix, radix->lanes), radix->spare_items);
    for (size_t lane = 0; lane < lanes; lane++)
        set_up_lane(radix, lane_at(radix, lane));
}

static size_t part_begin(const struct step *step, size_t part)
{
    return pp_part_begin(step->run.count, step->threads, part);
}

static struct pp_run part_of(const struct step *step, size_t part)
{
    struct pp_run run = step->run;
    if (step->threads > 1) {
        run.items = pp_radix_skip(step->radix, run.items, part_begin(step, part));
        run.count = part_begin(step, part + 1) - part_begin(step, part);
    }
    return run;
}

static struct lane *lane_of(const struct step *step, size_t part)
{
    return lane_at(step->radix, step->lane + part);
}

static void for_each_part(struct step *step, pp_task *task)
{
    if (step->threads > 1)
        pp_parallel(step->threads, step->threads, task, step);
    else
        task(step, 0, 0);
}

static void number(const struct pp_radix *radix, char *values, size_t first, size_t count)
{
    if (radix->value_bytes == 4)
        for (size_t i = 0; i < count; i++)
            pp_store(values, i, 4, first + i);
    else
        for (size_t i = 0; i < count; i++)
            pp_store(values, i, 8, first + i);
}

static void number_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const size_t begin = part_begin(step, part);
    const struct pp_run run = part_of(step, part);
    number(step->radix, run.items.values, step->first_position + begin, run.count);
}

static void deliver_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const struct pp_run run = part_of(step, part);
    const struct pp_items to = pp_radix_skip(step->radix, step->out, part_begin(step, part));
    if (to.keys != run.items.keys)
        memcpy(to.keys, run.items.keys, run.count * step->radix->key_bytes);
    if (to.values != run.items.values)
        memcpy(to.values, run.items.values, run.count * step->radix->value_bytes);
}

static void survey_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    struct lane *lane = lane_of(step, part);
    lane->surveyed = part_of(step, part);
    lane->in_order = step->radix->passes->survey(&lane->surveyed, 1);
}

/* How many of the bits that count can differ within the run. */
static unsigned range_bits_of(const struct step *step)
{
    return pp_bit_length((step->run.high - step->run.low) >> step->radix->begin_bit);
}

/* Tightens the run's bounds, unless a sample shows that this would gain little. True if the run is
 * in order already. */
static bool survey(struct step *step)
{
    struct pp_run *run = &step->run;
    if (range_bits_of(step) == 0)
        return true;
    struct pp_run sample = *run;
    sample.count = PP_SORT_SAMPLES;
    if (!step->radix->passes->survey(&sample, run->count / PP_SORT_SAMPLES) &&
        sample.high - sample.low > (run->high - run->low) / 2)
        return false;

    for_each_part(step, survey_part);
    bool in_order = true;
    run->low = UINT64_MAX;
    run->high = 0;
    for (size_t part = 0; part < step->threads; part++) {
        const struct lane *lane = lane_of(step, part);
        in_order = in_order && lane->in_order && lane->surveyed.low >= run->high;
        run->low = lane->surveyed.low < run->low ? lane->surveyed.low : run->low;
        run->high = lane->surveyed.high > run->high ? lane->surveyed.high : run->high;
    }
    return in_order;
}

/* The recursion is shallow: every level uses up several bits of the key. */
static void sort_run(struct step *step);

static void sort_leaf(const struct step *step)
{
    const struct pp_radix *radix = step->radix;
    struct pp_run run = step->run;
    const unsigned range_bits = range_bits_of(step);
    const unsigned count_bits = pp_bit_length(run.count);
    const unsigned widest = (unsigned)pp_min(count_bits - 1, PP_SORT_LEAF_BITS);
    const unsigned wanted =
        range_bits <= 2 * widest
            ? range_bits
            : (unsigned)pp_min((size_t)2 * widest, count_bits + PP_SORT_TIE_BITS);
    const unsigned passes = wanted > widest ? 2 : 1;
    const unsigned shift = radix->begin_bit + range_bits - wanted;
    radix->passes->sort_digit(&run, shift, (wanted + passes - 1) / passes, passes, step->out,
                              &lane_of(step, 0)->leaf);
    run.items = step->out;
    for (size_t end = 0; wanted < range_bits;) {
        struct step ties = {radix, radix->passes->settle(&run, shift, &end), .lane = step->lane,
                            .threads = 1};
        if (ties.run.count == 0)
            break;
        ties.out = ties.run.items;
        sort_run(&ties);
    }
}

static void count_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const struct pp_run run = part_of(step, part);
    size_t *counts = lane_of(step, part)->split.starts;
    memset(counts, 0, step->digits * sizeof *counts);
    step->radix->passes->count(&run, step->shift, counts);
}

/* Within a bucket the parts follow each other in order, which keeps the sort stable. */
static void place_buckets(const struct step *step)
{
    size_t position = 0;
    for (size_t digit = 0; digit < step->digits; digit++) {
        step->bounds[digit] = position;
        for (size_t part = 0; part < step->threads; part++) {
            size_t *start = &lane_of(step, part)->split.starts[digit];
            const size_t count = *start;
            *start = position;
            position += count;
        }
    }
    step->bounds[step->digits] = position;
}

static void scatter_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const struct pp_run run = part_of(step, part);
    step->radix->passes->scatter(&run, step->shift, step->digits, step->target,
                                 &lane_of(step, part)->split);
}

size_t pp_radix_threads(const struct pp_radix *radix, size_t count, size_t available)
{
    const size_t bytes = count * (radix->key_bytes + radix->value_bytes);
    return count > radix->leaf_items ? pp_clamp(bytes / PP_SORT_THREAD_BYTES, 1, available) : 1;
}

static struct step bucket_of(const struct step *step, size_t digit, size_t lane)
{
    const size_t begin = step->bounds[digit];
    const size_t count = step->bounds[digit + 1] - begin;
    struct step bucket = {
        .radix = step->radix,
        .run = step->run,
        .out = pp_radix_skip(step->radix, step->out, begin),
        .spare_index = step->spare_index + begin,
        .lane = step->lane + lane,
        .threads =
            count > step->shared_items ? pp_radix_threads(step->radix, count, step->threads) : 1,
        .shared_items = step->shared_items,
        .depth = step->depth + 1,
    };
    bucket.run.items = pp_radix_skip(step->radix, step->target, begin);
    bucket.run.count = count;
    pp_bound_to_digit(&bucket.run, step->shift, digit);
    return bucket;
}

static void sort_small_bucket(void *job, size_t digit, size_t lane)
{
    struct step bucket = bucket_of(job, digit, lane);
    if (bucket.threads == 1 && bucket.run.count > 0)
        sort_run(&bucket);
}

static void split(struct step *step)
{
    const struct pp_radix *radix = step->radix;
    const struct pp_run *run = &step->run;
    const unsigned range_bits = range_bits_of(step);
    const unsigned bits = split_bits(run->count * (radix->key_bytes + radix->value_bytes));
    const struct pp_items out = step->out;
    const bool in_output =
        run->items.keys == out.keys || (out.values && run->items.values == out.values);
    step->shift = radix->begin_bit + (range_bits > bits ? range_bits - bits : 0);
    step->digits = (size_t)((run->high - run->low) >> step->shift) + 1;
    step->target = in_output ? pp_radix_skip(radix, radix->spare, step->spare_index) : out;
    step->bounds = lane_of(step, 0)->bounds + step->depth * (radix->digits + 1);

    for_each_part(step, count_part);
    place_buckets(step);
    for_each_part(step, scatter_part);
    pp_parallel(step->threads, step->digits, sort_small_bucket, step);
    for (size_t digit = 0; step->threads > 1 && digit < step->digits; digit++) {
        struct step bucket = bucket_of(step, digit, 0);
        if (bucket.threads > 1)
            sort_run(&bucket);
    }
}

/* Leaves the run sorted in the output, wherever it was. */
static void sort_run(struct step *step)
{
    const struct pp_radix *radix = step->radix;
    if (step->run.count <= pp_few_items(radix->key_bytes))
        radix->passes->sort_few(&radix->order, step->run.items, step->out, step->run.count);
    else if (survey(step))
        for_each_part(step, deliver_part);
    else if (step->run.count <= radix->leaf_items)
        sort_leaf(step);
    else
        split(step);
}

void pp_radix_sort(const struct pp_radix *radix, const struct pp_radix_run *run, size_t lane,
                   size_t threads)
{
    const bool numbers = radix->value_bytes && !run->in.values;
    const struct pp_items in = {run->in.keys, numbers ? run->out.values : run->in.values};
    if (run->count <= pp_few_items(radix->key_bytes)) {
        if (numbers)
            number(radix, in.values, run->first_position, run->count);
        radix->passes->sort_few(&radix->order, in, run->out, run->count);
        return;
    }
    struct step step = {
        .radix = radix,
        .run = {in, run->count, 0, radix->order.mask, radix->order, radix->read_digits},
        .out = run->out,
        .spare_index = run->spare_index,
        .first_position = run->first_position,
        .lane = lane,
        .threads = threads,
        .shared_items = run->count / (PP_SORT_SHARES * threads),
    };
    if (numbers)
        for_each_part(&step, number_part);
    sort_run(&step);
}
