"""Delimited text gives the same values in every format, or an InputError that states the cause."""

import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.reader import read_table, read_text
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import ReadOptions

EXPECTED_X, EXPECTED_Y = [1.5, -2, 30], [1200, 34000.5, 560]
DATA_ROWS = "1.5,1200\n-2,34000.5\n30,560\n"
PLAIN_CSV = "a,b\n" + DATA_ROWS


def read_xy(text, x="a", y="b", **options):
    """Return (x values, y values, skipped row count) for the table in `text`."""
    dataset = select_regression(read_text(text, "t", ReadOptions(**options)), [x], y)
    return (
        dataset.features[0].values.tolist(),
        dataset.target.values.tolist(),
        dataset.skipped_count,
    )


EQUIVALENT_TEXTS = {
    "plain": PLAIN_CSV,
    "crlf": PLAIN_CSV.replace("\n", "\r\n"),
    "cr": PLAIN_CSV.replace("\n", "\r"),
    "doubled cr": PLAIN_CSV.replace("\n", "\r\r\n"),
    "no trailing newline": PLAIN_CSV.strip(),
    "tabs": PLAIN_CSV.replace(",", "\t"),
    "semicolons": PLAIN_CSV.replace(",", ";"),
    "pipes": PLAIN_CSV.replace(",", "|"),
    "spaces": "  a    b\n 1.5  1200\n-2 \t34000.5  \n  30 560\n",
    "extra spaces": PLAIN_CSV.replace(",", " , ").replace("\n", " \n\t"),
    "quoted": '"a","b"\n"1.5","1200"\n"-2", "34000.5"\n"30","560"\n',
    "trailing separator": PLAIN_CSV.replace("\n", ",\n"),
    "trailing separator below": "a,b\n" + DATA_ROWS.replace("\n", ",\n"),
    "thousands of empty columns": PLAIN_CSV.replace("\n", "," * 1500 + "\n"),
    "blank rows": "\n\na,b\n\n1.5,1200\n,\n  \n-2,34000.5\n30,560\n,\n,\n",
    "titles": "My report, 2024\nSecond line\n\n" + PLAIN_CSV,
    "padded title": "Report,\n,\n" + PLAIN_CSV,
    "metadata": "Station,108\nYear,2024\n\n" + PLAIN_CSV,
    "metadata as numbers": "2024\n" + PLAIN_CSV,
    "metadata above a wide table": "Rows,3\nn,a,b\nA,1.5,1200\nB,-2,34000.5\nC,30,560\n",
    "comments": '# one, "two\n#three\na,b\n1.5,1200\n# 9,9\n#9,9\n-2,34000.5\n30,560 # last\n',
    "commented header": "# a,b\n" + DATA_ROWS,
    "commented header with spaces": "# a b\n" + DATA_ROWS.replace(",", " "),
    "hash as a name": "#,a,b\n1,1.5,1200\n2,-2,34000.5\n3,30,560\n",
    "hash in labels": "rank,a,b\n#1,1.5,1200\n#2,-2,34000.5\n#3,30,560\n",
    "units row": "a,b\ncm,kg\n" + DATA_ROWS,
    "two header rows": "Group,\n" + PLAIN_CSV,
    "merged header": "a,Scores,\n,b,c\n1.5,1200,1\n-2,34000.5,1\n30,560,1\n",
    "repeated header": "a,b\n1.5,1200\na,b\n-2,34000.5\n30,560\n",
    "sep line": "sep=;\n" + PLAIN_CSV.replace(",", ";"),
    "code fence": f"```csv\n{PLAIN_CSV}```\n",
    "markdown": "| a | b |\n|---|--:|\n| 1.5 | 1200 |\n| -2 | 34000.5 |\n| 30 | 560 |\n",
    "unnamed index": ",a,b\n0,1.5,1200\n1,-2,34000.5\n2,30,560\n",
    "row names of R": '"a" "b"\n"1" 1.5 1200\n"2" -2 34000.5\n"3" 30 560\n',
    "names with spaces": "city a b\nNew York 1.5 1200\nRome -2 34000.5\nOslo 30 560\n",
    "line break in a cell": 'n,a,b\n"one\ntwo",1.5,1200\nx,-2,34000.5\n5\'1",30,560\n',
    "note past the last column": "a,b\n1.5,1200,checked\n-2,34000.5\n30,560\n",
    "numbers inside text": "a,b,tags\n1.5,1200,1;2 3;4\n-2,34000.5,5;6 7;8\n30,560,9;1 2;3\n",
    "row-oriented": "a\t1.5\t-2\t30\nb\t1200\t34000.5\t560\n",
    "decimal commas": "a;b\n1,5;1200\n-2;34000,5\n30;560\n",
    "decimal commas and spaces": "a b\n1,5 1200\n-2 34000,5\n30 560\n",
    "quoted decimal commas": 'a,b\n"1,5",1200\n-2,"34000,5"\n30,560\n',
    "thousands commas": 'a,b\n1.5,"1,200"\n-2,"34,000.5"\n30,560\n',
    "thousands points": "a;b\n1,5;1.200\n-2;34.000,5\n30;560\n",
    "thousands spaces": "a;b\n1,5;1\xa0200\n-2;34 000,5\n30;560\n",
    "thousands apostrophes": "a;b\n1.5;1'200\n-2;34’000.5\n30;560\n",
    "decimal separator per column": "a;b\n1,5;1200\n-2;34000.5\n30;560\n",
    "currency and percent": 'a,b\n1.5%,"$1,200"\n-2%,$34000.50\n30 %,560\n',
    "units": "a,b\n1.5 kg,1200원\n-2 kg,34000.5원\n30kg,560원\n",
    "unicode minus": PLAIN_CSV.replace("-", "−"),
    "parentheses": PLAIN_CSV.replace("-2", "(2)"),
    "trailing minus": PLAIN_CSV.replace("-2", "2-"),
    "full width": PLAIN_CSV.replace("1.5", "１．５"),
    "exponents": "a,b\n.15E+01,1.2e3\n-2.,3.40005D4\n+30,560\n",
    "header case": "A , B\n" + DATA_ROWS,
}


