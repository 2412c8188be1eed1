"""Saving annotated articles, each in its story."""

from __future__ import annotations

from collections.abc import Iterable

from newsgraph.ingest.annotate import AnnotatedArticle
from newsgraph.ingest.reprints import are_copies, bands_of
from newsgraph.ingest.tagger.casing import lacks_capitals
from newsgraph.language import language_code
from newsgraph.model.article import Article
from newsgraph.store import Store, articles, stories
from newsgraph.store.annotated import save_annotations


def save_articles(store: Store, annotated: Iterable[AnnotatedArticle]) -> list[int]:
    """Store articles and return their keys, within the caller's transaction if there is one.

    An article whose id is taken replaces the stored one, unless it is just the same.
    """
    keys, saved = [], []
    with store.write():
        for article, english, found, sketch in annotated:
            digest, stored = article.digest(), articles.find(store, article.id)
            if stored and is_stored(article, digest, stored):
                keys.append(stored.key)
                continue
            if stored:
                leave_story(store, stored.key)
            keys.append(articles.save(store, article, digest))
            join_story(store, keys[-1], sketch)
            lowered = english and article.mentions is None and lacks_capitals(article.text or article.title)
            articles.mark_lower_case(store, keys[-1], lowered)
            saved.append((keys[-1], found))
        save_annotations(store, saved)
    return keys


def is_stored(article: Article, digest: bytes, stored: articles.Stored) -> bool:
    """Whether saving an article would change nothing. Given mentions outrank a tagger's."""
    return (
        stored.digest == digest
        and article.given() in (None, stored.given)
        and language_code(article.language) in (None, "en", stored.language)  # "en" may have been overruled
    )


def join_story(store: Store, article: int, sketch: bytes) -> None:
    """Index a stored article, and merge the stories of all its copies with its own."""
    bands = bands_of(sketch)
    near = stories.candidates(store, bands)
    if near:
        copies = are_copies(sketch, [other for _, other in near])
        stories.merge(store, [article, *(key for (key, _), copy in zip(near, copies, strict=True) if copy)])
    # An exact copy can be reached through its twin, so it does not crowd the index.
    stories.add(store, article, sketch, [] if any(other == sketch for _, other in near) else bands, len(near))


def leave_story(store: Store, *leaving: int) -> None:
    """Take out articles whose texts are about to change. A story falls apart if they were its only link."""
    members: dict[int, bytes] = {}
    for article in leaving:
        if article not in members:
            members.update(stories.dissolve(store, article))
    for key, sketch in members.items():
        stories.remove(store, key, bands_of(sketch))
    for key in sorted(members.keys() - leaving):
        join_story(store, key, members[key])
