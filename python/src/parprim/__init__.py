"""Parallel primitives for NumPy, PyTorch and CuPy arrays, on the CPU and on NVIDIA GPUs.

Each call runs on its arrays' device and on their library's current stream, and returns arrays of
that library. Indices and counts are int64. The manual is doc/python.md.
"""

from ._c import VERSION, DataError, DeviceError
from ._group import Groups, group_by
from ._map import map
from ._queues import synchronize
from ._scan import cumulative_sum, recurrence
from ._sort import Sorted, argsort, searchsorted, sort, sort_with_indices, top_k
from ._table import Table
from ._unique import (
    UniqueAll,
    UniqueCounts,
    UniqueInverse,
    unique_all,
    unique_counts,
    unique_inverse,
    unique_values,
)

__version__ = VERSION
__all__ = [
    "DataError",
    "DeviceError",
    "Groups",
    "Sorted",
    "Table",
    "UniqueAll",
    "UniqueCounts",
    "UniqueInverse",
    "argsort",
    "cumulative_sum",
    "group_by",
    "map",
    "recurrence",
    "searchsorted",
    "sort",
    "sort_with_indices",
    "synchronize",
    "top_k",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]
