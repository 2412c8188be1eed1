"""Before 3.11.5, as in Debian 12, Python's re matches wrongly if a group has a possessive quantifier."""

import re
from pathlib import Path

import newsgraph


def test_no_group_is_possessive():
    files = [file for kind in ("py", "txt") for file in Path(newsgraph.__file__).parent.rglob(f"*.{kind}")]
    possessive = re.compile(r"(?<!\\)\)(?:[+*?]|\{[\d,]+\})\+")
    found = [file.name for file in files if possessive.search(file.read_text("utf-8"))]
    assert files and found == [], "write (?>(?:...)+) for (?:...)++"
