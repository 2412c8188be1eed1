"""The articles in files, folders, data frames and rows, as one stream."""

from __future__ import annotations

import glob
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from newsgraph.deferred import pl
from newsgraph.errors import NewsgraphError
from newsgraph.ingest.dates import AmbiguousDate, DateOrder, infer_order, parse_date
from newsgraph.ingest.files import advice, clippings
from newsgraph.ingest.files.columns import Columns
from newsgraph.ingest.files.fields import is_stub, make_article
from newsgraph.ingest.files.news_xml import XML
from newsgraph.ingest.files.saved_pages import SavedPage, read_warc
from newsgraph.ingest.tagger.casing import lacks_capitals
from newsgraph.model.article import Article
from newsgraph.tables.delimited import SEPARATORS
from newsgraph.tables.formats import TABLES, frame_records, read_records
from newsgraph.tables.frames import python_rows
from newsgraph.tables.json_records import read_json
from newsgraph.tables.rows import Problem, Records
from newsgraph.tables.streams import ARCHIVES, File, explained, format_of, is_hidden, unpack
from newsgraph.wording import counted

TEXTS = (".txt", ".text", ".md")
PAGES = (".html", ".htm", ".xhtml")
_READERS = {
    **dict.fromkeys(TEXTS, clippings.read_text),
    **dict.fromkeys(PAGES, clippings.read_page),
    **dict.fromkeys((".docx", ".doc", ".rtf"), clippings.read_word),
    **dict.fromkeys(XML, clippings.read_agency),
}
KINDS = (*TABLES, *_READERS, ".warc", *ARCHIVES)

Item = Article | SavedPage | Problem

_FIRST_ROWS = 50
_MOST_HEADERS = 100
"""How many different headers are reported on."""
_TITLE_LINES = 6
_IN_MEMORY = "the rows"
_UNKNOWN_XML = "it has no article in NITF, NewsML or Reuters' layouts; put each in a row of a table"
_OWN_COLUMNS = Columns(None)


def list_sources(given: Any) -> list[Any]:
    """Each path, data frame or stream of rows in what the user gave. A missing path is refused here."""
    if isinstance(given, Mapping):
        return [[given]]
    if _is_path(given) or _is_frame(given):
        given = [given]
    elif not isinstance(given, Iterable):
        raise NewsgraphError("Articles come as paths, data frames, or rows that are dictionaries.")
    rest = iter(given)
    head = list(islice(rest, 1))
    if not head or not (_is_path(head[0]) or _is_frame(head[0]) or isinstance(head[0], list | Iterator)):
        return [chain(head, rest) if rest is given else given]
    return [
        each for source in chain(head, rest) for each in (_paths(source) if _is_path(source) else [source])
    ]


def _is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_frame(source: object) -> bool:
    return _is_polars(source) or hasattr(source, "iloc")


def _is_polars(source: object) -> bool:
    return "polars" in sys.modules and isinstance(source, pl.DataFrame | pl.LazyFrame)


def _paths(name: str | os.PathLike[str]) -> list[Path]:
    path = os.path.expanduser(name)  # noqa: PTH111
    if os.path.exists(path):  # noqa: PTH110  (unlike Path.exists, it takes a name of any length)
        return [Path(path)]
    if matches := sorted(glob.glob(path, recursive=True)):  # noqa: PTH207
        return [Path(match) for match in matches]
    raise NewsgraphError(f"There is no file or folder {path[:200]}.")


def size_of(sources: Iterable[Any]) -> int | None:
    """The bytes that will be read, if all the sources are files and folders."""
    total = 0
    for source in sources:
        if not (isinstance(source, Path) and (source.is_file() or source.is_dir())):
            return None
        for path in _walk(source) if source.is_dir() else [source]:
            with suppress(OSError):
                total += path.stat().st_size if isinstance(path, Path) and _is_readable(path.name) else 0
    return total


def _is_readable(name: str) -> bool:
    return format_of(name) in KINDS and not name.endswith(".meta.json")


