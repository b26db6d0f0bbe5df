"""Scan of an xlsx sheet for its size, hidden rows and percent cells, before calamine loads it.

calamine allocates a sheet's whole bounding range and copies a shared string into each of its
cells. A failed allocation aborts the process, so both sizes are measured from the cells first.
"""

import posixpath
import re
from array import array
from functools import lru_cache
from itertools import chain
from xml.parsers import expat

from gd_visualizer.data.readers import limits
from gd_visualizer.data.readers.workbook_sheet import SheetScan, find_percent_styles
from gd_visualizer.data.readers.workbook_xml import XmlArchive, parse_chunks, remove_prefix

_CELL_PATTERN = re.compile(rb'<c r="([A-Z]{1,3})([1-9][0-9]{0,6})"')
_PREFIXED_CELL_PATTERN = re.compile(rb":c[\s/>]")
_HIDDEN_ROW_PATTERN = re.compile(rb'row\s[^<]*hidden(?!="0"|="false")')
_MAX_TAG_BYTE_COUNT = 1_000_000


class XlsxScanner:
    def __init__(self, archive: XmlArchive) -> None:
        self._archive = archive
        targets = _read_relationships(archive, "")
        workbook_path = next(
            (path for kind, path in targets.values() if kind == "officeDocument"), "xl/workbook.xml"
        )
        self._is_xlsb = workbook_path.endswith(".bin")  # has no XML to scan
        targets = _read_relationships(archive, workbook_path)
        self._sheet_paths = {
            attributes["name"]: targets[attributes["id"]][1]
            for tag, attributes in archive.iterate_elements("" if self._is_xlsb else workbook_path)
            if tag == "sheet" and attributes.get("id") in targets
        }
        directory = posixpath.dirname(workbook_path)
        self._percent_styles = _read_percent_styles(archive, f"{directory}/styles.xml")
        self._string_lengths = _read_string_lengths(archive, f"{directory}/sharedStrings.xml")
        self._max_string_length = max(self._string_lengths, default=0)

    def scan_sheet(self, name: str) -> SheetScan:
        """Return the scan of the sheet `name`, or raise InputError if it exceeds a limit."""
        if self._is_xlsb or self._is_plain_sheet(self._sheet_paths[name]):
            return SheetScan()
        sheet_parser = _SheetParser(name, self._percent_styles, self._string_lengths)
        parse_chunks(sheet_parser.parser, self._archive.iterate_chunks(self._sheet_paths[name]))
        return sheet_parser.scan

    def _is_plain_sheet(self, path: str) -> bool:
        """Return True only if the sheet is within the limits, with no hidden row or percent cell.

        This search takes a fraction of the time of parsing, which decides every other case.
        """
        styles = "|".join(self._percent_styles).encode()
        percent_pattern = re.compile(rb"""s\s*=\s*["'](?:%b)["']""" % styles)
        bounds, cell_count, string_count = _CellBounds(), 0, 0
        remainder = b""
        for chunk in chain(self._archive.iterate_chunks(path), [b"<"]):
            text, separator, remainder = (remainder + chunk).rpartition(b"<")
            remainder = separator + remainder
            if (
                len(remainder) > _MAX_TAG_BYTE_COUNT
                or b"\0" in text  # UTF-16
                or _PREFIXED_CELL_PATTERN.search(text)
                or not bounds.include_cells(text)
                or (b"hidden" in text and _HIDDEN_ROW_PATTERN.search(text))
                or (styles and percent_pattern.search(text))
            ):
                return False
            cell_count += text.count(b"<c ")
            string_count += text.count(b'"s"') + text.count(b"'s'")
        line_count, column_count = int(bounds.last_line), _parse_column(bounds.last_column)
        return (
            max(cell_count, line_count * column_count) <= limits.MAX_SHEET_CELLS
            and column_count <= limits.MAX_COLUMNS
            and line_count <= limits.MAX_ROWS
            and string_count * self._max_string_length <= limits.MAX_SHEET_TEXT_LENGTH
        )


class _CellBounds:
    """Upper bounds of cell references, rounded up after the first character: C2041 gives C2999.

    A pattern can express such a bound, so only the few cells that exceed it are extracted.
    """

    def __init__(self) -> None:
        self.last_column, self.last_line = "A", "1"

    def include_cells(self, text: bytes) -> bool:
        """Extend the bounds to the cells in `text`. Return False if one has no usual reference."""
        offset = 0
        while outside_match := self._compile_outside_pattern().search(text, offset):
            offset = outside_match.start()
            if (match := _CELL_PATTERN.match(text, offset)) is None:
                return False
            column, line = match[1].decode(), match[2].decode()
            self.last_column = max(
                self.last_column, column[0].ljust(len(column), "Z"), key=_parse_column
            )
            self.last_line = max(self.last_line, line[0].ljust(len(line), "9"), key=int)
            offset = match.end()
        return True

    def _compile_outside_pattern(self) -> re.Pattern[bytes]:
        column, line = (
            f"[{low}-{bound[0]}]?[{low}-{high}]{{0,{len(bound) - 1}}}"
            for bound, low, high in ((self.last_column, "A", "Z"), (self.last_line, "0", "9"))
        )
        return re.compile(rf'<c(?! r="(?=[A-Z]){column}(?=[0-9]){line}")[\s/>]'.encode())


