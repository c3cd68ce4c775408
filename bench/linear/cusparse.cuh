// cuSPARSE as a peer. HAVE_CUSPARSE is 0 where the toolkit lacks it.
#ifndef BENCH_CUSPARSE_CUH
#define BENCH_CUSPARSE_CUH

#if HAVE_CUSPARSE
#include "bench/harness/timer.cuh"

#include <cusparse.h>

#include <stdexcept>

namespace bench
{

inline void check(cusparseStatus_t status)
{
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

// What create(&handle, arguments...) makes, until `destroy` is called on it.
template <class Object, class... Parameters, class Destroy, class... Arguments>
std::shared_ptr<Object> make_cusparse(cusparseStatus_t (*create)(Object **, Parameters...),
                                      Destroy destroy, Arguments... arguments)
{
    Object *object = nullptr;
    check(create(&object, arguments...));
    return {object, destroy};
}

inline std::shared_ptr<cusparseContext> open_cusparse(const Device &device)
{
    const auto handle = make_cusparse(cusparseCreate, cusparseDestroy);
    check(cusparseSetStream(handle.get(), device.stream()));
    return handle;
}

// For a square matrix. Preprocessing is not timed.
template <class T>
double time_cusparse_product(const Device &device, T *y, T *entries, uint32_t *offsets,
                             uint32_t *columns, T *x, size_t count, size_t rows)
{
    const cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
    const auto handle = open_cusparse(device);
    const auto matrix = make_cusparse(cusparseCreateCsr, cusparseDestroySpMat, rows, rows, count,
                                      offsets, columns, entries, CUSPARSE_INDEX_32I,
                                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type);
    const auto in = make_cusparse(cusparseCreateDnVec, cusparseDestroyDnVec, rows, x, type);
    const auto out = make_cusparse(cusparseCreateDnVec, cusparseDestroyDnVec, rows, y, type);
    const T one = 1, zero = 0;
    const auto call = [&](auto function, auto last) {
        check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), in.get(),
                       &zero, out.get(), type, CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const Buffer<char> workspace(bytes + 1);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, workspace.data());
#endif
    return measure(
        device, [&] { device.fill(y, 0, rows * sizeof(T)); },
        [&] { call(cusparseSpMV, workspace.data()); });
}

// It solves in place, so x gets the right side before each sample, untimed.
template <class T>
double time_cusparse_solver(const Device &device, T *x, const T *below, const T *diagonal,
                            const T *above, const T *right, int length, int systems)
{
    const auto handle = open_cusparse(device);
    const auto call = [&](auto for_floats, auto for_doubles, auto last) {
        const auto function = std::get<sizeof(T) == 8>(std::pair(for_floats, for_doubles));
        check(function(handle.get(), length, below, diagonal, above, x, systems, length, last));
    };
    size_t bytes = 0;
    call(cusparseSgtsv2StridedBatch_bufferSizeExt, cusparseDgtsv2StridedBatch_bufferSizeExt,
         &bytes);
    const Buffer<char> workspace(bytes + 1);
    return measure(
        device, [&] { device.copy(x, right, sizeof(T) * length * systems); },
        [&] { call(cusparseSgtsv2StridedBatch, cusparseDgtsv2StridedBatch, workspace.data()); });
}

} // namespace bench

#endif
#endif
