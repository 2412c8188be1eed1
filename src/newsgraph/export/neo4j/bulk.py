"""Files for ``neo4j-admin database import``, the quickest way to fill a new database."""

from __future__ import annotations

from pathlib import Path

from newsgraph.errors import NewsgraphError
from newsgraph.export.neo4j.model import Graph, flattened, properties

_SEPARATOR = "\x1f"  # the usual semicolon may be part of a name
_IDENTIFIERS = {"key": "key:ID", "source": ":START_ID", "target": ":END_ID"}


def write_import_files(graph: Graph, folder: Path) -> list[str]:
    """Write a compressed CSV file for each label and type; returns the arguments for ``neo4j-admin``."""
    arguments = ["database", "import", "full", "neo4j", "--array-delimiter=U+001F", "--multiline-fields=true"]
    for option, tables in (("--nodes=Newsgraph:", graph.nodes), ("--relationships=", graph.relationships)):
        for name, rows in tables.items():
            if rows.height:
                path = folder.absolute() / f"newsgraph-{name.lower()}.csv.gz"
                header = _IDENTIFIERS | {
                    column: f"{column}:{kind}" for column, kind in properties(rows).items()
                }
                arguments.append(f"{option}{name}={_listed(path)}")
                flat = flattened(rows, _SEPARATOR).rename(header, strict=False)
                flat.write_csv(path, compression="gzip", compression_level=1)
    return arguments


def _listed(path: Path) -> str:
    """``neo4j-admin`` takes a comma for the end of a path, unless the path is in single quotes."""
    if "'," in str(path):
        raise NewsgraphError(
            f"neo4j-admin cannot read a path with a comma after an apostrophe: {path.parent}."
        )
    return f"'{path}'" if "," in str(path) else str(path)
