"""The HTTP client: polite, bounded in time and size, and kept off the local network."""

from __future__ import annotations

import asyncio
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import AsyncExitStack
from functools import partial
from importlib.metadata import version
from typing import NamedTuple, Self

import aiohttp
from w3lib.http import basic_auth_header
from zlib_ng import zlib_ng

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.feeds import addresses, schedule
from newsgraph.ingest.feeds.hosts import Gate, Host
from newsgraph.ingest.feeds.robots import AGENT, read_robots
from newsgraph.ingest.feeds.routes import ANYWHERE, PRIVATE, Reach, route
from newsgraph.redaction import STAND_IN

MAX_REDIRECTS = 8
MAX_CRAWL_DELAY = 60.0
SHORT_PAUSE = 10.0
"""A pause that a server asks for is waited out if no longer than this; otherwise the request is put off."""

# Pages are inflated on the event loop, and this takes three fifths of the time that zlib does.
aiohttp.set_zlib_backend(zlib_ng)


class FetchError(NewsgraphError):
    """Why an address gave nothing, in words that are safe to log."""

    def __init__(
        self, message: str, *, status: int | None = None, lasting: bool = False, not_before: float = 0
    ) -> None:
        super().__init__(addresses.redact(message)[:300].encode(errors="replace").decode())
        self.status = status
        self.lasting = lasting
        """Trying again soon is unlikely to help."""
        self.not_before = not_before
        """The time until which the server asked to be left alone."""


class Trust(NamedTuple):
    """On whose word a request is made."""

    typed: str
    """The address that the user gave. It may be anywhere, and its password goes to its own server only."""
    home: str | None
    """The IP address that last served it: the one private address that its links may lead to."""


class Response(NamedTuple):
    url: str
    """Where the redirects ended."""
    status: int
    headers: Mapping[str, str]
    body: bytes
    moved: bool
    """There were redirects, all of them permanent."""
    trust: Trust
    """For following the links in it."""


class _Reply(aiohttp.ClientResponse):
    """Remembers the address really connected to, which aiohttp forgets once a short body has arrived."""

    peer: str | None = None

    async def start(self, connection: aiohttp.connector.Connection) -> aiohttp.ClientResponse:
        if connection.transport and (name := connection.transport.get_extra_info("peername")):
            self.peer = name[0]
        return await super().start(connection)


