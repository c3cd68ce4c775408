"""The unique_ calls and group-by, against NumPy."""

from typing import Any

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from places import DTYPES, INTEGERS, Place, arrays, shapes, small_numbers

import parprim


def check_unique(place: Place, x: Any) -> None:
    values, indices, inverse, counts = np.unique(x.ravel(), True, True, True, equal_nan=False)
    inverse = inverse.reshape(x.shape)
    mine = place.put(x)
    place.check(parprim.unique_values(mine), values)
    for actual, expected in (
        (parprim.unique_counts(mine), (values, counts)),
        (parprim.unique_inverse(mine), (values, inverse)),
        (parprim.unique_all(mine), (values, indices, inverse, counts)),
    ):
        for pair in zip(actual, expected, strict=True):
            place.check(*pair)


@given(x=arrays(shape=shapes(0, 3)))
@example(x=np.array([np.nan, 0.0, -np.nan, -0.0, 1.0, np.nan], "float16"))
def test_unique(place: Place, x: Any) -> None:
    check_unique(place, x)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("last", [np.nan, -np.nan, np.inf, -np.inf])
def test_unique_keeps_only_nans_apart(place: Place, dtype: str, last: float) -> None:
    check_unique(place, np.array([last, -1, last, -1], dtype))


@pytest.mark.parametrize("dtype", ["int32", "float32"])
@pytest.mark.parametrize("distinct", [10, 10**6])
def test_unique_of_many(place: Place, dtype: str, distinct: int) -> None:
    check_unique(place, np.random.default_rng(3).integers(0, distinct, 300_000).astype(dtype))


def test_a_short_result_does_not_keep_its_room() -> None:
    assert parprim.unique_values(np.zeros(10**6, "int8")).base is None


REDUCERS = {
    "sum": np.sum,
    "min": np.min,
    "max": np.max,
    "prod": lambda x: np.prod(x, dtype=x.dtype),
    "and": np.bitwise_and.reduce,
    "or": np.bitwise_or.reduce,
    "xor": np.bitwise_xor.reduce,
}


@given(rows=st.integers(0, 40), data=st.data())
def test_group_by(place: Place, rows: int, data: st.DataObject) -> None:
    def column(dtypes: list[str]) -> Any:
        return st.sampled_from(dtypes).flatmap(lambda dtype: small_numbers(dtype, rows))

    keys = data.draw(st.lists(column(DTYPES), min_size=1, max_size=4))
    of_any = st.tuples(column(DTYPES), st.sampled_from(["sum", "min", "max"]))
    of_integers = st.tuples(column(["bool", *INTEGERS]), st.sampled_from(list(REDUCERS)))
    aggregates = data.draw(st.lists(of_any | of_integers, max_size=3))
    numbers: dict[object, int] = {}
    inverse = np.array([numbers.setdefault(k, len(numbers)) for k in zip(*keys, strict=True)], "i8")
    _, firsts, counts = np.unique(inverse, return_index=True, return_counts=True)

    groups = parprim.group_by(
        [place.put(x) for x in keys], *((place.put(x), op) for x, op in aggregates), inverse=True
    )
    place.check(groups.inverse_indices, inverse)
    place.check(groups.indices, firsts)
    place.check(groups.counts, counts)
    for actual, x in zip(groups.keys, keys, strict=True):
        place.check(actual, x[firsts])
    for actual, (x, op) in zip(groups.values, aggregates, strict=True):
        expected = [REDUCERS[op](x[inverse == g]) for g in range(len(numbers))]
        place.check(actual, np.array(expected, x.sum().dtype if op == "sum" else x.dtype))


def test_nan_keys_form_one_group(place: Place) -> None:
    groups = parprim.group_by(place.put([np.nan, 1.0, np.nan]))
    place.check(groups.counts, np.array([2, 1]))
    assert groups.inverse_indices is None


def test_too_many_groups(place: Place) -> None:
    keys = place.put(np.arange(100) % 10)
    with pytest.raises(parprim.DataError, match="more groups than"):
        parprim.group_by(keys, max_groups=9)
    place.check(parprim.group_by(keys, max_groups=10).keys[0], np.arange(10))


def test_refusals(place: Place) -> None:
    keys = place.put([1, 2])
    with pytest.raises(ValueError, match=r"aggregates\[0\] has 1 rows, but keys\[0\] 2"):
        parprim.group_by(keys, (keys[:1], "sum"))
    with pytest.raises(ValueError, match="operator is 'mean'"):
        parprim.group_by(keys, (keys, "mean"))
    with pytest.raises(TypeError, match="a column and an operator"):
        parprim.group_by(keys, keys)
    with pytest.raises(ValueError, match="5 key columns"):
        parprim.group_by([keys] * 5)
