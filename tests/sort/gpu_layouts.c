/* How the sample sort and top-k cut up a call, for made-up GPUs of every size. A call may be of any
 * size within its plan's, and must fit that plan's workspace and the kernels' limits. */
#include "lib/sort/cuda_sample_sort.h"
#include "lib/sort/top_k/cuda.h"
#include "tests/support/rig.h"

struct trial {
    uint64_t random;
    struct pp_gpu gpu;
    parprim_context context;
    enum pp_tuning tuning;
    parprim_type key;
};

static size_t some(struct trial *trial, size_t most)
{
    const size_t octave = most >> random_below(&trial->random, pp_bit_length(most));
    return random_below(&trial->random, 4)
               ? octave - (size_t)(random_next(&trial->random) % (octave / 2 + 1))
               : most;
}

static void choose_gpu(struct trial *trial, size_t number)
{
    static const parprim_type keys[] = {PARPRIM_U16, PARPRIM_F32, PARPRIM_U64};
    trial->gpu.multiprocessors = (unsigned)(1 + random_below(&trial->random, 300));
    trial->context.state = &trial->gpu;
    trial->tuning = number % 2 ? PP_TUNING_LARGE : PP_TUNING_PORTABLE;
    trial->key = keys[number % LENGTH(keys)];
}

static void check_level(const struct pp_sample_sort *sort, const struct pp_sample_level *level)
{
    const size_t leaves = (size_t)1 << level->tree_levels;
    REQUIRE(level->tiles * level->tile_keys >= level->length &&
            level->tile_keys <= sort->tile_keys);
    REQUIRE(level->tile_keys <= level->tile_threads * PP_PARTITION_THREAD_KEYS);
    REQUIRE(level->buckets <= leaves && leaves <= 2 * level->tile_threads);
    REQUIRE(level->tiles <= level->bucket_threads);
}

TEST("the sample sort", ON_HOST)
{
    struct trial trial = {0};
    for (size_t i = 0; i < scaled(200000, 5000); i++) {
        choose_gpu(&trial, i);
        const size_t most = some(&trial, 8 * MIB), most_rows = i % 5 ? 1 : some(&trial, 999);
        struct pp_sort_plan plan = {.spec = pp_whole_key_spec(trial.key, i / 6 % 3 * 4, most)};
        plan.spec.form = i % 5 ? PP_ARRAY : PP_ROWS;
        plan.base.context = &trial.context;
        plan.base.max_count = most * most_rows;
        struct pp_sample_sort sort = {0};
        pp_size_sample_sort(&sort, &plan, trial.tuning, 4609);

        const struct pp_shape shape = {.length = some(&trial, most),
                                       .rows = some(&trial, most_rows)};
        if (!pp_sample_sort_takes(&sort, &shape))
            continue;
        tap_label("trial %zu: %zu rows of %zu", i, shape.rows, shape.length);
        const struct pp_sample_layout layout =
            pp_lay_out_sample_sort(&sort, shape.length, shape.rows);
        REQUIRE(layout.bytes <= sort.workspace_bytes);
        REQUIRE(layout.levels[PP_SAMPLE_LEVELS - 1].buckets == 0);
        for (const struct pp_sample_level *level = layout.levels; level->buckets; level++)
            check_level(&sort, level);
    }
}

static void check_split(const struct pp_top_k_strategy *strategy, const struct pp_top_k_call *call)
{
    const struct pp_top_k_split split = pp_split_top_k(strategy, call);
    const size_t tasks = split.split_tasks, length = call->length.limit;
    REQUIRE(split.chunk_length < INT32_MAX - MIB);
    REQUIRE(pp_divide_up(length, split.chunk_length) <=
            (call->offsets ? (size_t)PP_TOP_K_RADIX_THREADS : split.chunks));
    REQUIRE(split.chunks <= PP_TOP_K_RADIX_THREADS);
    if (call->offsets) {
        REQUIRE(strategy->whole_rows_at + split.whole_rows * sizeof(struct pp_top_k_task) <=
                strategy->split_rows_at);
        REQUIRE(strategy->split_rows_at + tasks * sizeof(struct pp_top_k_task) <=
                strategy->keys_at);
    }
    if (tasks == 0)
        return;
    if (call->k <= strategy->filtered_k) {
        REQUIRE(call->k <= split.chunk_length && tasks * call->k <= strategy->candidate_places);
        return;
    }
    const size_t split_rows = call->offsets ? tasks / 2 : call->rows;
    REQUIRE(strategy->progress_at + split_rows * sizeof(struct pp_top_k_progress) <=
            strategy->censuses_at);
    REQUIRE(strategy->censuses_at + tasks * sizeof(struct pp_top_k_census) <=
            (call->offsets ? strategy->whole_rows_at : strategy->keys_at));
}

TEST("top-k", ON_HOST)
{
    struct trial trial = {0};
    for (size_t i = 0; i < scaled(200000, 5000); i++) {
        choose_gpu(&trial, i);
        const size_t count = some(&trial, (size_t)1 << (i % 7 ? 27 : 38));
        struct pp_top_k_plan plan = {
            .key = trial.key, .max_rows = some(&trial, count), .has_offsets = i % 5 < 2};
        plan.max_rows = i % 11 < 4 ? lesser(plan.max_rows, i % 11 + 1) : plan.max_rows;
        plan.max_length = plan.has_offsets ? count : count / pp_max(plan.max_rows, 1);
        plan.max_k = some(&trial, plan.max_length);
        plan.base.context = &trial.context;
        plan.base.max_count = plan.has_offsets ? count : plan.max_length * plan.max_rows;
        struct pp_top_k_strategy strategy = {.cluster_blocks = i % 13 % 2 ? 8 : 1};
        pp_size_top_k(&strategy, &plan, trial.tuning);

        struct pp_top_k_call call = {.offsets = plan.has_offsets ? &plan : NULL,
                                     .rows = some(&trial, plan.max_rows)};
        call.length.limit = some(&trial, plan.max_length);
        call.k = some(&trial, lesser(plan.max_k, call.length.limit));
        tap_label("trial %zu", i);
        if (call.length.limit > PP_TOP_K_WARP_KEYS)
            check_split(&strategy, &call);
    }
}
