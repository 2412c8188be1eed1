"""The real command, with its worker processes."""

import asyncio
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from functools import partial

import pytest
from support.polling import poll_round, stored
from support.site import PEOPLE, rss, story

import newsgraph
from newsgraph.ingest.feeds.entries import Entry
from newsgraph.pipeline.daemon import collecting, workers
from newsgraph.pipeline.daemon.loop import _beat
from newsgraph.store import feeds, items

QUICK = ("--host-delay", "0", "--workers", "1")


@contextmanager
def daemon(news, *options):
    command = [sys.executable, "-m", "newsgraph", "run", "--store", news.path, *QUICK, *options]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def people(news):
    return {name for (name,) in news._store.db.execute("SELECT name FROM entities")}


def test_a_day_in_the_life(news, site, cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "settings.toml").write_text("[daemon]\nupdate_interval = 0.2\n[build]\nmin_count = 2\n")
    news.add_feeds(site.serve("/stuck", lambda _: site.closing.wait() and None), check=False)
    with daemon(news, "--settings", tmp_path / "settings.toml", "--metrics-port", str(port)) as process:
        wait_until(lambda: site.hits("/stuck"), process)
        assert "already running" in cli("run", "--once", status=1).stderr

        cli("feeds", "add", site.serve("/feed", rss(*map(site.publish, range(20)))))
        wait_until(lambda: people(news) >= set(PEOPLE) and len(stored(news)) == 20, process)
        news.import_articles(
            [{"text": "The mayor, Helen Marsh, said that the bridge would open."}], workers=1
        )
        wait_until(lambda: "Helen Marsh" in people(news), process)
        assert (
            json.loads(news._store.value("SELECT settings FROM builds ORDER BY number DESC"))["min_count"]
            == 2
        )

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert (
            b'articles_total{outcome="page"} 20.0\n' in direct.open(f"http://127.0.0.1:{port}/metrics").read()
        )
        assert json.load(direct.open(f"http://127.0.0.1:{port}/health"))["ok"]
        cli("backup", "copy.db")
        process.terminate()
        _, logs = process.communicate(timeout=60)
    assert process.returncode == 0
    assert [json.loads(line)["event"] for line in logs.splitlines()][-1] == "stopped"
    assert "100%" in cli("feeds", "list").stdout
    with newsgraph.open(tmp_path / "copy.db", readonly=True) as copy:
        assert stored(copy) == stored(news)


def test_kills_and_a_full_disk_lose_and_double_nothing(news, site, cli, tmp_path):
    resource = pytest.importorskip("resource")
    entries = [site.publish(n, pubDate="Mon, 06 Jan 2025 10:00:00 GMT") for n in range(240)]
    urls = [site.serve(f"/feed{n}", rss(*entries[n * 20 : n * 20 + 30])) for n in range(12)]
    news.add_feeds(urls, check=False)
    dice = random.Random(1)
    for _ in range(3):
        goal = len(stored(news)) + dice.randint(1, 20)
        with daemon(news, "--once") as process:
            wait_until(lambda goal=goal: len(stored(news)) >= goal, process)

    with daemon(news) as process:
        goal = len(stored(news)) + 1
        wait_until(lambda: len(stored(news)) >= goal, process)
        if hasattr(resource, "prlimit"):  # with this limit no write to a file succeeds, as on a full disk
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
            assert any("store_unwritable" in line for line in process.stderr)
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        wait_until(lambda: len(stored(news)) == len(entries), process)

    assert "New articles: 0" in cli("run", "--once", *QUICK).stdout
    assert people(news) >= set(PEOPLE)
    with newsgraph.open(tmp_path / "undisturbed.db") as undisturbed:
        undisturbed.add_feeds(urls, check=False)
        assert stored(news) == poll_round(undisturbed)


def test_a_job_that_kills_or_hangs_its_worker_fails_alone(monkeypatch):
    monkeypatch.setattr(workers, "ATTEMPTS_ALONE", 1)

    async def run():
        pool = workers.Workers(int)
        serving = asyncio.create_task(pool.serve())
        jobs = [
            partial(abs, -1),
            partial(signal.raise_signal, signal.SIGKILL),
            partial(int, "x"),
            partial(abs, -2),
        ]
        results = await asyncio.gather(*map(pool.run, jobs), return_exceptions=True)
        monkeypatch.setattr(workers, "DEADLINE", 0.2)
        results += await asyncio.gather(pool.run(partial(time.sleep, 60)), return_exceptions=True)
        serving.cancel()
        return [str(result).partition("(")[0] for result in results]

    assert asyncio.run(run()) == ["1", "its worker died", "ValueError", "2", "it took more than 0.2 s"]


def test_a_poison_article_is_set_aside_and_can_be_tried_again(news, site, monkeypatch):
    def choke(batch, tagger, read=collecting.annotate_articles):
        if story(1)[0] in [article.title for article in batch]:
            raise workers.WorkerLostError("its worker died")
        return read(batch, tagger)

    news.add_feeds(site.serve("/feed", rss(site.publish(1), site.publish(2))), check=False)
    with monkeypatch.context() as patch:
        patch.setattr(collecting, "annotate_articles", choke)
        assert len(poll_round(news)) == 1
    assert len(poll_round(news)) == 1
    assert news.feeds()["set_aside"][0] == news.retry_set_aside() == 1
    assert len(poll_round(news)) == 2


def test_an_unreadable_queued_entry_is_set_aside(news, site):
    news.add_feeds(site.serve("/feed", rss(site.publish(1))), check=False)
    (feed,) = feeds.all_feeds(news._store)
    items.put_item(news._store, items.Item(7, feed.key, Entry("A", "", updated={}).pack(), seen=0, due=0))
    assert len(poll_round(news)) == news.feeds()["set_aside"][0] == 1


def test_a_backup_overwrites_nothing_unasked(news, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(newsgraph.NewsgraphError, match="exists"):
        news.backup(tmp_path / "notes")
    with pytest.raises(newsgraph.NewsgraphError, match="store itself"):
        news.backup(news.path, overwrite=True)


def test_a_backup_is_as_private_as_its_store(news, tmp_path):
    news.backup(copy := tmp_path / "copy.db")
    copy.chmod(0o644)
    news.path.chmod(0o600)
    news.backup(copy, overwrite=True)
    assert copy.stat().st_mode & 0o777 == 0o600


def test_a_stopped_daemon_shows_as_a_gap_not_as_silence(news, site):
    news.add_feeds(site.root, check=False)
    feeds.beat(news._store, time.time() - 86400)
    assert news.coverage_gaps().select("feed", "until").rows() == [(None, None)]
    _beat(news._store, {})
    ((since, until),) = news.coverage_gaps().select("since", "until").rows()
    assert (until - since).days == 1


def test_an_item_that_fails_a_shared_step_fails_alone():
    sizes = []

    def divide(dividend, divisors):
        sizes.append(len(divisors))
        return [dividend // divisor for divisor in divisors]

    def run(*divisors):
        jobs = [lambda divisor=divisor: workers.Unfinished(divide, 6, divisor) for divisor in divisors]
        return [str(result).partition("(")[0] for result in workers._Batch([*jobs, int])()]

    assert (run(2, 3), sizes) == (["3", "2", "0"], [2])
    assert run(2, 0, 3) == ["3", "ZeroDivisionError", "2", "0"]
