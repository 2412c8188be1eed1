"""Pages that stand in front of an article: consent forms, paywalls and checks for robots."""

from __future__ import annotations

import re

from newsgraph.ingest.pages.blocks import Block

_STUB_CHARACTERS = 1200
"""A text longer than this is an article, even on a page that also asks for money."""

_PAYWALL = re.compile(
    r"(?:subscribe|subscription|register|sign in|log ?in|sign up|create an? (?:free )?account)"
    r"[^.!?]{0,40} to (?:continue|keep|read|unlock|view|access)"
    r"|to (?:continue|keep) reading[^.!?]{0,40}(?:subscri|register|sign (?:in|up)|log ?in|account)"
    r"|(?:article|story|content|post) is (?:only |exclusively )?(?:available|reserved|exclusive|for)"
    r"[^.!?]{0,30}(?:subscribers|members)"
    r"|(?:subscribers?|members)[ -]only (?:article|story|content)|already (?:a subscriber|subscribed)"
    r"|reached (?:your|the) [^.!?]{0,30}(?:limit|free articles)|unlock this (?:article|story)"
)
_CONSENT = re.compile(
    r"we (?:and our \w+ )?use cookies|(?:site|website) uses cookies|(?:accept|reject|allow) all|"
    r"we (?:value|care about|respect) your privacy|before you continue|your (?:consent|privacy choices)|"
    r"(?:cookie|privacy) (?:settings|preferences|policy)|manage (?:your )?(?:options|preferences|choices)|"
    r"(?:we and|with) our (?:\d+ )?partners|access information on (?:a|your) device|"
    r"personali[sz]ed? (?:ads|advertising|content)|(?:use of|accept) cookies"
)
_BOT_CHECK = re.compile(
    r"(?:enable|turn on) (?:javascript|js|cookies)|javascript is (?:disabled|required)|"
    r"verify(?:ing)? (?:that )?you are (?:a )?human|are you a robot|you(?:'re| are) not a robot|"
    r"checking your browser|unusual (?:traffic|activity) from your|disable (?:your|any) ad ?blocker|"
    r"not available in your (?:country|region)"
)
_QUOTED = re.compile(r"“[^“”]*”|\"[^\"]*\"")


def find_wall(title: str, text: str, blocks: list[Block], paid: bool) -> str | None:
    """Name the wall, if there is one. News about cookies differs in not addressing the reader."""
    if len(text) > 4 * _STUB_CHARACTERS:
        return None
    said = _QUOTED.sub("", f"{title}\n{text}").lower()
    paragraphs = said.split("\n\n")
    asking = sum(len(paragraph) for paragraph in paragraphs if _CONSENT.search(paragraph))
    if asking > len(said) / 2 and re.search(r"\b(?:you|your|we)\b", said):
        return "consent page"
    if len(text) > _STUB_CHARACTERS:
        return None
    if len(text) < _STUB_CHARACTERS / 2 and _BOT_CHECK.search(said):
        return "bot check"
    notices = (block.text.lower() for block in blocks if len(block.text) < 400)
    if paid or any(_PAYWALL.search(notice) for notice in notices):
        return "paywall"
    return None