@pytest.mark.parametrize("text", EQUIVALENT_TEXTS.values(), ids=EQUIVALENT_TEXTS)
def test_equivalent_formats_give_the_same_values(text):
    assert read_xy(text) == (EXPECTED_X, EXPECTED_Y, 0)


@pytest.mark.parametrize("text", EQUIVALENT_TEXTS.values(), ids=EQUIVALENT_TEXTS)
def test_resolved_options_reproduce_the_table(text):
    table = read_text(text, "t")
    reread_table = read_text(text, "t", table.options)
    assert (reread_table.names, reread_table.get_preview_rows(9)) == (
        table.names,
        table.get_preview_rows(9),
    )


@pytest.mark.parametrize(
    "row",
    [
        *("7,", "7", ",7", "NA,7", "7,?", "***,7", "7,inf", "nan,7", "#N/A,7", "#DIV/0!,7"),
        *("7,-", "about 7,7", "absent,absent", "7,1_000", "7,10²"),
    ],
)
@pytest.mark.parametrize("line_index", [1, 2, 4])
def test_row_with_missing_value_is_skipped_and_counted(row, line_index):
    lines = PLAIN_CSV.splitlines()
    lines.insert(line_index, row)
    text = "\n".join(lines)
    assert read_xy(text) == (EXPECTED_X, EXPECTED_Y, 1)
    assert [
        skipped.line_number for skipped in select_regression(read_text(text, "t")).skipped_rows
    ] == [line_index + 1]


@pytest.mark.parametrize(
    "last_line", ["Total,29.5,35760.5", "합계,29.5,35760.5", "Source: a survey"]
)
def test_summary_and_note_rows_are_skipped(last_line):
    text = f"n,a,b\nyes,1.5,1200\nno,-2,34000.5\nno,30,560\n{last_line}\n"
    assert read_xy(text) == (EXPECTED_X, EXPECTED_Y, 1)
    assert read_xy(text, y="n") == (EXPECTED_X, [1, 0, 0], 1)


def test_second_table_is_skipped_and_counted():
    assert read_xy(PLAIN_CSV + "\nu,v\n7,8\n") == (EXPECTED_X, EXPECTED_Y, 2)


def test_short_rows_are_skipped_when_in_the_majority():
    assert read_xy("a,b\n1,2\n3\n4\n5\n6,7\n") == ([1, 6], [2, 7], 3)


def test_repeated_total_label_is_not_a_summary_row():
    assert read_xy("sex,a,b\nTotal,1.5,1200\nMale,-2,34000.5\nTotal,30,560\n") == (
        EXPECTED_X,
        EXPECTED_Y,
        0,
    )


