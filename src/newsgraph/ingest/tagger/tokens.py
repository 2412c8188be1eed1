"""Cut text into passages and tokens, and pick the tokens that could be part of a name.

A token keeps the white space before it, so the tokens of a text add up to the text and offsets are
a running sum of lengths.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

_ALPHABETS = [chr(code) for code in chain(range(0x530), range(0x1E00, 0x1F00))]
_UPPER = "[" + "".join(filter(str.isupper, _ALPHABETS)) + "]"
# Combining accents, the soft hyphen and letter-like apostrophes (Hawaiʻi) do not end a word.
_LOWER = "[" + "".join(filter(str.islower, _ALPHABETS)) + "\u0300-\u036f\u00ad\u02bb\u02bc]"
# A capital inside a word starts a token ("SmithJohn"), except after the likes of Mc, de and i.
_JOINED_PARTICLE = (
    "Mac|Fitz|Ter|[Vv][ao]n(?:de[nr]?)?|[Dd](?:e[lnrs]|ell[aeo]|[ao]s|[aeiou])|[Ll][aeo]s?|[ae]l"
)
_PREFIX = f"(?:{_UPPER}?{_LOWER}|{_JOINED_PARTICLE})"

TOKEN = re.compile(
    rf"""\s{{0,4}}+(?:
        {_LOWER}{{2,40}}+(?!{_UPPER})
      | (?:{_UPPER}\.){{1,8}}+
      | {_PREFIX}?{_UPPER}{{1,40}}+{_LOWER}{{0,40}}+
      | {_LOWER}{{1,40}}+
      | \d{{1,20}}+
      | [^\W\d_]{{1,40}}+
      | ['’][sS]\b
      | \S
    ) | \s{{1,64}}(?=\s) | \s""",
    re.VERBOSE,
)

CAPITALISED, LINK, PARTICLE, ATTACHABLE, NUMBER, SPACED, BREAK, GLUED = (1 << bit for bit in range(8))

_PARTICLE = re.compile(
    r"a[dlnpsz]|abu|af|ben|bin|binti?|d|d[aeiou]|d[ao]s|de[lnr]|dell[aeo]|e[ln]?|ibn|l|l[aeo]s?"
    r"|ould|te[nr]?|ul|v[ao]n|wa|y|zu"
)
_LINK = re.compile(r"""of|for|and|the|on|in|to|at|['’]s|[-‐‑&,.'’´`"“”]""")
_ATTACHABLE = re.compile(r"[-‐‑&.'’´`]|\w+")

PASSAGE_CHARACTERS = 30_000
_SOFT_WRAP = re.compile(r"\n[a-z]")
_LONE_LINE_BREAK = re.compile(r"(?<=\S) ?\r?\n(?=\S)")


def token_flags(token: str) -> int:
    """Describe a token by the flags above, which is all that the array code knows of it."""
    word = token.lstrip()
    space = token[: len(token) - len(word)]
    flags = SPACED if space else 0
    if not word or space not in ("", " ", "  ", "\u00a0", "\u202f", "\u2009"):
        flags |= BREAK
    if word != word.lower() and word[0] not in "'’":
        flags |= CAPITALISED
        if not space and word[0].isupper():
            flags |= GLUED
    elif _PARTICLE.fullmatch(word):
        flags |= PARTICLE | LINK
    elif _LINK.fullmatch(word):
        flags |= LINK
    elif word.isdigit():
        flags |= NUMBER
    if not space and _ATTACHABLE.fullmatch(word):
        flags |= ATTACHABLE
    return flags


def candidates(flags: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Return the positions of the tokens that could be part of a name: about one in five.

    Those are capitalised words, the small words between them ("Bank of the West"), particles before
    them ("al-Sisi"), and what hangs on after them ("Kim Jong-un", "Channel 4"). The network runs at
    these positions only, and reads the other tokens as context.
    """
    count = len(flags)
    positions = np.arange(count)
    # The extra item stands for both "before the start" (-1) and "past the end".
    capitalised = np.append(flags & CAPITALISED != 0, False)
    link = flags & LINK != 0
    after_capital = capitalised[np.maximum.accumulate(np.where(link, -1, positions))]
    before_capital = capitalised[np.minimum.accumulate(np.where(link, count, positions)[::-1])[::-1]]

    stem = np.maximum.accumulate(np.where(flags & (ATTACHABLE | CAPITALISED) == ATTACHABLE, -1, positions))
    particle = np.append((flags & PARTICLE != 0) & before_capital, False)
    chosen = (capitalised | particle)[stem] | particle[:-1]
    chosen |= link & after_capital & before_capital
    chosen[1:] |= (flags[1:] & NUMBER != 0) & capitalised[: count - 1]
    return np.flatnonzero(chosen)


def unwrap(text: str) -> str:
    """Turn the line breaks of hard-wrapped text into spaces, so that a name may run over one.

    Offsets do not move. Other text is left alone: there a line break ends a name.
    """
    wraps = len(_SOFT_WRAP.findall(text))
    if wraps < 2 or wraps * 4 < text.count("\n"):
        return text
    return _LONE_LINE_BREAK.sub(lambda match: " " * len(match[0]), text)


def passages(text: str, longest: int = PASSAGE_CHARACTERS) -> Iterator[tuple[int, str]]:
    """Yield (offset, passage) to cover `text`, cutting after a line, else a sentence, else a word."""
    start = 0
    while len(text) - start > longest:
        end = start + longest
        for boundary in (r"\n", r"[a-z]{4}[.?!]\s", r"\s(?=[a-z]{7})", r"\s"):
            if match := re.compile(f"(?s).*{boundary}").match(text, start + longest // 2, end):
                end = match.end()
                break
        yield start, text[start:end]
        start = end
    yield start, text[start:]
