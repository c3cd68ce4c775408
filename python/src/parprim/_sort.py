"""Sorts, top-k and search."""

from functools import lru_cache
from math import prod
from typing import Any, Generic, Literal, NamedTuple

from . import _c
from ._map import run_formula
from ._operands import Operand, rows_along, swap_back
from ._queues import MAX_PLANS, Recipe
from ._types import BOOL, C_NAMES, FLOATS, INDEX_BYTES, Array, Shape, choose, integer, number_of


class Sorted(NamedTuple, Generic[Array]):
    values: Array
    indices: Array


def _new_results(rows: Operand, shape: Shape, axis: int) -> tuple[Sorted[Any], int, int]:
    """Room for values and indices, and the address of each."""
    allocate = rows.queue.allocate
    values, values_address = allocate(shape, rows.array.dtype)
    indices, indices_address = allocate(shape, rows.library.dtypes[_c.I64])
    pair = (values, indices) if axis == -1 else (swap_back(values, axis), swap_back(indices, axis))
    # This takes half the time of the class's own constructor.
    return tuple.__new__(Sorted, pair), values_address, indices_address


def sort_rows(x: Operand, length: int, values: int, indices: int, descending: bool) -> None:
    """Writes to the addresses `values` and `indices`, of which one may be 0."""
    if x.size == 0:
        return
    flags = (_c.DESCENDING if descending else 0) | (_c.INDICES if indices else 0)
    value_bytes = INDEX_BYTES if indices else 0
    if length == x.size:
        recipe = _c.plan_sort, x.type, value_bytes, _c.bound(length), flags
        x.queue.run(recipe, _c.sort, (values, indices, x.address, 0, length))
    else:
        rows = x.size // length
        many = _c.plan_sort_rows, x.type, value_bytes, _c.bound(length), _c.bound(rows), flags
        x.queue.run(many, _c.sort_rows, (values, indices, x.address, 0, length, rows, length))


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """A sorted copy. NaNs are greatest, and -0 is less than +0. It is always stable."""
    rows = rows_along(x, axis)
    values, address = rows.empty(rows.shape)
    sort_rows(rows, rows.shape[-1], address, 0, descending)
    result: Array = swap_back(values, axis)
    return result


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The indices that sort x. NaNs are greatest, and ties always keep their order."""
    rows = rows_along(x, axis)
    indices, address = rows.empty(rows.shape, _c.I64)
    sort_rows(rows, rows.shape[-1], 0, address, descending)
    result: Array = swap_back(indices, axis)
    return result


def sort_with_indices(x: Array, /, *, axis: int = -1, descending: bool = False) -> Sorted[Array]:
    """The indices of argsort() and the items at them, from one sort."""
    rows = rows_along(x, axis)
    results, values, indices = _new_results(rows, rows.shape, axis)
    sort_rows(rows, rows.shape[-1], values, indices, descending)
    return results


_MODES = {"largest": _c.DESCENDING, "smallest": 0}


@lru_cache(MAX_PLANS)
def _lay_out_top_k(
    code: int, shape: Shape, k: int, mode: str, is_unsorted: bool
) -> tuple[Shape, Recipe | None, int, int]:
    """The results' shape; the recipe, unless there is nothing to do; the rows' length and count."""
    flags = choose("mode", mode, _MODES) | _c.INDICES | (_c.UNSORTED if is_unsorted else 0)
    length, count = shape[-1], prod(shape[:-1])
    if not 0 <= k <= length:
        raise ValueError(f"k is {k}, but the axis has {length} items")
    recipe = _c.plan_top_k, code, INDEX_BYTES, k, _c.bound(length), _c.bound(count), flags
    return (*shape[:-1], k), recipe if k and count else None, length, count


def top_k(
    x: Array,
    k: int,
    /,
    *,
    axis: int = -1,
    mode: Literal["largest", "smallest"] = "largest",
    sorted: bool = True,
) -> Sorted[Array]:
    """The k largest or smallest items. NaNs are greatest, and ties go to the lowest index.

    With sorted=False they come in the order of the input, which is faster.
    """
    rows = rows_along(x, axis)
    k = k if type(k) is int else integer("k", k)
    shape, recipe, length, count = _lay_out_top_k(rows.type, rows.shape, k, mode, not sorted)
    results, values, indices = _new_results(rows, shape, axis)
    if recipe:
        rows.queue.run(
            recipe, _c.top_k, (values, indices, rows.address, 0, k, length, count, length)
        )
    return results


_SIDES = {"left": 0, "right": _c.UPPER_BOUND}

# A formula, as unlike a gather it reports an index that is out of range.
# Its message names the array.
_TAKE = """void f(size_t i, {0} *out, const {0} *x1_at_sorter, const {1} *sorter) {{
    out[i] = x1_at_sorter[sorter[i]];
}}"""


def _in_order(x1: Operand, sorter: Any) -> Operand:
    order = Operand(sorter, "sorter", x1)
    if order.kind in (BOOL, *FLOATS) or order.shape != x1.shape:
        raise ValueError(f"sorter must have an integer for each of x1's {x1.size} items")
    out = Operand(x1.empty(x1.shape)[0], "x1")
    text = _TAKE.format(C_NAMES[x1.type], C_NAMES[order.type])
    run_formula(x1, text, x1.size, (out, x1, order), may_fault=True)
    return out


def searchsorted(
    x1: Array,
    x2: Array | float,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each item of x2 belongs in x1, which ascends and has one dimension and x2's dtype.

    A number is first converted to that dtype.
    """
    flags = choose("side", side, _SIDES) | _c.INDEX_64
    keys = Operand(x1, "x1")
    if len(keys.shape) != 1:
        raise ValueError(f"x1 has {len(keys.shape)} dimensions, and needs one")
    if sorter is not None:
        keys = _in_order(keys, sorter)
    if type(x2) is not type(x1) and number_of(x2) is not None:
        x2 = keys.full((), keys.kind, x2, "x2")[0]
    queries = Operand(x2, "x2", keys)
    queries.require_kind(keys.kind, "x1 has")
    out: Array
    out, address = queries.empty(queries.shape, _c.I64)
    if count := queries.size:
        recipe = _c.plan_search, keys.type, _c.bound(count), flags
        keys.queue.run(
            recipe, _c.search, (address, queries.address, keys.address, count, keys.size)
        )
    return out
