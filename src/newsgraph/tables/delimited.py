"""CSV and its relatives."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from newsgraph.errors import NewsgraphError
from newsgraph.tables.layout import HEADER_ROWS, NO_FOOTER, find_header, header_names, is_footer
from newsgraph.tables.limits import MAX_RECORD, TOO_LONG, check_shape, check_width
from newsgraph.tables.rows import GUARDED, NOT_UTF8, Grid, Problem, is_undecoded
from newsgraph.tables.streams import File, format_of

SEPARATORS = ",\t;|"
SAMPLE_CHARACTERS = 2**18


def read_delimited(file: File, encoding: str, expected: Collection[str]) -> Grid:
    """The header, then each row with the line that it starts on, as wide as the header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = file.lines(encoding)
    sample = _sample(lines)
    if sum(map(len, sample)) > MAX_RECORD:
        raise NewsgraphError(f"{file.name}, line {len(sample)}: {TOO_LONG}.")
    if sample and (is_undecoded(sample[0]) or "\0" in sample[0]):
        raise NewsgraphError(f"{file.name}, line 1: {NOT_UTF8}.")
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?\s*', sample[0], re.IGNORECASE)):
        separator, sample[0] = declared[1], "\n"
    else:
        usual = "," if format_of(file.name) == ".csv" else "\t"
        separator = max(usual + SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    top = list(islice(csv.reader(sample, delimiter=separator), HEADER_ROWS))
    check_width(file.name, max(map(len, top), default=0))
    header = top[find_header(top, expected)] if top else []
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:] if cell)

    rows = _rows(file.name, chain(sample, lines), separator, spaced, len(header))
    head = []
    for row in islice(rows, HEADER_ROWS):
        check_width(file.name, 0 if isinstance(row, Problem) else len(row[1]))
        head.append(row)
    position = find_header([[] if isinstance(row, Problem) else row[1] for row in head], expected)
    yield from (row for row in head[: position + 1] if isinstance(row, Problem))
    if not head or isinstance(first := head[position], Problem) or not any(map(str.strip, first[1])):
        return
    yield first[0], header_names(file.name, first[1])
    body = _without_footer(chain(head[position + 1 :], rows), len(first[1]))
    yield from _fitted(file.name, body, first[1], separator)


def _without_footer(rows: Iterable[tuple[int, list[str]] | Problem], width: int) -> Grid:
    """Empty rows go too."""
    held: list[tuple[int, list[str]]] = []
    for row in rows:
        if not isinstance(row, Problem) and not (row[1] and NO_FOOTER(row[1][0])):
            if not any(map(str.strip, row[1])):
                continue
            if len(held) < HEADER_ROWS and is_footer(row[1], width):
                held.append(row)
                continue
        if held:
            yield from held
            held.clear()
        yield row


def _fitted(name: str, rows: Grid, header: list[str], separator: str) -> Grid:
    """Make each row as wide as the header, which comes again wherever files were joined end to end."""
    width = len(header)
    named = max(column for column, cell in enumerate(header, 1) if cell.strip())
    missing = 0
    for count, row in enumerate(rows, 1):
        if isinstance(row, Problem):
            yield row
            continue
        number, cells = row
        if len(cells) == width:
            if cells[0].strip('\ufeff"') != header[0] or cells[1:] != header[1:] or width == 1:
                yield row
        elif len(cells) == 1 and named > 2:
            cause = f"it has one cell but the header has {named}; delete it if it is a note"
            yield Problem(f"{name}, line {number}", cause)
        elif len(cells) > width and "".join(cells[named:]).strip():
            cause = f"it has {len(cells)} cells but the header has {named}; a {separator!r} may lack quotes"
            yield Problem(f"{name}, line {number}", cause)
        else:
            missing += max(width - len(cells), 0)
            check_shape(name, count, width, count * width - missing)
            yield number, (cells + [""] * width)[:width]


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
                raise NewsgraphError(
                    f"{name}, line {number}: {TOO_LONG}, perhaps from a quotation mark left open."
                )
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
