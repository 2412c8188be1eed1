"""Writing a table in the format that its file's extension names."""

from __future__ import annotations

import io
import json
import os
import shutil
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from xopen import xopen

from newsgraph.deferred import pl
from newsgraph.errors import NewsgraphError
from newsgraph.paths import user_path
from newsgraph.tables.frames import cell_text
from newsgraph.tables.rows import FORMULA
from newsgraph.tables.streams import format_of

WRITTEN = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_PROPERTY_CHARACTERS = 255


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse an unknown extension or an unwritable place; call it before long work that ends in a table."""
    if format_of(Path(path)) not in WRITTEN:
        raise NewsgraphError(f"Cannot tell the format of {path}. End its name in {', '.join(WRITTEN)}.")
    if not (folder := user_path(path).parent).is_dir():
        raise NewsgraphError(f"Cannot write {path}: there is no folder {folder}.")
    if not os.access(folder, os.W_OK):
        raise NewsgraphError(f"Cannot write {path}: you may not write in {folder}.")
    _check_replaceable(user_path(path))


def _check_replaceable(target: Path) -> None:
    """Renaming a file into place asks nothing of what was there, so we do."""
    if target.is_dir():
        raise NewsgraphError(f"Cannot write {target}: it is a folder.")
    if target.exists() and not target.is_file():
        raise NewsgraphError(f"Cannot write {target}: it is a device or a pipe. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise NewsgraphError(f"Cannot write {target}: it is read-only.")


def _is_database(path: Path) -> bool:
    # One in use is known by its log: closing it here would drop the locks that SQLite holds in this process.
    if Path(str(path).removesuffix("-wal").removesuffix("-shm") + "-wal").exists():
        return True
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
    return False


def write_table(
    table: pl.DataFrame | Iterable[pl.DataFrame],
    path: str | os.PathLike[str],
    metadata: Mapping[str, Any] | None = None,
) -> None:
    """Write a frame, or a stream of one or more like frames, whole or not at all.

    A name that ends in .gz, .bz2, .xz or .zst is compressed. In CSV, TSV and xlsx a list of texts is
    joined with "; ". In CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe
    before it, which :func:`read_table` takes off again. ``metadata`` goes into a Parquet file itself, into
    a workbook's properties, and for the other formats into FILE.meta.json beside the file.
    """
    check_writable(path)
    kind = format_of(Path(path))
    if isinstance(table, pl.DataFrame):
        table = list(table.iter_slices(50_000)) or [table]
    notes = {k: v if isinstance(v, str) else json.dumps(v, default=str) for k, v in (metadata or {}).items()}
    with replacing(path) as scratch, xopen(scratch, "wb", threads=0) as out:
        if kind == ".parquet":
            _write_parquet(table, out, notes, scratch.parent)
        elif kind == ".xlsx":
            out.write(_workbook(table, notes, scratch.parent))
        else:
            out.writelines(_as_text(table, kind))
    if metadata and kind not in (".parquet", ".xlsx"):
        with replacing(f"{path}.meta.json") as scratch:
            scratch.write_text(json.dumps(dict(metadata), indent=2, default=str) + "\n", encoding="utf-8")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A scratch path, with the same extension, that takes the place of ``path`` if the block succeeds."""
    target = Path(os.path.realpath(user_path(path)))
    try:
        _check_replaceable(target)
        with TemporaryDirectory(prefix=".", dir=target.parent) as folder:
            yield (scratch := Path(folder, target.name[-100:].lower()))
            if _is_database(target) and not _is_database(scratch):
                raise NewsgraphError(f"{path} is a store or another database. Name another file to write.")
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise NewsgraphError(f"Cannot write {path}: {error.strerror or error}.") from None


def _as_text(frames: Iterable[pl.DataFrame], kind: str) -> Iterator[bytes]:
    opening = "["
    for number, frame in enumerate(map(_iso_times, frames)):
        if kind in (".csv", ".tsv"):
            separator = "," if kind == ".csv" else "\t"
            _guarded(_flat(frame)).write_csv(
                text := io.BytesIO(), separator=separator, include_header=number == 0
            )
            yield text.getvalue()
        elif kind != ".json":
            yield frame.write_ndjson().encode()
        elif frame.height:
            yield (opening + frame.write_json()[1:-1]).encode()
            opening = ","
    if kind == ".json":
        yield b"[]\n" if opening == "[" else b"]\n"


