"""A full build: resolve one commit of the store outside any lock, then write it in one transaction."""

from __future__ import annotations

import platform
from collections.abc import Callable, Iterator
from functools import cache
from importlib.metadata import version

import msgspec
import polars as pl

from newsgraph.graph.null_model import Margins
from newsgraph.graph.partitions import ENDS
from newsgraph.matching.resolution import entities, ids
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.parallel import Executor
from newsgraph.pipeline import obeying
from newsgraph.pipeline.resolving import Run, step
from newsgraph.pipeline.update import AT_ONCE, is_retyped, update
from newsgraph.spill import gather, load
from newsgraph.store import Store, build_inputs, passages, results, statistics
from newsgraph.store.indexes import add_indexes

SMALL = 1_000
"""A store of fewer articles is built in full in about a second."""
_DEARER = 10
"""About how many times as much an article costs in an update as in a full build."""
_LIBRARIES = ("newsgraph", "numpy", "scipy", "polars", "rapidfuzz")
_KEYS_OF_A_NAME = 10


def build(
    store: Store, settings: BuildSettings, executor: Executor = map, *, local: bool = False
) -> results.Build:
    store.widen_cache()
    passages.hash_older_passages(store)
    with step("indexing the articles"):  # not in the long transaction, whose log makes every read slow
        add_indexes(store, "articles", "readings")
    with Run(settings, executor, local=local) as run:
        with store.snapshot():
            run.read(store)
            removals = statistics.removals(store)
            verdicts, taggers = obeying.in_force(store), build_inputs.taggers(store)
        run.resolve(verdicts)
        run.count()
        versions = {"python": platform.python_version(), "taggers": ", ".join(taggers)}
        with step("writing"), store.write():
            if statistics.removals(store) != removals:  # the results would bring back what was removed
                run.close()
                return build(store, settings, executor, local=local)
            statistics.note(store, removals=removals, last_key=run.last_key, refitted=run.plan.refitted)
            incumbents = _save(store, run)
            run.close()
            with step("  the look-up indexes"):
                add_indexes(store)
            with step("  the verdicts and the edges"):
                counts = dict(run.counts) | obeying.obey(store, settings, run.counts, incumbents=incumbents)
            shown = results.last_build(store)
            results.record_build(
                store,
                full=True,
                revision=run.revision,
                settings=msgspec.to_builtins(settings),
                versions=versions | _installed(),
                statistics=counts,
                **obeying.provenance(store, run.fingerprint),
            )
            update(store, shown.revision if shown else 0)  # what readers have already seen
    return update(store) or results.require_build(store)  # whatever else arrived meanwhile


def refresh(store: Store, *, articles: bool = True) -> results.Build:
    """Take in the verdicts and the newest ``articles``: by an update, or by a build if that is as cheap."""
    last = results.last_build(store)
    if last is None:
        return build(store, BuildSettings())
    new = len(build_inputs.read_since(store, last.revision)) if articles else 0
    is_cheap = last.statistics["articles"] < max(SMALL, _DEARER * new if new > AT_ONCE else new)
    needs_all = not statistics.are_kept(store) or (
        last.settings["method"] == "paper" and (new or is_retyped(store))
    )
    if not (needs_all or (new and is_cheap)) and (updated := update(store, None if articles else 0)):
        return updated
    return build(store, msgspec.convert(results.require_build(store).settings, BuildSettings))


@cache
def _installed() -> dict[str, str]:
    return {library: version(library) for library in _LIBRARIES}


def _save(store: Store, run: Run) -> pl.Series:
    """Write the model's results, as if there were no verdicts. Returns the keys that were in use before."""
    with step("  the statistics"):
        _save_statistics(store, run)
    results.replace(store, "repeated_passages", run.repeated)
    keyed, incumbents = _issue_keys(store, run)
    for table in ("postings", "matches", "overruled_matches", "obeyed", "split_off", "moved_mentions"):
        results.clear(store, table)
    with step("  the postings and matches"), results.indexed_afterwards(store, "postings", "matches"):
        for (packed,) in run.postings.drain():
            results.insert(store, "postings", keyed(load(packed), "cluster"))
        for shares in run.matches.drain():
            matches = keyed(gather(shares)[0], "entity_a", "entity_b").sort(entities.MATCH_KEY)
            results.insert(store, "matches", matches.with_columns(derived=0))
    with step("  the appearances"), results.indexed_afterwards(store, "appearances"):
        for before, now in _appearances(store, run):
            results.replace(store, "appearances", keyed(now, "entity"), before)
    with step("  the entities and aliases"):
        run.counts["entities"] = len(run.entities)
        described = (
            keyed(run.entities, "entity")
            .rename({"entity": "key"})
            .with_columns(
                pl.col("articles", "units").fill_null(0),
                pl.col(pl.Datetime).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
            )
        )
        results.replace(store, "entities", ids.with_ids(described))
        del described
        results.replace(store, "aliases", keyed(run.aliases, "entity"))
    pairs = keyed(run.pairs, *ENDS).with_columns(
        source=pl.min_horizontal(ENDS), target=pl.max_horizontal(ENDS)
    )
    results.replace(store, "pairs", pairs)
    margins = run.sizes.replace(Margins.tally([], []), Margins.tally([], run.entities["units"].drop_nulls()))
    results.replace(store, "margins", margins.table)
    return incumbents


def _save_statistics(store: Store, run: Run) -> None:
    for kind, tally in run.tallies():
        statistics.save(store, kind, [tally], len(tally))
    filed = (gather(shares)[0].select("key", value="name", count="chains") for shares in run.filed.drain())
    statistics.save(store, "keys", filed, run.names * _KEYS_OF_A_NAME)


def _appearances(store: Store, run: Run) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """The store's appearances and the new ones, by ranges of articles."""
    for part in range(run.plan.parts):
        low, high = (
            part * run.plan.span,
            (part + 1) * run.plan.span if part + 1 < run.plan.parts else 2**63 - 1,
        )
        before = results.load_numbers(store, "appearances", "WHERE article >= ? AND article < ?", (low, high))
        shares = run.by_article.read(part)
        yield before, gather(shares)[0] if shares else before.clear()


def _issue_keys(store: Store, run: Run) -> tuple[Callable[..., pl.DataFrame], pl.Series]:
    """Retire the ids that end. Returns a function that puts lasting keys in columns, and the old keys."""
    retired = results.load(store, "retired_ids")
    votes, anchors = [], []
    if retired.is_empty() and not store.value("SELECT EXISTS (SELECT 1 FROM appearances)"):
        return lambda frame, *_: frame, retired["key"]
    for before, now in _appearances(store, run):
        votes.append(ids.count_votes(before, retired, now))
        anchors.append(ids.anchors(before))
        if len(votes) > 3:
            votes, anchors = [_summed(votes)], [pl.concat(anchors).unique("key", keep="first")]
    voted, earlier = _summed(votes), pl.concat(anchors)
    incumbents = earlier["key"].unique()
    keys = ids.assign_keys(voted, run.entities["entity"], pl.concat([incumbents, retired["key"]]))
    changed = keys.filter(pl.col("entity") != pl.col("key"))

    def keyed(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return frame.with_columns(pl.col(columns).replace(changed["entity"], changed["key"]))

    results.replace(
        store, "retired_ids", ids.retire(earlier, retired, keyed(voted, "entity"), keys["key"]), retired
    )
    return keyed, incumbents


def _summed(votes: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(votes).group_by("key", "entity").sum()
