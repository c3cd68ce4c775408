/* Sort on the CPU: a stable radix sort from the top. A run too big for the cache is split by the
 * leading digit of the range that its keys cover, and the items move between the output and a spare
 * copy. A run that fits, a leaf, is sorted from the bottom on just enough leading bits to leave few
 * ties, and the ties are then settled. All threads split a big run together; smaller runs go to one
 * thread each. */
#include "lib/host/sort.h"

#include "lib/sort.h"

#include <stdio.h>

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

/* The workspace: the lanes, then the spare keys and values. */
struct layout {
    size_t lanes;
    size_t digits; /* of the widest split; 0 if every run is a leaf */
    size_t leaf_items;
    size_t table_bytes;
    size_t lane_bytes;
    size_t spare_items;
};

struct sorter {
    const struct pp_sort_passes *passes;
    size_t key_bytes;
    size_t value_bytes;
    struct layout layout;
    char *lanes;
    struct pp_items out;
    struct pp_items spare;
    size_t shared_items; /* a longer run would hold up the rest if one thread took it */
};

/* A run to sort, and the threads that do it, which have the lanes from `lane` on. */
struct step {
    const struct sorter *sorter;
    struct pp_run run;
    size_t position; /* of the run in the output */
    size_t lane;
    size_t threads;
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

static size_t items_bytes(const struct sorter *sorter, size_t count)
{
    return line_up(count * sorter->key_bytes) + line_up(count * sorter->value_bytes);
}

static struct pp_items items_in(const struct sorter *sorter, char *memory, size_t count)
{
    return (struct pp_items){
        memory, sorter->value_bytes ? memory + line_up(count * sorter->key_bytes) : NULL};
}

static struct pp_items skip(const struct sorter *sorter, struct pp_items items, size_t count)
{
    items.keys += count * sorter->key_bytes;
    if (items.values)
        items.values += count * sorter->value_bytes;
    return items;
}

static struct layout lay_out(const struct sorter *sorter, const parprim_plan *plan)
{
    const size_t item_bytes = sorter->key_bytes + sorter->value_bytes;
    const size_t bytes = plan->max_count * item_bytes;
    struct layout layout = {.lanes = 1, .leaf_items = plan->max_count};
    size_t buffer_bytes = items_bytes(sorter, layout.leaf_items);
    if (bytes > PP_SORT_MAX_LEAF_BYTES) {
        layout.digits = (size_t)1 << split_bits(bytes);
        layout.spare_items = plan->max_count;
        layout.table_bytes = line_up((2 + MAX_DEPTH) * (layout.digits + 1) * sizeof(size_t));

        const size_t budget = PP_SORT_SPARE_BYTES + bytes / 10;
        const size_t fixed = sizeof(struct lane) + layout.table_bytes + items_bytes(sorter, 1);
        const size_t least = pp_max(PP_SORT_MIN_LEAF_BYTES, layout.digits * 2 * PP_LINE_BYTES);
        layout.lanes = pp_min(pp_host_threads(plan->context, bytes, PP_SORT_THREAD_BYTES),
                              budget / (fixed + least));
        const size_t leaf_bytes = pp_min(budget / layout.lanes - fixed, PP_SORT_MAX_LEAF_BYTES);
        layout.leaf_items = leaf_bytes / item_bytes;
        buffer_bytes = pp_max(least, items_bytes(sorter, layout.leaf_items));
    }
    layout.lane_bytes = sizeof(struct lane) + layout.table_bytes + buffer_bytes;
    return layout;
}

static struct lane *lane_at(const struct sorter *sorter, size_t index)
{
    return (void *)(sorter->lanes + index * sorter->layout.lane_bytes);
}

static void set_up_lane(const struct sorter *sorter, struct lane *lane)
{
    const struct layout *layout = &sorter->layout;
    size_t *tables = (void *)(lane + 1);
    char *buffer = (char *)tables + layout->table_bytes;
    lane->leaf = (struct pp_leaf_space){items_in(sorter, buffer, layout->leaf_items), lane->bins};
    lane->split = (struct pp_split_space){tables, tables + layout->digits, buffer};
    lane->bounds = tables + 2 * layout->digits;
}

static size_t part_begin(const struct step *step, size_t part)
{
    return pp_part_begin(step->run.count, step->threads, part);
}

static struct pp_run part_of(const struct step *step, size_t part)
{
    struct pp_run run = step->run;
    if (step->threads > 1) {
        run.items = skip(step->sorter, run.items, part_begin(step, part));
        run.count = part_begin(step, part + 1) - part_begin(step, part);
    }
    return run;
}

static struct lane *lane_of(const struct step *step, size_t part)
{
    return lane_at(step->sorter, step->lane + part);
}

static void for_each_part(struct step *step, pp_task *task)
{
    if (step->threads > 1)
        pp_parallel(step->threads, step->threads, task, step);
    else
        task(step, 0, 0);
}

static struct pp_items output_of(const struct step *step)
{
    return skip(step->sorter, step->sorter->out, step->position);
}

static void deliver_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    const struct pp_run run = part_of(step, part);
    const struct pp_items to = skip(step->sorter, output_of(step), part_begin(step, part));
    if (to.keys != run.items.keys)
        memcpy(to.keys, run.items.keys, run.count * step->sorter->key_bytes);
    if (to.values != run.items.values)
        memcpy(to.values, run.items.values, run.count * step->sorter->value_bytes);
}

