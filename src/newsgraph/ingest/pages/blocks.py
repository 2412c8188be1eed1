"""A page as a flat list of paragraphs, and the nested regions that hold them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

_UNSEEN = (
    "head script style noscript template svg iframe object video audio canvas select textarea button "
    "label math map rt"
)
_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q ruby s samp "  # noqa: SIM905
    "small span strike strong sub sup time tt u var wbr".split()
)
_FURNITURE_TAGS = frozenset({"aside", "nav", "footer", "header", "figure", "figcaption", "dialog", "menu"})
_FURNITURE_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "dialog", "search"})
_FURNITURE_NAME = re.compile(
    r"caption|byline|breadcrumb|newsletter|sidebar|footer|advert|subscri(?:be|ption)|sign-?up|related|"
    r"recommend|outbrain|taboola|disqus|copyright|disclaimer|cookie|consent|gallery|slideshow|carousel|"
    r"pull-?quote|read-?(?:more|next|also)|more-?(?:stories|news|from)|most-?(?:read|popular)|recirc|"
    r"timestamp|sr-only|screen-?reader|visually-?hidden|no-?print|pagination|comment(?!ar[yi])|"
    r"\b(?:ads?|authors?|bio|credits?|share|sharing|sharedaddy|social|promo|sponsored|tags|nav|navigation|"
    r"menu|meta|date|modal|popup|teasers?|trending|popular|toolbar|cta|banner|rail|respond|donate|"
    r"donation|player|rating|tooltip|toc|headline|title|dek|excerpt|standfirst|subtitle)\b"
)
_STATE_NAME = re.compile(
    r"(?:has|is|with|no|category|tag|format|type|status|section|topic)-|.*-(?:embed|enabled)"
)
_BODY_NAME = re.compile(r"(?:article|story|entry|post)-*(?:body|content|text)\b|\bbody-*(?:text|copy)\b")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_SENTENCE_END = re.compile(r"[.!?…。！？।؟۔][\"'”’»)\]]*$")


@dataclass(slots=True, eq=False)
class Region:
    """An element that can hold paragraphs: ``blocks[start:end]``."""

    tag: str
    name: str
    parent: Region | None
    start: int
    furniture: bool
    """Its tag or class says that it is not article text. Wrappers of the whole page often say so too."""
    furniture_depth: int
    """How many regions around it, itself included, are furniture."""
    body: bool
    """It says that it is the article's body."""
    end: int = 0


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item or table row."""

    text: str
    linked: int
    """The characters that are inside links."""
    region: Region

    @property
    def is_sentence(self) -> bool:
        return _SENTENCE_END.search(self.text[-6:]) is not None

    @property
    def is_pointer(self) -> bool:
        """Whether it is mostly a link to somewhere else."""
        return self.linked > (0.9 if self.is_sentence else 0.6) * len(self.text)


def split_blocks(root: etree._Element) -> tuple[list[Block], list[Region]]:
    """The visible paragraphs in reading order, and the regions that have any, innermost first."""
    etree.strip_elements(root, *_UNSEEN.split(), with_tail=False)
    blocks: list[Block] = []
    regions: list[Region] = []
    region = Region("", "", None, 0, False, 0, False)
    opened: list[bool] = []  # for each open element, whether it began a region
    pieces: list[str] = []
    linked = in_link = 0

    def end_block() -> None:
        nonlocal linked
        if text := " ".join("".join(pieces).split()):
            blocks.append(Block(text, linked, region))
        pieces.clear()
        linked = 0

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag
        if event == "start":
            text = element.text
            if tag == "a":
                in_link += element.get("href") is not None
            entered = _enter(element, region)
            if pieces and (entered or tag == "br"):
                end_block()
            if entered:
                entered.start = len(blocks)
                region = entered
            opened.append(entered is not None)
        else:
            text = element.tail
            if tag == "a":
                in_link -= element.get("href") is not None
            if opened.pop():
                if pieces:
                    end_block()
                region.end = len(blocks)
                if region.end > region.start:
                    regions.append(region)
                region = region.parent or region
            elif tag in ("td", "th"):
                pieces.append(" ")
        if text and (pieces or not text.isspace()):
            pieces.append(text)
            if in_link:
                linked += len(text.strip())
    return blocks, regions


def _enter(element: etree._Element, parent: Region) -> Region | None:
    """The region that an element begins, or None if its text runs on with its neighbours'."""
    tag, get = element.tag, element.get
    if tag == "br" or tag == "a" or (tag in ("td", "th") and not len(element)):
        return None
    name = get("class", "")
    if tag in _INLINE:
        if not name or parent.tag == "p" or not _judge_name(name)[0]:
            return None
        return Region(tag, name, parent, 0, True, parent.furniture_depth + 1, False)
    furniture, body = _judge_name(f"{name} {get('id', '')} {get('itemprop', '')}")
    furniture = (
        (furniture and tag not in ("html", "body", "article", "main", "h2", "h3", "h4"))
        or tag in _FURNITURE_TAGS
        or get("role") in _FURNITURE_ROLES
        or get("hidden") is not None
        or ((style := get("style")) is not None and _HIDDEN.search(style) is not None)
    )
    return Region(tag, name, parent, 0, furniture, parent.furniture_depth + furniture, body)


@lru_cache(maxsize=4096)
def _judge_name(name: str) -> tuple[bool, bool]:
    """Whether an element's classes call it furniture, and whether they call it the article's body."""
    words = [word for word in _CAMEL.sub("-", name[:300]).lower().split() if not _STATE_NAME.match(word)]
    furniture = [word for word in words if _FURNITURE_NAME.search(word)]
    body = any(_BODY_NAME.search(word) for word in words if word not in furniture)
    return bool(furniture) and not body, body
