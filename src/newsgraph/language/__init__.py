"""An article's language, from its function words, its common words and its runs of letters."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from newsgraph.language.profiles import ENGLISH, profile, profiles

TABLE = Path(__file__).with_name("common_words.npz")
"""Made by training/common_words.py: for each word and language, the log of its share over ``FLOOR``."""
FLOOR = 2e-7
WORD = re.compile(r"[^\W\d_]+")

_SAMPLE = 400
_ENGLISH, _ALSO_ENGLISH = (
    frozenset(profile(ENGLISH).words(name)) for name in ("function", "shared_function")
)
_PARTICLE = re.compile(r".|al|ben|bin|da|das|de|del|della|den|der|di|dos?|du|el|la|le|ten|ter|van|von")
_MARGIN = 20.0
"""How much likelier than English, in natural log units, the runs of letters alone must make a language."""
_WORD_MARGIN, _CLOSE = 3, 8.0
"""The same for the common words, which settle it where the letters put their language within ``_CLOSE``."""
_ADDRESS = re.compile(r"\S*[/@#]\S*")
_LAST_LATIN = "\u024f"


def language_of(title: str, text: str, given: str | None = None) -> str:
    """The code of the given language, or else of the one detected.

    Much software says "en" whatever it publishes, so that claim gives way to a text that shows otherwise.
    """
    if (code := language_code(given)) and code != "en":
        return code
    return "en" if is_english(title, text) else foreign_language(title, text)


@lru_cache(256)
def language_code(name: str | None) -> str | None:
    """ISO 639-1, or else 639-3, for a code, a tag or an English name: "de", "ger", "de-AT", "GERMAN"."""
    word = re.split(r"[-_,;(]", name or "")[0].strip().lower()
    if not word or word in profiles():
        return word or None
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        found = Lang(word if len(word) <= 3 else word.title())
    except (DeprecatedLanguageValue, InvalidLanguageValue):
        return None
    return None if found.scope() in ("Special", None) else found.pt1 or found.pt3  # such as "und" and "mul"


def foreign_language(title: str, text: str) -> str:
    """The code of the likeliest language, for an article that is known not to be in English."""
    sample = _without_addresses(_sample(title, text))
    words = _plain(WORD.findall(sample))
    code, weight, _ = _by_words(words)
    if len(words) >= 50 and weight > 7.6 * len(words):  # more than a kindred language would score
        return code
    scores = {name: score for name, score in _identifier().rank(sample) if name != "en"}
    if weight and scores.get(code, -1e9) > max(scores.values()) - _CLOSE:
        return code
    return next(filter(None, map(language_code, scores)))


def is_plainly_english(title: str, text: str) -> bool:
    sample = _sample(title, text)
    words = sample.lower().split()
    return sum(map(_ENGLISH.__contains__, words)) > max(len(words) / 12, len(sample) / 90)


def is_english(title: str, text: str) -> bool:
    """True unless the article shows another language: a list of names or a two-word headline shows none.

    Most articles are settled by counting function words, so that few pay for the language model.
    """
    if is_plainly_english(title, text):
        return True

    sample = _without_addresses(_sample(title, text))
    words = WORD.findall(sample)
    other_script = sum(len(word) for word in words if word[0] > _LAST_LATIN and not "Ḁ" <= word[0] <= "ỿ")
    if other_script * 2 > sum(map(len, words)):
        return False
    lower = [word for word in words if word.islower()]  # names say nothing about the language around them
    sure = [word for word in lower if word in _ENGLISH]
    if len(set(sure)) > 1 and len(sure) + sum(word in _ALSO_ENGLISH for word in lower) > len(lower) / 7:
        return True
    distinct = {word for word in lower if not _PARTICLE.fullmatch(word)}
    _, foreign, english = _by_words(plain := _plain(words) if distinct else _plain(words[:1]))
    if len(plain) >= 50 and foreign > english + 2 * len(plain):
        return False
    if foreign >= 1.5 * english + _WORD_MARGIN and _lead(sample) > _WORD_MARGIN:
        return False
    return len(distinct) < 3 or _lead(" ".join(lower)) < _MARGIN


def is_common_word(word: str) -> bool:
    """Whether some language often writes it in lower case."""
    return any(_by_words([word])[1:])


def word_keys(words: Iterable[str]) -> list[int]:
    return [crc32(word.encode()) for word in words]


def _plain(words: list[str]) -> list[str]:
    """The words in lower case, and the first, whose capital may not be a name's."""
    return [word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()]


def _by_words(words: list[str]) -> tuple[str, int, int]:
    """The likeliest language other than English, its weight, and that of English."""
    codes, keys, weights = _table()
    wanted = word_keys(words)
    rows = keys[:-1].searchsorted(wanted)
    english, *others = weights[rows[keys[rows] == wanted]].sum(axis=0).tolist()
    return str(codes[1 + others.index(max(others))]), max(others), english


def _lead(text: str) -> float:
    """By how much the runs of letters put some language ahead of English."""
    scores = dict(_identifier().rank(text))
    return float(max(scores.values()) - scores["en"])


def _without_addresses(text: str) -> str:
    return _ADDRESS.sub(" ", text) if "/" in text or "@" in text or "#" in text else text


@cache
def _table() -> tuple[Any, Any, Any]:
    import numpy as np

    with np.load(TABLE) as arrays:
        return arrays["codes"], arrays["keys"].astype(np.int64), arrays["weights"]


def _sample(title: str, text: str) -> str:
    whole = f"{title}\n{text}"
    if len(whole) <= 3 * _SAMPLE:
        return whole
    return " ".join(whole[len(whole) * quarter // 4 :][:_SAMPLE] for quarter in (0, 1, 2))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
