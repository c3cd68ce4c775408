/* Compression and its stages: suffix array, Burrows-Wheeler transform and move-to-front. */
#include "lib/cudpp/plan.h"

enum { SUFFIXES, FILL };
enum { BWT, MTF, HUFFMAN, NARROW };
enum { BYTES_ONLY = 1 << CUDPP_UCHAR, BYTE_VALUES = 256 };

static CUDPPResult build_suffix_array(struct plan *plan)
{
    CALL(parprim_plan_suffix_array(plan->context, &plan->steps[SUFFIXES], plan->max_count,
                                   PARPRIM_EXTERNAL_WORKSPACE));
    return result_of(parprim_plan_fill(plan->context, &plan->steps[FILL], sizeof(uint32_t), 1,
                                       PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm suffix_array_algorithm = {build_suffix_array, .types = BYTES_ONLY};

CUDPPResult cudppSuffixArray(CUDPPHandle plan, unsigned char *text, unsigned int *out, size_t n)
{
    struct plan *sorter = NULL;
    TRY(plan_enter(&sorter, plan, CUDPP_SA, n));
    if (!out)
        return n == 0 ? CUDPP_SUCCESS : CUDPP_ERROR_ILLEGAL_CONFIGURATION;
    const uint32_t first = (uint32_t)n + 1;
    CALL(parprim_suffix_array(sorter->steps[SUFFIXES], out + 1, text, n, LEGACY_STREAM));
    return result_of(parprim_fill(sorter->steps[FILL], out, &first, 1, LEGACY_STREAM));
}

static CUDPPResult build_bwt(struct plan *plan)
{
    return result_of(parprim_plan_bwt(plan->context, &plan->steps[BWT], plan->max_count,
                                      PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm bwt_algorithm = {build_bwt, .types = BYTES_ONLY};

CUDPPResult cudppBurrowsWheelerTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                         int *index, size_t n)
{
    struct plan *bwt = NULL;
    TRY(plan_enter(&bwt, plan, CUDPP_BWT, n));
    return result_of(parprim_bwt(bwt->steps[BWT], out, index, in, n, LEGACY_STREAM));
}

static CUDPPResult build_mtf(struct plan *plan)
{
    return result_of(parprim_plan_move_to_front(plan->context, &plan->steps[MTF], plan->max_count,
                                                PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm mtf_algorithm = {build_mtf, .types = BYTES_ONLY};

CUDPPResult cudppMoveToFrontTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                      size_t n)
{
    struct plan *mtf = NULL;
    TRY(plan_enter(&mtf, plan, CUDPP_MTF, n));
    return result_of(parprim_move_to_front(mtf->steps[MTF], out, in, n, LEGACY_STREAM));
}

/* The scratch holds the transformed bytes, padded to whole blocks, and then this. The code goes
 * there first, because the length of the caller's array is unknown. */
struct coded {
    uint64_t histogram[BYTE_VALUES];
    uint64_t word_count;
    uint32_t words[];
};

static size_t blocks_of(size_t n)
{
    return pp_divide_up(n, PARPRIM_HUFFMAN_BLOCK_BYTES);
}

static CUDPPResult build_compress(struct plan *plan)
{
    const size_t per_block =
        PARPRIM_HUFFMAN_BLOCK_BYTES + PARPRIM_HUFFMAN_BLOCK_WORDS * sizeof(uint32_t);
    plan->scratch_bytes = sizeof(struct coded) + blocks_of(plan->max_count) * per_block;
    TRY(build_bwt(plan));
    TRY(build_mtf(plan));
    CALL(parprim_plan_huffman(plan->context, &plan->steps[HUFFMAN], plan->max_count,
                              PARPRIM_EXTERNAL_WORKSPACE));
    return result_of(parprim_plan_convert(plan->context, &plan->steps[NARROW], PARPRIM_U32,
                                          PARPRIM_U64, BYTE_VALUES, PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm compress_algorithm = {build_compress, .types = BYTES_ONLY};

static CUDPPResult deliver(const struct plan *plan, const struct coded *coded, unsigned *hist,
                           unsigned *size, unsigned *data)
{
    uint64_t words = 0;
    CALL(parprim_convert(plan->steps[NARROW], hist, coded->histogram, BYTE_VALUES, LEGACY_STREAM));
    CALL(parprim_convert(plan->steps[NARROW], size, &coded->word_count, 1, LEGACY_STREAM));
    CALL(parprim_copy(plan->context, &words, &coded->word_count, sizeof words, LEGACY_STREAM));
    CALL(parprim_synchronize(plan->context, LEGACY_STREAM));
    return result_of(
        parprim_copy(plan->context, data, coded->words, words * sizeof *data, LEGACY_STREAM));
}

CUDPPResult cudppCompress(CUDPPHandle plan, unsigned char *in, int *bwt_index,
                          unsigned int *hist_size, unsigned int *hist, unsigned int *offsets,
                          unsigned int *size, unsigned int *data, size_t n)
{
    (void)hist_size;
    struct plan *compress = NULL;
    TRY(plan_enter(&compress, plan, CUDPP_COMPRESS, n));
    REQUIRE(hist && size && (n == 0 || (offsets && data)));

    uint8_t *bytes = compress->memory.data;
    struct coded *coded = (struct coded *)(bytes + blocks_of(n) * PARPRIM_HUFFMAN_BLOCK_BYTES);
    CALL(parprim_bwt(compress->steps[BWT], bytes, bwt_index, in, n, LEGACY_STREAM));
    CALL(parprim_move_to_front(compress->steps[MTF], bytes, bytes, n, LEGACY_STREAM));
    CALL(parprim_huffman(compress->steps[HUFFMAN], coded->words, offsets, coded->histogram,
                         &coded->word_count, bytes, n, blocks_of(n) * PARPRIM_HUFFMAN_BLOCK_WORDS,
                         LEGACY_STREAM));
    return deliver(compress, coded, hist, size, data);
}
