/* Divides a GPU's shared memory and the workspace among the parts of a group-by. */
#include "lib/group/cuda.h"

enum {
    THREADS = PP_GROUP_THREADS,
    VECTOR_BYTES = 16,
    CRAMPED_GROUPS = 48,
    CRAMPED_TOTAL_BYTES = 1024,
    CRAMPED_FIRST_BITS = 3,
    CRAMPED_BITS = PP_GROUP_DIGIT_BITS + 1
};

static size_t planes_of(const struct pp_group_data *data)
{
    size_t planes = 1;
    for (size_t c = 0; c < data->column_count; c++)
        planes += data->columns[c].planes;
    return planes;
}

static size_t hot_slots_for(size_t hot)
{
    return pp_max(pp_group_slots(hot) / 2 * PP_GROUP_SLOTS_PER_HOT, PP_GROUP_LEAST_HOT_SLOTS);
}

/* A row takes as many words as the widest total, which also leaves it three slots. */
static void size_one_block(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                           size_t shared_bytes)
{
    const size_t row_bytes = (pp_sum_limbs(sizeof(double)) + 1) * sizeof(uint32_t);
    const size_t spare_rows = PP_WARP_THREADS + 1;
    const size_t rows =
        pp_min(shared_bytes / row_bytes - spare_rows, (size_t)PP_GROUP_STRIP_DEPTH * THREADS);
    strategy->one_block_rows = plan->is_cramped || plan->is_direct ? 0 : rows;
    strategy->shared_bytes[PP_GROUP_IN_ONE_BLOCK] = (rows + spare_rows) * row_bytes;
}

/* The bits that give each of so many groups a bucket that it fits in. */
static uint32_t count_bits_for(const struct pp_group_buckets *buckets, size_t groups)
{
    return (uint32_t)pp_max(pp_bit_length((pp_max(groups, 1) - 1) / buckets->expected_groups),
                            PP_GROUP_DIGIT_BITS);
}

static void size_hot_keys(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                          size_t shared_bytes)
{
    const size_t word_bytes = strategy->word_bytes;
    const size_t total_bytes = planes_of(&plan->data) * sizeof(uint32_t);
    const size_t count_bytes =
        plan->base.max_count > strategy->direct_rows
            ? (THREADS + ((size_t)1 << strategy->buckets.count_bits)) * sizeof(uint32_t)
            : 0;
    const size_t wanted = plan->is_cramped ? CRAMPED_GROUPS : PP_GROUP_MOST_HOT;
    for (size_t hot = pp_min(pp_group_slots(plan->max_groups) / 2, wanted);; hot /= 2) {
        const size_t slots = hot_slots_for(hot);
        const size_t survey = slots * (word_bytes + sizeof(uint32_t)) + hot * word_bytes;
        const size_t lookup = count_bytes + slots * (word_bytes + sizeof(uint16_t));
        const size_t fixed = lookup + PP_WARP_THREADS * total_bytes; /* with the spare places */
        if (pp_max(survey, fixed + hot * total_bytes) > shared_bytes)
            continue;
        const size_t room = pp_min(shared_bytes, fixed + PP_GROUP_COPIES_BYTES);
        const size_t bytes =
            pp_clamp(room, fixed + hot * total_bytes, fixed + PP_WARP_THREADS * hot * total_bytes);
        strategy->most_hot = hot;
        strategy->hot_slots = slots;
        strategy->combine_words = (bytes - lookup) / sizeof(uint32_t);
        strategy->shared_bytes[PP_GROUP_PREPARE] = survey;
        strategy->shared_bytes[PP_GROUP_COMBINE] = bytes;
        return;
    }
}

static void size_tiles(struct pp_group_strategy *strategy, size_t shared_bytes)
{
    const size_t fixed = THREADS * (strategy->word_bytes + sizeof(uint32_t));
    const size_t per_depth = 3 * strategy->word_bytes * THREADS;
    const size_t depth =
        pp_min(PP_GROUP_TILE_WORD_BYTES / strategy->word_bytes, (shared_bytes - fixed) / per_depth);
    strategy->buckets.tile_depth = (uint32_t)depth;
    strategy->shared_bytes[PP_GROUP_PARTITION] = fixed + depth * per_depth;
    strategy->shared_bytes[PP_GROUP_SPLIT] = fixed + depth * per_depth;
}

/* A bucket's table has three slots for two groups. */
static void size_buckets(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                         size_t shared_bytes)
{
    struct pp_group_buckets *buckets = &strategy->buckets;
    const size_t pair_bytes =
        3 * (strategy->word_bytes + sizeof(uint16_t)) + 2 * (strategy->word_bytes + 1);
    const size_t room =
        (shared_bytes - sizeof(uint16_t)) / pair_bytes / VECTOR_BYTES * VECTOR_BYTES;
    const size_t pairs = plan->is_cramped ? CRAMPED_GROUPS / 2 : room;
    buckets->capacity = (uint32_t)(2 * pairs);
    buckets->slots = (uint32_t)(3 * pairs);
    buckets->expected_groups = buckets->capacity * PP_GROUP_BUCKET_FILL / 100;
    buckets->least_rows = PP_GROUP_BUCKET_ROWS;
    buckets->spread_bits = plan->is_cramped ? CRAMPED_FIRST_BITS : PP_GROUP_SPREAD_BITS;
    buckets->most_first_bits = plan->is_cramped ? CRAMPED_FIRST_BITS : PP_GROUP_DIGIT_BITS;
    strategy->shared_bytes[PP_GROUP_IDENTIFY] = pairs * pair_bytes + sizeof(uint16_t);

    /* The counts may take a little over half of a block's shared memory. */
    const uint32_t fitting_bits = pp_bit_length(shared_bytes * 3 / 5 / sizeof(uint32_t)) - 1;
    const size_t most_bits = plan->is_cramped
                                 ? CRAMPED_BITS
                                 : pp_min(fitting_bits, buckets->spread_bits + PP_GROUP_DIGIT_BITS);
    buckets->count_bits = (uint32_t)pp_min(count_bits_for(buckets, plan->max_groups), most_bits);

    size_t planes = 0;
    for (size_t c = 0; c < plan->data.column_count; c++)
        planes = pp_max(planes, plan->data.columns[c].planes);
    const size_t total_bytes = planes * (buckets->capacity + PP_WARP_THREADS) * sizeof(uint32_t);
    strategy->shared_bytes[PP_GROUP_AGGREGATE] =
        plan->is_cramped ? CRAMPED_TOTAL_BYTES
                         : pp_min(total_bytes, pp_min(shared_bytes, PP_GROUP_BESIDE_L1_BYTES));
}

