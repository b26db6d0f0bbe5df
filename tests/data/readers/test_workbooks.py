import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlwt

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers import limits
from gd_visualizer.data.readers.reader import read_table
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import ReadOptions
from gd_visualizer.data.readers.table_builder import TableBuilder
from gd_visualizer.data.readers.workbook import open_workbook
from gd_visualizer.data.readers.workbook_xlsx import XlsxScanner
from gd_visualizer.data.readers.workbook_xml import XmlArchive

DATA_ROWS = [["x", "y"], [1, 2.5], [2, 4.125]]
FIXTURE_DIRECTORY = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def save_workbook(tmp_path):
    def write_workbook(extra_cell_references=(), **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for reference in extra_cell_references:
            sheet[reference] = 1
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write_workbook


def test_all_cell_types_in_table_offset_from_a1(save_workbook):
    rows = [
        [],
        [None, "A title"],
        [],
        [None, "day", 2024, "text", "ok"],
        [None, date(1970, 1, 2), 1.234, "1,5", True],
        [None, datetime(1970, 1, 3, 12), "#N/A", 2, False],
        [None, "1970-01-04", 5.678, "2,5", True],
        [None, "Total", 6.912, 6],
    ]
    table = read_table(save_workbook(Data=rows))
    assert (table.names, table.options.header_row) == (("day", "2024", "text", "ok"), 4)
    assert table.get_preview_rows(1) == [["1970-01-02", "1.234", "1,5", "True"]]
    values = [select_sample(table, name).target.values.tolist() for name in table.names]
    assert values == [[1, 2.5, 3], [1.234, 5.678], [1.5, 2, 2.5], [1, 0, 1]]
    assert [row.line_number for row in select_sample(table, "2024").skipped_rows] == [6, 8]


def test_default_sheet_is_first_with_a_table(save_workbook):
    path = save_workbook(
        Blank=[], Notes=[["About"], ["Year", 2024]], Data=DATA_ROWS, More=[*DATA_ROWS, [3, 1]]
    )
    table = read_table(path)
    assert (table.options.sheet, table.sheets) == ("Data", ("Blank", "Notes", "Data", "More"))
    for name in ("More", "more ", "4"):
        assert read_table(path, ReadOptions(sheet=name)).row_count == 3
    with pytest.raises(InputError, match="the sheets are Blank, Notes"):
        read_table(path, ReadOptions(sheet="Other"))


def test_sheet_with_multiple_blocks(save_workbook):
    table = read_table(save_workbook(Data=[["x", "y"], *([n, n / 8] for n in range(6000))]))
    assert select_regression(table).to_matrix().tolist() == [[n, n / 8] for n in range(6000)]


def test_ods_format(tmp_path):
    cell_template = '<table:table-cell office:value-type="float" office:value="{}"/>'
    row_template = f"<table:table-row>{cell_template}{cell_template}</table:table-row>"
    rows = row_template.format(1, 2.5) + row_template.format(2, 4)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}</table:table>')
    dataset = select_regression(read_table(tmp_path / "book.ods"))
    assert dataset.to_matrix().tolist() == [[1, 2.5], [2, 4]]


def test_xls_format(tmp_path):
    workbook = xlwt.Workbook()
    sheet, date_style = workbook.add_sheet("성적"), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    sheet.write(0, 0, "날짜")
    sheet.write(0, 1, "점수")
    for row_index in (1, 2, 3):
        sheet.write(row_index, 0, date(1970, 1, 1 + row_index), date_style)
        sheet.write(row_index, 1, row_index * 2.5)
    workbook.save(str(tmp_path / "book.xls"))
    dataset = select_regression(read_table(tmp_path / "book.xls"))
    assert [column.name for column in dataset.columns] == ["날짜", "점수"]
    assert dataset.to_matrix().tolist() == [[1, 2.5], [2, 5], [3, 7.5]]


def test_truncated_workbook_is_rejected(save_workbook):
    path = save_workbook(Data=DATA_ROWS)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(InputError, match="cut short"):
        read_table(path)


def test_byte_limit_applies_to_uncompressed_size(save_workbook, monkeypatch):
    path = save_workbook(Data=DATA_ROWS)
    monkeypatch.setattr(limits, "MAX_BYTES", path.stat().st_size + 1)
    with pytest.raises(InputError, match="limit"):
        read_table(path)


