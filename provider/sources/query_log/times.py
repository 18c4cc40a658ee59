"""Times as logs and exports write them. One without an offset counts as UTC, which is near enough for ageing."""

import re
from datetime import UTC, datetime

from dateutil import parser

_ZONE_NAME = re.compile(r"\s+(?![AP]M$)[A-Z][A-Za-z/_]+$")
_NUMBER = re.compile(r"\d{9,}(?:\.\d*)?|\d\.\d+[eE]\+?\d+")
_YEAR_LAST = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")
_LATEST_SECONDS = 1e11  # larger numbers count milliseconds, microseconds or nanoseconds


class AmbiguousDateError(ValueError):
    pass


def parse_time(text: str, day_first: bool | None = None) -> float:
    """Epoch seconds. Raises ValueError for what is no time."""
    if _NUMBER.fullmatch(text):
        seconds = float(text)
        while _LATEST_SECONDS < seconds < 1e21:
            seconds /= 1000
        return seconds
    text = _ZONE_NAME.sub("", text)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled_otherwise(text, day_first)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _spelled_otherwise(text: str, day_first: bool | None) -> datetime:
    if not (numbers := _YEAR_LAST.match(text)):
        day_first = False
    elif day_first is None:
        first, second = int(numbers[1]), int(numbers[3])
        day_first = first > 12 or numbers[2] == "."
        if not day_first and second <= 12 and first != second:
            raise AmbiguousDateError(numbers[0])
    try:
        moment = parser.parse(text, dayfirst=day_first, default=datetime(1, 1, 1, tzinfo=UTC))
    except OverflowError:
        raise ValueError(text) from None
    if moment.year < 1970:
        raise ValueError(text)
    return moment
