"""An import from end to end: stream, skip what is stored, annotate on every core, save."""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any, NamedTuple, TypeVar

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.annotate import AnnotatedArticle, annotate_articles
from newsgraph.ingest.dates import DateOrder, timestamp
from newsgraph.ingest.files.columns import Columns
from newsgraph.ingest.files.saved_pages import SavedPage, extract_article
from newsgraph.ingest.files.sources import Item, Reader, list_sources, size_of
from newsgraph.ingest.tagger import tagger_names
from newsgraph.ingest.versions import Relation, Version, compare
from newsgraph.model.annotations import UNREAD, digest
from newsgraph.model.article import Article
from newsgraph.parallel import parallel_map
from newsgraph.pipeline.masking import admit
from newsgraph.pipeline.storing import is_stored, save_articles
from newsgraph.store import Store, articles
from newsgraph.store.annotated import save_annotations
from newsgraph.store.articles import Stored
from newsgraph.tables.rows import Problem
from newsgraph.tables.streams import codec
from newsgraph.wording import counted

T = TypeVar("T")
Work = TypeVar("Work", bound=Article | SavedPage)

BATCH_CHARACTERS = 150_000
SERIAL_BATCHES = 12
"""One process reads this many batches in about the time that workers take to start."""
COMMIT_SECONDS = 1.0
LISTED = 10_000
"""The most problems, and shared ids, that a report lists."""


@dataclass
class ImportReport:
    """What an import has done so far."""

    added: int = 0
    unchanged: int = 0
    updated: int = 0
    """Articles of an earlier import that came again with changes, and were replaced."""
    poorer: int = 0
    """Those that came again cut short. The stored text was kept."""
    not_english: int = 0
    set_aside: int = 0
    """Those in a language that no tagger reads. They are kept, but left out of the graph."""
    deleted: int = 0
    """Those that ``delete`` removed, and that stay out."""
    passed_over: int = 0
    """Files of unknown kinds in folders, and crawled pages that hold no article."""
    outside_dates: int = 0
    """Articles that ``since`` or ``until`` left out for their date."""
    undated: int = 0
    """Those that they left out for having none."""
    failed: int = 0
    columns: dict[str, dict[str, str]] = field(default_factory=dict, repr=False)
    """The column that became each field, under the name of the first table with such columns."""
    problems: list[Problem] = field(default_factory=list, repr=False)
    """The place and cause of each row or file that failed."""
    shared_ids: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """Each id that a second article also had, with the id that one of the two was given instead."""
    bytes_read: int = field(default=0, repr=False)
    bytes_total: int | None = field(default=None, repr=False)

    def advance(self, size: int) -> None:
        self.bytes_read += size


class ReadOptions(NamedTuple):
    """How the user's files are to be read."""

    columns: Mapping[str, str] | None
    use_mentions: bool
    date_order: DateOrder | None
    encoding: str
    since: str | int | date | None = None
    until: str | int | date | None = None


def import_articles(
    store: Store,
    sources: Any,
    options: ReadOptions,
    tagger: str | None,
    workers: int | None,
    scheduler: str | None,
    watch: Callable[[ImportReport], object] | None,
) -> ImportReport:
    columns, use_mentions, date_order, encoding, since, until = options
    if date_order not in (None, "day-first", "month-first"):
        raise NewsgraphError(f"The date order is day-first or month-first, not {date_order!r}.")
    if not use_mentions:
        tagger_names(tagger)  # a wrong name fails here, not in every worker
    report = ImportReport()
    reader = Reader(
        Columns(columns), use_mentions, date_order, codec(encoding), report.advance, taken=report.columns
    )
    job = Import(store, report, watch or (lambda _: None))
    if since is not None or until is not None:
        from newsgraph.query.selection import select

        dates = select(store, None, {"since": since, "until": until})
        job.period = (dates.since or "", f"{dates.until or ''}~")
    job.run(reader, list_sources(sources), tagger, workers, scheduler)
    if report.failed and watch is None:
        failed = counted(report.failed, "row or file was", "rows or files were")
        warnings.warn(f"{failed} not imported. The first: {report.problems[0]}.", stacklevel=3)
    return report


