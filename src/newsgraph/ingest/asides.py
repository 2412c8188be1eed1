"""The parts of a text that are not the story: bylines, credits, agency tags and teasers.

Every pattern is tried either at the start of a line or where one fixed word stands, and looks at a
bounded stretch, so a text is scanned in a few quick passes whatever its length.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

Range = tuple[int, int]

LONGEST_LINE = 300
"""A longer line is prose, however it starts."""
LONGEST_FOOTER = 600
FOOTER_LINES = 4

_CAPITAL = "A-ZÀ-ÞĀ-ž"
_WORD = rf"(?:[{_CAPITAL}]\.(?:[A-Z]\.)?|[JS]r\.|St\.|[{_CAPITAL}][\w'’-]{{0,30}}+)"
_PARTICLE = r"(?:de|del|da|di|dos|la|le|van|von|der|den|bin|al|el)[ -]"
_NAME = rf"{_WORD}(?: (?:{_PARTICLE}){{0,2}}{_WORD}){{1,4}}"
_CREDIT = rf"{_WORD}(?:(?: ?[/|] ?| - | & |, | (?:and |for |via |for the |{_PARTICLE})?){_WORD}){{0,16}}"
_AGENCY = (
    r"(?:AP|AFP|EPA|UPI|PA|AAP|EFE|dpa|DPA|PTI|ANI|TASS|Rex|REX|Reuters|REUTERS|Getty|GETTY|Bloomberg|Anadolu"
    r"|Associated Press|Agence France|Xinhua|Sipa|Zuma|ZUMA|Alamy|Shutterstock|iStock|Flickr|Wikimedia|Corbis"
    r"|Unsplash|Redux|Magnum|NurPhoto|WireImage|Pool|POOL|Staff|Handout|(?:AP|AFP|EPA) (?:Photo|PHOTO))\b"
)
_TRADE = (
    r"(?:writer|reporter|correspondent|columnist|editor|contributor|journalist|producer|author|fellow"
    r"|professor|commentator|blogger|critic|intern|analyst|host|freelancer)s?\b"
)
_POINTER = (
    r"(?:(?:also |must |further )?read(?:ing)?(?: more| also| next| this| related)?|see (?:also|more|related)"
    r"|also(?: see| watch| on [\w .]{2,25})?|related(?: \w+)?|more(?: (?:on|from|in|about) [\w '’.-]{2,30}| \w+)?"
    r"|recommended(?: \w+){0,2}|you m\w+ (?:also )?(?:like|be interested in)|(?:don['’]t|do not) miss|up next"
    r"|(?:watch|listen)(?: \w+)?|photos|videos?|gallery|slideshow|trending|most (?:read|popular)|flashback"
    r"|in full|in pictures|previously|earlier|explainer|editor['’]?s['’]? picks?|icymi)"
)

_OPENING = re.compile(
    rf"""[\s(\[•*>»►▶_-]{{0,6}}(?:
        (?P<pointer>(?i:{_POINTER.replace(" ", "[ ]")})[ ]?(?:[:|»]|>>|\.{{3}}$|$))
      | (?:READ[ ](?:MORE|ALSO)|ALSO[ ]READ|SEE[ ]ALSO|RELATED|Related[ ][A-Z]\w+|Read[ ][Mm]ore|CLICK[ ]HERE)\b
      | (?i:contributing|contributors?|additional[ ]reporting|reporting|byline|authors?|editors?|source)[ ]?:
      | (?i:additional[ ]report(?:ing|s)|reporting|reported|writing|written|editing|edited|compiled|translated
            |produced|story|words|text|analysis|opinion|commentary|interview|posted)
        (?:[ ]and[ ]\w+)?[ ](?i:by):?[ ][{_CAPITAL}]
      | (?:Follow|Contact|E-?mail|Write[ ]to|Reach)[ ].{{0,80}}?(?:@|on[ ](?:Twitter|X|Facebook|Instagram)\b)
      | (?:©|Copyright[ ](?:©|\(c\)|\d{{4}}))
    )""",
    re.VERBOSE,
)
_BYLINE = re.compile(rf"\W{{0,3}}(?:By|BY|by):? {_NAME}(?:(?:, | and | AND | & |, and ){_NAME}){{0,8}}")
_BYLINE_END = re.compile(r"\s*(?:[|/•·–—(-]|\.?$)|,? (?:[\w ]{0,30} )?(?i:" + _TRADE + ")")
_SIGNATURE = re.compile(rf"[—–-]{{1,2}} ?{_NAME}(?:(?:,| and) {_CREDIT})?")
_BIOGRAPHY = re.compile(
    rf"\W{{0,3}}{_NAME}(?: \([^)]{{1,40}}\))?(?:, [^,]{{1,40}},)? "
    rf"(?:(?:is|was) (?:an?|the|[{_CAPITAL}]\S+)(?: \S+){{0,7}}? (?i:{_TRADE})|covers |writes (?:about|for|on) "
    r"|reports (?:on|for) |(?:can|may) be (?:reached|contacted))"
)
_SLASHED_END = re.compile(rf"(?:^|(?<=[.!?”\"] )|(?<=\())(?=[^/]{{5,60}}/){_CREDIT}(?=\)?$)")
_FOR_OUTLET = re.compile(rf"(?:^|(?<=[.!?”\"] )|(?<=\()){_NAME} (?:for|via) (?:the )?{_CREDIT}(?=\)?$)")
_BRACKETED_END = re.compile(rf"(?<=[.!?] )\({_CREDIT}\)$")
_CLOCK_END = re.compile(r"\d\d:\d\d$")

_CREDIT_AFTER = rf" ?(?:{_CREDIT})"
_INLINE = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\( ?(?i:{_POINTER}) ?:(?:[^()\n]|\([^()\n]{{0,40}}\)){{1,300}}\)",
        r"\((?i:(?:additional )?reporting|writing|editing|compiled|reported)(?: and \w+)? by [^)\n]{1,600}",
        rf"\[ ?(?i:{_POINTER}) ?:[^\]\n]{{1,300}}\]",
        rf"\({_AGENCY}\)",
        rf"Photo(?:graph(?:er|y)?|s| [Cc]redit| [Ii]llustration)?(?: ?:| by| courtesy(?: of)?| via){_CREDIT_AFTER}",
        rf"PHOTO(?<!FILE PHOTO)S? ?:{_CREDIT_AFTER}",
        rf"Credit(?:s? ?:|\.\.\.){_CREDIT_AFTER}",
        rf"I(?:mage|llustration)(?: ?:| by| credit:?| source,| copyright| courtesy(?: of)?){_CREDIT_AFTER}",
        r"Read [Mm]ore ?:[^\n.]{1,200}",
    )
)
_AGENCY_SLASH = re.compile(rf"/ ?{_AGENCY}(?:[ /]{_CREDIT})?|/ ?{_CREDIT}")
_AGENCY_BEFORE = re.compile(rf"\b{_AGENCY} ?$")
_AGENCY_WITHIN = re.compile(rf"(?:/ ?|via ){_AGENCY}")
_CREDIT_BEFORE = re.compile(rf"(?<![\w'’-]){_CREDIT} ?$")
_CONTRIBUTED = re.compile(
    r"contributed (?:(?:additional )?(?:reporting|research)|to (?:this|the) (?:report|story|article|post|piece))"
    r"[^\n.]{0,200}|contributed(?: from [^\n.]{1,60})?\.(?=\s*$)"
)
_SENTENCE_BEFORE = re.compile(r"(?s:.*)(?:\n|[a-z]{3}[.!?][\"”]? )")

_MORE = re.compile(r" MORE\b(?! [A-Z]{2})")
_HOVER_CARD = re.compile(
    rf"\b([{_CAPITAL}][\w'’-]{{1,30}}+)(?:,? [JS]r\.| I+)? (?=((?:\S{{1,25}} ){{1,5}}?\1))"
)


class Glued(NamedTuple):
    """A hover card that scraping left inside a sentence: the full name, then headlines with no space between."""

    start: int
    headlines: int
    end: int


def find_glued(text: str) -> list[Glued]:
    """As in "Sen. Ana Roe Ana Maria RoeSenate passes budget MORE said"."""
    cards: list[Glued] = []
    for more in _MORE.finditer(text):
        earliest = max(more.start() - 600, cards[-1].end if cards else 0)
        earliest = max(earliest, text.rfind("\n", earliest, more.start()))
        for card in _HOVER_CARD.finditer(text, earliest, more.start()):
            if all(word[0].isupper() or word[0] == "(" or len(word) < 4 for word in card[2].split()):
                cards.append(Glued(card.end(), card.end(2), more.end()))
                break
    return cards


def find_asides(text: str) -> list[Range]:
    """The (start, end) of each aside; they may overlap. A caption is part of the story, its credit is not."""
    found = [match.span() for pattern in _INLINE for match in pattern.finditer(text)]
    found += _slashed_credits(text)
    for match in _CONTRIBUTED.finditer(text):
        earliest = max(match.start() - LONGEST_FOOTER, 0)
        before = _SENTENCE_BEFORE.match(text, earliest, match.start())
        found.append((before.end() if before else earliest, match.end()))
    found += _aside_lines(text)
    return found


def _slashed_credits(text: str) -> Iterator[Range]:
    """As in "Ana Roe/Getty Images" and "REUTERS/Ana Roe", wherever they stand."""
    for match in _AGENCY_SLASH.finditer(text):
        slash = match.start()
        if _AGENCY_WITHIN.search(match[0]):
            before = _CREDIT_BEFORE.search(text, max(slash - 60, 0), slash)
        else:
            before = _AGENCY_BEFORE.search(text, max(slash - 20, 0), slash)
        if before:
            yield before.start(), match.end()


def _aside_lines(text: str) -> Iterator[Range]:
    lines, at = [], 0
    for line in text.split("\n"):
        if stripped := line.strip():
            lines.append((at + line.index(stripped[0]), stripped))
        at += len(line) + 1
    copies = Counter(line for _, line in lines)
    seen = set()
    footer = max(len(lines) - FOOTER_LINES, 2)
    listing = False
    for number, (start, line) in enumerate(lines):
        whole = (start, start + len(line))
        sentence = line.rstrip("\"”’'")[-1:] in ".?!:;,"
        listing = listing and not sentence and len(line) <= LONGEST_LINE
        if listing or (copies[line] > 1 and (line in seen or not sentence)):
            yield whole
        elif len(lines) > 1 and len(line) <= LONGEST_LINE and (opening := _OPENING.match(line)):
            listing = opening["pointer"] is not None and opening.end() == len(line)
            yield whole
        elif number >= footer and len(line) <= LONGEST_FOOTER and _BIOGRAPHY.match(line):
            yield whole
        elif (byline := _BYLINE.match(line)) and (_BYLINE_END.match(line, byline.end()) or not sentence):
            yield whole if len(line) < 120 and not sentence else (start, start + byline.end())
        elif not sentence and len(lines) > 1:
            if _is_furniture(line) or (number >= footer and _SIGNATURE.fullmatch(line)):
                yield whole
            elif credit := _closing_credit(line):
                yield start + credit.start(), start + credit.end()
        seen.add(line)


def _is_furniture(line: str) -> bool:
    """A linked headline in capitals, or a video's or picture's label that says the same thing twice."""
    if len(line) > LONGEST_LINE:
        return False
    if line.isupper() and line.count(" ") >= 5:
        return True
    ending = _CLOCK_END.sub("", line).rstrip()[-20:]
    return len(ending) == 20 and line.count(ending) > 1


def _closing_credit(line: str) -> re.Match[str] | None:
    tail = max(len(line) - 120, 0)
    return (
        (_SLASHED_END.search(line, tail) if "/" in line else None)
        or (_BRACKETED_END.search(line, tail) if line.endswith(")") else None)
        or (_FOR_OUTLET.search(line, tail) if " for " in line or " via " in line else None)
    )