class Client:
    """Use in ``async with``."""

    def __init__(
        self,
        *,
        timeout: float,
        max_bytes: int,
        host_delay: float,
        contact: str | None,
        purpose: str = "news feed reader",
    ) -> None:
        self._timeout, self._max_bytes, self._host_delay = timeout, max_bytes, host_delay
        about = f"{purpose}; +{contact}" if contact else purpose
        self._agent = f"{AGENT}/{version('newsgraph')} ({about})"
        # A pool of connections for each level of trust, so that no link borrows a more trusted connection.
        self._sessions: dict[Reach, aiohttp.ClientSession] = {}
        self._gate = Gate(32)
        self._sockets = asyncio.Semaphore(400)
        self.hosts: dict[str, Host] = defaultdict(Host)
        self.go = asyncio.Event()
        """Clear it to hold back new requests while those already fetched are dealt with."""
        self.go.set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for session in self._sessions.values():
            await session.close()

    def forget_idle_hosts(self) -> None:
        for name in [name for name, host in self.hosts.items() if host.is_forgettable()]:
            del self.hosts[name]

    async def get(
        self, url: str, trust: Trust, *, robots: bool, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Follow redirects to a 2xx or 304 answer, or raise :class:`FetchError`.

        With ``robots``, each address on the way must be allowed by its server's robots.txt.
        """
        if STAND_IN.search(f"{url} {trust.typed}"):
            raise FetchError(
                "the feed's password or token is in the store's -secrets file, which is missing or "
                "unreadable: restore it, or add the feed again"
            )
        typed = url == trust.typed
        url = addresses.without_login(url)
        cookies: dict[str, dict[str, str]] = defaultdict(dict)  # some sites redirect until theirs come back
        permanent = True
        for hop in range(MAX_REDIRECTS + 1):
            if robots:
                await self._obey_robots(url, trust)
            sent, jar = dict(headers or {}), cookies[addresses.server(url)]
            if jar:
                sent["Cookie"] = "; ".join(f"{name}={value}" for name, value in jar.items())
            if login := addresses.login(trust.typed, url):
                sent["Authorization"] = basic_auth_header(*login, encoding="utf-8").decode()
            private_home = trust.home if trust.home and not addresses.is_public(trust.home) else None
            request = partial(self._request, url, ANYWHERE if typed else Reach(private_home), sent)
            try:
                reply, body = await request()
            except FetchError as error:
                if not error.not_before or error.not_before > time.time() + SHORT_PAUSE:
                    raise
                reply, body = await request()
            if typed:
                typed, trust = False, trust._replace(home=reply.peer)
            if reply.status not in (301, 302, 303, 307, 308):
                return Response(url, reply.status, reply.headers, body, permanent and hop > 0, trust)
            target = addresses.resolve(reply.headers.get("Location"), url)
            if target is None or STAND_IN.search(target):
                raise FetchError("redirected to something that is not an http or https address", lasting=True)
            jar.update({name: morsel.coded_value for name, morsel in reply.cookies.items()})
            url, permanent = target, permanent and reply.status in (301, 308)
        raise FetchError(f"more than {MAX_REDIRECTS} redirects", status=310, lasting=True)

    async def _request(self, url: str, reach: Reach, headers: dict[str, str]) -> tuple[_Reply, bytes]:
        host = self.hosts[addresses.server(url)]
        async with AsyncExitStack() as stack:
            async with host.turn:
                await self._wait_for(host)
                await stack.enter_async_context(host.gate.passage(self.go))
                await stack.enter_async_context(self._gate.passage(self.go))
                await stack.enter_async_context(self._sockets)
                await self._wait_for(host)  # a 429 may have come meanwhile
                host.last_start = time.monotonic()
            try:
                async with asyncio.timeout(self._timeout):
                    way = await route(url, reach)
                    reply = await stack.enter_async_context(
                        self._session(way.reach).get(
                            url, headers=headers, allow_redirects=False, proxy=way.proxy
                        )
                    )
                    assert isinstance(reply, _Reply)
                    if way.proxy:
                        reply.peer = way.behind  # the proxy's own address must earn no trust
                    _check_status(reply, host)
                    return reply, await self._read(reply) if reply.status < 300 else b""
            except TimeoutError:
                raise FetchError(f"no full answer in {self._timeout:g} s") from None
            except aiohttp.ClientProxyConnectionError as error:
                raise FetchError(f"cannot connect to the proxy: {error.os_error}") from None
            except aiohttp.ClientHttpProxyError as error:
                raise FetchError(f"the proxy answered HTTP {error.status}") from None
            except (aiohttp.ClientConnectorError, PermissionError) as error:
                cause = getattr(error, "os_error", error)
                raise FetchError(f"cannot connect: {cause}", lasting=PRIVATE in str(cause)) from None
            except (aiohttp.ClientError, OSError, ValueError) as error:
                raise FetchError(f"bad answer: {type(error).__name__}: {error}") from None

    async def _wait_for(self, host: Host) -> None:
        delay = max(self._host_delay, host.crawl_delay) if self._host_delay else 0
        while True:
            if (pause := host.paused_until - time.time()) > SHORT_PAUSE:
                raise FetchError("the server asked for a pause", not_before=host.paused_until)
            if (wait := max(pause, host.last_start + delay - time.monotonic())) <= 0:
                return
            await asyncio.sleep(wait)

    async def _read(self, reply: _Reply) -> bytes:
        kind = reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if kind.startswith(("audio/", "video/", "image/", "application/pdf")):
            raise FetchError(f"not a page or feed but {kind}", status=reply.status, lasting=True)
        body = bytearray()
        async for chunk in reply.content.iter_any():  # already decompressed, a little at a time
            body += chunk
            if len(body) > self._max_bytes:
                raise FetchError(f"larger than {self._max_bytes:,} bytes", status=reply.status, lasting=True)
        return bytes(body)

    def _session(self, reach: Reach) -> aiohttp.ClientSession:
        if reach not in self._sessions:
            self._sessions[reach] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0, socket_factory=reach.open_socket, keepalive_timeout=3, ttl_dns_cache=300
                ),
                headers={"User-Agent": self._agent},
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                response_class=_Reply,
                max_field_size=65536,  # Content-Security-Policy headers outgrow the default
                max_line_size=65536,
            )
        return self._sessions[reach]

    async def _obey_robots(self, url: str, trust: Trust) -> None:
        host = self.hosts[addresses.server(url)]
        async with host.robots_turn:
            if host.robots_expire <= time.monotonic():
                await self._read_robots(host, addresses.resolve("/robots.txt", url) or url, trust)
        if host.robots is None:
            raise FetchError(f"robots.txt cannot be read: {host.robots_problem}")
        if not host.robots.can_fetch(url, AGENT):
            raise FetchError("forbidden by robots.txt", lasting=True)

    async def _read_robots(self, host: Host, url: str, trust: Trust) -> None:
        """RFC 9309: a 4xx allows everything; a 5xx or silence forbids everything for now."""
        try:
            body = (await self.get(url, trust, robots=False)).body
        except FetchError as error:
            if error.not_before or (error.lasting and error.status is None):
                raise  # a pause, or a refusal that is about this link's trust, says nothing of the rules
            if not error.lasting:
                host.robots, host.robots_problem = None, str(error)
                host.robots_expire = time.monotonic() + 60
                return
            body = b""
        host.robots = read_robots(body)
        host.crawl_delay = min(host.robots.crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY)
        host.robots_expire = time.monotonic() + schedule.DAY


def _check_status(reply: _Reply, host: Host) -> None:
    if reply.status < 400:
        return
    message, now = (
        "the proxy answered HTTP 407" if reply.status == 407 else f"HTTP {reply.status}",
        time.time(),
    )
    asked = schedule.retry_after(reply.headers.get("Retry-After"), now)
    if reply.status == 429 or (reply.status == 503 and asked is not None):
        host.paused_until = max(host.paused_until, now + (60 if asked is None else asked))
        raise FetchError(message, status=reply.status, not_before=host.paused_until)
    raise FetchError(
        message, status=reply.status, lasting=reply.status < 500 and reply.status not in (407, 408)
    )
