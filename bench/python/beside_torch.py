"""Times the Python package beside PyTorch on a GPU, by the wall clock, allocation included.

A case's time is the median of a call and the wait for it, with the two sides taking turns. Results
are compared first. "Python adds" is the host's time for a whole call, less that for the extension's
one call with the same plan and arrays, which is nearly all the C library's.
"""

import argparse
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import torch

import parprim
from parprim import _c

Call = Callable[[], Any]

LENGTHS = [10**5, 10**6, 10**7, 10**8]
LOGITS = [(rows, length) for length in (32_000, 151_936) for rows in (1, 8, 64, 512)]
KS = [1, 50, 1024, 2048, 4096]
SLOW_MICROSECONDS = 50


class Case(NamedTuple):
    family: str
    label: str
    ours: Call
    theirs: Call


def label_of(x: Any) -> str:
    return f"{str(x.dtype).removeprefix('torch.')} {'x'.join(map(str, x.shape))}"


def dense_cases(x: Any, ks: list[int]) -> Iterator[Case]:
    label = label_of(x)
    # torch.sort always gives the indices too.
    yield Case("sort", label, partial(parprim.sort_with_indices, x), partial(torch.sort, x))
    for k in ks:
        yield Case(
            "topk", f"{label} k={k}", partial(parprim.top_k, x, k), partial(torch.topk, x, k)
        )
    terms = x.float().softmax(-1).to(x.dtype) if x.is_floating_point() else x
    ours = partial(parprim.cumulative_sum, terms, axis=-1)
    yield Case("cumsum", label, ours, partial(torch.cumsum, terms, -1))


def cases() -> Iterator[Case]:
    for dtype in torch.float32, torch.bfloat16:
        for shape in LOGITS:
            yield from dense_cases(torch.randn(shape, device="cuda").mul(3).to(dtype), KS)
    for length in LENGTHS:
        floats = torch.randn(length, device="cuda")
        integers = torch.randint(2**31, (length,), device="cuda", dtype=torch.int32)
        few = torch.randint(1000, (length,), device="cuda")
        for x in floats, integers:
            yield from dense_cases(x, [50, 1024])
        for x in floats, integers, few:
            label = label_of(x) + (" of 1000" if x is few else "")
            yield Case("unique", label, partial(parprim.unique_values, x), partial(torch.unique, x))


def check(case: Case) -> None:
    ours, theirs = case.ours(), case.theirs()
    if case.family in ("sort", "topk"):  # PyTorch's ties are in no fixed order
        ours, theirs = ours.values, theirs.values
    if case.family != "cumsum" or not ours.is_floating_point():
        is_right = torch.equal(ours, theirs)
    else:  # PyTorch rounds BF16 at every step, so compare with a wider sum
        assert isinstance(case.theirs, partial)
        exact = case.theirs.args[0].double().cumsum(-1)
        is_right = torch.allclose(ours.double(), exact, rtol=2**-7, atol=1e-9)
    if not is_right:
        raise SystemExit(f"wrong result: {case.family} {case.label}")


def microseconds(calls: list[Call], seconds: float) -> list[float]:
    times: list[list[float]] = [[] for _ in calls]
    end = perf_counter() + seconds
    while perf_counter() < end or len(times[0]) < 5:
        for call, own in zip(calls, times, strict=True):
            start = perf_counter()
            call()
            torch.cuda.synchronize()
            own.append(perf_counter() - start)
    return [statistics.median(own) * 1e6 for own in times]


def host_microseconds(calls: list[Call]) -> list[float]:
    """In bursts so short that the stream's queue never fills. The calls take turns, so that they
    meet the same state of the machine."""
    burst = 20
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(300):
        for call, own in zip(calls, times, strict=True):
            torch.cuda.synchronize()
            start = perf_counter()
            for _ in range(burst):
                call()
            own.append((perf_counter() - start) / burst)
    return [statistics.median(own) * 1e6 for own in times]


def python_adds(call: Call, name: str) -> tuple[float, float]:
    """The whole call, and the share of it outside the extension's function `name`."""
    bare, seen = getattr(_c, name), []

    def record(*arguments: object) -> None:
        seen.append(partial(bare, *arguments))
        bare(*arguments)

    setattr(_c, name, record)
    result = call()  # owns the outputs that the recorded call writes to
    setattr(_c, name, bare)
    inner, whole = host_microseconds([seen[0], call])
    del result
    return whole, whole - inner


def report_overhead() -> None:
    x = torch.rand(1000, device="cuda")
    out, keys = torch.empty_like(x), torch.arange(1000, device="cuda")
    table = parprim.Table(keys)
    formula = "void f(size_t i, float *out, const float *x, float a) { out[i] = a * x[i]; }"
    calls: list[tuple[str, str, Call]] = [
        ("sort", "sort", lambda: parprim.sort(x)),
        ("sort_with_indices", "sort", lambda: parprim.sort_with_indices(x)),
        ("top_k", "top_k", lambda: parprim.top_k(x, 50)),
        ("cumulative_sum", "scan", lambda: parprim.cumulative_sum(x)),
        ("searchsorted", "search", lambda: parprim.searchsorted(x, x)),
        ("recurrence", "recurrence", lambda: parprim.recurrence(x, x)),
        ("Table.contains", "table_find", lambda: table.contains(keys)),
        ("map in place", "map", lambda: parprim.map(formula, out=out, x=x, a=2.0)),
        ("map", "map", lambda: parprim.map(formula, x=x, a=2.0)),
    ]
    print("call,host us,Python adds us")
    for label, name, call in calls:
        print("{},{:.1f},{:.1f}".format(label, *python_adds(call, name)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.2, help="to spend on each case")
    seconds = parser.parse_args().seconds
    torch.manual_seed(0)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    report_overhead()
    parprim.synchronize(torch.empty(0, device="cuda"))

    print("family,case,parprim us,PyTorch us,ratio")
    results = []
    for case in cases():
        check(case)
        ours, theirs = microseconds([case.ours, case.theirs], seconds)
        results.append((case.family, theirs, theirs / ours))
        print(f"{case.family},{case.label},{ours:.1f},{theirs:.1f},{theirs / ours:.2f}", flush=True)

    print(
        f"family,cases,geometric mean,worst,worst where PyTorch takes over {SLOW_MICROSECONDS} us"
    )
    for family in "sort", "topk", "cumsum", "unique", "all":
        own = [(time, ratio) for name, time, ratio in results if family in (name, "all")]
        ratios = [ratio for _, ratio in own]
        mean = statistics.geometric_mean(ratios)
        slow = min(ratio for time, ratio in own if time > SLOW_MICROSECONDS)
        print(f"{family},{len(own)},{mean:.2f},{min(ratios):.2f},{slow:.2f}")


if __name__ == "__main__":
    main()
