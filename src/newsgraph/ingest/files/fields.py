"""From a row of someone's file to an article."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.files.columns import Columns
from newsgraph.ingest.files.mentions import read_mentions
from newsgraph.ingest.tagger.tokens import PARTICLE, token_flags
from newsgraph.model.article import Article
from newsgraph.tables.frames import cell_text
from newsgraph.tables.limits import MAX_RECORD, TOO_LONG
from newsgraph.tables.rows import encodable

_CUT_MARK = re.compile(r"(?:…|\.\.\.)? ?\[\+?[\d,]+ (?:chars|characters|symbols)\]\s*$")
_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?\s*$")


def make_article(
    row: Mapping[str, Any], columns: Columns, read_date: Callable[[Any], str | None], use_mentions: bool
) -> Article:
    """A row with mentions keeps its title and text to the letter, so that offsets into them hold.

    Any other is read as a person would see it: HTML as text, and a stub filled out by its summary.

    Raises:
        NewsgraphError: With the cause, as a clause that follows the row's place.
    """
    values = columns.pick(row)
    if use_mentions and "mentions" not in values:
        raise NewsgraphError("it has no mentions; give it an empty list if it names nobody")
    title, text = _prose(values.get("title"), "title"), _prose(values.get("text"), "text")
    article = Article(
        _label(values.get("id")) or "",
        _label(values.get("url")),
        _label(values.get("source")),
        read_date(values.get("published")),
        title,
        text,
        read_mentions(values["mentions"], (title, text)) if use_mentions else None,
        language=_label(values.get("language")),
    )
    if not article.id:  # from the row as it came, so that it outlasts changes to the cleaning
        article = article._replace(id=article.digest().hex()[:20])
    if article.source:  # one outlet, however its name is spaced or its accents are stored
        article = article._replace(source=" ".join(unicodedata.normalize("NFC", article.source).split()))
    if "mentions" not in values:
        title, text = _readable(title), _readable(text)
        if is_stub(values):
            text = _filled_out(text, _readable(_prose(values.get("summary"), "summary")))
        article = article._replace(title=title, text=text)
    if "text" not in values or not (text.strip() or title.strip()):
        raise NewsgraphError("it has no text")
    return article


def is_stub(values: Mapping[str, Any]) -> bool:
    """Whether a row has only the start of its text, or only a summary, as news search services give."""
    text = values.get("text")
    if isinstance(text, str) and text.strip():
        return "lead" in values or _CUT_MARK.search(text[-50:]) is not None
    return not isinstance(text, list) and isinstance(summary := values.get("summary"), str) and bool(summary)


def _readable(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    from newsgraph.ingest.pages import plain_text

    return plain_text(text)


def _filled_out(text: str, summary: str) -> str:
    """The summary and what there is of the text, or the one of them that holds the other."""
    text, summary = _before_cut(text, _CUT_MARK), _before_cut(summary, _ELLIPSIS)
    plain_text, plain_summary = (" ".join(part.split()) for part in (text, summary))
    if plain_summary in plain_text:
        return text
    return summary if plain_text in plain_summary else f"{summary}\n\n{text}"


def _before_cut(text: str, mark: re.Pattern[str]) -> str:
    """A cut may fall inside a name, so the last word goes, with any name that it may be the end of."""
    if not (cut := mark.search(text, max(len(text) - 50, 0))):
        return text.strip()
    words = re.split(r"(?<=\s)(?=\S)", text[: cut.start()].strip())
    if not re.search(r"[a-z]{3}[.!?][\"”’]?$", words[-1]):
        words.pop()
        while words and not re.search(r"[,;:!?]\s|[a-z]{3}\.\s", words[-1]):
            if words[-1].islower() and not token_flags(words[-1].strip()) & PARTICLE:
                break
            words.pop()
    return "".join(words).strip()


def _prose(value: Any, field: str) -> str:
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n\n".join(value)
    if isinstance(value, list | dict | bool):
        raise NewsgraphError(f"its {field} is a {type(value).__name__}, not text")
    text = cell_text(value) or ""
    if len(text) > MAX_RECORD:
        raise NewsgraphError(TOO_LONG)
    return encodable(text)


def _label(value: Any) -> str | None:
    if isinstance(value, dict):  # such as {"id": "bbc-news", "name": "BBC News"}, or {"$oid": "..."}
        value = value.get("name") or value.get("title") or next(iter(value.values()), None)
    return encodable((cell_text(value) or "").strip()) or None