class _SheetParser:
    """Fills `scan`, and raises InputError at the first cell that exceeds a limit."""

    def __init__(self, name: str, percent_styles: set[str], string_lengths: array[int]) -> None:
        self.scan = SheetScan()
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start_element
        self._name, self._percent_styles = name, percent_styles
        self._string_lengths = string_lengths
        self._cell_attributes: dict[str, str] = {}
        self._row_line = self._line = self._column = 0  # columns count from 1
        self._first_column = self._last_column = self._line_count = 0
        self._cell_count = self._text_length = 0
        self._texts: list[str] = []

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = remove_prefix(tag)
        if tag == "c":
            self._cell_attributes = attributes
            self._cell_count += 1
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self._line, self._column = int(reference[len(letters) :]), _parse_column(letters)
            else:
                self._line, self._column = self._row_line, self._column + 1
            if self._cell_count > limits.MAX_SHEET_CELLS:
                limits.check_cell_count(self._cell_count, limits.MAX_SHEET_CELLS)
        elif tag == "v" or tag == "is":  # a cell without either has only a style
            if self._line > self._line_count or not (
                self._first_column <= self._column <= self._last_column
            ):
                self._extend_range()
            if self._cell_attributes.get("t") == "s":
                self.parser.CharacterDataHandler = self._texts.append
                self.parser.EndElementHandler = self._end_string_index
            elif self._cell_attributes.get("s", "0") in self._percent_styles:
                self.scan.percent_lines[self._column - 1].append(self._line)
        elif tag == "row":
            self._row_line, self._column = int(attributes.get("r", self._row_line + 1)), 0
            if attributes.get("hidden") in ("1", "true"):
                self.scan.hidden_lines.add(self._row_line)
                limits.check_shape(len(self.scan.hidden_lines), 1)

    def _extend_range(self) -> None:
        self._line_count = max(self._line_count, self._line)
        self._first_column = min(self._first_column or self._column, self._column)
        self._last_column = max(self._last_column, self._column)
        column_count = self._last_column - self._first_column + 1
        limits.check_sheet_shape(self._name, self._line_count, column_count)

    def _end_string_index(self, _tag: str) -> None:
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
        text = "".join(self._texts).strip()
        self._texts.clear()
        index = int(text) if text.isdecimal() else 0  # calamine's default
        if text and index < len(self._string_lengths):
            self._text_length += self._string_lengths[index]
            limits.check_sheet_text_length(self._name, self._text_length)


@lru_cache(maxsize=2**14)
def _parse_column(letters: str) -> int:
    """Return the column number for `letters`: 1 for "A", 27 for "AA"."""
    if not re.fullmatch("[A-Za-z]{1,7}", letters):
        raise ValueError(f"A column must be 1 to 7 letters; got {letters[:20]!r}.")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _read_relationships(archive: XmlArchive, path: str) -> dict[str, tuple[str, str]]:
    """Return (type, target path) by identifier for the member `path`, or "" for the archive."""
    directory, name = posixpath.split(path)
    return {
        attributes["Id"]: (
            posixpath.basename(attributes.get("Type", "")),
            posixpath.normpath(posixpath.join(directory, attributes["Target"])),
        )
        for tag, attributes in archive.iterate_elements(f"{directory}/_rels/{name}.rels")
        if tag == "Relationship"
    }


def _read_percent_styles(archive: XmlArchive, path: str) -> set[str]:
    """Return the values of a cell's `s` attribute that select a percent format."""
    format_ids, format_codes, section = [], {}, ""
    for tag, attributes in archive.iterate_elements(path):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            format_codes[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            format_ids.append(int(attributes.get("numFmtId", 0)))
    return set(map(str, find_percent_styles(format_ids, format_codes)))


def _read_string_lengths(archive: XmlArchive, path: str) -> array[int]:
    lengths = array("I")

    def start_element(tag: str, _attributes: dict[str, str]) -> None:
        if tag == "si" or tag.endswith(":si"):
            lengths.append(0)
            limits.check_cell_count(len(lengths), limits.MAX_SHEET_CELLS)

    def add_text(text: str) -> None:
        if lengths:
            lengths[-1] += len(text)

    if path in archive:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = start_element, add_text
        parse_chunks(parser, archive.iterate_chunks(path))
    return lengths
