/* A stable hybrid radix sort: MSD down to the size of the cache, and LSD within it.
 *
 * A run too big for the cache is split by the leading digit of the range that its keys cover, and
 * the items move between the output and a spare copy. Keys that would need many such splits are cut
 * at splitters from a sample instead. A run that fits, a leaf, gets LSD passes on just enough
 * leading bits to leave few ties, and then the ties are sorted. All threads split a big run
 * together; smaller runs go to one thread each. */
#include "lib/sort/host_radix_sample.h"

/* A run to sort, and the threads that do it, which are numbered from `thread` on. */
struct step {
    const struct pp_radix *radix;
    struct pp_run run;
    struct pp_items out;
    size_t spare_index;
    size_t first_position; /* the first value, if the values are positions */
    size_t thread;
    size_t threads;
    size_t depth;

    /* Of its split. */
    unsigned shift;
    size_t digits;
    struct pp_items target;
    size_t *bounds;
    size_t shared_items; /* threads share a longer bucket */
};

static struct pp_items skip(const struct pp_radix *radix, struct pp_items items, size_t count)
{
    items.keys += count * radix->key_bytes;
    if (items.values)
        items.values += count * radix->value_bytes;
    return items;
}

static size_t part_begin(const struct step *step, size_t part)
{
    return pp_part_begin(step->run.count, step->threads, part);
}

static struct pp_run part_of(const struct step *step, size_t part)
{
    struct pp_run run = step->run;
    if (step->threads > 1) {
        run.items = skip(step->radix, run.items, part_begin(step, part));
        run.count = part_begin(step, part + 1) - part_begin(step, part);
    }
    return run;
}

static struct pp_radix_scratch *scratch_of(const struct step *step, size_t part)
{
    return pp_radix_scratch_at(step->radix, step->thread + part);
}

static void for_each_part(struct step *step, pp_task *task)
{
    if (step->threads > 1)
        pp_parallel(step->threads, step->threads, task, step);
    else
        task(step, 0, 0);
}

static void write_positions(const struct pp_radix *radix, char *values, size_t first, size_t count)
{
    if (radix->value_bytes == 4)
        for (size_t i = 0; i < count; i++)
            pp_store(values, i, 4, first + i);
    else
        for (size_t i = 0; i < count; i++)
            pp_store(values, i, 8, first + i);
}

static void write_positions_of_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const size_t begin = part_begin(step, part);
    const struct pp_run run = part_of(step, part);
    write_positions(step->radix, run.items.values, step->first_position + begin, run.count);
}

static void copy_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const struct pp_run run = part_of(step, part);
    const struct pp_items to = skip(step->radix, step->out, part_begin(step, part));
    if (to.keys != run.items.keys)
        memcpy(to.keys, run.items.keys, run.count * step->radix->key_bytes);
    if (to.values != run.items.values)
        memcpy(to.values, run.items.values, run.count * step->radix->value_bytes);
}

static void find_range_of_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    struct pp_radix_scratch *scratch = scratch_of(step, part);
    scratch->range = part_of(step, part);
    scratch->in_order = step->radix->passes->find_range(&scratch->range, 1);
}

/* Whether `count` evenly spaced keys are out of order, or as many neighbours in the middle are.
 * Gives the spaced keys' range. */
static bool looks_unsorted(const struct step *step, size_t count, uint64_t *range)
{
    const struct pp_run *run = &step->run;
    struct pp_run spaced = *run, neighbours = *run;
    spaced.count = neighbours.count = count;
    neighbours.items = skip(step->radix, run->items, (run->count - count) / 2);
    const bool in_order = step->radix->passes->find_range(&spaced, run->count / count);
    *range = spaced.high - spaced.low;
    return !in_order || !step->radix->passes->find_range(&neighbours, 1);
}

/* Whether such keys also span much of the run's bounds. */
static bool looks_spread(const struct step *step, size_t count)
{
    const struct pp_run *run = &step->run;
    const unsigned spare_bits = run->count <= step->radix->leaf_items ? PP_SORT_LEAF_SPARE_BITS : 1;
    uint64_t range;
    return looks_unsorted(step, count, &range) && range > (run->high - run->low) >> spare_bits;
}

