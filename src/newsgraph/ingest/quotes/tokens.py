"""An article as an array of tokens, in which each quotation is one token and so is each sentence break.

All of it works on one byte for each character, so offsets into the bytes are offsets into the text.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Control characters stand for the marks and breaks.
_OPEN, _CLOSE, PARAGRAPH, BREAK = 1, 2, 3, 4
WORDS, PHRASE, PHRASE_ENDED, CLAUSE, SENTENCE = QUOTATIONS = range(14, 19)
"""Quotations: of up to three words; a longer part of a sentence, which may end it; and those that start with
a capital, and end in a comma or in a stop."""

_MARKS = dict.fromkeys("“«„", _OPEN) | dict.fromkeys("”»", _CLOSE) | dict.fromkeys("—–―", ord("~"))
_MARKS |= {"‘": ord("`"), "’": ord("'"), "…": ord("."), "‐": ord("-"), "‑": ord("-")}


def _byte(character: str) -> int:
    if character in _MARKS:
        return _MARKS[character]
    if character.isascii() and character.isprintable():
        return ord(character)
    return ord("X" if character.isupper() else "x" if character.isalpha() else " ")


_BYTES = np.array([_byte(chr(code)) for code in range(0x2070)], np.uint8)
_GAP, _LETTER, _SIGN = 0, 1, 2
_KINDS = bytes(
    _GAP if chr(code) in " ." else _LETTER if chr(code).isalnum() else _SIGN for code in range(256)
)
_QUOTATION = re.compile(
    rb"""[\x01"'`](?:
        (?:(?<=\x01) | (?<=")(?<![\w.!?]"))
        ((?>(?:[^\x01\x02"\x03]++ | (?<=\ )\x01[^\x01\x02"\x03]*+\x02
            (?=[^\x01\x02\x03]{0,600}+\x02))+)) [\x01\x02"]?
      | (?<=[ (\x03]['`])(?=[A-Za-z])
        ((?>(?:[^'`\x03]++ | '(?=\w) | (?<=s)'(?=(?:[^'`\x03]|'\w){1,300}?[^ ]'\W)){1,100})) (?<!\ )'
    )""",
    re.VERBOSE,
)
_TAG = re.compile(
    rb"\x04(?:[A-Z][\w.]* ){1,4}(?:[a-z]+(?:ed|s)|said|wrote)"
    rb"(?:[.,]| (?:in|on|at|during) [^\x01\"\x03\x04]+[\x03\x04])"
)
"""What follows a quoted question may look like a sentence of its own: "Why?" Smith asked."""
_TITLE = re.compile(rb"[A-Z][\w']++ (?:(?:[A-Z][\w']*+|the|of|with|and|in) ){0,6}[A-Z]\w++[,.]?")
_FORMS = {form: bytes([form]) for form in QUOTATIONS}
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)
MARGIN = 4
"""The breaks before the first token and after the last, so that every token has neighbours."""


class Tokens(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    hashes: NDArray[np.uint64]
    initials: NDArray[np.uint8]
    """Each token's first byte."""


def tokenise(text: str, paragraphs: Sequence[int], sentences: Sequence[int]) -> Tokens:
    """Cut up a text, given the offsets at which its paragraphs and sentences start.

    Stops are left out. A quotation takes in its marks, and never runs over the end of a paragraph.
    """
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    plain = _BYTES.take(codes, mode="clip").tobytes()
    if "''" in text or "``" in text:
        plain = re.sub(rb"``|(?<![^ (])''(?=\S)", b"\1 ", plain).replace(b"''", b' "')
    # One byte goes in front, so that the byte before a start is at that start's own offset.
    data = bytearray(b" %b\3        " % plain)
    for start in paragraphs:
        data[start] = PARAGRAPH
    found = list(_QUOTATION.finditer(bytes(data)))
    for start in sentences:
        if data[start] != PARAGRAPH:
            data[start] = BREAK
    quotation_ends = []
    for match in found:
        start, end = match.span()
        if words := (match[1] or match[2]).strip():
            form = _form(words, data[end - 1] in b"\1\2\"'")
            if form == SENTENCE and words[-1] in b"?!" and _TAG.match(data, end):
                form, data[end] = CLAUSE, ord(" ")
            if form >= CLAUSE and data[start - 2 : start] == b". ":
                data[start - 1] = BREAK
            data[start:end] = _FORMS[form].ljust(end - start)
            quotation_ends.append(end - 1)
    tokens = _cut(data)
    tokens.ends[(tokens.initials >= WORDS) & (tokens.initials <= SENTENCE)] = quotation_ends
    return tokens


def _form(words: bytes, closed: bool) -> int:
    ended = words.rstrip(b"'` \2")[-1:] in b".?!" or not closed
    if _TITLE.fullmatch(words):
        return WORDS
    whole = words.lstrip(b"[('`. ")[:1].isupper()
    short = words.count(b" ") < 3
    if whole and ended and (not short or words[-1:] != b"." or b" " in words):
        return SENTENCE
    if whole and (not short or words[-1:] == b","):
        return CLAUSE
    return WORDS if short else PHRASE_ENDED if ended else PHRASE


def _cut(data: bytearray) -> Tokens:
    kinds = np.frombuffer(data.translate(_KINDS), np.uint8)
    edges = np.flatnonzero((kinds[1:] != kinds[:-1]) | (kinds[1:] == _SIGN))
    inked = np.flatnonzero(kinds[1:].take(edges))
    inked = np.concatenate([inked[-1:].repeat(MARGIN), inked, inked[-1:].repeat(MARGIN)])
    starts, ends = edges.take(inked), edges.take(inked + 1)
    # A word is known by its first eight bytes, its last, and its length.
    eights = np.ndarray(len(data) - 8, "<u8", data, 1, (1,))
    raw, lengths = np.frombuffer(data, np.uint8), ends - starts
    heads = eights[starts] & _MASKS.take(lengths, mode="clip")
    hashes = (heads * _MIX + (lengths * 256 + raw.take(ends)).view(np.uint64)) * _MIX
    initials = heads.astype(np.uint8)
    starts[:MARGIN] = ends[:MARGIN] = 0
    return Tokens(starts, ends, hashes, initials)


def hash_words(words: Sequence[str]) -> NDArray[np.uint64]:
    """The hashes of words that are each one token."""
    return _cut(bytearray(f" {' '.join(words)}\3        ".encode("ascii"))).hashes[
        MARGIN : MARGIN + len(words)
    ]
