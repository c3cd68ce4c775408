/* Divides a GPU's shared memory and the workspace among the parts of a group-by. */
#include "lib/group/cuda.h"

enum {
    THREADS = PP_GROUP_THREADS,
    DIGIT_COUNT_BYTES = 2 * THREADS * sizeof(uint32_t),
    CRAMPED_GROUPS = 48,
    CRAMPED_TOTAL_BYTES = 1024,
    CRAMPED_FIRST_BITS = 3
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

static void size_hot_keys(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                          size_t shared_bytes)
{
    const size_t word_bytes = strategy->word_bytes;
    const size_t total_bytes = planes_of(&plan->data) * sizeof(uint32_t);
    const size_t wanted = plan->is_cramped ? CRAMPED_GROUPS : PP_GROUP_MOST_HOT;
    for (size_t hot = pp_min(pp_group_slots(plan->max_groups) / 2, wanted);; hot /= 2) {
        const size_t slots = hot_slots_for(hot);
        const size_t survey = slots * (word_bytes + sizeof(uint32_t)) + hot * word_bytes;
        const size_t lookup = DIGIT_COUNT_BYTES + slots * (word_bytes + sizeof(uint16_t));
        const size_t fixed = lookup + PP_WARP_THREADS * total_bytes; /* with the spare places */
        if (pp_max(survey, fixed + hot * total_bytes) > shared_bytes)
            continue;
        const size_t room = pp_min(shared_bytes, PP_GROUP_COMBINE_BYTES);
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

static void size_tiles(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                       size_t shared_bytes)
{
    size_t widest = strategy->word_bytes;
    for (size_t c = 0; c < plan->value_columns; c++)
        widest = pp_max(widest, plan->data.columns[c].in_type.bytes);
    const size_t fixed = THREADS * (strategy->word_bytes + sizeof(uint32_t));
    const size_t per_depth = THREADS * (sizeof(uint32_t) + widest);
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
    const size_t pairs = plan->is_cramped ? CRAMPED_GROUPS / 2 : shared_bytes / pair_bytes;
    buckets->capacity = (uint32_t)(2 * pairs);
    buckets->slots = (uint32_t)(3 * pairs);
    buckets->expected_groups = buckets->capacity * PP_GROUP_BUCKET_FILL / 100;
    buckets->least_rows = PP_GROUP_BUCKET_ROWS;
    buckets->most_first_bits = plan->is_cramped ? CRAMPED_FIRST_BITS : PP_GROUP_DIGIT_BITS;
    strategy->shared_bytes[PP_GROUP_IDENTIFY] = pairs * pair_bytes;
    strategy->shared_bytes[PP_GROUP_AGGREGATE] =
        plan->is_cramped ? CRAMPED_TOTAL_BYTES : shared_bytes;
}

void pp_group_choose_sizes(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                           size_t shared_bytes)
{
    const bool is_narrow =
        plan->key_bytes <= sizeof(uint32_t) && plan->base.max_count <= UINT32_MAX;
    const size_t direct_groups =
        plan->has_float_sums ? PP_GROUP_DIRECT_FLOAT_GROUPS : PP_GROUP_DIRECT_GROUPS;
    strategy->word_bytes = is_narrow ? sizeof(uint32_t) : sizeof(uint64_t);
    strategy->direct_rows = plan->is_cramped                    ? 0
                            : plan->max_groups <= direct_groups ? SIZE_MAX
                                                                : PP_GROUP_DIRECT_ROWS;
    size_hot_keys(strategy, plan, shared_bytes);
    size_tiles(strategy, plan, shared_bytes);
    size_buckets(strategy, plan, shared_bytes);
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
    const size_t groups = pp_clamp(plan->max_groups, 1, count);
    const uint32_t needed = pp_bit_length((groups - 1) / buckets->expected_groups);
    const uint32_t second_bits =
        needed > buckets->most_first_bits ? needed - buckets->most_first_bits : 0;
    buckets->most_bits =
        buckets->most_first_bits + (uint32_t)pp_min(second_bits, PP_GROUP_DIGIT_BITS);
    const size_t most_buckets = (size_t)1 << buckets->most_bits;
    buckets->begins = take(space, (most_buckets + 1) * sizeof *buckets->begins);
    buckets->groups = take(space, most_buckets * sizeof *buckets->groups);
    for (size_t level = 0; level < 2; level++) {
        struct pp_group_records *records = &buckets->records[level];
        records->words = take(space, count * strategy->word_bytes);
        records->rows = take(space, count * strategy->word_bytes);
        if (level == 0 || buckets->most_bits > buckets->most_first_bits)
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
    arguments->buckets.cold = is_direct ? NULL : take(&space, bit_bytes);
    arguments->clear_bytes = space.bytes - clear_from;

    arguments->sector_numbers = take(&space, sectors * sizeof *arguments->sector_numbers);
    arguments->span_bits = pp_bit_length(pp_max(sectors / THREADS, THREADS - 1));
    arguments->planes = (uint32_t)planes_of(&arguments->data);
    if (!is_direct)
        lay_out_records(&arguments->buckets, plan, count, &space);
    return space.bytes;
}
