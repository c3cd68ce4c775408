/* The workloads of move-to-front, Huffman coding, list ranking and the random stream. */
#include "tests/coding/reference.h"
#include "tests/list/reference.h"
#include "tests/random/reference.h"
#include "tests/support/recipe.h"

static void plan_front(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_move_to_front(context, &job->plan, job->max_count, 0));
}

static void prepare_front(struct job *job)
{
    fill_text(job->input, job->count, SKEWED_BYTES, job->seed);
    reference_move_to_front(declare_output(job, 0, 1, job->count), job->input, job->count);
}

static void run_front(const struct job *job, void *stream)
{
    MUST(parprim_move_to_front(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

const struct recipe move_to_front_recipe = {plan_front, prepare_front, run_front, true};

/* The second output of a Huffman job. */
struct huffman_summary {
    uint64_t histogram[BYTE_VALUES];
    uint64_t words;
    uint32_t offsets[];
};

static void plan_huffman(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_huffman(context, &job->plan, job->max_count, 0));
}

static void prepare_huffman(struct job *job)
{
    const size_t bytes =
        sizeof(struct huffman_summary) + huffman_blocks(job->count) * sizeof(uint32_t);
    REQUIRE(bytes <= job_array_bytes(job));
    struct huffman_summary *summary = declare_output(job, 1, 1, bytes);
    fill_text(job->input, job->count, SKEWED_BYTES, job->seed);
    summary->words = reference_huffman(job->outputs[0].expected, summary->offsets,
                                       summary->histogram, job->input, job->count);
    declare_output(job, 0, sizeof(uint32_t), summary->words);
}

static void run_huffman(const struct job *job, void *stream)
{
    struct huffman_summary *summary = device_output(job, 1);
    MUST(parprim_huffman(job->plan, device_output(job, 0), summary->offsets, summary->histogram,
                         &summary->words, job->in.data, job->count, job->room, stream));
}

const struct recipe huffman_recipe = {plan_huffman, prepare_huffman, run_huffman, true};

static void plan_list_rank(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_list_rank(context, &job->plan, job->max_count, 0));
}

/* A graph keeps its head, so that is always node 0. */
static void prepare_list_rank(struct job *job)
{
    uint32_t *order = job->scratch;
    order[0] = 0;
    fill_list_order(order + 1, job->count - 1, SHUFFLED_LIST, job->seed);
    for (size_t rank = 1; rank < job->count; rank++)
        order[rank]++;
    link_list(job->input, declare_output(job, 0, sizeof *order, job->count), sizeof *order, order,
              job->count);
}

static void run_list_rank(const struct job *job, void *stream)
{
    MUST(parprim_list_rank(job->plan, device_output(job, 0), job->in.data, 0, job->count, stream));
}

const struct recipe list_rank_recipe = {plan_list_rank, prepare_list_rank, run_list_rank, false};

enum { STREAM_SEED = 9999 };

static void plan_random(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_random(context, &job->plan, job->max_count, 0));
}

static void prepare_random(struct job *job)
{
    reference_random(declare_output(job, 0, sizeof(uint32_t), job->count), STREAM_SEED, job->count);
}

static void run_random(const struct job *job, void *stream)
{
    MUST(parprim_random(job->plan, device_output(job, 0), STREAM_SEED, job->count, stream));
}

const struct recipe random_recipe = {plan_random, prepare_random, run_random, true};
