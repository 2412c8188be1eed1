"""Looking up entities and outlets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from newsgraph.api.opened import Opened
from newsgraph.api.research import ArticleOptions

if TYPE_CHECKING:
    import polars as pl


def people(
    self: Opened,
    name: str | None = None,
    *,
    types: str | Iterable[str] = "person",
    limit: int = 20,
    **options: Unpack[ArticleOptions],
) -> pl.DataFrame:
    """Look entities up by id, alias, part of a name or near miss; with no name, the best known.

    The best match is first. The columns are those of :meth:`entities`. The options of a :meth:`slice` that
    choose articles keep to the entities in those, with their counts there.
    """
    from newsgraph.query import lookup

    return lookup.people(self._store, name, types, limit, options)


def entity(self: Opened, name: str) -> dict[str, Any]:
    """The row of :meth:`entities` that an id, an alias or a clear surname means, here and everywhere.

    Of several bearers, one that is in five times the articles of the next is meant.

    Raises:
        NewsgraphError: There is none, or no clear one. The message lists the likeliest, with their ids.
    """
    from newsgraph.query import lookup

    return lookup.entity(self._store, name)


def aliases(self: Opened, name: str | None = None) -> pl.DataFrame:
    """Each spelling of one entity or of all, and why it belongs there.

    The columns are ``entity_id, name, type, alias, articles, matched_with, probability, reason``.
    """
    from newsgraph.query import lookup

    return lookup.aliases_of(self._store, name)


def matches(self: Opened, name: str | None = None) -> pl.DataFrame:
    """The pairs of names that were merged or nearly so, for one entity or all, with the evidence."""
    from newsgraph.query import lookup

    return lookup.matches_of(self._store, name)


def outlets(self: Opened) -> pl.DataFrame:
    """``source, articles, first_seen, last_seen`` for each outlet, the largest first."""
    from newsgraph.query.frames import with_times
    from newsgraph.store.selecting import outlets

    return with_times(outlets(self._store))
