"""On a GPU: the current stream, what waits, and graphs."""

import gc
from typing import Any

import numpy as np
import pytest
from places import Place

import parprim
from parprim import _queues

X = np.random.default_rng(6).random((4, 50_000), "float32")
HALVE = "void f(size_t i, float *out, const float *x) { out[i] = x[i] / 2; }"
SPIN = """extern "C" __global__ void spin() {
    for (long long start = clock64(); clock64() - start < 1000000000;) {}
}"""


def calls_that_never_wait(x: Any) -> list[Any]:
    return [
        parprim.sort(x),
        parprim.argsort(x[0]),
        *parprim.top_k(x, 50),
        parprim.cumulative_sum(x, axis=0, include_initial=True),
        parprim.searchsorted(parprim.sort(x[0]), x),
        parprim.recurrence(x, 0.5, initial=1.0),
        parprim.map(HALVE, x=x),
    ]


def check_all(gpu: Place, results: list[Any], x: Any) -> None:
    for actual, expected in zip(results, calls_that_never_wait(x), strict=True):
        gpu.check(actual, expected)


def test_calls_and_garbage_collection_do_not_wait(gpu: Place) -> None:
    cuda = gpu.module.cuda
    x, later = gpu.put(np.zeros_like(X)), gpu.put(X)
    table = parprim.Table(gpu.put([1, 2]))
    spin = None if gpu.is_torch else gpu.module.RawKernel(SPIN, "spin")
    gpu.wait()
    stream = cuda.Stream() if gpu.is_torch else cuda.Stream(non_blocking=True)
    with cuda.stream(stream) if gpu.is_torch else stream:
        calls_that_never_wait(x)
        if spin:
            spin((1,), (1,), ())
        else:
            cuda._sleep(10**9)
        x[...] = later  # which work on another stream would miss
        results = calls_that_never_wait(x)
        del table
        gc.collect(0)
        assert not (stream.query() if gpu.is_torch else stream.done)
        parprim.synchronize(x)
        assert not _queues.device_of(0).garbage
    check_all(gpu, results, X)


@pytest.fixture(scope="module")
def torch_gpu() -> Place:
    return Place("torch-gpu")


def test_a_graph_outlives_the_cache(torch_gpu: Place) -> None:
    torch, x = torch_gpu.module, torch_gpu.put(np.zeros_like(X))
    calls_that_never_wait(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = calls_that_never_wait(x)
    for k in range(1, _queues.MAX_PLANS + 9):
        parprim.top_k(x[0, :400], k)
    for data in X, 1 - X:
        x.copy_(torch_gpu.put(data))
        graph.replay()
        check_all(torch_gpu, results, data)


def test_a_graphs_fault_raises_at_the_next_call(torch_gpu: Place) -> None:
    torch, at = torch_gpu.module, torch_gpu.put([0])
    formula = "void f(size_t i, long *out, const long *at) { out[i] = at[at[i]]; }"
    parprim.map(formula, at=at)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        parprim.map(formula, at=at)
    parprim.synchronize(at)
    at.fill_(9)
    graph.replay()
    torch_gpu.wait()
    with pytest.raises(parprim.DataError, match="loads from outside"):
        parprim.sort(at)


def test_calls_that_wait_leave_a_capture_intact(torch_gpu: Place) -> None:
    torch, x = torch_gpu.module, torch_gpu.put([2, 1, 2])
    table = parprim.Table(x)
    parprim.sort(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for call in parprim.unique_values, parprim.group_by, table.contains, parprim.Table:
            with pytest.raises(ValueError, match="cannot be captured"):
                call(x)
        del table
        result = parprim.sort(x)
    graph.replay()
    torch_gpu.check(result, np.array([1, 2, 2]))


def test_cupys_captures_are_refused() -> None:
    gpu = Place("cupy")
    x = gpu.put(X)
    with gpu.module.cuda.Stream(non_blocking=True) as stream:
        parprim.sort(x)
        stream.begin_capture()
        with pytest.raises(ValueError, match="cannot be captured on cupy's arrays"):
            parprim.sort(x)
        stream.end_capture()


def test_workspaces_come_from_pytorch(torch_gpu: Place) -> None:
    cuda, x = torch_gpu.module.cuda, torch_gpu.module.rand(10**7, device="cuda")
    cuda.reset_peak_memory_stats()
    indices = parprim.argsort(x)
    assert cuda.max_memory_allocated() - cuda.memory_allocated() >= x.nbytes
    assert (x[indices].diff() >= 0).all()
