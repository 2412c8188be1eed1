"""Loopback news sites for benchmarks/daemon.py, in a process of their own. Every link stays on loopback."""

import asyncio
import gzip
import json
import multiprocessing
import random
import socket
from contextlib import contextmanager
from html import escape

from aiohttp import web

SITES = 100
GIVEN = ["Maria", "Daniel", "Sofia", "Peter", "Aisha", "Thomas", "Helen", "Omar", "Grace", "Victor", "Irene"]
SYLLABLES = [
    "bar",
    "ken",
    "mor",
    "lin",
    "dal",
    "ros",
    "ver",
    "tan",
    "hol",
    "wick",
    "son",
    "gard",
    "fel",
    "nor",
]
WORDS = ["harbour", "budget", "school", "railway", "clinic", "bridge", "pension", "farm", "museum", "airport"]


class RealPages:
    """The evaluation pages, over and over, each time under a headline and address of its own."""

    def __init__(self, data):
        from newsgraph.ingest.pages import extract

        lines = (data / "pages/gold.jsonl").read_text(encoding="utf-8").splitlines()
        self.bodies = [(data / "pages" / json.loads(line)["html"]).read_bytes() for line in lines]
        self.pages = [extract(gzip.decompress(body)) for body in self.bodies]

    def entry(self, number):
        page = self.pages[number % len(self.pages)]
        return f"{page.title} ({number})", page.text[:200]

    def response(self, number):
        body = self.bodies[number % len(self.bodies)]
        return web.Response(body=body, content_type="text/html", headers={"Content-Encoding": "gzip"})


class MadePages:
    """Short stories, all different. A few people are in the news often, and new ones never stop coming."""

    def story(self, number):
        dice = random.Random(number)
        people = [self.person(int(1e6 ** dice.random() ** 2)) for _ in range(3)]
        said = [
            f"{who} said on Monday that the {' and the '.join(dice.sample(WORDS, 3))} "
            f"would need {dice.randint(2, 9999)} more workers by {dice.randint(2030, 2099)}."
            for who in people + [person.split()[-1] for person in people[:2]]
        ]
        return f"{people[0]} backs the {dice.choice(WORDS)} plan ({number})", said

    def person(self, rank):
        dice = random.Random(rank)
        return f"{dice.choice(GIVEN)} {''.join(dice.choices(SYLLABLES, k=4)).title()}"

    def entry(self, number):
        title, said = self.story(number)
        return title, said[0]

    def response(self, number):
        title, said = self.story(number)
        html = f"<title>{title}</title><article><h1>{title}</h1><p>{'</p><p>'.join(said)}</p></article>"
        return web.Response(text=html, content_type="text/html")


@contextmanager
def serving(pages, feeds, articles, *, rolling=False):
    """Yields the feeds' addresses. Article ``n`` belongs to feed ``n % feeds``.

    With ``rolling``, a feed shows only its latest 20 entries, and publishes 10 more whenever the
    ones before have been fetched.
    """
    sockets = [socket.create_server(("127.0.0.1", 0), backlog=512) for _ in range(min(SITES, feeds))]
    server = multiprocessing.Process(
        target=_serve, args=(sockets, pages, feeds, articles, rolling), daemon=True
    )
    server.start()
    try:
        yield [
            f"http://127.0.0.1:{sockets[n % len(sockets)].getsockname()[1]}/feed/{n}" for n in range(feeds)
        ]
    finally:
        server.kill()
        for each in sockets:
            each.close()


def _serve(sockets, pages, feeds, articles, rolling):
    fetched = [0] * feeds

    async def answer(request):
        kind, _, number = request.path[1:].partition("/")
        if kind == "page":
            fetched[int(number) % feeds] += 1
            return pages.response(int(number))
        if kind != "feed":
            return web.Response(status=404)
        numbers = range(int(number), articles, feeds)
        if rolling:
            numbers = numbers[: fetched[int(number)] // 10 * 10 + 10][-20:]
        items = "".join(_item(n, *pages.entry(n), request.host) for n in numbers)
        feed = (
            f'<?xml version="1.0"?><rss version="2.0"><channel><title>{number}</title>{items}</channel></rss>'
        )
        return web.Response(text=feed, content_type="application/rss+xml")

    async def run():
        runner = web.ServerRunner(web.Server(answer, access_log=None))
        await runner.setup()
        for each in sockets:
            await web.SockSite(runner, each).start()
        await asyncio.Event().wait()

    asyncio.run(run())


def _item(number, title, summary, host):
    return (
        f"<item><title>{escape(title)}</title><link>http://{host}/page/{number}</link><guid>{number}</guid>"
        f"<pubDate>Mon, 06 Jan 2025 {number % 24:02}:00:00 GMT</pubDate>"
        f"<description>{escape(summary)}</description></item>"
    )
