import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.typed_values import parse_date, parse_number, parse_values


@pytest.mark.parametrize(
    ("text", "expected_values"),
    [
        *((text, [75, 80, 90]) for text in ("75, 80, 90", "75,80,90", "75,80, 90,", "75 80\t90")),
        *((text, [75, 80, 90]) for text in ("75\r\n80\n\n90\n", "[75, 80, 90]", "75，80，90")),
        ("75점, 80점", [75, 80]),
        ("75,80", [75, 80]),
        ("100,200,300", [100, 200, 300]),
        ("1,000", [1000]),
        ("950, 1,200", [950, 1200]),
        ("1.5,2.5", [1.5, 2.5]),
        ("1,5; 2,25;3", [1.5, 2.25, 3]),
        ("1,234;2,345", [1.234, 2.345]),
        ("1,5\n2,5", [1.5, 2.5]),
        ("1,200\n560", [1200, 560]),
        ("1,200, 1,350", [1200, 1350]),
        ("1,2,3\n4,5,6", [1, 2, 3, 4, 5, 6]),
        ("−2 1e3", [-2, 1000]),
        ("1 1 0", [1, 1, 0]),
    ],
)
def test_parse_values_reads_numbers(text, expected_values):
    column = parse_values(text)
    assert (column.kind, column.values.tolist()) == ("number", expected_values)


@pytest.mark.parametrize(
    "text", ["HHT", "h h t", "H,H,T", "HH T", "heads Heads tails", "앞앞뒤", "yes yes no", "b b a"]
)
def test_parse_values_reads_binary_labels(text):
    column = parse_values(text)
    assert (column.kind, column.values.tolist()) == ("binary", [1, 1, 0])


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (" , ", "no values"),
        ("75, abc, 90", "“abc”"),
        ("75, 8O, 90", "“8O”"),
        ("75, nan", "“nan”"),
        ("75,100, 90", "“75,100” could be"),
        ("H T Q", "“Q”"),
        ("H H Q", "“Q”"),
        ("HHQT", "“HHQT”"),
        ("1, 1e999", "“1e999”"),
        ("1,5; 2.5", "“2.5”"),
    ],
)
def test_parse_values_error_names_invalid_token(text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        parse_values(text)


@pytest.mark.parametrize(
    ("text", "expected_value"),
    [("1e-3", 0.001), ("0,01", 0.01), ("0,001", 0.001), (" −2 ", -2), ("1,000", 1000), (".5", 0.5)],
)
def test_parse_number(text, expected_value):
    assert parse_number(text) == expected_value


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1e999", "1,2,3", "1e", "5%", "1_0"])
def test_parse_number_rejects_invalid_text(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_parse_date():
    assert {parse_date(text) for text in ("2024-01-31", "20240131", "31/1/2024")} == {19753}
    for text, expected_message in [("01/02/2024", "more than one"), ("2024-02-30", "not a date")]:
        with pytest.raises(InputError, match=expected_message):
            parse_date(text)