@pytest.mark.parametrize(
    ("text", "expected_names", "expected_row_count"),
    [
        (DATA_ROWS, ("Column 1", "Column 2"), 3),
        ("A title\n" + DATA_ROWS, ("Column 1", "Column 2"), 3),
        ("NA,1\n" + DATA_ROWS, ("Column 1", "Column 2"), 4),
        ("1,5\n2,7\n3,9\n", ("Column 1", "Column 2"), 3),
        ("Kim,1,2\nLee,3,4\n", ("Column 1", "Column 2", "Column 3"), 2),
        ("2019,2020\n" + DATA_ROWS, ("2019", "2020"), 3),
        ("2019,2020\n2001,2003\n1999,2000\n", ("Column 1", "Column 2"), 3),
        ("Country,2019,2020\nPeru,1,2\nChad,3,4\n", ("Country", "2019", "2020"), 2),
        ("Title,,\nCountry,2019,2020\nPeru,1,2\nChad,3,4\n", ("Country", "2019", "2020"), 2),
        ("dose,10,20\n1,2,3\n4,5,6\n", ("dose", "10", "20"), 2),
        (",0,1\n0,1.5,2\n1,3,4\n", ("Column 1", "0", "1"), 2),
        ("x,x,x (2)\n1,2,3\n", ("x", "x (3)", "x (2)"), 1),
        ("age<b years,# of rooms\n" + DATA_ROWS, ("age<b years", "# of rooms"), 3),
        ("# of rooms,price\n" + DATA_ROWS, ("# of rooms", "price"), 3),
        ("m,s\n" + DATA_ROWS, ("m", "s"), 3),
        ("h (cm) w (kg)\n1 2\n3 4\n", ("h (cm)", "w (kg)"), 2),
        ("Study hours   Exam score\n1   2\n3   4\n", ("Study hours", "Exam score"), 2),
        ("speed,\n75,\n80,\n", ("speed",), 2),
        ("speed\nabout 70\n75\n80\n", ("speed",), 3),
        ("Place,Seoul\nYear,2024\n\nname,score\nKim,1\nLee,2\n", ("name", "score"), 2),
        (",a,b\n0,1,2\n\n,a,b\n1,3,4\n2,5,6\n", ("Column 1", "a", "b"), 3),
        ("Exam score\n75\n80\n", ("Exam score",), 2),
        ("flip\nH\nT\nH\n", ("flip",), 3),
        ("H\nT\nT\n", ("Column 1",), 3),
        ("n flip\n1 H\n2 T\n", ("n", "flip"), 2),
    ],
)
def test_header_detection(text, expected_names, expected_row_count):
    table = read_text(text, "t")
    assert (table.names, table.row_count) == (expected_names, expected_row_count)


@pytest.mark.parametrize(
    ("text", "expected_values"),
    [
        ("height\n1,5\n1,75\n", [1.5, 1.75]),
        ("1,5\n2\n1,75\n", [1.5, 2, 1.75]),
        ("price\n1,200\n560\n", [1200, 560]),
        ("weight\n12 kg\n13 kg\n", [12, 13]),
        ("5 Jan 1970\n6 Jan 1970\n", [4, 5]),
        ("75,80,90\n", [75, 80, 90]),
    ],
)
def test_single_column_detection(text, expected_values):
    assert select_sample(read_text(text, "t")).target.values.tolist() == expected_values


def test_read_options_override_detection():
    assert read_xy("9,9\n1,2\n" + DATA_ROWS, "1", "2", header_row=2) == (EXPECTED_X, EXPECTED_Y, 0)
    assert read_xy("2019,2020\n1,2\n", "1", "2", header_row=0) == ([2019, 1], [2020, 2], 0)
    assert read_xy(PLAIN_CSV.replace(",", ":"), separator=":") == (EXPECTED_X, EXPECTED_Y, 0)
    assert read_xy(PLAIN_CSV.replace(",", "\t"), separator="tab") == (EXPECTED_X, EXPECTED_Y, 0)


@pytest.mark.parametrize(
    ("text", "options", "expected_message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("x,y\n", {}, "no rows"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", {}, "Line 2 has 4 values for 2 columns"),
        ("a,b\n1,560\n2,1,200\n3,700\n", {}, "Line 3 has 3 values"),
        ("a,b\n1,1,200\n2,2,400\n", {}, "Line 2 has 3 values"),
        ('n,a,b\n"Ann,1,2\nBo,3,4\n"Cy",5,6\n', {}, "Line 2 has a quotation mark"),
        ("a;b\n1,5;1\n2.5;2\n", {}, "“2.5” on line 3"),
        ("a,b\n900,1\n800,1\n1.2k,2\n", {}, "“1.2k” on line 4"),
        ("a,b\nx,1\ny,2\nz,3\n", {}, "text such as “x”"),
        ("a,b\n,1\nNA,2\n", {}, "“a” has no values"),
        ("a,b\n,1\n2,\n", {}, "No row has a value"),
        ("a,b\n1,2\n3,-1e101\n", {}, "line 3, past the limit"),
        (PLAIN_CSV, {"header_row": 9}, "Line 9"),
        (PLAIN_CSV, {"header_row": -1}, "Header must.*got -1"),
        (PLAIN_CSV, {"separator": "ab"}, "Separator must.*“ab”"),
        (PLAIN_CSV, {"decimal": "x"}, "Decimal mark must.*“x”"),
        (PLAIN_CSV, {"date_order": "x"}, "Dates must.*dmy.*“x”"),
    ],
)
def test_invalid_input_error_messages(text, options, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_xy(text, **options)


@pytest.mark.parametrize(
    ("encoding", "x", "y"),
    [(name, "공부 시간", "시험 점수") for name in ("utf_8", "utf_8_sig", "utf_16", "cp949")]
    + [("cp1252", "température", "coût"), ("utf_16_le", "a", "b")],
)
def test_detected_and_explicit_encodings(tmp_path, encoding, x, y):
    path = tmp_path / "data.csv"
    path.write_bytes(f"{x},{y}\n{DATA_ROWS}".encode(encoding))
    for options in (ReadOptions(), ReadOptions(encoding=encoding)):
        table = read_table(path, options)
        assert (table.title, table.names, table.row_count) == ("data.csv", (x, y), 3)
