"""Any installed spaCy pipeline as a tagger: `--tagger spacy:en_core_web_lg`."""

from __future__ import annotations

from collections.abc import Sequence

import spacy

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.tagger.naming import SPACY_PREFIX, versioned
from newsgraph.ingest.tagger.spans import LABEL_TYPES, RawSpan, tidy_spans
from newsgraph.ingest.tagger.tokens import passages, unwrap
from newsgraph.language.profiles import ENGLISH
from newsgraph.model import Span

_NOT_FOR_NAMES = ("tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer")
_BATCH = 16


class SpacyTagger:
    """Runs only the parts of a pipeline that find names. `model` is a package's name or a folder."""

    def __init__(self, model: str) -> None:
        if not model:
            raise NewsgraphError(
                f"name a pipeline after '{SPACY_PREFIX}', as in {SPACY_PREFIX}en_core_web_sm"
            )
        try:
            self._nlp = spacy.load(model)
        except OSError as error:
            raise NewsgraphError(
                f"spaCy has no pipeline or folder '{model}'. To install it: python -m spacy download {model}"
            ) from error
        except ValueError as error:
            raise NewsgraphError(f"spaCy cannot load the pipeline '{model}': {error}") from error
        finders = [
            name for name in self._nlp.pipe_names if "doc.ents" in self._nlp.get_pipe_meta(name).assigns
        ]
        if not finders:
            raise NewsgraphError(f"the spaCy pipeline '{model}' has no component that finds names")
        # Rules may match on tags or lemmas; the statistical recogniser needs neither.
        if finders == ["ner"]:
            self._drop_unused_components()
        self.language = None if self._nlp.lang == "xx" else self._nlp.lang
        self.name = versioned(SPACY_PREFIX + model, self._nlp.meta["version"])

    def _drop_unused_components(self) -> None:
        for name, component in self._nlp.pipeline:
            listeners = getattr(component, "listening_components", None)
            if name in _NOT_FOR_NAMES or (listeners and "ner" not in listeners):
                self._nlp.disable_pipe(name)

    def tag(self, documents: Sequence[Sequence[str]], language: str = ENGLISH) -> list[list[list[Span]]]:
        """Return the names in each field of each document."""
        documents = [[unwrap(field) for field in fields] for fields in documents]
        found: list[list[list[RawSpan]]] = [[[] for _ in fields] for fields in documents]
        work = (
            # spaCy cannot hash half a surrogate pair; "?" takes its place and offsets hold.
            (passage.encode(errors="replace").decode(), (spans, offset))
            for fields, per_field in zip(documents, found, strict=True)
            for field, spans in zip(fields, per_field, strict=True)
            for offset, passage in passages(field)
        )
        # Without the zone, spaCy's vocabulary grows for as long as the process lives.
        with self._nlp.memory_zone():
            for doc, (spans, offset) in self._nlp.pipe(work, as_tuples=True, batch_size=_BATCH):
                spans += [
                    (offset + entity.start_char, offset + entity.end_char, LABEL_TYPES[entity.label_])
                    for entity in doc.ents
                    if entity.label_ in LABEL_TYPES
                ]
        return [
            [tidy_spans(*pair, language) for pair in zip(fields, spans, strict=True)]
            for fields, spans in zip(documents, found, strict=True)
        ]
