"""Parquet."""

from __future__ import annotations

import io
from collections.abc import Iterator

from newsgraph.deferred import pl
from newsgraph.errors import NewsgraphError
from newsgraph.tables.limits import MAX_WHOLE, check_expansion, check_width
from newsgraph.tables.streams import File

_SLICE = 2000
_CELL_BYTES = 8


def read_parquet(file: File) -> Iterator[pl.DataFrame]:
    """The table in slices, the first of them empty so that there always is one."""
    source = file.path or file.whole(MAX_WHOLE)
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    try:
        table = pl.scan_parquet(io.BytesIO(source) if isinstance(source, bytes) else source, glob=False)
        schema, height = table.collect_schema(), table.select(pl.len()).collect().item()
        check_width(file.name, len(schema))
        check_expansion(file.name, size, height * len(schema) * _CELL_BYTES)
        yield pl.DataFrame(schema=schema)
        unpacked = 0
        for frame in table.collect_batches(chunk_size=_SLICE):
            # The file keeps a text once, however many rows have it.
            sizes = frame.select(
                pl.selectors.string().str.len_bytes(),
                (pl.selectors.categorical() | pl.selectors.enum()).cat.len_bytes(),
            )
            unpacked += sum(int(column.cast(pl.Int64).sum()) for column in sizes)
            check_expansion(file.name, size, unpacked)
            yield frame
            file.advance(size * frame.height // max(height, 1) if file.path else 0)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise NewsgraphError(f"{file.name}: it is damaged or not Parquet ({cause}).") from None
