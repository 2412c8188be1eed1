"""Invented tables of several kinds, with known duplicates, for tests and benchmarks.

Each kind has look-alikes that are not duplicates: households, branches, sequels and product lines.
"""

import random
from itertools import accumulate, product

import polars as pl

from newsgraph.names.lexicon import GIVEN_GENDER

_SYLLABLES = [
    "".join(letters)
    for letters in product(
        [
            "b",
            "br",
            "c",
            "ch",
            "d",
            "f",
            "g",
            "h",
            "k",
            "l",
            "m",
            "n",
            "p",
            "r",
            "s",
            "st",
            "t",
            "v",
            "w",
            "z",
        ],
        ["a", "e", "i", "o", "u", "ar", "el", "in", "on", "ur"],
    )
]
_TRADES = "Plumbing Roofing Logistics Foods Textiles Software Consulting Motors Steel Dental Printing Energy"
_ROADS = ("Street", "Road", "Avenue")
_FORMS = ["Inc.", "Ltd", "LLC", "GmbH", "Corp.", "Limited"]


class Maker:
    """Vocabularies with a long tail, as names have."""

    def __init__(self, entities, seed):
        self.random = random.Random(seed)
        self.given = self._skewed(sorted(GIVEN_GENDER), 8)
        self.surname = self._words(max(entities // 3, 3000), 30)
        self.street = self._words(max(entities // 30, 1000), 30)
        self.town = self._words(max(entities // 300, 50), 3)
        self.word = self._words(5000, 5)
        self.brand = self._words(max(entities // 50, 20), 5)
        self._postcodes = {}

    def _words(self, count, flatness):
        words = [
            "".join(self.random.choices(_SYLLABLES, k=self.random.choice((2, 3, 3)))) for _ in range(count)
        ]
        return self._skewed(words, flatness)

    def _skewed(self, words, flatness):
        self.random.shuffle(words)
        words = [word.title() for word in words]
        weights = list(accumulate(1 / (rank + flatness) for rank in range(len(words))))
        return lambda: self.random.choices(words, cum_weights=weights)[0]

    def number(self, low, high):
        return self.random.randint(low, high)

    def place(self):
        town = self.town()
        postcode = self._postcodes.setdefault(town, self.number(100, 9999)) * 10 + self.number(0, 9)
        return {
            "address": f"{self.number(1, 300)} {self.street()} {self.random.choice(_ROADS)}",
            "city": town,
            "zip": f"{postcode:05}",
            "phone": f"{self.number(200, 999)}-{self.number(200, 999)}-{self.number(0, 9999):04}",
        }

    def people(self, relative):
        born = f"{self.number(1935, 2010)}-{self.number(1, 12):02}-{self.number(1, 28):02}"
        own = {"first_name": self.given(), "born": born}
        return relative | own if relative else {"last_name": self.surname()} | own | self.place()

    def companies(self, relative):
        ending = f"{self.random.choice(_TRADES.split())} {self.random.choice(_FORMS)}"
        name = f"{self.surname()} {self.word()} {ending}"
        if relative and self.random.random() < 0.5:  # a neighbour in one building
            return relative | {"name": name, "phone": self.place()["phone"]}
        if relative:
            name = f"{relative['name'].split()[0]} {self.word()} {ending}"
        return {"name": name} | self.place()

    def publications(self, relative):
        title = [self.word() for _ in range(self.number(4, 10))]
        year = str(self.number(1990, 2020))
        if relative:
            return relative | {"title": " ".join(relative["title"].split()[:2] + title[2:]), "year": year}
        authors = ", ".join(f"{self.given()} {self.surname()}" for _ in range(self.number(1, 4)))
        return {
            "title": " ".join(title),
            "authors": authors,
            "venue": f"Journal of {self.town()}",
            "year": year,
        }

    def products(self, relative):
        model = f"{self.random.choice('ABCDX')}{self.number(100, 9999)}"
        price = f"{self.number(5, 900)}.{self.random.choice((49, 95, 99))}"
        if relative:
            return relative | {"name": f"{relative['name'].rpartition(' ')[0]} {model}", "price": price}
        brand = self.brand()
        name = f"{brand} {self.word()} {self.word()} {model}"
        return {"name": name, "brand": brand, "category": self.town(), "price": price}

    def spoil(self, column, value, rate):
        """A value as someone else might have typed it."""
        chance = self.random.random() / rate
        words = value.split()
        if chance > 1:
            return value
        if chance < 0.25 and column not in ("name", "title"):
            return None
        if chance < 0.4 and column in ("phone", "address"):
            return self.place()[column]
        if chance < 0.4 and column == "first_name":
            return value[0] + "."
        if chance < 0.4 and len(words) > 3:
            return " ".join(words[:1] + words[2:])
        if chance < 0.5:
            return value.upper().replace("STREET", "St.").replace("ROAD", "Rd")
        spots = [at for at, letter in enumerate(value) if letter.islower()]
        if not spots:
            at = self.random.choice([at for at, letter in enumerate(value) if letter.isalnum()])
            return value[:at] + str(self.number(0, 9)) + value[at + 1 :]
        at = self.random.choice(spots)
        return value[:at] + self.random.choice(["", value[at] * 2, *"aeinrst"]) + value[at + 1 :]


def generate(kind, entities, *, duplicated=0.3, errors=0.25, seed=0):
    """``id``, the columns of a kind (people, companies, publications, products), and the answer, ``entity``.

    ``duplicated`` is the chance of one more copy of an entity, and ``errors`` that a copied value is spoilt.
    The first row of each entity is unspoilt.
    """
    maker = Maker(entities, seed)
    parts, rows, last = [], [], None
    for entity in range(entities):
        last = getattr(maker, kind)(last if maker.random.random() < 0.3 else None)
        rows.append(last | {"entity": entity})
        while maker.random.random() < duplicated:
            rows.append(
                {key: maker.spoil(key, value, errors) for key, value in last.items()} | {"entity": entity}
            )
        if len(rows) > 50_000 or entity == entities - 1:
            parts.append(pl.DataFrame(rows))
            rows = []
    return pl.concat(parts).with_row_index("id").with_columns(pl.col("id").cast(pl.String))


def split(table):
    """Two tables from one: a spoilt copy of each duplicated entity with some strangers, and the originals."""
    copy = pl.int_range(pl.len()).over("entity")
    stranger = pl.col("entity") % 10 == 0
    return table.filter(copy == 1), table.filter(copy == 0, ~stranger)
