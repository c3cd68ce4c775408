"""An argsort of float32 keys through ctypes, on any device's memory."""
import ctypes
from contextlib import ExitStack, contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any, Callable, Iterator, Optional

# From parprim/context.h and parprim/base.h. These values never change.
DEVICE_HOST = -1
F32 = 10
INDICES = 0x80

library = ctypes.CDLL("libparprim.so.1")
library.parprim_last_error.restype = c_char_p


def bind(name: str, *argument_types: Any) -> Callable[..., None]:
    """The C function of that name, which raises an error if it fails."""
    function = library[name]
    # Without these, ctypes would cut addresses and sizes down to an int.
    function.argtypes = argument_types

    def call(*arguments: object) -> None:
        if function(*arguments) != 0:
            raise RuntimeError(library.parprim_last_error().decode())

    return call


context_create = bind("parprim_context_create", POINTER(c_void_p), c_int)
context_destroy = bind("parprim_context_destroy", c_void_p)
plan_sort = bind("parprim_plan_sort", c_void_p, POINTER(c_void_p), c_int,
                 c_size_t, c_size_t, c_uint)
plan_destroy = bind("parprim_plan_destroy", c_void_p)
sort = bind("parprim_sort", c_void_p, c_void_p, c_void_p, c_void_p, c_void_p,
            c_size_t, c_void_p)

# Takes the addresses of the int64 output and the keys, a count and a stream.
Argsort = Callable[[int, int, int, Optional[int]], None]


@contextmanager
def plan_argsort(device: int, max_count: int) -> Iterator[Argsort]:
    """Plans once, for any number of calls within the `with` block."""
    context, plan = c_void_p(), c_void_p()

    def run(order: int, keys: int, count: int, stream: Optional[int]) -> None:
        sort(plan, None, order, keys, None, count, stream)

    with ExitStack() as cleanup:
        context_create(byref(context), device)
        cleanup.callback(context_destroy, context)
        plan_sort(context, byref(plan), F32, ctypes.sizeof(ctypes.c_int64),
                  max_count, INDICES)
        cleanup.callback(plan_destroy, plan)
        yield run
