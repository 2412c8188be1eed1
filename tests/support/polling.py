"""One round of the daemon's work in this process: the real client and store, with no workers to start."""

import asyncio
import time

from newsgraph.ingest.feeds.client import Client
from newsgraph.pipeline.daemon.collecting import work_through
from newsgraph.pipeline.daemon.database import Database
from newsgraph.pipeline.daemon.polling import poll
from newsgraph.pipeline.daemon.services import Services
from newsgraph.pipeline.daemon.settings import DaemonSettings
from newsgraph.pipeline.daemon.workers import _Batch
from newsgraph.store import feeds, items


class _Inline:
    async def run(self, function):
        (result,) = _Batch([function])()
        if isinstance(result, Exception):
            raise result
        return result


def poll_round(news):
    async def run():
        client = Client(timeout=5, max_bytes=1_000_000, host_delay=0, contact=None)
        async with Database(news.path, patient=False) as db, client:
            services = Services(DaemonSettings(host_delay=0), db, client, _Inline(), backlog_limit=10)
            await db.call(items.hasten_items, time.time())
            for key in await db.call(feeds.due_feeds, time.time(), early=True):
                await poll(services, key)
            for key in await db.call(items.feeds_with_work, time.time()):
                await work_through(services, key)

    asyncio.run(run())
    return stored(news)


def stored(news):
    """Every fetched article, by title."""
    cursor = news._store.db.execute(
        "SELECT id, url, source, published, title, text, origin, reason FROM articles "
        "JOIN texts ON texts.article = key JOIN origins ON origins.article = key ORDER BY title, text"
    )
    return [dict(zip([column[0] for column in cursor.description], row, strict=True)) for row in cursor]
