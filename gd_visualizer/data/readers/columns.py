"""Type inference and parsing for the cells of one column."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise
from math import nan

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers import keywords
from gd_visualizer.data.readers.affixed_numbers import parse_affixed_numbers
from gd_visualizer.data.readers.cells import classify_cell
from gd_visualizer.data.readers.dates import (
    DATE_ORDERS,
    SHORT_MONTH_YEAR_PATTERN,
    compute_days_since_epoch,
    join_centuries,
    read_date,
)
from gd_visualizer.data.readers.formats import (
    FormatDefaults,
    resolve_date_order,
    resolve_decimal_separator,
)
from gd_visualizer.data.readers.numbers import (
    format_cell_number,
    read_duration,
    read_number,
    strip_flag,
)
from gd_visualizer.data.readers.table import AmbiguousColumnError, ParsedColumn
from gd_visualizer.data.readers.units import UnitTally

type Values = NDArray[np.float64]

_SAMPLE_SIZE = 40  # number of distinct cells used to infer the kind of a column
_MAX_CELLS_PARSED_SINGLY = 100
_SECTION_PATTERN = re.compile(r"\d\d?[A-H]")  # a label such as 1A, not a number with a unit
_ISO_DATES_PATTERN = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?\n)++", re.ASCII)
# A header's last word says what it holds: "order date" is a date, but "date sales" is not.
_DAY_HEADER_PATTERN = re.compile(
    r"(?:(?i:(?<![a-z])(?<!to[ _-])date(?:[ _]?time)?)|(?<=[a-z])Date"
    r"|날짜|일자|일시)\W*(?:\(.*\))?$|^(?i:date[ _]of)"
)
_MONTH_HEADER_PATTERN = re.compile(
    r"(?:년월|연월|시점|(?<!per.)(?<![a-z])(?:(?:year.?)?month|period))\W*(?:\(.*\))?$", re.I
)


@dataclass(frozen=True)
class ColumnChunk:
    """Consecutive rows of a column. The cells are one string, for compactness and fast search."""

    line_numbers: NDArray[np.int32]
    text: str = ""  # one cell per line; empty if no cell has text
    numbers: Values | None = None  # already parsed cells; NaN for the others

    def get_cells(self) -> list[str]:
        return self.text.split("\n") if self.text else [""] * len(self.line_numbers)

    def find_line_number(self, cell: str) -> int:
        return int(self.line_numbers[self.get_cells().index(cell)])


def read_column(
    name: str,
    chunks: Sequence[ColumnChunk],
    defaults: FormatDefaults,
    on_chunk: Callable[[], None] = lambda: None,
) -> ParsedColumn:
    """Infer the kind of column `name` and parse `chunks`, calling `on_chunk` before each chunk.

    Errors are returned in `ParsedColumn.error`, not raised.
    """

    def iterate_chunks() -> Iterator[ColumnChunk]:
        for chunk in chunks:
            on_chunk()
            yield chunk

    chunks = _merge_numeric_chunks(chunks)
    texts = [chunk.text for chunk in chunks]
    sample = list(islice(_iterate_distinct_cells(iterate_chunks()), _SAMPLE_SIZE))
    parsed_count = sum(
        np.isfinite(chunk.numbers).sum() for chunk in chunks if chunk.numbers is not None
    )
    number_count = sum(map(_is_number, sample))
    date_count = sum(
        any(read_date(cell, order) is not None for order in DATE_ORDERS) for cell in sample
    )
    if len({cell[-1] for cell in sample}) > 1 and all(map(_SECTION_PATTERN.fullmatch, sample)):
        return _read_labels(name, list(iterate_chunks()), sample)
    has_binary_labels = (
        number_count < len(sample)
        and not parsed_count
        and keywords.encode_known_binary_labels(sample)
    )
    if date_count > number_count and 2 * date_count >= len(sample) and date_count >= parsed_count:
        try:
            return _read_dates(
                name, iterate_chunks(), resolve_date_order(name, texts, defaults), sample
            )
        except AmbiguousColumnError as ambiguity:
            return replace(_read_dates(name, iterate_chunks(), "dmy", sample), error=ambiguity)
    if (
        number_count + parsed_count > 0
        and 2 * number_count + parsed_count >= len(sample)
        and not has_binary_labels
    ):
        try:
            column = _read_numbers(
                name, iterate_chunks(), resolve_decimal_separator(name, texts, defaults)
            )
        except AmbiguousColumnError as ambiguity:
            column = replace(
                _read_numbers(name, iterate_chunks(), "."), kind="number", error=ambiguity
            )
        padded_count = sum(bool(re.fullmatch(r"0\d{2,}", cell)) for cell in sample)
        return replace(column, is_zero_padded=4 * padded_count > len(sample))
    return _read_labels(name, list(iterate_chunks()), sample)


def _is_number(cell: str) -> bool:
    return classify_cell(cell).startswith("number")


def _read_labels(name: str, chunks: Sequence[ColumnChunk], sample: list[str]) -> ParsedColumn:
    """Return a column of text: binary, a category with its levels, or else only an error."""
    if not sample:
        return ParsedColumn(
            None,
            np.empty(0),
            error=InputError(_("Column “{column}” has no values.").format(column=name)),
        )
    example = next((cell for cell in sample if not _is_number(cell)), sample[0])
    message = _("Column “{column}” holds text such as “{value}”, not numbers.")
    error = InputError(message.format(column=name, value=example[:40]))
    if len(sample) == _SAMPLE_SIZE:
        return ParsedColumn(None, np.empty(0), error=error)
    sample = sample + _find_missing_like_levels(chunks[0].get_cells(), sample)
    binary_codes = keywords.encode_binary_labels(sample)
    spellings = {cell.casefold(): cell for cell in reversed(sample)}
    keys = sorted(spellings)
    codes = binary_codes or {cell: keys.index(cell.casefold()) for cell in sample}
    values = np.concatenate(
        [
            np.array([codes.get(cell.strip(), nan) for cell in chunk.get_cells()], float)
            for chunk in chunks
        ]
    )
    if binary_codes:
        return ParsedColumn("binary", values, keywords.get_binary_levels(codes))
    return ParsedColumn(None, values, tuple(spellings[key] for key in keys), error)


def _find_missing_like_levels(cells: list[str], labels: list[str]) -> list[str]:
    """Return levels that look missing: a frequent "None" beside "Mild", or "NA" beside "EU"."""
    if keywords.encode_known_binary_labels(labels):
        return []
    counts = Counter(map(str.strip, cells))
    words = {"None", "none", "없음"} | (
        {"NA"} if all(re.fullmatch("[A-Z]{2}", label) for label in labels) else set()
    )
    return sorted(word for word in words if 7 * counts[word] > len(cells))


def _merge_numeric_chunks(chunks: Sequence[ColumnChunk]) -> list[ColumnChunk]:
    """Concatenate consecutive chunks without text, which in a wide table have few rows each."""
    merged = []
    for is_numeric, group in groupby(
        chunks, lambda chunk: chunk.numbers is not None and not chunk.text
    ):
        run = list(group)
        if is_numeric:
            numbers = np.concatenate([chunk.numbers for chunk in run if chunk.numbers is not None])
            run = [
                ColumnChunk(np.concatenate([chunk.line_numbers for chunk in run]), numbers=numbers)
            ]
        merged += run
    return merged


def _iterate_distinct_cells(chunks: Iterator[ColumnChunk]) -> Iterator[str]:
    seen = set()
    for chunk in chunks:
        for cell in map(str.strip, dict.fromkeys(chunk.text.split("\n"))):
            if cell not in seen and not keywords.is_missing(cell):
                seen.add(cell)
                yield cell


def _read_numbers(name: str, chunks: Iterator[ColumnChunk], decimal_separator: str) -> ParsedColumn:
    other_separator = "," if decimal_separator == "." else "."
    parts, error, tally = [], None, UnitTally()
    text_lines = []
    for chunk in chunks:
        values = _parse_plain_floats(chunk, decimal_separator, other_separator)
        _record_unit_values(tally, "", values, chunk, [])
        cells = chunk.get_cells() if chunk.text else []
        if (
            cells
            and np.count_nonzero(np.isnan(values)) > _MAX_CELLS_PARSED_SINGLY
            and (affixed := parse_affixed_numbers(cells, decimal_separator))
        ):
            new_values = np.where(np.isnan(values), affixed[0], nan)
            _record_unit_values(tally, affixed[1], new_values, chunk, cells)
            values = np.fmax(values, new_values)
        for index in np.flatnonzero(np.isnan(values)).tolist() if cells else ():
            cell, line_number = cells[index], int(chunk.line_numbers[index])
            if number := _read_cell(cell, decimal_separator):
                values[index], unit = number
                if number[0]:
                    tally.add_values(unit, cell, line_number, 1, number[0], number[0])
            elif not keywords.is_missing(cell.strip()):
                text_lines.append(line_number)
                if error is None and read_number(cell, other_separator):
                    message = _(
                        "Column “{column}” mixes decimal points and decimal commas, "
                        "as in “{value}” on line {line}."
                    )
                    error = InputError(
                        message.format(column=name, value=cell.strip(), line=line_number)
                    )
        parts.append(values)
    values = np.concatenate(parts)
    if conflict := tally.find_conflict(name):
        return ParsedColumn("number" if tally.has_majority_unit else None, values, error=conflict)
    if (
        error is None
        and set(tally.units) == {""}
        and (days := _convert_numeric_dates(name, values)) is not None
    ):
        return ParsedColumn("date", days)
    return ParsedColumn("number", values, error=error, text_lines=tuple(text_lines))


def _record_unit_values(
    tally: UnitTally, unit: str, values: Values, chunk: ColumnChunk, cells: list[str]
) -> None:
    """Add the finite, nonzero `values`. The example comes from `cells`, if there are any."""
    if not (is_counted := np.isfinite(values) & (values != 0)).any():
        return
    index = int(is_counted.argmax())
    counted = values[is_counted] if chunk.text else values
    tally.add_values(
        unit,
        cells[index] if cells else format_cell_number(float(values[index])),
        int(chunk.line_numbers[index]),
        int(np.count_nonzero(is_counted)),
        float(np.fmin.reduce(counted)),
        float(np.fmax.reduce(counted)),
    )


def _read_cell(cell: str, decimal_separator: str) -> tuple[float, str] | None:
    """Return (value, unit) for a number with an optional flag, or for a duration."""
    if ":" in cell and (duration := read_duration(cell)) is not None:
        return duration, ":" * cell.count(":")  # 1:30 beside 1:30:00 may be minutes or hours
    return read_number(
        cell if cell[-1:].isdigit() and cell[0] not in "*†" else strip_flag(cell), decimal_separator
    )


def _parse_plain_floats(chunk: ColumnChunk, decimal_separator: str, other_separator: str) -> Values:
    """Parse the cells that `float` handles correctly, and return NaN for the others.

    This is many times faster than `read_number`.
    """
    if not chunk.text:
        return np.full(len(chunk.line_numbers), nan) if chunk.numbers is None else chunk.numbers
    # `float` would accept 2024_01 as a number.
    cells = (
        chunk.text.replace(other_separator, "?")
        .replace("_", "?")
        .replace(decimal_separator, ".")
        .split("\n")
    )
    values: list[float] = []
    remaining, failure_count = iter(cells), 0
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            failure_count += 1
            # Stop early if more than about 90% of the cells fail, since exceptions are slow.
            values += [nan] * (
                len(cells) - len(values) if failure_count > 20 + len(values) * 0.9 else 1
            )
    array = np.array(values)
    return array if chunk.numbers is None else np.fmax(array, chunk.numbers)


def _convert_numeric_dates(name: str, values: Values) -> Values | None:
    """Return `values` as days since 1970-01-01, or None if they do not encode dates.

    Accepts 20240131 and, if `name` is a date header, 202401, 2024.01 and serial dates like 45322.
    """
    minimum, maximum = np.fmin.reduce(values), np.fmax.reduce(values)
    has_date_header = _DAY_HEADER_PATTERN.search(name) or _MONTH_HEADER_PATTERN.search(name)
    if _DAY_HEADER_PATTERN.search(name) and minimum >= 30_000 and maximum < 60_000:
        return values - 25_569  # The spreadsheet epoch is 1899-12-30.
    if minimum > 1800_00_00 and maximum < 2100_00_00 and (has_date_header or len(values) > 2):
        date_codes = values
    elif has_date_header and minimum > 1800_00 and maximum < 2100_00:
        date_codes = values * 100 + 1
    elif has_date_header and minimum > 1800 and maximum < 2100:
        date_codes = np.round(values * 10_000 + 1, 4)
    else:
        return None
    unique_codes, inverse_indices = np.unique(date_codes, return_inverse=True)
    days = np.full(len(unique_codes), nan)
    for index, code in enumerate(unique_codes[np.isfinite(unique_codes)]):
        day = compute_days_since_epoch(int(code // 10_000), int(code // 100 % 100), int(code % 100))
        if day is None or code % 1:
            return None
        days[index] = day
    return np.asarray(days[inverse_indices])


def _read_dates(
    name: str, chunks: Iterator[ColumnChunk], order: str, sample: list[str]
) -> ParsedColumn:
    parts, error = [], None
    for chunk in chunks:
        cells = chunk.get_cells()
        if _ISO_DATES_PATTERN.fullmatch(chunk.text + "\n"):
            with suppress(ValueError):
                parts.append(np.array(cells, "datetime64[s]").astype(np.float64) / 86400)
                continue
        days = {cell: read_date(cell, order) for cell in dict.fromkeys(cells)}
        for cell in (cell for cell, day in days.items() if day is None):
            if error is None and any(
                read_date(cell, other_order) is not None for other_order in DATE_ORDERS
            ):
                message = _(
                    "Column “{column}” mixes orders of day, month and year, "
                    "as in “{value}” on line {line}."
                ).format(column=name, value=cell.strip(), line=chunk.find_line_number(cell))
                error = InputError(message)
        parts.append(np.array([days[cell] for cell in cells], dtype=np.float64))
    values = np.concatenate(parts)
    if not any(re.search(r"\d{4}", cell) for cell in sample):
        values = join_centuries(values)
    return ParsedColumn("date", values, error=error or _check_month_year(name, sample))


def _check_month_year(name: str, sample: list[str]) -> InputError | None:
    """Return an error if cells like Jan-24 count the days of a month rather than years."""
    matches = [
        match for cell in sample if (match := re.fullmatch(SHORT_MONTH_YEAR_PATTERN, cell.lower()))
    ]
    day_step_count = sum(a["m"] == b["m"] for a, b in pairwise(matches))
    if 2 * day_step_count < len(matches) or not matches or max(int(m["y"]) for m in matches) > 31:
        return None
    message = _(
        "In column “{column}”, “{value}” may be a day or a year; write the year in four digits."
    )
    return InputError(message.format(column=name, value=sample[0]))
