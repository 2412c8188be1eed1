"""Annotating an article: all that can be derived from it alone."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import ContextDecorator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from newsgraph.garbage import no_collection
from newsgraph.ingest import reprints
from newsgraph.ingest.boilerplate import lay_out
from newsgraph.ingest.context import context_words, topic_words
from newsgraph.ingest.coreference import Chain, Mention, chain_mentions
from newsgraph.ingest.mending import mend_spans, visible, with_invisible
from newsgraph.ingest.public_bodies import with_countries
from newsgraph.ingest.quotes import Story, find_speech
from newsgraph.ingest.roles import describe
from newsgraph.ingest.roles.offices import office_chains
from newsgraph.ingest.tagger import Tagger, load_tagger, tagger_for
from newsgraph.ingest.tagger.casing import with_capitals
from newsgraph.language import language_of
from newsgraph.language.profiles import ENGLISH
from newsgraph.model import TYPES, Span
from newsgraph.model.annotations import CHAIN, MENTION, OFFICE, UNREAD, Annotations, text_key
from newsgraph.model.article import Article
from newsgraph.model.roles import Descriptions
from newsgraph.passages import hash_passages
from newsgraph.sentences import paragraph_starts, sentence_starts

GIVEN = "given"
"""In place of a tagger's name: the mentions came with the article."""

_TYPE_NUMBERS = {type: number for number, type in enumerate(TYPES)}
_one_blas_thread: ContextDecorator = threadpool_limits.wrap(limits=1, user_api="blas")
"""Our matrices are small, and between them the idle threads of BLAS would spin on every other core."""


class AnnotatedArticle(NamedTuple):
    """An article that is ready to be saved."""

    article: Article
    english: bool
    annotations: Annotations
    sketch: bytes

    def with_id(self, id: str) -> AnnotatedArticle:
        return self._replace(article=self.article._replace(id=id))


@no_collection()
@_one_blas_thread
def annotate_articles(batch: Sequence[Article], tagger: str | None = None) -> list[AnnotatedArticle]:
    """Find the language, names, chains, boilerplate and reprint sketch of each article. Runs in workers.

    Each step reads the whole batch before the next begins. Its code and tables then stay in the processor's
    caches, which makes it quicker than if the steps took turns at each article.
    """
    drafts = [_Draft(article) for article in batch]
    # Roles and quotes have English models only.
    english = [draft for draft in drafts if draft.language == ENGLISH]
    for language in dict.fromkeys(draft.language for draft in drafts):
        untagged = [d for d in drafts if d.language == language and d.article.mentions is None]
        if untagged and (name := tagger_for(language, tagger)):
            _tag(load_tagger(name), untagged, language)
    for draft in drafts:
        draft.chains, draft.extras = _chains(draft)
    for draft in english:
        draft.described = describe(draft.fields, draft.spans, draft.sentences, draft.chains)
    topics = [topic_words(f"{d.title}\n{d.layout.story}", d.language) for d in drafts]
    packed = [_pack(draft) for draft in drafts]
    runs = hash_passages([(d.text, d.sentences, d.mentions) for d in drafts])
    speech = iter(find_speech([_story(draft) for draft in english]))
    sketches = [reprints.sketch(d.title, d.layout.story, d.language == ENGLISH) for d in drafts]
    return [
        AnnotatedArticle(
            d.article,
            d.language == ENGLISH,
            Annotations(
                d.tagger,
                d.rows,
                d.mentions,
                names,
                topic,
                context,
                own_runs,
                d.described,
                next(speech) if d.described else None,
            ),
            sketch,
        )
        for d, (names, context), topic, own_runs, sketch in zip(
            drafts, packed, topics, runs, sketches, strict=True
        )
    ]


class _Draft:
    """An article, and what the steps so far have found in it."""

    chains: list[Chain]
    extras: list[list[Mention]]
    """For each chain, its mentions in boilerplate."""
    rows: NDArray[np.void]
    """The chains, packed."""
    mentions: NDArray[np.void]

    def __init__(self, article: Article) -> None:
        title, text = article.title, article.text
        self.language = language = language_of(title, text, article.language)
        self.article = article._replace(language=language)
        if article.mentions is None:
            title, text = with_capitals(title, text, language)
        self.title, self.text = title, text
        self.layout = lay_out(text, language)
        self.fields = (title, self.layout.without_cards)
        self.paragraphs = paragraph_starts(text)
        self.sentences = sentence_starts(text, self.paragraphs)
        self.tagger = UNREAD if article.mentions is None else GIVEN
        self.spans: Sequence[Sequence[Span]] = article.mentions or ([], [])
        self.described: Descriptions | None = None


