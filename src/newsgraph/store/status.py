"""How much a store holds, and how far its results lag behind."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from newsgraph.model import TYPES
from newsgraph.store import verdicts
from newsgraph.store.connection import Store
from newsgraph.store.queries import UNBUILT
from newsgraph.store.results import Build


def contents(store: Store, build: Build | None) -> dict[str, Any]:
    cursor = store.db.execute("""
        SELECT count(*) AS articles, count(*) - coalesce(sum(english), 0) AS not_english,
            count(*) - count(published) AS undated, count(DISTINCT source) AS outlets,
            min(published) AS first_published, max(published) AS last_published
        FROM articles""")
    found = dict(zip([name for name, *_ in cursor.description], cursor.fetchone(), strict=True))
    entities = dict(store.db.execute("SELECT type, count(*) FROM entities GROUP BY type"))
    return found | {
        "stories": store.value("SELECT count(*) FROM (SELECT DISTINCT story FROM articles)"),
        "unbuilt_articles": store.value(f"SELECT count(*) FROM {UNBUILT}"),
        "entities": {kind: entities.get(kind, 0) for kind in TYPES},
        "edges": store.value("SELECT count(*) FROM edges"),
        "verdicts": len(verdicts.active(store)),
        "unbuilt_verdicts": verdicts.changes(store) - (build.verdicts if build else 0),
    }


def summary(status: Mapping[str, Any]) -> list[tuple[str, str]]:
    """:meth:`Newsgraph.status` as topics with a line each, for a terminal or a notebook."""
    lines = [
        ("Store", status["store"]),
        ("Articles", "{articles:,} in {stories:,} stories, from {outlets:,} outlets".format_map(status)),
    ]
    if status["first_published"]:
        dates = "{first_published:.10} to {last_published:.10}; {undated:,} undated".format_map(status)
        lines.append(("Published", dates))
    lines.append(("Not English", f"{status['not_english']:,}, kept but left out of the graph"))
    if build := status["build"]:
        kinds = {"PERSON": "people", "ORG": "organisations", "PLACE": "places"}
        entities = ", ".join(
            f"{status['entities'][kind]:,} {kinds[kind]}" for kind in build["settings"]["types"]
        )
        built = "number {number} at {finished}, method {settings[method]}, fingerprint {fingerprint}"
        lines += [("Build", built.format_map(build)), ("Graph", f"{entities}; {status['edges']:,} edges")]
    else:
        lines.append(("Build", "none yet"))
    for name, topic, line in (
        ("verdicts", "Verdicts", "in force"),
        ("unbuilt_articles", "Unbuilt", "articles are not in the graph yet: run `newsgraph build`"),
        ("unbuilt_verdicts", "Unbuilt", "changes to the verdicts are not applied yet: run `newsgraph build`"),
        ("stale_readings", "Stale", "articles were read by another tagger: run `newsgraph retag`"),
    ):
        if status[name]:
            lines.append((topic, f"{status[name]:,} {line}"))
    return lines
