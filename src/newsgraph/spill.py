"""Rows that wait on disk between two passes, by partition."""

from __future__ import annotations

import pickle
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import IO, Any

import polars as pl

from newsgraph.errors import NewsgraphError

Dealt = dict[int, bytes]
"""For each partition, its share of some frames. A worker packs it, so that the caller only copies bytes."""


def deal(*frames: pl.DataFrame) -> Dealt:
    """Share out rows by their ``part`` column."""
    shares = [frame.partition_by("part", as_dict=True, include_key=False) for frame in frames]
    empty = [frame.drop("part").clear() for frame in frames]
    return {
        key[0]: pickle.dumps([share.get(key, none) for share, none in zip(shares, empty, strict=True)])
        for key in set().union(*shares)
    }


def gather(shares: list[bytes]) -> list[pl.DataFrame]:
    """The frames of one partition. The list is emptied as they are read, to free its memory."""
    loaded = [pickle.loads(shares.pop()) for _ in range(len(shares))]
    return [pl.concat(frames[::-1], rechunk=True) for frames in zip(*loaded, strict=True)]


def key_range(column: str, parts: int, bits: int = 63) -> pl.Expr:
    """A ``part`` for hashes of so many bits, such that the parts are in the order of the hashes."""
    return (pl.col(column) // (2**bits // parts + 1 if parts > 1 else 2**63 - 1)).alias("part")


class Spill:
    """Nameless scratch files, so a killed process leaves nothing behind.

    Args:
        span: How many parts share a file; by default all. :meth:`drain` frees the disk a file at a time.
    """

    def __init__(self, span: int = sys.maxsize) -> None:
        self._span = span
        self._files: defaultdict[int, IO[bytes]] = defaultdict(tempfile.TemporaryFile)
        self._places: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)

    def add(self, dealt: Mapping[int, bytes]) -> None:
        with _explained():
            for part, share in dealt.items():
                file = self._files[part // self._span]
                self._places[part].append((file.seek(0, 2), file.write(share)))
                file.flush()

    @property
    def parts(self) -> list[int]:
        return sorted(self._places)

    def read(self, part: int) -> list[bytes]:
        shares = []
        for start, size in self._places.get(part, ()):
            file = self._files[part // self._span]
            file.seek(start)
            shares.append(file.read(size))
        return shares

    def __iter__(self) -> Iterator[list[bytes]]:
        return map(self.read, self.parts)

    def drain(self) -> Iterator[list[bytes]]:
        """The parts in order, for the last time."""
        for file, parts in groupby(self.parts, lambda part: part // self._span):
            yield from map(self.read, parts)
            self._files.pop(file).close()
        self.close()

    def close(self) -> None:
        self._places.clear()
        while self._files:
            with suppress(OSError):  # bytes that a full disk refused, which `add` has reported
                self._files.popitem()[1].close()

    def __enter__(self) -> Spill:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NewsgraphError(
            f"A build cannot keep its scratch files in {tempfile.gettempdir()}: {error.strerror}. "
            "TMPDIR names another folder."
        ) from None
