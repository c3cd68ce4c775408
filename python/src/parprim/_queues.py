"""Devices with their cached plans, and queues, which run those on one library's stream."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from . import _c
from ._libraries import Library, by_array_class, find_library
from ._types import SupportsDLPack

MAX_PLANS = 256  # of a device, besides those in graphs
MAX_QUEUES = 32
MAX_SPARE_BYTES = 4 << 20  # a queue keeps a workspace up to this, which saves an allocation a call
PER_THREAD_STREAM = 2  # cudaStreamPerThread: one handle for many streams, which must share nothing
DLPACK_GPUS = 2, 13  # the kinds of device of CUDA's own and managed memory
COUNTER_BYTES = 8

# A planner of the extension, and its arguments after the context.
Recipe = tuple[Any, ...]


class Handle:
    """Owns a plan or table. Destroying one on a GPU may wait, which garbage collection must not,
    so there it is left to the next call that may wait anyway."""

    __slots__ = ("destroy", "device", "value", "workspace_bytes")

    def __init__(
        self, device: "Device", destroy: Callable[[int], None], value: int, workspace_bytes: int = 0
    ) -> None:
        self.device = device
        self.destroy = destroy
        self.value = value
        self.workspace_bytes = workspace_bytes

    def __del__(self) -> None:
        if self.device.is_host:
            self.destroy(self.value)
        else:
            self.device.garbage.append((self.destroy, self.value))


class Device:
    def __init__(self, ordinal: int) -> None:
        self.ordinal = ordinal
        self.is_host = ordinal == _c.DEVICE_HOST
        self.context = _c.context_create(ordinal)
        # By stream and recipe. The least recently used comes first.
        self.plans: dict[tuple[int | None, Recipe], Handle] = {}
        self.captured: dict[tuple[int | None, Recipe], Handle] = {}
        # Formulas that may yet report a fault, each with its stream, or None if it is in a graph.
        self.watched: dict[int, tuple[Handle, int | None]] = {}
        self.garbage: list[tuple[Callable[[int], None], int]] = []
        self.counters: list[int] = []

    def plan(self, recipe: Recipe) -> Handle:
        return Handle(self, _c.plan_destroy, *recipe[0](self.context, *recipe[1:]))

    def collect(self) -> None:
        """Destroys the garbage and the plans past the bound. May wait."""
        for key in list(self.plans)[: 1 - MAX_PLANS]:
            self.plans.pop(key, None)
        if self.watched:  # one that is dropped here reports as it is destroyed
            live = {plan.value for plan in [*self.plans.values(), *self.captured.values()]}
            for value in set(self.watched) - live:
                self.watched.pop(value, None)
        while True:
            try:
                destroy, value = self.garbage.pop()
            except IndexError:  # not tested beforehand, as another thread may take the last
                return
            destroy(value)


_devices: dict[int, Device] = {}


def device_of(ordinal: int) -> Device:
    return _devices.get(ordinal) or _devices.setdefault(ordinal, Device(ordinal))


class Queue:
    """An array library's stream on a device. The CPU's stream is None."""

    def __init__(self, library: Library, ordinal: int, stream: int | None) -> None:
        self.library = library
        self.device = device_of(ordinal)
        self.stream = stream
        self.allocate = library.allocator(ordinal)
        self._shares_workspace = stream not in (None, PER_THREAD_STREAM)
        self._spare: tuple[Any, int, int] = (None, 0, 0)  # array, address and bytes

    def is_capturing(self) -> bool:
        return _c.is_capturing(self.stream) if self.stream else False

    def poll(self) -> None:
        """Raises a fault that the device has met by now. Never waits."""
        if self.device.watched:
            _c.poll_maps(self.stream, self.device.watched)

    def run(
        self,
        recipe: Recipe,
        call: Callable[..., None],
        arguments: tuple[object, ...],
        may_fault: bool = False,
    ) -> None:
        """Calls with the recipe's plan, and a workspace from the library's allocator."""
        device, stream, watched = self.device, self.stream, self.device.watched
        is_capturing = stream and _c.is_capturing(stream)
        if is_capturing:
            self.library.check_capture()

        # A plan serves one call at a time, so it is out of the cache while it runs.
        key = stream, recipe
        plan = device.plans.pop(key, None) or device.captured.get(key)
        if plan is None:
            if not is_capturing:
                device.collect()
            plan = device.plan(recipe)
        if is_capturing:
            plan = device.captured.setdefault(key, plan)
        try:
            # The call itself reports its own plan's fault.
            if watched and not is_capturing and len(watched) > (plan.value in watched):
                _c.poll_maps(stream, watched)
            # A graph may run on any stream, so it needs a workspace of its own.
            workspace = self._spare
            if plan.workspace_bytes > workspace[2] or is_capturing:
                workspace = self._new_workspace(plan.workspace_bytes, not is_capturing)
            call(plan.value, workspace[1], workspace[2], stream, *arguments)
        finally:
            device.plans[key] = plan
            if may_fault and stream is not None:
                watched[plan.value] = plan, None if key in device.captured else stream

    def _new_workspace(self, size: int, may_keep: bool) -> tuple[Any, int, int]:
        if size == 0:
            return None, 0, 0
        workspace = *self.allocate(size, self.library.dtypes[_c.U8]), size
        if may_keep and self._shares_workspace and size <= MAX_SPARE_BYTES:
            self._spare = workspace
        return workspace

    def wait(self) -> None:
        # The wait reports this stream's faults, so later calls need not poll for them.
        watched = self.device.watched
        settled = {key: entry for key, entry in watched.copy().items() if entry[1] == self.stream}
        for key in settled:
            watched.pop(key, None)
        try:
            _c.synchronize(self.device.context, self.stream)
        except BaseException:
            watched.update(settled)  # it reports only one
            raise

    @contextmanager
    def counter(self, call_name: str) -> Iterator[int]:
        """The address of two counts that the device may write. The block ends by reading them."""
        if self.is_capturing():
            raise ValueError(
                f"{call_name} cannot be captured in a graph, as its length depends on the data"
            )
        try:
            address = self.device.counters.pop()
        except IndexError:
            address = _c.counter_create(self.device.context, 2 * COUNTER_BYTES)
        try:
            yield address
        except BaseException:
            self.wait()  # or queued work might write to it under its next user
            raise
        finally:
            self.device.counters.append(address)

    def read(self, counter: int) -> int:
        self.wait()
        return _c.counter_read(counter)


queue_of = lru_cache(MAX_QUEUES)(Queue)


def synchronize(like: SupportsDLPack, /) -> None:
    """Waits for the current stream of an array's library and device, and raises any DataError."""
    library = by_array_class.get(type(like)) or find_library(like, "like")
    kind, ordinal = like.__dlpack_device__()
    if kind in DLPACK_GPUS:
        queue = queue_of(library, ordinal, library.stream(ordinal))
    else:
        queue = queue_of(library, _c.DEVICE_HOST, None)
    queue.wait()
    queue.device.collect()
