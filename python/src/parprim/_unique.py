"""The array API standard's unique_ calls: a sort, and then its runs of equal items."""

from typing import Any, Generic, NamedTuple

from . import _c
from ._map import run_formula
from ._operands import Operand
from ._queues import COUNTER_BYTES
from ._sort import sort_rows
from ._types import BYTES, C_NAMES, FLOATS, INDEX_BYTES, INFINITY_BITS, Array, Shape


class UniqueAll(NamedTuple, Generic[Array]):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple, Generic[Array]):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple, Generic[Array]):
    values: Array
    inverse_indices: Array


# parprim_unique() would make one run of all NaNs, where the standard makes one of each.
_HEADS = "void f(size_t i, uint8_t *head, const {} *x) {{ head[i] = i == 0 || x[i] != x[i - 1]; }}"
_LENGTHS = """void f(size_t i, int64_t *length, const int64_t *start, size_t runs, int64_t end) {
    length[i] = (i + 1 < runs ? start[i + 1] : end) - start[i];
}"""


def _sort_with_order(x: Operand) -> tuple[Operand, Operand]:
    """Of the flattened x."""
    in_order, order = Operand(x.empty(x.size)[0], "x"), Operand(x.empty(x.size, _c.I64)[0], "order")
    sort_rows(x, x.size, in_order.address, order.address, descending=False)
    return in_order, order


class _Runs:
    """A sorted array, with a mark at the head of each run."""

    def __init__(self, x: Operand) -> None:
        self.x = x
        self.heads = Operand(x.empty(x.size, _c.U8)[0], "heads")
        run_formula(x, _HEADS.format(C_NAMES[x.type]), x.size, (self.heads, x))

    def select(self, counter: int, code: int | None, flags: int) -> tuple[Any, int, int]:
        """The heads' items or positions, in an array with room for all; its address; how many."""
        x = self.x
        out, address = x.empty(x.size, code)
        recipe = _c.plan_select, BYTES[x.type], _c.bound(x.size), flags
        arguments = address, counter, x.address, self.heads.address, x.size
        x.queue.run(recipe, _c.select, arguments)
        return out, address, x.queue.read(counter)

    def values(self, counter: int) -> Any:
        values, _, count = self.select(counter, None, 0)
        return self.x.trim(values, count)

    def starts(self, counter: int) -> Operand:
        starts, _, count = self.select(counter, _c.I64, _c.INDICES | _c.INDEX_64)
        return Operand(starts[:count], "starts")

    def lengths(self, starts: Operand) -> Any:
        out = Operand(starts.empty(starts.size)[0], "counts")
        run_formula(out, _LENGTHS, out.size, (out, starts, starts.size, self.x.size))
        return out.array

    def inverse(self, order: Operand, shape: Shape) -> Any:
        x, bound = self.x, _c.bound(self.x.size)
        # A run's number is the count of the heads after the first, up to its own.
        numbers, address = x.empty(x.size, _c.I64)
        x.library.fill(numbers[:1], 0)
        if x.size > 1:
            scan = _c.plan_scan_widening, _c.I64, _c.U8, _c.SUM, bound, 0
            x.queue.run(scan, _c.scan, (address + INDEX_BYTES, self.heads.address + 1, x.size - 1))
        out, out_address = x.empty(shape, _c.I64)
        scatter = _c.plan_scatter, INDEX_BYTES, bound, _c.INDEX_64 | _c.DISTINCT_INDICES
        x.queue.run(scatter, _c.scatter, (out_address, address, order.address, x.size, x.size))
        return out


def _ends_in_nan(x: Operand, counter: int) -> bool:
    magnitude = _c.counter_read(counter + COUNTER_BYTES) % (1 << 8 * BYTES[x.type] - 1)
    return magnitude > INFINITY_BITS[x.type]


def _distinct(x: Operand, counter: int, with_counts: bool) -> tuple[Any, Any]:
    """One pass finds both the values and the counts, unless there are NaNs to keep apart."""
    in_order, sorted_address = x.empty(x.size)
    sort_rows(x, x.size, sorted_address, 0, descending=False)
    values, values_address = x.empty(x.size)
    counts, counts_address = x.empty(x.size, _c.I64) if with_counts else (None, 0)
    recipe = _c.plan_unique, x.type, _c.bound(x.size), _c.INDEX_64
    arguments = values_address, counts_address, counter, sorted_address, x.size
    x.queue.run(recipe, _c.unique, arguments)
    may_have_nans = x.type in FLOATS and x.size > 1
    if may_have_nans:  # they sort last
        width, queue = BYTES[x.type], x.queue
        last = sorted_address + (x.size - 1) * width
        _c.copy(queue.device.context, counter + COUNTER_BYTES, last, width, queue.stream)
    length = x.queue.read(counter)
    if not (may_have_nans and _ends_in_nan(x, counter)):
        return x.trim(values, length), x.trim(counts, length) if with_counts else None
    runs = _Runs(Operand(in_order, "x"))
    if not with_counts:
        return runs.values(counter), None
    starts = runs.starts(counter)
    return runs.x.gather(starts.address, starts.size), runs.lengths(starts)


def unique_values(x: Array, /) -> Array:
    """The distinct items of the flattened x, ascending. Each NaN is distinct, and -0 equals +0."""
    items = Operand(x, "x")
    with items.queue.counter("unique_values") as counter:
        values: Array = _distinct(items, counter, with_counts=False)[0]
    return values


def unique_counts(x: Array, /) -> UniqueCounts[Array]:
    """unique_values(), and how often each occurs."""
    items = Operand(x, "x")
    with items.queue.counter("unique_counts") as counter:
        return UniqueCounts(*_distinct(items, counter, with_counts=True))


def unique_inverse(x: Array, /) -> UniqueInverse[Array]:
    """unique_values(), and in x's shape, each item's index among them."""
    items = Operand(x, "x")
    with items.queue.counter("unique_inverse") as counter:
        in_order, order = _sort_with_order(items)
        runs = _Runs(in_order)
        inverse = runs.inverse(order, items.shape)
        return UniqueInverse(runs.values(counter), inverse)


def unique_all(x: Array, /) -> UniqueAll[Array]:
    """All of the other unique_ calls, and each value's first index in the flattened x."""
    items = Operand(x, "x")
    with items.queue.counter("unique_all") as counter:
        in_order, order = _sort_with_order(items)
        runs = _Runs(in_order)
        inverse = runs.inverse(order, items.shape)
        starts = runs.starts(counter)
    values = runs.x.gather(starts.address, starts.size)
    indices = order.gather(starts.address, starts.size)
    return UniqueAll(values, indices, inverse, runs.lengths(starts))
