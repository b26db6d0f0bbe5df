import keyword
import math
import string

import mpmath
import numpy as np
import pytest
import ziamath
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from gd_visualizer.maths.expressions.compiled import compile_expression
from gd_visualizer.maths.expressions.names import FUNCTIONS, GREEK_LETTERS
from gd_visualizer.maths.expressions.parser import ExpressionError

ORACLE_NAMES = {
    **{name: getattr(mpmath, name) for name in FUNCTIONS.keys() - {"abs", "log2"}},
    "abs": abs,
    "log2": lambda value: mpmath.log(value, 2),
    "pi": mpmath.pi,
    "e": mpmath.e,
}
BENCHMARK_FUNCTIONS = [
    "(1 - x)^2 + 100(y - x^2)^2",
    "(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2",
    "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
    "-20exp(-0.2sqrt(0.5(x^2 + y^2))) - exp(0.5(cos 2πx + cos 2πy)) + e + 20",
    "(1 + (x + y + 1)^2 (19 - 14x + 3x^2 - 14y + 6xy + 3y^2))"
    "(30 + (2x - 3y)^2 (18 - 32x + 12x^2 + 48y - 36xy + 27y^2))",
]
# Accepted input that exact arithmetic or complex rewriting would make slow or invalid.
DEGENERATE_FUNCTIONS = [
    "(x-x+9)^(x-x+9)^(x-x+9)^(x-x+9)",
    "((((9x)^1000)^1000)^1000)^1000",
    "((((x+1)^1000)^1000)^1000)^1000",
    "(12x)^(123456789/1000000000)",
    "exp(exp(exp(exp(x/x + 9))))x",
    "x sin(1e99)",
    "x/(y - y)",
    "x ln(y - y)",
    "x(y - y - 8)^0.5",
    "x(y - y + pi)^1000",
    "0^x + (-2)^y",
    "|sqrt(x)| + |ln(y)|",
    "1e100x * 1e100 * 1e100 * 1e100",
    "1e-999x",
]


def extend_expressions(operands):
    return st.one_of(
        st.builds("({} {} {})".format, operands, st.sampled_from("+-*/"), operands),
        st.builds("({})**{}".format, operands, st.sampled_from(["2", "3", "-1", "0.5", "y"])),
        st.builds("{}({})".format, st.sampled_from([*FUNCTIONS, "-"]), operands),
    )


# Each is valid Python too, so that Python's own parser is the oracle.
EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "x", "y", "2", "0.3", "pi", "e"]), extend_expressions, max_leaves=8
).map("{} + x*y".format)


def evaluate_codes(function, codes, point):
    namespace = {"np": np, **dict(zip(function.variable_codes, np.asarray(point), strict=True))}
    with np.errstate(all="ignore"):
        return [eval(code, namespace) for code in codes]


def check_against_oracle(text, point):
    """Compare every output with mpmath's values and high-precision finite differences."""

    def compute_expected_value(x, y):
        return eval(text, {**ORACLE_NAMES, "x": mpmath.mpf(x), "y": mpmath.mpf(y)})

    function = compile_expression(text)
    orders = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (1, 1), (0, 2)]
    expected = [complex(mpmath.diff(compute_expected_value, point, order)) for order in orders]
    gradient = function.compute_gradients(point)
    actual = [function.compute_values(point), *gradient, *function.compute_hessians(point).flat]
    assert_allclose(actual, expected, rtol=1e-7, atol=1e-7)
    assert_allclose(function.compute_scalar_gradient(*point), gradient, rtol=1e-9, atol=1e-12)
    codes = [function.value_code, *function.gradient_code, *np.ravel(function.hessian_code)]
    assert_allclose(evaluate_codes(function, codes, point), actual, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("function_name", FUNCTIONS)
def test_each_function_matches_the_oracle(function_name):
    check_against_oracle(f"{function_name}(x*y/2)", (0.7, 1.3))


@settings(max_examples=150)
@given(EXPRESSIONS, st.sampled_from([(0.71, 1.37), (-0.43, 0.59), (1.9, -0.83)]))
def test_random_expression_matches_the_oracle(text, point):
    try:
        function = compile_expression(text)
    except ExpressionError:
        assume(False)
    if np.isnan(function.compute_values(point)):
        assert np.isnan(function.compute_scalar_gradient(*point)).all()
    else:
        assume(np.abs(function.compute_hessians(point)).max() < 1e6)
        check_against_oracle(text, point)


@pytest.mark.parametrize("shape", [(), (0,), (5,), (3, 4)])
@pytest.mark.parametrize("text", ["x - x", "2x", "x/x + y", "x^2 + sqrt(y)"])
def test_results_have_the_full_shape(text, shape):
    function = compile_expression(text)
    n = len(function.variables)
    points = np.ones((*shape, n), dtype=int)
    for result, expected_shape in [
        (function.compute_values(points), shape),
        (function.compute_gradients(points), (*shape, n)),
        (function.compute_hessians(points), (*shape, n, n)),
    ]:
        assert (result.shape, result.dtype) == (expected_shape, np.float64)
        assert np.isfinite(result).all()


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("ln x", -1.0),
        ("ln x", 0.0),
        ("1/x", 0.0),
        ("x/x", 0.0),
        ("x⁻²", 0.0),
        ("x^(1/3)", -8.0),
        ("x^x", -2.0),
        ("sqrt(x)^2", -1.0),
        ("(ln x)^0", -1.0),
        ("asin x", 2.0),
        ("x^2", math.nan),
    ],
)
def test_results_are_nan_outside_the_domain(text, x):
    function = compile_expression(text)
    for compute in (function.compute_values, function.compute_gradients):
        assert_array_equal(np.isnan(compute([[x], [0.5]])).ravel(), [True, False])
    assert np.isnan(function.compute_scalar_gradient(x)).all()


