"""Excel workbooks: calamine's cell values, combined with a scan for what it does not report."""

import io
from collections.abc import Callable, Iterator
from datetime import time, timedelta

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gd_visualizer.data.readers.limits import check_sheet_shape
from gd_visualizer.data.readers.table_builder import Cell
from gd_visualizer.data.readers.workbook_sheet import (
    Sheet,
    SheetScan,
    convert_to_percent,
    format_duration,
)


class ExcelWorkbook:
    """`scan_sheet` receives a sheet's index and name, before calamine loads that sheet."""

    def __init__(self, data: bytes, scan_sheet: Callable[[int, str], SheetScan]) -> None:
        self._workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._scan_sheet = scan_sheet
        self.sheet_visibility = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self._workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def read_sheet(self, name: str) -> Sheet:
        scan = self._scan_sheet(self._workbook.sheet_names.index(name), name)
        sheet = self._workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.start is None or sheet.end is None:
            return Sheet(iter(()), 0, 0, set())
        line_count = sheet.end[0] + 1
        check_sheet_shape(name, line_count, sheet.width)
        percent_masks = {}
        for column, lines in scan.percent_lines.items():
            if sheet.start[1] <= column <= sheet.end[1]:
                mask = np.isin(np.arange(line_count + 1), lines)
                percent_masks[column - sheet.start[1]] = mask.tobytes()
        hidden_lines = {line for line in scan.hidden_lines if line <= line_count}
        return Sheet(_iterate_rows(sheet, percent_masks), line_count, sheet.width, hidden_lines)


def _iterate_rows(
    sheet: CalamineSheet, percent_masks: dict[int, bytes]
) -> Iterator[tuple[int, list[Cell]]]:
    # iter_rows includes the empty rows above the range, but not the empty columns before it.
    for line_number, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") < len(values):
            cells = [cell if isinstance(cell, float) else _convert_cell(cell) for cell in values]
            for index, mask in percent_masks.items():
                if mask[line_number] and isinstance(cell := cells[index], float):
                    cells[index] = convert_to_percent(cell)
            yield line_number, cells


def _convert_cell(cell: object) -> Cell:
    if type(cell) is int:
        return float(cell)
    if isinstance(cell, (time, timedelta)):
        return format_duration(cell)
    return str(cell).replace("\n", " ")
