"""The extension. Handles, addresses and streams are integers; see extension/binding.h."""

from collections.abc import Callable, Mapping
from typing import Any

class DataError(RuntimeError): ...
class DeviceError(RuntimeError): ...

VERSION: str
I8: int
U8: int
I16: int
U16: int
I32: int
U32: int
I64: int
U64: int
F16: int
BF16: int
F32: int
F64: int
SUM: int
PRODUCT: int
MIN: int
MAX: int
AND: int
OR: int
XOR: int
BACKWARD: int
DESCENDING: int
INDEX_64: int
INDICES: int
UPPER_BOUND: int
UNSORTED: int
ONE_FACTOR: int
DISTINCT_INDICES: int
DEVICE_HOST: int
ROLE_SCALAR: int
ROLE_OUTPUT: int

# A planner gives a plan and the bytes of its workspace.
plan_sort: Callable[..., tuple[int, int]]
plan_sort_rows: Callable[..., tuple[int, int]]
plan_top_k: Callable[..., tuple[int, int]]
plan_search: Callable[..., tuple[int, int]]
plan_gather: Callable[..., tuple[int, int]]
plan_scatter: Callable[..., tuple[int, int]]
plan_select: Callable[..., tuple[int, int]]
plan_unique: Callable[..., tuple[int, int]]
plan_scan_widening: Callable[..., tuple[int, int]]
plan_scan_rows: Callable[..., tuple[int, int]]
plan_recurrence: Callable[..., tuple[int, int]]
plan_group: Callable[..., tuple[int, int]]
plan_map: Callable[..., tuple[int, int]]

sort: Callable[..., None]
sort_rows: Callable[..., None]
top_k: Callable[..., None]
search: Callable[..., None]
gather: Callable[..., None]
scatter: Callable[..., None]
select: Callable[..., None]
unique: Callable[..., None]
scan: Callable[..., None]
scan_rows: Callable[..., None]
recurrence: Callable[..., None]
group: Callable[..., None]
map: Callable[..., None]
table_reserve: Callable[..., None]
table_insert: Callable[..., None]
table_accumulate: Callable[..., None]
table_find: Callable[..., None]
table_erase: Callable[..., None]
table_clear: Callable[..., None]
table_entries: Callable[..., None]

def plan_destroy(plan: int, /) -> None: ...
def plan_parameters(plan: int, /) -> list[tuple[str, int, int, int, bool, bool]]: ...
def poll_maps(stream: int | None, plans: Mapping[int, object], /) -> None: ...
def table_create(context: int, key: int, value: int | None, capacity: int, /) -> int: ...
def table_destroy(table: int, /) -> None: ...
def table_size(table: int, stream: int | None, /) -> int: ...
def view(capsule: object, /) -> tuple[int, int, tuple[int, ...], int, int, bool]: ...
def allocate(
    empty_strided: Callable[..., Any],
    address_of: Callable[[Any], int],
    shape: tuple[int, ...] | int,
    dtype: object,
    /,
) -> tuple[Any, int]: ...
def context_create(device: int, /) -> int: ...
def synchronize(context: int, stream: int | None, /) -> None: ...
def is_capturing(stream: int, /) -> bool: ...
def copy(context: int, to: int, source: int, size: int, stream: int | None, /) -> None: ...
def counter_create(context: int, size: int, /) -> int: ...
def counter_read(counter: int, /) -> int: ...
def bound(length: int, /) -> int: ...
