"""How much a store holds, and how far its results lag behind."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from newsgraph.model import TYPES
from newsgraph.store import verdicts
from newsgraph.store.connection import Store
from newsgraph.store.queries import UNBUILT
from newsgraph.store.results import Build
from newsgraph.wording import counted

RUNNING = timedelta(seconds=60)
"""A daemon gives a sign of life every half minute."""


def contents(store: Store, build: Build | None) -> dict[str, Any]:
    # Outlet by outlet, as their index has them, so that no article's row is read.
    cursor = store.db.execute("""
        SELECT coalesce(sum(total), 0) AS articles, coalesce(sum(total - dated), 0) AS undated,
            count(source) AS outlets, min(first) AS first_published, max(last) AS last_published
        FROM (
            SELECT source, count(*) AS total, count(published) AS dated,
                min(published) AS first, max(published) AS last
            FROM articles GROUP BY source
        )""")
    found = dict(zip([name for name, *_ in cursor.description], cursor.fetchone(), strict=True))
    of_each = ", ".join(["count(*) FILTER (WHERE type = ?)"] * len(TYPES))
    entities = store.db.execute(f"SELECT {of_each} FROM entities", TYPES).fetchone()
    sql = "SELECT language, count(*), count(*) - sum(tagged) FROM articles GROUP BY 1 ORDER BY 2 DESC, 1"
    languages = store.db.execute(sql).fetchall()
    return found | {
        "languages": {code: total for code, total, _ in languages},
        "not_english": sum(total for code, total, _ in languages if code != "en"),
        "set_aside": sum(unread for _, _, unread in languages),
        "stories": store.value("SELECT count(*) FROM (SELECT DISTINCT story FROM articles)"),
        "lower_case": store.value("SELECT count(*) FROM articles WHERE lower_case"),
        "unbuilt_articles": store.value(f"SELECT count(*) FROM {UNBUILT}"),
        "entities": dict(zip(TYPES, entities, strict=True)),
        "edges": store.value("SELECT count(*) FROM edges"),
        "verdicts": len(verdicts.active(store)),
        "unbuilt_verdicts": verdicts.changes(store) - (build.verdicts if build else 0),
    }


def summary(status: Mapping[str, Any]) -> list[tuple[str, str]]:
    """:meth:`Newsgraph.status` as topics with a line each, for a terminal or a notebook."""
    stories, outlets = counted(status["stories"], "story", "stories"), counted(status["outlets"], "outlet")
    lines = [("Store", status["store"]), ("Articles", f"{status['articles']:,} in {stories}, from {outlets}")]
    if status["first_published"]:
        dates = "{first_published:.10} to {last_published:.10}; {undated:,} undated".format_map(status)
        lines.append(("Published", dates))
    if languages := status["languages"]:
        lines.append(("Languages", ", ".join(f"{code} {total:,}" for code, total in languages.items())))
    if build := status["build"]:
        kinds = {"PERSON": "people", "ORG": "organisations", "PLACE": "places"}
        entities = ", ".join(
            f"{status['entities'][kind]:,} {kinds[kind]}" for kind in build["settings"]["types"]
        )
        built = "number {number} at {finished}, method {settings[method]}, fingerprint {fingerprint}"
        lines += [
            ("Build", built.format_map(build)),
            ("Graph", f"{entities}; {counted(status['edges'], 'edge')}"),
        ]
    else:
        lines.append(("Build", "none yet"))
    beat = status["daemon_heartbeat"]
    running = beat and datetime.now(UTC) - datetime.fromisoformat(beat) < RUNNING
    advice = "the daemon will add them" if running else "run `newsgraph build`"
    waiting = status["newly_readable"]
    counts = {**status, **{name: status[name] - waiting for name in ("set_aside", "stale_readings")}}
    for name, topic, noun, line in (
        ("newly_readable", "Set aside", "article", "not in English: `newsgraph retag` will now read them"),
        ("set_aside", "Set aside", "article", "kept out of the graph, in a language that needs `--tagger`"),
        ("lower_case", "Lower case", "article", "with no capitals: they are guessed, and names missed"),
        ("verdicts", "Verdicts", "verdict", "in force"),
        ("unbuilt_articles", "Unbuilt", "article", f"not in the graph yet: {advice}"),
        ("unbuilt_verdicts", "Unbuilt", "change", "to the verdicts not applied yet: run `newsgraph build`"),
        (
            "stale_readings", "Stale", "article",
            "read by an older release or another tagger: `newsgraph retag` reads them with the built-in one",
        ),
    ):  # fmt: skip
        if counts[name]:
            lines.append((topic, f"{counted(counts[name], noun)} {line}"))
    return lines
