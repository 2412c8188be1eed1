"""CSV and its relatives."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from newsgraph.errors import NewsgraphError
from newsgraph.tables.columns import HEADER_ROWS, find_header, name_columns
from newsgraph.tables.rows import GUARDED, NOT_UTF8, TOO_LONG, Grid, Problem, is_undecoded
from newsgraph.tables.streams import MAX_RECORD, File, format_of

SEPARATORS = ",\t;|"
SAMPLE_CHARACTERS = 2**18


def read_delimited(file: File, encoding: str) -> Grid:
    """The header, then each row with the line that it starts on, as wide as the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = file.lines(encoding)
    sample = _sample(lines)
    if sum(map(len, sample)) > MAX_RECORD:
        raise NewsgraphError(f"{file.name}, line {len(sample)}: {TOO_LONG}.")
    if sample and is_undecoded(sample[0]):
        raise NewsgraphError(f"{file.name}, line 1: {NOT_UTF8}.")
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0], re.IGNORECASE)):
        separator, sample[0] = declared[1], "\n"
    else:
        usual = "," if format_of(file.name) == ".csv" else "\t"
        separator = max(usual + SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    top = list(islice(csv.reader(sample, delimiter=separator), HEADER_ROWS))
    header = top[find_header(top)] if top else []
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:] if cell)

    rows = _rows(file.name, chain(sample, lines), separator, spaced, len(header))
    head = list(islice(rows, HEADER_ROWS))
    position = find_header([[] if isinstance(row, Problem) else row[1] for row in head])
    yield from (row for row in head[: position + 1] if isinstance(row, Problem))
    if not head or isinstance(first := head[position], Problem):
        return
    width = max((column for column, cell in enumerate(first[1], 1) if cell.strip()), default=0)
    yield first[0], name_columns(first[1][:width])
    for row in chain(head[position + 1 :], rows):
        if isinstance(row, Problem) or len(row[1]) == width:
            yield row
        elif len(row[1]) == 1 and width > 2 and row[1][0].strip():
            yield Problem(f"{file.name}, line {row[0]}", f"it has one cell but the header has {width}")
        elif "".join(row[1][width:]).strip():
            cause = f"it has {len(row[1])} cells but the header has {width}; is a {separator!r} unquoted?"
            yield Problem(f"{file.name}, line {row[0]}", cause)
        elif row[1]:
            yield row[0], (row[1] + [""] * width)[:width]


def _sample(lines: Iterator[str]) -> list[str]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if size > SAMPLE_CHARACTERS:
            break
    return sample


def _regularity(sample: list[str], separator: str) -> tuple[int, int]:
    """How many of the first rows a separator splits into one same number of cells, and that number."""
    rows = islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), HEADER_ROWS)
    widths = [len(row) for row in rows if row]
    scores = [(0, 0)]
    for width, count in Counter(widths).items():
        # Prose is full of commas, but only the true separator is in the first line as well.
        if width > 1 and width == widths[0]:
            scores.append((count + HEADER_ROWS // 6, width))
        elif width > 1 and 2 * count >= len(widths):
            scores.append((count, width))
    return max(scores)


def _rows(name: str, lines: Iterable[str], separator: str, spaced: bool, width: int) -> Grid:
    held: list[str] = []
    size = 0

    def feed() -> Iterator[str]:
        nonlocal size
        for line in lines:
            held.append(line)
            size += len(line)
            if size > MAX_RECORD:
                raise NewsgraphError(f"{name}, line {number}: {TOO_LONG}; is a quotation mark left open?")
            yield line

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        number, size = reader.line_num + 1, 0
        held.clear()
        try:
            cells = next(reader, None)
        except csv.Error:
            yield from _misquoted(name, number, held, separator, width)
            continue
        if cells is None:
            return
        text = "".join(held)
        if is_undecoded(text):
            yield Problem(f"{name}, line {number}", NOT_UTF8)
        elif "'" in text:
            yield number, [cell[1:] if GUARDED.match(cell) else cell for cell in cells]
        else:
            yield number, cells


def _misquoted(name: str, number: int, lines: list[str], separator: str, width: int) -> Grid:
    """Many programs write tab-separated text with no quoting at all, so there a mark is only a mark."""
    rows = [line.rstrip("\r\n").split(separator) for line in lines]
    if separator == "\t" and all(len(row) == width for row in rows) and not any(map(is_undecoded, lines)):
        yield from enumerate(rows, number)
    else:
        where = f"line {number}" if len(lines) == 1 else f"lines {number} to {number + len(lines) - 1}"
        yield Problem(f"{name}, {where}", "a quotation mark is left open, or is not doubled inside a cell")
