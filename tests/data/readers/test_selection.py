import json

import numpy as np
import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.reader import read_table, read_text
from gd_visualizer.data.readers.selection import select_regression, select_sample


def select_column_names(text, x=(), y=None):
    return [column.name for column in select_regression(read_text(text, "t"), x, y).columns]


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("y,x\n5,1\n3,2\n9,3", ["x", "y"]),
        ("x,y,z\n1,5,2\n2,3,8\n3,9,4", ["x", "y"]),
        ("hours,score\n1,5\n2,3\n3,9", ["hours", "score"]),
        ("No,a,b\n1,5,2\n2,3,8\n3,9,4", ["a", "b"]),
        ("X,a,b\n1,5,2\n2,3,8\n3,9,4", ["a", "b"]),
        (",a,b\n7,5,2\n2,3,8\n4,9,4", ["a", "b"]),
        ("a,b,student_id\n5,2,71\n3,8,12\n9,4,55", ["a", "b"]),
        ("station,a,b,c\n8,5,2,0\n8,3,8,0\n8,9,4,0", ["a", "b"]),
        ("id,hours,score\n1,1,5\n2,2,3\n3,3,9", ["hours", "score"]),
        ("sales,date\n5,2024-01-01\n3,2024-01-02", ["date", "sales"]),
        ("date,a,b\n2024-01-01,5,2\n2024-01-02,3,8", ["a", "b"]),
        ("name,hours,passed\nA,5,yes\nB,3,no\nC,9,yes", ["hours", "passed"]),
        ("a,b\n1,2", ["a", "b"]),
        ("a,b\n4,2\n4,3", ["a", "b"]),
        ("a,b\n2,4\n3,4", ["a", "b"]),
    ],
)
def test_default_regression_columns(text, expected_names):
    assert select_column_names(text) == expected_names


def test_column_name_takes_precedence_over_position():
    text = "Age,age,1,Net  pay\n5,2,7,1\n3,8,1,4"
    assert select_column_names(text, ["age", "1", " net_pay"], "2") == [
        "age",
        "1",
        "Net  pay",
        "age",
    ]
    assert select_column_names(text, y="Age") == ["age", "Age"]
    assert select_column_names(text, ["4"]) == ["Net  pay", "1"]


@pytest.mark.parametrize(
    ("text", "x", "expected_message"),
    [
        ("a,b\n1,2", ["c"], "no column “c”; the columns are “a”, “b”"),
        ("a,b\n1,2", ["0"], "no column “0”"),
        ("a,b\n1,2", ["a"] * 51, "the limit is 50"),
        ("a\n1\n2", [], "only “a”"),
        ("a,b\nu,v\nw,z\nq,r", [], "no column of numbers"),
    ],
)
def test_invalid_selection_error_messages(text, x, expected_message):
    with pytest.raises(InputError, match=expected_message):
        select_column_names(text, x)


def test_default_sample_column():
    table = read_text("id,year,score,flip\n0,2001,75,H\n1,2002,80,T", "t")
    assert select_sample(table).target.name == "score"
    assert select_sample(table, binary=True).target.name == "flip"
    assert select_sample(table).features == ()


def test_only_selected_columns_skip_rows_and_their_lines_are_listed():
    table = read_text("a,b,c\n1,2,3\n" + "1,2,\n" * 30, "t")
    assert select_regression(table, ["a"], "b").skipped_count == 0
    dataset = select_regression(table, ["a"], "c")
    assert dataset.skipped_count == 30
    assert [row.line_number for row in dataset.skipped_rows] == list(range(3, 33))


def test_as_saved_files_give_expected_coefficients(shared_data):
    directory = shared_data / "as-saved"
    for expected in json.loads((directory / "expected.json").read_text(encoding="utf-8")):
        dataset = select_regression(
            read_table(directory / expected["file"]), [expected["x"]], expected["y"]
        )
        coefficients = np.polyfit(dataset.features[0].values, dataset.target.values, 1)
        assert dataset.row_count == expected["rows"], expected["file"]
        assert coefficients == pytest.approx([expected["slope"], expected["intercept"]]), expected[
            "file"
        ]


def test_default_columns_of_published_files(shared_data):
    directory = shared_data / "published"
    demand = select_regression(read_table(directory / "pittsburgh_demand.csv"))
    assert [column.name for column in demand.columns] == ["high_temp_f", "peak_demand_gw"]
    assert select_sample(read_table(directory / "horse_kicks.csv")).target.name == "deaths"
    assert (
        select_sample(read_table(directory / "challenger.csv"), binary=True).target.name == "Fail"
    )
