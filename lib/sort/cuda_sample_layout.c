/* The sample sort's numbers of tiles, buckets and samples, and its workspace. The tuning was
 * measured on an H100. */
#include "lib/sort/cuda_sample_sort.h"

#include "lib/sort/cuda_counting_sort.h"

enum {
    BLOCKS_PER_SM = 2, /* a small call aims at so many tiles, and buckets */
    MIN_THREADS = 256,
    MIN_MEAN_KEYS = 256, /* of a bucket */
    MIN_RANKED_KEYS = 2048,
    MIN_OVERSAMPLING = 8,
    MAX_OVERSAMPLING = 32,
    ROOM_TENTHS = 33, /* a block's room over its bucket's mean size, for the least oversampling */

    /* Beyond these lengths, LSD passes of one or two digits are faster, and so is counting. */
    MAX_TWO_DIGIT_KEYS = 1 << 19,
    MAX_COUNTABLE_KEYS = 1 << 18
};

/* A bucket's size is the sum of as many exponential gaps as it has samples. With these, about one
 * bucket in 10^5 is too large for its block. */
static size_t oversampling_for(size_t mean_keys, size_t room)
{
    const size_t tenths = 10 * room / mean_keys;
    return tenths >= ROOM_TENTHS ? MIN_OVERSAMPLING
           : tenths >= 27        ? 12
           : tenths >= 24        ? 16
                                 : MAX_OVERSAMPLING;
}

/* Ranking pays while it has one block for each multiprocessor. */
static size_t most_ranked_keys(const struct pp_sample_sort *sort)
{
    return pp_clamp(PP_RANK_BLOCK_KEYS * sort->multiprocessors, MIN_RANKED_KEYS,
                    PP_BUCKET_MAX_KEYS);
}

/* The buckets of all rows together fill whole waves of blocks. */
static void choose_buckets(struct pp_sample_level *level, const struct pp_sample_sort *sort,
                           size_t rows)
{
    const size_t length = level->length, thread_keys = PP_BUCKET_THREAD_KEYS(sort->key_bytes);
    const size_t most_mean = sort->bucket_keys * 10 / ROOM_TENTHS;
    const size_t blocks =
        pp_round_up(pp_divide_up(length * rows, most_mean), BLOCKS_PER_SM * sort->multiprocessors);
    level->buckets = pp_min(
        pp_max(pp_min(blocks / rows, length / MIN_MEAN_KEYS), pp_divide_up(length, most_mean)),
        PP_MAX_BUCKETS);
    level->tree_levels = pp_max(pp_bit_length(level->buckets - 1), PP_TREE_MIN_LEVELS);

    const size_t mean = pp_divide_up(length, level->buckets);
    const size_t threads = pp_max(pp_divide_up(mean * ROOM_TENTHS / 10, thread_keys), MIN_THREADS);
    level->bucket_threads =
        pp_min((size_t)1 << pp_bit_length(threads - 1), sort->bucket_keys / thread_keys);
    level->oversampling = oversampling_for(mean, level->bucket_threads * thread_keys);
}

/* A bucket's block needs a thread for each tile, and a tile's block one for every two leaves. */
static void choose_tiles(struct pp_sample_level *level, const struct pp_sample_sort *sort,
                         size_t rows)
{
    const size_t share =
        pp_max(pp_divide_up(level->length * rows, BLOCKS_PER_SM * sort->multiprocessors),
               pp_divide_up(level->length, level->bucket_threads));
    const bool is_small = share <= (size_t)MIN_THREADS * PP_PARTITION_BATCH &&
                          level->buckets <= (size_t)2 * MIN_THREADS;
    level->tile_threads = is_small ? MIN_THREADS : PP_PARTITION_MAX_THREADS;
    level->tile_keys =
        pp_min(pp_round_up(share, level->tile_threads * PP_PARTITION_BATCH), sort->tile_keys);
    level->tiles = pp_divide_up(level->length, level->tile_keys);
}

static size_t row_starts(const struct pp_sample_level *level)
{
    return level->tiles * (((size_t)1 << level->tree_levels) + 2);
}