def _tag(tagger: Tagger, drafts: Sequence[_Draft], language: str) -> None:
    """Hover cards are tagged apart, or a name would run on into the first word of a headline."""
    tagged = tagger.tag([[visible(field) for field in draft.fields] for draft in drafts], language)
    for draft, found in zip(drafts, tagged, strict=True):
        in_title, in_text = mend_spans(draft.fields, list(map(with_invisible, draft.fields, found)))
        draft.tagger, draft.spans = tagger.name, (in_title, in_text)
        if cards := draft.layout.cards:
            (headlines,) = tagger.tag([[draft.text[card.headlines : card.link] for card in cards]], language)
            for (first, at, _, _), spans in zip(cards, headlines, strict=True):
                in_text += [Span(first, at, "PERSON"), *(Span(a + at, b + at, type) for a, b, type in spans)]
            in_text.sort()


def _chains(draft: _Draft) -> tuple[list[Chain], list[list[Mention]]]:
    """The chains of the story itself, and for each chain its mentions in boilerplate.

    A name in boilerplate joins a chain only if the story spells it the same. Otherwise a reporter in the
    byline could capture the story's bare surnames.
    """
    fields, boilerplate = (draft.title, draft.text), draft.layout.boilerplate
    spans, language = draft.spans, draft.language
    inside = bytearray(len(draft.text) if boilerplate else 0)
    for start, end in boilerplate:
        inside[start:end] = b"\1" * (end - start)
    apart = [span for span in spans[1] if inside[span.start]] if boilerplate else []
    own = [span for span in spans[1] if not inside[span.start]] if apart else spans[1]
    chains = chain_mentions(draft.fields, (spans[0], own), language)
    if language == ENGLISH:
        chains = list(with_countries(draft.fields, spans, chains))
    extras: list[list[Mention]] = [[] for _ in chains]
    if not apart:
        return chains, extras

    owners: dict[tuple[str, str], set[int]] = {}
    for number, chain in enumerate(chains):
        for field, start, end in chain.mentions:
            owners.setdefault((fields[field][start:end], chain.type), set()).add(number)
    unmatched = []
    for span in apart:
        owner = owners.get((draft.text[span.start : span.end], span.type), ())
        if len(owner) == 1:
            extras[min(owner)].append((1, span.start, span.end))
        else:
            unmatched.append(span)
    for chain in chain_mentions(fields, ([], unmatched), language):
        chains.append(chain._replace(mentions=[]))
        extras.append(list(chain.mentions))
    return chains, extras


def _pack(draft: _Draft) -> tuple[list[str], NDArray[np.uint16]]:
    """Set the packed chains and mentions. Returns the names in them, and the context words."""
    fields, paragraphs, sentences = (draft.title, draft.text), draft.paragraphs, draft.sentences
    chains = list(zip(draft.chains, draft.extras, strict=True))
    if draft.described:
        chains += [
            (chain, []) for chain in office_chains(draft.described, draft.layout.story, draft.spans[1])
        ]
        draft.described.cues.extend([0] * (len(chains) - len(draft.chains)))
    described = [chain._replace(mentions=extra) if not chain.mentions else chain for chain, extra in chains]
    context, sizes = context_words(draft.fields, described, draft.language)
    names: dict[str, int] = {}
    chain_rows, mention_rows = [], []
    for number, ((kind, name, gender, own, _), extra) in enumerate(chains):
        type, names[name] = _TYPE_NUMBERS[kind], text_key(name)
        chain_rows.append((type, names[name], gender, sizes[number]))
        type = type if number < len(draft.chains) else OFFICE
        for in_boilerplate, mentions in ((False, own), (True, extra)):
            for field, start, end in mentions:
                name = fields[field][start:end]
                key = names.get(name) or names.setdefault(name, text_key(name))
                paragraph = sentence = 0
                if field:
                    paragraph, sentence = bisect_right(paragraphs, start), bisect_right(sentences, start)
                mention_rows.append(
                    (field, start, end, type, key, number, paragraph, sentence, in_boilerplate, 0)
                )
    draft.rows, draft.mentions = np.array(chain_rows, CHAIN), np.array(sorted(mention_rows), MENTION)
    return list(names), context


def _story(draft: _Draft) -> Story:
    has_offices = len(draft.rows) > len(draft.chains)
    named = draft.mentions[draft.mentions["type"] != OFFICE] if has_offices else draft.mentions
    roles = draft.described.roles if draft.described else []
    return Story(draft.layout.story, draft.paragraphs, draft.sentences, named, draft.rows, roles)
