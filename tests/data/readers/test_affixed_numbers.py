import numpy as np
import pytest

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.readers.reader import read_text
from gd_visualizer.data.readers.selection import select_regression

VALUES = (10 ** np.random.default_rng(0).uniform(-1, 7, 600)).round(2)


def read_cells(cells):
    text = "x;y\n" + "".join(f"{index % 97};{cell}\n" for index, cell in enumerate(cells))
    return select_regression(read_text(text, "prices"), ["x"], "y").target.values


@pytest.mark.parametrize("has_decimal_comma", [False, True])
@pytest.mark.parametrize(
    "template, sign",
    [("${}", 1), ("{} €", 1), ("{}원", 1), ("{}%", 1), ("{}", 1), ("(${})", -1), ("-£{}", -1)],
)
def test_a_long_column_with_affixes(template, sign, has_decimal_comma):
    cells = [template.format(f"{value:,.2f}") for value in VALUES]
    cells[3], cells[300] = "NA", "-7.25" + "%" * ("%" in template)
    if has_decimal_comma:
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    expected = sign * VALUES
    expected[300] = -7.25
    assert read_cells(cells).tolist() == np.delete(expected, 3).tolist()


def test_another_currency_in_a_long_column_is_refused():
    cells = [f"${value:,.2f}" for value in VALUES]
    cells[400] = "€5.00"
    with pytest.raises(InputError, match=r"“€5\.00” on line 402"):
        read_cells(cells)


def test_a_flag_on_most_cells_is_not_a_unit():
    cells = [f"{value:.2f} {'b' if index % 9 else 'p'}" for index, value in enumerate(VALUES)]
    assert read_cells(cells).tolist() == VALUES.tolist()
