"""Sorts, top-k and search, against NumPy."""

from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import Place, arrays, axes, shapes, stable_order

import parprim


@given(x=arrays(), descending=st.booleans(), data=st.data())
def test_sorts(place: Place, x: Any, descending: bool, data: st.DataObject) -> None:
    options = {"axis": data.draw(axes(x)), "descending": descending}
    order = stable_order(x, **options)
    values = np.take_along_axis(x, order, options["axis"])
    mine = place.put(x)
    place.check(parprim.sort(mine, **options), values)
    place.check(parprim.argsort(mine, **options), order)
    both = parprim.sort_with_indices(mine, **options)
    place.check(both.values, values)
    place.check(both.indices, order)
    place.check(mine, x)


@given(x=arrays(), largest=st.booleans(), in_order=st.booleans(), data=st.data())
def test_top_k(place: Place, x: Any, largest: bool, in_order: bool, data: st.DataObject) -> None:
    axis = data.draw(axes(x))
    k = data.draw(st.integers(0, x.shape[axis]))
    order = np.take(stable_order(x, axis, largest), np.arange(k), axis)
    if not in_order:
        order = np.sort(order, axis)
    mode = "largest" if largest else "smallest"
    top = parprim.top_k(place.put(x), k, axis=axis, mode=mode, sorted=in_order)
    place.check(top.indices, order)
    place.check(top.values, np.take_along_axis(x, order, axis))


@given(x=arrays(shape=shapes(1, 1)), side=st.sampled_from(["left", "right"]), data=st.data())
def test_searchsorted(place: Place, x: Any, side: Any, data: st.DataObject) -> None:
    others = data.draw(arrays([x.dtype.name], shapes(0, 2)))
    order = np.argsort(x, kind="stable")
    for queries in x, others:
        expected = np.asarray(np.searchsorted(x[order], queries, side))
        mine = place.put(queries)
        place.check(parprim.searchsorted(place.put(x[order]), mine, side=side), expected)
        sorter = place.put(order)
        place.check(parprim.searchsorted(place.put(x), mine, side=side, sorter=sorter), expected)


def test_search_for_a_number(place: Place) -> None:
    keys = place.put(np.array([1, 3, 5], "int8"))
    place.check(parprim.searchsorted(keys, 4), np.array(2))
    with pytest.raises(ValueError, match="x2 is 300, which int8 does not hold"):
        parprim.searchsorted(keys, 300)
    with pytest.raises(TypeError, match="x2 is a float"):
        parprim.searchsorted(keys, 3.5)


@pytest.mark.parametrize("shape", [(300_001,), (5, 32_001), (3001, 65)])
def test_lengths_that_need_a_workspace(place: Place, shape: tuple[int, ...]) -> None:
    x = np.random.default_rng(1).normal(size=shape).astype("float32")
    order = stable_order(x, -1, descending=True)
    mine = place.put(x)
    place.check(parprim.sort(mine), np.sort(x))
    place.check(parprim.argsort(mine, descending=True), order)
    place.check(parprim.top_k(mine, 50).indices, order[..., :50])


def test_refusals(place: Place) -> None:
    x = place.put(np.zeros((2, 3), "float32"))
    with pytest.raises(ValueError, match="k is 4, but the axis has 3"):
        parprim.top_k(x, 4)
    with pytest.raises(TypeError, match="k is a float, not an integer"):
        parprim.top_k(x, 2.0)
    with pytest.raises(TypeError, match="axis is a NoneType, not an integer"):
        parprim.sort(x, axis=None)
    with pytest.raises(ValueError, match="mode is 'best', not one of"):
        parprim.top_k(x, 1, mode="best")
    with pytest.raises(ValueError, match="axis is 2, but x has 2 dimensions"):
        parprim.sort(x, axis=2)
    with pytest.raises(ValueError, match="x has no dimensions"):
        parprim.sort(place.put(1.0))
    with pytest.raises(ValueError, match="x1 has 2 dimensions"):
        parprim.searchsorted(x, x)
    with pytest.raises(TypeError, match="x2 has dtype float64, but x1 has float32"):
        parprim.searchsorted(x[0], place.put([0.1]))


def test_sorter_out_of_range(place: Place) -> None:
    x = place.put([1, 2])
    with pytest.raises(parprim.DataError, match="loads from outside x1_at_sorter"):
        parprim.synchronize(parprim.searchsorted(x, x, sorter=x))
