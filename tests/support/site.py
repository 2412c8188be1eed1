"""A news site on a loopback address, and made-up stories to put on it."""

import random
import threading
import time
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

PEOPLE = ["Maria Okonkwo", "Daniel Hartley", "Sofia Lindqvist", "Peter Vasquez", "Aisha Rahman", "Tom Becker"]
WORDS = (  # noqa: SIM905
    "harbour budget school railway clinic bridge pension farm museum airport river housing energy tax court "
    "library stadium forest mine ferry market union police water festival road hospital factory border"
).split()


class Request(NamedTuple):
    path: str
    headers: dict
    time: float


class Site:
    """`routes` maps a path to a body, to (status, headers, body), or to a function of the request handler."""

    def __init__(self, address="127.0.0.1"):
        self.routes, self.requests = {}, []
        self.closing = threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
                answer = site.routes.get(
                    self.path, site.routes.get(self.path.partition("?")[0], (404, {}, ""))
                )
                with suppress(ConnectionError):
                    if (answer := answer(self) if callable(answer) else answer) is not None:
                        self.answer(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

            def answer(self, status, headers, body):
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((address, 0), Handler)
        self.root = f"http://{address}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, answer):
        self.routes[path] = answer
        return self.root + path

    def hits(self, path):
        return [request for request in self.requests if request.path.partition("?")[0] == path]

    def publish(self, number, **fields):
        """Serve a story's page; returns its entry for `rss`."""
        title, text = story(number)
        link = self.serve(f"/news/{number}", page(title, text))
        return {"title": title, "link": link, "guid": f"id-{number}", "description": summary(number)} | fields


def story(number):
    dice = random.Random(number)
    first, second = dice.sample(PEOPLE, 2)

    def sentence():
        a, b, c, d, e = dice.sample(WORDS, 5)
        who = dice.choice([first, second])
        return f"{who} said that {a} {b} and {c} {d} would cost {dice.randint(2, 999)} million for the {e}."

    paragraphs = [f"{sentence()} {sentence()}" for _ in range(4)]
    return f"{first} backs {' '.join(dice.sample(WORDS, 3))} plan {number}", "\n\n".join(paragraphs)


def summary(number):
    return story(number)[1].partition(". ")[0] + "."


def page(title, text, head=""):
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)} | The Gazette</title>{head}'
        f'</head><body><nav><a href="/">Home</a></nav><article><h1>{escape(title)}</h1>{paragraphs}</article>'
        "<footer>Published by the Gazette Company, which reserves its rights.</footer></body></html>"
    )


def rss(*entries):
    items = "".join(
        f"<item>{''.join(f'<{k}>{escape(v)}</{k}>' for k, v in entry.items() if v is not None)}</item>"
        for entry in entries
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Gazette</title>{items}</channel></rss>'
