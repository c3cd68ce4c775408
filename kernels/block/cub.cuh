// CUB's scans and reductions of a warp or a block. Use them for exact operators in blocks of a
// fixed size; collectives.cuh has the others. CUB's device-wide calls launch from C++, so none is
// used.
#pragma once

// Otherwise CUB 3.5 brings a second copy of NVTX, and its loader, into each module.
#define CCCL_DISABLE_NVTX

// Up to CUDA 12.4, CUB includes <iostream> and uses none of its streams. That header's static
// initialiser would cost 0.7 MiB of host memory when the library loads, so its guard is set here.
#include <ostream>
#define _GLIBCXX_IOSTREAM 1

#include "kernels/block/thread.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace pp
{

// Each call contains one barrier, and its storage is free again after the next.
template <class T, int Threads>
using BlockScan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;

// Likewise. Only thread 0 gets the result.
template <class T, int Threads>
using BlockReduce = cub::BlockReduce<T, Threads, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;

// A whole warp works by shuffles, so all warps can share its storage, which is empty.
template <class Collective>
PP_DEVICE Collective whole_warp()
{
    __shared__ typename Collective::TempStorage nothing;
    return Collective(nothing);
}

} // namespace pp
