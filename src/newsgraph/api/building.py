"""Resolving names and building the graph."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from newsgraph.api.linking import Linking

if TYPE_CHECKING:
    from newsgraph.store.results import Build


class Building(Linking):
    def build(
        self, method: str | None = None, settings: str | os.PathLike[str] | None = None, **given: Any
    ) -> Build:
        """Resolve every name and build the graph. Readers see the old result until the new one is whole.

        Args:
            method: ``"learned"`` (the default) or ``"paper"``.
            settings: A TOML file whose ``[build]`` table holds settings.
            **given: Settings, which outrank the file: ``types``, ``threshold``, ``min_count``, ``count``,
                ``weights`` and the others in docs/method.md.
        """
        from newsgraph.matching.news.build import build
        from newsgraph.matching.news.settings import build_settings

        built = build(self._store, build_settings(settings, method=method, **given))
        self._after_build()
        return built

    def update(self) -> Build:
        """Take in the articles since the last build, with its settings, without redoing the rest."""
        from newsgraph.matching.news.build import refresh

        built = refresh(self._store)
        self._after_build()
        return built
