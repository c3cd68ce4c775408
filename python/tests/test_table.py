"""Tables, against a dict."""

import copy
from typing import Any

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import Place

import parprim

KEYS = ["int32", "uint32", "int64", "uint64"]
STEPS = st.tuples(
    st.sampled_from(["insert", "sum", "min", "max", "erase", "clear"]),
    st.dictionaries(st.integers(0, 20), st.integers(0, 99), max_size=10),
)


@given(
    st.sampled_from(KEYS),
    st.sampled_from([*KEYS, "float32", "float64"]),
    st.lists(STEPS, max_size=6),
)
def test_map(place: Place, key: str, value: str, steps: Any) -> None:
    model: dict[int, int] = {}
    table = parprim.Table(place.put(np.empty(0, key)), place.put(np.empty(0, value)))
    for step, batch in steps:
        keys = place.put(np.array(list(batch), key))
        values = place.put(np.array(list(batch.values()), value))
        if step == "insert":
            table.insert(keys, values)
            model |= batch
        elif step == "erase":
            table.erase(keys)
            model = {k: v for k, v in model.items() if k not in batch}
        elif step == "clear":
            table.clear()
            model = {}
        else:
            table.accumulate(keys, values, op=step)
            combine = {"sum": sum, "min": min, "max": max}[step]
            model |= {k: combine((model[k], v)) if k in model else v for k, v in batch.items()}
    queries = place.put(np.arange(21, dtype=key))
    place.check(table.get(queries, 7), np.array([model.get(k, 7) for k in range(21)], value))
    place.check(table.contains(queries), np.array([k in model for k in range(21)]))
    assert dict(zip(*map(place.get, table.items()), strict=True)) == model
    assert len(table) == len(model)


def test_a_set_grows(place: Place) -> None:
    keys = np.arange(400_000) * 7919
    with parprim.Table(place.put(keys[:3])) as table:
        for part in np.split(keys, 8):
            table.insert(place.put(part))
        table.reserve(500_000)
        place.check(parprim.sort(table.keys()), keys)
    with pytest.raises(ValueError, match="the table is closed"):
        len(table)


def test_refusals(place: Place) -> None:
    keys = place.put([1, 2])
    table = parprim.Table(keys, values=keys)
    with pytest.raises(ValueError, match=r"capacity is .* over 64 bits"):
        table.reserve(10**30)
    with pytest.raises(TypeError, match="keys has dtype float64, not an integer"):
        parprim.Table(place.put([1.0]))
    with pytest.raises(TypeError, match="keys has dtype int32, but the table's keys have int64"):
        table.get(place.put(np.array([1], "int32")))
    with pytest.raises(ValueError, match=r"values has shape \(1,\), but keys has \(2,\)"):
        table.insert(keys, keys[:1])
    with pytest.raises(TypeError, match="values is a NoneType"):
        table.insert(keys)
    with pytest.raises(TypeError, match="is a set"):
        parprim.Table(keys).get(keys)
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(table)
