"""Rows that wait on disk between two passes, by partition."""

from __future__ import annotations

import errno
import os
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import polars as pl

from newsgraph.errors import NewsgraphError

T = TypeVar("T")
_OPEN_FILES = Path("/proc/self/fd")
_FILES = 8
"""A large spill has so many files, to free the disk as they are read."""


class Link(NamedTuple):
    """How another process opens a nameless file, on Linux."""

    path: str
    token: bytes
    """The file starts with it. Once a build has failed, the path may lead to some other file."""

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        appending = lambda path, _: os.open(path, os.O_RDWR | os.O_APPEND)  # noqa: E731
        with _explained(), open(self.path, "r+b", buffering=0, opener=appending) as file:
            if os.pread(file.fileno(), len(self.token), 0) != self.token:
                raise NewsgraphError("The build has closed its scratch files.")
            yield file


class Place(NamedTuple):
    link: Link
    start: int
    size: int


Share = bytes | Place
Dealt = Mapping[int, Share]
"""For each partition, its share of some frames. A worker packs it, so that the caller at most copies it."""


class Door(NamedTuple):
    """Lets a worker on this machine write to a spill itself, which spares two trips through a pipe."""

    links: tuple[Link, ...] = ()
    span: int = 1

    def put(self, dealt: Mapping[int, bytes]) -> Dealt:
        """What to send back for :meth:`Spill.add`."""
        return {part: self._put(part, share) for part, share in dealt.items()} if self.links else dealt

    def _put(self, part: int, share: bytes) -> Place:
        link = self.links[min(part // self.span, len(self.links) - 1)]
        with link.opened() as file:
            if file.write(share) < len(share):  # others append too, so the rest cannot follow
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return Place(link, file.tell() - len(share), len(share))


def load(share: Share) -> Any:
    if isinstance(share, Place):
        with share.link.opened() as file:
            share = os.pread(file.fileno(), share.size, share.start)
    return pickle.loads(share)


def deal(*frames: pl.DataFrame) -> dict[int, bytes]:
    """Share out rows by their ``part`` column."""
    shares = [frame.partition_by("part", as_dict=True, include_key=False) for frame in frames]
    empty = [frame.drop("part").clear() for frame in frames]
    return {
        key[0]: pickle.dumps([share.get(key, none) for share, none in zip(shares, empty, strict=True)])
        for key in set().union(*shares)
    }


def gather(shares: list[Share]) -> list[pl.DataFrame]:
    """The frames of one partition. The list is emptied as they are read, to free its memory."""
    loaded = [load(shares.pop()) for _ in range(len(shares))]
    return [pl.concat(frames[::-1], rechunk=True) for frames in zip(*loaded, strict=True)]


def key_range(column: str, parts: int, bits: int = 63) -> pl.Expr:
    """A ``part`` for hashes of so many bits, such that the parts are in the order of the hashes."""
    return (pl.col(column) // (2**bits // parts + 1 if parts > 1 else 2**63 - 1)).alias("part")


class Spill:
    """Nameless scratch files, so a killed process leaves nothing behind.

    Args:
        parts: About how many there will be, if they are large.
        shared: Whether the workers are on this machine, and may use the :attr:`door`.
    """

    def __init__(self, parts: int = 1, *, shared: bool = False) -> None:
        self._places: defaultdict[int, list[Place | tuple[int, int]]] = defaultdict(list)
        self._span = parts // _FILES + 1
        with _explained():
            self._files = [tempfile.TemporaryFile() for _ in range(0, parts, self._span)]  # noqa: SIM115
            self.door = (
                Door(tuple(map(_link, self._files)), self._span) if shared and _has_links() else Door()
            )

    def add(self, dealt: Dealt) -> None:
        with _explained():
            for part, share in dealt.items():
                if isinstance(share, Place):
                    self._places[part].append(share)
                    continue
                file = self._file(part)
                self._places[part].append((file.seek(0, 2), file.write(share)))
                file.flush()

    @property
    def parts(self) -> list[int]:
        return sorted(self._places)

    def read(self, part: int) -> list[Share]:
        shares: list[Share] = []
        for place in self._places.get(part, ()):
            if isinstance(place, Place):
                shares.append(place)
            else:
                self._file(part).seek(place[0])
                shares.append(self._file(part).read(place[1]))
        return shares

    def __iter__(self) -> Iterator[list[Share]]:
        return map(self.read, self.parts)

    def drain(self) -> Iterator[list[Share]]:
        """The parts in order, for the last time."""
        return self.freeing(iter(self))

    def freeing(self, results: Iterable[T]) -> Iterator[T]:
        """Pass on a result for each part, in order, and close each file whose parts are done."""
        parts = self.parts
        for number, result in enumerate(results):
            for file in self._files[: min(parts[number] // self._span, len(self._files) - 1)]:
                file.close()
            yield result
        self.close()

    def _file(self, part: int) -> IO[bytes]:
        return self._files[min(part // self._span, len(self._files) - 1)]

    def close(self) -> None:
        self._places.clear()
        for file in self._files:
            with suppress(OSError):  # bytes that a full disk refused, which `add` has reported
                file.close()

    def __enter__(self) -> Spill:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _has_links() -> bool:
    """A process that has changed its user has them closed to all but root."""
    return _OPEN_FILES.is_dir() and _OPEN_FILES.stat().st_uid == os.geteuid()


def _link(file: IO[bytes]) -> Link:
    file.write(token := os.urandom(16))
    file.flush()
    return Link(f"{_OPEN_FILES.resolve()}/{file.fileno()}", token)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NewsgraphError(
            f"A build cannot keep its scratch files in {tempfile.gettempdir()}: {error.strerror}. "
            "TMPDIR names another folder."
        ) from None
