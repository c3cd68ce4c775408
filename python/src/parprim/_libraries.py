"""What differs among NumPy, PyTorch and CuPy. None is imported: whoever has an array did so."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from . import _c
from ._types import BOOL, NAMES, Shape

# From a shape and a dtype to a new array and its address.
Allocator = Callable[[Shape | int, Any], tuple[Any, int]]


class Library(ABC):
    address: Callable[[Any], int]
    stream: Callable[[int], int]  # the current one of a GPU

    def __init__(self, module: Any, dtypes: dict[int, Any]) -> None:
        self.module = module
        self.dtypes = dtypes
        self.codes = {dtype: code for code, dtype in dtypes.items()}

    @abstractmethod
    def export(self, x: Any) -> tuple[Any, object]:
        """x, or a copy where DLPack cannot describe it, and the capsule of that."""

    @abstractmethod
    def empty(self, device: int, shape: Shape | int, dtype: Any) -> tuple[Any, int]:
        """A new array and its address."""

    def allocator(self, device: int) -> Allocator:
        return partial(self.empty, device)

    @abstractmethod
    def prepare_write(self, x: Any) -> bool:
        """Announces a change of x's items, or says that it is read-only."""

    def check_capture(self) -> None:
        """Refuses a graph capture, unless the allocator keeps a graph's memory for its replays."""
        raise ValueError(
            f"a call cannot be captured on {self.module.__name__}'s arrays, as its allocator would"
            " reuse memory that the graph needs"
        )

    def assign(self, out: Any, x: Any) -> None:
        """Casts and broadcasts."""
        self.module.copyto(out, x, casting="unsafe")

    def fill(self, out: Any, value: float) -> None:
        out.fill(value)

    def code_of(self, dtype: Any) -> int | None:
        return self.codes.get(self.module.dtype(dtype))


def _numpy_dtypes(module: Any) -> dict[int, Any]:
    return {code: module.dtype(name) for code, name in NAMES.items() if code != _c.BF16}


class NumPy(Library):
    def __init__(self, module: Any) -> None:
        super().__init__(module, _numpy_dtypes(module))
        self.address = attrgetter("ctypes.data")

    def export(self, x: Any) -> tuple[Any, object]:
        if type(x) is not self.module.ndarray:
            if isinstance(x, self.module.ma.MaskedArray):
                raise TypeError("its mask would be ignored; pass filled() or compressed()")
            x = self.module.asarray(x)
        flags = x.flags
        if not (flags.c_contiguous and flags.aligned and x.dtype.isnative):
            x = x.astype(x.dtype.newbyteorder("="), order="C")
        # Only NumPy's later releases export read-only arrays and booleans.
        shown = x
        if not x.flags.writeable:
            interface = {**x.__array_interface__, "data": (x.ctypes.data, False)}
            shown = self.module.asarray(SimpleNamespace(__array_interface__=interface))
        if x.dtype == self.dtypes[BOOL]:
            shown = shown.view(self.dtypes[_c.U8])
        return x, shown.__dlpack__()

    def empty(self, device: int, shape: Shape | int, dtype: Any) -> tuple[Any, int]:
        array = self.module.empty(shape, dtype)
        return array, array.ctypes.data

    def prepare_write(self, x: Any) -> bool:
        return bool(x.flags.writeable)


