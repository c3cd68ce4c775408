"""A call's arrays, as the library needs them: contiguous, aligned, and on one device."""

from typing import Any

from . import _c
from ._libraries import Library, by_array_class, find_library
from ._queues import Queue, Recipe, queue_of
from ._types import BOOL, BYTES, FLOATS, NAMES, Shape, integer, integer_range, number_of

# A result that is much shorter than its room is copied, if that frees at least this many items.
MIN_FREED_ITEMS = 1 << 18


def _place(library: Library, device: int) -> str:
    return f"{library.module.__name__}'s on {f'GPU {device}' if device >= 0 else 'the CPU'}"


class Operand:
    """`array` is the caller's, or a copy if that is strided, misaligned or byte-swapped.

    `partner` is an earlier array of the same call, whose library and device this must have.
    """

    __slots__ = ("address", "array", "library", "name", "queue", "shape", "size", "type")

    def __init__(self, x: Any, name: str, partner: "Operand | None" = None) -> None:
        self.name = name
        self.library = library = by_array_class.get(type(x)) or find_library(x, name)
        try:
            array, capsule = library.export(x)
            self.address, self.type, self.shape, self.size, device, is_dense = _c.view(capsule)
        except (TypeError, ValueError, BufferError, RuntimeError) as error:
            kind = ValueError if isinstance(error, ValueError) else TypeError
            raise kind(f"{name}, of dtype {x.dtype}, is refused: {error}") from None
        self.array: Any = array
        if partner is None:
            stream = library.stream(device) if device >= 0 else None
            self.queue: Queue = queue_of(library, device, stream)
        else:
            self.queue = partner.queue
            if library is not partner.library or device != self.queue.device.ordinal:
                theirs = _place(partner.library, self.queue.device.ordinal)
                raise ValueError(
                    f"{name} is {_place(library, device)}, but {partner.name} is {theirs}"
                )
        if not is_dense:
            self.array, self.address = self.empty(self.shape)
            library.assign(self.array, array)

    @property
    def kind(self) -> int:
        """Its type, or BOOL."""
        is_bool = self.type == _c.U8 and self.array.dtype == self.library.dtypes[BOOL]
        return BOOL if is_bool else self.type

    def empty(self, shape: Shape | int, code: int | None = None) -> tuple[Any, int]:
        """A new array on the same device, of this one's dtype unless given, and its address."""
        if code is None:
            return self.queue.allocate(shape, self.array.dtype)
        if code not in self.library.dtypes:
            raise TypeError(f"{self.library.module.__name__} has no dtype {NAMES[code]}")
        return self.queue.allocate(shape, self.library.dtypes[code])

    def full(self, shape: Shape | int, code: int, value: object, name: str) -> tuple[Any, int]:
        """As empty(), filled with a number, which an integer type must hold exactly."""
        number = number_of(value)
        if number is None or not (code in FLOATS or isinstance(number, int)):
            raise TypeError(f"{name} is a {type(value).__name__}, which is no {NAMES[code]}")
        if code in FLOATS:
            number = float(number)
        elif number not in integer_range(code):
            raise ValueError(f"{name} is {value}, which {NAMES[code]} does not hold")
        array, address = self.empty(shape, None if code == self.kind else code)
        self.library.fill(array, number)
        return array, address

    def require_kind(self, kind: int, whose: str) -> None:
        if self.kind != kind:
            raise TypeError(f"{self.name} has dtype {NAMES[self.kind]}, but {whose} {NAMES[kind]}")

    def trim(self, array: Any, length: int) -> Any:
        """The first items of an array that was allocated for the worst case."""
        unused = array.shape[0] - length
        if unused < max(length, MIN_FREED_ITEMS):
            return array[:length]
        copy = self.queue.allocate(length, array.dtype)[0]
        self.library.assign(copy, array[:length])
        return copy

    def gather(self, indices: int, count: int) -> Any:
        """The items at `count` int64 indices, all in range."""
        out, address = self.empty(count)
        recipe: Recipe = _c.plan_gather, BYTES[self.type], _c.bound(count), _c.INDEX_64
        self.queue.run(recipe, _c.gather, (address, self.address, indices, count, self.size))
        return out


def rows_along(x: Any, axis: int, name: str = "x") -> Operand:
    """x with `axis` and the last one swapped."""
    if axis != -1 and (type(x) in by_array_class or find_library(x, name)):
        if not -x.ndim <= integer("axis", axis) < x.ndim:
            raise ValueError(f"axis is {axis}, but {name} has {x.ndim} dimensions")
        x = x.swapaxes(axis, -1)
    rows = Operand(x, name)
    if not rows.shape:
        raise ValueError(f"{name} has no dimensions, and needs at least one")
    return rows


def swap_back(array: Any, axis: int) -> Any:
    return array if axis == -1 else array.swapaxes(axis, -1)
