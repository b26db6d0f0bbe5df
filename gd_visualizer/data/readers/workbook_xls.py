"""Scan of an xls workbook ([MS-XLS]) for its size, hidden rows and percent cells."""

import struct
from collections.abc import Callable, Iterator

from gd_visualizer.data.readers.limits import MAX_SHEET_CELLS, check_cell_count
from gd_visualizer.data.readers.workbook_compound_file import read_stream
from gd_visualizer.data.readers.workbook_sheet import SheetScan, find_percent_styles

# Record types, with the names that the specification gives them.
_EOF, _FILE_PASS, _BOUND_SHEET, _FORMAT, _XF = 0xA, 0x2F, 0x85, 0x41E, 0xE0
_ROW, _MUL_RK = 0x208, 0xBD
# Formula, Number, RK, Label, LabelSst, RString and BoolErr start with (row, column, style).
_CELL_TYPES = frozenset({0x6, 0x203, 0x27E, 0x204, 0xFD, 0xD6, 0x205})
_HIDDEN_ROW_FLAG = 0x20
_BIFF8_VERSION = b"\0\6"
_RECORD_HEADER, _CELL_HEADER = struct.Struct("<HH"), struct.Struct("<HHH")


def scan_xls(data: bytes, on_chunk: Callable[[], None]) -> list[SheetScan]:
    """Return a scan of each sheet, in order; none if `data` is encrypted or not a workbook.

    calamine allocates the range of every sheet on opening, so the cell limit applies to their sum.
    """
    stream = read_stream(data, ("Workbook", "Book"))
    sheet_offsets, format_ids, format_codes = [], [], {}
    for record_type, record in _iterate_records(stream, 0, on_chunk):
        if record_type == _FILE_PASS:
            return []
        if record_type == _BOUND_SHEET:
            sheet_offsets.append(int.from_bytes(record[:4], "little"))
        elif record_type == _XF:
            format_ids.append(int.from_bytes(record[2:4], "little"))
        elif record_type == _FORMAT:
            is_biff8 = stream[4:6] == _BIFF8_VERSION
            encoding = "utf_16_le" if is_biff8 and record[4] & 1 else "latin_1"
            code = record[5 if is_biff8 else 3 :].decode(encoding, "replace")
            format_codes[int.from_bytes(record[:2], "little")] = code
    percent_styles = find_percent_styles(format_ids, format_codes)
    scans, total_cell_count = [], 0
    for offset in sheet_offsets:
        scan, cell_count = _scan_sheet(_iterate_records(stream, offset, on_chunk), percent_styles)
        total_cell_count += cell_count
        check_cell_count(total_cell_count, MAX_SHEET_CELLS)
        scans.append(scan)
    return scans


def _scan_sheet(
    records: Iterator[tuple[int, bytes]], percent_styles: set[int]
) -> tuple[SheetScan, int]:
    """Return the scan, and the number of cells in the bounding range of the nonempty ones."""
    scan, rows, columns = SheetScan(), set(), set()
    for record_type, record in records:
        if record_type in _CELL_TYPES:
            row, column, style = _CELL_HEADER.unpack_from(record)
            rows.add(row)
            columns.add(column)
            if style in percent_styles:
                scan.percent_lines[column].append(row + 1)
        elif record_type == _MUL_RK:
            row, first_column, _style = _CELL_HEADER.unpack_from(record)
            rows.add(row)
            for column, (style,) in enumerate(
                struct.iter_unpack("<H4x", record[4:-2]), first_column
            ):
                columns.add(column)
                if style in percent_styles:
                    scan.percent_lines[column].append(row + 1)
        elif record_type == _ROW and record[12] & _HIDDEN_ROW_FLAG:
            scan.hidden_lines.add(int.from_bytes(record[:2], "little") + 1)
    return scan, (max(rows) + 1) * (max(columns) - min(columns) + 1) if columns else 0


def _iterate_records(
    stream: bytes, offset: int, on_chunk: Callable[[], None]
) -> Iterator[tuple[int, bytes]]:
    """Yield (type, content) for each record from `offset` to the first EOF, as calamine reads."""
    next_chunk_offset = offset
    while offset + 4 <= len(stream):
        if offset >= next_chunk_offset:
            on_chunk()
            next_chunk_offset = offset + 100_000
        record_type, byte_count = _RECORD_HEADER.unpack_from(stream, offset)
        if record_type == _EOF:
            return
        offset += 4 + byte_count
        yield record_type, stream[offset - byte_count : offset]
