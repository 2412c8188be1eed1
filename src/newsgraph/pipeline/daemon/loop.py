"""The daemon's main loop: it starts a task for each feed that is due, and one for each feed's queue."""

from __future__ import annotations

import asyncio
import logging
import signal
import threading
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import loky

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.feeds.client import Client
from newsgraph.ingest.feeds.schedule import DAY, DOWNTIME
from newsgraph.pipeline.daemon.builders import Builder, Builders
from newsgraph.pipeline.daemon.collecting import prepare_worker, work_through
from newsgraph.pipeline.daemon.database import Database
from newsgraph.pipeline.daemon.logs import log
from newsgraph.pipeline.daemon.polling import poll
from newsgraph.pipeline.daemon.presence import alone
from newsgraph.pipeline.daemon.services import Services
from newsgraph.pipeline.daemon.settings import DaemonSettings
from newsgraph.pipeline.daemon.workers import BATCH, Workers
from newsgraph.store import Store, feeds, items, upkeep

_TICK = 1.0
_UPKEEP_EVERY = 30.0
_EXPIRED_AT_ONCE = 2000


class Summary(NamedTuple):
    """What one run of the daemon did."""

    polls: int
    failed_polls: int
    articles: int
    """New ones."""
    from_feed_text: int
    """Of the new articles, those whose page could not be had."""
    edited: int
    set_aside: int
    every_feed_fails: bool
    """No feed could be read when last asked, so no news is coming in."""


def run_daemon(
    path: Path, settings: DaemonSettings, builders: Builders, *, once: bool, stop: threading.Event
) -> Summary:
    """Run until ``stop`` is set or a signal comes or, with ``once``, until every feed is polled and built.

    Stopping abandons whatever is under way, which loses nothing: an item leaves the queue only in the
    transaction that saves its article.
    """
    with alone(path), _stopping_on_signals(stop), ThreadPoolExecutor(1, "daemon") as thread:
        # On a thread, because a notebook's own already runs an event loop.
        return thread.submit(asyncio.run, _run(path, settings, builders, once, stop)).result()


@contextmanager
def _stopping_on_signals(stop: threading.Event) -> Iterator[None]:
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


async def _run(
    path: Path, settings: DaemonSettings, builders: Builders, once: bool, stop: threading.Event
) -> Summary:
    # Names are resolved on these threads; there must be more of them than there are dead name servers.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64, "dns"))
    count = settings.workers or loky.cpu_count()
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(Database(path, patient=not once))
        client = Client(
            timeout=settings.timeout,
            max_bytes=settings.max_bytes,
            host_delay=settings.host_delay,
            contact=settings.contact,
        )
        await stack.enter_async_context(client)
        workers = Workers(partial(prepare_worker, settings.tagger))
        services = Services(settings, db, client, workers, backlog_limit=3 * BATCH * count)
        daemon = _Daemon(services, Builder(services, builders), count)
        if settings.metrics_port:
            from newsgraph.pipeline.daemon.metrics import serving

            await stack.enter_async_context(serving(services, daemon.builder, settings.metrics_port))
        log(logging.INFO, "started", store=str(path), workers=count)
        await daemon.run(once, stop)
        cut_off = not db.trouble and await db.call(upkeep.every_feed_fails)
    counts = services.counts
    summary = Summary(
        polls=counts["polls_ok"] + counts["polls_failed"],
        failed_polls=counts["polls_failed"],
        articles=counts["articles_page"] + counts["articles_feed"],
        from_feed_text=counts["articles_feed"],
        edited=counts["articles_edited"],
        set_aside=counts["articles_set_aside"],
        every_feed_fails=cut_off,
    )
    log(logging.INFO, "stopped", **summary._asdict())
    return summary


