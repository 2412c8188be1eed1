"""What a build's workers do. Each function is pure, and its item holds all that it needs.

Between passes the rows wait on the caller's disk, dealt out by whatever the next pass must see together.
"""

from __future__ import annotations

import pickle
from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from newsgraph.arrays import Indices
from newsgraph.graph import partitions
from newsgraph.graph.counts import UNITS
from newsgraph.graph.null_model import Margins
from newsgraph.matching.resolution import entities, ids, learned, paper, short_names
from newsgraph.matching.resolution.corpus import Corpus, Piece
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.matching.resolution.statistics import Statistics, Tallies, tally_articles
from newsgraph.passages import LIST
from newsgraph.spill import Dealt, Door, Share, deal, gather, key_range, load
from newsgraph.store import postings, unpacking


class Plan(NamedTuple):
    settings: BuildSettings
    parts: int
    """Into how many the rows are dealt."""
    span: int
    """The article keys in one part of the appearances."""
    refitted: Sequence[float] = ()
    door: Door = Door()
    """To where this pass's chains wait for the next."""


class Tallied(NamedTuple):
    tallies: Tallies
    printings: Dealt
    """By passage."""
    unpacked: Dealt
    """By the batch's number."""
    names: Indices
    fingerprint: int


class Batch(NamedTuple):
    """Some articles, pickled as they were unpacked, and what the corpus knows of their names and passages."""

    unpacked: Share
    types: pl.DataFrame
    spellings: pl.DataFrame
    """``name, type, row``, and the ``part`` that has its block."""
    named: pl.DataFrame
    repeated: pl.DataFrame


class Sent(NamedTuple):
    """Chains by part, and for each part their spellings, or only the ``row`` of each."""

    pieces: Dealt
    spellings: Dealt


class Blocks(NamedTuple):
    """Whole blocks of names, or of bare names' words."""

    shares: list[Share]
    spellings: pl.DataFrame
    statistics: Statistics

    def corpus(self, *, copies: bool = False) -> tuple[Corpus, Piece]:
        """There are ``copies`` of an article if its chains came from several parts."""
        piece = Piece(*gather(self.shares))
        if copies:  # keep one that has its context
            is_blank = pl.col("topic").bin.size() + pl.col("co_mentions").bin.size() == 0
            order = piece.articles.select("key", blank=is_blank).with_row_index().sort("blank")
            piece = piece._replace(
                articles=piece.articles[order["index"].filter(order["key"].is_first_distinct())]
            )
        return Corpus.of(piece, self.spellings, self.statistics), piece


class Resolved(NamedTuple):
    """The results of some blocks. Entities still have their clusters' provisional keys."""

    postings: bytes
    """Pickled, as they are not needed until they are written."""
    matches: Dealt
    """By ranges of their keys, so that they are written in order."""
    aliases: pl.DataFrame
    entities: pl.DataFrame
    by_article: Dealt
    by_unit: Dealt
    by_word: Sent
    statistics: dict[str, int]


class Counted(NamedTuple):
    entities: pl.DataFrame
    sizes: Margins
    pairs: Dealt
    """By their source."""


def tally(plan: Plan, numbered: tuple[int, pl.DataFrame]) -> Tallied:
    rows = unpacking.inflate(numbered[1])
    batch = unpacking.unpack(rows)
    printed = batch.printings.select("passage", "article", "size", part=pl.col("passage") % plan.parts)
    names = pl.concat([batch.chains["name"], batch.forms["name"]]).unique().sort().to_numpy()
    tallies = tally_articles(batch.chains, batch.forms, batch.articles)
    unpacked = plan.door.put({numbered[0]: pickle.dumps(batch)})
    return Tallied(tallies, deal(printed), unpacked, names, unpacking.fingerprint(rows))


