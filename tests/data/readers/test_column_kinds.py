"""Flags, units, dates, durations, identifiers, categories, class labels and frequencies."""

import numpy as np
import pytest
from samples import REGRESSION_DIRECTORY, run_command, run_json_command

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.dates import format_iso_date
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import AmbiguousColumnError


def read_cells(cells, header="v"):
    text = "\n".join(
        f"{label}\t{cell}" for label, cell in zip("nABCDEFGH", [header, *cells], strict=False)
    )
    return select_sample(read_text(text, "t"), header).target


@pytest.mark.parametrize(
    "cell",
    [
        "175#",
        "175*",
        "175 p",
        "175p",
        "175 be",
        "175 (e)",
        "175[1]",
        "175 p)",
        "*175",
        "175[note 2]",
        "175cm",
        "175 CM",
    ],
)
@pytest.mark.parametrize("index", [0, 2])
def test_a_flag_or_an_optional_unit_keeps_the_value(cell, index):
    cells = ["160", "181", "168"]
    cells.insert(index, cell)
    assert read_cells(cells).values[index] == 175


@pytest.mark.parametrize(
    "cells",
    [["160", "181", "1.75m"], ["3", "900", "2k"], ["60kg", "70kg", "90lb"], ["0.3", "0.2", "25%"]],
)
def test_values_on_different_scales_are_refused(cells):
    with pytest.raises(InputError, match=r"mixes units.*line 4"):
        read_cells(cells)


def test_a_first_row_with_a_unit_is_not_a_header():
    assert select_regression(read_text("175cm,60\n160,52\n181,77", "t")).row_count == 3


def test_durations_are_in_the_unit_of_their_first_field():
    assert read_cells(["1:30:00", "26:15:00", "0:00:36"]).values == pytest.approx(
        [1.5, 26.25, 0.01]
    )
    assert read_cells(["4:30", "5:15"]).values == pytest.approx([4.5, 5.25])


@pytest.mark.parametrize(
    "header",
    ["일자리수", "Sales to date", "updates", "date palms", "Dateline views", "monthly pay"],
)
def test_a_header_that_only_contains_a_date_word_is_a_number(header):
    assert read_cells(["31000", "35000", "45000"], header).kind == "number"


@pytest.mark.parametrize("header", ["date", "Order Date", "orderDate", "측정일자", "날짜(일)"])
def test_serial_numbers_under_a_date_header_are_dates(header):
    assert format_iso_date(read_cells(["45322", "45323"], header).values[0]) == "2024-01-31"


@pytest.mark.parametrize(
    "years", [[1955, 1962, 1968], [1935, 1960, 1987], [1998, 2003, 2024], [1948, 1969, 2001]]
)
def test_two_digit_years_form_the_shortest_span(years):
    values = read_cells([f"15-Jan-{year % 100:02}" for year in years]).values
    assert [format_iso_date(value) for value in values] == [f"{year}-01-15" for year in years]


def test_month_and_day_is_not_read_as_month_and_year():
    with pytest.raises(InputError, match="a day or a year"):
        read_cells(["Jan-11", "Jan-12", "Jan-13", "Jan-14"])


@pytest.mark.parametrize(
    "header, start",
    [
        ("Student No.", 101),
        ("학번", 2023001),
        ("Mobile", 1055512300),
        ("zip code", 60601),
        ("key", 2023100100),
    ],
)
def test_an_identifier_is_never_a_default(header, start):
    rows = [f"{start + offset},{a},{b}" for offset, a, b in [(7, 1, 54), (90, 3, 64), (41, 2, 61)]]
    assert [
        c.name
        for c in select_regression(read_text("\n".join([f"{header},a,b", *rows]), "t")).columns
    ] == ["a", "b"]
    with pytest.raises(InputError, match="only “a”"):
        select_regression(
            read_text("\n".join([f"{header},a", *(row.rpartition(",")[0] for row in rows)]), "t")
        )


def test_a_category_gives_named_indicators_and_accepts_a_level_in_a_prediction():
    report = run_json_command(
        "fit",
        REGRESSION_DIRECTORY / "three_categories.csv",
        "--x=area",
        "--x=zone",
        "--y=rent",
        "--predict=80,West",
    )
    assert report["x"] == ["area", "zone = north", "zone = west"]
    assert report["prediction"] == pytest.approx(
        np.dot(report["weights"], [80, 0, 1]) + report["bias"]
    )


def test_the_levels_of_a_category_are_those_of_the_used_rows():
    text = "g,y\nb,1\nC,4\nd,2\nB,7\nc,3\na,\n"
    data = select_regression(read_text(text, "t"), ["g"], "y")
    assert [column.name for column in data.features] == ["g = C", "g = d"]
    assert data.to_matrix()[:, :2].tolist() == [[0, 0], [1, 0], [0, 1], [0, 0], [1, 0]]


def test_a_two_valued_outcome_says_which_value_is_one():
    arguments = "fit", REGRESSION_DIRECTORY / "signed_labels.csv", "--loss=logistic"
    assert run_json_command(*arguments)["levels"] == ["-1", "1"]
    assert "outcome (0 = -1, 1 = 1)" in run_command(*arguments)[1]


def test_an_unnamed_frequency_column_asks_and_an_option_settles_it():
    table = read_text("goals,matches\n0,5\n1,9\n2,4\n3,0\n4,2\nTotal,20", "t")
    with pytest.raises(AmbiguousColumnError, match="frequency"):
        select_sample(table)
    assert select_sample(table, frequency="matches").target.values.mean() == 25 / 20
    assert select_sample(table, frequency="none").row_count == 5


@pytest.mark.parametrize("header", ["day,count", "id,frequency", "year,n"])
def test_a_series_of_counts_is_not_a_frequency_table(header):
    assert select_sample(read_text(f"{header}\n1,5\n2,9\n3,4", "t")).target.values.tolist() == [
        5,
        9,
        4,
    ]


@pytest.mark.parametrize(
    "count, message", [("-1", "whole numbers"), ("1.5", "whole numbers"), ("1e12", "limit")]
)
def test_an_invalid_frequency_is_refused(count, message):
    with pytest.raises(InputError, match=message):
        select_sample(read_text(f"v,w\n1,5\n2,{count}\n3,4", "t"), frequency="w")


@pytest.mark.parametrize(
    "levels", [("Mild", "None", "Severe"), ("AS", "EU", "NA"), ("1A", "1B", "2A")]
)
def test_a_level_may_look_like_a_missing_value_or_a_number(levels):
    text = "g,y\n" + "".join(f"{level},{y}\n" for y, level in enumerate(levels * 2))
    data = select_regression(read_text(text, "t"), ["g"], "y")
    assert (data.row_count, [column.levels[1] for column in data.features]) == (6, list(levels[1:]))


def test_an_open_class_in_a_frequency_table_is_not_dropped_silently():
    with pytest.raises(AmbiguousColumnError, match="Line 5"):
        select_sample(read_text("k,frequency\n0,9\n1,7\n2,4\n3+,2", "t"))


def test_a_frequency_table_from_r_has_a_row_index():
    table = read_text('"","Var1","Freq"\n"1","0",9\n"2","1",7\n"3","2",4', "t")
    assert select_sample(table).target.values.mean() == 15 / 20
