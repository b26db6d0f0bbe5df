"""Reader for one sheet of an xlsx, xls or ods workbook."""

import io
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, dropwhile, islice
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, PasswordError

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.cells import Record
from gd_visualizer.data.readers.layout import (
    LAYOUT_SAMPLE_ROW_COUNT,
    detect_layout,
    make_no_rows_error,
)
from gd_visualizer.data.readers.limits import MAX_SHEET_CELLS, check_byte_count, check_cell_count
from gd_visualizer.data.readers.table import ReadOptions, Table
from gd_visualizer.data.readers.table_builder import (
    ROW_PHASE_FRACTION,
    Cell,
    ProgressCallback,
    TableBuilder,
    format_cell,
)
from gd_visualizer.data.readers.workbook_excel import ExcelWorkbook
from gd_visualizer.data.readers.workbook_ods import CONTENT_PATH, OdsWorkbook
from gd_visualizer.data.readers.workbook_sheet import Sheet, Workbook
from gd_visualizer.data.readers.workbook_xls import scan_xls
from gd_visualizer.data.readers.workbook_xlsx import XlsxScanner
from gd_visualizer.data.readers.workbook_xml import XmlArchive

_BLOCK_CELL_COUNT = 10_000  # cells


def read_workbook(
    data: bytes, title: str, options: ReadOptions, progress: ProgressCallback
) -> Table:
    """Read `options.sheet`, or if it is None, the first visible sheet that contains a table."""
    with _convert_workbook_errors(title):
        workbook = open_workbook(data, lambda: progress(0.0))
    sheet_names = tuple(workbook.sheet_visibility)
    if options.sheet is None:
        candidate_names = [name for name in sheet_names if workbook.sheet_visibility[name]]
    else:
        candidate_names = [_resolve_sheet_name(options.sheet, sheet_names)]
    tables, errors, cell_count = [], [], 0
    for name in candidate_names:
        progress(0.0)
        with _convert_workbook_errors(title):
            sheet = workbook.read_sheet(name)
        # The limit applies to all the sheets searched, or their number would multiply it.
        cell_count += sheet.line_count * sheet.column_count
        check_cell_count(cell_count, MAX_SHEET_CELLS)
        sheet_options = replace(options, sheet=name, encoding=None, separator=None)
        try:
            tables.append(_build_table(sheet, title, sheet_options, progress))
        except InputError as error:
            if str(error) != str(make_no_rows_error()) and not options.header_row:
                raise
            errors.append(error)
            continue
        if _score_table(tables[-1]) == 2:
            break
    if not tables:
        raise errors[0] if errors else make_no_rows_error()
    return replace(max(tables, key=_score_table), sheets=sheet_names)


def open_workbook(data: bytes, on_chunk: Callable[[], None]) -> Workbook:
    """Return the workbook in `data`. `on_chunk` is called during parsing, and may raise."""
    if not data.startswith(b"PK"):
        scans = scan_xls(data, on_chunk)
        return ExcelWorkbook(data, lambda index, _name: scans[index])
    zip_file = zipfile.ZipFile(io.BytesIO(data))
    check_byte_count(sum(member.file_size for member in zip_file.infolist()))
    archive = XmlArchive(zip_file, on_chunk)
    if CONTENT_PATH in archive:
        return OdsWorkbook(archive)
    scanner = XlsxScanner(archive)
    return ExcelWorkbook(data, lambda _index, name: scanner.scan_sheet(name))


def _score_table(table: Table) -> int:
    """Return the lesser of the numeric column count and the row count, capped at 2.

    A sheet of notes has at most one or two numbers, so it normally scores below 2.
    """
    return min(
        sum(column.kind in ("number", "date") for column in table.columns), table.row_count, 2
    )


def _resolve_sheet_name(query: str, sheet_names: tuple[str, ...]) -> str:
    """Return the sheet name that matches `query` exactly, ignoring case, or by 1-based position."""
    by_casefolded_name = {name.strip().casefold(): name for name in sheet_names}
    by_position = {str(position): name for position, name in enumerate(sheet_names, 1)}
    name = (
        query
        if query in sheet_names
        else (by_position | by_casefolded_name).get(query.strip().casefold())
    )
    if name is None:
        message = _("There is no sheet “{sheet}”; the sheets are {sheets}.")
        raise InputError(message.format(sheet=query, sheets=", ".join(sheet_names)))
    return name


@contextmanager
def _convert_workbook_errors(title: str) -> Iterator[None]:
    corrupt_message = _("“{file}” is damaged, cut short or not a workbook.").format(file=title)
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise InputError(_("“{file}” is protected by a password.").format(file=title)) from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, struct.error) as error:
        raise InputError(corrupt_message) from error
    except (OSError, EOFError, ValueError, OverflowError, RuntimeError, LookupError) as error:
        raise InputError(corrupt_message) from error
    except BaseException as error:
        # The exception class of a Rust panic cannot be imported.
        if type(error).__name__ == "PanicException":
            raise InputError(corrupt_message) from error
        raise


def _build_table(
    sheet: Sheet, title: str, options: ReadOptions, progress: ProgressCallback
) -> Table:
    if not sheet.line_count:
        raise make_no_rows_error()
    rows = dropwhile(lambda row: row[0] < (options.header_row or 0) - 1, sheet.rows)

    def read_rows(row_count: int) -> list[tuple[int, list[Cell]]]:
        with _convert_workbook_errors(title):
            return list(islice(rows, row_count))

    first_block = read_rows(LAYOUT_SAMPLE_ROW_COUNT)
    records = [
        Record(line_number, list(map(format_cell, cells))) for line_number, cells in first_block
    ]
    builder = TableBuilder(detect_layout(records, options.header_row, None), options)
    builder.hidden_lines, builder.line_count = sheet.hidden_lines, sheet.line_count
    for block in chain(
        [first_block], iter(lambda: read_rows(_BLOCK_CELL_COUNT // sheet.column_count), [])
    ):
        builder.add_rows(block)
        progress(ROW_PHASE_FRACTION * block[-1][0] / sheet.line_count)
    return builder.build_table(title, progress)
