"""Finding erased names in a text by their keyed hashes. How they are hashed is part of the store's format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from urllib.parse import unquote
from zlib import crc32

from anyascii import anyascii

Place = tuple[int, int]

MASK = "\N{FULL BLOCK}"
MAX_WORDS = 10
JOINED = 9
"""A name of this many letters is also found without its spaces. "Li Na" is not found in "Lina"."""

_HAN = "\u3400-\u9fff\uac00-\ud7a3"
_SILENT = "\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff"
_WORD = re.compile(f"[{_HAN}]|[^\\W\\d_](?:[a-z]++|(?!(?<=[a-zß-ÿ])[A-ZÀ-Þ])[^\\W\\d_{_HAN}]|[{_SILENT}])*")
"""A capital after a small letter starts a word, since scraped pages glue names together."""
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_ENCODED = re.compile("%[C-Fc-f]")
_GENERATION = re.compile(r",? (?:[JS]n?r|II|III|IV)\b")


@lru_cache(1 << 16)
def _letters(word: str) -> str:
    return re.sub("[^a-z]", "", anyascii(unicodedata.normalize("NFC", word)).lower())


@lru_cache(1 << 16)
def _ending(word: str) -> int:
    return crc32(_letters(word).removesuffix("s")[-2:].encode()) % 128


def words_of(text: str) -> list[str]:
    return [word for word in map(_letters, _WORD.findall(text)) if word]


def plain(text: str) -> str:
    """A quick, rough folding, in which to look for a word of :func:`words_of`."""
    text = unquote(text) if "%" in text else text
    return (text if text.isascii() else _NOT_ASCII.sub(lambda run: _letters(run[0]), text)).lower()


def last_name(name: str) -> str:
    """All of its last word, be that O'Neill or Ocasio-Cortez."""
    return "".join(words_of(name.split()[-1]))


def places_of(surnames: Collection[str], text: str) -> Iterator[Place]:
    """Where any of these folded words stands, perhaps with the s of a genitive or a plural."""
    found = list(_WORD.finditer(text)) if surnames else []
    tails = {form[at:] for name in surnames for form in (name, f"{name}s") for at in range(len(form) + 1)}
    for last in [number for number, word in enumerate(found) if _letters(word[0]) in tails]:
        for place, joined in islice(_runs_to(found, last), 3):
            if (joined in surnames or joined.removesuffix("s") in surnames) and " " not in text[
                slice(*place)
            ]:
                yield place


def _runs_to(words: list[re.Match[str]], last: int) -> Iterator[tuple[Place, str]]:
    """The place and the letters of ever longer runs of words that end in one."""
    if words[last][0] == "s":  # of "'s"
        return
    joined = ""
    for word in reversed(words[max(last + 1 - MAX_WORDS, 0) : last + 1]):
        joined = _letters(word[0]) + joined
        yield (word.start(), words[last].end()), joined


def masked(text: str, places: Iterable[Place]) -> str:
    """Letter for letter, so that every offset into the text still holds."""
    letters = list(text)
    for start, end in places:
        letters[start:end] = MASK * (end - start)
    return "".join(letters)


@dataclass(frozen=True)
class Erased:
    """The erased names of one store."""

    key: bytes
    marks: frozenset[int] = frozenset()
    endings: frozenset[int] = frozenset()

    def mark(self, kind: str, *parts: str | None) -> int:
        content = "\0".join([kind, *(part or "" for part in parts)]).encode(errors="replace")
        return int.from_bytes(blake2b(content, digest_size=8, key=self.key).digest(), signed=True)

    def rows_for(self, names: Iterable[str], surnames: Iterable[str]) -> dict[int, int]:
        """The marks and endings of some whole names, and of single words that can mean nobody else."""
        forms = [("name", words_of(name)) for name in names] + [("word", [word]) for word in surnames]
        return {self.mark(kind, "".join(words)): _ending(words[-1]) for kind, words in forms if words}

    def has_name(self, words: Iterable[str]) -> bool:
        return self.mark("name", "".join(words)) in self.marks

    def find(self, text: str) -> Iterator[tuple[Place, bool]]:
        """Each erased name, whatever its case, accents and punctuation, and whether it is a whole one."""
        found = list(_WORD.finditer(text))
        for last, word in enumerate(found):
            if _ending(word[0]) not in self.endings or _GENERATION.match(text, word.end()):
                continue
            for place, joined in _runs_to(found, last):
                forms = {joined, joined.removesuffix("s")}
                if (place != word.span() or len(joined) >= JOINED) and any(map(self.has_name, forms)):
                    yield place, True
                elif " " not in text[slice(*place)] and any(
                    self.mark("word", f) in self.marks for f in forms
                ):
                    yield place, False
        for address in re.finditer(r"\S+", text) if _ENCODED.search(text) else ():
            if "%" in address[0] and any(self.find(unquote(address[0]).replace("%", " "))):
                yield address.span(), False

    def is_in(self, text: str | None) -> bool:
        return any(self.find(text or ""))

    def without(self, text: str) -> str:
        """For a note or a message, where no tagger says whose surname is whose."""
        found = list(self.find(text))
        surnames = {last_name(text[start:end]) for (start, end), is_whole in found if is_whole}
        return masked(text, [*dict(found), *places_of(surnames, text)]) if found else text

    def new_id(self, id: str) -> str:
        """For an article whose id holds a name."""
        return f"erased-{self.mark('id', id) % 2**64:016x}"
