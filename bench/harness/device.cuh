// The GPU under test, and owners for what a row holds on it. Failures are exceptions.
#ifndef BENCH_DEVICE_CUH
#define BENCH_DEVICE_CUH

#include "bench/harness/status.h"

#include <cuda_runtime.h>

#include <memory>
#include <string>

namespace bench
{

void check(cudaError_t error);

struct Release {
    void operator()(parprim_context *context) const;
    void operator()(parprim_plan *plan) const;
    void operator()(parprim_table *table) const;
    void operator()(cudaStream_t stream) const;
    void operator()(cudaEvent_t event) const;
    void operator()(void *memory) const;
};

template <class T>
using Owner = std::unique_ptr<T, Release>;

// CUDA device 0, with the one stream that all work goes to.
class Device
{
  public:
    Device();

    parprim_context *context() const
    {
        return context_.get();
    }
    cudaStream_t stream() const
    {
        return stream_.get();
    }

    // The card and the versions of the driver, toolkit, CUB and parprim.
    std::string describe() const;

    void copy(void *to, const void *from, size_t bytes) const;
    void fill(void *memory, int byte, size_t bytes) const;

    // Sets every bit, a NaN in all float types, so that an unwritten output fails its check.
    void poison(void *memory, size_t bytes) const;

    // Waits after memory was freed. The driver clears it in the background, which takes bandwidth
    // from whatever is timed next.
    void settle() const;

    // After an exception: whether more work can run, as after a lack of memory but not a kernel's
    // fault.
    bool recover() const;

  private:
    Owner<parprim_context> context_;
    Owner<CUstream_st> stream_;
};

template <class T>
class Buffer
{
  public:
    explicit Buffer(size_t count) : bytes_(count * sizeof(T))
    {
        void *memory = nullptr;
        if (bytes_ > 0)
            check(cudaMalloc(&memory, bytes_));
        memory_.reset(memory);
    }

    T *data() const
    {
        return static_cast<T *>(memory_.get());
    }
    size_t bytes() const
    {
        return bytes_;
    }

  private:
    size_t bytes_;
    Owner<void> memory_;
};

// Calls one of parprim's planners with the arguments that follow its first two.
template <class Planner, class... Arguments>
Owner<parprim_plan> make_plan(const Device &device, Planner planner, Arguments... arguments)
{
    parprim_plan *plan = nullptr;
    check(planner(device.context(), &plan, arguments...));
    return Owner<parprim_plan>(plan);
}

// A CUB call with its workspace allocated beforehand, which copies share. `Call` takes CUB's first
// two arguments.
template <class Call>
class CubCall
{
  public:
    explicit CubCall(Call call)
        : call_(call), workspace_(std::make_shared<Buffer<char>>(workspace_bytes(call)))
    {
    }

    void operator()() const
    {
        size_t bytes = workspace_->bytes();
        check(call_(workspace_->data(), bytes));
    }

  private:
    static size_t workspace_bytes(Call call)
    {
        size_t bytes = 0;
        check(call(nullptr, bytes));
        return bytes + 1; // a null workspace would make the real call a size query
    }

    Call call_;
    std::shared_ptr<Buffer<char>> workspace_;
};

} // namespace bench

#endif
