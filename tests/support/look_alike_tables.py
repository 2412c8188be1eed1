"""Invented tables in which every row has close kin that are not its duplicates."""

from itertools import product

import polars as pl
from support.generated_tables import Maker


def _person(make):
    return f"{make.given()} {make.surname()}"


def _day(make, first, last):
    return f"{make.number(first, last)}-{make.number(1, 12):02}-{make.number(1, 28):02}"


def _given_names(make, count):
    """With different initials, as a household's mostly are."""
    return list({name[0]: name for name in (make.given() for _ in range(count))}.values())


def one_mailbox(make, group):
    surname = make.surname()
    home = make.place() | {"email": f"{surname.lower()}{make.number(1, 99)}@mail.example"}
    return [{"name": f"{given} {surname}"} | home for given in _given_names(make, 4)]


def twins(make, group):
    home = {"last": make.surname()} | make.place()
    days = [_day(make, 1990, 2015)] * 2 + [_day(make, 1950, 1970), _day(make, 1950, 1970)]
    return [
        {"first": given, "born": day} | home for given, day in zip(_given_names(make, 4), days, strict=False)
    ]


def fathers_and_sons(make, group):
    both = {"name": _person(make), "address": make.place()["address"]}
    return [both | {"born": _day(make, year, year + 9)} for year in (1945, 1975)]


def colleagues(make, group):
    department = make.random.choice(["Sales", "IT", "Legal"])
    return [
        {"name": _person(make), "department": department, "phone": f"0113 496 {1000 + 4 * group + desk}"}
        for desk in range(4)
    ]


def sister_companies(make, group):
    founder, office = make.surname(), make.place()
    trades = make.random.sample(["Holdings", "Properties", "Finance", "Trading", "Capital"], 4)
    return [{"company": f"{founder} {trade} Ltd", "address": office["address"]} for trade in trades]


def branches(make, group):
    chain = make.random.choice(["Marlo Coffee", "Tessel Bank plc", "Quill Books Ltd", make.surname()])
    return [{"company": chain} | make.place()]


def schools(make, group):
    patron, site = make.surname(), make.place()
    stages = make.random.sample(["Primary", "Infant", "Junior", "High"], 2)
    return [{"name": f"{patron} {stage} School", "address": site["address"]} for stage in stages]


def sizes_in_names(make, group):
    return [
        {"name": " ".join([row["product"], row["colour"], row["size"]]), "price": row["price"]}
        for row in sizes_in_columns(make, group)
    ]


def sizes_in_columns(make, group):
    shirt = {
        "product": f"{make.brand()} {make.surname()} {make.word()} Shirt",
        "price": f"{make.number(20, 40)}.99",
    }
    return [shirt | {"colour": c, "size": s} for c, s in product(["Black", "White"], ["S", "M", "XL"])]


def books(make, group):
    author = _person(make)
    titles = ["Collected Poems", f"The {make.word()} House", f"Return to {make.word()}"]
    return [{"title": title, "author": author, "year": str(make.number(1950, 2020))} for title in titles]


def yearly_events(make, group):
    name, city = f"{make.surname()} Annual Conference", make.town()
    return [{"name": name, "date": _day(make, year, year), "city": city} for year in range(2016, 2020)]


def invoices(make, group):
    vendor = make.random.choice(["Acme Tools Ltd", "Zenith Paper Inc", "Orbit Fuel LLC"])
    amount = f"{make.random.uniform(10, 900):.2f}"
    return [
        {
            "vendor": vendor,
            "number": f"INV-{10_000 + group}",
            "date": _day(make, 2020, 2020),
            "amount": amount,
        }
    ]


def flats(make, group):
    house = make.place()
    return [
        {"address": f"{house['address']}, Flat {flat}", "city": house["city"], "zip": house["zip"]}
        for flat in range(1, 5)
    ]


KINDS = [
    one_mailbox, twins, fathers_and_sons, colleagues, sister_companies, branches, schools, sizes_in_names,
    sizes_in_columns, books, yearly_events, invoices, flats,
]  # fmt: skip


def look_alikes(kind, entities, *, duplicated, seed=0):
    """``id``, the columns of one of the kinds, and ``entity``. A copy has a slip in its first column."""
    make = Maker(entities, seed)
    groups = (row for group in range(entities) for row in kind(make, group))
    originals = list({tuple(row.values()): row for row in groups}.values())[:entities]
    rows = [row | {"entity": entity} for entity, row in enumerate(originals)]
    for row in rows[:]:
        if make.random.random() < duplicated:
            column, value = next(iter(row.items()))
            at = make.random.choice([at for at, letter in enumerate(value[:6]) if letter.islower()] or [0])
            rows.append(row | {column: value[:at] + value[at] + value[at:]})
    return pl.DataFrame(rows).with_row_index("id").with_columns(pl.col("id").cast(pl.String))
