"""Chains for the titles whose holder an article does not name. The corpus may know who that is."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from newsgraph.ingest.coreference import Chain, Mention
from newsgraph.model import Gender, Span
from newsgraph.model.roles import Descriptions
from newsgraph.names.lexicon import word_set
from newsgraph.names.nobility import RANKS
from newsgraph.names.offices import office_name

_THE_INSIDE = re.compile(r"[\w,] [\"“‘']?The $")
_PARTIES = word_set("organisations", "public_body_kind", "institution")  # "the Conservative government"


def office_chains(found: Descriptions, story: str, spans: Sequence[Span]) -> Iterator[Chain]:
    """A chain for each title that is nobody's role here, given the text with its boilerplate blanked."""
    if not found.titles:
        return
    held = {office_name(role.role).split()[-1] for role in found.roles if role.role and not role.former}
    mentions: defaultdict[tuple[str, int], list[Mention]] = defaultdict(list)
    for field, start, _, text, country in found.titles:
        head = text.partition(" of ")[0].partition(" for ")[0]
        after = bisect_left(spans, (start,))
        end = start + len(head)  # "King of Spain" leaves Spain a place
        is_tagged = any(
            span.start < end and start < span.end for span in spans[max(after - 1, 0) : after + 1]
        )
        is_work = _THE_INSIDE.search(story, max(start - 8, 0), start)  # "a prize for The Pilot"
        if (
            not is_work
            and head.lower() not in _PARTIES
            and office_name(head).split()[-1] not in held
            and story[start] != " "
            and not is_tagged
        ):
            mentions[office_name(text, country), RANKS.get(head, 0)].append((field, start, end))
    for (name, gender), own in mentions.items():
        yield Chain("PERSON", name, Gender(2 * gender), own)
