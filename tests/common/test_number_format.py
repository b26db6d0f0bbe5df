import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_visualizer.common import number_format


@pytest.mark.parametrize(
    "actual, expected",
    [
        (number_format.format_number(-0.4), "−0.4"),
        (number_format.format_number(1e30), "10³⁰"),
        (number_format.format_number(5.84185e-5, 3), "5.84×10⁻⁵"),
        (number_format.format_number(9.99996, trim=False), "10.00"),
        (number_format.format_fixed_width(-1.8e-15, 2), "0.000"),
        (number_format.format_fixed_width(0.04597414, 0.046), "0.04597"),
        (number_format.format_signed_term("−0.4"), "− 0.4"),
        (number_format.format_percent(0.9996), "99.96%"),
        (number_format.format_percent(29 / 40), "72.5%"),
        (number_format.format_percent(13 / 16), "81.3%"),
        (number_format.format_percent(23 / 2000), "1.2%"),
        (number_format.format_percent(0.00016), "0.016%"),
        (number_format.format_percent(1e-9), "10⁻⁷%"),
        (number_format.format_percent(0.2), "20%"),
        (number_format.format_percent(0, trim=False), "0.0%"),
        (number_format.format_percent(1, trim=False), "100.0%"),
        (number_format.format_from_log(-1039.72), "2.853×10⁻⁴⁵²"),
        (number_format.format_date(20089), "2025-01-01"),
    ],
)
def test_formatters_return_the_expected_text(actual, expected):
    assert actual == expected


@given(st.floats(-1e300, 1e300).filter(lambda v: v == 0 or abs(v) > 1e-300))
def test_format_and_parse_round_trip(value):
    assert number_format.parse_formatted_number(
        number_format.format_number(value, 6)
    ) == pytest.approx(value, rel=6e-6, abs=0)
