"""Element types and operators, by the library's codes."""

from numbers import Integral, Real
from operator import index
from typing import Any, Protocol, TypeVar

from . import _c


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Array = TypeVar("Array", bound=SupportsDLPack)
Shape = tuple[int, ...]

BOOL = -1  # for allocating; to the library, booleans are U8

# As all three array libraries spell them.
NAMES = {
    BOOL: "bool",
    _c.I8: "int8",
    _c.U8: "uint8",
    _c.I16: "int16",
    _c.U16: "uint16",
    _c.I32: "int32",
    _c.U32: "uint32",
    _c.I64: "int64",
    _c.U64: "uint64",
    _c.F16: "float16",
    _c.BF16: "bfloat16",
    _c.F32: "float32",
    _c.F64: "float64",
}
# As formulas spell them.
C_NAMES = {
    **{code: f"{name}_t" for code, name in NAMES.items() if "int" in name},
    _c.F16: "_Float16",
    _c.BF16: "__bf16",
    _c.F32: "float",
    _c.F64: "double",
}
HALVES = frozenset({_c.F16, _c.BF16})
FLOATS = HALVES | {_c.F32, _c.F64}
INFINITY_BITS = {_c.F16: 0x7C00, _c.BF16: 0x7F80, _c.F32: 0xFF << 23, _c.F64: 0x7FF << 52}
UNSIGNED = frozenset({_c.U8, _c.U16, _c.U32, _c.U64})
BYTES = {
    **dict.fromkeys((BOOL, _c.I8, _c.U8), 1),
    **dict.fromkeys((_c.I16, _c.U16, *HALVES), 2),
    **dict.fromkeys((_c.I32, _c.U32, _c.F32), 4),
    **dict.fromkeys((_c.I64, _c.U64, _c.F64), 8),
}
INDEX_BYTES = BYTES[_c.I64]

OPERATORS = {
    "sum": _c.SUM,
    "prod": _c.PRODUCT,
    "min": _c.MIN,
    "max": _c.MAX,
    "and": _c.AND,
    "or": _c.OR,
    "xor": _c.XOR,
}

Choice = TypeVar("Choice")


def choose(name: str, word: str, choices: dict[str, Choice]) -> Choice:
    if word not in choices:
        raise ValueError(f"{name} is {word!r}, not one of {', '.join(map(repr, choices))}")
    return choices[word]


def integer(name: str, value: Any) -> int:
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{name} is a {type(value).__name__}, not an integer") from None


def number_of(value: Any) -> float | None:
    """A scalar of Python or NumPy as an int or a float. Anything else gives None."""
    if type(value) is float or type(value) is int:
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    is_numpys_bool = type(value).__name__ in ("bool", "bool_")  # which is no Integral
    return int(value) if is_numpys_bool else None


def integer_range(code: int) -> range:
    if code == BOOL:
        return range(2)
    span = 1 << 8 * BYTES[code]
    return range(span) if code in UNSIGNED else range(-span // 2, span // 2)


def sum_type(code: int) -> int:
    """The array API standard's type for a sum."""
    if code in FLOATS:
        return code
    return _c.U64 if code in UNSIGNED else _c.I64
