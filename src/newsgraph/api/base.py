"""What every part of the front door rests on."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Self

from newsgraph.store import Store


class Base:
    """Owns the store's connection."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, readonly: bool = False, create: bool = True
    ) -> None:
        chosen = path or os.environ.get("NEWSGRAPH_STORE") or "newsgraph.db"
        self._store = Store(chosen, readonly=readonly, create=create)

    @property
    def path(self) -> Path:
        """The store's file."""
        return self._store.path

    def close(self) -> None:
        """Close the store; a ``with`` block does so by itself."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
