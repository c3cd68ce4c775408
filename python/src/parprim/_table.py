"""Hash tables."""

from collections.abc import Callable
from typing import Any, Generic, Literal, NoReturn, Self

from . import _c
from ._locks import fork_safe_lock
from ._operands import Operand
from ._queues import Handle, Queue, queue_of
from ._types import BOOL, BYTES, FLOATS, NAMES, OPERATORS, Array, choose, integer

_COMBINERS = {word: OPERATORS[word] for word in ("sum", "min", "max")}


def _capacity(capacity: int) -> int:
    count = integer("capacity", capacity)
    if not 0 <= count < 1 << 64:
        raise ValueError(f"capacity is {count}, which is negative or has over 64 bits")
    return count


class Table(Generic[Array]):
    """A hash table that grows as needed: a map, or without `values` a set.

    It starts with the given batch, which may be empty, and takes its library, device and dtypes
    from that. Keys are integers and values are integers or floats, all of 32 or 64 bits. A batch
    that adds keys may wait for the device, unless `capacity` or reserve() has left room for it.
    """

    def __init__(self, keys: Array, /, values: Array | None = None, *, capacity: int = 0) -> None:
        given = Operand(keys, "keys")
        if given.type in FLOATS or BYTES[given.type] < BYTES[_c.I32]:
            raise TypeError(f"keys has dtype {NAMES[given.kind]}, not an integer of 32 or 64 bits")
        self._value_type = None if values is None else Operand(values, "values", given).kind
        if self._value_type is not None and BYTES[self._value_type] < BYTES[_c.I32]:
            raise TypeError(f"values has dtype {NAMES[self._value_type]}, not 32 or 64 bits")
        self._like = Operand(given.empty(0)[0], "the table")
        self._lock = fork_safe_lock()
        device = self._queue().device
        device.collect()
        table = _c.table_create(device.context, given.type, self._value_type, _capacity(capacity))
        self._handle: Handle | None = Handle(device, _c.table_destroy, table)
        self.insert(keys, values)

    def insert(self, keys: Array, /, values: Array | None = None) -> None:
        """Sets each key's value. Among equal keys in one batch, any may win."""
        batch = self._keys(keys)
        if self._value_type is None and values is None:
            self._call(_c.table_insert, batch.address, 0, batch.size)
        else:
            paired = self._values(values, batch)
            self._call(_c.table_insert, batch.address, paired.address, batch.size)

    def accumulate(
        self, keys: Array, /, values: Array, *, op: Literal["sum", "min", "max"] = "sum"
    ) -> None:
        """Combines each value into its key's. An absent key starts from the operator's identity."""
        batch = self._keys(keys)
        paired = self._values(values, batch)
        code = choose("op", op, _COMBINERS)
        self._call(_c.table_accumulate, code, batch.address, paired.address, batch.size)

    def get(self, keys: Array, /, default: float = 0) -> Array:
        """Each key's value, or `default` for one that is absent."""
        batch = self._keys(keys)
        out: Array
        out, address = batch.full(batch.shape, self._map_type(), default, "default")
        self._call(_c.table_find, address, 0, batch.address, batch.size)
        return out

    def contains(self, keys: Array, /) -> Array:
        """A boolean for each key."""
        batch = self._keys(keys)
        out: Array
        out, address = batch.empty(batch.shape, BOOL)
        self._call(_c.table_find, 0, address, batch.address, batch.size)
        return out

    def erase(self, keys: Array, /) -> None:
        """Removes those of the keys that are present."""
        batch = self._keys(keys)
        self._call(_c.table_erase, batch.address, batch.size)

    def clear(self) -> None:
        self._call(_c.table_clear)

    def reserve(self, capacity: int, /) -> None:
        """Makes room for that many keys in all. Waits."""
        self._call(_c.table_reserve, _capacity(capacity))

    def keys(self) -> Array:
        """In no fixed order. Waits."""
        keys: Array = self._entries(None)[0]
        return keys

    def items(self) -> tuple[Array, Array]:
        """The keys and their values, in no fixed order. Waits."""
        return self._entries(self._map_type())

    def __len__(self) -> int:
        """Waits."""
        size: int = self._call(_c.table_size)
        return size

    def close(self) -> None:
        """Frees the table now, which may wait."""
        with self._lock:
            self._handle = None
        self._like.queue.device.collect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Table cannot be copied or pickled; make another from its items()")

    def _queue(self) -> Queue:
        library, device = self._like.library, self._like.queue.device
        stream = None if device.is_host else library.stream(device.ordinal)
        queue = queue_of(library, device.ordinal, stream)
        if queue.is_capturing():
            raise ValueError("a Table cannot be captured in a graph, as it moves when it grows")
        queue.poll()
        return queue

    def _open_table(self) -> int:
        if self._handle is None:
            raise ValueError("the table is closed")
        return self._handle.value

    def _call(self, call: Callable[..., Any], *arguments: int) -> Any:
        stream = self._queue().stream
        with self._lock:
            return call(self._open_table(), *arguments, stream)

    def _map_type(self) -> int:
        if self._value_type is None:
            raise TypeError("the table is a set, and has no values")
        return self._value_type

    def _keys(self, keys: Array) -> Operand:
        batch = Operand(keys, "keys", self._like)
        batch.require_kind(self._like.type, "the table's keys have")
        return batch

    def _values(self, values: Array | None, keys: Operand) -> Operand:
        code = self._map_type()
        paired = Operand(values, "values", self._like)
        paired.require_kind(code, "the table's values have")
        if paired.shape != keys.shape:
            raise ValueError(f"values has shape {paired.shape}, but keys has {keys.shape}")
        return paired

    def _entries(self, value_type: int | None) -> tuple[Any, Any]:
        stream = self._queue().stream
        with self._lock:
            table = self._open_table()
            size = _c.table_size(table, stream)
            keys, keys_address = self._like.empty(size)
            values, address = (
                (None, 0) if value_type is None else self._like.empty(size, value_type)
            )
            _c.table_entries(table, keys_address, address, 0, size, stream)
        return keys, values
