"""Long files, size limits, progress reporting and invalid input."""

import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers import delimited, limits, splitting
from gd_visualizer.data.readers.reader import read_table, read_text
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import ReadOptions
from gd_visualizer.data.readers.typed_values import parse_date, parse_number, parse_values

HYPOTHESIS_SETTINGS = settings(max_examples=200, derandomize=True, deadline=None, database=None)
FRAGMENTS = [*'0129,,;\t  \n\n\n\r".-#e%$(x', "1.5", "1,200", "NA", "H", "T", "2024", "1e999"]
FRAGMENTS += ["2024-01-05", "1/2/24", "Total", "date", "년", "−", "\0", "²", "٣"]
TABLE_LIKE_TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)
LONG_CSV = "x,y\n" + "".join(f"{n},{n / 8}\n" for n in range(3000))


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(splitting, "CHUNK_LENGTH", 700)


def assert_table_is_valid(table):
    assert len(set(table.names)) == len(table.names) == len(table.get_preview_rows(1)[0])
    for select in (select_regression, select_sample):
        with suppress(InputError):
            assert np.isfinite(select(table).to_matrix()).all()


@HYPOTHESIS_SETTINGS
@given(st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe"]), st.binary())
def test_arbitrary_bytes_give_table_or_input_error(tmp_path_factory, signature, data):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(signature + data)
    with suppress(InputError):
        assert_table_is_valid(read_table(path))


@HYPOTHESIS_SETTINGS
@given(TABLE_LIKE_TEXT, st.sampled_from([None, 0, 1, 2]), st.sampled_from([None, ",", " "]))
def test_arbitrary_text_gives_table_or_input_error(text, header_row, separator):
    with suppress(InputError):
        assert_table_is_valid(
            read_text(text, "t", ReadOptions(header_row=header_row, separator=separator))
        )
    for parse in (parse_values, parse_number, parse_date):
        with suppress(InputError):
            parse(text)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("seed", range(3))
def test_numpy_parser_matches_csv_parser(small_chunks, monkeypatch, separator, seed):
    irregular_rows = [
        "",
        ",,",
        "# a,1,2",
        "name,x,y",
        "A,NA,1",
        "A,1",
        '"A\nB",1,2',
        'A,"1",inf',
        "A,−1,2",
    ]
    generator = random.Random(seed)
    rows = [
        generator.choice(irregular_rows)
        if generator.random() < 0.01
        else f"{'AB'[n % 2]},{n},{n / 8}"
        for n in range(3000)
    ]
    text = "\r\n".join(["name,x,y", *rows]).replace(",", separator)
    numpy_dataset = select_regression(read_text(text, "t"), ["x"], "y")
    monkeypatch.setattr(delimited, "_parse_chunk_with_numpy", lambda *arguments: None)
    assert numpy_dataset == select_regression(read_text(text, "t"), ["x"], "y")
    assert numpy_dataset.row_count > 2900


@pytest.mark.parametrize(
    ("ambiguous_cell", "last_cell", "expected_first_value"),
    [("1", "2,5", 1), ("1.234", "1.234,5", 1234), ("01/02/1970", "01/13/1970", 1)],
)
def test_last_row_resolves_ambiguous_format(
    small_chunks, ambiguous_cell, last_cell, expected_first_value
):
    text = "a;b\n" + f"{ambiguous_cell};1\n" * 2000 + f"{last_cell};1\n"
    dataset = select_sample(read_text(text, "t"), "a")
    assert (dataset.row_count, dataset.target.values[0]) == (2001, expected_first_value)


def test_header_is_detected_after_long_preamble(small_chunks):
    table = read_text("# a note about the data\n" * 100 + LONG_CSV, "t")
    assert (table.names, table.row_count, table.options.header_row) == (("x", "y"), 3000, 101)


def test_progress_is_monotonic_and_callback_can_cancel(small_chunks):
    fractions = []
    read_text(LONG_CSV, "t", progress=fractions.append)
    assert len(fractions) > 20
    assert fractions == sorted(fractions)
    assert (fractions[0] >= 0, fractions[-1]) == (True, 1)
    for threshold in (0.1, 0.8):

        def cancel_after_threshold(fraction, threshold=threshold):
            if fraction > threshold:
                raise ValueError("cancelled")

        with pytest.raises(ValueError, match="cancelled"):
            read_text(LONG_CSV, "t", progress=cancel_after_threshold)


@pytest.mark.parametrize(
    ("limit_name", "expected_message"),
    [("MAX_BYTES", "MB"), ("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_CELLS", "cells")],
)
def test_exceeded_limit_raises_input_error(tmp_path, monkeypatch, limit_name, expected_message):
    (tmp_path / "long.csv").write_text(LONG_CSV)
    monkeypatch.setattr(limits, limit_name, 1)
    with pytest.raises(InputError, match=expected_message):
        read_table(tmp_path / "long.csv")


@pytest.mark.parametrize(
    ("data", "encoding", "expected_message"),
    [
        (b"", None, "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, None, "neither a workbook nor text"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), None, "damaged"),
        (b"x,y\n\xff,1", "utf-8", "not written in"),
        (b"x,y\n1,1", "klingon", "no encoding"),
    ],
)
def test_invalid_file_content_raises_input_error(tmp_path, data, encoding, expected_message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match=expected_message):
        read_table(tmp_path / "file", ReadOptions(encoding=encoding))


def test_directory_or_missing_path_raises_input_error(tmp_path):
    for path, expected_message in [(tmp_path, "folder"), (tmp_path / "gone.csv", "no file")]:
        with pytest.raises(InputError, match=expected_message):
            read_table(path)
