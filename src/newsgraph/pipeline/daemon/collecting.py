"""From a queued item to a stored article: fetch the page, read it in a worker, save it exactly once."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from newsgraph.errors import NewsgraphError, StoreError
from newsgraph.ingest import pages
from newsgraph.ingest.annotate import annotate_articles
from newsgraph.ingest.feeds import addresses, schedule, text_choice
from newsgraph.ingest.feeds.client import FetchError, Trust
from newsgraph.ingest.feeds.entries import Entry
from newsgraph.language import is_plainly_english
from newsgraph.model.article import Article
from newsgraph.pipeline.daemon import saving
from newsgraph.pipeline.daemon.logs import log
from newsgraph.pipeline.daemon.saving import Prepared, record_attempt
from newsgraph.pipeline.daemon.services import Services
from newsgraph.pipeline.daemon.workers import Unfinished, explained
from newsgraph.store import Store, feeds, items
from newsgraph.store.feeds import Feed
from newsgraph.store.items import Item

_KEYS_AT_ONCE = 64


class Body(NamedTuple):
    """A fetched page."""

    url: str
    html: bytes
    content_type: str | None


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
            await services.db.call(
                record_attempt, item, item.article, retry_at
            )  # the feed's text is stored already
            return
        with services.holding():
            prepared = await _read(services, entry, feed, page)
            outcome = await services.db.call_grouped(saving.save, item, entry, prepared, retry_at)
            if outcome is None:
                prepared = await _read(services, entry, feed, "another page stands in for the article")
                outcome = await services.db.call(saving.save, item, entry, prepared, retry_at)
    except StoreError:
        raise
    except Exception as error:
        problem = addresses.redact(str(explained(error)))
        await services.db.call(record_attempt, item, item.article, None, problem)
        services.counts["articles_set_aside"] += 1
        log(logging.ERROR, "set_aside", url=entry.link, title=entry.title, problem=problem)
        return
    services.counts[f"articles_{outcome}"] += 1
    log(logging.DEBUG, "article", outcome=outcome, url=prepared.choice.url, reason=prepared.choice.reason)


async def _fetch(services: Services, item: Item, entry: Entry, feed: Feed) -> tuple[Body | str, float | None]:
    """The page or the reason why there is none, and when to try again should it not give the article."""
    if reason := text_choice.reason_not_to_fetch(entry):
        return reason, None
    if await services.db.call(saving.is_outdated, item, entry):
        return "the link has since had another headline", None
    try:
        response = await services.client.get(str(entry.link), Trust(feed.url, feed.home), robots=True)
    except FetchError as error:
        return str(error), _retry_time(item, error.lasting, error.not_before)
    page = Body(response.url, response.body, response.headers.get("Content-Type"))
    if text_choice.is_download(page.html, page.content_type):
        return "not a web page", _retry_time(item, True)
    return page, _retry_time(item, True)


async def _read(services: Services, entry: Entry, feed: Feed, page: Body | str) -> Prepared:
    """A page that breaks the worker need not cost us the article: the feed's text is tried next."""
    try:
        return await services.workers.run(
            partial(prepare, entry, (feed.url, feed.address), services.settings.tagger, page)
        )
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
    entry = Entry(title="A test", text="This is a test of the annotation of articles.")
    annotate(tagger, [prepare(entry, ("", ""), tagger, "no link").item])


def prepare(entry: Entry, feed_urls: tuple[str, str], tagger: str | None, page: Body | str) -> Unfinished:
    """Runs in a worker. ``page`` is the fetched page, or the reason why there is none."""
    if isinstance(page, str):
        choice = text_choice.from_feed(entry, page)
    else:
        choice = text_choice.choose(entry, pages.extract(page.html, page.url, page.content_type), page.url)
    typed, current = feed_urls
    url = choice.url and addresses.tidy(addresses.tidy(choice.url, typed), current)
    source = entry.source or addresses.outlet(url or typed)
    # The English edition of a foreign site often has the language of the whole site in its feed.
    language = None if is_plainly_english(choice.title, choice.text) else entry.language
    article = Article("", url, source, None, choice.title, choice.text, language=language)
    return Unfinished(annotate, tagger, (choice._replace(url=url), article))


def annotate(tagger: str | None, chosen: list[tuple[text_choice.Choice, Article]]) -> list[Prepared]:
    choices, articles = zip(*chosen, strict=True)
    return list(map(Prepared, choices, annotate_articles(articles, tagger)))
