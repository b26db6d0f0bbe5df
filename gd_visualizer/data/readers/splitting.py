"""Splitting of text into chunks and of chunks into cells, and separator detection."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.cells import (
    Record,
    classify_cell,
    find_most_common_width,
    is_blank,
    is_comment,
    is_value,
    select_data_rows,
)
from gd_visualizer.data.readers.layout import LAYOUT_SAMPLE_ROW_COUNT
from gd_visualizer.data.readers.limits import MAX_COLUMNS, check_shape

CHUNK_LENGTH = 100_000  # characters; parsed in a few milliseconds
MAX_LINE_LENGTH = 1_000_000

_SEPARATORS = ("\t", ";", ",", "|", " ")
_LINE_END_PATTERN = re.compile(r"\r\n?|\n")


def iterate_chunks(text: str, first_line: int) -> Iterator[tuple[int, str, float]]:
    """Yield (first line number, chunk, fraction of `text` consumed), starting at `first_line`.

    Each chunk consists of complete lines that end in LF.
    """
    line_number, start = 1, 0
    while start < len(text):
        end = _find_line_end(text, start + CHUNK_LENGTH)
        # An odd number of quotes may indicate a quoted cell that continues on the next line.
        has_open_quote = text.find('"', start, end) >= 0 and text.count('"', start, end) % 2
        if has_open_quote and (quote_index := text.find('"', end, end + CHUNK_LENGTH)) >= 0:
            for _attempt in range(50):
                end = _find_line_end(text, max(quote_index, end))
                if text.count('"', start, end) % 2 == 0:
                    break
        chunk = text[start:end].replace("\0", "").replace("\ufeff", "")
        if "\r" in chunk:
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
        if not chunk.endswith("\n"):
            chunk += "\n"
        next_line_number = line_number + chunk.count("\n")
        if next_line_number > first_line:
            skip_count = max(first_line - line_number, 0)
            yield line_number + skip_count, chunk.split("\n", skip_count)[-1], end / len(text)
        line_number, start = next_line_number, end


def _find_line_end(text: str, position: int) -> int:
    if match := _LINE_END_PATTERN.search(text, position, position + MAX_LINE_LENGTH):
        return match.end()
    if len(text) > position + MAX_LINE_LENGTH:
        message = _("A line has more than {limit:,} characters, which is the limit.")
        raise InputError(message.format(limit=MAX_LINE_LENGTH))
    return len(text)


def split_rows(chunk: str, line_number: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield (starting line number, cells) for each row. `chunk` starts at `line_number`."""
    lines = io.StringIO(chunk).readlines()
    if separator == " ":
        lines = [text.replace("\t", " ").strip() + "\n" for text in lines]
    if "#" in chunk:  # A quote in a comment must not open a quoted cell.
        lines = [text.replace('"', "") if text.startswith("# ") else text for text in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    has_quotes, line_offset = '"' in chunk, 0
    try:
        for cells in reader:
            if has_quotes and "\n" in "".join(cells):
                # Reparse in strict mode: an unclosed quote would consume the following rows.
                row_lines = lines[line_offset : reader.line_num]
                list(csv.reader(row_lines, delimiter=separator, skipinitialspace=True, strict=True))
                cells = [cell.replace("\n", " ") for cell in cells]
            yield line_number + line_offset, cells
            line_offset = reader.line_num
    except csv.Error:
        message = _("Line {line} has a quotation mark that is never closed, or an overlong cell.")
        raise InputError(message.format(line=line_number + line_offset)) from None


def read_head_records(
    chunk: str, line_number: int, separator: str, row_count: int = LAYOUT_SAMPLE_ROW_COUNT
) -> list[Record]:
    """Return the first `row_count` data rows of `chunk` and the comments among them."""
    records = []
    for row_line_number, cells in split_rows(chunk, line_number, separator):
        while len(cells) > MAX_COLUMNS and not any(cells[len(cells) // 2 :]):
            del cells[len(cells) // 2 :]  # A formatted sheet can export thousands of empty columns.
        check_shape(0, len(cells))
        if cells:
            records.append(Record(row_line_number, [cell.strip() for cell in cells]))
            row_count -= not cells[0].startswith("#") and any(cells)
        if not row_count:
            break
    if separator == " ":
        # Column names that contain spaces are delimited by tabs or multiple spaces.
        lines, width = chunk.split("\n"), find_most_common_width(select_data_rows(records))
        for row_line_number, cells in records:
            gap_split_cells = re.split(r"\s{2,}|\t", lines[row_line_number - line_number].strip())
            if len(cells) > width == len(gap_split_cells) and not any(
                map(is_value, gap_split_cells)
            ):
                cells[:] = gap_split_cells
    return records


def detect_separator(chunk: str, line_number: int) -> str:
    """Return the separator that keeps the most values intact and gives rows of equal length."""
    if declaration := re.match(r'"?sep=([^\w"\n])', chunk):
        return declaration[1]
    samples, first_error = {}, None
    prefix = "".join(islice(io.StringIO(chunk), 10 * LAYOUT_SAMPLE_ROW_COUNT))
    # A separator that does not occur in the text gives a single column.
    absent_separator = next((candidate for candidate in "\t;|" if candidate not in prefix), "\x1f")
    for separator in (
        *(candidate for candidate in _SEPARATORS if candidate in prefix),
        absent_separator,
    ):
        try:
            samples[separator] = read_head_records(chunk, line_number, separator)
        except InputError as error:
            first_error = first_error or error
    # A matching header takes precedence over numbers inside a text column. The space separator is
    # excluded because titles also contain spaces.
    with_header = [
        candidate
        for candidate in samples
        if candidate != " " and _has_matching_header(samples[candidate])
    ]
    multi_column = with_header or [
        candidate
        for candidate in samples
        if find_most_common_width(select_data_rows(samples[candidate])) > 1
    ]
    best_separator = max(
        multi_column, key=lambda candidate: _score_split(samples[candidate]), default=None
    )
    if best_separator is None and first_error:
        raise first_error
    if best_separator is None or absent_separator not in samples:
        return best_separator or absent_separator
    return (
        absent_separator
        if _is_one_column(samples[best_separator], samples[absent_separator])
        else best_separator
    )


def _is_one_column(split_records: Sequence[Record], unsplit_records: Sequence[Record]) -> bool:
    """Return whether `unsplit_records` is a better parse than `split_records`.

    Values like 1,5 and 5 Jan 2024 can be split, but the header or other rows then do not match.
    """
    split_fraction = _compute_value_fraction(split_records)
    unsplit_fraction = _compute_value_fraction(unsplit_records)
    if unsplit_fraction != split_fraction or not split_fraction:
        return unsplit_fraction > split_fraction
    rows = select_data_rows(split_records)
    if cells_above := _find_cells_above(split_records, rows[0]):
        return len(cells_above) == 1
    has_leading_zero = any(re.fullmatch(r"0\d+", cell) for row in rows for cell in row.cells[1:])
    return has_leading_zero or len({len(row.cells) for row in rows}) > 1


def _find_cells_above(records: Sequence[Record], first_row: Record) -> list[str]:
    rows = [row.cells for row in records if row.line_number < first_row.line_number]
    return next((row for row in reversed(rows) if not is_blank(row) and not is_comment(row)), [])


def _has_matching_header(records: Sequence[Record]) -> bool:
    rows = select_data_rows(records)
    if not rows or not _compute_value_fraction(rows):
        return False
    return len(_find_cells_above(records, rows[0])) == max(len(row.cells) for row in rows) > 1


def _score_split(records: Sequence[Record]) -> float:
    rows = select_data_rows(records)
    width = find_most_common_width(rows)
    regular_fraction = sum(len(row.cells) == width for row in rows) / max(len(rows), 1)
    return (_compute_value_fraction(records) + 0.1) * (1 + regular_fraction)


def _compute_value_fraction(records: Sequence[Record]) -> float:
    """Return the fraction of alphanumeric characters that belong to a number or a date."""
    value_length = total_length = 0
    for cell in (cell for row in records if not is_comment(row.cells) for cell in row.cells):
        length = sum(map(str.isalnum, cell))
        total_length += length
        if classify_cell(cell) == "date":
            value_length += length
        elif classify_cell(cell).startswith("number"):
            value_length += sum(map(str.isdigit, cell))
    return value_length / max(total_length, 1)
