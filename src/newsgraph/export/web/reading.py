"""The server's answers that hold article text, and those for an operator's and a reviewer's desk."""

from __future__ import annotations

import time

import polars as pl

from newsgraph.errors import NewsgraphError
from newsgraph.export.web import tables
from newsgraph.export.web.answers import Answer, paged
from newsgraph.export.web.index import Index, Question
from newsgraph.model.quotes import KINDS
from newsgraph.query import digest, feed_health, marked
from newsgraph.query.descriptions import with_descriptions
from newsgraph.query.review import DOUBTFUL
from newsgraph.query.verdicts import describe, reference_keys
from newsgraph.store import build_inputs, queries, samples, verdicts, watches
from newsgraph.store import quotes as stored
from newsgraph.store.feeds import heartbeat

MOST_READ = 500
"""A longer list of articles comes without sentences."""

SILENT = 2_000
"""If so many of the newest articles have no quote, the older ones are not read."""

EXAMPLES = 4


def articles(index: Index, asked: Question) -> Answer:
    """Those of the slice, of an entity or of a pair, the newest first, with the sentences that name them."""
    a, b = index.keys(asked)
    found = index.part(asked).naming(a, b)
    keys = found["article"].slice(asked.offset, asked.limit).to_list()
    read = marked.marked_sentences(index.store, keys, a, b) if a and len(keys) <= MOST_READ else {}
    headings = _headings(index, keys)
    return {"rows": [headings[key] | {"sentences": read.get(key, [])} for key in keys], "total": len(found)}


def article(index: Index, asked: Question) -> Answer:
    if not (keys := build_inputs.article_keys(index.store, [asked.article or ""])):
        raise NewsgraphError("No article has this address. It may since have been deleted.")
    named = stored.chain_entities(index.store, keys).select(key="entity").unique()
    nodes = index.whole.nodes(named).sort("articles", "id", descending=[True, False])
    _, text = marked.marked_article(index.store, keys[0])
    return _headings(index, keys)[keys[0]] | {"nodes": nodes.to_dicts(), "text": text}


def quotes(index: Index, asked: Question) -> Answer:
    """The newest first, from one copy of each story. It reads no further back than it must."""
    store, key, end = index.store, index.key(asked.entity), asked.offset + asked.limit
    named, read = index.part(asked).naming(key), 0
    found = pl.DataFrame()
    while not read or (len(found) <= end and read < len(named) and (len(found) or read < SILENT)):
        batch = named.slice(read, size := min(3 * read + 100, stored.BATCH)).select("article", "story")
        chains = stored.chain_entities(store, batch["article"], [key])
        said = stored.quotes(store, batch["article"], chains).filter(entity=key).sort("start")
        found = pl.concat(
            [found, batch.join(said, on="article", maintain_order="left_right")], how="diagonal"
        )
        found, read = found.filter(pl.col("article") == pl.first("article").over("story")), read + size
    shown = found.slice(asked.offset, asked.limit)
    texts = dict(queries.articles(store, shown["article"].unique(), with_text=True)["key", "text"].rows())
    headings = _headings(index, list(texts))
    rows = [
        headings[article] | {"quote": (texts[article] or "")[start:stop], "kind": KINDS[kind]}
        for article, start, stop, kind in shown["article", "start", "end", "kind"].rows()
    ]
    return {"rows": rows, "more": len(found) > end, "read": read if not rows and read < len(named) else None}


def review(index: Index, asked: Question) -> Answer:
    """The pairs that are still in doubt, the most consequential first."""
    answered = {
        frozenset(verdict.subject[side]["name"] for side in "ab")
        for verdict in verdicts.active(index.store, ("merge", "split"))
    }
    names, ends = ["name_a", "name_b"], ["entity_a", "entity_b"]
    order = index.queue.select(names).unique(maintain_order=True).with_row_index("place")
    pairs = build_inputs.matches_between(index.store, *DOUBTFUL).join(order, on=names, how="left")
    pairs = pairs.sort("place", -pl.col("articles"), *names, *ends, nulls_last=True)
    pairs = pairs.filter(
        pl.Series([frozenset(row) not in answered for row in pairs[names].rows()], dtype=pl.Boolean)
    )
    pair = pl.struct(low=pl.min_horizontal(ends), high=pl.max_horizontal(ends))
    pairs = pairs.with_columns(merged=pl.col("entity_a") == pl.col("entity_b"))
    answer = paged(pairs.filter(pl.col("merged") | pair.is_first_distinct()), asked)
    answer["rows"] = [
        {name: row[name] for name in ("probability", "merged")}
        | {"sides": [_side(index, row[f"entity_{side}"], row[f"name_{side}"]) for side in "ab"]}
        for row in answer["rows"][:MOST_READ]
    ]
    return answer


def history(index: Index, _: Question) -> Answer:
    """The verdicts in force, the latest first."""
    rows = [
        {"number": each.number, "text": describe(each, brief=True), "author": each.author, "made": each.made}
        for each in reversed(verdicts.active(index.store))
    ]
    return {"rows": rows}


def watched(index: Index, _: Question) -> Answer:
    return {"rows": digest.watch_list(index.store).to_dicts()}


def is_watched(index: Index, asked: Question) -> Answer:
    key = index.key(asked.entity)
    return {"watched": any(person.entity == key for person in digest.followed(index.store))}


def news(index: Index, asked: Question) -> Answer:
    """What is new about the watch-list since the last digest. It marks nothing as read."""
    people = digest.followed(index.store)
    reported = min((watch.reported for person in people for watch in person.watches), default=0)
    last = watches.last_built(index.store, reported)
    found = [digest.news_of(index.store, person, last) for person in people]
    items = pl.concat([pl.DataFrame(schema=digest.ITEMS), *found])
    columns = ("id", "name", "kind", "text", "source", "article_id", pl.col("published").str.head(10))
    in_turn = pl.int_range(pl.len()).over("id", "kind")  # so that the famous do not crowd out the others
    return paged(items.sort(in_turn, maintain_order=True).select(*columns), asked)


def feeds(index: Index, _: Question) -> Answer:
    return {
        "rows": feed_health.feed_health(index.store).to_dicts(),
        "gaps": feed_health.coverage_gaps(index.store, time.time()).to_dicts(),
        "heartbeat": feed_health.moment(heartbeat(index.store)),
    }


def _headings(index: Index, keys: list[int]) -> dict[int, Answer]:
    return {
        row.pop("key"): row
        for row in queries.articles(index.store, keys).select("key", *tables.HEADING).to_dicts()
    }


def _side(index: Index, key: int, spelling: str) -> Answer:
    """One name of a doubtful pair, with sentences that print it so."""
    store = index.store
    keys = samples.articles_under(store, key, reference_keys(spelling))[-EXAMPLES:]
    keys = keys or samples.articles_printing(store, key, spelling, EXAMPLES)
    keys = keys or queries.articles_naming(store, key)[-EXAMPLES:]
    read = marked.marked_sentences(store, keys, key, spelling=spelling) or marked.marked_sentences(
        store, keys, key
    )
    examples = [heading | {"sentences": read[key]} for key, heading in _headings(index, list(read)).items()]
    node = index.whole.nodes(with_descriptions(store, pl.DataFrame({"key": [key]}))).row(0, named=True)
    return node | {"spelling": spelling, "examples": examples}


QUESTIONS = (articles, article, quotes, review, history, watched, is_watched, news, feeds)
