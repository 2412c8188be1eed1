"""Figures, and brokerage between groups."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from newsgraph.api.opened import Opened
from newsgraph.api.research import SliceOptions, slice

if TYPE_CHECKING:
    import polars as pl

    from newsgraph.export.figures import Drawing
    from newsgraph.tables import TableSource


def figure(
    self: Opened, path: str | os.PathLike[str] | None = None, names: str | Iterable[str] = (), **options: Any
) -> Drawing:
    """Draw a network, a circle or timelines. It takes the options of a slice and of :meth:`Slice.figure`."""
    bounds = {name: options.pop(name) for name in SliceOptions.__annotations__ if name in options}
    return slice(self, **bounds).figure(path, names, **options)


def brokers(
    self: Opened,
    groups: TableSource,
    *,
    by: str | None = None,
    encoding: str | None = None,
    **options: Unpack[SliceOptions],
) -> pl.DataFrame:
    """Who stands between the groups of a table; see :meth:`Slice.brokers`."""
    return slice(self, **options).brokers(groups, by=by, encoding=encoding)
