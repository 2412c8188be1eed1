"""A user's correction from start to end: record the verdict, warn of any that it withdraws, obey it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable

from newsgraph.errors import NewsgraphError
from newsgraph.model.verdict import Verdict
from newsgraph.pipeline import refreshing, review, verdicts
from newsgraph.pipeline.daemon import presence
from newsgraph.pipeline.verdicts import Signature
from newsgraph.query.verdicts import Named, describe
from newsgraph.store import Store, results
from newsgraph.store import verdicts as recorded
from newsgraph.tables import TableSource


def apply_review(
    store: Store, sheet: TableSource, encoding: str | None, rebuild: bool = True, **signed: str | None
) -> list[Verdict]:
    if made := review.apply_answers(store, sheet, Signature(**signed), encoding):
        _obey(store, made, rebuild)
    return made


def merge(store: Store, names: Iterable[str], rebuild: bool = True, **signed: str | None) -> Verdict:
    made = verdicts.merge_all(store, [_named(store, name) for name in names], Signature(**signed))
    _obey(store, made, rebuild)
    return made[-1]


def split(
    store: Store, a: str, b: str | None, articles: Iterable[str], rebuild: bool = True, **signed: str | None
) -> Verdict:
    ids = [articles] if isinstance(articles, str) else list(articles)
    if ids and b is not None:
        raise NewsgraphError("Split by a second name or by articles, not by both.")
    if ids:
        made = verdicts.split_articles(store, _named(store, a), ids, Signature(**signed))
    else:
        other = None if b is None else _named(store, b)
        made = verdicts.split(store, _named(store, a), other, Signature(**signed))
    _obey(store, [made], rebuild)
    return made


def rename(store: Store, entity: str, name: str, rebuild: bool = True, **signed: str | None) -> Verdict:
    made = verdicts.rename(store, _entity(store, entity), name, Signature(**signed))
    _obey(store, [made], rebuild)
    return made


def ignore(store: Store, entity: str, rebuild: bool = True, **signed: str | None) -> Verdict:
    made = verdicts.ignore(store, _entity(store, entity), Signature(**signed))
    _obey(store, [made], rebuild)
    return made


def retype(store: Store, name: str, type: str, rebuild: bool = True, **signed: str | None) -> Verdict:
    results.require_build(store)
    made = verdicts.retype(store, name, type, Signature(**signed))
    _obey(store, [made], rebuild)
    return made


def undo(store: Store, number: int | None, rebuild: bool) -> Verdict:
    undone = recorded.undo(store, number)
    _obey(store, [undone], rebuild)
    return undone


def _named(store: Store, text: str) -> Named:
    results.require_build(store)
    return verdicts.identify(store, text)


def _entity(store: Store, text: str) -> Named:
    """A verdict on a bare surname would reach only the articles that never give the whole name."""
    if (named := _named(store, text)).entity is None:
        raise verdicts.nobody_called(store, text)
    return named


def _obey(store: Store, made: Iterable[Verdict], rebuild: bool) -> None:
    for new in made:
        for old in new.withdrew:
            warnings.warn(
                f"Verdict {old.number} by {old.author} ({old.kind}: {describe(old)}) is withdrawn, "
                f"since verdict {new.number} contradicts it. `newsgraph undo {new.number}` brings it back.",
                stacklevel=4,  # the caller of the method of Newsgraph
            )
    if rebuild and results.last_build(store):
        refreshing.update(store, articles=not presence.is_running(store.path))  # a daemon sees to those