class Import:
    """One run of ``import``. An interrupted run leaves whole articles, which the next one skips."""

    def __init__(self, store: Store, report: ImportReport, watch: Callable[[ImportReport], object]) -> None:
        self.store, self.report, self.watch = store, report, watch
        self.earlier = articles.last_key(store)
        self.met = articles.KeySet(store)
        """The articles of earlier imports that are in this one too."""
        self.period: tuple[str, str] | None = None
        """What the dates of the wanted articles sort between."""
        self.waiting: dict[str, AnnotatedArticle] = {}
        """Articles with new ids, which are saved together."""

    def run(
        self,
        reader: Reader,
        sources: Sequence[Any],
        tagger: str | None,
        workers: int | None,
        scheduler: str | None,
    ) -> None:
        self.report.bytes_total = size_of(sources)
        self.store.widen_cache()
        batches = _batches(self._new(item for source in sources for item in reader.read(source)))
        for ready in _annotate_in_parallel(
            partial(_annotate_batch, tagger=tagger), batches, workers, scheduler
        ):
            with self.store.write():
                for read in ready:
                    self._save(read)
                self._flush()
            self.watch(self.report)
        self.report.passed_over += reader.passed_over

    def _new(self, items: Iterable[Item]) -> Iterator[Article | SavedPage]:
        for number, item in enumerate(items, 1):
            if isinstance(item, Problem):
                self._fail(item)
            elif self._is_wanted(item) and not self._skip(item):
                yield item
            if number % 1000 == 0:
                self.watch(self.report)

    def _fail(self, problem: Problem) -> None:
        self.report.failed += 1
        if len(self.report.problems) < LISTED:
            self.report.problems.append(problem)

    def _is_wanted(self, item: Article | SavedPage) -> bool:
        if self.period is None or isinstance(item, SavedPage):
            return True
        if item.published is None:
            self.report.undated += 1
        elif self.period[0] <= item.published < self.period[1]:
            return True
        else:
            self.report.outside_dates += 1
        return False

    def _skip(self, item: Article | SavedPage) -> bool:
        """Count an article as unchanged if it is stored, under its own id or the one given for a clash."""
        stored = articles.find(self.store, item.id)
        if stored is None:
            return False
        if isinstance(item, SavedPage):
            same = stored.page == digest(item.html)
        else:
            content = item.digest()
            if stored.digest != content:
                stored = articles.find(self.store, _second_id(item.id, content)) or stored
            same = is_stored(item, content, stored)
        if same:
            self.met.add(stored.key)
            self.report.unchanged += 1
        return same

    def _save(self, read: AnnotatedArticle | Problem | None) -> None:
        if read is None:
            self.report.passed_over += 1
        elif isinstance(read, Problem):
            self._fail(read)
        elif (read := admit(self.store, read)) is None:
            self.report.deleted += 1
        # Asked again: a page has no date until it is extracted, and a twin may have been on the way.
        elif self._is_wanted(read.article):
            if read.article.id in self.waiting or articles.find(self.store, read.article.id):
                self._flush()
                self._save_again(read)
            else:
                self.waiting[read.article.id] = read

    def _flush(self) -> None:
        save_articles(self.store, self.waiting.values())
        for read in self.waiting.values():
            self._count(read, replaces=False)
        self.waiting = {}

    def _save_again(self, read: AnnotatedArticle) -> None:
        """Deal with an article whose id is taken."""
        if self._skip(read.article) or not (holder := articles.find(self.store, read.article.id)):
            return
        if (settled := self._resolve_id_clash(read, holder)) is None:
            self.report.poorer += 1
            return
        replaces = articles.find(self.store, settled.article.id) is not None
        (key,) = save_articles(self.store, [settled])
        if replaces:
            self.met.add(key)
        self._count(settled, replaces)

    def _count(self, read: AnnotatedArticle, replaces: bool) -> None:
        self.report.updated += replaces
        self.report.added += not replaces
        self.report.not_english += not read.english
        self.report.set_aside += read.annotations.tagger == UNREAD

    def _resolve_id_clash(self, read: AnnotatedArticle, holder: Stored) -> AnnotatedArticle | None:
        """Decide between an edit of the id's holder, a second article, and a poorer copy (None)."""
        id, content = read.article.id, read.article.digest()
        other_id = _second_id(id, content)
        if holder.digest == content:  # only the given mentions are new
            return read
        if articles.find(self.store, other_id):
            return read.with_id(other_id)
        if holder.key <= self.earlier and holder.key not in self.met:
            relation = _relate(self.store, read, holder)
            if relation in (Relation.EDIT, Relation.POORER):
                return read if relation is Relation.EDIT else None
        # Within one import the content decides which keeps the id, so that the order of rows does not.
        if holder.key > self.earlier and content < holder.digest:
            articles.change_id(self.store, holder.key, other_id := _second_id(id, holder.digest))
        else:
            read = read.with_id(other_id)
        if len(self.report.shared_ids) < LISTED:
            self.report.shared_ids.append((id, other_id))
        return read


