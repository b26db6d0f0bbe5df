"""Parsing of a single date to days since 1970-01-01."""

import re
import unicodedata
from datetime import date
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

DATE_ORDERS = ("dmy", "mdy", "ymd")
_EPOCH_ORDINAL = date(1970, 1, 1).toordinal()
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)

_TIME_PATTERN = re.compile(
    r"(?:t|,?\s+)(?:(오전|오후)\s*)?(\d\d?)[:시]\s?(?:(\d\d?)분?)?(?::(\d\d(?:\.\d+)?))?\s*(am|pm)?"
    r"\s*(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY_PATTERN = re.compile(
    r"\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,)]?|\([월화수목금토일]\)|[월화수목금토일]요일"
)
_YEAR, _DAY, _MONTH_NAME = (
    r"(?P<y>\d{4}|\d\d)",
    r"(?P<d>\d\d?)(?:st|nd|rd|th)?",
    r"(?P<m>[a-z]{3,9})",
)
SHORT_MONTH_YEAR_PATTERN = rf"{_MONTH_NAME}(?:[-/ ]| ?['’])(?P<y>\d\d)"  # Excel's Jan-24
_LAST_TWO_DIGIT_YEAR = 2049
_UNAMBIGUOUS_DATE_PATTERNS = [
    r"(?P<y>\d{4})([-/.]) ?(?P<m>\d\d?)\2 ?(?P<d>\d\d?)\.?",
    r"(?P<y>\d{4}|\d\d)년 ?(?P<m>\d\d?)월(?: ?(?P<d>\d\d?)일)?",
    r"(?P<y>[12]\d{3})(?:[-/m]|\. )(?P<m>\d\d?)\.?",
    r"(?P<m>\d\d?)[-/](?P<y>[12]\d{3})",
    r"(?P<y>\d{4})[- ]?q(?P<q>[1-4])",
    r"q(?P<q>[1-4])[- ]?(?P<y>\d{4})",
    rf"{_DAY}[-/. ]*{_MONTH_NAME}[-/., ]*{_YEAR}",
    rf"{_MONTH_NAME}[-/. ]+{_DAY}[-/, ]+{_YEAR}",
    rf"{_MONTH_NAME}[-/., ]+(?P<y>\d{{4}})",
    SHORT_MONTH_YEAR_PATTERN,
    rf"(?P<y>\d{{4}})[-/ ]{_MONTH_NAME}(?:[-/ ]{_DAY})?",
]
# The only format whose interpretation depends on the date order.
AMBIGUOUS_DATE_PATTERN = (
    r"(\d\d?)(?P<separator>[-/.]) ?(\d\d?)(?P=separator) ?(\d{4}|\d\d?)(?!\d)\.?"
)


def read_date(cell: str, order: str) -> float | None:
    """Return `cell` as days since 1970-01-01, or None if it is not a valid date.

    A time of day is the fractional part. `order` is one of DATE_ORDERS and applies only to
    ambiguous formats such as 01/02/2024.
    """
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    if len(text) > 60:
        return None
    time_match = _TIME_PATTERN.search(text)
    days = _parse_calendar_date(text[: time_match.start()] if time_match else text, order)
    if days is None or time_match is None:
        return days
    meridiem_ko, hour, minute, second, meridiem_en, zone_sign, zone_hour, zone_minute = (
        time_match.groups("")
    )
    hours, minutes, seconds = int(hour), int(minute or 0), float(second or 0)
    if hours > 24 or minutes > 59 or seconds >= 61:
        return None
    if meridiem := meridiem_ko or meridiem_en:
        hours = hours % 12 + 12 * (meridiem in ("pm", "오후"))
    if zone_sign:
        minutes -= int(zone_sign + "1") * (60 * int(zone_hour) + int(zone_minute or 0))
    return (days * 86400 + hours * 3600 + minutes * 60 + seconds) / 86400


@lru_cache(maxsize=4096)
def _parse_calendar_date(text: str, order: str) -> float | None:
    text = _WEEKDAY_PATTERN.sub("", text).strip()
    if match := re.fullmatch(AMBIGUOUS_DATE_PATTERN, text):
        parts = dict(zip(order, match.group(1, 3, 4), strict=True))
        if len(parts["y"]) == 1 or len(parts["d"]) > 2:
            return None
    elif match := next(
        filter(None, (re.fullmatch(pattern, text) for pattern in _UNAMBIGUOUS_DATE_PATTERNS)), None
    ):
        parts = match.groupdict("1")
    else:
        return None
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if 2000 + year <= _LAST_TWO_DIGIT_YEAR else 1900
    month = 3 * int(parts["q"]) - 2 if "q" in parts else _parse_month(parts["m"])
    return compute_days_since_epoch(year, month, int(parts.get("d", 1)))


def _parse_month(text: str) -> int:
    """Return the month number for digits or a month name prefix, or 0 for an unknown name."""
    if text.isdigit():
        return int(text)
    return next(
        (month for month, name in enumerate(_MONTH_NAMES.split(), 1) if name.startswith(text)), 0
    )


def compute_days_since_epoch(year: int, month: int, day: int) -> float | None:
    """Return the number of days since 1970-01-01, or None if the date is invalid."""
    try:
        return float(date(year, month, day).toordinal() - _EPOCH_ORDINAL)
    except ValueError:
        return None


def join_centuries(days: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return `days`, read from two-digit years, in the centuries that make their span shortest."""
    is_valid = np.isfinite(days)
    months = days[is_valid].astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
    distinct_months = np.unique(months).astype(np.int64)
    gaps = np.diff(distinct_months)
    if not len(gaps) or gaps.max() <= 1200 - gaps.sum():
        return days
    is_late = months.astype(np.int64) > distinct_months[gaps.argmax()]
    earlier_months = months - np.timedelta64(1200, "M")
    shifts = (months.astype("datetime64[D]") - earlier_months.astype("datetime64[D]")).astype(
        np.float64
    )
    joined = days.copy()
    joined[is_valid] -= shifts * is_late
    return joined


def format_iso_date(days: float) -> str:
    return date.fromordinal(_EPOCH_ORDINAL + int(days)).isoformat()
