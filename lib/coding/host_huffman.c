/* Huffman coding on the CPU. Parts of whole blocks are counted, and then measured and packed. */
#include "kernels/coding/tree.h"
#include "lib/coding/coding.h"
#include "lib/host/host.h"

enum { PP_HUFFMAN_COUNTER_COPIES = 4 }; /* so that repeats do not wait for one counter */

struct job {
    struct pp_huffman_arrays arrays;
    size_t index_bytes, parts;
    uint64_t *part_offsets;     /* in words */
    uint64_t codes[PP_SYMBOLS]; /* without their lengths */
    uint8_t lengths[PP_SYMBOLS];
};

static size_t first_block(const struct job *job, size_t part)
{
    return pp_part_begin(pp_huffman_blocks(job->arrays.count), job->parts, part);
}

static size_t first_byte(const struct job *job, size_t block)
{
    return pp_min(block * PARPRIM_HUFFMAN_BLOCK_BYTES, job->arrays.count);
}

/* Neighbouring bytes have different counters, so that a run does not wait for its own stores. */
static void count_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    uint64_t counters[PP_SYMBOLS][PP_HUFFMAN_COUNTER_COPIES] = {{0}};
    const size_t end = first_byte(job, first_block(job, part + 1));
    for (size_t at = first_byte(job, first_block(job, part)); at < end; at++)
        counters[job->arrays.in[at]][at % PP_HUFFMAN_COUNTER_COPIES]++;
    for (size_t symbol = 0; symbol < PP_SYMBOLS; symbol++) {
        uint64_t total = 0;
        for (size_t copy = 0; copy < PP_HUFFMAN_COUNTER_COPIES; copy++)
            total += counters[symbol][copy];
        if (total)
            __atomic_fetch_add(&job->arrays.histogram_out[symbol], total, __ATOMIC_RELAXED);
    }
}

static void make_codes(struct job *job)
{
    struct pp_huffman_tree tree;
    for (uint32_t leaf = 0; leaf < PP_HUFFMAN_LEAVES; leaf++)
        pp_huffman_set_leaf(&tree, job->arrays.histogram_out, leaf);
    for (uint32_t leaf = 0; leaf < PP_HUFFMAN_LEAVES; leaf++)
        pp_huffman_sort_leaf(&tree, leaf);
    pp_huffman_join(&tree);
    for (uint32_t symbol = 0; symbol < PP_SYMBOLS; symbol++) {
        const uint64_t code = pp_huffman_code(&tree, symbol);
        job->lengths[symbol] = code & PP_HUFFMAN_LENGTH_MASK;
        job->codes[symbol] = code - job->lengths[symbol];
    }
}

/* Leaves the part's words in the next part's offset. */
static void measure_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    uint64_t words = 0;
    for (size_t block = first_block(job, part); block < first_block(job, part + 1); block++) {
        uint32_t bits = 0;
        for (size_t at = first_byte(job, block); at < first_byte(job, block + 1); at++)
            bits += job->lengths[job->arrays.in[at]];
        words += pp_huffman_block_words(bits);
    }
    job->part_offsets[part + 1] = words;
}

struct bit_writer {
    uint32_t *words;
    uint64_t pending; /* the unfinished word, in the upper half */
    uint32_t bits;
};

/* 1 to 32 bits from the top of `code`. Storing unfinished words too saves a branch. */
static inline void put(struct bit_writer *writer, uint64_t code, uint32_t length)
{
    const uint32_t filled = writer->bits % 32;
    writer->pending |= code >> filled;
    writer->words[writer->bits / 32] = (uint32_t)(writer->pending >> 32);
    writer->pending <<= (filled + length) & 32;
    writer->bits += length;
}

/* Returns the number of words. */
static size_t pack_block(uint32_t *words, const struct job *job, size_t block)
{
    struct bit_writer writer = {words + 1, 0, 0};
    const uint8_t *end = job->arrays.in + first_byte(job, block + 1);
    for (const uint8_t *at = job->arrays.in + first_byte(job, block); at < end; at++) {
        uint64_t code = job->codes[*at];
        uint32_t length = job->lengths[*at];
        if (length > 32) {
            put(&writer, code >> 32 << 32, 32);
            code <<= 32;
            length -= 32;
        }
        put(&writer, code, length);
    }
    if (writer.bits % 32)
        writer.words[writer.bits / 32] = (uint32_t)(writer.pending >> 32);
    words[0] = pp_huffman_block_words(writer.bits) - 1;
    return 1 + (size_t)words[0];
}

static void pack_part(void *argument, size_t part, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_huffman_arrays *arrays = &job->arrays;
    size_t offset = job->part_offsets[part];
    for (size_t block = first_block(job, part); block < first_block(job, part + 1); block++) {
        uint32_t words[PP_HUFFMAN_MAX_BLOCK_WORDS];
        const size_t count = pack_block(words, job, block);
        if (offset < arrays->out_capacity)
            memcpy(arrays->words_out + offset, words,
                   pp_min(count, arrays->out_capacity - offset) * sizeof *words);
        pp_store(arrays->offsets_out, block, job->index_bytes, offset);
        offset += count;
    }
    if (part == job->parts - 1)
        *arrays->count_out = offset;
}

static size_t threads_for(const struct pp_huffman_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, PP_CODING_THREAD_BYTES);
}

static parprim_status run(const struct pp_huffman_plan *plan,
                          const struct pp_huffman_arrays *arrays, void *stream)
{
    (void)stream;
    struct job job = {*arrays, pp_index_bytes(&plan->base), .part_offsets = plan->base.workspace};
    job.arrays.count = pp_host_count(&plan->base, arrays->count);
    memset(arrays->histogram_out, 0, PP_SYMBOLS * sizeof(uint64_t));
    *arrays->count_out = 0;
    if (job.arrays.count == 0)
        return PARPRIM_OK;

    const size_t threads = threads_for(plan, job.arrays.count);
    job.parts = pp_tasks_for(threads);
    pp_parallel(threads, job.parts, count_part, &job);
    make_codes(&job);
    pp_parallel(threads, job.parts - 1, measure_part, &job);
    job.part_offsets[0] = 0;
    for (size_t part = 1; part < job.parts; part++)
        job.part_offsets[part] += job.part_offsets[part - 1];
    pp_parallel(threads, job.parts, pack_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_huffman(struct pp_huffman_plan *plan)
{
    const size_t threads = threads_for(plan, plan->base.max_count);
    plan->base.workspace_bytes = pp_tasks_for(threads) * sizeof(uint64_t);
    plan->run = run;
    pp_host_prepare(&plan->base, "Huffman coding", threads);
    return PARPRIM_OK;
}
