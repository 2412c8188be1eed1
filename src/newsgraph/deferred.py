"""Polars, loaded when first used: for the modules that an import or the daemon needs only in part.

Loading it takes as long as annotating forty articles.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["pl"]


class _Polars:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # tools that inspect a module's contents ask for these
            raise AttributeError(name)
        setattr(self, name, found := getattr(import_module("polars"), name))
        return found


if TYPE_CHECKING:
    import polars as pl
else:
    pl = _Polars()
