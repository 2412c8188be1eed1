"""Putting off the search for reference cycles, and the return of freed memory."""

from __future__ import annotations

import atexit
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_KEPT = 128 << 20
KEEPING_MEMORY = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(_KEPT),
    "_RJEM_MALLOC_CONF": "oversize_threshold:0,dirty_decay_ms:5000",
}
"""The environment that does for a new process what :func:`keeping_memory` does, and the same for Polars."""
_TRIM_THRESHOLD, _MMAP_MAX = -1, -4
_NEW_OBJECTS = 50_000


@contextmanager
def no_collection() -> Iterator[None]:
    """For work that makes many small objects and no cycles, where looking for those only takes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def long_lived() -> Iterator[None]:
    """As :func:`no_collection`, for work that fills caches: those are not searched when it ends either."""
    with no_collection():
        yield
        if not gc.get_freeze_count():  # or it would undo the program's own
            gc.freeze()
            gc.unfreeze()  # into the oldest generation


def collect_seldom() -> None:
    """For a process of our own. By default Python looks after every 700 new objects, and once more at exit.

    Most of ours are those of the libraries that it loads, and live as long as it does.
    """
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)


@contextmanager
def keeping_memory() -> Iterator[None]:
    """Have glibc reuse large blocks. Fresh pages cost three times as much as copying bytes to a worker."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    import ctypes

    libc = ctypes.CDLL(None)
    libc.mallopt(_MMAP_MAX, 0)
    libc.mallopt(_TRIM_THRESHOLD, _KEPT)
    try:
        yield
    finally:
        libc.mallopt(_MMAP_MAX, 65_536)  # the default
        libc.malloc_trim(0)
