"""Formulas: how arguments, outputs and faults cross the binding."""

from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import Place, arrays, shapes

import parprim

ADD = "void f(size_t i, uint64_t *out, const uint64_t *x, uint64_t a) { out[i] = x[i] + a; }"
TAKE = "void f(size_t i, double *out, const double *x, const long *at) { out[i] = x[at[i]]; }"


@given(x=arrays(["uint64"], shapes(0, 3)), a=st.integers(0, 2**64 - 1))
def test_outputs_have_the_inputs_shape(place: Place, x: Any, a: int) -> None:
    place.check(parprim.map(ADD, x=place.put(x), a=a), np.asarray(np.add(x, np.uint64(a))))


def test_masks_are_booleans_and_unreached_items_zero(place: Place) -> None:
    formula = """
        bool is_low(const uint8_t *keep, size_t i) { return keep[i] < 1; }
        void f(size_t i, bool *restrict keep, uint8_t /* bool */ *pair, const float *x, float low) {
            if (x[i] >= low) { keep[i] = true; pair[2 * i + 1] = 7; }
        }"""
    keep, pair = parprim.map(formula, x=place.put(np.array([0, 1], "float32")), low=np.float32(0.5))
    place.check(keep, np.array([False, True]))
    place.check(pair, np.array([[0, 0], [0, 7]], "uint8"))


@pytest.mark.parametrize(
    "body",
    [
        "out[i] += x[i];",
        "out[i] = out[i] + x[i];",
        "long most = max(2*out[i], x[i]); out[i] = most;",
        "if (x[i]) { out[i] = 1; }",
        "if (!x[i]) return; out[i] = 1;",
        "x[i] && (out[i] = 1);",
        "store(out, x, i);",
    ],
)
def test_a_new_output_starts_as_zeros(place: Place, body: str) -> None:
    formula = "void store(long *out, const long *x, size_t i) { if (x[i]) out[i] = 1; }"
    formula += f"void f(size_t i, long *out, const long *x) {{ {body} }}"
    x = place.put(np.arange(100) % 2)
    place.module.full_like(x, 99)  # which the allocator hands out next
    place.check(parprim.map(formula, x=x), np.arange(100) % 2)


def test_a_mask_in_a_product_stays_a_mask(place: Place) -> None:
    formula = """void f(size_t i, bool *keep, long *y, const long *x, bool is_on) {
        keep[i] = x[i] > 1; y[i] = (is_on*keep[i]);
    }"""
    keep, y = parprim.map(formula, x=place.put([3, 1]), is_on=np.True_)
    place.check(keep, np.array([True, False]))
    place.check(y, np.array([1, 0]))


def test_each_column_of_a_matrix_keeps_its_copy(place: Place) -> None:
    formula = """void f(size_t i, long *out, const long *a, const long *b, const long *c,
                        const long *d) { out[i] = a[i] + 10 * b[i] + 100 * c[i] + 1000 * d[i]; }"""
    columns = place.put(np.tile([1, 2, 3, 4], (100, 1))).T
    sums = parprim.map(formula, **dict(zip("abcd", columns, strict=True)))
    place.check(sums, np.full(100, 4321))


def test_a_given_output_is_written_in_place(place: Place) -> None:
    x = place.put(np.array([1, 2], "uint64"))
    assert parprim.map(ADD, out=x, x=x, a=3) is x
    place.check(x, np.array([4, 5], "uint64"))


def test_arrays_of_two_shapes_need_a_shape(place: Place) -> None:
    arguments = {"x": place.put([5.0, 6.0, 7.0]), "at": place.put([2, 0])}
    with pytest.raises(ValueError, match="give a shape"):
        parprim.map(TAKE, **arguments)
    place.check(parprim.map(TAKE, 2, **arguments), np.array([7.0, 5.0]))


def test_a_fault_raises_once(place: Place) -> None:
    x = place.put([5.0])
    with pytest.raises(parprim.DataError, match="loads from outside"):
        parprim.synchronize(parprim.map(TAKE, x=x, at=place.put([1])))
    parprim.synchronize(parprim.map(TAKE, x=x, at=place.put([0])))


def test_a_fault_raises_at_the_next_call_of_any_kind(gpu: Place) -> None:
    x = gpu.put([5.0])
    parprim.map(TAKE, x=x, at=gpu.put([1]))
    gpu.wait()
    with pytest.raises(parprim.DataError, match="in an earlier parprim_map"):
        parprim.sort(x)
    gpu.check(parprim.sort(x), np.array([5.0]))
    parprim.map(TAKE, x=x, at=gpu.put([1]))
    gpu.wait()
    with pytest.raises(parprim.DataError, match="in an earlier parprim_map"):
        parprim.map(TAKE, x=x, at=gpu.put([0]))


def test_refusals(place: Place) -> None:
    x = place.put(np.arange(4, dtype="uint64"))
    with pytest.raises(ValueError, match="line 1"):
        parprim.map("void f(size_t i, int *out) { out[i] = y; }", out=x)
    with pytest.raises(TypeError, match="no parameter b, only out, x, a"):
        parprim.map(ADD, x=x, a=1, b=2)
    with pytest.raises(TypeError, match="the shape goes by position"):
        parprim.map(ADD, shape=4, x=x, a=1)
    with pytest.raises(TypeError, match="parameter a has no argument"):
        parprim.map(ADD, x=x)
    with pytest.raises(TypeError, match="x has dtype int64, but the formula takes uint64"):
        parprim.map(ADD, x=place.put([1]), a=1)
    with pytest.raises(ValueError, match="a has type U64, which cannot hold"):
        parprim.map(ADD, x=x, a=-1)
    with pytest.raises(ValueError, match="out is an output, but strided"):
        parprim.map(ADD, out=place.put(np.zeros(8, "uint64"))[::2], x=x, a=1)
    with pytest.raises(ValueError, match="out"):
        parprim.map(ADD, 4, out=place.put(np.zeros(3, "uint64")), x=x, a=1)


def test_a_read_only_output_is_refused() -> None:
    x = np.frombuffer(bytes(8), "uint64")
    with pytest.raises(ValueError, match="out is an output, but read-only"):
        parprim.map(ADD, out=x, x=x, a=1)
