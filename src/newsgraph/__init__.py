"""The people in the news, resolved, and the graph of who is mentioned with whom.

Start with :func:`open`. The other names here work on plain data, with no store.
"""

from __future__ import annotations

import os

from newsgraph.api import Newsgraph
from newsgraph.errors import NewsgraphError

__version__ = "0.1.0"
__all__ = ["Newsgraph", "NewsgraphError", "open"]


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
