"""The words by which an article gives a person's gender: honorifics, and pronouns that can mean nobody else.

A name is never evidence, nor does it choose among the people whom a pronoun might mean.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from newsgraph.ingest.quotes.speakers import Names
from newsgraph.ingest.quotes.words import Words
from newsgraph.model import Gender
from newsgraph.names.lexicon import TITLE_GENDER

_HONORIFICS = {word: gender for word, gender in TITLE_GENDER.items() if word != "actor"}
_WORD = re.compile(r"[a-z]+")
_TITLED = (Gender.TITLED_FEMALE, Gender.TITLED_MALE)
_SUBJECT = re.compile(
    rb"""\| (?:[1-5][,:v]? | [^AOhsHS|]*,(?:v|[vgi]i) | [cyr,]*(?:[igk][^,vAhsHSO|]*,)?)
    [adjMBNO'-]*+ (A) (?!['c]) (?:,[^,vAhsHS|]*+,?)? [^AOhsHS|]*+
    (?:([hsH] | (?<=[igcyk,v])S(?=[jNZO])) | (?>(?:\|+5?)+) (?:[1-5]|[^AOhsHS|]*,(?=[hs]v[|,]))? ([hs]))""",
    re.VERBOSE,
)
"""Somebody opens a sentence or is its source, and a pronoun follows in it or leads the next, with no other
person between."""


def gendered_words(text: str, words: Words, names: Names) -> Iterator[tuple[int, int, int, int, int]]:
    """Rows of ``GENDERED_WORD``: for each chain, the first honorific and every such pronoun."""
    titled = {chain for chain, gender in enumerate(names.genders) if gender in _TITLED}
    for token, row in names.rows.items() if titled else ():
        if names.chains[row] in titled and (name := names.get(token)):
            first = max(name.start - 16, 0)
            before = [*_WORD.finditer(text[first : name.start].lower())][-1:]
            own = _WORD.match(text[first : name.end].lower(), name.start - first)
            for word in (*before, own):
                if word and _HONORIFICS.get(word[0], 0) * name.gender > 0:
                    titled.remove(name.chain)
                    yield first + word.start(), first + word.end(), name.gender, name.chain, name.name
                    break
    for match in _SUBJECT.finditer(names.flat):
        if name := names.get(match.start(1)):
            token = match.end() - 1
            gender = Gender.MALE if names.parts[token] in b"hH" else Gender.FEMALE
            yield words.tokens.starts[token], words.tokens.ends[token], gender, name.chain, name.name
