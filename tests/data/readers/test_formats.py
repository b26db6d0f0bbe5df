"""Per-column format inference for numbers, dates and binary labels."""

import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.selection import select_sample
from gd_visualizer.data.readers.table import AmbiguousColumnError, ReadOptions

JAN_5, JAN_31 = 19727, 19753  # 2024-01-05 and 2024-01-31, in days since 1970-01-01


def make_table(cells, separator="\t", name="v", **options):
    rows = [f"{name}{separator}n", *(f'"{cell}"{separator}7' for cell in cells)]
    return read_text("\n".join(rows), "t", ReadOptions(**options))


def read_target_column(cells, separator="\t", name="v", **options):
    return select_sample(make_table(cells, separator, name, **options), name).target


@pytest.mark.parametrize(
    ("cells", "separator", "expected_values"),
    [
        (["1,234", "2,5"], "\t", [1.234, 2.5]),
        (["1,234", "0,125"], "\t", [1.234, 0.125]),
        (["1,234", "1,234,567"], ";", [1234, 1234567]),
        (["1,234", "5,678"], ",", [1234, 5678]),
        (["1,200", "560"], "\t", [1200, 560]),
        (["$1,234", "$5,678"], "\t", [1234, 5678]),
        (["1.234", "5.678"], "\t", [1.234, 5.678]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["1,23,456", "-.18", "3504."], ",", [123456, -0.18, 3504]),
        (["-$5", "$-5", "($5)", "$(5)"], ",", [-5] * 4),
        (["1,5 €", "2 €"], ";", [1.5, 2]),
        (["5%", "0"], ",", [5, 0]),
        (["20240101", "20240199", "20240102"], ",", [20240101, 20240199, 20240102]),
    ],
)
def test_number_formats(cells, separator, expected_values):
    assert read_target_column(cells, separator).values.tolist() == expected_values


def test_point_is_ambiguous_with_semicolons_despite_korean_header():
    with pytest.raises(AmbiguousColumnError):
        read_target_column(["2.780", "773"], ";", name="대수")


def test_ambiguous_column_uses_file_defaults():
    assert select_sample(read_text("a;b\n1,5;39.343\n", "t"), "b").target.values == [39343]
    assert select_sample(read_text("a;b\n1.5;39.343\n", "t"), "b").target.values == [39.343]
    assert select_sample(read_text("구\t인구\n가\t39,343\n", "t")).target.values == [39343]


@pytest.mark.parametrize(
    ("cells", "option", "expected_message", "option_value", "expected_first_value"),
    [
        (["1,234", "5,678"], "decimal", "“1,234” could be 1234 or 1.234", ",", 1.234),
        (["1.234", "5.678"], "decimal", "“1.234” could be 1.234 or 1234", ",", 1234),
        (["01/01/2024", "01/05/2024"], "date_order", "2024-05-01 or 2024-01-05", "mdy", 19723),
        (["24.01.05"], "date_order", "2005-01-24 or 2024-01-05", "ymd", JAN_5),
    ],
)
def test_ambiguous_column_raises_only_when_selected(
    cells, option, expected_message, option_value, expected_first_value
):
    ambiguous_table = make_table(cells, ";")
    assert ambiguous_table.is_usable(0)
    assert select_sample(ambiguous_table, "n").row_count == len(cells)
    with pytest.raises(AmbiguousColumnError, match=f"“v”.*{expected_message}") as exception_info:
        select_sample(ambiguous_table, "v")
    assert exception_info.value.option == option
    assert (
        read_target_column(cells, ";", **{option: option_value}).values[0] == expected_first_value
    )


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-05", "2024-01-31"),
        ("2024/1/5", "2024/1/31"),
        ("2024. 1. 5.", "2024.01.31"),
        ("2024년 1월 5일", "2024년 01월 31일 수요일"),
        ("2024-01-05 (금)", "Wed, 31 Jan 2024"),
        ("05/01/2024", "31/01/2024"),
        ("1/5/24", "1/31/24"),
        ("05.01.2024", "31.01.2024"),
        ("5 Jan 2024", "31-Jan-24"),
        ("Jan 5, 2024", "January 31st, 2024"),
        ("20240105", "20240131"),
        ("45296", "45322"),
        ("2024-01-05T00:00:00", "2024-01-31 00:00"),
        ("2024-01-05T09:00:00+09:00", "2024-01-31 12:00 AM"),
    ],
)
def test_date_formats(cells):
    dates = read_target_column(cells, name="date")
    assert (dates.kind, dates.values.tolist()) == ("date", [JAN_5, JAN_31])


@pytest.mark.parametrize(
    "cell", ["2024-04", "2024년 4월", "Apr 2024", "2024Q2", "202404", "2024.04"]
)
def test_month_or_quarter_parses_as_its_first_day(cell):
    assert read_target_column([cell], name="date").values == [19814]


def test_time_parses_as_fraction_of_day():
    cells = ["1970-01-02 06:00", "1970-01-02 오후 6:00:00", "1/2/1970 6:00 PM", "1/13/1970"]
    assert read_target_column(cells).values.tolist() == [1.25, 1.75, 1.75, 12]


def test_years_parse_as_numbers():
    assert read_target_column(["2023", "2024"], name="date").kind == "number"


def test_invalid_date_is_skipped_and_mixed_orders_are_rejected():
    assert (
        select_sample(make_table(["2024-01-05", "2024-02-30", "2024-01-31"]), "v").skipped_count
        == 1
    )
    with pytest.raises(InputError, match="“01/31/2024” on line 3"):
        read_target_column(["31/01/2024", "01/31/2024"])


@pytest.mark.parametrize(
    ("cells", "expected_levels", "expected_values"),
    [
        (["yes", "no", "Yes", "NA"], ("no", "yes"), [1, 0, 1]),
        (["H", "T"], ("T", "H"), [1, 0]),
        (["F", "T"], ("F", "T"), [0, 1]),
        (["앞", "뒤"], ("뒤", "앞"), [1, 0]),
        (["아니오", "예"], ("아니오", "예"), [0, 1]),
        (["O", "X"], ("X", "O"), [1, 0]),
        (["H", "H"], ("T", "H"), [1, 1]),
        (["male", "female", "male"], ("female", "male"), [1, 0, 1]),
    ],
)
def test_binary_labels(cells, expected_levels, expected_values):
    column = read_target_column(cells)
    assert (column.kind, column.levels, column.values.tolist()) == (
        "binary",
        expected_levels,
        expected_values,
    )
