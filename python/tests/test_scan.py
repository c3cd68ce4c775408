"""Running sums and recurrences, against NumPy and a loop."""

from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import DTYPES, FLOATS, INTEGERS, Place, arrays, axes, shapes, small_numbers

import parprim


@given(x=arrays(["bool", *INTEGERS]), data=st.data())
def test_integers_are_summed_in_64_bits(place: Place, x: Any, data: st.DataObject) -> None:
    axis = data.draw(axes(x))
    place.check(parprim.cumulative_sum(place.put(x), axis=axis), np.cumsum(x, axis))


@given(shape=shapes(), include_initial=st.booleans(), data=st.data())
def test_dtype_and_initial(
    place: Place, shape: Any, include_initial: bool, data: st.DataObject
) -> None:
    x = data.draw(small_numbers(data.draw(st.sampled_from(DTYPES)), shape))
    axis, dtype = data.draw(axes(x)), data.draw(st.sampled_from(INTEGERS + FLOATS))
    expected = np.cumsum(x, axis, dtype)
    if include_initial:
        expected = np.insert(expected, 0, 0, axis)
    actual = parprim.cumulative_sum(
        place.put(x), axis=axis, dtype=place.dtype(dtype), include_initial=include_initial
    )
    place.check(actual, expected)


@pytest.mark.parametrize("shape", [(1_000_003,), (3, 70_001)])
def test_floats_have_the_cpus_bits(place: Place, shape: tuple[int, ...]) -> None:
    x = np.random.default_rng(2).random(shape, "float32")
    on_cpu = parprim.cumulative_sum(x, axis=-1)
    np.testing.assert_allclose(on_cpu, np.cumsum(x, -1, "float64"), rtol=1e-5)
    place.check(parprim.cumulative_sum(place.put(x), axis=-1), on_cpu)


def by_loop(x: Any, factors: Any, axis: int, initial: Any, reverse: bool) -> Any:
    out = np.empty_like(x)
    steps = [np.moveaxis(a, axis, 0) for a in (out, x, np.broadcast_to(factors, x.shape))]
    state = 0 if initial is None else initial
    for i in range(x.shape[axis])[:: -1 if reverse else 1]:
        steps[0][i] = state = steps[2][i] * state + steps[1][i]
    return out


@given(dtype=st.sampled_from(FLOATS), shape=shapes(), reverse=st.booleans(), data=st.data())
def test_recurrence(
    place: Place, dtype: str, shape: Any, reverse: bool, data: st.DataObject
) -> None:
    x = data.draw(small_numbers(dtype, shape))
    axis = data.draw(axes(x))
    factor_shapes = st.sampled_from([shape, shape[1:], (*shape[:-1], 1), ()])
    factors = data.draw(small_numbers(dtype, factor_shapes, -1, 2) | st.just(-1.0))
    states = small_numbers(dtype, tuple(np.delete(shape, axis).tolist()))
    initial = data.draw(states | st.none() | st.just(2))

    def put(a: Any) -> Any:
        return place.put(a) if isinstance(a, np.ndarray) else a

    actual = parprim.recurrence(
        put(x), put(factors), axis=axis, initial=put(initial), reverse=reverse
    )
    place.check(actual, by_loop(x, factors, axis, initial, reverse))


@pytest.mark.parametrize("axis", [0, -1])
def test_factors_are_not_rounded_to_16_bits(place: Place, axis: int) -> None:
    x, factors = np.ones((700, 700), "float16"), np.array([0.9997], "float32")
    actual = parprim.recurrence(place.put(x), place.put(factors), axis=axis)
    assert actual.dtype == place.dtype("float16")
    expected = by_loop(x.astype("float32"), factors, axis, None, reverse=False)
    np.testing.assert_allclose(place.get(actual), expected, rtol=1e-3)


def test_refusals(place: Place) -> None:
    x = place.put(np.zeros((2, 3), "float32"))
    with pytest.raises(ValueError, match="axis must be given"):
        parprim.cumulative_sum(x)
    with pytest.raises(TypeError, match="complex64, not an integer or float"):
        parprim.cumulative_sum(x[0], dtype=place.dtype("complex64"))
    with pytest.raises(TypeError, match="dtype int64, but a recurrence needs floats"):
        parprim.recurrence(place.put([1]), 0.5)
    with pytest.raises(ValueError, match=r"factors has shape \(2,\), which does not broadcast"):
        parprim.recurrence(x, place.put([1.0, 2.0]))
