import contextlib
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gd_visualizer.common.errors import InputError
from gd_visualizer.maths.expressions import limits
from gd_visualizer.maths.expressions.parser import ExpressionError, parse_expression


@pytest.mark.parametrize(
    ("text", "explicit_text"),
    [
        ("x^2 + 10y^2", "(x^2) + (10*(y^2))"),
        ("x**2", "x^2"),
        ("x²y³", "x^2 * y^3"),
        ("x⁻¹", "x^(-1)"),
        ("2xy", "2*x*y"),
        ("xy^2", "x*(y^2)"),
        ("2(x+1)(y-1)", "2*(x+1)*(y-1)"),
        ("x(x+1)", "x*(x+1)"),
        ("xy(x+1)", "x*y*(x+1)"),
        ("(x+1)2", "(x+1)*2"),
        ("x sin x", "x*sin(x)"),
        ("xsinx", "x*sin(x)"),
        ("sin x^2", "sin(x^2)"),
        ("sin(x)^2", "(sin(x))^2"),
        ("sin^2(x)", "(sin(x))^2"),
        ("sin²x", "(sin(x))^2"),
        ("sin 2x cos y", "sin(2*x)*cos(y)"),
        ("sin2x", "sin(2*x)"),
        ("sin x/2", "(sin(x))/2"),
        ("cos(2pix)", "cos(2*pi*x)"),
        ("e^-x^2", "e^(-(x^2))"),
        ("e^{-x}", "e^(-x)"),
        ("e^2x", "(e^2)*x"),
        ("xe^x", "x*(e^x)"),
        ("-x^2", "-(x^2)"),
        ("--x", "x"),
        ("2^3^2 + x", "2^(3^2) + x"),
        ("1/2x", "(1/2)*x"),
        ("x/2/y", "(x/2)/y"),
        ("1e-3x", "0.001*x"),
        ("2e^x", "2*(e^x)"),
        ("2e-x", "2*e - x"),
        (".5x", "0.5*x"),
        ("|x|", "abs(x)"),
        ("||x|-1|", "abs(abs(x)-1)"),
        ("2|x||y|", "2*abs(x)*abs(y)"),
        ("ln|x|", "ln(abs(x))"),
        ("log_10(x)", "log10(x)"),
        ("arctan x", "atan(x)"),
        ("√x + √(y+1)", "sqrt(x) + sqrt(y+1)"),
        ("π×x·y − 1", "pi*x*y - 1"),
        ("ｓｉｎ（２ｘ）　＋　ｙ＾２", "sin(2*x) + y^2"),
        ("x\u200b + 1", "x + 1"),
        ("SIN(x) + Exp[y]", "sin(x) + exp(y)"),
        ("f(x, y) = x + y", "x + y"),
        ("z = x + y", "x + y"),
        ("x_1 + x₁ + x_{1}", "x1 + x1 + x1"),
        ("x1x2", "x1*x2"),
        ("2theta", "2*θ"),
    ],
)
def test_notation_parses_as_its_explicit_form(text, explicit_text):
    assert parse_expression(text) == parse_expression(explicit_text)


@pytest.mark.parametrize(
    ("text", "expected_variables"),
    [
        ("y + x", ("x", "y")),
        ("b + w", ("w", "b")),
        ("b + W", ("W", "b")),
        ("b + a", ("a", "b")),
        ("x10 + x_2", ("x2", "x10")),
        ("theta_1 + θ0", ("θ0", "θ1")),
        ("f(x, y) = y^2", ("y",)),
        ("x - x", ("x",)),
    ],
)
def test_variable_order(text, expected_variables):
    assert parse_expression(text).variables == expected_variables


@pytest.mark.parametrize(
    ("text", "expected_position", "expected_fragment"),
    [
        ("", 0, "missing"),
        ("x +", 3, "missing"),
        ("sin", 3, "missing"),
        ("x + * y", 4, "“*”"),
        ("2(x + 1", 1, "not closed"),
        ("|x", 0, "not closed"),
        ("(x]", 2, "“]”"),
        ("x)", 1, "“)”"),
        ("x 2", 2, "operator"),
        ("1.2.3x", 3, "operator"),
        ("x $ y", 2, "“$”"),
        ("xⁿ", 1, "“ⁿ”"),
        ("x\0", 1, "U+0000"),
        ("z = x = y", 6, "“=”"),
        ("1 + sinn(x)", 4, "did you mean “sin”"),
        ("sine(x)", 0, "did you mean “sin”"),
        ("sqrtt(x)", 0, "did you mean “sqrt”"),
        ("sin2(x)", 0, "“sin2”"),
        ("log3(x)", 0, "“log3”"),
        ("rosenbrok", 0, "“rosenbrok”"),
        ("cost", 0, "“cost”"),
        ("f(x)", 0, "“f”"),
        ("max(x, y)", 0, "“max”"),
        ("__import__('os')", 0, "“_”"),
        ("x.real", 1, "“.”"),
        ("sin^-1(x)", 0, "asin"),
        ("2 + pi", 0, "constant"),
        ("x + y + z", 8, "third variable"),
        ("xyz", 2, "third variable"),
        ("x + 1/0", 4, "“1/0”"),
        ("x/(1 - 1)", 2, "zero"),
        ("x + sqrt(-1)", 4, "“sqrt(-1)”"),
        ("x ln(0)", 2, "“ln(0)”"),
        ("x + (-8)^(1/3)", 4, "undefined"),
        ("x + 9^9^9^9", 8, "exponent"),
        ("x^(10^10)", 2, "exponent"),
        ("(x+1)^1000^1000", 6, "1e100"),
        ("x + 1e999", 4, "1e100"),
        ("x exp(1000)", 2, "1e100"),
        pytest.param("(" * 10_000 + "x", limits.MAX_LENGTH, "characters", id="length"),
        pytest.param("(" * 100 + "x", limits.MAX_DEPTH, "nested", id="brackets"),
        pytest.param("√" * 200 + "x", limits.MAX_DEPTH + 1, "nested", id="roots"),
        pytest.param("x" + "/x" * 100, 2 * limits.MAX_DEPTH + 2, "nested", id="quotients"),
        pytest.param("".join(f"(x+{n})" for n in range(30)), 0, "factors", id="factors"),
    ],
)
def test_error_has_position_and_cause(text, expected_position, expected_fragment):
    with pytest.raises(ExpressionError) as error:
        parse_expression(text)
    assert isinstance(error.value, InputError)
    assert error.value.position == expected_position
    assert f"position {expected_position + 1}" in str(error.value)
    assert expected_fragment in str(error.value)


FRAGMENTS = [*"xye()[]{}|+-*/^ .0129_=,²⁻√πθ", "sin", "ln", "log10", "exp", "1e99", "1000"]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_text_gives_a_result_or_an_expression_error(text):
    try:
        assert len(parse_expression(text).variables) in (1, 2)
    except ExpressionError as error:
        assert 0 <= error.position <= len(text)


@pytest.mark.parametrize("fragment", [*FRAGMENTS, "x^", "sin^", "x/", "x*-", "(x/", "|x+"])
def test_repetition_does_not_exhaust_the_stack(fragment):
    with contextlib.suppress(ExpressionError):
        parse_expression(fragment * ((limits.MAX_LENGTH - 1) // len(fragment)) + "x")


def test_sympy_is_not_imported_until_compilation():
    script = (
        "import sys; from gd_visualizer.maths.expressions import compiled, parser;"
        "parser.parse_expression('x^2'); assert 'sympy' not in sys.modules;"
        "compiled.compile_expression('x^2'); assert 'sympy' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
