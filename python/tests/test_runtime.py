"""Importing, threads and the cache of plans."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import numpy as np
from places import Place

import parprim
from parprim import _c, _queues


def test_importing_loads_no_array_library_and_no_driver() -> None:
    script = """if True:
        import sys, parprim
        assert not {"numpy", "torch", "cupy"} & set(sys.modules)
        assert "libcuda" not in open("/proc/self/maps").read()"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_package_has_the_librarys_version() -> None:
    assert version("parprim") == parprim.__version__


def test_other_threads_run_during_cpu_work() -> None:
    x = np.random.default_rng(5).random(10**6)
    out = np.zeros_like(x)
    formula = "void f(size_t i, double *out, const double *x) { out[i] = exp(x[i]); }"
    has_seen_part, is_over = threading.Event(), threading.Event()

    def watch() -> None:
        # The items are only ever in part zeros while the call is under way.
        while not is_over.is_set():
            if len({item == 0 for item in out[:: out.size // 50].tolist()}) == 2:
                has_seen_part.set()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for _ in range(500):
            if has_seen_part.is_set():
                break
            out = np.zeros_like(x)
            parprim.map(formula, out=out, x=x)
    finally:
        is_over.set()
        watcher.join()
    assert has_seen_part.is_set()


def test_threads_share_a_recipe(place: Place) -> None:
    def work(seed: int) -> None:
        x = np.random.default_rng(seed).integers(0, 1000 + seed, 50_000)
        place.check(parprim.unique_values(place.put(x)), np.unique(x))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(32)))


def test_a_child_can_use_a_table_that_a_thread_was_reading() -> None:
    keys = np.arange(200_000)
    table, is_over = parprim.Table(keys, keys), threading.Event()

    def read() -> None:
        while not is_over.is_set():
            table.get(keys)

    def use() -> None:
        signal.alarm(60)
        assert table.get(keys[:3]).tolist() == [0, 1, 2]

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for _ in range(10):
            child = multiprocessing.get_context("fork").Process(target=use)
            child.start()
            child.join()
            assert child.exitcode == 0
    finally:
        is_over.set()
        reader.join()


def test_plans_are_bounded(place: Place) -> None:
    x = place.put(np.arange(400))
    for k in range(1, 400):
        parprim.top_k(x, k)
    device = _queues.device_of(0 if place.is_gpu else _c.DEVICE_HOST)
    assert len(device.plans) == _queues.MAX_PLANS
    assert not device.garbage


def test_near_lengths_share_a_plan() -> None:
    bounds = {length: _c.bound(length) for length in range(5000)}
    assert all(length <= bound <= length * 1.125 for length, bound in bounds.items())
    assert len(set(bounds.values())) < 100
