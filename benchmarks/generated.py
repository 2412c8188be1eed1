"""Input files of every kind for features.py, about the invented people of scale.py."""

import json
from datetime import date, timedelta

import polars as pl
from newsstand import WORDS
from scale import BEAT, World, skewed

SENTENCES = (
    " told reporters on Monday that the {} and the {} would need {} more workers.",
    " said that plans for the {} had been put off until the {} could find {} new staff.",
    " has argued for years that the {} matters more than the {}, which employs {} people.",
    " declined to say whether the {} or the {} would get the {} million that was promised.",
)
FIRST_DAY, DAYS = date(2008, 1, 1), 730


def write_inputs(folder, size):
    """``size`` articles and as many rows of each table, beside the answers that `eval` needs."""
    world = World(size)
    articles = [article(world, number) for number in range(size)]
    for name, rows in (("articles", articles), ("labelled", articles[: size // 10])):
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    named = [(row["id"], row["mentions"][0]) for row in articles[: size // 10]]
    links = [(id, mention["start"], mention["end"], mention["entity"]) for id, mention in named]
    left, right = (register(world, slips) for slips in (1, 0.4))
    both = pl.concat([left, right.with_columns(id="r" + pl.col("id"))])
    others = right["name"].gather(pl.int_range(len(right), eager=True) // 2 * 2)
    pairs = pl.DataFrame({"name_a": left["name"], "name_b": others}).with_columns(
        same=1 - pl.int_range(pl.len()) % 2
    )
    tables = {
        "links": pl.DataFrame(links, ["article_id", "start", "end", "authority_id"], orient="row"),
        "pairs": pairs.filter(pl.col("name_a") != pl.col("name_b")),
        "feeds": pl.DataFrame(
            {"url": [f"https://outlet{number}.example/rss" for number in range(size // 10)]}
        ),
    }
    for name, table in {"left": left, "right": right, "both": both}.items():
        tables |= {name: table.drop("person"), f"{name}-known": table}
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv")


def article(world, number):
    """Some five people of one beat, each named in full and then by surname, in about 170 words."""
    random = world.random
    beat = int(skewed(random, 1, world.beats, 3)[0])
    people = list(dict.fromkeys((beat * BEAT + skewed(random, 2 + random.poisson(4), BEAT, 2)).tolist()))
    names = [
        world.spell(person, dice) for person, dice in zip(people, random.random(len(people)), strict=True)
    ]
    text, mentions = "", []
    for person, name in zip(people * 2, names + [world.surnames[person] for person in people], strict=True):
        kind, first, second, amount = random.integers([len(SENTENCES), len(WORDS), len(WORDS), 9999])
        span = {"start": len(text), "end": len(text) + len(name)}
        mentions.append(span | {"text": name, "type": "PERSON", "entity": str(person)})
        text += (
            name + SENTENCES[kind].format(WORDS[first], WORDS[second], amount) + " \n"[len(mentions) % 3 == 0]
        )
    return {
        "id": f"a{number}",
        "url": f"https://outlet{number % 50}.example/{number}",
        "source": f"outlet {number % 50}",
        "published": str(FIRST_DAY + timedelta(number * DAYS // world.articles)),
        "title": f"{names[0]} backs the {WORDS[beat % len(WORDS)]} plan",
        "text": text,
        "mentions": mentions,
    }


def register(world, slips):
    """A row for each person. The lower ``slips``, the more names are misspelt and cells left empty."""
    dice = world.random.random((len(world.given), 3)).tolist()
    rows = [
        {
            "id": str(person),
            "name": world.spell(person, 0.08 + name * slips**2),
            "born": str(date(1930, 1, 1) + timedelta(person * 7919 % 25_000))
            if born * slips > 0.05
            else None,
            "city": world.surnames[person * 31 % 200] if city * slips > 0.05 else None,
            "person": person,
        }
        for person, (name, born, city) in enumerate(dice)
    ]
    return pl.DataFrame(rows)
