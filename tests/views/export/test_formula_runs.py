import pytest

from gd_visualizer.views.export.formula_runs import TextRun, convert_formula, format_formula


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\frac{\partial J}{\partial W}", "∂J/∂W"),
        (r"\frac{1}{2m}", "1/(2m)"),
        (r"\frac{a+b}{c} x", "((a+b)/c)x"),
        (r"\frac{1}{\frac{a}{b}}", "1/(a/b)"),
        (r"{\frac{a}{b}}^2", "(a/b)^2"),
        (r"\frac{2}{m}\sum_{i=1}^m x_i", "(2/m)∑_(i=1)^mx_i"),
        (r"e^{-z}", "e^(−z)"),
        (r"\sqrt{2\pi}", "√(2π)"),
        (r"\sqrt[3]{x}", "x^(1/3)"),
        (r"\hat y - \bar{x}", "y\u0302−x\u0304"),
        (r"\arg\max_\theta \ell", "argmax_θℓ"),
        (r"\binom{n}{k}", "(nchoosek)"),
        (r"\begin{pmatrix}a & b \\ c & d\end{pmatrix}", "(a,b;c,d)"),
        (r"a < b", "a<b"),
    ],
)
def test_plain_text_keeps_the_meaning(source, expected):
    assert "".join(format_formula(source).split()) == expected


def test_variables_are_italic_and_scripts_are_offset():
    assert convert_formula("x_i^2 = -1") == [
        TextRun("x", True),
        TextRun("i", True, "sub"),
        TextRun("2", False, "super"),
        TextRun(" = "),
        TextRun("−"),
        TextRun("1"),
    ]
