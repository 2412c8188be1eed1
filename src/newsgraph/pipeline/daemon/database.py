"""The store as seen from the event loop: one connection on a thread of its own, that outlasts a full disk."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from newsgraph.errors import StoreError
from newsgraph.pipeline.daemon.logs import log
from newsgraph.store import Store, upkeep

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(eq=False)
class _Call(Generic[R]):
    work: Callable[[], R]
    results: list[R] = field(default_factory=list)
    """Empty until the work is committed."""


def _in_one_transaction(store: Store, calls: list[_Call[R]]) -> list[R]:
    with store.write():
        return [call.work() for call in calls]


class Database:
    """Use in ``async with``.

    Args:
        path: The store.
        patient: Wait for as long as it takes when the store cannot be written, instead of raising.
            Another writer is waited for in either case.
    """

    def __init__(self, path: Path, *, patient: bool) -> None:
        self._path, self._patient = path, patient
        self._thread = ThreadPoolExecutor(1, "store")
        self._turn = asyncio.Lock()
        self._grouping = asyncio.Lock()
        self._waiting: list[_Call[Any]] = []
        self.trouble: str | None = None
        """Why the store cannot be used just now."""

    async def __aenter__(self) -> Self:
        self._store = await asyncio.wrap_future(self._thread.submit(upkeep.open_impatiently, self._path))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._thread.submit(self._store.close)
        self._thread.shutdown()

    async def call(
        self, function: Callable[Concatenate[Store, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run a function of the store, again if need be: it must do all its writing in one transaction."""
        try:
            return await self._run(lambda: function(self._store, *args, **kwargs))
        except StoreError:
            async with self._turn:  # of all the callers that are stuck, one at a time keeps trying
                return await self._persist(lambda: function(self._store, *args, **kwargs))

    async def call_grouped(
        self, function: Callable[Concatenate[Store, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """As :meth:`call`, in one transaction with the others that wait. A commit costs more than a save.

        If any of them fails, nothing is written and each is run alone, so that a failure is its own.
        """
        own: _Call[R] = _Call(lambda: function(self._store, *args, **kwargs))
        self._waiting.append(own)
        async with self._grouping:
            if own in self._waiting:
                await asyncio.sleep(0)  # for the rest of a worker's batch to arrive
                group, self._waiting = self._waiting, []
                with suppress(Exception):
                    for call, result in zip(group, await self.call(_in_one_transaction, group), strict=True):
                        call.results.append(result)
        return own.results[0] if own.results else await self.call(function, *args, **kwargs)

    async def _persist(self, work: Callable[[], R]) -> R:
        began = time.monotonic()
        for attempt in count():
            try:
                result = await self._run(work)
                break
            except StoreError as error:
                if not upkeep.is_busy(error):
                    if not self._patient:
                        raise
                    if self.trouble is None:
                        log(logging.ERROR, "store_unwritable", problem=str(error))
                    self.trouble = str(error)
                await asyncio.sleep(min(0.1 * (attempt + 1), 5))
        if self.trouble is not None:
            log(logging.INFO, "store_writable", waited=round(time.monotonic() - began))
            self.trouble = None
        return result

    def _run(self, work: Callable[[], R]) -> asyncio.Future[R]:
        return asyncio.wrap_future(self._thread.submit(upkeep.attempt, self._store, work))
