"""Find the names of people, organisations and places in text.

>>> load_tagger().tag([["Ana Silva flew to Lima."]])
[[[Span(start=0, end=9, type='PERSON'), Span(start=18, end=22, type='PLACE')]]]
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from newsgraph.ingest.tagger.naming import BUILTIN, FOLDERS, SPACY_PREFIX, builtin_name
from newsgraph.language.profiles import ENGLISH, profile, profiles
from newsgraph.model import Span

__all__ = ["Tagger", "load_tagger", "tagger_for", "tagger_names"]


class Tagger(Protocol):
    """Anything that finds names. A document's spans do not depend on what it is batched with."""

    name: str
    language: str | None = None
    """The only one that it reads, if that is known."""

    def tag(self, documents: Sequence[Sequence[str]], language: str = ENGLISH) -> list[list[list[Span]]]:
        """Return sorted, non-overlapping spans for each field (title, text) of each document."""
        ...


@cache
def load_tagger(name: str | None = None) -> Tagger:
    """Return a tagger, loaded once per process and running on one thread.

    `name` is None or "builtin" for the English model, "builtin:multilingual" for the other, "spacy:MODEL"
    for an installed spaCy pipeline, or else a Hugging Face token-classification model's id or folder.
    """
    if name is None or name in FOLDERS:
        from newsgraph.ingest.tagger.builtin import BuiltinTagger

        return BuiltinTagger(FOLDERS[name or BUILTIN])
    if name.startswith(SPACY_PREFIX):
        from newsgraph.ingest.tagger.spacy_pipeline import SpacyTagger

        return SpacyTagger(name.removeprefix(SPACY_PREFIX))
    from newsgraph.ingest.tagger.transformer import TransformerTagger

    return TransformerTagger(name)


def tagger_for(language: str, name: str | None = None) -> str | None:
    """Return the tagger that reads a language when the user asks for `name`, or None if none does.

    A spaCy pipeline reads its own language, and leaves the rest to the built-in models. Any other reads all.
    """
    if name not in (None, BUILTIN) and load_tagger(name).language in (None, language):
        return name
    return next(iter(profile(language).words("model")), None)


def tagger_names(name: str | None = None) -> dict[str, str]:
    """Return what the store records of the tagger of each language, and under "other" of the rest.

    It changes when the weights or the rules do. The built-in models are not loaded for this. Any other is,
    so a wrong name fails here.
    """
    own = None if name in (None, BUILTIN) else load_tagger(name).language
    return {
        language: builtin_name(FOLDERS[found]) if found in FOLDERS else load_tagger(found).name
        for language in {*profiles(), own or "other", "other"}
        if (found := tagger_for(language, name))
    }
