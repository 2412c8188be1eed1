"""Paths as users give them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """Expand ``~``. A name like ``~draft.csv``, on which ``Path.expanduser`` fails, is a file here."""
    expanded = os.path.expanduser(path)  # noqa: PTH111
    return Path(expanded).absolute() if expanded.startswith("~") else Path(expanded)