def retag(
    store: Store,
    tagger: str | None,
    workers: int | None,
    scheduler: str | None,
    watch: Callable[[int], object],
) -> int:
    """Annotate again what another tagger or tagger version annotated. Returns how many."""
    batches = _batches(articles.stale(store, tagger_names(tagger)))
    read = partial(annotate_articles, tagger=tagger)
    done = 0
    for ready in _annotate_in_parallel(read, batches, workers, scheduler):
        with store.write():
            found = ((each, articles.find(store, each.article.id)) for each in ready)
            # The daemon may have saved an edit in the meantime, or `erase` masked a name.
            fresh = [
                (now.key, each.annotations)
                for each, now in found
                if now and articles.content(store, now.key)[:2] == (each.article.title, each.article.text)
            ]
            save_annotations(store, fresh)
        watch(done := done + len(fresh))
    return done


def _second_id(id: str, content: bytes) -> str:
    return f"{id}~{content.hex()[:10]}"


def _relate(store: Store, read: AnnotatedArticle, holder: Stored) -> Relation:
    """Two files numbered from 1 share their ids, and may share an address such as "N/A" too."""
    new = read.article
    ours, theirs = (new.url, holder.url) if new.url and holder.url else (new.source, holder.source)
    if ours and theirs and ours != theirs:
        return Relation.OTHER
    title, text, published, characters = articles.content(store, holder.key)
    return compare(
        Version(new.title, new.text, date=timestamp(new.published), sketch=read.sketch),
        Version(title, text, date=timestamp(published), sketch=holder.sketch, dropped=characters),
    )


def _annotate_batch(
    batch: list[Article | SavedPage], tagger: str | None
) -> list[AnnotatedArticle | Problem | None]:
    found = [extract_article(item) if isinstance(item, SavedPage) else item for item in batch]
    read = iter(annotate_articles([item for item in found if isinstance(item, Article)], tagger))
    return [next(read) if isinstance(item, Article) else item for item in found]


def _batches(items: Iterable[Work]) -> Iterator[list[Work]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += 500 + (len(item.text) if isinstance(item, Article) else len(item.html) // 8)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _annotate_in_parallel(
    read: Callable[[list[Work]], list[T]],
    batches: Iterable[list[Work]],
    workers: int | None,
    scheduler: str | None,
) -> Iterator[list[T]]:
    """Run the batches on the workers, and yield a second's results at a time.

    Commits then cost little, and the store is never locked for long.
    """
    ready: list[T] = []
    since = time.monotonic()
    for result in parallel_map(
        read, batches, workers=workers, scheduler=scheduler, serial_below=SERIAL_BATCHES, join_in=True
    ):
        ready += result
        if time.monotonic() - since >= COMMIT_SECONDS:
            yield ready
            ready, since = [], time.monotonic()
    yield ready
