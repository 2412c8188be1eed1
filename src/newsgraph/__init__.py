"""The people in the news, resolved, and the graph of who is mentioned with whom.

Start with :func:`open`. The other names here work on plain data, with no store.
"""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

from newsgraph.api import Newsgraph
from newsgraph.errors import NewsgraphError

if TYPE_CHECKING:
    from newsgraph.eval.ner import evaluate_ner
    from newsgraph.eval.records import evaluate_clusters, evaluate_matches
    from newsgraph.graph.plain import cooccurrence_edges, neighbour_overlap, node_measures, to_networkx
    from newsgraph.matching.core.compare import compare
    from newsgraph.matching.records.one_table import cluster
    from newsgraph.matching.records.two_tables import match

__version__ = "0.3.0"
__all__ = [
    "Newsgraph",
    "NewsgraphError",
    "cluster",
    "compare",
    "cooccurrence_edges",
    "evaluate_clusters",
    "evaluate_matches",
    "evaluate_ner",
    "match",
    "neighbour_overlap",
    "node_measures",
    "open",
    "to_networkx",
]

_HOMES = {
    **dict.fromkeys(
        ["cooccurrence_edges", "neighbour_overlap", "node_measures", "to_networkx"], "graph.plain"
    ),
    "cluster": "matching.records.one_table",
    "match": "matching.records.two_tables",
    "compare": "matching.core.compare",
    "evaluate_clusters": "eval.records",
    "evaluate_matches": "eval.records",
    "evaluate_ner": "eval.ner",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that ``import newsgraph`` and every command start quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module 'newsgraph' has no attribute {name!r}")
    return getattr(importlib.import_module(f"newsgraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def open(
    path: str | os.PathLike[str] | None = None, *, readonly: bool = False, create: bool = True
) -> Newsgraph:
    """Open a store. Use the result in a ``with`` block, or close it yourself.

    Args:
        path: The store's file; by default ``NEWSGRAPH_STORE``, or else ``newsgraph.db``.
        readonly: Refuse every change. Reading is safe while a daemon writes.
        create: Make the store if it is missing. A read-only store is never made.

    Raises:
        NewsgraphError: The file is missing, belongs to another program or is from a newer release.
    """
    return Newsgraph(path, readonly=readonly, create=create)