/* Tightens the run's bounds, unless a sample shows that this would gain little. True if the run is
 * in order already. */
static bool tighten_range(struct step *step)
{
    struct pp_run *run = &step->run;
    if (looks_spread(step, PP_SORT_SAMPLES) ||
        (run->count >= (size_t)PP_SORT_MORE_SAMPLES * PP_SORT_SAMPLES &&
         looks_spread(step, PP_SORT_MORE_SAMPLES)))
        return false;

    for_each_part(step, find_range_of_part);
    bool in_order = true;
    run->low = UINT64_MAX;
    run->high = 0;
    for (size_t part = 0; part < step->threads; part++) {
        const struct pp_radix_scratch *scratch = scratch_of(step, part);
        in_order = in_order && scratch->in_order && scratch->range.low >= run->high;
        run->low = scratch->range.low < run->low ? scratch->range.low : run->low;
        run->high = scratch->range.high > run->high ? scratch->range.high : run->high;
    }
    return in_order;
}

/* The recursion is shallow: every level uses up several bits of the key, but for the first
 * PP_SORT_SPLITTER_DEPTH. */
static void sort_run(struct step *step);

static void sort_leaf(const struct step *step)
{
    const struct pp_radix *radix = step->radix;
    struct pp_run run = step->run;
    const struct pp_leaf_digits digits = pp_choose_leaf_digits(radix, &run);
    radix->passes->sort_digits(&run, digits, step->out, &scratch_of(step, 0)->leaf);
    run.items = step->out;
    for (size_t end = 0; digits.shift > radix->begin_bit;) {
        struct step ties = {radix, radix->passes->sort_ties(&run, digits.shift, &end),
                            .thread = step->thread, .threads = 1};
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
    size_t *counts = scratch_of(step, part)->split.starts;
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
            size_t *start = &scratch_of(step, part)->split.starts[digit];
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
                                 &scratch_of(step, part)->split);
}

size_t pp_radix_threads(const struct pp_radix *radix, size_t count, size_t available)
{
    const size_t bytes = count * (radix->key_bytes + radix->value_bytes);
    return count > radix->leaf_items ? pp_clamp(bytes / PP_SORT_THREAD_BYTES, 1, available) : 1;
}

/* The bounds of a bucket that is not empty. */
static void bound_to_bucket(struct pp_run *run, const struct step *step, size_t digit)
{
    if (!run->splitters) {
        pp_bound_to_digit(run, step->shift, digit);
        return;
    }
    run->low = run->splitters->lows[digit];
    if (digit + 1 < step->digits)
        run->high = run->splitters->lows[digit + 1] - 1;
    run->splitters = NULL;
    run->read_digits = step->radix->read_digits;
}

static size_t threads_of_bucket(const struct step *step, size_t count, size_t shared_items)
{
    return count > shared_items ? pp_radix_threads(step->radix, count, step->threads) : 1;
}

/* In items of one thread's work. Shared buckets go one after another, and the rest side by side. */
static size_t time_of_buckets(const struct step *step, size_t shared_items)
{
    size_t shared = 0, unshared = 0, longest = 0;
    for (size_t digit = 0; digit < step->digits; digit++) {
        const size_t count = step->bounds[digit + 1] - step->bounds[digit];
        const size_t threads = threads_of_bucket(step, count, shared_items);
        if (threads > 1) {
            shared += count / threads;
        } else {
            unshared += count;
            longest = pp_max(longest, count);
        }
    }
    return shared + pp_max(longest, unshared / step->threads);
}

/* A long bucket would hold up the rest if one thread took it. But one that pays for only a few
 * threads leaves the others idle while it is shared. */
static size_t choose_shared_items(const struct step *step)
{
    const size_t count = step->run.count;
    size_t best = count / (PP_SORT_SHARES * step->threads);
    size_t least_time = time_of_buckets(step, best);
    for (size_t items = 2 * best + 1; items < count / 2; items *= 2) {
        const size_t time = time_of_buckets(step, items);
        if (time < least_time) {
            least_time = time;
            best = items;
        }
    }
    return best;
}

