/* CUDPP 2.3's interface, served by parprim. doc/cudpp.md says what differs from the original.
 *
 * Arrays are in device memory unless their names begin with h_. Work goes to the legacy default
 * stream of the device that was current when the plan was made. A plan serves one call at a time,
 * and grows if a call brings more than it was made for. */
#ifndef __CUDPP_H__
#define __CUDPP_H__

#include "cudpp_config.h"

#include <stdlib.h>

#ifndef CUDPP_DLL
#define CUDPP_DLL
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum CUDPPResult {
    CUDPP_SUCCESS = 0,
    CUDPP_ERROR_INVALID_HANDLE = 1,
    CUDPP_ERROR_ILLEGAL_CONFIGURATION = 2, /* also any other wrong argument */
    CUDPP_ERROR_INVALID_PLAN = 3,          /* the plan is for another algorithm */
    CUDPP_ERROR_INSUFFICIENT_RESOURCES = 4,
    CUDPP_ERROR_UNKNOWN = 9999 /* the device failed */
} CUDPPResult;

typedef enum CUDPPOption {
    CUDPP_OPTION_FORWARD = 0x1,
    CUDPP_OPTION_BACKWARD = 0x2,
    CUDPP_OPTION_EXCLUSIVE = 0x4,
    CUDPP_OPTION_INCLUSIVE = 0x8,
    CUDPP_OPTION_CTA_LOCAL = 0x10, /* ignored */
    CUDPP_OPTION_KEYS_ONLY = 0x20,
    CUDPP_OPTION_KEY_VALUE_PAIRS = 0x40
} CUDPPOption;

typedef enum CUDPPDatatype {
    CUDPP_CHAR,
    CUDPP_UCHAR,
    CUDPP_SHORT,
    CUDPP_USHORT,
    CUDPP_INT,
    CUDPP_UINT,
    CUDPP_FLOAT,
    CUDPP_DOUBLE,
    CUDPP_LONGLONG,
    CUDPP_ULONGLONG,
    CUDPP_DATATYPE_INVALID
} CUDPPDatatype;

typedef enum CUDPPOperator {
    CUDPP_ADD,
    CUDPP_MULTIPLY,
    CUDPP_MIN,
    CUDPP_MAX,
    CUDPP_OPERATOR_INVALID
} CUDPPOperator;

typedef enum CUDPPAlgorithm {
    CUDPP_SCAN,
    CUDPP_SEGMENTED_SCAN,
    CUDPP_COMPACT,
    CUDPP_REDUCE,
    CUDPP_SORT_RADIX,
    CUDPP_SORT_MERGE,
    CUDPP_SORT_STRING,
    CUDPP_SPMVMULT,
    CUDPP_RAND_MD5,
    CUDPP_TRIDIAGONAL,
    CUDPP_COMPRESS,
    CUDPP_LISTRANK,
    CUDPP_BWT,
    CUDPP_MTF,
    CUDPP_SA,
    CUDPP_MULTISPLIT,
    CUDPP_ALGORITHM_INVALID
} CUDPPAlgorithm;

/* The bucket of a key, among B buckets that take L bits to number, in a call with n keys. */
typedef enum CUDPPBucketMapper {
    CUDPP_LSB_BUCKET_MAPPER,     /* its lowest L bits, modulo B */
    CUDPP_MSB_BUCKET_MAPPER,     /* its highest L bits, modulo B */
    CUDPP_DEFAULT_BUCKET_MAPPER, /* (key % n) / ceil(n / B) */
    CUDPP_CUSTOM_BUCKET_MAPPER   /* whatever the caller's function gives, which is below B */
} CUDPPBucketMapper;

/* Fields that the algorithm has no use for may be left uninitialised. */
typedef struct CUDPPConfiguration {
    CUDPPAlgorithm algorithm;
    CUDPPOperator op;
    CUDPPDatatype datatype;
    unsigned int options;
    CUDPPBucketMapper bucket_mapper;
} CUDPPConfiguration;

typedef size_t CUDPPHandle;
#define CUDPP_INVALID_HANDLE 0xC0DABAD1

typedef unsigned int (*BucketMappingFunc)(unsigned int);

#pragma GCC visibility push(default)

/* Touches no device. */
CUDPPResult cudppCreate(CUDPPHandle *h_library);

/* Always succeeds, and leaves plans usable. If no instance remains, it empties the plan cache. */
CUDPPResult cudppDestroy(CUDPPHandle library);

/* `rows` and `pitch`, in elements, are for cudppMultiScan(). For a multisplit, `rows` is the number
 * of buckets. */
