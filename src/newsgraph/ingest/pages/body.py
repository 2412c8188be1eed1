"""Which of a page's paragraphs are the article."""

from __future__ import annotations

import re
from collections import defaultdict

from newsgraph.ingest.pages.blocks import Block, Region

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TEXT_TAGS = _HEADINGS | {
    "p",
    "li",
    "ul",
    "ol",
    "dl",
    "dd",
    "dt",
    "blockquote",
    "pre",
    "tr",
    "tbody",
    "table",
}
_FURNITURE_DISCOUNT = 0.2
_NOTICE = re.compile(
    r"^\W*(?:advertisement|sponsored|share this|share on|loading|comments?|tags?:|filed under|"
    r"(?:story|article) continues|continue reading|scroll (?:down|to)|click here|sign up|subscribe|"
    r"follow (?:us|@)|like us on|copyright\b|"
    r"(?:related|recommended|read|see|also|more|watch|don.t miss)(?: \w+)? ?[:|»>]|"
    r"(?:photo|image|picture|video)s?(?: credit| source)? ?:)"
    r"|©|all rights reserved|(?:sign up|subscribe) (?:for|to) (?:our|the)\b.{0,40}newsletter"
    r"|\bfollow \w+(?: \w+)? on (?:twitter|facebook|instagram)",
    re.IGNORECASE,
)


def article_blocks(blocks: list[Block], regions: list[Region], title: str) -> list[Block]:
    """Find the region densest in prose, widen it over the rest of the article, and drop its furniture."""
    if not blocks:
        return []
    weights = {block: _prose(block) for block in blocks}
    core = _densest(blocks, weights, title) or regions[-1]
    article = _widen(core, blocks, weights)
    kept = [
        block
        for block in _unfurnished(article, core, blocks)
        if not block.is_pointer
        and block.text != title
        and block.region.tag != "h1"
        and not (len(block.text) < 250 and _NOTICE.search(block.text))
    ]
    while len(kept) > 1 and _is_label(kept[-1]):
        kept.pop()
    return kept


def _prose(block: Block) -> float:
    """How much a block looks like running text, in characters."""
    if block.is_pointer or block.region.tag in _HEADINGS:
        return 0
    length = len(block.text) - block.linked
    return length if block.is_sentence or length > 150 else length / 4


def _holder(block: Block) -> Region:
    """The region whose own text a block is: the one around its paragraph, list or quotation."""
    region = block.region
    while region.parent and (region.tag in _TEXT_TAGS or region.end - region.start == 1):
        region = region.parent
    return region


def _densest(blocks: list[Block], weights: dict[Block, float], title: str) -> Region | None:
    headline = next((n for n, b in enumerate(blocks) if b.text == title and b.region.tag == "h1"), None)
    scores: dict[Region, float] = defaultdict(float)
    passed = 0.0
    for number, block in enumerate(blocks):
        if weight := weights[block] * _FURNITURE_DISCOUNT**block.region.furniture_depth:
            holder = _holder(block)
            if holder not in scores and headline is not None:
                scores[holder] = 0
            scores[holder] += weight * (2 if holder.body else 1)
    return max(scores, key=scores.__getitem__, default=None)


def _unfurnished(region: Region, core: Region, blocks: list[Block]) -> list[Block]:
    """A region's blocks, less those in furniture. What encloses the core is not furniture, whatever it says."""
    around = {}
    outer: Region | None = core
    while outer:
        around[outer] = outer.furniture_depth
        outer = outer.parent
    kept = []
    for block in blocks[region.start : region.end]:
        shared = block.region
        while shared not in around and shared.parent:
            shared = shared.parent
        if block.region.furniture_depth == around[shared]:
            kept.append(block)
    return kept


def _widen(core: Region, blocks: list[Block], weights: dict[Block, float]) -> Region:
    """Articles are often cut into sections by pictures and advertisements; take in the sister sections."""
    best = region = core
    held = sum(weights[block] for block in _unfurnished(core, core, blocks))
    steps = 0
    while region.parent and region.parent.tag and region.tag != "article" and steps < 4:
        inner, region = region, region.parent
        if region.end - region.start == inner.end - inner.start:
            continue
        steps += 1
        inside = set(blocks[best.start : best.end])
        added = [block for block in _unfurnished(region, core, blocks) if block not in inside]
        prose = sum(weights[block] for block in added)
        alike = sum(weights[b] for b in added if core.name and _holder(b).name == core.name)
        noise = sum(len(block.text) + 20 for block in added if not block.is_sentence)
        if alike > prose / 2 or (prose > 0.4 * held and prose > 4 * noise and not best.body):
            best, held = region, held + prose
    return best


def _is_label(block: Block) -> bool:
    return block.region.tag in _HEADINGS or (len(block.text) < 40 and block.text.endswith(":"))