struct pp_sample_layout pp_lay_out_sample_sort(const struct pp_sample_sort *sort, size_t length,
                                               size_t rows)
{
    struct pp_sample_layout layout = {.levels[0].length = length};
    size_t row_value_bytes = length * sort->value_bytes, starts = 0;
    pp_add_part(&layout.bytes, rows * length * sort->key_bytes);
    if (length <= most_ranked_keys(sort)) {
        layout.copy = (struct pp_sample_level){
            length, .buckets = 1, .tree_levels = PP_TREE_MIN_LEVELS, .bucket_threads = MIN_THREADS};
        choose_tiles(&layout.copy, sort, rows);
        starts = row_starts(&layout.copy);
    }
    for (size_t depth = 0; depth + 1 < PP_SAMPLE_LEVELS && length > most_ranked_keys(sort);
         depth++) {
        struct pp_sample_level *level = &layout.levels[depth];
        choose_buckets(level, sort, rows);
        choose_tiles(level, sort, rows);
        starts = pp_max(starts, row_starts(level));
        if (depth > 0)
            row_value_bytes = pp_max(row_value_bytes, length * sizeof(uint32_t));
        length = level[1].length = level->buckets * level->oversampling;
        level->sample_keys_at = pp_add_part(&layout.bytes, rows * length * sort->key_bytes);
        level->sample_positions_at = pp_add_part(&layout.bytes, rows * length * sizeof(uint32_t));
    }
    layout.values_at = pp_add_part(&layout.bytes, rows * row_value_bytes);
    layout.starts_at = pp_add_part(&layout.bytes, rows * starts * sizeof(uint16_t));
    return layout;
}

/* Enough for one row of any length up to this, whose needs do not simply grow with it. A sampled
 * key takes its key, its position, a scratch value, and less than that again for the sample of
 * samples. */
static size_t spare_bytes(const struct pp_sample_sort *sort, size_t length)
{
    const size_t buckets = pp_min(length / MIN_MEAN_KEYS + 1, PP_MAX_BUCKETS);
    const size_t tiles =
        pp_min(length / ((size_t)MIN_THREADS * PP_PARTITION_BATCH) + 1, PP_PARTITION_MAX_THREADS);
    const size_t leaves = pp_clamp(2 * buckets, 1 << PP_TREE_MIN_LEVELS, PP_MAX_BUCKETS);
    const size_t sample_bytes =
        buckets * MAX_OVERSAMPLING * 2 * (sort->key_bytes + 2 * sizeof(uint32_t));
    return sample_bytes + tiles * (leaves + 2) * sizeof(uint16_t) + (size_t)8 * PP_ALIGNMENT;
}

void pp_size_sample_sort(struct pp_sample_sort *sort, const struct pp_sort_plan *plan,
                         enum pp_tuning tuning, size_t min_row_length)
{
    const struct pp_sort_spec *spec = &plan->spec;
    const size_t key_bytes = pp_types[spec->key].bytes, count = plan->base.max_count;
    if (key_bytes == 1 || spec->form == PP_SEGMENTS ||
        (spec->form == PP_ROWS && spec->max_length < min_row_length))
        return;
    sort->key_bytes = key_bytes;
    sort->value_bytes = spec->value_bytes;
    sort->multiprocessors = pp_gpu_of(plan->base.context)->multiprocessors;
    sort->min_row_length = min_row_length;

    /* 64 KiB hold half as many keys as the most, and a quarter as many 64-bit words. */
    const bool is_large = tuning == PP_TUNING_LARGE;
    sort->tile_keys = PP_PARTITION_MAX_THREADS * PP_PARTITION_THREAD_KEYS / (is_large ? 1 : 2);
    sort->bucket_keys = PP_BUCKET_MAX_KEYS / (is_large ? 1 : key_bytes < 8 ? 2 : 4);
    sort->max_length =
        pp_min(sort->bucket_keys / 2 * PP_MAX_BUCKETS,
               sort->bucket_keys / PP_BUCKET_THREAD_KEYS(key_bytes) * sort->tile_keys);
    if (spec->end_bit - spec->begin_bit <= (key_bytes < 8 ? 16 : 8))
        sort->max_length = pp_min(sort->max_length, MAX_TWO_DIGIT_KEYS);
    if (pp_counting_sort_takes(spec))
        sort->max_length = pp_min(sort->max_length, MAX_COUNTABLE_KEYS);

    /* Many rows may add a sixteenth; a call that would need more takes the radix sort. */
    const size_t taken = spec->form == PP_ROWS ? count : pp_min(count, sort->max_length);
    const size_t copy_bytes = taken * (key_bytes + spec->value_bytes);
    sort->workspace_bytes =
        copy_bytes + spare_bytes(sort, taken) + (spec->form == PP_ROWS ? copy_bytes / 16 : 0);
}

bool pp_sample_sort_takes(const struct pp_sample_sort *sort, const struct pp_shape *shape)
{
    if (shape->offsets || shape->length > sort->max_length)
        return false;
    return shape->rows == 1 || (shape->length >= sort->min_row_length &&
                                pp_lay_out_sample_sort(sort, shape->length, shape->rows).bytes <=
                                    sort->workspace_bytes);
}
