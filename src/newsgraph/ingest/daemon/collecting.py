"""From a queued item to a stored article: fetch the page, read it in a worker, save it exactly once."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from newsgraph.errors import NewsgraphError, StoreError
from newsgraph.ingest import pages
from newsgraph.ingest.daemon import choosing, identity
from newsgraph.ingest.daemon.logs import log
from newsgraph.ingest.daemon.services import Services
from newsgraph.ingest.daemon.workers import explained
from newsgraph.ingest.feeds import addresses, schedule
from newsgraph.ingest.feeds.client import FetchError, Trust
from newsgraph.ingest.feeds.entries import Entry
from newsgraph.ingest.reading import Article, ReadArticle, read_articles, save_articles
from newsgraph.store import Store, feeds, items
from newsgraph.store.feeds import Feed
from newsgraph.store.items import Fetched, Item

_KEYS_AT_ONCE = 64


class Body(NamedTuple):
    """A fetched page."""

    url: str
    html: bytes
    content_type: str | None


class Prepared(NamedTuple):
    """An article that lacks only its id and date, which depend on what is stored."""

    choice: choosing.Choice
    read: ReadArticle


async def work_through(services: Services, feed: int) -> None:
    """Collect one feed's due items. Each feed has such a task, so a slow site delays only itself."""

    async def collect_each(keys: Iterator[int]) -> None:
        for key in keys:
            if found := await services.db.call(_load, key):
                await _collect(services, *found)

    at_once = 4 if services.settings.host_delay else 8
    while keys := await services.db.call(items.due_items, feed, time.time(), _KEYS_AT_ONCE):
        remaining = iter(keys)
        await asyncio.gather(*(collect_each(remaining) for _ in keys[:at_once]))


def _load(store: Store, key: int) -> tuple[Item, Feed] | None:
    item = items.get_item(store, key)
    feed = item and feeds.get_feed(store, item.feed)
    return (item, feed) if item and feed else None


async def _collect(services: Services, item: Item, feed: Feed) -> None:
    assert item.entry is not None
    entry = Entry(title="", text="")  # for the log, should the queued one be unreadable
    try:
        entry = Entry.unpack(item.entry)
        page, retry_at = await _fetch(services, item, entry, feed)
        if isinstance(page, str) and item.attempts and item.article is not None:
            await services.db.call(_settle, item, item.article, retry_at)  # the feed's text is stored already
            return
        with services.holding():
            prepared = await _read(services, entry, feed, page)
            retry_at = None if prepared.choice.final else retry_at
            outcome = await services.db.call(_save, item, entry, prepared, retry_at)
    except StoreError:
        raise
    except Exception as error:
        problem = addresses.redact(str(explained(error)))
        await services.db.call(_settle, item, item.article, None, problem)
        services.counts["articles_set_aside"] += 1
        log(logging.ERROR, "set_aside", url=entry.link, title=entry.title, problem=problem)
        return
    services.counts[f"articles_{outcome}"] += 1
    log(logging.DEBUG, "article", outcome=outcome, url=prepared.choice.url, reason=prepared.choice.reason)


async def _fetch(services: Services, item: Item, entry: Entry, feed: Feed) -> tuple[Body | str, float | None]:
    """The page or the reason why there is none, and when to try again should it not give the article."""
    if reason := choosing.reason_not_to_fetch(entry):
        return reason, None
    try:
        response = await services.client.get(str(entry.link), Trust(feed.url, feed.home), robots=True)
    except FetchError as error:
        return str(error), _retry_time(item, error.lasting, error.not_before)
    page = Body(response.url, response.body, response.headers.get("Content-Type"))
    if choosing.is_download(page.html, page.content_type):
        return "not a web page", _retry_time(item, True)
    return page, _retry_time(item, True)


async def _read(services: Services, entry: Entry, feed: Feed, page: Body | str) -> Prepared:
    """A page that breaks the worker need not cost us the article: the feed's text is tried next."""
    try:
        return await services.workers.run(partial(prepare, entry, feed.url, services.settings.tagger, page))
    except NewsgraphError as error:
        if isinstance(page, str):
            raise
        prepared = await _read(services, entry, feed, f"the page could not be read: {error}")
        return prepared._replace(choice=prepared.choice._replace(final=True))


