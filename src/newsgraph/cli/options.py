"""The options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from newsgraph.errors import NewsgraphError

StorePath = Annotated[
    Path | None,
    typer.Option("--store", metavar="PATH", help="The store. [default: $NEWSGRAPH_STORE or newsgraph.db]"),
]
SettingsPath = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="A TOML file of settings; flags outrank it.")
]
Output = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="FILE", help="Where to write; the extension picks the format."),
]


def check_outputs(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    """Before any long work, refuse a table that cannot be written or would replace another file in use."""
    from newsgraph.tables import check_writable

    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise NewsgraphError(f"{path} is already in use in this command; name another file to write.")
        check_writable(path)
        taken.add(path.resolve())