def _write_parquet(
    frames: Iterable[pl.DataFrame], out: IO[bytes], notes: dict[str, str], folder: Path
) -> None:
    """Polars cannot append to Parquet, so the frames wait on disk and are streamed into one file."""
    with TemporaryDirectory(prefix=".", dir=folder) as scratch:
        parts = []
        for number, frame in enumerate(frames):
            parts.append(Path(scratch, str(number)))
            frame.write_ipc(parts[-1], compression="lz4")
        whole = Path(scratch, "whole")
        pl.scan_ipc(parts, glob=False).sink_parquet(whole, metadata=notes or None)
        with whole.open("rb") as written:
            shutil.copyfileobj(written, out)


def _iso_times(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        pl.selectors.datetime(time_zone="*")
        .dt.convert_time_zone("UTC")
        .dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ"),
        pl.selectors.datetime(time_zone=None).dt.to_string("%Y-%m-%dT%H:%M:%S%.f"),
        pl.selectors.date().cast(pl.String),
    )


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    frame = frame.with_columns(
        pl.selectors.by_dtype(pl.List(pl.String)).list.join("; "),
        (pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String),
    )
    return frame.with_columns(
        pl.Series(column.name, [cell_text(value) for value in column.to_list()], pl.String)
        for column in frame
        if column.dtype.is_nested()
    )


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    def guard(text: pl.Series) -> pl.Series:
        # Comparing is far quicker than a pattern, and rules out what starts with a letter or digit.
        places = ((text < "0") | ((text >= "=") & (text < "A")) | (text >= "\x80")).arg_true()
        some = text.gather(places)
        risky = places.filter(some.str.contains("^" + FORMULA) & ~some.str.contains(_NUMBER))
        return text.clone().scatter(risky, "'" + text.gather(risky)) if len(risky) else text

    guarded = frame.with_columns(guard(column) for column in frame if column.dtype == pl.String)
    guarded.columns = guard(pl.Series(frame.columns, dtype=pl.String)).to_list()
    return guarded


def _workbook(frames: Iterable[pl.DataFrame], notes: Mapping[str, str], folder: Path) -> bytes:
    import xlsxwriter

    options = {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": folder}
    try:
        with xlsxwriter.Workbook(packed := io.BytesIO(), options) as book:
            _fill(book, frames, notes)
    except xlsxwriter.exceptions.FileCreateError as error:
        # The frames hold an open ZipFile, which complains if it is collected after its buffer.
        traceback.clear_frames(error.args[0].__traceback__)
        raise error.args[0] from None
    except xlsxwriter.exceptions.FileSizeError:
        raise NewsgraphError(
            "This table is too large for a workbook. Write it as .csv or .parquet."
        ) from None
    return packed.getvalue()


def _fill(book: Any, frames: Iterable[pl.DataFrame], notes: Mapping[str, str]) -> None:
    sheet = book.add_worksheet()
    sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # never a formula
    sheet.freeze_panes(1, 0)
    number = 0
    for frame in frames:
        if not number:
            sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for row in _long_ids_as_text(_flat(_iso_times(frame))).iter_rows():
            if sheet.write_row(number := number + 1, 0, row):
                raise NewsgraphError(
                    "A workbook holds at most 1,048,576 rows and 32,767 characters a cell. "
                    "Write this table as .csv or .parquet."
                )
    for name, value in notes.items():
        for start in range(0, len(value), _PROPERTY_CHARACTERS):
            label = f"{name} ({start // _PROPERTY_CHARACTERS + 1})" if start else name
            book.set_custom_property(label, value[start : start + _PROPERTY_CHARACTERS], "text")


def _long_ids_as_text(frame: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet keeps only 15 digits of a number."""
    long = [c.name for c in frame if c.dtype.is_integer() and (c.cast(pl.Float64).abs() >= 1e15).any()]
    return frame.with_columns(pl.col(long).cast(pl.String))
