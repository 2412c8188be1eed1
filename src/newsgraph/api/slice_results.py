"""The methods of :class:`Slice` that take a study from its graph to what is published."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

import polars as pl

from newsgraph.query import empty
from newsgraph.query.view import View

if TYPE_CHECKING:
    from newsgraph.export.figures import Drawing
    from newsgraph.tables import TableSource


class Viewed(Protocol):
    def _view(self) -> AbstractContextManager[View]: ...


def figure(
    self: Viewed, path: str | os.PathLike[str] | None = None, names: str | Iterable[str] = (), **options: Any
) -> Drawing:
    """Draw the network, one name's circle or several names' timelines, and write it if given a path.

    The result has a ``caption``, the ``nodes`` drawn and ``render(format)``; a notebook shows it.

    Args:
        path: It ends in .svg, .pdf or .png, or in .gexf for the same nodes and places in Gephi.
        **options: ``kind`` ("network", "circle" or "timeline"), ``top`` (how many names), ``seed``,
            ``every``, ``width`` in millimetres, ``font``, and ``groups, by, encoding`` as in
            :meth:`brokers`.
    """
    from newsgraph.export import figures

    with self._view() as view:
        keys = [view.find(name) for name in ([names] if isinstance(names, str) else names)]
        drawing = figures.draw(view, keys, **options)
        if path is not None:
            figures.write_figure(view, drawing, path)
        return drawing


def brokers(
    self: Viewed, groups: TableSource, *, by: str | None = None, encoding: str | None = None
) -> pl.DataFrame:
    """Who stands between the groups of a table, on the ties among its members; the most brokering first.

    Args:
        groups: A file or frame with a ``name`` or ``id`` column. It warns of names that fit nobody.
        by: Its column of groups, if that is not ``group``.
        encoding: That of a text file, if it is not UTF-8.
    """
    from newsgraph.query.groups import brokers

    with self._view() as view:
        return brokers(view, groups, by, encoding)


def audit(self: Viewed, size: int = 50, *, seed: int = 0, tied: bool = False) -> pl.DataFrame:
    """A sheet with ``size`` random entities, merges and edges each, and their sentences.

    Fill in ``correct`` for :meth:`Newsgraph.score_audit`. ``tied`` takes only entities that have a tie.
    """
    from newsgraph.query.audit_sheet import draw_sample

    with self._view() as view:
        return draw_sample(view, size, seed, tied)


def why_empty(
    self: Viewed, name: str | None = None, other: str | None = None, *, of: str = "evidence"
) -> str | None:
    """Why there are no "ties", no "evidence" or no "timeline", if the slice is the cause."""
    with self._view() as view:
        a, b = (None, None) if name is None else view.find_pair(name, other)
        return empty.explain(view, a, b, of)
