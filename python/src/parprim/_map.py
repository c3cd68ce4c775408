"""Formulas: element-wise work, written in C."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any

from . import _c
from ._operands import Operand
from ._queues import MAX_PLANS, Recipe, device_of
from ._types import BOOL, NAMES, Shape, integer, number_of

# A parameter's name, type, role and pitch, whether it is bool, and whether every item is stored.
# A plain tuple unpacks faster than a named one.
_Parameter = tuple[str, int, int, int, bool, bool]


@lru_cache(MAX_PLANS)
def _parameters(text: str) -> dict[str, _Parameter]:
    plan = device_of(_c.DEVICE_HOST).plan((_c.plan_map, 0, text))
    return {each[0]: each for each in _c.plan_parameters(plan.value)}


def _recipe(text: str, count: int) -> Recipe:
    # The bound only chooses the tile, and each plan compiles the text, so a coarse one serves.
    return _c.plan_map, 1 << count.bit_length(), text


def run_formula(
    like: Operand,
    text: str,
    count: int,
    arguments: Sequence[Operand | float],
    may_fault: bool = False,
) -> None:
    packed = tuple(
        [(a.type, a.address, a.size) if isinstance(a, Operand) else a for a in arguments]
    )
    recipe = _recipe(text, count)
    like.queue.run(recipe, _c.map, (count, packed), may_fault)


def _scalar(name: str, value: object) -> float:
    number = number_of(value)
    if number is None:
        raise TypeError(f"{name} is a {type(value).__name__}, but the formula takes a number")
    if isinstance(number, int) and not -(1 << 63) <= number < 1 << 64:
        raise ValueError(f"{name} is {value}, which has over 64 bits")
    return number


def _check_output(array: Operand, x: Any, is_bool: bool) -> None:
    if array.array is not x and array.size and array.address != array.library.address(x):
        raise ValueError(f"{array.name} is an output, but strided, misaligned or byte-swapped")
    if not array.library.prepare_write(x):
        raise ValueError(f"{array.name} is an output, but read-only")
    if array.type == _c.U8 and array.kind == BOOL and not is_bool:
        raise TypeError(f"{array.name} has dtype bool, but the formula stores {NAMES[_c.U8]}")


def _extent(shape: int | Sequence[int]) -> Shape:
    lengths = shape if isinstance(shape, Sequence) else [shape]
    extent = tuple(integer("a length of shape", n) for n in lengths)
    if any(n < 0 for n in extent):
        raise ValueError(f"shape is {extent}, with a negative length")
    return extent


def map(formula: str, shape: int | Sequence[int] | None = None, /, **arguments: Any) -> Any:
    """Runs the formula's last function for each flat index i of `shape`, and returns its outputs:
    one array, or a tuple of several. <parprim/map.h> has the language.

    `arguments` names an array or number for each parameter after i. An output that is given is
    written in place. Any other starts as zeros of `shape`, with a further axis of K if the formula
    stores to out[K * i + c]. `shape` may be left out if all the arrays have it.
    """
    if not isinstance(formula, str):
        raise TypeError(f"the formula is a {type(formula).__name__}, not the text of C functions")
    parameters = _parameters(formula)
    for name in arguments:
        if name not in parameters:
            known = ", ".join(parameters)
            cure = "; the shape goes by position, after the formula" if name == "shape" else ""
            raise TypeError(f"the formula has no parameter {name}, only {known}{cure}")

    # The arguments that are given, with a gap for each output that is not.
    first = None
    arrays = []  # some are copies, which must outlive the run
    shapes: set[Shape] = set()
    packed: list[object] = []
    outputs: list[Any] = []
    gaps = []
    for parameter in parameters.values():
        name, code, role, pitch, is_bool, _ = parameter
        if name not in arguments:
            if role != _c.ROLE_OUTPUT:
                raise TypeError(f"the formula's parameter {name} has no argument")
            gaps.append((parameter, len(packed), len(outputs)))
            packed.append(None)
            outputs.append(None)
        elif role == _c.ROLE_SCALAR:
            value = arguments[name]
            packed.append(value if type(value) is float else _scalar(name, value))
        else:
            x = arguments[name]
            array: Operand = Operand(x, name, first)
            arrays.append(array)
            first = first or array
            if array.type != code:
                array.require_kind(BOOL if is_bool else code, "the formula takes")
            if role == _c.ROLE_OUTPUT:
                _check_output(array, x, is_bool)
                outputs.append(x)
            if pitch <= 1:
                shapes.add(array.shape)
            packed.append((code, array.address, array.size))
    if first is None:
        raise TypeError("no array says where the formula runs; pass one for an output")
    if shape is None and len(shapes) != 1:
        found = ", ".join(
            f"{n} {tuple(x.shape)}" for n, x in arguments.items() if hasattr(x, "shape")
        )
        raise ValueError(f"give a shape after the formula, as the arrays do not say it: {found}")
    extent = shapes.pop() if shape is None else _extent(shape)

    count = prod(extent)
    for (_, code, _, pitch, is_bool, is_overwritten), argument, output in gaps:
        own_shape = (*extent, pitch) if pitch > 1 else extent
        outputs[output], address = first.empty(own_shape, BOOL if is_bool else code)
        if not is_overwritten:
            first.library.fill(outputs[output], 0)
        packed[argument] = code, address, count * pitch
    first.queue.run(_recipe(formula, count), _c.map, (count, tuple(packed)), may_fault=True)
    return outputs[0] if len(outputs) == 1 else tuple(outputs)