def test_oversized_cell_range_is_rejected_before_allocation(save_workbook):
    with pytest.raises(InputError, match="cells"):
        read_table(save_workbook(["XFD1048576"], Data=DATA_ROWS))


def read_sheet(path, name="Data"):
    return open_workbook(path.read_bytes(), lambda: None).read_sheet(name)


def write_ods(directory, **tables):
    content = "".join(
        f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in tables.items()
    )
    return write_ods_content(directory, f"<office:spreadsheet>{content}</office:spreadsheet>")


def write_ods_content(directory, content):
    with zipfile.ZipFile(directory / "book.ods", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", content)
    return directory / "book.ods"


def make_ods_row(cells, count=1, visibility="visible"):
    attributes = f'table:number-rows-repeated="{count}" table:visibility="{visibility}"'
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def make_ods_cell(value=None, count=1):
    start = f'<table:table-cell table:number-columns-repeated="{count}"'
    if isinstance(value, str):
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f"{start}/>" if value is None else f'{start} office:value="{value}"/>'


def write_xlsx(directory, rows, prefix="", dimension="A1:B3", shared_strings=""):
    """Write the sheet Data with the XML `rows`, and a second sheet, Other, with DATA_ROWS."""
    workbook = openpyxl.Workbook()
    workbook.active.title = "Data"
    sheet = workbook.create_sheet("Other")
    for row in DATA_ROWS:
        sheet.append(row)
    workbook.save(directory / "template.xlsx")
    xml = f'<dimension ref="{dimension}"/>' if dimension else ""
    xml = f'<worksheet xmlns:x="urn:x">{xml}<sheetData>{rows}</sheetData></worksheet>'
    members = {
        "xl/worksheets/sheet1.xml": xml.replace("<", f"<{prefix}").replace(
            f"<{prefix}/", f"</{prefix}"
        )
    }
    if shared_strings:
        members["xl/sharedStrings.xml"] = shared_strings
    with (
        zipfile.ZipFile(directory / "template.xlsx") as template,
        zipfile.ZipFile(directory / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in {*template.namelist(), *members}:
            archive.writestr(name, members.get(name) or template.read(name))
    return directory / "book.xlsx"


def read_with_memory_limit(path, sheet=""):
    """Return the row count or the error message from a process with 1 GB of address space."""
    if sys.platform != "linux":
        pytest.skip("Only Linux enforces RLIMIT_AS.")
    script = """if True:
        import os, pathlib, resource, sys
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread reserves address space
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        from gd_visualizer.data.readers.reader import InputError, ReadOptions, read_table
        try:
            options = ReadOptions(sheet=sys.argv[2] or None)
            print(read_table(pathlib.Path(sys.argv[1]), options).row_count)
        except InputError as error:
            print(error)
    """
    command = [sys.executable, "-X", "utf8", "-c", script, path, sheet]
    return subprocess.check_output(command, encoding="utf-8").strip()


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbook_saved_by_libreoffice(suffix):
    # The table starts at C3. It has comments, formulas, and a hidden empty row after its end.
    path = FIXTURE_DIRECTORY / "workbooks" / f"libreoffice.{suffix}"
    workbook = open_workbook(path.read_bytes(), lambda: None)
    assert workbook.sheet_visibility == {"Sheet": True, "H": False}
    sheet = workbook.read_sheet("Sheet")
    assert (sheet.line_count, sheet.column_count, sheet.hidden_lines) == (10, 5, {5})
    assert [(line, *cells[:4]) for line, cells in sheet.rows] == [
        (3, "a  b", "p", "t", "d"),
        (4, 4, 7, "9:05:00", "2024-01-04"),
        (5, 5, 7, "30:00:01.500", "2024-01-05 12:00:00"),
        (6, 6, 7, "-1:30:00", "2024-01-06"),
        (7, 7, 0.07, "0:00:00", "2024-01-07 12:00:00"),
        (8, 8, 0.07, "23:59:59.250", "2024-01-08"),
        (9, 9, 0.07, "0:00:00", "2024-01-09 12:00:00"),
        (10, "", 14, "", ""),
    ]


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("number_format", "is_percent"),
    [
        *((code, True) for code in ["0%", "0.00%", "0.0%;[Red]-0.0%", '"약 "0%', "0\\ %"]),
        *((code, False) for code in ["General", '0.0"%"', "0.0\\%", "0.0_%", "[$%-409]0.0"]),
    ],
)
def test_percent_formats(tmp_path, suffix, number_format, is_percent):
    path, values = tmp_path / f"book.{suffix}", [0.07, 0.25, -0.575, 1]
    if suffix == "xlsx":
        workbook = openpyxl.Workbook()
        for line, value in enumerate(values, 3):
            workbook.active.cell(line, 2, value)
            workbook.active.cell(line, 3, value).number_format = number_format
    else:
        workbook = xlwt.Workbook()
        sheet, style = workbook.add_sheet("Data"), xlwt.easyxf(num_format_str=number_format)
        for row_index, value in enumerate(values, 2):
            sheet.write(row_index, 1, value)
            sheet.write(row_index, 2, value, style)
    workbook.save(str(path))
    expected = [7, 25, -57.5, 100] if is_percent else values
    assert select_regression(read_table(path)).to_matrix().T.tolist() == [values, expected]


def test_durations_and_times_become_text(save_workbook):
    values = [time(9, 5), time(0, 0, 1, 250_000), timedelta(hours=100), timedelta(seconds=-61.5)]
    sheet = read_sheet(save_workbook(Data=[values]))
    assert list(sheet.rows) == [(1, ["9:05:00", "0:00:01.250", "100:00:00", "-0:01:01.500"])]


def test_builder_receives_hidden_rows_and_their_line_numbers(monkeypatch):
    builders, build_table = [], TableBuilder.build_table

    def record_builder(builder, *arguments):
        lines = [int(line) for block in builder.blocks for line in block[0].line_numbers]
        builders.append((set(builder.hidden_lines), builder.line_count, 5 in lines))
        return build_table(builder, *arguments)

    monkeypatch.setattr(TableBuilder, "build_table", record_builder)
    read_table(FIXTURE_DIRECTORY / "workbooks" / "libreoffice.ods")
    assert builders == [({5}, 10, True)]


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_hidden_xlsx_rows_without_references(tmp_path, prefix):
    cell = "<c/><c><v>1</v></c>"
    rows = f"<row hidden='true' r='4'>{cell}</row><row hidden=\"0\">{cell}</row>"
    sheet = read_sheet(write_xlsx(tmp_path, f'{rows}<row hidden="1">{cell}</row>', prefix))
    assert (sheet.hidden_lines, sheet.line_count) == ({4, 6}, 6)
    assert list(sheet.rows) == [(4, [1]), (5, [1]), (6, [1])]


def test_repeated_ods_cells_and_hidden_rows(tmp_path):
    padding = make_ods_cell(count=16_000)
    rows = [
        make_ods_row(padding, 3),
        make_ods_row(make_ods_cell(count=2) + make_ods_cell(1, 3) + padding, 2, "filter"),
        make_ods_row(make_ods_cell() + make_ods_cell("a") + make_ods_cell() + make_ods_cell(2)),
        make_ods_row(padding, 1_048_570, "collapse"),
    ]
    sheet = read_sheet(write_ods(tmp_path, Data="".join(rows)))
    assert (sheet.hidden_lines, sheet.line_count) == ({4, 5}, 6)
    assert list(sheet.rows) == [(4, ["", 1, 1, 1]), (5, ["", 1, 1, 1]), (6, ["a", "", 2, ""])]


def test_ods_with_other_namespace_prefixes(tmp_path):
    uri = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
    content = f"""<o:document-content xmlns:o="{uri("office")}" xmlns:t="{uri("table")}">
        <t:table t:name="Data"><t:table-row t:number-rows-repeated="2">
        <t:table-cell o:value="0.07" o:value-type="percentage"/>
        <t:table-cell o:value-type="time" o:time-value="P1DT2H"/>
        <t:table-cell o:value-type="boolean" o:boolean-value="true"/>
        </t:table-row></t:table></o:document-content>"""
    rows = read_sheet(write_ods_content(tmp_path, content)).rows
    assert list(rows) == [(line, [7, "26:00:00", "True"]) for line in (1, 2)]


@pytest.mark.parametrize(
    "content",
    [
        "<table:table>",
        "<office:text/>",
        '<!DOCTYPE a [<!ENTITY b "c">]><a/>',
        make_ods_row("", -1),
    ],
)
def test_invalid_ods_content_is_rejected(tmp_path, content):
    with pytest.raises(InputError, match="not a workbook"):
        read_table(write_ods_content(tmp_path, content))


@pytest.mark.parametrize("name", ["repeated_cells.ods", "distant_cell.ods", "distant_cell.xlsx"])
def test_small_file_with_huge_range_is_rejected(name):
    assert "10,000,000 cells" in read_with_memory_limit(FIXTURE_DIRECTORY / "regressions" / name)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (make_ods_row(make_ods_cell(1), 10**12), "10,000,000 cells"),
        (make_ods_row(make_ods_cell(1, 10**12)), "10,000,000 cells"),
        (make_ods_row(make_ods_cell("a" * 1000, 10), 100_000), "100,000,000 characters"),
    ],
    ids=["rows", "columns", "text"],
)
def test_oversized_ods_sheet_is_rejected_only_if_selected(tmp_path, rows, expected):
    path = write_ods(tmp_path, Data=rows, Other=make_ods_row(make_ods_cell(1, 2), 3))
    assert expected in read_with_memory_limit(path)
    assert read_with_memory_limit(path, "Other") == "3"


