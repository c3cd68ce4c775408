#include "tests/table/view/kernels.h"

#include <parprim/table.cuh>

namespace
{

constexpr unsigned BLOCKS = 300;

// The threads of a warp take different numbers of items, and reach them by different branches.
template <class Body>
__device__ void each_item(const view_job &job, Body body)
{
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    const unsigned own = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (size_t run = blockIdx.x * threads + own; 3 * run < job.count; run += BLOCKS * threads) {
        if (own % 3 == 0)
            body(3 * run);
#pragma unroll 1
        for (size_t i = 3 * run + (own % 3 == 0); i < 3 * run + 3 && i < job.count; i++)
            body(i);
    }
}

template <class Key, class Value>
__global__ void insert(const parprim::table_inserter<Key, Value> table, const view_job job)
{
    each_item(job, [&](size_t i) {
        const Key key = static_cast<const Key *>(job.keys)[i];
        const parprim::insertion<Value> result = table.insert(key);
        bool agrees = !result.is_there || table.contains(key);
        if constexpr (!std::is_void_v<Value>) {
            if (result.is_there)
                atomicAdd(result.value, Value(1));
            agrees &= result.value == (result.is_there ? table.find(key) : nullptr);
        }
        job.answers_out[i] =
            result.is_there * IS_THERE | result.is_new * IS_NEW | !agrees * DISAGREES;
    });
}

template <class Key, class Value>
__global__ void find(const parprim::table_view<Key, Value> table, const view_job job)
{
    each_item(job, [&](size_t i) {
        const Key key = static_cast<const Key *>(job.keys)[i];
        const bool is_there = table.contains(key);
        bool agrees = true;
        if constexpr (!std::is_void_v<Value>) {
            const Value *const cell = table.find(key), value = table.get(key, 0);
            static_cast<Value *>(job.values_out)[i] = value;
            agrees = is_there ? cell && *cell == value : !cell;
        }
        job.answers_out[i] = is_there * IS_THERE | !agrees * DISAGREES;
    });
}

template <class View>
parprim_status launch(void (*kernel)(View, view_job), parprim_table *table, view_job job,
                      void *stream)
{
    View view;
    if (const parprim_status status = view.bind(table))
        return status;
    void *arguments[] = {&view, &job};
    const dim3 block(job.block[0], job.block[1], job.block[2]);
    return cudaLaunchKernel(reinterpret_cast<void *>(kernel), BLOCKS, block, arguments, 0,
                            static_cast<cudaStream_t>(stream)) == cudaSuccess
               ? PARPRIM_OK
               : PARPRIM_ERROR_DEVICE;
}

template <class Key, class Value>
parprim_status run(parprim_table *table, view_job job, void *stream)
{
    return job.inserts ? launch(insert<Key, Value>, table, job, stream)
                       : launch(find<Key, Value>, table, job, stream);
}

} // namespace

parprim_status run_view_job(view_kind kind, parprim_table *table, view_job job, void *stream)
{
    return kind == NARROW_MAP ? run<uint32_t, uint32_t>(table, job, stream)
           : kind == WIDE_MAP ? run<uint64_t, double>(table, job, stream)
                              : run<int32_t, void>(table, job, stream);
}