static void survey_part(void *job, size_t part, size_t unused)
{
    (void)unused;
    const struct step *step = job;
    struct lane *lane = lane_of(step, part);
    lane->surveyed = part_of(step, part);
    lane->in_order = step->sorter->passes->survey(&lane->surveyed, 1);
}

/* Tightens the run's bounds, unless a sample shows that this would gain little. True if the run is
 * in order already. */
static bool survey(struct step *step)
{
    struct pp_run *run = &step->run;
    if (run->low == run->high)
        return true;
    struct pp_run sample = *run;
    sample.count = PP_SORT_SAMPLES;
    if (!step->sorter->passes->survey(&sample, run->count / PP_SORT_SAMPLES) &&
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
    const struct sorter *sorter = step->sorter;
    struct pp_run run = step->run;
    const unsigned range_bits = pp_bit_length(run.high - run.low);
    const unsigned count_bits = pp_bit_length(run.count);
    const unsigned widest = (unsigned)pp_min(count_bits - 1, PP_SORT_LEAF_BITS);
    const unsigned wanted =
        range_bits <= 2 * widest
            ? range_bits
            : (unsigned)pp_min((size_t)2 * widest, count_bits + PP_SORT_TIE_BITS);
    const unsigned passes = wanted > widest ? 2 : 1;
    const unsigned shift = range_bits - wanted;
    sorter->passes->sort_digit(&run, shift, (wanted + passes - 1) / passes, passes, output_of(step),
                               &lane_of(step, 0)->leaf);
    run.items = output_of(step);
    for (size_t end = 0; shift > 0;) {
        struct step ties = {sorter, sorter->passes->settle(&run, shift, &end), .lane = step->lane,
                            .threads = 1};
        if (ties.run.count == 0)
            break;
        ties.position = step->position + end - ties.run.count;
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
    step->sorter->passes->count(&run, step->shift, counts);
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
    step->sorter->passes->scatter(&run, step->shift, step->digits, step->target,
                                  &lane_of(step, part)->split);
}

static size_t threads_for(const struct sorter *sorter, size_t count, size_t available)
{
    const size_t bytes = count * (sorter->key_bytes + sorter->value_bytes);
    return count > sorter->shared_items ? pp_clamp(bytes / PP_SORT_THREAD_BYTES, 1, available) : 1;
}

static struct step bucket_of(const struct step *step, size_t digit, size_t lane)
{
    const size_t begin = step->bounds[digit];
    struct step bucket = {step->sorter, step->run, step->position + begin, step->lane + lane,
                          .depth = step->depth + 1};
    bucket.run.items = skip(step->sorter, step->target, begin);
    bucket.run.count = step->bounds[digit + 1] - begin;
    bucket.threads = threads_for(step->sorter, bucket.run.count, step->threads);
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
    const struct sorter *sorter = step->sorter;
    const struct pp_run *run = &step->run;
    const unsigned range_bits = pp_bit_length(run->high - run->low);
    const unsigned bits = split_bits(run->count * (sorter->key_bytes + sorter->value_bytes));
    const struct pp_items out = output_of(step);
    const bool in_output =
        run->items.keys == out.keys || (out.values && run->items.values == out.values);
    step->shift = range_bits > bits ? range_bits - bits : 0;
    step->digits = (size_t)((run->high - run->low) >> step->shift) + 1;
    step->target = in_output ? skip(sorter, sorter->spare, step->position) : out;
    step->bounds = lane_of(step, 0)->bounds + step->depth * (sorter->layout.digits + 1);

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
    if (step->run.count <= PP_SORT_INSERTION_ITEMS) {
        deliver_part(step, 0, 0);
        step->run.items = output_of(step);
        step->sorter->passes->insert(&step->run);
    } else if (survey(step)) {
        for_each_part(step, deliver_part);
    } else if (step->run.count <= step->sorter->layout.leaf_items) {
        sort_leaf(step);
    } else {
        split(step);
    }
}

static struct sorter sorter_for(const struct pp_sort_plan *plan)
{
    struct sorter sorter = {.passes = pp_sort_passes_for(plan->key, plan->value_bytes),
                            .key_bytes = pp_types[plan->key].bytes,
                            .value_bytes = plan->value_bytes};
    sorter.layout = lay_out(&sorter, &plan->base);
    return sorter;
}

static parprim_status run_sort(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                               size_t count, void *stream)
{
    (void)stream;
    count = pp_host_count(&plan->base, count);
    struct sorter sorter = sorter_for(plan);
    const struct layout *layout = &sorter.layout;
    char *workspace = plan->base.workspace;
    sorter.lanes = workspace + -(uintptr_t)workspace % PP_LINE_BYTES;
    sorter.spare = items_in(&sorter, (char *)lane_at(&sorter, layout->lanes), layout->spare_items);
    sorter.out = (struct pp_items){arrays->keys_out, plan->value_bytes ? arrays->values_out : NULL};
    sorter.shared_items = pp_max(layout->leaf_items, count / (4 * layout->lanes));

    const struct pp_type_info *key = &pp_types[plan->key];
    const bool descending = plan->base.flags & PARPRIM_DESCENDING;
    /* A run is written to only once it is in the output or the spare copy. */
    const struct pp_run run = {
        .items = {(char *)arrays->keys_in, plan->value_bytes ? (char *)arrays->values_in : NULL},
        .count = count,
        .high = pp_all_bits(key->bytes),
        .order = {pp_order_flip(key->bytes, key->is_signed && !key->is_float, descending),
                  key->infinity},
    };
    struct step step = {&sorter, run, .threads = threads_for(&sorter, count, layout->lanes)};
    for (size_t lane = 0; lane < step.threads; lane++)
        set_up_lane(&sorter, lane_at(&sorter, lane));
    sort_run(&step);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_sort(struct pp_sort_plan *plan)
{
    const struct sorter sorter = sorter_for(plan);
    const struct layout *layout = &sorter.layout;
    pp_pool_prepare(layout->lanes);
    plan->run = run_sort;
    plan->base.workspace_bytes = PP_LINE_BYTES + layout->lanes * layout->lane_bytes +
                                 items_bytes(&sorter, layout->spare_items);
    (void)snprintf(plan->base.description, sizeof plan->base.description,
                   "CPU radix sort from the top, up to %zu items within the cache, %zu thread%s",
                   layout->leaf_items, layout->lanes, layout->lanes == 1 ? "" : "s");
    return PARPRIM_OK;
}
