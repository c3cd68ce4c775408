"""Awkward arrays give the right result, or an exception that names the cause."""

import tracemalloc
from typing import Any

import numpy as np
import pytest
from places import Place

import parprim

X = np.random.default_rng(4).integers(-99, 99, (6, 8)).astype("int32")


def read_only(x: Any) -> Any:
    return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)


def as_field(x: Any) -> Any:
    records = np.zeros(x.shape, [("tag", "u1"), ("x", x.dtype)])
    records["x"] = x
    return records["x"]


AWKWARD = {
    "reversed": X[::-1, ::-1],
    "read-only": read_only(X),
    "read-only booleans": read_only(X > 0),
    "broadcast": np.broadcast_to(X[0], X.shape),
    "byte-swapped": X.astype(X.dtype.newbyteorder()),
    "misaligned": np.frombuffer(b"." + X.tobytes(), X.dtype, offset=1),
    "field": as_field(X),
    "subclass": X.view(np.recarray),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_numpys_layouts(name: str) -> None:
    np.testing.assert_array_equal(parprim.sort(AWKWARD[name]), np.sort(AWKWARD[name]))


def test_views(place: Place) -> None:
    for view in lambda x: x.T, lambda x: x[1::2, ::3], lambda x: x[2:], lambda x: x[1, 1:]:
        place.check(parprim.sort(view(place.put(X))), np.sort(view(X)))


@pytest.mark.parametrize("is_writable", [True, False])
def test_a_contiguous_array_is_not_copied(is_writable: bool) -> None:
    keys = np.arange(10**6)
    keys.flags.writeable = is_writable
    tracemalloc.start()
    found = parprim.searchsorted(keys, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == 5
    assert peak < keys.nbytes / 10


@pytest.mark.parametrize("dtype", ["complex64", "longdouble", "datetime64[s]", "U1", "object"])
def test_other_dtypes_are_named(dtype: str) -> None:
    with pytest.raises(TypeError, match=r"x, of dtype .+, is refused"):
        parprim.sort(np.zeros(2, dtype))


def test_other_objects_are_named() -> None:
    with pytest.raises(TypeError, match="x is a list, not an array"):
        parprim.sort([2, 1], axis=0)
    with pytest.raises(TypeError, match="mask would be ignored"):
        parprim.sort(np.ma.masked_less(X, 0))


def test_libraries_do_not_mix(tensors: Place) -> None:
    with pytest.raises(ValueError, match=r"x2 is numpy's on the CPU, but x1 is torch's on"):
        parprim.searchsorted(tensors.put(X[0]), X[0])


def test_gradients_are_refused(tensors: Place) -> None:
    x = tensors.put([2.0, 1.0]).requires_grad_()
    with pytest.raises(ValueError, match="requires gradients"):
        parprim.sort(x)
    with pytest.raises(ValueError, match=r"factors.*requires gradients"):
        parprim.recurrence(x.detach(), x[0])
    assert not parprim.sort(x.detach()).requires_grad
    parprim.synchronize(x)


def test_tangents_are_refused(tensors: Place) -> None:
    forward_ad, x = tensors.module.autograd.forward_ad, tensors.put([2.0, 1.0])
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(x, x)
        with pytest.raises(ValueError, match="has a tangent"):
            parprim.sort(dual)
        tensors.check(parprim.sort(dual.detach()), np.array([1.0, 2.0]))


def test_autograd_notices_a_write(tensors: Place) -> None:
    saved = tensors.put([2.0])
    loss = (tensors.put([1.0]).requires_grad_() * saved).sum()
    parprim.map("void f(size_t i, double *out) { out[i] = 0; }", out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_bfloat16(tensors: Place) -> None:
    x = tensors.put(X).bfloat16()
    tensors.check(parprim.top_k(x, 8, mode="smallest").values.int(), np.sort(X))
    tensors.check(parprim.unique_values(x).int(), np.unique(X))


def test_lazy_and_sparse_tensors(tensors: Place) -> None:
    tensors.check(parprim.sort(tensors.put([2j]).conj().imag), np.array([-2.0]))
    with pytest.raises(TypeError, match=r"its layout is torch\.sparse_coo"):
        parprim.sort(tensors.put(X).to_sparse())


def test_tensors_without_storage_are_refused(tensors: Place) -> None:
    x, freed = tensors.put([2.0, 1.0]), tensors.put([1.0, 1.0, 1.0]).clone()
    views = freed[0], freed[1:]
    freed.untyped_storage().resize_(0)
    with pytest.raises(TypeError, match=r"initial.* storage"):
        parprim.recurrence(x, 0.5, initial=views[0])
    with pytest.raises(TypeError, match=r"factors.*has no storage"):
        parprim.recurrence(x, views[1])


def test_traces_are_refused(tensors: Place) -> None:
    torch, x = tensors.module, tensors.put([2.0, 1.0])
    make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx
    with pytest.raises(ValueError, match="being traced"):
        torch.jit.trace(lambda x: parprim.sort(x) + 1, x)
    with pytest.raises(ValueError, match="being traced"):
        make_fx(lambda x: parprim.sort(x) + 1)(x)
