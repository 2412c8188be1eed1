"""One daemon to a store. The system releases its lock when it dies, so there is never a stale one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from newsgraph.errors import NewsgraphError

_GLANCE = 0.3
"""A daemon that is starting waits so long, in case :func:`is_running` has the lock."""


@contextmanager
def alone(path: Path, wait: float = _GLANCE) -> Iterator[None]:
    import filelock

    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(_lock_of(path), timeout=wait))
        except filelock.Timeout:
            raise NewsgraphError(f"Another daemon is already running on {path}.") from None
        yield


def is_running(path: Path) -> bool:
    if not _lock_of(path).exists():
        return False
    try:
        with alone(path, 0):
            return False
    except NewsgraphError:
        return True
    except PermissionError:  # the lock is another user's, so there is no telling
        return False


def _lock_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-daemon.lock")
