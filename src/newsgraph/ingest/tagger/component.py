"""The built-in tagger as a spaCy component: `nlp.add_pipe("newsgraph_ner")`."""

from __future__ import annotations

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from newsgraph.ingest.tagger import load_tagger, tagger_for


class NameRecognizer:
    """Adds PERSON, ORG and PLACE entities to `doc.ents`, around those an earlier component set."""

    def __call__(self, doc: Doc) -> Doc:
        [[spans]] = load_tagger(tagger_for(doc.lang_)).tag([[doc.text]], doc.lang_)
        # spaCy may keep as one token what we split ("SmithJohn"); a name then takes the whole token.
        found = (doc.char_span(start, end, label=kind, alignment_mode="expand") for start, end, kind in spans)
        free = [span for span in found if span and not any(token.ent_type for token in span)]
        doc.set_ents(filter_spans(free), default="unmodified")
        doc.set_ents(list(doc.ents), default="outside")
        return doc


@Language.factory("newsgraph_ner", assigns=["doc.ents", "token.ent_iob", "token.ent_type"])
def make_ner(nlp: Language, name: str) -> NameRecognizer:
    """Build the component. spaCy finds this function through the package's entry point."""
    return NameRecognizer()
