"""Date lines as newspapers and library databases print them, in the main European languages."""

from __future__ import annotations

import re
from datetime import date

from newsgraph.language.profiles import everywhere, profiles

MONTHS = {
    name: number
    for language in profiles().values()
    for number, line in enumerate(language.lines("months"), 1)
    for name in line.split()
}
"""The number of each month's names, in every language."""
_WEEKDAY = rf"(?:{'|'.join(' '.join(everywhere('weekdays')).split())})\b"
_MONTH = r"(?P<month>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.?º|\.)?"
_ORDERS = (rf"{_MONTH} {_DAY}", rf"{_DAY}(?: de |[ -]){_MONTH}", rf"(?P<day>){_MONTH}")
_EDITION = rf"{_WEEKDAY}|\D{{0,40}}(?:{'|'.join(everywhere('edition'))})"
_LINES = [
    re.compile(
        rf"(?:{_WEEKDAY},? (?:den )?)?{order}(?:, ?| de |[ -])(?P<year>(?:1[6-9]|20)\d\d)"
        rf"(?:\.?\Z|[,;]? ?(?:{_EDITION})|(?P<more>,? \d+:\d\d|[:;]|, ))"
    )
    for order in _ORDERS
]


def printed_date(line: str, *, strict: bool = False) -> str | None:
    """The day of a line such as "March 4, 2024 Monday, Final Edition" or "lundi 4 mars 2024", in ISO 8601.

    A time, page or remark after the year is left off, or if ``strict`` makes it no date line.
    """
    line = " ".join(line[:100].lower().split())
    for pattern in _LINES:
        if (found := pattern.match(line)) and found["month"] in MONTHS and not (strict and found["more"]):
            try:
                return date(int(found["year"]), MONTHS[found["month"]], int(found["day"] or 1)).isoformat()
            except ValueError:
                return None
    return None
