"""Vary an example each time it is shown: other names, other capitals, scraping damage."""

from __future__ import annotations

import csv
import gzip
import random
import re
import string
from collections import defaultdict
from pathlib import Path

from examples import Example, Passage

SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "in", "of", "on", "or", "the", "to", "with"}
PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "do", "dos", "el", "la", "van", "von", "y"}
PREFIXES = [
    "al-",
    "al-",
    "Al-",
    "el-",
    "El-",
    "bin ",
    "bin ",
    "de ",
    "van der ",
    "van ",
    "von ",
    "da ",
    "Ó ",
    "O’",
    "d'",
]
DEMONYM_ENDINGS = ("an", "ian", "ese", "i")
COMMON_PHRASE = re.compile(r"(?: [a-z]{5,}){3}(?=[ ,.])")
NOT_A_NAME = re.compile(
    r"(?i)^(?:mr|mrs|ms|mme|dr|hon|the|eng|advocate|lady|sir|prof|begum|mag|ing|rev)\b\.? "
)
PLAIN_NAME = re.compile(r"(?:[^\W\d_]{2,}(?:['’-][^\W\d_]+)*(?: |$)|[A-Z]\. )+")


def read_world_names(path: Path) -> list[list[list[str]]]:
    """Return legislators' names as lists of words, grouped by country so that each is drawn alike."""
    by_country = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            name = row["name"].split(",")[0]
            while NOT_A_NAME.match(name):
                name = NOT_A_NAME.sub("", name)
            words = [word.title() if word.isupper() else word for word in name.split()]
            words[1:-1] = [word.lower() if word.lower() in PARTICLES else word for word in words[1:-1]]
            if (
                row["latin"] == "1"
                and 2 <= len(words) <= 5
                and PLAIN_NAME.fullmatch(name)
                and name[0].isupper()
            ):
                by_country[row["legislature"].split("/")[0]].append(words)
    return [names for names in by_country.values() if len(names) >= 50]


