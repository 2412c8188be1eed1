"""How well a store's names were resolved, against labelled pairs of names or labelled mentions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.eval import metrics
from newsgraph.ingest.files.columns import USUAL_NAMES
from newsgraph.ingest.files.mentions import listed_mentions
from newsgraph.model import FIELDS
from newsgraph.query import frames
from newsgraph.query.selection import stored_ids
from newsgraph.query.view import View
from newsgraph.store import Store, queries, results
from newsgraph.tables import TableSource, find_column, read_table
from newsgraph.tables.answers import parse_answers
from newsgraph.tables.frames import cell_text


@dataclass(frozen=True)
class PairReport:
    counts: metrics.Counts
    pairs: pl.DataFrame
    """The labelled pairs with ``entity_a, entity_b`` and ``merged``."""

    @property
    def wrong(self) -> pl.DataFrame:
        return self.pairs.filter(pl.col("merged") != pl.col("same"))


@dataclass(frozen=True)
class EntityReport:
    b_cubed: metrics.Score
    pairwise: metrics.Counts
    mentions: pl.DataFrame
    """``article_id, field, start, end, truth, text, entity_id`` for each labelled mention."""

    @property
    def wrong(self) -> pl.DataFrame:
        """The mentions that are not in their true entity's main cluster, or are a minority in their own."""
        together = pl.len().over("truth", "entity_id")
        stray = (together < together.max().over("truth")) | (together < together.max().over("entity_id"))
        return self.mentions.filter(stray | pl.col("entity_id").is_null())


def read_pairs(source: TableSource, encoding: str | None = None) -> pl.DataFrame:
    """``name_a, name_b, same`` and any other columns; rows with no answer are left out."""
    table = read_table(source, ("name_a",), encoding)
    found = {wanted: find_column(table, wanted) for wanted in ("name_a", "name_b", "same")}
    if missing := [wanted for wanted, column in found.items() if column is None]:
        raise NewsgraphError(
            f"The pairs have no column {missing[0]}; their columns are {', '.join(table.columns)}."
        )
    table = table.rename({str(column): wanted for wanted, column in found.items()})
    table = table.with_columns(same=parse_answers(table["same"])).drop_nulls(list(found))
    if table.is_empty():
        raise NewsgraphError("There are no labelled pairs: each needs two names, and 1 or 0 under `same`.")
    return table


def as_printed(pairs: pl.DataFrame, printed: pl.Series) -> pl.DataFrame:
    """The pairs with their names as the articles have them, where only the typography differs."""
    texts = printed.unique().sort().to_frame("text").with_columns(plain=_plain("text"))
    first = texts.unique("plain", keep="first")
    return pairs.with_columns(
        pl.when(pl.col(name).is_in(texts["text"].implode()))
        .then(name)
        .otherwise(_plain(name).replace(first["plain"], first["text"]))
        for name in ("name_a", "name_b")
    )


def judge_pairs(pairs: pl.DataFrame, resolved: pl.DataFrame) -> PairReport:
    """A pair is merged if its two strings have the same commonest entity; a string never found has none.

    Args:
        resolved: ``text, entity, mentions``: how often each string was resolved to each entity.
    """
    usual = (
        resolved.drop_nulls()
        .group_by("text", "entity")
        .agg(pl.col("mentions").sum())
        .sort("mentions", "entity")
        .unique("text", keep="last")
    )
    for side in "ab":
        entity = pl.col(f"name_{side}").replace_strict(usual["text"], usual["entity"], default=None)
        pairs = pairs.with_columns(entity.alias(f"entity_{side}"))
    pairs = pairs.with_columns(merged=(pl.col("entity_a") == pl.col("entity_b")).fill_null(False))
    return PairReport(metrics.pairwise(pairs["merged"], pairs["same"]), pairs)


def evaluate_pairs(store: Store, source: TableSource, encoding: str | None = None) -> PairReport:
    pairs = read_pairs(source, encoding)
    wanted = _plain("text").is_in(pl.concat(pairs.select(_plain("name_a", "name_b")).get_columns()).implode())
    resolved = _mentions(store, wanted).select("text", entity="entity_id", mentions=1)
    return judge_pairs(as_printed(pairs, resolved["text"]), resolved)


def evaluate_entities(
    store: Store, source: TableSource, types: Sequence[str], encoding: str | None = None
) -> EntityReport:
    """Score the mentions of some types that have an ``entity``. An unresolved one is a cluster of its own."""
    ids, lists = (USUAL_NAMES[field].split() for field in ("id", "mentions"))
    table = read_table(source, lists, encoding)
    columns = [column for usual in (ids, lists) if (column := find_column(table, *usual))]
    if len(columns) < 2:
        raise NewsgraphError("Labelled articles need an id, and mentions with start, end, type and entity.")
    table = table.select(stored_ids(store, table[columns[0]]), columns[1]).drop_nulls()
    rows = []
    for id, listed in table.iter_rows():
        try:
            rows += [
                (id, FIELDS[field], span.start, span.end, truth)
                for field, span, given in listed_mentions(listed)
                if span.type in types and (truth := (cell_text(given.get("entity")) or "").strip())
            ]
        except NewsgraphError as error:
            raise NewsgraphError(f"The article {id[:200]!r}: {error}.") from None
    place = queries.texts("article_id", "field") | queries.integers("start", "end")
    labelled = pl.DataFrame(rows, place | queries.texts("truth"), orient="row")
    found = _mentions(store, pl.lit(True)).select(*place, "text", "entity_id").cast({"field": pl.String})
    mentions = labelled.join(found, on=list(place), how="left", maintain_order="left")
    if not mentions["text"].count():
        raise NewsgraphError(
            "The store has none of the labelled mentions of that type. Import the file, then build."
        )
    labels = mentions["entity_id"], mentions["truth"]
    return EntityReport(metrics.b_cubed(*labels), metrics.cluster_pairwise(*labels), mentions)


def _plain(*columns: str) -> pl.Expr:
    """Names with one kind of space and of apostrophe, and their accents composed."""
    return pl.col(columns).str.normalize("NFC").str.replace_all(r"\s+", " ").str.replace_all("’", "'")


def _mentions(store: Store, wanted: pl.Expr) -> pl.DataFrame:
    with store.snapshot():
        view = View(store, results.require_build(store), {})
        return pl.concat(batch.filter(wanted) for batch in frames.mentions(view))