static struct step bucket_of(const struct step *step, size_t digit, size_t thread)
{
    const size_t begin = step->bounds[digit];
    const size_t count = step->bounds[digit + 1] - begin;
    struct step bucket = {
        .radix = step->radix,
        .run = step->run,
        .out = skip(step->radix, step->out, begin),
        .spare_index = step->spare_index + begin,
        .thread = step->thread + thread,
        .threads = threads_of_bucket(step, count, step->shared_items),
        .depth = step->depth + 1,
    };
    bucket.run.items = skip(step->radix, step->target, begin);
    bucket.run.count = count;
    bound_to_bucket(&bucket.run, step, digit);
    return bucket;
}

static void sort_small_bucket(void *job, size_t digit, size_t thread)
{
    struct step bucket = bucket_of(job, digit, thread);
    if (bucket.threads == 1 && bucket.run.count > 0)
        sort_run(&bucket);
}

static void split(struct step *step)
{
    const struct pp_radix *radix = step->radix;
    struct pp_run *run = &step->run;
    struct pp_splitters splitters;
    const bool has_splitters = step->depth < PP_SORT_SPLITTER_DEPTH &&
                               pp_choose_splitters(radix, run, step->threads, &splitters);
    /* Splitters need no bounds, so only keys that may be in order are worth a pass of their own. */
    uint64_t range;
    if (!(has_splitters && looks_unsorted(step, PP_SORT_SAMPLES, &range)) && tighten_range(step)) {
        for_each_part(step, copy_part);
        return;
    }
    if (has_splitters) {
        run->splitters = &splitters;
        run->read_digits = radix->passes->search_splitters;
        step->digits = (size_t)1 << splitters.levels;
    } else {
        step->shift = pp_split_shift(radix, run->high - run->low, run->count);
        step->digits = (size_t)((run->high - run->low) >> step->shift) + 1;
    }
    const struct pp_items out = step->out;
    const bool in_output =
        run->items.keys == out.keys || (out.values && run->items.values == out.values);
    step->target = in_output ? skip(radix, radix->spare, step->spare_index) : out;
    step->bounds = scratch_of(step, 0)->bounds + step->depth * (radix->digits + 1);

    for_each_part(step, count_part);
    place_buckets(step);
    step->shared_items = step->threads > 1 ? choose_shared_items(step) : SIZE_MAX;
    for_each_part(step, scatter_part);
    pp_parallel(step->threads, step->digits, sort_small_bucket, step);
    for (size_t digit = 0; step->threads > 1 && digit < step->digits; digit++) {
        struct step bucket = bucket_of(step, digit, 0);
        if (bucket.threads > 1)
            sort_run(&bucket);
    }
    run->splitters = NULL;
}

/* Leaves the run sorted in the output, wherever it was. */
static void sort_run(struct step *step)
{
    const struct pp_radix *radix = step->radix;
    const bool may_differ = pp_range_bits(radix, step->run.high - step->run.low) > 0;
    if (step->run.count <= pp_few_items(radix->key_bytes))
        radix->passes->sort_few(&radix->order, step->run.items, step->out, step->run.count);
    else if (may_differ && step->run.count > radix->leaf_items)
        split(step);
    else if (may_differ && !tighten_range(step))
        sort_leaf(step);
    else
        for_each_part(step, copy_part);
}

void pp_radix_sort(const struct pp_radix *radix, const struct pp_radix_run *run, size_t thread,
                   size_t threads)
{
    const bool makes_positions = radix->value_bytes && !run->in.values;
    const struct pp_items in = {run->in.keys, makes_positions ? run->out.values : run->in.values};
    if (run->count <= pp_few_items(radix->key_bytes)) {
        if (makes_positions)
            write_positions(radix, in.values, run->first_position, run->count);
        radix->passes->sort_few(&radix->order, in, run->out, run->count);
        return;
    }
    struct step step = {
        .radix = radix,
        .run = {in, run->count, 0, radix->order.mask, radix->order, radix->read_digits, NULL},
        .out = run->out,
        .spare_index = run->spare_index,
        .first_position = run->first_position,
        .thread = thread,
        .threads = threads,
    };
    if (makes_positions)
        for_each_part(&step, write_positions_of_part);
    sort_run(&step);
}
