/* The workloads of move-to-front and Huffman coding. */
#include "tests/coding/reference.h"
#include "tests/support/workload.h"

static void plan_front(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_move_to_front(context, &job->plan, job->max_count, 0));
}

static void prepare_front(struct job *job)
{
    fill_text(job->input, job->count, SKEWED_BYTES, job->seed);
    reference_move_to_front(declare_output(job, 0, 1, job->count), job->input, job->count);
}

static void run_front(const struct job *job, void *stream)
{
    STEP(parprim_move_to_front(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

static const struct recipe move_to_front_recipe = {plan_front, prepare_front, run_front, true};

/* The second output of a Huffman job. */
struct huffman_summary {
    uint64_t histogram[BYTE_VALUES];
    uint64_t words;
    uint32_t offsets[];
};

static void plan_huffman(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_huffman(context, &job->plan, job->max_count, 0));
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
    STEP(parprim_huffman(job->plan, device_output(job, 0), summary->offsets, summary->histogram,
                         &summary->words, job->in.data, job->count, job->room, stream));
}

static const struct recipe huffman_recipe = {plan_huffman, prepare_huffman, run_huffman, true};

const struct workload coding_workloads[] = {
    {"move-to-front", &move_to_front_recipe, .type = PARPRIM_U8},
    {"Huffman coding", &huffman_recipe, .type = PARPRIM_U8},
    {0},
};
