"""Reading columns whole, and the indexes that are no part of the format."""

from contextlib import closing

from support.sample import copy_sample

import newsgraph
from newsgraph.store import Store, indexes, queries


def test_columns_cross_over_unchanged(tmp_path):
    rows = [(2**63 - 1, 'a,"b"\\\n\x01é𝄞'), (-(2**63), ""), (None, None), (7, "[1]")]
    schema = queries.integers("number") | queries.texts("text")
    with closing(Store(tmp_path / "a.db")) as store:
        store.db.execute("CREATE TEMP TABLE sample (number, text)")
        store.db.executemany("INSERT INTO sample VALUES (?, ?)", rows)
        assert queries.column_frame(store, schema, "FROM sample").rows() == rows
        none = queries.column_frame(store, schema, "FROM sample WHERE 0")
        assert none.is_empty() and none.schema == schema


def answers(path):
    with newsgraph.open(path, readonly=True) as news:
        outlet = news.outlets()["source"][0]
        frames = [news.people(), news.people("Darwazeni"), news.outlets(), news.rising(120)]
        frames += [
            news.edges(during=2024),
            news.edges(sources=outlet, min_count=2),
            news.timeline("Valderrana"),
        ]
        return news.status(), [frame.rows() for frame in frames]


def test_the_answers_do_not_depend_on_the_indexes(tmp_path):
    with closing(Store(path := copy_sample(tmp_path))) as store:
        indexes.add_indexes(store)
        indexed = answers(path)
        for name in indexes._INDEXES:
            store.db.execute(f"DROP INDEX {name}")
    assert answers(path) == indexed
