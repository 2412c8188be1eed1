"""How a text is kept and indexed, and how mentions are compressed. All of this is part of the format."""

from __future__ import annotations

import re
import sqlite3
import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import Final

from newsgraph.characters import respell

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PIECE_BYTES = 400
LEVEL = 3
DICTIONARY = Path(__file__).with_name("texts.zdict")
"""Common English words, from training/text_dictionary.py. An article is too short to teach them to zstd."""

FEW_MENTIONS = 600
"""Fewer bytes of mentions are kept as they are, as all were in format 1."""
MENTIONS = "CASE WHEN mentions < x'28' THEN mentions ELSE decompressed(mentions) END"
"""Reads them from ``readings``. Compressed they start with that byte, and otherwise with 0 or 1."""

ADD_PIECE = "INSERT INTO text_pieces VALUES (?, ?)"
ADD_WORDS = "INSERT INTO words (rowid, title, text) VALUES (?, spelt(?), spelt(?))"
DROP_WORDS = "INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, spelt(?), spelt(?))"

_WHOLE: Final = zstd.ZstdCompressor.FLUSH_FRAME
_PLAIN = {
    **dict(zip("ŁłØøĐđÐðĦħı", "llooddddhhi", strict=True)),
    **dict(zip("ßÆæŒœÞþﬀﬁﬂ", ["ss", "ae", "ae", "oe", "oe", "th", "th", "ff", "fi", "fl"], strict=True)),
    **dict(zip("άέήίόύώϊϋΆΈΉΊΌΎΏёЁ", "αεηιουωιυαεηιουωее", strict=True)),
    "\N{SOFT HYPHEN}": "",
}
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def spelt(text: str) -> str:
    """A text as the index takes it, which itself sets aside case and most accents.

    The other accents go here. In a script without spaces each character is a word, and so a word a phrase.
    """
    return respell(text, _spelling)


@lru_cache(1 << 14)
def _spelling(character: str) -> str:
    return f" {character} " if _UNSPACED.match(character) else _PLAIN.get(character, character)


def pieces(article: int, text: str) -> list[tuple[int, bytes]]:
    """The rows of ``text_pieces`` for a text; none for an empty one."""
    packed = _compressor(True).compress(text.encode(), _WHOLE) if text else b""
    starts = range(0, len(packed), PIECE_BYTES)
    return [(piece, packed[start : start + PIECE_BYTES]) for piece, start in enumerate(starts, article << 24)]


def pieces_of(article: str) -> str:
    """An SQL test for the pieces of the article whose key an expression gives."""
    return f"piece BETWEEN {article} << 24 AND ({article} + 1 << 24) - 1"


def pack_mentions(mentions: bytes) -> bytes:
    return mentions if len(mentions) < FEW_MENTIONS else _compressor(False).compress(mentions, _WHOLE)


def unpack_mentions(packed: bytes) -> bytes:
    """As :data:`MENTIONS`, for a process that has the bytes but not the store."""
    return packed if packed < b"\x28" else zstd.decompress(packed)


@cache
def _dictionary() -> zstd.ZstdDict:
    return zstd.ZstdDict(DICTIONARY.read_bytes())


@cache
def _compressor(for_text: bool) -> zstd.ZstdCompressor:
    """Making one takes about as long as using it. Each has a lock of its own."""
    if for_text:
        return zstd.ZstdCompressor(LEVEL, zstd_dict=_dictionary().as_digested_dict)
    return zstd.ZstdCompressor(1)


class _Unpacked:
    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def step(self, piece: bytes) -> None:
        self.pieces.append(piece)

    def finalize(self) -> str:
        return zstd.decompress(b"".join(self.pieces), _dictionary()).decode()


def add_functions(db: sqlite3.Connection) -> None:
    db.create_function("spelt", 1, spelt, deterministic=True)
    db.create_function("decompressed", 1, zstd.decompress, deterministic=True)
    db.create_aggregate("unpacked", 1, _Unpacked)  # type: ignore[arg-type]


def add_view(db: sqlite3.Connection) -> None:
    """Let queries read ``texts (article, text)``. The text is empty where none is kept."""
    text = f"SELECT unpacked(bytes) FROM text_pieces WHERE {pieces_of('key')}"
    db.execute(f"CREATE TEMP VIEW texts (article, text) AS SELECT key, coalesce(({text}), '') FROM articles")
