"""Put the capitals back into text that is all in lower case, where a tagger would find no name."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsgraph.ingest.tagger.naming import MODEL_FOLDER
from newsgraph.ingest.tagger.tokens import TOKEN, passages
from newsgraph.ingest.tagger.vocabulary import Vocabulary
from newsgraph.language.profiles import ENGLISH

CASES = (str.lower, str.title, str.upper)
"""The network's outputs."""
REACH = 2
"""It reads this many tokens on each side."""
WEIGHTS = MODEL_FOLDER / "casing.npz"

_WORDS = re.compile(r"[a-z]{2} [a-z]{2}")
_CAPITALISED = re.compile(r"[A-Z][a-z]")
_MC = re.compile(r"(?<=\bMc)[a-z]")


def lacks_capitals(text: str) -> bool:
    """Whether a text was put into lower case. A long one may keep place-holders, such as "URL"."""
    lowered = text.islower() or (len(text) > 500 and not _CAPITALISED.search(text))
    return lowered and _WORDS.search(text) is not None


def with_capitals(title: str, text: str, language: str) -> tuple[str, str]:
    """An article as a tagger should read it. The network knows only English."""
    if language != ENGLISH or not lacks_capitals(text or title):
        return title, text
    return restore_case(title) if title.islower() else title, restore_case(text)


def restore_case(text: str) -> str:
    """The text with the case that each word likeliest had. Offsets do not move."""
    first, first_bias, second, second_bias = _arrays(WEIGHTS.name)
    restored = []
    for _, passage in passages(text):
        tokens = TOKEN.findall(passage)
        hidden = np.maximum(windows(tokens) @ first + first_bias, 0)
        for token, case in zip(tokens, (hidden @ second + second_bias).argmax(axis=1).tolist(), strict=True):
            cased = CASES[case](token)
            fits = token.islower() and len(cased) == len(token) and token[0] not in "'’"
            restored.append(cased if fits else token)
    return _MC.sub(lambda letter: letter[0].upper(), "".join(restored))


def windows(tokens: list[str]) -> NDArray[np.float32]:
    """A row for each token: the tagger's own vectors for it and its neighbours. Training shares this."""
    keys, lexicon, features = _arrays("words.npz", "keys", "lexicon", "features")
    vocabulary = Vocabulary(keys, len(tokens) + 1)
    numbers = np.pad(vocabulary.number(tokens), REACH)
    known = slice(len(vocabulary))
    spelling = features[vocabulary.features[known]].sum(axis=1).clip(-127, 127)
    vectors = np.hstack([lexicon[vocabulary.entries[known]], spelling]).astype(np.float32) / 64
    return np.hstack([vectors[numbers[shift : shift + len(tokens)]] for shift in range(2 * REACH + 1)])


@cache
def _arrays(file: str, *names: str) -> list[NDArray[Any]]:
    with np.load(MODEL_FOLDER / file) as arrays:
        return [arrays[name] for name in names or arrays.files]