def often_printed(plan: Plan, shares: list[Share]) -> pl.DataFrame:
    """The printings of the passages that are printed often enough to recur, were each in another story."""
    (printed,) = gather(shares)
    repeats = plan.settings.repeats
    needed = pl.when(pl.col("size") >= LIST).then(min(max(repeats // 2, 2), repeats)).otherwise(repeats)
    printed = printed.filter(pl.col("passage").is_duplicated())
    return printed.filter((pl.len() >= needed.min()).over("passage"))


def route(plan: Plan, batch: Batch) -> Sent:
    piece = Piece(*load(batch.unpacked).without(batch.repeated))
    piece = piece.spell(batch.types, batch.spellings, batch.named)
    if plan.settings.method == "paper":  # one block, whose graph also counts the articles that name nobody
        return _send(plan, Piece(*(frame.with_columns(part=pl.repeat(0, pl.len())) for frame in piece)))
    homes = piece.chains.lazy().join(batch.spellings.lazy().select("part", spelling="row"), on="spelling")
    return _send(plan, piece.having(homes.select("article", "number", "part").collect()))


def resolve_names(plan: Plan, blocks: Blocks) -> Resolved:
    corpus, piece = blocks.corpus()
    found = learned.resolve_blocks(corpus, plan.settings, plan.refitted)
    answers = short_names.answering(corpus, found.clusters)
    answers = answers.filter(corpus.statistics.count("bare", answers["word"].to_numpy()) > 0)
    # The contexts are most of the bytes, and of a well-known person's only a sample is ever read.
    is_read = corpus.chains["partial"].to_numpy(writable=True)
    is_read[short_names.sampled(answers.filter(~is_read[answers["chain"].to_numpy()]), found.clusters)] = True
    answers = answers.select("chain", part=pl.col("word") % plan.parts).lazy().unique().collect()
    onward = corpus.places.with_columns(cluster=found.clusters, read=is_read)[answers["chain"]]
    piece = piece.having(onward.with_columns(answers["part"])).without_unread()
    posted = entities.post(corpus, found.clusters).filter(~pl.col("bare"))
    return _results(plan, corpus, posted, found)._replace(by_word=_send(plan, piece, corpus.spellings))


def resolve_words(plan: Plan, blocks: Blocks) -> Resolved:
    corpus, _ = blocks.corpus(copies=True)
    known = corpus.chains["cluster"]
    clusters = short_names.resolve_bare(corpus, known.to_numpy())
    none = entities.Resolution(clusters, pl.DataFrame(schema=entities.MATCHES), {})
    is_bare = corpus.chains["partial"].to_numpy()
    posted = entities.post(corpus.only(is_bare), clusters[is_bare]).filter("bare")
    return _results(plan, corpus, posted, none, known)


def resolve_as_the_paper(plan: Plan, blocks: Blocks) -> Resolved:
    corpus = blocks.corpus()[0].as_printed()
    found = paper.resolve(corpus, plan.settings)
    return _results(plan, corpus, entities.post(corpus, found.clusters), found)


def judged_pairs(plan: Plan, same: pl.DataFrame, blocks: Blocks) -> pl.DataFrame:
    """The scored pairs of those references ``key, value`` that a verdict says are the ``same``, or not."""
    corpus, _ = blocks.corpus()
    scored = learned.score(corpus, plan.settings)
    table = corpus.spelled(scored.evidence.references.table, "stored_as")
    a, b = (table.select("stored_as", "namesake")[scored.pairs[side]] for side in "ab")
    pairs = scored.pairs.with_columns(key=a["stored_as"], value=b["stored_as"])
    return pairs.filter(a["namesake"] + b["namesake"] == 0).join(same, on=["key", "value"])


def count_units(plan: Plan, shares: list[Share]) -> Counted:
    (rows,) = gather(shares)
    pairs, sizes = partitions.count_together(rows, plan.settings.max_names)
    dealt = deal(pairs.with_columns(part=(pl.col("source") ^ pl.col("target")) % plan.parts))
    return Counted(partitions.count_entities(rows), Margins.tally(sizes, []), dealt)


def sum_pairs(plan: Plan, shares: list[Share]) -> tuple[pl.DataFrame, int]:
    """The pairs past the floor, and how many there were before it."""
    pairs = gather(shares)[0].lazy().group_by(partitions.ENDS).sum().collect()
    return pairs.filter(pl.col("count") >= plan.settings.min_count), len(pairs)


def _send(plan: Plan, piece: Piece, spellings: pl.DataFrame | None = None) -> Sent:
    used = pl.concat(frame.lazy().select("part", row="spelling") for frame in (piece.chains, piece.forms))
    used = used.unique() if spellings is None else used.unique().join(spellings.lazy(), on="row")
    return Sent(plan.door.put(deal(*piece)), deal(used.collect()))


def _results(
    plan: Plan, corpus: Corpus, posted: pl.DataFrame, found: entities.Resolution, known: Collection[int] = ()
) -> Resolved:
    """The ``known`` entities have had their names from an earlier pass."""
    posted = posted.with_columns(entity="cluster")
    seen = entities.appearances(posted)
    columns = UNITS[plan.settings.count]
    articles = corpus.articles.rename({"key": "article"}).select(
        "article",
        "published",
        unit=pl.col(columns[0]) if len(columns) == 1 else pl.struct(columns).hash() // pl.lit(2, pl.UInt64),
    )
    counted = seen.filter(counted=1).select("entity", "article").join(articles, on="article")
    aliases = entities.list_aliases(
        posted.filter(~pl.col("entity").is_in(pl.Series(known, dtype=pl.Int64).implode()))
    )
    return Resolved(
        pickle.dumps(postings.pack(posted)),
        deal(found.matches.with_columns(key_range("entity_a", plan.parts // 4 + 1, ids.KEY_BITS))),
        aliases.drop("type", "bare"),
        entities.name_entities(aliases),
        deal(seen.with_columns(part=pl.col("article") // plan.span)),
        deal(counted.with_columns(part=pl.col("unit") % plan.parts)),
        Sent({}, {}),
        found.statistics,
    )
