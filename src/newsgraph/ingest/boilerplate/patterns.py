"""The pieces from which the boilerplate patterns are made."""

from __future__ import annotations

import re
from functools import cache

from newsgraph.language.profiles import Profile

Range = tuple[int, int]

CAPITAL = "[A-ZÀ-ÞĀ-ž]"
_WORD = rf"(?:{CAPITAL}\.(?:[A-Z]\.)?|[JS]r\.|St\.|{CAPITAL}[\w'’-]{{0,30}}+)"
PARTICLE = r"(?:de|del|da|di|dos|la|le|van|von|der|den|bin|al|el)[ -]"

NAME = rf"{_WORD}(?: (?:{PARTICLE}){{0,2}}{_WORD}){{1,4}}"
CREDIT = rf"{_WORD}(?:(?: ?[/|] ?| - | & |, | (?:and |for |via |for the |{PARTICLE})?){_WORD}){{0,16}}"
"""A run of names of people and agencies, as in "Ana Roe/Pool via AP"."""

AGENCY = (
    r"(?:(?:AP|AFP|EPA|Reuters) (?i:photo)|AP|AFP|EPA|UPI|PA|AAP|EFE|dpa|DPA|PTI|ANI|TASS|Rex|REX|Reuters"
    r"|REUTERS|Getty|GETTY|Bloomberg|Anadolu|Associated Press|Agence France|Xinhua|Sipa|Zuma|ZUMA|Alamy"
    r"|Shutterstock|iStock|Flickr|Wikimedia|Corbis|Unsplash|Redux|Magnum|NurPhoto|WireImage|Newscom|Pool"
    r"|POOL|Staff|Handout|Courtesy)\b"
)
CONTACT = r"(?:@\w|(?i:on (?:twitter|x|facebook|instagram|bluesky))\b|twitter\.com)"
_START = r"(?:^|(?<=[.!?”\"] )|(?<=\())"


class Patterns:
    """The patterns that rest on a language's words, made from its file."""

    def __init__(self, language: Profile) -> None:
        def any_of(section: str) -> str:
            return "|".join(map(filled, language.patterns(section)))

        def filled(pattern: str) -> str:
            return re.sub(r"\{([A-Z]+)\}", lambda piece: pieces[piece[1]], pattern)

        joiner = "|".join(
            form for word in language.patterns("and") for form in f"{word} {word.upper()}".split()
        )
        names = rf"{NAME}(?:(?:,? (?:{joiner}) |, | & ){NAME}){{0,8}}"
        pieces = {"CAPITAL": CAPITAL, "NAME": NAME, "NAMES": names, "CREDIT": CREDIT, "CONTACT": CONTACT}
        journalist = pieces["JOURNALIST"] = rf"(?i:{any_of('journalist')})\b"
        pointer = f"(?i:{any_of('pointer')})"
        # Each opens with fixed characters, which the regex engine skips to far faster than to one of several.
        labelled = (
            rf"\((?: ?{pointer} ?:(?:[^()\n]|\([^()\n]{{0,40}}\)){{1,300}}\)|{AGENCY}(?:[:,] {CREDIT})?\))",
            rf"\[ ?{pointer} ?:[^\]\n]{{1,300}}\]",
            *map(filled, language.patterns("credit")),
        )
        self.labelled = tuple(map(re.compile, labelled))
        self.contributed = re.compile(any_of("contributed"))
        self.opening = re.compile(
            rf"[\s(\[•*>»►▶_—–-]{{0,6}}(?:(?P<pointer>{pointer}\s?(?:[:|»]|>>|\.\.\.$|$))|©|{any_of('opening')})"
        )
        self.byline = re.compile(rf"\W{{0,3}}(?:{any_of('byline')}):? {names}")
        self.after_byline = re.compile(rf" [|/•·–—-] |\.?$|,? (?:\w+ ){{0,3}}{journalist}")
        self.reporter = re.compile(rf"{names}, (?:[\w&]+ ){{0,5}}{journalist}(?:, {CREDIT})?")
        self.signature = re.compile(rf"[—–-]{{0,2}} ?{names}(?:, {CREDIT})?")
        self.biography = re.compile(rf"\W{{0,3}}(?:{any_of('biography')})")
        articles = "|".join(" ".join(language.patterns("articles")).split())
        self.only_names = re.compile(
            rf"(?=(?:\S+ ){{1,2}}(?:\S+$|(?:{joiner}) ))(?!(?:{articles}) ){NAME}(?: (?:{joiner}) {NAME})?"
        )
        self.slide = re.compile(any_of("slide"))
        self.link_endings = tuple(f" {ending}" for ending in language.patterns("link_ending"))
        closing = {
            "/": rf"{_START}(?=[^/]{{5,60}}/){CREDIT}(?=\)?$)",
            ")": rf"(?<=[.!?] )\({CREDIT}\)$",
            **{
                f" {word} ": rf"{_START}{NAME} {word} (?:(?:{articles.lower()}) )?{CREDIT}(?=\)?$)"
                for word in language.patterns("photographed_for")
            },
            " ": rf"{_START}{NAME}(?:,| \|| via| -) (?:{CREDIT} via )?{AGENCY}(?: {CREDIT})?(?=\)?$)",
        }
        self.closing_credits = {sign: re.compile(pattern) for sign, pattern in closing.items()}
        """By what a line must hold for each to be worth trying."""
        self.said = re.compile(f" {language.either('said')}")


@cache
def patterns_of(language: Profile) -> Patterns:
    return Patterns(language)
