"""One person of an article, while their mentions are being gathered."""

from __future__ import annotations

from collections import Counter

from newsgraph.ingest.coreference.cues import Cue
from newsgraph.names import PersonName
from newsgraph.names.lexicon import GIVEN_GENDER


class Person:
    """Mentions are held as positions in the article's list of person mentions."""

    __slots__ = ("by_given_name", "first", "forms", "is_kin", "offices", "positions", "titled_gender")

    def __init__(self) -> None:
        self.forms: list[PersonName] = []
        """The distinct full names."""
        self.positions: list[int] = []
        self.first = 1 << 30
        """Where the body first names them in full."""
        self.titled_gender = 0
        self.offices: set[str] = set()
        self.is_kin = False
        self.by_given_name = False

    def add(self, position: int, cue: Cue) -> None:
        self.positions.append(position)
        if cue.gender:
            self.titled_gender = self.titled_gender or cue.gender
            self.is_kin |= cue.is_kin
        if cue.office:
            self.offices.add(cue.office)

    def absorb(self, other: Person) -> None:
        self.forms += other.forms
        self.positions += other.positions
        self.first = min(self.first, other.first)
        self.titled_gender = self.titled_gender or other.titled_gender
        self.offices |= other.offices
        self.is_kin |= other.is_kin

    @property
    def gender(self) -> int:
        """From a title, or else from a common given name."""
        return self.titled_gender or (self.forms[0].likely_gender if self.forms else 0)

    def best_form(self, names: list[PersonName]) -> PersonName:
        """The fullest name, unless its extra words look like a tagger's slip ("Joe Biden Tuesday")."""
        if len(self.forms) == 1:
            return self.forms[0]
        endings = Counter(names[position].surname for position in self.positions)
        printed = Counter(names[position].text for position in self.positions)
        return max(
            self.forms,
            key=lambda form: (
                not form.style,
                endings[form.surname],
                form.given in GIVEN_GENDER,
                not form.text.isupper(),
                sum(len(word) > 1 for word in form.core[:1]),
                len(form.core) + bool(form.suffix),
                printed[form.text],
                len(form.text),
            ),
        )
