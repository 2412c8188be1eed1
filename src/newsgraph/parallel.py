"""Running a function on every core, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from newsgraph.errors import NewsgraphError
from newsgraph.garbage import KEEPING_MEMORY, collect_seldom

T = TypeVar("T")
R = TypeVar("R")

ATTEMPTS = 3
"""How often workers may die with no result in between, before the work itself is blamed."""
_AHEAD = 3
"""Items sent to each worker before it needs them."""
_BACKLOG = 10
"""Results that may wait for an earlier one."""
_CLUSTER_SECONDS = 60
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_DIED = "Worker processes keep dying, perhaps for lack of memory. Try fewer workers."


class Executor(Protocol):
    """``map``, or the same on several cores or machines. Each item holds all that its work needs."""

    def __call__(self, function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]: ...


def parallel_map(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    serial_below: int = 2,
    join_in: bool = False,
    threads: bool = False,
) -> Iterator[R]:
    """Like ``map``: results come in order, and only a few items for each worker are taken ahead.

    The work of a worker that dies is done again, so ``function`` must be pure. Make each item worth a
    tenth of a second or more. Workers stay alive for a while after a call, with whatever they cached.

    Args:
        function: Anything that can be pickled, as the items and results must be.
        items: May be a stream of any length.
        workers: How many processes; by default one for each core. With 1 the work is done in this one.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        serial_below: Fewer items than this are not worth starting processes for.
        join_in: Count this process as a worker, busy whenever it would wait. That saves starting one
            and sending it work, but a crash in ``function`` can then end the caller.
        threads: With no scheduler, use threads: for work that is mostly NumPy's, on data too large to copy.
    """
    if workers is not None and workers < 1:
        raise NewsgraphError(f"The number of workers must be 1 or more, not {workers}.")
    items = iter(items)
    if scheduler is not None:
        yield from _on_cluster(function, items, scheduler)
        return
    head = [] if workers == 1 else list(islice(items, serial_below))
    count = 1 if len(head) < serial_below else workers or _cores()
    items = chain(head, items)
    if count == 1:
        yield from map(function, items)
    elif threads:
        with ThreadPoolExecutor(count) as pool:
            yield from _in_order(
                lambda item: pool.submit(function, item), items, lambda: count, BrokenExecutor
            )
    else:
        yield from _on_cores(function, items, count - join_in, join_in)


def private_pool(workers: int) -> futures.Executor:
    """Processes of the caller's own, for a service that must know which task a crash belongs to."""
    import loky

    pool: futures.Executor = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    return pool


def _cores() -> int:
    import loky

    return int(loky.cpu_count())


def _on_cores(function: Callable[[T], R], items: Iterator[T], workers: int, join_in: bool) -> Iterator[R]:
    import loky

    # loky replaces a worker that has grown, as ours do when their caches fill. Nothing is lost.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", module="loky")

    def submit(item: T) -> Future[R]:
        pool = loky.get_reusable_executor(
            workers,
            timeout=60,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=_ONE_THREAD | KEEPING_MEMORY,
        )
        try:
            future: Future[R] = pool.submit(function, item)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        return future

    return _in_order(submit, items, lambda: workers, BrokenExecutor, function if join_in else None)


def _on_cluster(function: Callable[[T], R], items: Iterator[T], scheduler: str) -> Iterator[R]:
    try:
        import dask.config
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise NewsgraphError("A scheduler needs Dask: in newsgraph's folder, pip install '.[dask]'") from None
    try:
        resolve_address(scheduler)  # a client that fails on a malformed address hangs when collected
        client: Any = Client(scheduler, set_as_default=False, timeout=10)  # type: ignore[no-untyped-call,unused-ignore]
    except (OSError, ValueError) as error:
        raise NewsgraphError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None

    def submit(item: T) -> Any:
        # Held in a closure, or Dask would search the item for tasks and keys of its own.
        # Its advice on large items is for the authors of a program, not for the users.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
            return client.submit(lambda: function(item), pure=False)

    def threads() -> int:
        return max(sum(client.nthreads().values()), 1)

    try:
        with client:
            client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
            yield from _in_order(submit, items, threads, KilledWorker)
    except ImportError as error:
        raise NewsgraphError(f"The workers of {scheduler} need this release of newsgraph: {error}") from None
    except (OSError, CancelledError, ClosedClientError) as error:
        raise NewsgraphError(f"The cluster at {scheduler} failed: {error}") from None


def _in_order(
    submit: Callable[[T], Future[R]],
    items: Iterator[T],
    workers: Callable[[], int],
    died: type[Exception],
    here: Callable[[T], R] | None = None,
) -> Iterator[R]:
    pending: deque[tuple[T, Future[R]]] = deque()
    deaths = 0
    try:
        while True:
            wanted = _AHEAD * workers()
            is_held_up = not (pending and pending[0][1].done())  # or it is the caller who is behind
            spare = wanted + _BACKLOG * is_held_up - len(pending)
            if (room := min(wanted - sum(not future.done() for _, future in pending), spare)) > 0:
                pending.extend((item, submit(item)) for item in islice(items, room))
            if not pending:
                return
            if here and spare > 0 and not pending[0][1].done() and (taken := list(islice(items, 1))):
                pending.append((taken[0], Future()))
                pending[-1][1].set_result(_politely(here, taken[0]))
                continue
            try:
                result = pending[0][1].result()
            except died:
                if (deaths := deaths + 1) == ATTEMPTS:
                    raise NewsgraphError(_DIED) from None
                pending = deque((item, submit(item)) for item, _ in pending)
            else:
                deaths = 0
                pending.popleft()
                yield result
    finally:
        for _, future in pending:
            future.cancel()


def _politely(function: Callable[[T], R], item: T) -> R:
    """Workers stand idle until a thread here has taken their results, and it needs the GIL for each piece."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        return function(item)
    finally:
        sys.setswitchinterval(usual)


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C and a service's stop signal to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if os.getppid() == parent:  # on Windows a launcher stands between us
        threading.Thread(target=watch, daemon=True).start()