class _Daemon:
    def __init__(self, services: Services, builder: Builder, workers: int) -> None:
        self.services, self.builder, self._workers = services, builder, workers
        self._tasks: dict[tuple[str, int], asyncio.Task[Any]] = {}
        self._idle = asyncio.Event()
        self._feed_tasks = 0
        self._failure: BaseException | None = None

    async def run(self, once: bool, stop: threading.Event) -> None:
        for number in range(self._workers):
            self._start("worker", number, self.services.workers.serve())
        main = self._start("main", 0, self._once() if once else self._forever())
        try:
            while not (main.done() or self._failure or stop.is_set()):
                await asyncio.wait([main], timeout=0.1)
        finally:
            while tasks := list(self._tasks.values()):
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        if self._failure:
            raise self._failure
        with suppress(TimeoutError, NewsgraphError):  # a full disk must not keep us from stopping
            await asyncio.wait_for(self._keep_house(), 2)

    async def _once(self) -> None:
        db = self.services.db
        await self._begin()
        await db.call(items.hasten_items, time.time())
        for key in await db.call(feeds.due_feeds, time.time(), early=True):
            self._start("poll", key, self._poll(key))
        while True:
            idle = not self._feed_tasks
            if not await self._start_queues() and idle:
                break
            await self._rest()
        for number in range(self._workers):
            self._tasks["worker", number].cancel()
        await self.builder.once()

    async def _forever(self) -> None:
        await self._begin()
        self._start("update", 0, self.builder.keep_updating())
        self._start("rebuild", 0, self.builder.keep_rebuilding())
        self._start("sync", 0, self.builder.keep_current("sync"))
        self._start("atom", 0, self.builder.keep_current("atom"))
        while True:
            busy = set(self._tasks)  # from before the query: a poll that ends meanwhile is no longer due
            for key in await self.services.db.call(feeds.due_feeds, time.time(), early=False):
                if ("poll", key) not in busy:
                    self._start("poll", key, self._poll(key))
            await self._start_queues()
            await self._rest()

    async def _begin(self) -> None:
        if not await self.services.db.call(feeds.all_feeds):
            log(logging.WARNING, "no_feeds", advice="`newsgraph feeds add URL` subscribes to one")
        for server, until in (await self.services.db.call(feeds.pauses)).items():
            self.services.client.hosts[server].paused_until = until
        await self._keep_house()
        await self._expire_texts()
        self._start("upkeep", 0, self._keep_house_regularly())

    async def _rest(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(min(_TICK, self.services.settings.min_interval)):
                await self._idle.wait()
        self._idle.clear()

    async def _poll(self, feed: int) -> None:
        if await poll(self.services, feed):
            self._start_queue(feed)

    async def _start_queues(self) -> bool:
        waiting = await self.services.db.call(items.feeds_with_work, time.time())
        for feed in waiting:
            self._start_queue(feed)
        return bool(waiting)

    def _start_queue(self, feed: int) -> None:
        if ("queue", feed) not in self._tasks:
            self._start("queue", feed, work_through(self.services, feed))

    def _start(self, kind: str, number: int, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task. What a source can do wrong is handled inside it; anything else stops the daemon."""
        of_a_feed = kind in ("poll", "queue")

        def finished(task: asyncio.Task[None]) -> None:
            del self._tasks[kind, number]
            self._feed_tasks -= of_a_feed
            if of_a_feed and not self._feed_tasks:
                self._idle.set()
            if not task.cancelled():
                error = task.exception()
                self._failure = self._failure or error

        task = self._tasks[kind, number] = asyncio.create_task(work)
        self._feed_tasks += of_a_feed
        task.add_done_callback(finished)
        return task

    async def _keep_house_regularly(self) -> None:
        while True:
            await asyncio.sleep(_UPKEEP_EVERY)
            await self._keep_house()
            await self._expire_texts()

    async def _expire_texts(self) -> None:
        if days := self.services.settings.keep_text_days:
            while await self.services.db.call(items.expire_texts, time.time() - days * DAY, _EXPIRED_AT_ONCE):
                pass

    async def _keep_house(self) -> None:
        client, now = self.services.client, time.time()
        client.forget_idle_hosts()
        paused = {name: host.paused_until for name, host in client.hosts.items() if host.paused_until > now}
        await self.services.db.call(_beat, paused)


def _beat(store: Store, paused: dict[str, float]) -> None:
    """Note that the daemon is alive, and any long silence before: it was stopped, asleep or out of disk."""
    with store.write():
        last, now = feeds.heartbeat(store), time.time()
        if last is not None and now - last > DOWNTIME:
            feeds.add_gap(store, feeds.Gap(None, last, now, "the daemon was not running"))
        feeds.beat(store, now)
        feeds.save_pauses(store, paused)
