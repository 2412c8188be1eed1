"""A page as a flat list of paragraphs, and the nested regions that hold them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_

from lxml import etree

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_UNSEEN = (
    "title script style noscript template svg iframe object video audio canvas select textarea button "
    "label math map rt"
)
_INLINE_TAGS = """a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q ruby s
samp small span strike strong sub sup time tt u var wbr"""
_INLINE = frozenset(_INLINE_TAGS.split())
_NO_REGION = _INLINE | {"td", "th"}
_BOILERPLATE_TAGS = frozenset({"aside", "nav", "footer", "header", "figcaption", "dialog", "menu"})
_BOILERPLATE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "search"})
_NEVER_BOILERPLATE = frozenset({"html", "body", "article", "main", "h2", "h3", "h4", "tr"})
_BOILERPLATE_NAME = re.compile(
    r"caption|byline|breadcrumb|newsletter|sidebar|footer|advert|subscri(?:be\b|ption)|sign-?up|related|"
    r"recommend|outbrain|taboola|disqus|copyright|disclaimer|cookie|consent|gallery|slideshow|carousel|"
    r"pull-?quote|read-?(?:more|next|also)|more-?(?:stories|news|from)|most-?(?:read|popular)|recirc|"
    r"timestamp|no-?print|pagination|comment(?!ar[yi])|"
    r"\b(?:ads?|authors?|bio|credits?|share|sharing|sharedaddy|social|promo|sponsored|tags|nav|navigation|"
    r"menu|meta|date|modal|popup|teasers?|trending|popular|toolbar|cta|banner|rail|respond|donate|"
    r"donation|player|rating|toc|headline|dek|excerpt|standfirst|subtitle)\b"
)
_STATE_NAME = re.compile(
    r"(?:has|is|with|no|category|tag|format|type|status|section|topic)-|.*-(?:embed|enabled)"
)
_BODY_NAME = re.compile(r"(?:article|story|entry|post)-*(?:body|content|text)\b|\bbody-*(?:text|copy)\b")
_HIDDEN_NAME = re.compile(r"sr-only|screen-?reader|visually-?hidden|print-?only|(?<!\S)hid(?:e|den)(?!\S)")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_BOILERPLATE, _BODY, _HIDDEN = 1, 2, 4
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_SENTENCE_END = re.compile(r"[.!?…。！？।؟۔][\"'”’»)\]]*$")


@dataclass(slots=True, eq=False)
class Region:
    """An element that can hold paragraphs: ``blocks[start:end]``."""

    tag: str
    name: str
    parent: Region | None
    boilerplate: bool
    """Its tag or class says that it is not article text. Wrappers of the whole page often say so too."""
    boilerplate_depth: int
    """How many regions around it, itself included, are boilerplate."""
    body: bool
    """It says that it is the article's body."""
    start: int = 0
    end: int = 0


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item or table row."""

    text: str
    region: Region
    linked: int
    """How many of its characters are inside links."""
    is_sentence: bool
    is_pointer: bool
    """It is mostly a link to somewhere else."""
    is_boilerplate: bool
    """It is mostly inline boilerplate, such as a caption in a ``span``."""


class _Paragraph:
    """The pieces of the block being read."""

    __slots__ = ("furnished", "linked", "links", "pieces")

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.linked = self.links = self.furnished = 0

    def block(self, region: Region) -> Block | None:
        text = " ".join("".join(self.pieces).split())
        if not text:
            return None
        sentence = not text[-1].isalnum() and _SENTENCE_END.search(text[-6:]) is not None
        pointer = self.linked > (0.9 if sentence else 0.6) * len(text)
        return Block(text, region, self.linked, sentence, pointer, self.furnished > 0.7 * len(text))

    def close_inline(self, element: etree._Element, start: int, linked: int, links: int) -> None:
        """Judge the inline element whose pieces begin at ``start``, given the tallies from before it."""
        attributes = dict(element.items())
        boilerplate, _, hidden = _judge_name(attributes.get("class", ""))
        inside = self.links - links if start else 0
        length = len("".join(self.pieces[start:]).strip()) if boilerplate or inside >= 3 else 0
        # Nothing but links, in the middle of a sentence, is a card that opens when the mouse is over a name.
        card = inside >= 3 and length - (self.linked - linked) < 2 * inside
        if hidden or card or _is_hidden(attributes):
            del self.pieces[start:]
            self.linked, self.links = linked, links
        elif boilerplate:
            self.furnished += length


_Mark = Region | tuple[_Paragraph, int, int, int] | bool | None
"""An open element: a region, a span and the tallies before it, whether an inline is a link, or a cell."""


def split_blocks(root: etree._Element) -> tuple[list[Block], list[Region]]:
    """The visible paragraphs in reading order, and the regions that have any, innermost first."""
    etree.strip_elements(root, *_UNSEEN.split(), with_tail=False)
    blocks: list[Block] = []
    regions: list[Region] = []
    region = Region("", "", None, False, 0, False)
    paragraph = _Paragraph()
    opened: list[_Mark] = []
    mark: _Mark
    in_link = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        starting = event == "start"
        if starting:
            tag, text = element.tag, element.text
            if tag not in _NO_REGION:
                mark = _enter(element, tag, region)
            elif tag == "a":
                mark = element.get("href") is not None
                in_link += mark
                paragraph.links += mark
            elif tag == "span":
                mark = (paragraph, len(paragraph.pieces), paragraph.linked, paragraph.links)
            elif tag in _INLINE:
                mark = False
            elif all(child.tag in _INLINE for child in element):
                mark = None  # a cell of data joins its row; a cell that lays out the page is a region
            else:
                mark = _enter(element, tag, region)
            opened.append(mark)
        else:
            text, mark = element.tail, opened.pop()
            if mark is True:
                in_link -= 1
            elif mark is None and paragraph.pieces:
                paragraph.pieces.append(" ")
            elif type(mark) is tuple and mark[0] is paragraph and len(paragraph.pieces) > mark[1]:
                paragraph.close_inline(element, *mark[1:])
        if type(mark) is Region:
            if paragraph.pieces:
                if block := paragraph.block(region):
                    blocks.append(block)
                paragraph = _Paragraph()
            if starting:
                region, mark.start = mark, len(blocks)
            else:
                region, mark.end = mark.parent or mark, len(blocks)
                if mark.end > mark.start:
                    regions.append(mark)
        if text and (paragraph.pieces or not text.isspace()):
            paragraph.pieces.append(text)
            if in_link:
                paragraph.linked += len(text.strip())
    region.end = len(blocks)
    return blocks, regions


def _is_hidden(attributes: dict[str, str]) -> bool:
    return "hidden" in attributes or (
        "style" in attributes and bool(_HIDDEN_STYLE.search(attributes["style"]))
    )


def _enter(element: etree._Element, tag: str, parent: Region) -> Region:
    name, body, boilerplate = "", False, tag in _BOILERPLATE_TAGS
    if items := element.items():  # quicker than asking lxml for six of them
        attributes = dict(items)
        get = attributes.get
        if len(items) == 1 and items[0][0] == "class":
            name = items[0][1].strip()
        else:
            name = f"{get('class', '')} {get('id', '')} {get('itemprop', '')}".strip()
            boilerplate = boilerplate or get("role") in _BOILERPLATE_ROLES or _is_hidden(attributes)
        named, body, hidden = _judge_name(name)
        boilerplate = boilerplate or ((named or hidden) and tag not in _NEVER_BOILERPLATE)
    if tag == "figure" and not boilerplate:
        boilerplate = next(element.iter("table", "blockquote"), None) is None
    return Region(tag, name, parent, boilerplate, parent.boilerplate_depth + boilerplate, body)


@lru_cache(maxsize=8192)
def _judge_name(name: str) -> tuple[bool, bool, bool]:
    """Whether an element's classes call it boilerplate, the article's body, and hidden."""
    kinds = reduce(or_, map(_judge_word, name[:300].split()), 0)
    return kinds & (_BOILERPLATE | _BODY) == _BOILERPLATE, kinds & _BODY > 0, kinds & _HIDDEN > 0


@lru_cache(maxsize=1 << 15)
def _judge_word(word: str) -> int:
    """Classes recur far more often than their combinations do."""
    word = _CAMEL.sub("-", word).lower()
    hidden = _HIDDEN if _HIDDEN_NAME.search(word) else 0
    if _STATE_NAME.match(word):
        return hidden
    return hidden | (
        _BOILERPLATE if _BOILERPLATE_NAME.search(word) else _BODY if _BODY_NAME.search(word) else 0
    )
