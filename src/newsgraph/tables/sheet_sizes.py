"""Measuring a workbook before it is opened, because its reader lays out every sheet whole in memory."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from lxml import etree

from newsgraph.errors import NewsgraphError
from newsgraph.tables.limits import MAX_WHOLE, check_expansion, check_shape

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,9})["'](?![^<>]{0,200}/>)""")
_ROW = re.compile(rb"""<row(?:[^<>]{0,200} r=["'](\d{1,9}))?""")
_SHARED_CELL = re.compile(rb""" t=["']s["'][^<>]{0,200}>\s{0,200}<(?:\w+:)?v>(\d{1,9})""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHORT_TEXT = 200
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_workbook(name: str, content: bytes) -> None:
    """Refuse an xlsx or ods file that is small on disk but huge when read. An xls sheet cannot be."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_expansion(name, len(content), unpacked)
        if unpacked > MAX_WHOLE:
            raise NewsgraphError(f"{name}: it unpacks to more than the limit of {MAX_WHOLE // 2**20} MB.")
        try:
            if "content.xml" in archive.namelist():
                repeated = _measure_ods(name, archive.open("content.xml"))
            else:
                repeated = _measure_xlsx(name, archive)
        except (RuntimeError, ValueError, etree.XMLSyntaxError) as error:
            raise NewsgraphError(f"{name}: it is damaged or has a password ({error}).") from None
    check_expansion(name, len(content), repeated)


def _measure_xlsx(name: str, archive: zipfile.ZipFile) -> int:
    """Check each sheet's shape. Returns the size of the long texts, which are kept once but used often."""
    lengths = [0]
    for member in archive.namelist():
        if member.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive.open(member)):
                first, *rest = map(len, _SHARED_END.split(block))
                lengths[-1] += first
                lengths += rest
    size, has_long_texts = 0, max(lengths) > _SHORT_TEXT
    for member in archive.namelist():
        rows = columns = given = 0
        for block in _blocks(archive.open(member)) if "worksheets/" in member.lower() else ():
            if cells := _FILLED_CELL.findall(block):
                letters, numbers = map(set, zip(*cells, strict=True))
                rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, letters))
                given += len(cells)
            # A cell without an address follows the one before it.
            if b"<c>" in block or block.count(b"<c ") > block.count(b"<c r="):
                pieces = _ROW.split(block)
                counts = [piece.count(b"<c") for piece in pieces[::2]]
                for number in pieces[1::2]:
                    rows = max(rows, int(number)) if number else rows + 1
                columns, given = max(columns, *counts), given + sum(counts)
            if has_long_texts:
                size += sum(lengths[n] for n in map(int, _SHARED_CELL.findall(block)) if n < len(lengths))
        check_shape(name, rows, columns, given)
    return size


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces of XML that end with a row or a shared text, where one is near."""
    left = b""
    while block := stream.read(2**20):
        cut = max(block.rfind(b"row>"), block.rfind(b"/si>")) + 4
        cut = cut if cut >= 4 else len(block)
        yield left + block[:cut]
        left = block[cut:]
    yield left


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _measure_ods(name: str, stream: IO[bytes]) -> int:
    """The same for ods, where a row or a cell says how often it repeats."""
    rows = columns = given = size = 0
    tags = (f"{_ODS}table", f"{_ODS}table-row")
    for _, row in etree.iterparse(stream, tag=tags, resolve_entities=False):
        if row.tag == tags[0]:
            rows = columns = given = 0
            continue
        times, position = int(row.get(f"{_ODS}number-rows-repeated", 1)), 0
        rows += times
        for cell in row:
            position += (wide := int(cell.get(f"{_ODS}number-columns-repeated", 1)))
            if len(cell) or any(key.endswith("value") for key in cell.attrib):
                columns, given = max(columns, position), given + 1
                size += times * wide * (1 + sum(map(len, cell.itertext())))
                check_shape(name, rows, columns, given)
        row.clear()
    return size
