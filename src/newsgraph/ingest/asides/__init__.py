"""The parts of a text that are not the story: bylines, credits, agency tags and teasers.

Every pattern is tried either at the start of a line or where one fixed word stands, and looks at a
bounded stretch, so a text is scanned in a few quick passes whatever its length.
"""

from __future__ import annotations

from newsgraph.ingest.asides.glued import Glued, find_glued, without_glued
from newsgraph.ingest.asides.inline import inline_asides
from newsgraph.ingest.asides.lines import line_asides
from newsgraph.ingest.asides.words import Range

__all__ = ["Glued", "Range", "find_asides", "find_glued", "without_glued"]


def find_asides(text: str) -> list[Range]:
    """The (start, end) of each aside; they may overlap. A caption is part of the story, its credit is not."""
    return [*inline_asides(text), *line_asides(text)]
