"""The style sheet and the saved queries for Neo4j Browser."""

from __future__ import annotations

import json
import re
import zipfile
from importlib import resources
from pathlib import Path

FOLDER = "newsgraph"
START_PAGE = "newsgraph.html"


def saved_queries() -> dict[str, str]:
    """Each query by its title. Browser reads the title from the comment that opens the query."""
    queries = _asset("queries.cypher").strip().split("\n\n")
    return {query.splitlines()[0].removeprefix("// "): query for query in queries}


def write_files(folder: Path) -> list[Path]:
    """Write the two files that can be dropped on the page of any Neo4j Browser."""
    style, queries = folder / "newsgraph.grass", folder / "newsgraph-queries.zip"
    style.write_text(_asset("style.grass"))
    with zipfile.ZipFile(queries, "w") as archive:
        for number, query in enumerate(saved_queries().values(), 1):
            # In no folder: Browser would make that folder once for every file.
            archive.writestr(f"{number:02}.cypher", query)
    return [style, queries]


def write_start_page(pages: Path) -> None:
    """Put a page among Browser's own that stores the style and the queries, then opens Browser."""
    style = {
        selector: dict(re.findall(r"([\w-]+): '?([^;']+)'?;", rules))
        for selector, rules in re.findall(r"(?ms)^(\S+) \{$(.*?)^\}", _asset("style.grass"))
    }
    given = json.dumps({"folder": FOLDER, "style": style, "queries": list(saved_queries().values())})
    (pages / START_PAGE).write_text(_asset("start.html").replace("GIVEN", given), encoding="utf-8")


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