class PyTorch(Library):
    def __init__(self, module: Any) -> None:
        names = {code: name for code, name in NAMES.items() if hasattr(module, name)}
        super().__init__(module, {code: getattr(module, name) for code, name in names.items()})
        self.address = module.Tensor.data_ptr
        self._to_dlpack = module.utils.dlpack.to_dlpack
        self._increment_version = module.autograd.graph.increment_version
        self._forward_ad = module.autograd.forward_ad
        self._is_jit_tracing = module._C._is_tracing
        self._dispatch_modes = module._C._len_torch_dispatch_stack
        if module.version.cuda:
            # What PyTorch's own compiler calls, as the public ways take microseconds more.
            self.stream = module._C._cuda_getCurrentRawStream
            self._current_device = module._C._cuda_getDevice
            empty_strided = module._C._dynamo.guards._empty_strided_cuda
            self._on_current_device: Allocator = partial(_c.allocate, empty_strided, self.address)

    def export(self, x: Any) -> tuple[Any, object]:
        if x.requires_grad:
            raise ValueError("it requires gradients, which results do not carry; pass detach()")
        if self._forward_ad._current_level >= 0 and self._has_tangent(x):
            raise ValueError("it has a tangent, which results do not carry; pass detach()")
        if self._is_jit_tracing() or (self._dispatch_modes() and self._is_fx_tracing()):
            raise ValueError("it is being traced, and a trace would leave parprim's work out")
        try:
            # view() refuses the null storage of a wrapper such as DTensor, but an offset hides it.
            if x.storage_offset() and self._has_null_storage(x):
                raise TypeError("it has no storage of its own")
            if x.is_neg():
                x = x.resolve_neg()
            return x, self._to_dlpack(x)
        except (BufferError, RuntimeError):
            if x.layout is not self.module.strided:
                raise TypeError(f"its layout is {x.layout}; pass to_dense()") from None
            raise

    def _has_null_storage(self, x: Any) -> bool:
        return bool(x.data_ptr() == x.storage_offset() * x.element_size() and x.numel())

    def _has_tangent(self, x: Any) -> bool:
        return self._forward_ad.unpack_dual(x).tangent is not None

    def _is_fx_tracing(self) -> bool:
        inner = self.module._C
        return inner._get_dispatch_mode(inner._TorchDispatchModeKey.PROXY) is not None

    def check_capture(self) -> None:
        """Each graph has a pool of its own."""

    def empty(self, device: int, shape: Shape | int, dtype: Any) -> tuple[Any, int]:
        if device >= 0 and device == self._current_device():
            return self._on_current_device(shape, dtype)
        place = f"cuda:{device}" if device >= 0 else "cpu"
        array = self.module.empty(shape, dtype=dtype, device=place)
        return array, array.data_ptr()

    def allocator(self, device: int) -> Allocator:
        is_only_gpu = device >= 0 and self.module.cuda.device_count() == 1
        return self._on_current_device if is_only_gpu else super().allocator(device)

    def prepare_write(self, x: Any) -> bool:
        # So that autograd notices if it has saved x for a backward pass.
        if not x.is_inference():
            self._increment_version(x)
        return True

    def assign(self, out: Any, x: Any) -> None:
        out.copy_(x)

    def fill(self, out: Any, value: float) -> None:
        out.fill_(value)

    def code_of(self, dtype: Any) -> int | None:
        return self.codes.get(dtype)


class CuPy(Library):
    def __init__(self, module: Any) -> None:
        super().__init__(module, _numpy_dtypes(module))
        self.address = attrgetter("data.ptr")
        current_stream = module.cuda.get_current_stream
        self.stream = lambda device: int(current_stream(device).ptr)
        self._current_device = module.cuda.runtime.getDevice

    def export(self, x: Any) -> tuple[Any, object]:
        if not x.dtype.isnative:
            raise TypeError("its bytes are swapped, which CuPy's own kernels do not read either")
        return x, x.__dlpack__(stream=-1)  # -1 asks for no synchronisation

    def empty(self, device: int, shape: Shape | int, dtype: Any) -> tuple[Any, int]:
        if device != self._current_device():
            with self.module.cuda.Device(device):
                return self.empty(device, shape, dtype)
        array = self.module.ndarray(shape, dtype)
        return array, array.data.ptr

    def prepare_write(self, x: Any) -> bool:
        return True

    def assign(self, out: Any, x: Any) -> None:
        with out.device:
            super().assign(out, x)

    def fill(self, out: Any, value: float) -> None:
        with out.device:
            super().fill(out, value)


_KINDS: tuple[tuple[str, str, Callable[[Any], Library]], ...] = (
    ("numpy", "ndarray", NumPy),
    ("torch", "Tensor", PyTorch),
    ("cupy", "ndarray", CuPy),
)
_by_name: dict[str, Library] = {}
by_array_class: dict[type, Library] = {}


def find_library(x: object, name: str) -> Library:
    """The library of an array whose class is not yet in by_array_class."""
    for module_name, class_name, kind in _KINDS:
        module = sys.modules.get(module_name)
        if isinstance(x, getattr(module, class_name, ())):
            library = by_array_class[type(x)] = _by_name.setdefault(module_name, kind(module))
            return library
    raise TypeError(f"{name} is a {type(x).__name__}, not an array of NumPy, PyTorch or CuPy")
