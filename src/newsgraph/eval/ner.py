"""Measure taggers against labelled articles, by exact span."""

from __future__ import annotations

import hashlib
import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.eval.metrics import Counts
from newsgraph.ingest.files.columns import Columns
from newsgraph.ingest.files.fields import make_article
from newsgraph.ingest.tagger import load_tagger, tagger_for
from newsgraph.ingest.tagger.casing import with_capitals
from newsgraph.ingest.tagger.naming import BUILTIN, SPACY_PREFIX
from newsgraph.language import language_of
from newsgraph.model import TYPES, Span
from newsgraph.tables import find_column
from newsgraph.tables.formats import read_records
from newsgraph.tables.frames import cell_text
from newsgraph.tables.rows import Problem
from newsgraph.tables.streams import codec, unpack

Half = Literal["tune", "test"]

PEERS = ("en_core_web_sm", "en_core_web_lg")
EVERY_GROUP = "all"
_BATCH = 32
_COLUMNS = ("data", "group", "type", "tagger", "names", "precision", "recall", "f1", "words_per_second")


class Labelled(NamedTuple):
    """An article, the true names in its text, and the group (say, region) to report it under."""

    title: str
    text: str
    spans: frozenset[Span]
    group: str | None
    language: str


def evaluate_ner(
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    taggers: Sequence[str] | None = None,
    *,
    by: str | None = "region",
    half: Half | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Score taggers on labelled files: one row for each file, group, type and tagger.

    A name is right only if its start, end and type all match. A title is read but not scored.
    `words_per_second` is by CPU time.

    Args:
        files: Rows with `text` and `mentions` (`start, end, type`), in any table format that `import` reads.
        taggers: As for `import --tagger`. By default ours, beside spaCy's usual models if installed.
        by: A column to break the figures down by, where a file has it.
        half: Use only one half of each file, split by a hash of `id`: tune on one and quote the other.
        encoding: That of the text files, if it is not UTF-8.
    """
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
    sets = [(path.name.partition(".")[0], read_labelled(path, by, half, encoding)) for path in paths]
    loaded = {name: load_tagger(name) for name in taggers or default_taggers()}
    rows = []
    for data, articles in sets:
        words = sum(len(f"{article.title} {article.text}".split()) for article in articles)
        results = {name: _count(name, articles) for name in loaded}
        for group in [None, *sorted({article.group for article in articles if article.group})]:
            for kind in TYPES:
                for name, (tally, seconds) in results.items():
                    counts = Counts(
                        *(tally[group, kind, outcome] for outcome in ("right", "wrong", "missed"))
                    )
                    if names := counts.right + counts.missed:
                        scores = (counts.precision, counts.recall, counts.f1, round(words / seconds))
                        rows.append((data, group or EVERY_GROUP, kind, name, names, *scores))
    return pl.DataFrame(rows, schema=_COLUMNS, orient="row")


def default_taggers() -> list[str]:
    """Our tagger, and those of spaCy's usual English pipelines that are installed."""
    return [BUILTIN, *(SPACY_PREFIX + peer for peer in PEERS if find_spec(peer))]


def read_labelled(
    path: Path, by: str | None = None, half: Half | None = None, encoding: str | None = None
) -> list[Labelled]:
    """Read articles as `import --use-mentions` does, but stop at a bad row, which would bend a score."""
    articles = []
    columns = Columns(None)
    for record in (record for file in unpack(path) for record in read_records(file, codec(encoding))):
        if isinstance(record, Problem):
            raise NewsgraphError(f"{record}.")
        place, row = record
        try:
            article = make_article(row, columns, lambda _: None, use_mentions=True)
        except NewsgraphError as error:
            raise NewsgraphError(f"{place}: {error}.") from None
        if half is None or hashlib.sha256(article.id.encode()).digest()[0] % 2 == (half == "test"):
            group = cell_text(row.get(find_column(row, by) or "")) if by else None
            spans = frozenset(article.mentions[1] if article.mentions else ())
            language = language_of(article.title, article.text, article.language)
            title, text = with_capitals(article.title, article.text, language)
            articles.append(Labelled(title, text, spans, group, language))
    if not any(article.spans for article in articles):
        raise NewsgraphError(f"{path} has no mention of type {', '.join(TYPES)} to measure against.")
    return articles


def _count(name: str, articles: list[Labelled]) -> tuple[Counter[tuple[str | None, str, str]], float]:
    """Tally outcomes by group (None for all) and type, and time the tagging."""
    runs = [
        (load_tagger(tagger_for(language) if name == BUILTIN else name), [each[:2] for each in run], language)
        for language, run in groupby(articles, lambda article: article.language)
    ]
    began = time.process_time()
    found = [
        set(spans)
        for tagger, texts, language in runs
        for first in range(0, len(texts), _BATCH)
        for _, spans in tagger.tag(texts[first : first + _BATCH], language)
    ]
    # Windows counts CPU time in ticks, and a tiny file may take less than one.
    seconds = max(time.process_time() - began, 1e-6)
    tally: Counter[tuple[str | None, str, str]] = Counter()
    for (*_, truth, group, _), spans in zip(articles, found, strict=True):
        for outcome, these in {
            "right": truth & spans,
            "wrong": spans - truth,
            "missed": truth - spans,
        }.items():
            tally.update((key, span.type, outcome) for span in these for key in {None, group})
    return tally, seconds
