"""Every line is a used row, a header, or a skipped row with a reason; and no datum is lost."""

import numpy as np
import pytest
from random_tables import CLEAN_KINDS, format_table, make_clean_matrix

from gd_visualizer.data.readers import splitting
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import AmbiguousColumnError, ReadOptions

SCORES = ["name,a,b", "Ann,1,54", "Bo,3,64", "Cy,2,61", "Di,5,74", "Ed,4,71", "Flo,7,84"]


def read_lines(lines, **options):
    return select_regression(read_text("\n".join(lines), "t", ReadOptions(**options)), ["a"], "b")


def list_skipped(lines, **options):
    return [(row.line_number, row.reason) for row in read_lines(lines, **options).skipped_rows]


@pytest.mark.parametrize("kind", CLEAN_KINDS)
def test_a_clean_table_loses_no_row(kind):
    for seed in range(25):
        matrix = make_clean_matrix(kind, np.random.default_rng([seed, len(kind)]))
        labels = [f"S{index}" for index in range(len(matrix))] if seed % 2 else None
        assert read_lines(format_table(matrix, labels)).to_matrix() == pytest.approx(matrix[:, :2])


@pytest.mark.parametrize("seed", range(40))
def test_the_counts_by_reason_are_those_of_the_inserted_lines(seed, monkeypatch):
    monkeypatch.setattr(splitting, "CHUNK_LENGTH", 6000)
    generator = np.random.default_rng(seed)
    matrix = generator.uniform(10, 90, (int(generator.choice([20, 60, 900])), 2)).round(1)
    header, *rows = format_table(matrix, [f"S{index}" for index in range(len(matrix))])
    insertions = {
        "blank": "",
        "comment": "# checked",
        "header": header,
        "missing": "X,NA,",
        "text": "Y,1O.5,",
        "code": "Z,-999,",
    }
    expected = {kind: int(generator.integers(0, 4)) for kind in insertions}
    for kind, count in expected.items():
        for _ in range(count):
            rows.insert(
                int(generator.integers(3, len(rows))),
                insertions[kind] + "50" * insertions[kind].endswith(","),
            )
    titles, other_table = (
        ["A report", ""][: seed % 3],
        ["", "u,v,w,z", "1,2,3,4", "5,6,7,8"] * (seed % 2),
    )
    expected["header"] += 1 + len(titles)
    expected["blank"] += seed % 2
    expected["other_table"] = 3 * (seed % 2)
    lines = [*titles, header, *rows, *other_table]
    data = read_lines(lines)
    assert data.to_matrix().tolist() == matrix.tolist()
    assert dict(data.unused_line_counts) == {kind: n for kind, n in expected.items() if n}
    assert data.row_count + sum(expected.values()) == len(lines)


