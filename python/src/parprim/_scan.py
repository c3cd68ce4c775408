"""Running sums and linear recurrences."""

from typing import Any

from . import _c
from ._operands import Operand, rows_along, swap_back
from ._types import BOOL, BYTES, FLOATS, HALVES, NAMES, Array, Shape, number_of, sum_type


def _scan_widens(out: int, given: int) -> bool:
    """Whether the scan itself can read `given` and write `out`, which saves a pass."""
    if out in FLOATS or given in FLOATS:
        return (out == _c.F32 and given in HALVES) or (out, given) == (_c.F64, _c.F32)
    return BYTES[out] > BYTES[given] and BYTES[out] >= BYTES[_c.I32]


def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Array:
    """Running sums along `axis`, which only an array of one dimension may leave out.

    Unless `dtype` says otherwise, integers are summed in 64 bits. Floats have the same bits on
    every run and device. With `include_initial`, a 0 comes first.
    """
    rows = rows_along(x, -1 if axis is None else axis)
    if axis is None and len(rows.shape) > 1:
        raise ValueError(f"x has {len(rows.shape)} dimensions, so axis must be given")
    code = sum_type(rows.kind) if dtype is None else rows.library.code_of(dtype)
    if code is None or code == BOOL:
        raise TypeError(f"dtype is {dtype}, not an integer or float type of x's library")
    shape, source, source_type = rows.shape, rows.address, rows.type
    count = rows.size and rows.size // shape[-1]
    if include_initial:
        shape = (*shape[:-1], shape[-1] + 1)
    length = shape[-1]
    out, address = rows.empty(shape, None if code == rows.kind else code)

    if include_initial:
        rows.library.fill(out[..., :1], 0)
        rows.library.assign(out[..., 1:], rows.array)
        source, source_type = address, code
    elif code != source_type and not (count == 1 and _scan_widens(code, source_type)):
        rows.library.assign(out, rows.array)
        source, source_type = address, code

    if count == 1:
        one = _c.plan_scan_widening, code, source_type, _c.SUM, _c.bound(length), 0
        rows.queue.run(one, _c.scan, (address, source, length))
    elif count:
        many = _c.plan_scan_rows, code, _c.SUM, _c.bound(length), _c.bound(count), 0
        rows.queue.run(many, _c.scan_rows, (address, source, length, count, length))
    result: Array = out if axis is None else swap_back(out, axis)
    return result


def _spread(x: Operand, given: Any, name: str, shape: Shape, code: int) -> Operand:
    """A number or array as an array of that shape and type."""
    if type(given) is not type(x.array) and number_of(given) is not None:
        return Operand(x.full(shape, code, given, name)[0], name)
    source = Operand(given, name, x)
    if source.shape == shape and source.type == code:
        return source
    pairs = zip(reversed(source.shape), reversed(shape), strict=False)
    if len(source.shape) > len(shape) or any(have not in (1, need) for have, need in pairs):
        raise ValueError(f"{name} has shape {source.shape}, which does not broadcast to {shape}")
    out = x.empty(shape, None if code == x.type else code)[0]
    x.library.assign(out, source.array)
    return Operand(out, name)


def recurrence(
    x: Array,
    factors: Array | float,
    /,
    *,
    axis: int = -1,
    initial: Array | float | None = None,
    reverse: bool = False,
) -> Array:
    """out[i] = factors[i] * out[i - 1] + x[i] along `axis`, or with `reverse`, from out[i + 1].

    `factors` broadcasts to x's shape. `initial`, the value before the first output, broadcasts to
    that shape without the axis, and is 0 unless given. The result has x's dtype, a float. It is
    computed in that dtype, or for 16-bit floats in float32.
    """
    rows = rows_along(x, axis)
    if rows.type not in FLOATS:
        raise TypeError(f"x has dtype {NAMES[rows.kind]}, but a recurrence needs floats")
    state = _c.F32 if rows.type in HALVES else rows.type
    flags = _c.BACKWARD if reverse else 0
    shape = rows.shape if axis == -1 else tuple(swap_back(rows.array, axis).shape)
    if getattr(factors, "ndim", 0) == 0:
        flags |= _c.ONE_FACTOR
        weights = _spread(rows, factors, "factors", (), state)
    elif rows.type in HALVES and getattr(factors, "dtype", None) != rows.array.dtype:
        # The library takes an array of factors in x's type, where 0.999 might round to 1.
        given = swap_back(rows.array, axis)
        wide = _spread(rows, given, "x", shape, state).array
        states = recurrence(wide, factors, axis=axis, initial=initial, reverse=reverse)
        narrow: Array = _spread(rows, states, "x", shape, rows.type).array
        return narrow
    else:
        weights = _spread(rows, factors, "factors", shape, rows.type)
        if axis != -1:
            weights = rows_along(weights.array, axis, "factors")
    start = None
    if initial is not None:
        place = axis % len(shape)
        start = _spread(rows, initial, "initial", shape[:place] + shape[place + 1 :], state)
        if place != len(shape) - 1:  # the swap has put the last axis there, and the states follow
            start = Operand(rows.library.module.moveaxis(start.array, -1, place), "initial")

    out, address = rows.empty(rows.shape)
    if rows.size:
        length = rows.shape[-1]
        count = rows.size // length
        recipe = _c.plan_recurrence, rows.type, _c.bound(length), _c.bound(count), flags
        starts = start and start.address
        arguments = address, 0, rows.address, weights.address, starts, length, count, length
        rows.queue.run(recipe, _c.recurrence, arguments)
    result: Array = swap_back(out, axis)
    return result
