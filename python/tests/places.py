"""Moves NumPy's arrays to a library and device and back, and makes arrays for Hypothesis."""

from typing import Any

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

PLACES = ["numpy", "torch-cpu", "torch-gpu", "cupy"]
INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
DTYPES = ["bool", *INTEGERS, *FLOATS]


class Place:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_torch = name.startswith("torch")
        self.is_gpu = name in ("torch-gpu", "cupy")
        self.module = pytest.importorskip(name.partition("-")[0])
        if self.is_gpu and not self.module.cuda.is_available():
            pytest.skip("no GPU")

    def put(self, x: Any) -> Any:
        x = np.array(x, order="C")
        if self.is_torch:
            return self.module.from_numpy(x).to("cuda" if self.is_gpu else "cpu")
        return self.module.asarray(x)

    def get(self, x: Any) -> Any:
        """Also checks that x is this library's, and on this device."""
        if self.is_torch:
            assert isinstance(x, self.module.Tensor)
            assert x.is_cuda == self.is_gpu
            return x.cpu().numpy()
        assert isinstance(x, self.module.ndarray)
        return x.get() if self.is_gpu else x

    def check(self, actual: Any, expected: Any) -> None:
        """Equal in shape, dtype and value, with NaNs equal."""
        actual = self.get(actual)
        assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_array_equal(actual, expected)

    def dtype(self, name: str) -> Any:
        return getattr(self.module, name) if self.is_torch else np.dtype(name)

    def wait(self) -> None:
        """Waits for the whole GPU, without parprim's knowledge."""
        if self.is_torch:
            self.module.cuda.synchronize()
        else:
            self.module.cuda.Device().synchronize()


def shapes(min_dims: int = 1, max_dims: int = 3) -> Any:
    return npst.array_shapes(min_dims=min_dims, max_dims=max_dims, min_side=0, max_side=7)


def arrays(dtypes: list[str] = DTYPES, shape: Any = None) -> Any:
    return npst.arrays(st.sampled_from(dtypes), shapes() if shape is None else shape)


def small_numbers(dtype: str, shape: Any, low: int = 0, high: int = 3) -> Any:
    """Whole numbers, so that keys repeat and float arithmetic is exact in any order."""
    return npst.arrays("int64", shape, elements=st.integers(low, high)).map(
        lambda x: x.astype(dtype)
    )


def axes(x: Any) -> Any:
    return st.integers(-x.ndim, x.ndim - 1)


def stable_order(x: Any, axis: int, descending: bool) -> Any:
    if not descending:
        return np.argsort(x, axis, kind="stable")
    backward = np.argsort(np.flip(x, axis), axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(backward, axis)
