"""Locks that a fork waits for, so that the child inherits them free, and what they guard whole."""

import os
from threading import Lock
from weakref import WeakSet

_locks: WeakSet[Lock] = WeakSet()
_listing = Lock()  # guards _locks
_held: list[Lock] = []


def fork_safe_lock() -> Lock:
    lock = Lock()
    with _listing:
        _locks.add(lock)
    return lock


def _hold_all() -> None:
    _listing.acquire()
    for lock in list(_locks):
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _listing.release()


os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
