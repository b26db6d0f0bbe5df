"""Parser for ods workbooks.

calamine expands the repeated cells of every sheet on opening, and reports neither percentages nor
hidden rows. Here a repetition stays a count until its sheet has passed the limits.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain, repeat
from xml.parsers import expat

from python_calamine import PasswordError

from gd_visualizer.data.readers.limits import check_sheet_shape, check_sheet_text_length
from gd_visualizer.data.readers.table_builder import Cell
from gd_visualizer.data.readers.workbook_sheet import Sheet, convert_to_percent, format_duration
from gd_visualizer.data.readers.workbook_xml import XmlArchive, parse_chunks, remove_prefix

CONTENT_PATH = "content.xml"

_MAX_SPACE_COUNT = 16  # a longer run of spaces is shortened, since only padding is that long
_DURATION_PATTERN = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
# Consecutive number cells as LibreOffice writes them.
_NUMBER_CELL = (
    rb'<table:table-cell (?:table:style-name="\w+" )?office:value-type="float" office:value="[^"]+"'
    rb' calcext:value-type="float"><text:p>[^<]*</text:p></table:table-cell>'
)
_NUMBER_CELLS_PATTERN = re.compile(rb"%b(?:%b)*+" % (_NUMBER_CELL, _NUMBER_CELL))
_VALUE_PATTERN = re.compile(rb'" office:value="([^"]+)" calcext:value-type="float"><')


@dataclass(slots=True)
class _Row:
    """Identical consecutive rows, from their first to their last nonempty cell."""

    lines: range
    first_column: int = 0
    end_column: int = 0
    cells: list[Cell] = field(default_factory=list)
    repeat_counts: list[int] = field(default_factory=list)  # one per cell


@dataclass
class _Table:
    is_visible: bool
    rows: list[_Row] = field(default_factory=list)
    hidden_ranges: list[range] = field(default_factory=list)


class OdsWorkbook:
    def __init__(self, archive: XmlArchive) -> None:
        manifest = archive.iterate_elements("META-INF/manifest.xml")
        if any(tag == "encryption-data" for tag, _attributes in manifest):
            raise PasswordError
        content_parser = _ContentParser()
        parse_chunks(
            content_parser.parser, map(_merge_numbers, archive.iterate_chunks(CONTENT_PATH))
        )
        self._tables = content_parser.tables
        if not content_parser.is_spreadsheet:
            raise ValueError(f"{CONTENT_PATH} is not a spreadsheet.")
        self.sheet_visibility = {name: table.is_visible for name, table in self._tables.items()}

    def read_sheet(self, name: str) -> Sheet:
        table = self._tables[name]
        line_count = table.rows[-1].lines.stop - 1 if table.rows else 0
        first_column = min((row.first_column for row in table.rows), default=0)
        end_column = max((row.end_column for row in table.rows), default=0)
        check_sheet_shape(name, line_count, end_column - first_column)
        text_length = sum(
            len(cell) * count * len(row.lines)
            for row in table.rows
            for cell, count in zip(row.cells, row.repeat_counts, strict=True)
            if isinstance(cell, str)
        )
        check_sheet_text_length(name, text_length)
        hidden_lines = {
            line
            for lines in table.hidden_ranges
            for line in range(lines.start, min(lines.stop, line_count + 1))
        }
        rows = _expand_rows(table.rows, first_column, end_column)
        return Sheet(rows, line_count, end_column - first_column, hidden_lines)


def _expand_rows(
    rows: list[_Row], first_column: int, end_column: int
) -> Iterator[tuple[int, list[Cell]]]:
    for row in rows:
        cells = row.cells
        if len(cells) < end_column - first_column:
            cells = [
                *repeat("", row.first_column - first_column),
                *chain.from_iterable(map(repeat, cells, row.repeat_counts, strict=True)),
                *repeat("", end_column - row.end_column),
            ]
        for line in row.lines:
            yield line, cells.copy()


def _merge_numbers(chunk: bytes) -> bytes:
    """Replace consecutive number cells with one element, which is parsed several times faster."""
    return _NUMBER_CELLS_PATTERN.sub(
        lambda match: (
            b'<table:numbers table:values="%b"/>' % b" ".join(_VALUE_PATTERN.findall(match[0]))
        ),
        chunk,
    )


class _ContentParser:
    """Collects `tables`. The handlers of `parser` are replaced inside a cell, for speed."""

    def __init__(self) -> None:
        self.tables: dict[str, _Table] = {}
        self.is_spreadsheet = True
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start_element
        self._prefixes: dict[str, str] = {}  # only those that differ from the conventional ones
        self._style_name = ""
        self._hidden_styles: set[str] = set()
        self._table = _Table(is_visible=False)
        self._row = _Row(range(1, 1))
        self._column = self._repeat_count = self._depth = 0
        self._paragraph_count = 0
        self._texts: list[str] | None = None
        self._is_in_paragraph = False

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if self._prefixes or tag.endswith("document-content"):
            tag, attributes = self._normalize_prefixes(tag, attributes)
        if tag == "table:table-cell" or tag == "table:covered-table-cell":
            count = attributes.get("table:number-columns-repeated")
            self._repeat_count = 1 if count is None else _parse_count(count)
            cell = _parse_value(attributes)
            if cell is None:
                self._texts, self._paragraph_count = [], 0
                self.parser.StartElementHandler = self._start_text_element
                self.parser.EndElementHandler = self._end_text_element
            else:
                self._add_cell(cell)
        elif tag == "table:numbers":
            first_number, *numbers = map(float, attributes["table:values"].split())
            self._repeat_count = 1
            self._add_cell(first_number)
            self._row.cells += numbers
            self._row.repeat_counts += [1] * len(numbers)
            self._row.end_column = self._column = self._column + len(numbers)
        elif tag == "table:table-row":
            start = self._row.lines.stop
            count = attributes.get("table:number-rows-repeated", "1")
            self._row, self._column = _Row(range(start, start + _parse_count(count))), 0
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self._table.hidden_ranges.append(self._row.lines)
        elif tag == "table:table":
            self._table = _Table(attributes.get("table:style-name") not in self._hidden_styles)
            self._row = _Row(range(1, 1))
            if "table:name" in attributes:  # the cached table of a DDE link has no name
                self.tables[attributes["table:name"]] = self._table
        elif tag.startswith("draw:"):  # a drawing can contain a table of its own
            self.parser.StartElementHandler = self._start_text_element
            self.parser.EndElementHandler = self._end_text_element
        elif tag == "style:style":
            self._style_name = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style_name)
        elif tag in ("office:text", "office:presentation", "office:drawing"):
            self.is_spreadsheet = False

    def _normalize_prefixes(
        self, tag: str, attributes: dict[str, str]
    ) -> tuple[str, dict[str, str]]:
        for key, uri in attributes.items():
            match = re.fullmatch(r"urn:oasis:names:tc:opendocument:xmlns:(\w+):1\.0", uri)
            is_used = match and match[1] in ("office", "style", "table", "text")
            if match and is_used and key.startswith("xmlns") and key[6:] != match[1]:
                self._prefixes[key[6:]] = match[1]

        def normalize_name(name: str) -> str:
            prefix, _separator, local_name = name.rpartition(":")
            return f"{self._prefixes.get(prefix, prefix)}:{local_name}"

        return normalize_name(tag), {normalize_name(k): v for k, v in attributes.items()}

    def _start_text_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._texts is None:
            return
        name = remove_prefix(tag)
        if self._depth == 1 and name == "p":  # a deeper paragraph is a comment's or a drawing's
            if self._paragraph_count:
                self._texts.append(" ")
            self._paragraph_count += 1
            self._is_in_paragraph = True
            self.parser.CharacterDataHandler = self._texts.append
        elif self._is_in_paragraph and name in ("s", "tab", "line-break"):
            count = next((v for k, v in attributes.items() if remove_prefix(k) == "c"), "1")
            self._texts.append(" " * min(int(count), _MAX_SPACE_COUNT))

    def _end_text_element(self, _tag: str) -> None:
        if self._depth:
            self._depth -= 1
            if not self._depth:
                self._is_in_paragraph = False
                self.parser.CharacterDataHandler = None
            return
        self.parser.StartElementHandler = self._start_element
        self.parser.EndElementHandler = None
        if self._texts is not None:
            self._add_cell("".join(self._texts).replace("\n", " "))
            self._texts = None

    def _add_cell(self, cell: Cell) -> None:
        row, column = self._row, self._column
        self._column += self._repeat_count
        if cell == "":
            return
        if not row.cells:
            row.first_column = column
            self._table.rows.append(row)
        elif column > row.end_column:
            row.cells.append("")
            row.repeat_counts.append(column - row.end_column)
        row.cells.append(cell)
        row.repeat_counts.append(self._repeat_count)
        row.end_column = self._column


def _parse_count(text: str) -> int:
    if (count := int(text)) < 1:
        raise ValueError(f"A repeat count must be at least 1; got {count}.")
    return count


def _parse_value(attributes: dict[str, str]) -> Cell | None:
    """Return the value in a cell's `attributes`, or None if the value is the cell's content."""
    value_type = attributes.get("office:value-type")
    if value_type != "string" and (text := attributes.get("office:value")):
        return convert_to_percent(float(text)) if value_type == "percentage" else float(text)
    if text := attributes.get("office:date-value"):
        return text.replace("T", " ")
    if text := attributes.get("office:time-value"):
        if (match := _DURATION_PATTERN.fullmatch(text)) is None:
            return text
        days, hours, minutes, seconds = map(float, match.groups("0")[1:])
        duration = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        return format_duration(-duration if match[1] else duration)
    if text := attributes.get("office:boolean-value"):
        return str(text.lower() in ("true", "1"))
    if (text := attributes.get("office:string-value")) is not None:
        return text.replace("\n", " ")
    return None
