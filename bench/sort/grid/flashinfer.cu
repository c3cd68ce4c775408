// The instances of FlashInfer's top-k.
#include "bench/sort/grid/top_k.cuh"

#include <flashinfer/math.cuh> // topk.cuh needs it

#include <flashinfer/topk.cuh>

namespace bench
{
namespace
{

constexpr size_t most_sorted = 2048;

// A row must fit in the shared memory of blocks that all run at once.
constexpr size_t longest_row = size_t{1} << 20;

// What its Python interface lends. It must be zero at first, and each call leaves it so.
constexpr size_t state_bytes = size_t{1} << 20;

template <class Key>
Work top_k(const Device &device, const Job &job, size_t k)
{
    namespace sampling = flashinfer::sampling;
    const auto states = std::make_shared<Buffer<char>>(state_bytes);
    device.fill(states->data(), 0, state_bytes);
    return [=, stream = device.stream()] {
        check(sampling::TopKDispatch(
            static_cast<Key *>(const_cast<void *>(job.keys_in)),
            reinterpret_cast<int32_t *>(job.values_out), static_cast<Key *>(job.keys_out), job.rows,
            k, job.length, reinterpret_cast<sampling::RadixRowState *>(states->data()),
            /* sorted */ true, /* deterministic */ true, sampling::TopKTieBreak::None, stream));
    };
}

} // namespace

NamedWork flashinfer_top_k(const Device &device, const Job &job, size_t k)
{
    if (job.length > longest_row)
        throw Skip("FlashInfer takes no row so long");
    if (k > most_sorted)
        throw Skip("FlashInfer sorts no k beyond " + std::to_string(most_sorted));
    return {"FlashInfer " FLASHINFER_VERSION " TopKDispatch",
            job.type == PARPRIM_BF16 ? top_k<nv_bfloat16>(device, job, k)
                                     : top_k<float>(device, job, k)};
}

} // namespace bench