def _retry_time(item: Item, lasting: bool, not_before: float = 0) -> float | None:
    now = time.time()
    if not_before:
        wait = schedule.paused_page_retry(now - item.seen, random.random())
    else:
        wait = schedule.page_retry(item.attempts + 1, lasting)
    return None if wait is None else max(now + wait, not_before)


def prepare_worker(tagger: str | None) -> None:
    """Load the models, and fail now if they are missing."""
    prepare(Entry(title="A test", text="This is a test of the reading of articles."), "", tagger, "no link")


def prepare(entry: Entry, typed: str, tagger: str | None, page: Body | str) -> Prepared:
    """Runs in a worker. ``page`` is the fetched page, or the reason why there is none."""
    if isinstance(page, str):
        choice = choosing.from_feed(entry, page)
    else:
        choice = choosing.choose(entry, pages.extract(page.html, page.url, page.content_type), page.url)
    url = choice.url and addresses.tidy(choice.url, typed)
    source = entry.source or addresses.outlet(url or typed)
    article = Article(id="", url=url, source=source, published=None, title=choice.title, text=choice.text)
    return Prepared(choice._replace(url=url), read_articles([article], tagger)[0])


def _save(store: Store, item: Item, entry: Entry, prepared: Prepared, retry_at: float | None) -> str:
    """Store the article and take the item off the queue, in one transaction. Returns what became of it."""
    choice, article, now = prepared.choice, prepared.read.article, time.time()
    origin = "feed" if choice.reason else "page"
    new = identity.Version(article.title, article.text, origin, entry.published or item.seen)
    marks = identity.marks(entry, item.feed, new, choice.landings, article.source)
    with store.write():
        if not (new.title or new.text):  # a bare link from a sitemap, whose page we lack
            _settle(store, item, item.article, retry_at)
            return "empty"
        old = _earlier_version(store, new, marks, entry.own_link)
        if old and not identity.supersedes(new, _version(old), old.feed == item.feed):
            key, outcome = old.key, "repeated"
        else:
            date = old.date if old else new.date
            article = article._replace(
                id=old.id if old else _new_id(store, article.url if entry.own_link else None, item),
                published=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(date)),
            )
            (key,) = save_articles(store, [prepared.read._replace(article=article)])
            items.put_origin(store, key, item.feed, origin, choice.reason, date, now)
            outcome = "edited" if old else origin
        items.put_marks(store, marks, key)
        _settle(store, item, key, retry_at)
    return outcome


def _earlier_version(
    store: Store, new: identity.Version, marks: dict[int, str], own_link: bool
) -> Fetched | None:
    shared = defaultdict(set)
    for mark, kind in marks.items():
        if (article := items.marked_article(store, mark)) is not None:
            shared[article].add(kind)
    for article, kinds in shared.items():
        old = items.get_fetched(store, article)
        if identity.is_same_article(new, _version(old), kinds, own_link):
            return old
    return None


def _version(stored: Fetched) -> identity.Version:
    return identity.Version(stored.title, stored.text, stored.origin, stored.date)


def _new_id(store: Store, url: str | None, item: Item) -> str:
    """Made from the address where that is the article's own, so that two stores agree on it."""
    seed = identity.hashed(addresses.page_key(url)) if url else item.key
    while items.is_id_taken(store, chosen := f"{seed % 2**64:016x}"):
        seed = identity.hashed(seed, item.key)
    return chosen


def _settle(
    store: Store, item: Item, article: int | None, retry_at: float | None, poison: str | None = None
) -> None:
    """Record an attempt, unless a poll has meanwhile brought a newer entry or the feed was removed."""
    with store.write():
        current = items.get_item(store, item.key)
        if current and current.revisions == item.revisions:
            entry = item.entry if retry_at or poison else None
            done = current._replace(
                entry=entry, due=retry_at, attempts=item.attempts + 1, article=article, poison=poison
            )
            items.put_item(store, done)
