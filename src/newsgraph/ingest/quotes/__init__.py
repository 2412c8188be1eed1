"""The quotes of an English article, their speakers, and the words that give people's gender."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from operator import sub
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsgraph.ingest.quotes.cues import Cue, CueModel
from newsgraph.ingest.quotes.gender import gendered_words
from newsgraph.ingest.quotes.spans import find_spans
from newsgraph.ingest.quotes.speakers import Names, Speakers, run_start
from newsgraph.ingest.quotes.tokens import Tokens, tokenise
from newsgraph.ingest.quotes.words import Words
from newsgraph.model.quotes import GENDERED_WORD, KINDS, NOBODY, QUOTE, Speech
from newsgraph.model.roles import Role

__all__ = ["MODEL", "Story", "find_speech"]

MODEL = Path(__file__).with_name("model.npz")

_DIRECT, _INDIRECT, _MIXED = map(KINDS.index, ("direct", "indirect", "mixed"))
_LONGEST = 2_000
"""Text without stops is cut into sentences of this many characters, which bounds the work for each verb."""
_CLOSING_MARKS = "\"'”’»“"
_QUOTED = re.compile(rb"[1-5]")
_RELATIVE = re.compile(rb"(?:,[^,w|P]{1,12})?,?w(?=r?v)")


@cache
def _model() -> CueModel:
    with np.load(MODEL) as arrays:
        return CueModel(arrays)


class Story(NamedTuple):
    """A text whose boilerplate is blanked, with what is already known of it."""

    text: str
    paragraphs: Sequence[int]
    sentences: Sequence[int]
    mentions: NDArray[np.void]
    chains: NDArray[np.void]
    roles: Sequence[Role]
    """Those that it gives its people, by which "the minister" is known."""


def find_speech(stories: Sequence[Story]) -> list[Speech]:
    """Read each story. None affects another, but many together are quicker."""
    words = [_model().vocabulary.read(_tokens(story)) for story in stories]
    return list(map(_speech, stories, words, _model().find(words))) if stories else []


def _tokens(story: Story) -> Tokens:
    sentences = story.sentences
    ends = [*sentences[1:], len(story.text)]
    if max(map(sub, ends, sentences)) > _LONGEST:
        sentences = [cut for span in zip(sentences, ends, strict=True) for cut in range(*span, _LONGEST)]
    return tokenise(story.text, story.paragraphs, sentences)


def _speech(story: Story, words: Words, cues: Sequence[Cue]) -> Speech:
    text, _, _, mentions, chains, roles = story
    starts, ends = words.tokens.starts.data, words.tokens.ends.data
    names = Names(words, mentions, chains)
    parts, speakers = names.parts, Speakers(text, words, names, roles)

    def unclosed(token: int) -> bool:
        return parts[token] in b"12345" and text[ends[token] - 1] not in _CLOSING_MARKS

    rows = []
    known: dict[int, tuple[int, int, int, int]] = {}
    for first, stop, token in find_spans(parts, cues, _model().endings, unclosed):
        if token not in known:
            head = speakers.head(token)
            name = speakers.resolve(head)
            if (relative := _RELATIVE.match(parts, token + 1)) and 0 < first - relative.end() < 5:
                place = starts[relative.end() - 1], ends[relative.end() - 1]
            elif name and head in names.rows:
                place = name.start, name.end
            else:
                place = starts[_phrase_start(parts, head)], ends[head]
            known[token] = (*place, name.chain, name.name) if name else (*place, NOBODY, 0)
        said = parts[first:stop]
        kind = _DIRECT if not said.strip(b"12345,:-c") else _MIXED if _QUOTED.search(said) else _INDIRECT
        start, end = starts[first], ends[stop - 1]
        rows.append((start, start + len(text[start:end].rstrip()), kind, *known[token]))
    return Speech(np.array(rows, QUOTE), np.array([*gendered_words(text, words, names)], GENDERED_WORD))


def _phrase_start(parts: bytes, head: int) -> int:
    """The first word of "a senior White House official"."""
    if parts[head] in b"hsp":
        return head
    first = run_start(parts, head, b"aABMjNO'-")
    return first - (parts[first - 1] in b"dHS")