CUDPPResult cudppPlan(CUDPPHandle library, CUDPPHandle *h_plan, CUDPPConfiguration config, size_t n,
                      size_t rows, size_t pitch);
CUDPPResult cudppDestroyPlan(CUDPPHandle plan);

/* Scans run forward and inclusive unless the options say otherwise, and `out` may equal `in`. The
 * identities of MIN and MAX are finite. */
CUDPPResult cudppScan(CUDPPHandle plan, void *out, const void *in, size_t n);
CUDPPResult cudppMultiScan(CUDPPHandle plan, void *out, const void *in, size_t n, size_t rows);

/* A flag that is not 0 marks the lowest index of a segment, in both directions. */
CUDPPResult cudppSegmentedScan(CUDPPHandle plan, void *out, const void *in,
                               const unsigned int *flags, size_t n);

/* Keeps the elements whose flag is not 0; BACKWARD reverses them. `count` is on the device. */
CUDPPResult cudppCompact(CUDPPHandle plan, void *out, size_t *count, const void *in,
                         const unsigned int *keep, size_t n);

CUDPPResult cudppReduce(CUDPPHandle plan, void *out, const void *in, size_t n);

/* Stable. The 32-bit values move unless they are NULL or the plan has KEYS_ONLY. BACKWARD reverses
 * the whole result, equal keys included. */
CUDPPResult cudppRadixSort(CUDPPHandle plan, void *keys, void *values, size_t n);

/* Ascending, for INT, UINT and FLOAT. The values move unless they are NULL. */
CUDPPResult cudppMergeSort(CUDPPHandle plan, void *keys, void *values, size_t n);

/* Orders the byte offsets `starts` by their strings, terminators included, and then by offset. */
CUDPPResult cudppStringSort(CUDPPHandle plan, unsigned char *text, unsigned int *starts,
                            unsigned char terminator, size_t n, size_t text_bytes);

/* The same for strings of words, which end with a word whose lowest byte is 0. `keys` receives each
 * string's first word. */
CUDPPResult cudppStringSortAligned(CUDPPHandle plan, unsigned int *keys, unsigned int *starts,
                                   unsigned int *words, size_t n, size_t word_count);

/* Groups by bucket, stably. The values move only if the plan has KEY_VALUE_PAIRS. */
CUDPPResult cudppMultiSplit(CUDPPHandle plan, unsigned int *keys, unsigned int *values, size_t n,
                            size_t buckets);

/* `mapper` matters only if the plan's mapper is CUSTOM. On the CPU it is a host function. On a GPU
 * it is the address of a __device__ function, and nvcc must compile the call: see below. */
CUDPPResult cudppMultiSplitCustomBucketMapper(CUDPPHandle plan, unsigned int *keys,
                                              unsigned int *values, size_t n, size_t buckets,
                                              BucketMappingFunc mapper);

/* The 32-bit words depend only on n and on the plan's seed, which starts as 0. */
CUDPPResult cudppRandSeed(CUDPPHandle plan, unsigned int seed);
CUDPPResult cudppRand(CUDPPHandle plan, void *out, size_t n);

/* Writes the nodes' values in list order. `next` holds ints, with -1 at the tail. */
CUDPPResult cudppListRank(CUDPPHandle plan, void *out, void *values, void *next, size_t head,
                          size_t n);

/* Copies a CSR matrix. There are `rows` row starts; the last row ends at `non_zeros`. */
CUDPPResult cudppSparseMatrix(CUDPPHandle library, CUDPPHandle *h_matrix, CUDPPConfiguration config,
                              size_t non_zeros, size_t rows, const void *h_entries,
                              const unsigned int *h_row_starts, const unsigned int *h_columns);

/* Adds the product to y. */
CUDPPResult cudppSparseMatrixVectorMultiply(CUDPPHandle matrix, void *y, const void *x);
CUDPPResult cudppDestroySparseMatrix(CUDPPHandle matrix);

/* Solves a[i] * x[i-1] + b[i] * x[i] + c[i] * x[i+1] = d[i], without pivoting. */
CUDPPResult cudppTridiagonal(CUDPPHandle plan, void *a, void *b, void *c, void *d, void *x,
                             int size, int systems);

/* out[0] becomes n + 1, and out[1..n] the starts of the suffixes in ascending order. */
CUDPPResult cudppSuffixArray(CUDPPHandle plan, unsigned char *text, unsigned int *out, size_t n);

CUDPPResult cudppBurrowsWheelerTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                         int *index, size_t n);
CUDPPResult cudppMoveToFrontTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                      size_t n);

/* Both transforms, then the Huffman code of doc/coding.md. Each block of 4096 bytes has one offset,
 * and `data` takes at most 1027 words a block. `hist_size` is ignored. Waits for the device. */
