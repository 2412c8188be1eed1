"""Taking turns: how often each server is asked, and how many requests are under way."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from protego import Protego

PATIENCE = 1.0
"""The seconds after which a request counts as slow, and no longer keeps another from starting."""


class Gate:
    """A limit on requests under way that slow ones do not count against, so they hold up nobody."""

    def __init__(self, size: int) -> None:
        self._free = asyncio.Semaphore(size)

    @asynccontextmanager
    async def passage(self, go: asyncio.Event) -> AsyncIterator[None]:
        """Wait for a place, and then for ``go``."""
        held = True

        def release() -> None:
            nonlocal held
            if held:
                held = False
                self._free.release()

        await self._free.acquire()
        timer = None
        try:
            await go.wait()
            timer = asyncio.get_running_loop().call_later(PATIENCE, release)
            yield
        finally:
            if timer:
                timer.cancel()
            release()


@dataclass
class Host:
    """What is remembered about one server."""

    gate: Gate = field(default_factory=lambda: Gate(6))
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_start: float = float("-inf")
    """On the monotonic clock."""
    paused_until: float = 0
    """On the wall clock, because a pause outlives the process."""
    crawl_delay: float = 0
    robots: Protego | None = None
    """None until it is read, and while it cannot be."""
    robots_problem: str = ""
    robots_expire: float = float("-inf")
    robots_turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def is_forgettable(self) -> bool:
        idle = time.monotonic() - self.last_start > 6 * 3600
        return (
            idle and self.paused_until < time.time() and not (self.turn.locked() or self.robots_turn.locked())
        )
