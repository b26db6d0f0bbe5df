"""Input size limits, checked so that an oversized file is rejected before it exhausts memory."""

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _

MAX_BYTES = 300_000_000  # for a workbook, also the limit on the uncompressed size
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_FEATURES = 50
# A file of a few kilobytes can describe a sheet of any size, and each cell of the sheet's range
# takes 32 bytes even if it is empty. MAX_BYTES of XML hold about this many real cells.
MAX_SHEET_CELLS = 10_000_000
MAX_SHEET_TEXT_LENGTH = 100_000_000  # characters, with repeated and shared text expanded


def check_byte_count(byte_count: int) -> None:
    if byte_count > MAX_BYTES:
        message = _("The data takes {size:,} MB, and the limit is {limit:,} MB.")
        raise InputError(message.format(size=-(-byte_count // 10**6), limit=MAX_BYTES // 10**6))


def check_shape(row_count: int, column_count: int) -> None:
    if row_count > MAX_ROWS:
        message = _("The table has more than {limit:,} rows, which is the limit.")
        raise InputError(message.format(limit=MAX_ROWS))
    if column_count > MAX_COLUMNS:
        message = _("The table has more than {limit:,} columns, which is the limit.")
        raise InputError(message.format(limit=MAX_COLUMNS))
    check_cell_count(row_count * column_count, MAX_CELLS)


def check_cell_count(cell_count: int, limit: int) -> None:
    if cell_count > limit:
        message = _("The table has more than {limit:,} cells, which is the limit.")
        raise InputError(message.format(limit=limit))


def check_sheet_shape(name: str, row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_SHEET_CELLS:
        message = _(
            "The sheet “{sheet}” spans {rows:,} rows and {columns:,} columns, and the limit is "
            "{limit:,} cells. Delete any cells far from the table."
        )
        raise InputError(
            message.format(sheet=name, rows=row_count, columns=column_count, limit=MAX_SHEET_CELLS)
        )
    check_shape(row_count, column_count)


def check_sheet_text_length(name: str, character_count: int) -> None:
    if character_count > MAX_SHEET_TEXT_LENGTH:
        message = _("The sheet “{sheet}” has more than {limit:,} characters, which is the limit.")
        raise InputError(message.format(sheet=name, limit=MAX_SHEET_TEXT_LENGTH))
