import asyncio

from newsgraph.pipeline.daemon.database import Database


def note(store, name):
    with store.write() as db:
        db.execute("INSERT INTO meta VALUES (?, 'noted')", [name])
        if name == "bad":
            raise ValueError(name)
    return name


def note_all(news, *names):
    """The calls' results, the number of commits, and what was written."""

    async def run():
        async with Database(news.path, patient=False) as db:
            commits = []
            await db.call(lambda store: store.db.set_trace_callback(commits.append))
            calls = [db.call_grouped(note, name) for name in names]
            results = await asyncio.gather(*calls, return_exceptions=True)
            sql = "SELECT name FROM meta WHERE value = 'noted' ORDER BY 1"
            rows = await db.call(lambda store: store.db.execute(sql).fetchall())
            return results, commits.count("COMMIT"), [name for (name,) in rows]

    return asyncio.run(run())


def test_calls_that_wait_together_share_one_commit(news):
    assert note_all(news, "a", "b", "c") == (["a", "b", "c"], 1, ["a", "b", "c"])


def test_a_call_that_fails_in_a_group_fails_alone_and_writes_nothing(news):
    (first, failure, last), _, written = note_all(news, "a", "bad", "c")
    assert [first, last] == written == ["a", "c"] and isinstance(failure, ValueError)
