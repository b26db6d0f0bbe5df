"""Parsers for settings entered as lists of numbers, on the command line or in the sidebar."""

import re
from itertools import groupby
from typing import Literal

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.typed_values import parse_date, parse_number


def parse_point(text: str, data: Dataset) -> tuple[float, ...]:
    """Parse `text` as feature values for `data`.

    A date feature accepts a date or a number of days since 1970-01-01, and a category accepts the
    name of a level in the position of its indicators.
    """
    parts, values = _split_list(text), []
    for category, group in groupby(data.features, lambda column: column.category):
        columns = list(group)
        level = parts[0].strip().casefold() if parts else ""
        if category and any(
            level == name.casefold() for column in columns for name in column.levels
        ):
            values += [float(level == column.levels[1].casefold()) for column in columns]
            parts = parts[1:]
            continue
        for column, part in zip(columns, parts, strict=False):
            is_date = column.kind == "date" and not part.strip().isdigit()
            values.append(parse_date(part) if is_date else parse_number(part))
        parts = parts[len(columns) :]
    return (*values, *map(parse_number, parts))


def parse_start(text: str) -> tuple[float, ...] | Literal["random"]:
    return "random" if text.strip().lower() == "random" else parse_numbers(text)


def parse_numbers(text: str) -> tuple[float, ...]:
    parts = _split_list(text)
    return tuple(map(parse_number, parts if len(parts) > 1 else parts[0].split() or parts))


def _split_list(text: str) -> list[str]:
    text = text.strip().strip("()[]")
    return text.split(";") if ";" in text else text.split(",") if "," in text else [text]


def parse_line_ranges(text: str) -> tuple[range, ...]:
    """Parse line numbers and inclusive ranges, such as "5,9-12"."""
    matches = [
        re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", part) for part in text.split(",")
    ]
    ranges = tuple(range(int(m[1]), int(m[2] or m[1]) + 1) for m in matches if m)
    if len(ranges) < len(matches) or not all(ranges):
        raise InputError(
            _("“{value}” is not a list of lines, such as 5,9-12.").format(value=text[:40])
        )
    return ranges
