"""Bylines, sign-offs, teasers and credits that are recognised by the line that they fill or end."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from newsgraph.ingest.boilerplate.patterns import Patterns, Range

LONGEST_LINE = 300
"""A longer line is prose, however it starts."""
LONGEST_BYLINE = 120
LONGEST_FOOTER = 600
FOOTER_LINES = 4

_WRAP = re.compile(r"\n(?=[a-z])(?<=[\w,\r]\n)")
_CLOCK = re.compile(r"\d\d:\d\d$")


def line_boilerplate(text: str, patterns: Patterns) -> Iterator[Range]:
    lines, at = [], 0
    for line in _WRAP.sub(" ", text).split("\n"):
        if stripped := line.strip():
            lines.append((at + line.index(stripped[0]), stripped))
        at += len(line) + 1
    copies = Counter([line for _, line in lines])
    ordinary = len(lines) > 1 and not text.isupper()
    seen = set()
    listing = False
    for number, (start, line) in enumerate(lines):
        whole = (start, start + len(line))
        sentence = line.rstrip("\"”’'")[-1:] in ".?!:;,"
        short = len(line) <= LONGEST_LINE
        listing = listing and short and not sentence
        if listing or (copies[line] > 1 and (line in seen or (short and not sentence))):
            yield whole
        elif short and len(lines) > 1 and (opening := patterns.opening.match(line)):
            listing = opening["pointer"] is not None and opening.end() == len(line)
            yield whole
        elif byline := patterns.byline.match(line):
            if len(line) <= LONGEST_BYLINE and not sentence and len(lines) > 1:
                yield whole
            elif patterns.after_byline.match(line, byline.end()):
                yield start, start + byline.end()
        elif _is_sign_off(line, number, len(lines), patterns):
            yield whole
        elif ordinary and not sentence:
            if _is_boilerplate(line, patterns) or (short and patterns.reporter.fullmatch(line)):
                yield whole
            elif credit := _closing_credit(line, patterns):
                yield start + credit.start(), start + credit.end()
        seen.add(line)


def _is_sign_off(line: str, number: int, lines: int, patterns: Patterns) -> bool:
    """An author's name alone above or below the story, or the note on who they are."""
    if number == 0:
        return lines > FOOTER_LINES and patterns.only_names.fullmatch(line) is not None
    if number < max(lines - FOOTER_LINES, 2) or len(line) > LONGEST_FOOTER or patterns.said.search(line):
        return False
    may_sign = (line[0] in "—–-" or number == lines - 1) and len(line) <= LONGEST_BYLINE
    return bool(patterns.biography.match(line) or (may_sign and patterns.signature.fullmatch(line)))


def _is_boilerplate(line: str, patterns: Patterns) -> bool:
    """A slide show, a linked headline, or a video's label that says one thing twice."""
    if patterns.slide.search(line):
        return True
    if len(line) > LONGEST_LINE:
        return False
    if (line.isupper() and line.count(" ") >= 5) or line.endswith(patterns.link_endings):
        return True
    ending = _CLOCK.sub("", line).rstrip()[-20:]
    return len(ending) == 20 and line.count(ending) > 1


def _closing_credit(line: str, patterns: Patterns) -> re.Match[str] | None:
    tail = max(len(line) - LONGEST_BYLINE, 0)
    tried = (pattern.search(line, tail) for sign, pattern in patterns.closing_credits.items() if sign in line)
    return next(filter(None, tried), None)
