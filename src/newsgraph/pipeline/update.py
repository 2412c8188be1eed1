"""Take in the newest articles and verdicts: resolve one commit outside any lock, then write briefly.

Resolving reads only the articles, the statistics and the postings. Verdicts are laid over the postings when
they are written, and an article that came or changed meanwhile has a later revision and waits its turn.
"""

from __future__ import annotations

from contextlib import nullcontext
from itertools import islice

import msgspec
import polars as pl

from newsgraph.garbage import no_collection
from newsgraph.graph.counts import UNITS
from newsgraph.matching.resolution.settings import BuildSettings
from newsgraph.pipeline import obeying
from newsgraph.pipeline.corpus import retyped
from newsgraph.pipeline.revising import Revision
from newsgraph.store import Store, annotated, build_inputs, postings, results, statistics, verdicts

AT_ONCE = 1_000
"""The most new articles that are in memory together, and in one transaction."""
PATIENCE = 3
"""After being overtaken so often, an update resolves with the lock held."""


@no_collection()
def update(store: Store, until: int | None = None) -> results.Build | None:
    """Obey the verdicts that came or went, and add the waiting articles ``until`` a revision, or all.

    Returns None if something has been removed, which calls for a full build.
    """
    store.widen_cache()
    latest, overtaken = annotated.last_revision(store), 0
    goal = latest if until is None else min(until, latest)
    while True:
        with store.write() if overtaken >= PATIENCE else nullcontext():
            with store.snapshot():
                if not statistics.are_kept(store):
                    return None
                basis, revision = _basis(store), _resolve(store, goal)
            with store.write():
                if _basis(store) != basis:
                    overtaken += 1
                    continue
                built = _write(store, revision)
                is_whole = built.revision >= goal and not is_retyped(store)
                if is_whole or built.settings["method"] == "paper":
                    return built


def is_retyped(store: Store) -> bool:
    """Whether a verdict on a type came or went since the results were made."""
    return not statistics.Draft(store).load("retyped").equals(retyped(store)["retyped"])


def _basis(store: Store) -> tuple[int, ...]:
    """It changes when another update or a build writes postings, and when anything is removed."""
    updates = statistics.state(store).get("updates", 0)
    return updates, store.value("SELECT max(number) FROM builds WHERE full"), statistics.removals(store)


def _resolve(store: Store, goal: int) -> Revision | None:
    """The next piece of work: changes of type, or else the articles that have waited longest."""
    last = results.require_build(store)
    if last.settings["method"] == "paper":  # it has no blocks, so it waits for a full build
        return None
    retype = is_retyped(store)
    if not retype and last.revision >= goal:
        return None
    waiting = build_inputs.read_since(store, last.revision)
    revision = Revision(store, last, waiting)
    if retype:
        revision.retype()
    else:
        due = max(sum(number <= goal for number in waiting.values()), 1)
        revision.add(dict(islice(waiting.items(), min(due, AT_ONCE))))
    return revision


def _write(store: Store, revision: Revision | None) -> results.Build:
    last = results.require_build(store)
    settings, counts = msgspec.convert(last.settings, BuildSettings), last.statistics
    if revision:
        state = statistics.state(store)
        counts = _with_articles(store, last, state["last_key"], revision.last_key)
        statistics.note(store, last_key=revision.last_key, updates=state.get("updates", 0) + 1)
        revision.statistics.write()
        results.insert(store, "repeated_passages", revision.repeated)
        postings.write(store, *revision.postings)
        counts |= obeying.obey(store, settings, counts, revision.change)
    elif obeying.is_behind(store):
        counts = counts | obeying.obey(store, settings, counts)
    elif last.verdicts == verdicts.changes(store):
        return last
    return results.record_build(
        store,
        full=False,
        revision=revision.number if revision else last.revision,
        settings=last.settings,
        versions=last.versions,
        statistics=counts,
        **obeying.provenance(store, revision.fingerprint if revision else 0, afresh=False),
    )


def _with_articles(store: Store, last: results.Build, after: int, until: int) -> dict[str, int]:
    """The statistics once the articles in a range of keys have come."""
    related = build_inputs.in_same_stories(store, range(after + 1, until + 1), "source")
    related = related.filter(pl.col("article") <= until)
    rest, unit = related.filter(pl.col("article") <= after), UNITS[last.settings["count"]]
    return last.statistics | {
        "articles": last.statistics["articles"] + len(related) - len(rest),
        "units": last.statistics["units"] + len(related.unique(unit)) - len(rest.unique(unit)),
    }
