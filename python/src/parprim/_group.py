"""Group-by."""

from collections.abc import Sequence
from typing import Generic, Literal, NamedTuple

from . import _c
from ._operands import Operand
from ._types import OPERATORS, Array, choose, integer, sum_type

MAX_KEY_COLUMNS, MAX_VALUE_COLUMNS = 4, 8

Operator = Literal["sum", "prod", "min", "max", "and", "or", "xor"]


class Groups(NamedTuple, Generic[Array]):
    keys: tuple[Array, ...]  # one for each key column
    values: tuple[Array, ...]  # one for each aggregate
    counts: Array
    indices: Array  # of each group's first row
    inverse_indices: Array | None  # each row's group


def _check_column(column: Operand, first: Operand) -> None:
    if len(column.shape) != 1:
        raise ValueError(f"{column.name} has {len(column.shape)} dimensions, and needs one")
    if column.size != first.size:
        raise ValueError(f"{column.name} has {column.size} rows, but {first.name} {first.size}")


def group_by(
    keys: Array | Sequence[Array],
    /,
    *aggregates: tuple[Array, Operator],
    inverse: bool = False,
    max_groups: int | None = None,
) -> Groups[Array]:
    """Groups the rows that are equal in every key column, in the order of their first rows.

    Each aggregate is a column and an operator, such as (price, "sum"). Integer sums have 64 bits,
    and other results their column's dtype. All NaN keys form one group. `max_groups` saves
    memory; more groups than that raise DataError.
    """
    given = keys if isinstance(keys, tuple | list) else [keys]
    if not 1 <= len(given) <= MAX_KEY_COLUMNS:
        raise ValueError(f"there are {len(given)} key columns, not 1 to {MAX_KEY_COLUMNS}")
    if len(aggregates) > MAX_VALUE_COLUMNS:
        raise ValueError(f"there are {len(aggregates)} aggregates, not up to {MAX_VALUE_COLUMNS}")
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in aggregates):
        raise TypeError('each aggregate is a column and an operator, such as (price, "sum")')
    first = Operand(given[0], "keys[0]")
    columns = [first, *(Operand(x, f"keys[{i}]", first) for i, x in enumerate(given[1:], 1))]
    values = [Operand(x, f"aggregates[{i}]", first) for i, (x, _) in enumerate(aggregates)]
    for column in (*columns, *values):
        _check_column(column, first)
    ops = tuple(choose("an operator", word, OPERATORS) for _, word in aggregates)
    kinds = [
        sum_type(x.kind) if op == _c.SUM else x.kind for x, op in zip(values, ops, strict=True)
    ]

    rows = first.size
    limit = _c.bound(rows) if max_groups is None else integer("max_groups", max_groups)
    if limit < 0:
        raise ValueError(f"max_groups is {limit}, which is negative")
    room = min(rows, limit)
    keys_out = [x.empty(room) for x in columns]
    values_out = [
        x.empty(room, None if k == x.kind else k) for x, k in zip(values, kinds, strict=True)
    ]
    counts, counts_address = first.empty(room, _c.I64)
    indices, indices_address = first.empty(room, _c.I64)
    numbers, numbers_address = first.empty(rows, _c.I64) if inverse else (None, 0)
    recipe = (
        _c.plan_group,
        _c.bound(rows),
        min(limit, _c.bound(rows)),
        tuple(x.type for x in columns),
        tuple(x.type if k == x.kind else k for x, k in zip(values, kinds, strict=True)),
        tuple(x.type for x in values),
        ops,
    )
    lists = (
        tuple(address for _, address in keys_out),
        tuple(address for _, address in values_out),
        tuple(x.address for x in columns),
        tuple(x.address for x in values),
    )
    with first.queue.counter("group_by") as counter:
        outputs = counts_address, indices_address, numbers_address, counter
        first.queue.run(recipe, _c.group, (*outputs, rows, *lists))
        groups = first.queue.read(counter)
    if rows and not groups:  # the wait of another thread on this stream has taken the report
        raise _c.DataError(f"there are more groups than max_groups, {limit}")
    return Groups(
        tuple(first.trim(array, groups) for array, _ in keys_out),
        tuple(first.trim(array, groups) for array, _ in values_out),
        first.trim(counts, groups),
        first.trim(indices, groups),
        numbers,
    )
