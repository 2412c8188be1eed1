"""Ever coarser views of a word: its letters, its spelling, its sound and its outline."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from string import ascii_letters, digits

from anyascii import anyascii

from newsgraph.names.lexicon import sections

CACHED = 1 << 17
"""How many words or names each cache holds: a large corpus's working set, in bounded memory."""

_KEPT = ascii_letters + digits
_PLAIN = bytes(ord(chr(code).lower()) if chr(code) in _KEPT else 32 for code in range(256))
_HAN_OR_HANGUL = re.compile("([\u3400-\u9fff\uac00-\ud7a3])")
_UNSTABLE = str.maketrans("s", "k", "Afh")
_DOUBLED = re.compile(r"([a-z])\1+")


def fold(text: str) -> str:
    """Lower-case ASCII words with single spaces: "José O'Neill-Díaz" gives "jose oneill diaz".

    Other scripts are romanised, Chinese and Korean with a word for each syllable.
    """
    if not text.isascii():
        text = anyascii(_HAN_OR_HANGUL.sub(r" \1 ", unicodedata.normalize("NFC", text.replace("´", "'"))))
    return " ".join(text.encode().translate(_PLAIN, b"'`").decode().split())


def _rules(section: str) -> tuple[re.Pattern[str], list[str]]:
    rules = [line.split() for line in sections("spelling")[section]]
    return re.compile("|".join(f"({rule[0]})" for rule in rules)), ["", *(r[1].strip("-") for r in rules)]


_SPELLING = _rules("spelling")
_SOUND = _rules("sound")
_CONTINENTAL = _rules("continental")
_ENDING = _rules("ending")


def _rewrite(word: str, pattern: re.Pattern[str], replacements: list[str]) -> str:
    rewritten = pattern.sub(lambda match: replacements[match.lastindex or 0], word)
    return _DOUBLED.sub(_first, rewritten)


def _first(match: re.Match[str]) -> str:
    return match[1]


@lru_cache(CACHED)
def spelling(word: str) -> str:
    """A folded word without the marks of one romanisation: Mahmoud and Mahmud, Qaddafi and Khadafy."""
    return _rewrite(word, *_SPELLING) or word


@lru_cache(CACHED)
def sound(word: str) -> str:
    """A folded word's consonants by class, which also joins Gaddafi to Qadhafi and Usama to Osama."""
    return _rewrite(spelling(word), *_SOUND).replace(".", "") or word


@lru_cache(CACHED)
def outline(word: str) -> str:
    """The little of a word's sound that survives any script or language: Arabic writes "w" for a vowel."""
    return sound(word).translate(_UNSTABLE)


@lru_cache(CACHED)
def readings(word: str) -> tuple[str, ...]:
    """The spellings that a word may stand for: Michail as Mikhail, Merkelová as Merkel."""
    stem = _rewrite(word, *_ENDING)
    return tuple({spelling(form) for base in {word, stem} for form in (base, _rewrite(base, *_CONTINENTAL))})