@pytest.mark.parametrize("text", ["exp(x)", "x^4 - x^2", "2^x"])
def test_overflow_is_infinite(text):
    function = compile_expression(text)
    assert function.compute_values([1e200]) == function.compute_gradients([1e200]) == math.inf
    assert not np.isfinite(function.compute_scalar_gradient(1e200)).any()


def test_abs_has_derivative_sign_and_no_second_derivative():
    function = compile_expression("|x|")
    assert_array_equal(function.compute_gradients([[-2], [0], [3]]).ravel(), [-1, 0, 1])
    assert function.hessian_code == [["0.0"]]


def test_large_power_does_not_overflow_in_its_coefficient():
    assert_allclose(compile_expression("(10x)^400").compute_gradients([0.1]), [4000])


@pytest.mark.parametrize("text", BENCHMARK_FUNCTIONS + DEGENERATE_FUNCTIONS)
def test_evaluation_never_raises(text):
    function = compile_expression(text)
    for coordinate in (0.0, -1.5, 2.0, 1e300, -math.inf, math.nan):
        point = [coordinate] * len(function.variables)
        function.compute_values(point)
        function.compute_gradients(point)
        function.compute_hessians(point)
        assert [type(g) for g in function.compute_scalar_gradient(*point)] == [float] * len(point)


def test_variable_codes_are_distinct_unreserved_identifiers():
    names = [*(set(string.ascii_letters) - {"e", "E"}), *GREEK_LETTERS, "θ1", "x1"]
    codes = {compile_expression(name).variable_codes[0] for name in names}
    assert len(codes) == len(names)
    assert all(code.isascii() and code.isidentifier() for code in codes)
    assert codes.isdisjoint([*keyword.kwlist, *"gHvstd", "np", "theta", "alpha", "beta"])


@pytest.mark.parametrize(
    ("text", "expected_value_tex", "expected_gradient_tex"),
    [
        ("10y^2 + x^2", "10 y^{2} + x^{2}", ["2 x", "20 y"]),
        ("0.5θ_1²", r"0.5 \theta_{1}^{2}", [r"\theta_{1}"]),
        ("x - (y - 1)", r"x - \left(y - 1\right)", ["1", "-1"]),
        ("2*3x", r"2 \cdot 3 x", ["6"]),
        ("1/2x", r"\frac{1}{2} x", [r"\frac{1}{2}"]),
        ("√x", r"\sqrt{x}", [r"\frac{1}{2 \sqrt{x}}"]),
        ("e^-x", "e^{-x}", ["-e^{-x}"]),
        ("exp(x)", r"\exp\left(x\right)", [r"\exp\left(x\right)"]),
    ],
)
def test_tex_keeps_the_typed_form(text, expected_value_tex, expected_gradient_tex):
    function = compile_expression(text)
    assert (function.value_tex, function.gradient_tex) == (
        expected_value_tex,
        expected_gradient_tex,
    )


@pytest.mark.parametrize(
    "text",
    [
        *BENCHMARK_FUNCTIONS[:4],
        *(f"{name}(x)^2" for name in FUNCTIONS),
        *(f"{name}_1" for name in GREEK_LETTERS),
        "1e-9x^y/(x - x)",
        "sin(" * 12 + "x" + ")" * 12,
    ],
)
def test_ziamath_typesets_the_tex(text):
    function = compile_expression(text)
    for tex in (function.value_tex, *function.gradient_tex, *function.variable_tex):
        formula = ziamath.Latex(tex)
        assert "<path" in formula.svg()
        assert "\\" not in "".join(formula.mathml.itertext())  # an unknown command is kept as text


def test_only_deeply_nested_tex_is_elided():
    function = compile_expression("sqrt(x + " * 12 + "y" + ")" * 12)
    assert all(r"\cdots" in tex for tex in (function.value_tex, *function.gradient_tex))
    for function in map(compile_expression, BENCHMARK_FUNCTIONS):
        assert not any(r"\cdots" in tex for tex in (function.value_tex, *function.gradient_tex))