def test_repeated_ods_spaces_are_shortened(tmp_path):
    cell = make_ods_cell('a<text:s text:c="2000000000"/>b')
    assert list(read_sheet(write_ods(tmp_path, Data=make_ods_row(cell))).rows) == [
        (1, [f"a{' ' * 16}b"])
    ]


@pytest.mark.parametrize(
    ("last_row", "prefix", "dimension"),
    [
        ('<row><c r="ZZ999999"><v>1</v></c></row>', "", "A1:B3"),
        ('<row><c r="ZZ999999"><v>1</v></c></row>', "x:", ""),
        ("<row><c t='n' r='zz999999'><v>1</v></c></row>", "", ""),
        (f'<row r="999999">{"<c/>" * 700}<c><v>1</v></c></row>', "", ""),
    ],
    ids=["wrong dimension", "prefix", "attribute order", "no reference"],
)
def test_distant_xlsx_cell_is_rejected_only_if_selected(tmp_path, last_row, prefix, dimension):
    path = write_xlsx(tmp_path, f'<row><c r="A1"><v>1</v></c></row>{last_row}', prefix, dimension)
    assert "999,999 rows" in read_with_memory_limit(path)
    assert read_with_memory_limit(path, "Other") == "2"


@pytest.mark.parametrize("references", [["A1", "K100"], ["K1", "A100"], ["B2", "AA38"]])
def test_cell_limit_is_exact(tmp_path, monkeypatch, references):
    rows = "".join(f'<row><c r="{reference}"><v>1</v></c></row>' for reference in references)
    path = write_xlsx(tmp_path, rows)
    cell_count = 26 * 38 if "AA38" in references else 11 * 100
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", cell_count)
    assert len(list(read_sheet(path).rows)) == 2
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", cell_count - 1)
    scanner = XlsxScanner(XmlArchive(zipfile.ZipFile(io.BytesIO(path.read_bytes())), lambda: None))
    with pytest.raises(InputError, match="spans"):
        scanner.scan_sheet("Data")


def test_distant_empty_xlsx_cell_is_ignored(tmp_path):
    rows = "<row><c><v>1</v></c><c><v>2</v></c></row>" * 3
    rows += '<row><c r="XFD1048576" s="0"/></row>'
    assert read_with_memory_limit(write_xlsx(tmp_path, rows, dimension="A1:XFD1048576")) == "3"


def test_shared_string_counts_once_per_cell(tmp_path):
    rows = "".join(f'<row><c r="A{line}" t="s"><v>0</v></c></row>' for line in range(1, 5000))
    path = write_xlsx(tmp_path, rows, shared_strings=f"<sst><si><t>{'a' * 10**6}</t></si></sst>")
    assert "100,000,000 characters" in read_with_memory_limit(path)


def test_distant_xls_cells_are_rejected(tmp_path):
    workbook = xlwt.Workbook()
    for name in "ABC":
        sheet = workbook.add_sheet(name)
        sheet.write(0, 0, 1)
        sheet.write(65_535, 255, 1)
    workbook.save(str(tmp_path / "book.xls"))
    assert "10,000,000 cells" in read_with_memory_limit(tmp_path / "book.xls")