def _walk(folder: Path) -> Iterator[Path | Problem]:
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        # A browser saves a page's frames and advertisements in a folder beside it.
        parts = {f"{Path(name).stem}_files" for name in names if format_of(name) in PAGES}
        folders[:] = sorted(name for name in folders if not is_hidden(Path(name)) and name not in parts)
        yield from (Path(parent, name) for name in sorted(names) if not is_hidden(Path(name)))
    yield from (Problem(error.filename, f"cannot read it: {error.strerror}") for error in errors)


@dataclass
class Reader:
    """Turns sources into articles, pages to extract, and problems. No bad row or file stops the rest."""

    columns: Columns
    use_mentions: bool
    date_order: DateOrder | None
    encoding: str
    advance: Callable[[int], object]
    passed_over: int = 0
    """Files of other kinds in folders and archives."""
    taken: dict[str, dict[str, str]] = field(default_factory=dict)
    """The column of each field, by the first table that had such columns."""
    _headers: set[tuple[str, ...]] = field(default_factory=set)

    def read(self, source: Any) -> Iterator[Item]:
        lowered = 0
        for item in self._source(source):
            lowered += isinstance(item, Article) and item.mentions is None and lacks_capitals(item.text)
            yield item
        if lowered:
            warnings.warn(
                f"{source if isinstance(source, Path) else _IN_MEMORY}: the text is all in lower case in "
                f"{counted(lowered, 'article')}. Capitals are guessed, so more names are missed or wrong.",
                stacklevel=1,
            )

    def _source(self, source: Any) -> Iterator[Item]:
        if not isinstance(source, Path):
            once = isinstance(source, Iterator)
            yield from self._rows(_IN_MEMORY, _memory(source), lambda: _memory([] if once else source))
        elif not source.is_dir():
            yield from self._path(source, None)
        else:
            found = False
            for path in _walk(source):
                if isinstance(path, Problem):
                    yield path
                elif _is_readable(path.name):
                    found = True
                    yield from self._path(path, source)
                else:
                    self.passed_over += 1
            if not found:
                yield Problem(str(source), f"there is no file of a known kind in it ({', '.join(KINDS)})")

    def _path(self, path: Path, folder: Path | None) -> Iterator[Item]:
        last = None
        try:
            for file in unpack(path, self.advance):
                if file.name != str(path) and not _is_readable(file.name):
                    self.passed_over += 1
                    continue
                try:
                    with explained(file.name):
                        relative = os.path.relpath(file.name, folder or path.parent)
                        yield from self._file(file, path, relative, not folder and file.name == str(path))
                except NewsgraphError as error:
                    yield (last := _problem(error))
        except NewsgraphError as error:
            if _problem(error) != last:  # what stopped a file in an archive may stop the archive too
                yield _problem(error)

    def _file(self, file: File, path: Path, relative: str, named: bool) -> Iterator[Item]:
        def again() -> Records:
            for same in unpack(path) if path.is_file() else ():
                if same.name == file.name:
                    yield from read_records(same, self.encoding, self.columns.text_names)

        kind = format_of(file.name)
        id = os.fsencode(relative).decode(errors="backslashreplace").replace(os.sep, "/")
        if not file.stream.peek():
            yield Problem(file.name, "it is empty")
        elif advice.GDELT_START.match(file.stream.peek()):
            yield Problem(file.name, advice.GDELT)
        elif kind in TABLES or (kind == ".txt" and self._has_header(file)):
            yield from self._rows(
                file.name, read_records(file, self.encoding, self.columns.text_names), again
            )
        elif not kind and not path.is_file():  # a pipe
            yield from self._rows(file.name, read_json(file, self.encoding), lambda: iter(()))
        elif kind not in (*_READERS, ".warc"):
            yield Problem(file.name, f"its extension is none of {', '.join([*TABLES, *_READERS])}, .warc")
        elif self.use_mentions:
            yield Problem(file.name, "only a table can bring its own mentions")
        elif kind == ".warc":
            yield from read_warc(file)
        elif isinstance(found := _READERS[kind](file, id, self.encoding), Item):
            yield found
        elif found is not None:
            yield from self._articles(file.name, _to_the_end(found), _OWN_COLUMNS, parse_date)
        elif named:
            yield Problem(file.name, _UNKNOWN_XML if kind in XML else "it lists results, without their text")
        else:
            self.passed_over += 1

    def _has_header(self, file: File) -> bool:
        """Spreadsheets save tables as .txt. Prose has commas too, so there two fields must be named."""
        for line in file.stream.peek().decode(self.encoding, errors="ignore").splitlines()[:_TITLE_LINES]:
            for separator in SEPARATORS:
                names = line[:2000].split(separator)
                fields = self.columns.pick(dict.fromkeys(names)) if len(names) > 1 else {}
                if "text" in fields and (
                    separator == "\t" or (len(fields) > 1 and f"{separator} " not in line)
                ):
                    return True
        return False

    def _rows(self, name: str, records: Records, again: Callable[[], Records]) -> Iterator[Item]:
        @cache
        def order() -> DateOrder | AmbiguousDate | None:
            rows = (record[1] for record in _to_the_end(again()) if not isinstance(record, Problem))
            try:
                return infer_order((self.columns.pick(row).get("published") for row in rows), self.date_order)
            except AmbiguousDate as conflict:
                return conflict  # and so cached, or each row would read the file again

        def read_date(value: Any) -> str | None:
            try:
                return parse_date(value)
            except AmbiguousDate:
                if isinstance(found := order(), AmbiguousDate):
                    raise AmbiguousDate(str(found)) from None
                return parse_date(value, found)

        records = _to_the_end(records)
        head = list(islice(records, _FIRST_ROWS))
        if not head and name != _IN_MEMORY:
            warnings.warn(
                f"{name} has no rows. The first line of a table is taken for its header.", stacklevel=1
            )
        rows = [record[1] for record in head if not isinstance(record, Problem)]
        if rows and (cause := self.columns.lacking(rows, ["text", "mentions"][: 1 + self.use_mentions])):
            yield from (record for record in head if isinstance(record, Problem))
            yield Problem(name, cause)
            return
        if rows and len(self._headers) < _MOST_HEADERS and tuple(rows[0]) not in self._headers:
            self._headers.add(tuple(rows[0]))
            if (taken := self.columns.taken(rows)) not in self.taken.values():
                self.taken[name] = taken
            given = {each for row in rows for each in self.columns.pick(row)}
            for notice in advice.unused(rows, given, taken.values()):
                warnings.warn(f"{name}: {notice}", stacklevel=1)
        yield from self._articles(name, chain(head, records), self.columns, read_date)

    def _articles(
        self, name: str, records: Records, columns: Columns, read_date: Callable[[Any], str | None]
    ) -> Iterator[Item]:
        stubs = 0
        for record in records:
            if isinstance(record, Problem):
                yield record
            else:
                try:
                    yield make_article(record[1], columns, read_date, self.use_mentions)
                    stubs += is_stub(columns.pick(record[1]))
                except NewsgraphError as error:
                    yield Problem(record[0], str(error))
        if stubs:
            warnings.warn(
                f"{name}: the text is cut short or only a summary in {counted(stubs, 'row')}, "
                "so the people named later in those articles are missing.",
                stacklevel=1,
            )


def _to_the_end(records: Records) -> Records:
    """What comes before the damage in a file is still imported."""
    try:
        yield from records
    except NewsgraphError as error:
        yield _problem(error)


def _problem(error: NewsgraphError) -> Problem:
    place, _, cause = str(error).removesuffix(".").partition(": ")
    return Problem(place, cause)


def _memory(source: Any) -> Records:
    if _is_polars(source):
        yield from frame_records("row", source.lazy().collect())
        return
    for number, row in enumerate(python_rows(source), 1):
        place = f"row {number}"
        yield (place, dict(row)) if isinstance(row, Mapping) else Problem(place, "it is not a dictionary")
