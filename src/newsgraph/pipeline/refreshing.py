"""Keeping a store's results current: a build or an update, and then the links of the new entities."""

from __future__ import annotations

from functools import partial

from newsgraph.matching.resolution.settings import BuildSettings, build_settings
from newsgraph.parallel import parallel_map
from newsgraph.pipeline import build as building
from newsgraph.pipeline import obeying
from newsgraph.store import Store, links, results

_ROUNDS = 2
"""A new table first takes back what the one before it merged, and then merges."""


def build(
    store: Store, settings: BuildSettings, workers: int | None = None, scheduler: str | None = None
) -> results.Build:
    executor = partial(parallel_map, workers=workers, scheduler=scheduler, serial_below=4, join_in=True)
    built = building.build(store, settings, executor, local=scheduler is None)
    return relink(store) or built


def rebuild(store: Store, workers: int | None = None) -> results.Build:
    """A full build with the last one's settings."""
    last = results.last_build(store)
    settings = last.settings if last else {}
    if results.has_outdated_test(store):
        settings = settings | {"test": None}
    return build(store, build_settings(**settings), workers)


def update(store: Store, *, articles: bool = True) -> results.Build:
    if results.has_outdated_test(store):
        return rebuild(store, workers=1)
    built = building.refresh(store, articles=articles)
    return relink(store) or built


def relink(store: Store) -> results.Build | None:
    """Link what has changed. Where sure links merge or split entities, give the update that obeyed them."""
    if not links.any_authority(store):
        return None
    from newsgraph.pipeline.linking import refresh

    built = None
    refresh(store)
    for _ in range(_ROUNDS):
        if obeying.is_behind(store):
            built = building.refresh(store, articles=False)
            refresh(store)
    return built
