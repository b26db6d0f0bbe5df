"""Finds the row of column names above a table's data, and extracts the names."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise, takewhile

from gd_visualizer.data.readers import keywords
from gd_visualizer.data.readers.cells import (
    ColumnKinds,
    Record,
    classify_cell,
    count_kind_matches,
    count_nonempty_cells,
    is_comment,
    is_value,
)
from gd_visualizer.data.readers.numbers import read_number

_APPROXIMATE_VALUE_PATTERN = re.compile(
    r"(?:about|approx\.?|ca\.?|약|[<>≤≥~≈]) ?-?[\d.,]+", re.IGNORECASE
)
_UNIT_PATTERN = re.compile(
    r"[(\[].*[)\]]|[%$€£₩℃℉]|°.?|deg ?[cf]?|[kcmµn]?[mgsl]|[kmg]?wh?|k?pa|k?hz|\w{1,3}/\w{1,3}"
    r"|h|hrs?|hours|min|sec|days|yrs?|years|lbs?|in|ft|mph|mpg|usd|eur|krw|units?|pcs|count"
    r"|[천만]?[원명]|개|점|세|건",
    re.IGNORECASE,
)


def find_header_in_text_table(rows: Sequence[Record], width: int) -> tuple[Record | None, int]:
    """Return (header, first data line number) for a table without numbers or dates.

    The first row is the header unless it resembles the other rows.
    """
    first_row, *other_rows = [row for row in rows if len(row.cells) == width] or rows
    cell = first_row.cells[-1].casefold()
    other_cells = {row.cells[-1].casefold() for row in other_rows if classify_cell(row.cells[-1])}
    if cell in other_cells or (
        keywords.encode_known_binary_labels({cell, *other_cells}) and (other_rows or width == 1)
    ):
        return None, first_row.line_number
    return first_row, first_row.line_number + 1


def find_header_in_value_table(
    rows: Sequence[Record],
    kinds: ColumnKinds,
    width: int,
    separator: str | None,
    detect_header: bool,
) -> tuple[Record | None, int]:
    """Return (header, first data line number) for a table with numbers or dates."""
    counts = [count_kind_matches(row, kinds) for row in rows]
    if not detect_header:
        return None, next(
            (row.line_number for row, count in zip(rows, counts, strict=True) if count[0]), 0
        )
    start_index = next(
        (i for i, (matches, mismatches) in enumerate(counts) if matches and not mismatches),
        len(rows) - 1,
    )
    min_name_count = min(2, max(map(count_nonempty_cells, rows[start_index:])))
    header = _select_best_header(rows[:start_index], kinds, width, separator, min_name_count)
    if later_header := _find_header_below_metadata(
        rows[start_index:], header, kinds, min_name_count
    ):
        header = later_header
    elif _is_numeric_header(rows[start_index], rows[start_index + 1 :], kinds) and not (
        header
        and header.line_number == rows[start_index].line_number - 1
        and count_nonempty_cells(header) >= width
    ):
        header = rows[start_index]
    if header:
        header = _find_lowest_name_row(rows[rows.index(header) :], kinds)
        return header, header.line_number + 1
    # Include leading rows with invalid cells, so that they are reported as skipped.
    invalid_indices = takewhile(
        lambda i: counts[i][0] or not any(map(classify_cell, rows[i].cells)),
        range(start_index)[::-1],
    )
    return None, rows[min(invalid_indices, default=start_index)].line_number


def is_name_row(row: Record, kinds: ColumnKinds) -> bool:
    """Return whether `row` has distinct names, and no value, in the columns of values."""
    is_distinct = len(set(row.cells)) >= count_nonempty_cells(row)
    return is_distinct and count_kind_matches(row, kinds) == (0, len(kinds))


def is_numbering_row(row: Record) -> bool:
    """Return whether `row` numbers the columns, as in (1), (2), (3)."""
    cells = list(filter(None, row.cells))
    return len(cells) > 1 and cells == [f"({number + 1})" for number in range(len(cells))]


def is_repeated_year_row(row: Record, rows_below: Sequence[Record], kinds: ColumnKinds) -> bool:
    """Return whether `row` repeats a year across columns that do not hold years."""
    cells = [cell for i, cell in enumerate(row.cells) if i in kinds and is_value(cell)]
    if len(set(cells)) == len(cells) or not _is_year_row(row, kinds):
        return False
    return _is_numeric_header(row, rows_below, kinds)


def _find_header_below_metadata(
    rows: Sequence[Record], header: Record | None, kinds: ColumnKinds, min_name_count: int
) -> Record | None:
    """Return a header that follows data-like metadata, such as "Station,108", in `rows`.

    It is wider than the metadata and the earlier `header`, or follows a gap.
    """
    max_width = count_nonempty_cells(header) if header else 0
    is_complete = header is not None and max_width >= count_nonempty_cells(rows[-1]) > 2
    for index in range(1, len(rows) - 1):
        row, max_width = rows[index], max(max_width, count_nonempty_cells(rows[index - 1]))
        is_near_start = index < min(10, len(rows) - index) and not (is_complete and index > 1)
        follows_gap = row.line_number > rows[index - 1].line_number + 1 and is_near_start
        if not (max_width < count_nonempty_cells(row) or follows_gap):
            continue
        has_names = is_name_row(row, kinds) and count_nonempty_cells(row) >= min_name_count
        if (
            count_kind_matches(rows[index + 1], kinds)[0]
            and (header is None or header.cells != row.cells)
            and (has_names or _is_numeric_header(row, rows[index + 1 :], kinds))
        ):
            return row
    return None


def _find_lowest_name_row(rows: Sequence[Record], kinds: ColumnKinds) -> Record:
    """Return the header `rows[0]`, or the row below it if that names its merged cells."""
    for upper, lower in pairwise(rows):
        upper_names = [cell for i, cell in enumerate(upper.cells) if i in kinds]
        is_merged = "" in upper_names[1:] or len(set(upper_names)) < len(upper_names)
        matches, mismatches = count_kind_matches(lower, kinds)
        has_names = (
            not matches and mismatches >= max(2, len(kinds) - 1) and not is_unit_row(lower, kinds)
        )
        if not (is_merged and has_names and lower.line_number == upper.line_number + 1):
            return upper
    return rows[-1]


def _select_best_header(
    rows: Sequence[Record],
    kinds: ColumnKinds,
    width: int,
    separator: str | None,
    min_name_count: int,
) -> Record | None:
    """Return the row with the most distinct names, or None. Ties resolve to the last row."""

    def score_row(row: Record) -> float:
        names = extract_column_names(row, width, separator)
        if separator == " " and len(names) not in (width, width - 1):
            return 0
        if sum(map(bool, names)) < min_name_count and not (len(names) == 2 and names[1]):
            return 0
        if (
            all(map(is_value, names))
            and count_kind_matches(row, kinds)[0]
            and not _is_year_row(row, kinds)
            and not any(re.fullmatch(r"\d{4}\D+", name) for name in names)
        ):
            return 0  # data with a unit on one value, as in 175cm,60
        if names and names[0].startswith('{"'):
            return 0  # a survey tool's metadata
        distinct_names = {name for name in names[:width] if name and not keywords.is_missing(name)}
        value_count: float = 0 if _is_year_row(row, kinds) else count_kind_matches(row, kinds)[0]
        value_count += sum(
            bool(_APPROXIMATE_VALUE_PATTERN.fullmatch(name)) for name in distinct_names
        )
        value_count += 0.1 * sum(map(is_value, distinct_names))  # 175cm is less of a name than cm
        value_count += 0.01 * (max(map(len, names), default=0) > 15)  # prefer Q1 to its question
        return (len(distinct_names) - 0.8 * value_count) * (0.5 if is_unit_row(row, kinds) else 1)

    best_row = max(reversed(rows), key=score_row, default=None)
    return best_row if best_row and score_row(best_row) > 0 else None


def is_unit_row(row: Record, kinds: ColumnKinds) -> bool:
    cells = [cell for cell in row.cells if classify_cell(cell)]
    unit_count = sum(bool(_UNIT_PATTERN.fullmatch(cell)) for cell in cells)
    return (
        bool(kinds) and 2 * unit_count >= len(cells) > 0 and not count_kind_matches(row, kinds)[0]
    )


def _is_year_row(row: Record, kinds: ColumnKinds) -> bool:
    cells = [cell for i, cell in enumerate(row.cells) if i in kinds and is_value(cell)]
    if not cells or not all(re.fullmatch(r"(1[89]|20)\d\d", cell) for cell in cells):
        return False
    return all(abs(int(a) - int(b)) <= 10 for a, b in pairwise(cells))


def _is_numeric_header(row: Record, rows_below: Sequence[Record], kinds: ColumnKinds) -> bool:
    """Return whether a numeric `row` is a header: years, or the ",0,1" that pandas writes."""
    if row.cells == ["", *map(str, range(len(row.cells) - 1))]:
        return bool(rows_below) and rows_below[0].cells[0] == "0"
    if not rows_below or len(row.cells) < 2 or not _is_year_row(row, kinds):
        return False
    indices = [i for i, cell in enumerate(row.cells) if i in kinds and is_value(cell)]
    numbers_below = [
        read_number(r.cells[i], ".") for r in rows_below for i in indices if i < len(r.cells)
    ]
    values = [number[0] for number in numbers_below if number]
    is_unlike_data = not any(500 < value < 8000 for value in values)
    if len(indices) == 1:
        return len(kinds) == 1 and is_unlike_data
    if len({row.cells[i] for i in indices}) < len(indices):
        # Data can repeat a number such as 2000, so a repeated year needs further evidence.
        has_names = (
            not count_kind_matches(rows_below[0], kinds)[0] or count_kind_matches(row, kinds)[1] > 0
        )
        return has_names or "" in row.cells or (is_unlike_data and len(rows_below) > 4)
    year_count = sum(1800 <= value <= 2100 and value % 1 == 0 for value in values)
    return 2 * year_count < len(numbers_below)


def extract_column_names(header: Record, width: int, separator: str | None) -> list[str]:
    names = list(header.cells)
    if separator == " ":
        names = re.findall(r"[^\t]+(?:\t[(\[][^\t]*)?", "\t".join(names))
        has_label = bool(names) and (names[0] == "#" or names[0].endswith(":"))  # as in "Data: y x"
        names = names[1:] if has_label and len(names) != width else names
    if names and len(names) >= width:
        names[0] = re.sub(r"^#+ +(?!of )", "", names[0])
    return [re.sub(r"\s*[\t\n]\s*", " ", name) for name in names]


def has_all_column_names(row: Record, width: int, separator: str | None) -> bool:
    names = extract_column_names(row, width, separator)
    return len(names) == width > 1 and all(classify_cell(name) == "text" for name in names[1:])


def has_row_names(rows: Sequence[Record], separator: str | None) -> bool:
    """Return whether the first column contains row names, for which R writes no header cell."""
    labels = [row.cells[0] for row in rows]
    if separator == "," and any(re.fullmatch(r"\d{3}(\.\d+)?", row.cells[-1]) for row in rows):
        return False  # The last cell is more likely part of an unquoted 1,200.
    is_sequence = labels == [str(number + 1) for number in range(len(labels))]
    return all(is_value(row.cells[-1]) or not classify_cell(row.cells[-1]) for row in rows) and (
        is_sequence or (len(set(labels)) == len(labels) and not any(map(is_value, labels)))
    )


def qualify_names(names: list[str], upper_row: Record | None) -> tuple[list[str], list[str]]:
    """Return the full names, and the names in the lowest header row that has one.

    A merged cell stores its text in its first cell. So `upper_row` supplies an empty name, and
    distinguishes a repeated one.
    """
    if upper_row is None or len(upper_row.cells) != len(names) or is_comment(upper_row.cells):
        return names, names
    if count_nonempty_cells(upper_row) < 2:
        return names, names
    short_names = [name or upper for name, upper in zip(names, upper_row.cells, strict=True)]
    groups = list(accumulate(upper_row.cells, _fill_merged_cell))
    full_names = [
        f"{group} {name}" if names.count(name) > 1 and group not in ("", name) else name
        for name, group in zip(short_names, groups, strict=True)
    ]
    return full_names, short_names


def _fill_merged_cell(previous: str, cell: str) -> str:
    return cell or previous