void pp_group_choose_sizes(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                           size_t shared_bytes)
{
    const bool is_narrow =
        plan->key_bytes <= sizeof(uint32_t) && plan->base.max_count <= UINT32_MAX;
    strategy->word_bytes = is_narrow ? sizeof(uint32_t) : sizeof(uint64_t);
    strategy->direct_rows = plan->is_cramped ? 0
                            : plan->is_direct || plan->max_groups <= PP_GROUP_DIRECT_GROUPS
                                ? SIZE_MAX
                                : PP_GROUP_DIRECT_ROWS;
    size_one_block(strategy, plan, shared_bytes);
    size_tiles(strategy, pp_min(shared_bytes, PP_GROUP_BESIDE_L1_BYTES));
    size_buckets(strategy, plan, shared_bytes);
    size_hot_keys(strategy, plan, shared_bytes);
}

struct space {
    void *workspace;
    size_t bytes;
};

static void *take(struct space *space, size_t bytes)
{
    const size_t offset = pp_add_part(&space->bytes, bytes);
    return space->workspace ? pp_part(space->workspace, offset) : NULL;
}

static void lay_out_dictionary(struct pp_group_dictionary *dictionary,
                               const struct pp_group_strategy *strategy, size_t count,
                               struct space *space)
{
    const size_t depth =
        pp_clamp(count / THREADS / PP_GROUP_ROWS_PER_SAMPLE, 1, PP_GROUP_SAMPLE_DEPTH);
    const size_t hot = pp_min(strategy->most_hot, depth * THREADS / PP_GROUP_SAMPLE_RUN);
    dictionary->sample_depth = (uint32_t)depth;
    dictionary->most_hot = (uint32_t)hot;
    dictionary->slots = (uint32_t)hot_slots_for(hot);
    dictionary->hot = take(space, sizeof *dictionary->hot);
    dictionary->words = take(space, dictionary->slots * strategy->word_bytes);
    dictionary->ids = take(space, dictionary->slots * sizeof *dictionary->ids);
    dictionary->rows = take(space, hot * sizeof *dictionary->rows);
}

static void lay_out_records(struct pp_group_buckets *buckets, const struct pp_group_plan *plan,
                            size_t count, struct space *space)
{
    const struct pp_group_strategy *strategy = plan->base.strategy;
    buckets->groups = take(space, sizeof *buckets->groups << buckets->count_bits);
    for (size_t level = 0; level < 2; level++) {
        struct pp_group_records *records = &buckets->records[level];
        records->heads = take(space, 2 * count * strategy->word_bytes);
        if (level == 0 || pp_group_may_split(buckets))
            for (size_t c = 0; c < plan->value_columns; c++)
                records->values[c] =
                    take(space, count * pp_max(plan->data.columns[c].in_type.bytes, 4));
    }
}

size_t pp_group_lay_out(struct pp_group_arguments *arguments, const struct pp_group_plan *plan,
                        size_t count, void *workspace)
{
    const struct pp_group_strategy *strategy = plan->base.strategy;
    const bool is_direct = count <= strategy->direct_rows;
    const size_t sectors = pp_divide_up(count, PP_GROUP_SECTOR_ROWS);
    const size_t bit_bytes = sectors * PP_GROUP_SECTOR_ROWS / 8;
    struct space space = {workspace, 0};
    lay_out_dictionary(&arguments->dictionary, strategy, count, &space);

    const size_t clear_from = space.bytes;
    struct pp_group_table *table = &arguments->table;
    arguments->state = take(&space, sizeof *arguments->state);
    table->slots = is_direct ? pp_group_slots(pp_min(plan->max_groups, count)) : 0;
    table->entry_words = plan->entry_words;
    table->entries = take(&space, (table->slots + arguments->dictionary.most_hot) *
                                      table->entry_words * sizeof *table->entries);
    table->marks = take(&space, bit_bytes);
    arguments->buckets = strategy->buckets;
    struct pp_group_buckets *buckets = &arguments->buckets;
    if (!is_direct) {
        buckets->count_bits = (uint32_t)pp_min(buckets->count_bits, count_bits_for(buckets, count));
        buckets->cold = take(&space, bit_bytes);
        buckets->begins =
            take(&space, (((size_t)1 << buckets->count_bits) + 1) * sizeof *buckets->begins);
    }
    arguments->clear_bytes = space.bytes - clear_from;

    arguments->sector_numbers = take(&space, sectors * sizeof *arguments->sector_numbers);
    arguments->span_bits = pp_bit_length(pp_max(sectors / THREADS, THREADS - 1));
    arguments->planes = (uint32_t)planes_of(&arguments->data);
    if (!is_direct)
        lay_out_records(&arguments->buckets, plan, count, &space);
    return space.bytes;
}
