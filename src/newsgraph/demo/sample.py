"""Two years of invented news, written from the templates in stories.toml and the cast in cast.toml."""

from __future__ import annotations

import random
import re
import tomllib
from datetime import UTC, datetime, time, timedelta
from importlib import resources
from typing import Any

Row = dict[str, Any]

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<(\w+)>")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def sample_articles() -> list[Row]:
    """The demo's articles, oldest first and the same at every call. Every person and event is invented.

    Each has ``id, url, source, published, title, text`` and the true ``mentions`` of its text:
    ``start, end, text, type`` and ``entity``, the usual name of whoever or whatever is meant.
    """
    plots, cast = _load("stories.toml"), _load("cast.toml")
    chance = random.Random(2023)
    articles = []
    for storyline in plots["storylines"]:
        for chapter in storyline["chapters"]:
            for _ in range(chapter["stories"]):
                outlet, reprinter = chance.sample(plots["outlets"], 2)
                story = _Story(chance, cast, storyline, chapter).write(plots, outlet["reporter"])
                start = datetime.combine(chapter["start"], time(), UTC)
                minutes = (chapter["end"] - chapter["start"]).days * 24 * 60
                published = start + timedelta(minutes=chance.randrange(minutes))
                articles.append((published, outlet, story))
                if chance.random() < 0.08:
                    articles.append((published + timedelta(hours=3), reprinter, story))
    articles.sort(key=lambda article: article[0])
    return [
        {
            "id": f"fiction-{number:04}",
            "url": f"https://{outlet['host']}/fiction/{number}",
            "source": outlet["name"],
            "published": f"{published:%Y-%m-%dT%H:%M:%SZ}",
            **story,
        }
        for number, (published, outlet, story) in enumerate(articles, 1)
    ]


def _load(name: str) -> Row:
    return tomllib.loads(resources.files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _surname(person: Row, spelling: str) -> str:
    return str(person.get("surname") or spelling.split()[-1])


class _Story:
    """One article as it is written, with a note of every name put into it."""

    def __init__(self, chance: random.Random, cast: Row, storyline: Row, chapter: Row) -> None:
        self.chance, self.cast, self.storyline, self.chapter = chance, cast, storyline, chapter
        # Those named first in a chapter are its leads, and are drawn more often.
        order = sorted(enumerate(chapter["cast"]), key=lambda entry: chance.random() * (entry[0] + 3))
        self.people = [cast[key] for _, key in order[: chance.choice((2, 3, 3, 4))]]
        self.spellings: dict[str, str] = {}
        self.text = ""
        self.mentions: list[Row] = []

    def write(self, plots: Row, reporter: str) -> Row:
        chance = self.chance
        if chance.random() < 0.4:
            self.text = "By "
            self._name(reporter, "PERSON", reporter)
            self.text += "\n\n"
        templates = chance.sample(self.storyline["sentences"], 3) + chance.sample(plots["sentences"], 3)
        chance.shuffle(templates)
        for number, template in enumerate(templates):
            subject = self.people[number % len(self.people)]
            other = chance.choice([person for person in self.people if person is not subject])
            self._sentence(template, subject, other)
            self.text += "\n\n" if number % 2 else " "
        # A pundit turns up anywhere; anyone else strays into another's story too seldom to make a tie.
        visitors = [self.cast[key] for key in plots["pundits"] if chance.random() < 0.17]
        if chance.random() < 0.1:
            visitors.append(chance.choice(list(self.cast.values())))
        for visitor in visitors:
            self._sentence(chance.choice(plots["comments"]), visitor, visitor)
            self.text += "\n\n"
        return {
            "title": self._headline(chance.choice(plots["headlines"])),
            "text": self.text + plots["notice"],
            "mentions": self.mentions,
        }

    def _choose(self, template: str) -> str:
        return _CHOICE.sub(lambda found: self.chance.choice(found[1].split("|")), template)

    def _headline(self, template: str) -> str:
        fillers = {
            "A": self.spellings[self.people[0]["name"]],
            "matter": self.chapter["matter"],
            "place": self.storyline["places"][0],
        }
        return _SLOT.sub(lambda slot: fillers[slot[1]], self._choose(template))

    def _sentence(self, template: str, subject: Row, other: Row) -> None:
        start = len(self.text)
        male = subject["title"] == "Mr."
        words = {
            "he": "he" if male else "she",
            "his": "his" if male else "her",
            "matter": self.chapter["matter"],
            "day": self.chance.choice(_DAYS),
            "n": str(self.chance.randint(3, 19)),
        }
        opening, *rest = _SLOT.split(self._choose(template))
        self.text += opening
        for slot, following in zip(rest[::2], rest[1::2], strict=True):
            if slot in ("A", "B"):
                self._person(subject if slot == "A" else other, following, opens=len(self.text) == start)
            elif slot == "place":
                place = self.chance.choice(self.storyline["places"])
                self._name(place, "PLACE", place)
            elif slot == "org":
                organisation = self.chance.choice(self.storyline["organisations"])
                self._name(organisation, "ORG", organisation)
            else:
                self.text += words[slot]
            self.text += following.removeprefix(".") if self.text.endswith(".") else following

    def _person(self, person: Row, following: str, *, opens: bool) -> None:
        name = person["name"]
        if name in self.spellings:
            self._person_again(person, opens=opens)
            return
        unusual = "spellings" in person and self.chance.random() < 0.35
        spelling = self.spellings[name] = self.chance.choice(person["spellings"]) if unusual else name
        style = self.chance.choice(("role first", "role after", "no role"))
        if style == "role first":
            self.text += (person["role"].capitalize() if opens else person["role"]) + " "
        self._name(spelling, "PERSON", name)
        if style == "role after":
            self.text += f", the {person['role']}" + ("," if following.startswith(" ") else "")

    def _person_again(self, person: Row, *, opens: bool) -> None:
        """Use the shortest form that still tells relatives apart, as a careful reporter would."""
        spelling = self.spellings[person["name"]]
        surname = _surname(person, spelling)
        relatives = [p for p in self.people if p is not person and _surname(p, p["name"]) == surname]
        if any(relative["title"] == person["title"] for relative in relatives):
            self._name(spelling, "PERSON", person["name"])
            return
        if relatives or (opens and surname[0].islower()) or self.chance.random() < 0.3:
            self.text += person["title"] + " "
        self._name(surname, "PERSON", person["name"])

    def _name(self, text: str, type: str, entity: str) -> None:
        start = len(self.text)
        self.text += text
        self.mentions.append(
            {"start": start, "end": len(self.text), "text": text, "type": type, "entity": entity}
        )
