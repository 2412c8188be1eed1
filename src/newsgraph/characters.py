"""Respelling the characters beyond ASCII, of which a text in a Latin script has only a few."""

from __future__ import annotations

from collections.abc import Callable

_ASCII = bytes(range(128))
_FEW = 30


def respell(text: str, spelling: Callable[[str], str]) -> str:
    """Replace each such character by its spelling, which must hold no other that would be replaced."""
    if text.isascii():
        return text
    others = set(text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass"))
    changes = {other: new for other in others if (new := spelling(other)) != other}
    if len(changes) > _FEW:
        return text.translate(str.maketrans(changes))
    for other, new in changes.items():  # a search for each is far quicker than looking every character up
        text = text.replace(other, new)
    return text