CUDPPResult cudppCompress(CUDPPHandle plan, unsigned char *in, int *bwt_index,
                          unsigned int *hist_size, unsigned int *hist, unsigned int *offsets,
                          unsigned int *size, unsigned int *data, size_t n);

/* The next three are not CUDPP's. They serve the rest of this header. */

/* Ascending, by the lowest `key_bits` of integer keys, rounded up to a multiple of 4. */
CUDPPResult cudppRadixSortBits(CUDPPHandle plan, void *keys, void *values, int key_bits, size_t n);

/* Gives the plan's array for n bucket numbers, or NULL if no device function is needed. */
CUDPPResult cudppMultiSplitGetNumbers(CUDPPHandle plan, unsigned int **h_numbers, size_t n,
                                      size_t buckets);

/* Splits by the numbers in that array, with the same n and `buckets`. */
CUDPPResult cudppMultiSplitByNumbers(CUDPPHandle plan, unsigned int *keys, unsigned int *values,
                                     size_t n, size_t buckets);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

/* The calls of CUDPP 1.1 and 2.0. C++ has them all; C defines CUDPP_SOURCE_VERSION as 11 or 20. */
#ifdef __cplusplus
extern "C++" {

inline CUDPPResult cudppPlan(CUDPPHandle *h_plan, CUDPPConfiguration config, size_t n, size_t rows,
                             size_t pitch)
{
    return cudppPlan(0, h_plan, config, n, rows, pitch);
}

inline CUDPPResult cudppSparseMatrix(CUDPPHandle *h_matrix, CUDPPConfiguration config,
                                     size_t non_zeros, size_t rows, const void *h_entries,
                                     const unsigned int *h_row_starts,
                                     const unsigned int *h_columns)
{
    return cudppSparseMatrix(0, h_matrix, config, non_zeros, rows, h_entries, h_row_starts,
                             h_columns);
}

inline CUDPPResult cudppSort(CUDPPHandle plan, void *keys, void *values, int key_bits, size_t n)
{
    return cudppRadixSortBits(plan, keys, values, key_bits, n);
}

inline CUDPPResult cudppSort(CUDPPHandle plan, void *keys, void *values, size_t n)
{
    return cudppRadixSort(plan, keys, values, n);
}
}
#elif defined(CUDPP_SOURCE_VERSION)
#if CUDPP_SOURCE_VERSION == 11
#define cudppPlan(...) cudppPlan(0, __VA_ARGS__)
#define cudppSparseMatrix(...) cudppSparseMatrix(0, __VA_ARGS__)
#define cudppSort cudppRadixSortBits
#elif CUDPP_SOURCE_VERSION == 20
#define cudppSort cudppRadixSort
#else
#error "CUDPP_SOURCE_VERSION is 11 or 20"
#endif
#endif

/* Only a kernel of the same module can call the caller's device function. These are templates so
 * that a file without such a call gets no kernel. */
#ifdef __CUDACC__
extern "C++" {
namespace cudpp_detail
{

template <class Key>
static __global__ void map_keys(Key *numbers, const Key *keys, size_t n, BucketMappingFunc mapper)
{
    const size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride)
        numbers[i] = mapper(keys[i]);
}

template <class Key>
static CUDPPResult split(CUDPPHandle plan, Key *keys, Key *values, size_t n, size_t buckets,
                         BucketMappingFunc mapper)
{
    Key *numbers = NULL;
    const CUDPPResult result = cudppMultiSplitGetNumbers(plan, &numbers, n, buckets);
    if (result != CUDPP_SUCCESS)
        return result;
    if (!numbers || !keys || !mapper)
        return cudppMultiSplitCustomBucketMapper(plan, keys, values, n, buckets, mapper);

    const unsigned int threads = 256, most_blocks = 16384;
    const unsigned int blocks = n / threads < most_blocks ? unsigned(n / threads) + 1 : most_blocks;
    void (*kernel)(Key *, const Key *, size_t, BucketMappingFunc) = map_keys<Key>;
    void *arguments[] = {&numbers, &keys, &n, &mapper};
    if (cudaLaunchKernel((const void *)kernel, blocks, threads, arguments, 0, cudaStreamLegacy) !=
        cudaSuccess)
        return CUDPP_ERROR_UNKNOWN;
    return cudppMultiSplitByNumbers(plan, keys, values, n, buckets);
}

} // namespace cudpp_detail
}
#define cudppMultiSplitCustomBucketMapper(...) cudpp_detail::split<unsigned int>(__VA_ARGS__)
#endif

#endif
