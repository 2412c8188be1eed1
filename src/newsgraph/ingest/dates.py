"""Dates in any usual spelling. Day and month are never guessed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.printed_dates import MONTHS, printed_date
from newsgraph.language.profiles import ENGLISH, everywhere, profile

DateOrder = Literal["day-first", "month-first"]

_NO_DATE = frozenset(
    {
        "",
        "-",
        "?",
        "n/a",
        "na",
        "nan",
        "nat",
        "none",
        "null",
        "undated",
        "unknown",
        "n.d.",
        "#n/a",
        "\\n",
        "0000-00-00",
        "0000-00-00 00:00:00",
    }
)
_NUMERIC = re.compile(r"(?:[^\W\d]+\.?,? +|\d\d?:\d\d(?::\d\d)?,? +)?(\d\d?) ?([./ -]) ?(\d\d?) ?\2 ?\d\d")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[./-](\d\d?))?")
# dateutil reads English alone, so other languages' dates are put into it.
_ENGLISH_MONTHS = [line[:3] for line in profile(ENGLISH).lines("months")]
_ENGLISH_DAYS = "|".join(day[:3] for day in profile(ENGLISH).words("weekdays"))
_MONTH_NAME = re.compile("|".join(_ENGLISH_MONTHS), re.IGNORECASE)
_SPELLED = re.compile(
    r"(?:\D{2,20}[ ,])?(\d\d?)(?:\.|º|er)?\s+(?:\w\w )?([^\W\d]+)\.?,?\s+(?:\w\w\w? )?(\d{4})((?:[ ,].*)?)"
)
_ZONE_HOURS = {
    "UT": 0, "WET": 0, "BST": 1, "CET": 1, "WAT": 1, "WEST": 1, "CEST": 2, "EET": 2, "SAST": 2, "CAT": 2,
    "EEST": 3, "EAT": 3, "MSK": 3, "PKT": 5, "IST": 5.5, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9,
    "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6,
    "MST": -7, "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10, "ACST": 9.5, "ACDT": 10.5, "MEZ": 1,
    "MESZ": 2, "MET": 1, "MEST": 2, "TRT": 3, "IDT": 3, "NPT": 5.75, "ICT": 7, "WIB": 7, "WITA": 8, "MYT": 8,
    "PHT": 8, "BRT": -3, "ART": -3, "ADT": -3, "NST": -3.5, "NDT": -2.5, "COT": -5, "PET": -5,
}  # fmt: skip
_ZONE_PLACES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_ZONE_PATH = re.compile(r"\[?\b([A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+)+)\]?$")
_WEEKDAY = re.compile(rf"^(?:{_ENGLISH_DAYS})[a-z]*\.?,? *|^[^\W\d]+\.?, *(?=\d\d?\.? +[^\W\d])", re.I)
_AFTER_OFFSET = re.compile(r"(?<=[+-]\d{4}) +[A-Z(].*|(?<=[+-]\d\d:\d\d) *[A-Z(].*")
_TIME_ON = re.compile(r"(?:T|,? +(?:at +|[-|] +)?)\d\d?:\d\d.*")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


class AmbiguousDate(NewsgraphError):
    """A date such as 01/02/2024, with no order given."""


def parse_date(value: object, order: DateOrder | None = None) -> str | None:
    """A date as the store holds it, ``2020-01-31T09:30:00Z``, or None for none. No zone means UTC.

    Takes ISO 8601, RFC 2822, month names, printed date lines, Unix seconds or milliseconds, and
    spreadsheet serial numbers. A year or month alone stands for its first day.

    Raises:
        NewsgraphError: It is no date, or it is like 01/02/2024 and ``order`` is not given.
    """
    if isinstance(value, dict) and len(value) == 1:  # as MongoDB exports it: {"$date": ...}
        (value,) = value.values()
    text = "" if value is None else str(value).strip().removesuffix(".0")
    if text.lower() in _NO_DATE:
        return None
    try:
        moment = _parse(value.isoformat() if isinstance(value, date) else text, order)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, ArithmeticError, OSError):
        if day := printed_date(text, strict=True):
            return f"{day}T00:00:00Z"
        raise NewsgraphError(f"the date {text[:60]!r} cannot be read; write it like 2024-01-31") from None
    return moment.isoformat()[:19] + "Z"


def timestamp(stored: str | None) -> float | None:
    """The Unix seconds of a date as :func:`parse_date` returns it."""
    return datetime.fromisoformat(stored).timestamp() if stored else None


def declared_date(text: str | None) -> str | None:
    """The date that a feed or page gives, or None if not even its day is plain.

    Nobody can mend such a date, so an unknown zone is taken for UTC, and an unreadable time is left off.
    """
    text = " ".join((text or "")[:200].split())
    for part in (text, re.sub(r"(?<=[\dMm]) (?![AaPp]\.?[Mm]\b)[^\d]+$", "", text), _TIME_ON.sub("", text)):
        with suppress(NewsgraphError):
            return parse_date(part)
    return None


def infer_order(values: Iterable[object], given: DateOrder | None = None) -> DateOrder | None:
    """The order that a column's dates show: some of them must fit only that one, and none only the other.

    ``given`` settles it where they show none or both.

    Raises:
        AmbiguousDate: They show the opposite of ``given``.
    """
    matches = (_NUMERIC.match(str(value).strip()) for value in values)
    shown = {order: match.string for match in matches if match and (order := _order_shown(match))}
    if len(shown) != 1:
        return given
    ((order, proof),) = shown.items()
    if given not in (None, order):
        raise AmbiguousDate(f"--date-order says {given}, but the file's date {proof[:40]!r} is {order}")
    return order


def _order_shown(match: re.Match[str]) -> DateOrder | None:
    first, second = int(match[1]), int(match[3])
    return "day-first" if second <= 12 < first else "month-first" if first <= 12 < second else None


def _parse(text: str, order: DateOrder | None) -> datetime:
    if len(text) > 120:
        raise ValueError(text)
    if partial := _YEAR_FIRST.fullmatch(text):
        return datetime(int(partial[1]), int(partial[2] or 1), 1, tzinfo=UTC)
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))
    if re.fullmatch(r"(19|20)\d{12}|20\d{10}", text):
        text = f"{text[:8]}T{text[8:]}"
    elif re.fullmatch(r"\d{9,19}(\.\d+)?", text):
        seconds = float(text)
        while seconds > 1e10:  # milliseconds, microseconds or nanoseconds
            seconds /= 1000
        return datetime.fromtimestamp(seconds, UTC)
    if place := _ZONE_PATH.search(text):
        from dateutil import tz

        moment = _parse(text[: place.start()].strip(), order)
        if not (zone := moment.tzinfo or tz.gettz(place[1])):
            raise ValueError(text)
        return moment.replace(tzinfo=zone)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _spelled(text, order)


def _in_english(text: str) -> str:
    """Turn "lunes, 3 de marzo de 2025 a las 9h30" into "3 mar 2025 9:30"."""
    if not (found := _SPELLED.fullmatch(text)) or found[2].lower() not in MONTHS:
        return text
    day, month, year, rest = found.groups()
    fillers = {word for line in everywhere("date_words") for word in line.split()}
    rest = re.sub(r"(?<=\d) ?h ?(?=\d\d)", ":", rest)
    time = " ".join(word for word in rest.split() if word.lower() not in fillers)
    return f"{day} {_ENGLISH_MONTHS[MONTHS[month.lower()] - 1]} {year} {time}"


def _spelled(text: str, order: DateOrder | None) -> datetime:
    from dateutil import parser, tz

    def zone(name: str | None, offset: int | None) -> object:
        if name is None or offset is not None:
            return offset
        if name in _ZONE_PLACES:
            return tz.gettz(f"America/{_ZONE_PLACES[name]}")
        if name not in _ZONE_HOURS:
            raise ValueError(name)
        return int(_ZONE_HOURS[name] * 3600)

    text = _in_english(text)
    # The weekday and a zone's name after its offset add nothing, and are spelled in many ways.
    text = _AFTER_OFFSET.sub("", _WEEKDAY.sub("", text))
    day_first = False
    if numeric := _NUMERIC.match(text):
        order = _order_shown(numeric) or order
        if order is None and int(numeric[1]) != int(numeric[3]):
            raise AmbiguousDate(
                f"the date {text!r} could have the day or the month first; "
                "say which with --date-order day-first or month-first"
            )
        day_first = order == "day-first"
    elif not (re.match(r"\d{4}[./-]\d", text) or _MONTH_NAME.search(text)):
        raise ValueError(text)
    # dateutil reads "GMT+2" as POSIX does, two hours behind; in a date it means two hours ahead.
    text = re.sub(r"\b(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    one, other = (
        parser.parse(text, default=datetime(year, year % 10, 1), dayfirst=day_first, tzinfos=zone)  # noqa: DTZ001
        for year in (2001, 2002)
    )
    if one != other or (not numeric and re.match(r"\d{4}\D(1[3-9]|[23]\d)\D", text)):
        raise ValueError(text)  # the year or month is missing, or the day stands where the month should
    if not re.search(r"\d{4}", text) and one.year > datetime.now(UTC).year + 1:
        raise ValueError(text)  # 31/01/68 is not in 2068, nor 24/01/31 in 2031
    return datetime.combine(one.date(), one.timetz())
