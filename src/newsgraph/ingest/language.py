"""Whether an article is in English, the only language that the tagger and the name rules know."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

_SAMPLE = 400
_FUNCTION_WORDS = """the and of that with from this have has had been were are which their they said says
would his she it its who what but not after about into than when there you your at by"""
_ENGLISH = frozenset(_FUNCTION_WORDS.split())
"""Common in English, and rare in the other languages that are written in Latin letters."""
_ALSO_ENGLISH = frozenset({"a", "an", "as", "be", "for", "he", "in", "is", "on", "to", "was", "will"})
_PARTICLE = re.compile(r".|al|ben|bin|da|das|de|del|della|den|der|di|dos?|du|el|la|le|ten|ter|van|von")
_MARGIN = 20.0
"""How much likelier than English, in natural log units, another language must be."""
_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"\S*[/@#]\S*")
_LAST_LATIN = "\u024f"


def is_english(title: str, text: str) -> bool:
    """True unless the article shows another language: a list of names or a two-word headline shows none.

    Most articles are settled by counting function words, so that few pay for the language model.
    """
    sample = f"{title}\n{text}"
    if len(sample) > 3 * _SAMPLE:
        sample = " ".join(sample[len(sample) * quarter // 4 :][:_SAMPLE] for quarter in (0, 1, 2))
    words = sample.lower().split()
    if sum(map(_ENGLISH.__contains__, words)) > max(len(words) / 12, len(sample) / 90):
        return True

    words = _WORD.findall(_ADDRESS.sub(" ", sample))
    other_script = sum(len(word) for word in words if word[0] > _LAST_LATIN and not "Ḁ" <= word[0] <= "ỿ")
    if other_script * 2 > sum(map(len, words)):
        return False
    plain = [word for word in words if word.islower()]  # names say nothing about the language around them
    if len({word for word in plain if not _PARTICLE.fullmatch(word)}) < 3:
        return True
    sure = [word for word in plain if word in _ENGLISH]
    if len(set(sure)) > 1 and len(sure) + sum(word in _ALSO_ENGLISH for word in plain) > len(plain) / 7:
        return True
    scores = dict(_identifier().rank(" ".join(plain)))
    return bool(max(scores.values()) - scores["en"] < _MARGIN)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