class Augmenter:
    """Draws variations of examples. Within an example, a name is always swapped for the same name."""

    def __init__(self, examples: list[Example], world_names: list[list[list[str]]]) -> None:
        self.random = random.Random(0)
        self.world_names = world_names
        found = defaultdict(set)
        for example in examples:
            for passage in example:
                for text, kind in passage:
                    if kind != "NONE" and not text.islower():
                        found[kind].add(text)
        self.names = {kind: sorted(names) for kind, names in found.items()}
        self.full_names = [name.split() for name in self.names["PERSON"] if " " in name]

    def vary(self, example: Example) -> Passage:
        """Return the example as one passage, varied at random."""
        chance = self.random.random
        pieces: Passage = []
        for passage in example:
            pieces += [
                *passage,
                (self.random.choice([" ", "\n", "\n\n"]) if _ends_sentence(passage) else "\n", "NONE"),
            ]
        if chance() < 0.35:
            pieces = self._swap_people(pieces)
        if chance() < 0.35:
            pieces = self._swap_others(pieces)
        if chance() < 0.15:
            pieces = self._add_acronym(pieces)
        if chance() < 0.05:
            pieces += self._roll()
        if chance() < 0.2:
            pieces = self._recase(pieces)
        if chance() < 0.03:
            pieces = self._glue(pieces)
        return pieces

    def _world_name(self) -> list[str]:
        chance = self.random.random()
        if chance < 0.2:
            return self.random.choice(self.full_names)
        words = list(self.random.choice(self.random.choice(self.world_names)))
        if chance < 0.26:
            words[-1] = self.random.choice(PREFIXES) + words[-1]
        elif chance < 0.29:
            words[-1] += "-" + self._world_word()
        elif chance < 0.32:
            words = [words[-1], f"{self._syllable()}-{self._syllable().lower()}"]
        elif chance < 0.35:
            initials = "".join(word[0].upper() + self.random.choice([".", ". "]) for word in words[:-1])
            words = (initials + words[-1]).split()
        return words

    def _world_word(self) -> str:
        words = self.random.choice(self.random.choice(self.world_names))
        return self.random.choice([word for word in words if word[0].isupper()]).rstrip(".")

    def _syllable(self) -> str:
        return self._world_word()[: self.random.randint(2, 4)]

    def _swap_people(self, pieces: Passage) -> Passage:
        swaps: dict[str, str] = {}
        for text in sorted(
            {text for text, kind in pieces if kind == "PERSON"}, key=lambda text: (-len(text), text)
        ):
            if text not in swaps:
                old, new = text.split(), self._world_name()
                suffix = (
                    self.random.choice([" Jr.", " Jr", " Sr.", " III"]) if self.random.random() < 0.02 else ""
                )
                swaps[text] = " ".join(new) + suffix if len(old) > 1 else new[-1]
                # Much of the world goes by the first word of its name.
                swaps.setdefault(
                    old[-1], new[0] if self.random.random() < 0.15 and len(new[0]) > 2 else new[-1]
                )
                swaps.setdefault(old[0], new[0])
        return [(swaps[text] if kind == "PERSON" else text, kind) for text, kind in pieces]

    def _swap_others(self, pieces: Passage) -> Passage:
        swaps: dict[tuple[str, str], str] = {}
        for piece in pieces:
            text, kind = piece
            if kind in ("PLACE", "ORG", "OTHER") and piece not in swaps:
                swaps[piece] = self._other_name(text, kind) if self.random.random() < 0.6 else text
        return [(swaps.get(piece, piece[0]), piece[1]) for piece in pieces]

    def _other_name(self, text: str, kind: str) -> str:
        if kind == "ORG" and text.isupper() and text.isalpha():
            return "".join(self.random.choices(string.ascii_uppercase, k=self.random.randint(2, 5)))
        # An unknown word must not always be a person, as it would be if only people were swapped.
        if self.random.random() < 0.4 and text.istitle() and text.count(" ") < 4:
            rest = text.split()[1:]
            words = [self._world_word() for _ in range(self.random.choice([1, 1, 1, 2]))]
            if kind == "OTHER" and not rest and text.endswith(DEMONYM_ENDINGS) and self.random.random() < 0.6:
                return words[0].rstrip("aeiou") + self.random.choice(DEMONYM_ENDINGS)
            return " ".join(words if kind == "PLACE" and len(rest) == 1 else words + rest[-2:])
        return text if kind == "OTHER" else self.random.choice(self.names[kind])

    def _add_acronym(self, pieces: Passage) -> Passage:
        """Define an acronym for a name or a common phrase, and use it in place of some later names.

        The teacher is unsure of acronyms; this teaches that one is whatever it was defined to be.
        """
        places = [
            (index, end)
            for index, (text, kind) in enumerate(pieces[:-1])
            for end in _acronym_places(text, kind)
            if not pieces[index + 1][0].startswith((" (", "'", "’", "-"))
        ]
        # Common phrases are far more plentiful than names.
        named = [place for place in places if pieces[place[0]][1] != "NONE"]
        if not (places := named if self.random.random() < 0.7 else places):
            return pieces
        index, end = self.random.choice(places)
        text, kind = pieces[index]
        words = (
            text[:end].split()[-3:]
            if kind == "NONE"
            else [word for word in text.split() if word[0].isupper()]
        )
        acronym = "".join(word[0] for word in words).upper()
        later = [
            (acronym, kind) if other == "ORG" and self.random.random() < 0.3 else (name, other)
            for name, other in pieces[index + 1 :]
        ]
        definition = [(text[:end], kind), (" (", "NONE"), (acronym, kind), (")" + text[end:], "NONE")]
        return [*pieces[:index], *definition, *later]

    def _roll(self) -> Passage:
        """A list of people, where no verb helps: with their firms and towns, or with the surname first."""
        kinds = self.random.choice([["ORG"], ["PLACE"], ["ORG", "PLACE"], []])
        between = self.random.choice(["; ", "\n", ", " if kinds else "\n"])
        pieces: Passage = []
        for _ in range(self.random.randint(1, 3)):
            name = self.random.choice([self._world_name(), self.random.choice(self.full_names)])
            if kinds:
                entry = [(" ".join(name), "PERSON"), *((self.random.choice(self.names[k]), k) for k in kinds)]
            else:
                entry = [(name[-1], "PERSON"), (name[0], "PERSON")]
            for piece in entry:
                pieces += [piece, (", ", "NONE")]
            pieces[-1] = (between, "NONE")
        return [*pieces[:-1], (".\n", "NONE")]

    def _recase(self, pieces: Passage) -> Passage:
        """Write the first sentence as a headline, or the people's names in capitals."""
        chance = self.random.random()
        if chance < 0.06:
            return [(text.upper() if kind == "PERSON" else text, kind) for text, kind in pieces]
        change = str.upper if chance < 0.25 else _headline_case
        result = []
        for index, (text, kind) in enumerate(pieces):
            if kind == "NONE" and (end := re.search(r"\. |\n", text)):
                return [
                    *result,
                    (change(text[: end.start()]) + text[end.start() :], kind),
                    *pieces[index + 1 :],
                ]
            result.append((change(text) if kind == "NONE" or change is str.upper else text, kind))
        return result

    def _glue(self, pieces: Passage) -> Passage:
        """Lose the spaces that a careless scraper loses: after a name, and between sentences."""
        result = []
        for text, kind in pieces:
            if kind == "PERSON" and self.random.random() < 0.3:
                result += [(text, kind), (self.random.choice(self.names["PERSON"]), kind)]
            else:
                result.append(
                    (re.sub(r"(?<=[a-z]\.)\s+|(?<=[a-z]{3})\n+", "", text) if kind == "NONE" else text, kind)
                )
        return result


def _ends_sentence(passage: Passage) -> bool:
    return passage[-1][0][-1:] in tuple('.?!"”')


def _headline_case(text: str) -> str:
    return re.sub(
        r"(?<![\w'’])[a-z]+", lambda word: word[0] if word[0] in SMALL_WORDS else word[0].title(), text
    )


def _acronym_places(text: str, kind: str) -> list[int]:
    if kind == "NONE":
        return [match.end() for match in COMMON_PHRASE.finditer(text)]
    return [len(text)] if kind != "PERSON" and sum(word[0].isupper() for word in text.split()) > 2 else []