@pytest.mark.parametrize("label", ["", "Seoul", "Moyenne"])
@pytest.mark.parametrize(
    "layout", ["first", "last", "middle", "sections", "sections above", "mean"]
)
@pytest.mark.parametrize("kind", ["correlated", "skewed", "decimals"])
def test_aggregates_are_found_by_arithmetic_under_any_label(label, layout, kind):
    for seed in range(6):
        matrix = make_clean_matrix(kind, np.random.default_rng(seed))
        if len(matrix) < 10:
            continue
        total, parts = matrix.sum(axis=0)[None], np.array_split(matrix, len(matrix) // 5)
        pieces = {
            "first": [total, matrix],
            "last": [matrix, total],
            "middle": [matrix[:4], total, matrix[4:]],
            "sections": [*(p for part in parts for p in (part, part.sum(axis=0)[None])), total],
            "sections above": [
                total,
                *(p for part in parts for p in (part.sum(axis=0)[None], part)),
            ],
            "mean": [matrix, matrix.mean(axis=0)[None].round(3)],
        }[layout]
        labels = [
            f"S{i}" if len(piece) > 1 else label for piece in pieces for i in range(len(piece))
        ]
        data = read_lines(format_table(np.vstack(pieces), labels))
        assert data.to_matrix() == pytest.approx(matrix[:, :2]), seed


def test_a_total_of_rounded_values_is_found():
    matrix = np.random.default_rng(0).uniform(1000, 9000, (17, 2))
    assert list_skipped(format_table(np.vstack([matrix.sum(axis=0), matrix]).round())) == [
        (2, "aggregate")
    ]


def test_totals_in_a_long_table_are_found():
    matrix = np.random.default_rng(0).integers(1, 9999, (30_000, 2))
    parts = [p for part in np.split(matrix, 3) for p in (part, part.sum(axis=0))]
    assert read_lines(format_table(np.vstack(parts))).row_count == len(matrix)


@pytest.mark.parametrize(
    "row", ["Max,6,80", "Min,1,58", "Total Recall,6,80", "Gil,6,4000", "Gil,6,-5"]
)
def test_a_name_or_an_outlier_is_data(row):
    assert list_skipped([*SCORES, row]) == []


def test_a_rating_called_average_is_data():
    lines = ["rating,a,b", "Good,1,54", "Average,3,64", "Poor,2,61", "Average,5,74", "Good,4,71"]
    assert list_skipped(lines) == []


def test_group_averages_are_skipped():
    lines = [*SCORES[:4], "Average,2,59.67", *SCORES[4:], "Average,5.33,76.33"]
    assert list_skipped(lines) == [(5, "aggregate"), (9, "aggregate")]


@pytest.mark.parametrize(
    "lines, line_number, reason",
    [
        ([*SCORES, "Gil,6,999"], 8, "code"),
        ([*SCORES[:4], "Total,6,80", *SCORES[4:]], 5, "aggregate"),
        (["name,a,b", "전국,3.9,66", *SCORES[1:]], 2, "aggregate"),
    ],
)
def test_weak_evidence_asks_and_an_option_settles_it(lines, line_number, reason):
    with pytest.raises(AmbiguousColumnError, match=f"(?i)line {line_number}") as raised:
        read_lines(lines)
    assert raised.value.option == "doubtful_rows"
    listed = (range(line_number, line_number + 1),)
    assert list_skipped(lines, doubtful_rows="exclude") == [(line_number, reason)]
    assert list_skipped(lines, exclude_lines=listed) == [(line_number, "excluded")]
    assert (
        list_skipped(lines, doubtful_rows="include")
        == list_skipped(lines, include_lines=listed)
        == []
    )


@pytest.mark.parametrize(
    "extra_lines", [["Total,22,408"], ["Gil,6,-999"], ["", "name,c,d", "U,7000,8", "V,9000,3"]]
)
def test_an_option_includes_any_skipped_row(extra_lines):
    lines = [*SCORES, *extra_lines]
    assert read_lines(lines).row_count == 6
    data = read_lines(lines, include_lines=(range(len(lines), len(lines) + 1),))
    assert data.to_matrix()[6:].tolist() == [[float(cell) for cell in lines[-1].split(",")[1:]]]


@pytest.mark.parametrize(
    "note, codes, is_skipped",
    [
        ("", [-9999], True),
        ("", [-99.9, -999], True),
        ("", [9999, 9999], True),
        ("", [-200] * 6, True),
        ("", [-1] * 6, True),
        ("", [1e20], True),
        ("# Missing values are coded as 555", [555], True),
        ("# -1 = no data", [-1], True),
        ("# missing values: 61", [], False),
        ("", [99, 99], False),
        ("", [0] * 6, False),
        ("", [-1], False),
        ("", [-9.9, 3], False),
        ("", [555], False),
    ],
)
def test_missing_value_codes(note, codes, is_skipped):
    values = [54, 64, 61, 74, 71, 84, 81, 91, 58, 77, 66, 69]
    text = "\n".join([note, "v", *map(str, [*values[:5], *codes, *values[5:]])])
    assert select_sample(read_text(text, "t")).row_count == len(values) + len(codes) * (
        not is_skipped
    )


def test_a_second_table_far_below_is_skipped():
    matrix = np.random.default_rng(0).uniform(10, 90, (20_000, 2)).round(1)
    data = read_lines([*format_table(matrix), "", "Table 2", "age,income", "20,30000", "21,30500"])
    assert data.row_count == len(matrix) and dict(data.unused_line_counts)["other_table"] == 3


REGIONS = ["name,a,b", "A,4120,2711", "B,977,655", "C,1503,1092", "D,2868,1814", "E,641,433"]


def test_a_total_is_found_beside_an_overlapping_one():
    lines = [REGIONS[0], "Union,10109,6705", "Zone,6264,4236", *REGIONS[1:]]
    assert list_skipped(lines, doubtful_rows="exclude") == [(2, "aggregate"), (3, "aggregate")]
    assert list_skipped(lines, doubtful_rows="include") == [(2, "aggregate")]


def test_a_total_is_found_although_one_part_is_suppressed():
    assert list_skipped(
        [*REGIONS[:-1], "E,641,:", "Union,10109,6705"], doubtful_rows="exclude"
    ) == [
        (6, "missing"),
        (7, "aggregate"),
    ]


def test_a_sum_beside_a_rate_is_asked_about():
    with pytest.raises(AmbiguousColumnError, match="Line 7"):
        read_lines([*REGIONS, "Union,10109,1341"])


@pytest.mark.parametrize("row, skipped_count", [("(1),(2),(3)", 0), ("Points Possible,10,100", 1)])
def test_a_row_that_describes_the_columns_is_not_data(row, skipped_count):
    data = read_lines([SCORES[0], row, *SCORES[1:]])
    assert (data.row_count, data.skipped_count) == (6, skipped_count)
