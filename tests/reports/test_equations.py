"""A printed hypothesis must give the predictions to their displayed digits."""

import re

import numpy as np
import pytest
from displayed_text import SUPERSCRIPT_TO_ASCII, evaluate_expression
from samples import REGRESSION_DIRECTORY, make_dataset, run_command, run_descent, run_json_command

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.reports.equations import format_equation, format_variable

YEARS_PATH = REGRESSION_DIRECTORY / "polynomial_years.csv"


def evaluate_equation(equation, definition, x):
    """Return the value at `x` of "ŷ = …", in which u is given by `definition`, if any."""
    value = evaluate_expression(definition[4:].replace("x", f"({x})")) if definition else x
    return evaluate_expression(
        re.sub(
            r" [xu]([⁰¹²³⁴⁵⁶⁷⁸⁹]*)",
            lambda match: f" * ({value}) ** {match[1].translate(SUPERSCRIPT_TO_ASCII) or 1}",
            equation[4:],
        )
    )


@pytest.mark.parametrize("degree", [1, 2, 3, 4, 8, 10])
@pytest.mark.parametrize("offset, spread", [(0, 1), (5, 3), (2012, 12), (1.7e9, 4e3), (0.3, 1e-3)])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_equation_reproduces_the_predictions(degree, offset, spread, intercept):
    generator = np.random.default_rng(degree)
    u = generator.uniform(-1, 1, 30)
    x, y = (
        offset + spread * u,
        (2 + np.sin(3 * u) + generator.normal(0, 0.2, 30)) * 10.0 ** (degree - 4),
    )
    run = run_descent(
        make_dataset(x, y), RegressionModel(degree=degree, intercept=intercept), optimizer="newton"
    )
    problem, theta = run.problem, run.trace.thetas[-1]
    equation, definition = format_equation(problem, theta), format_variable(problem)
    for value, expected in zip(x, problem.objective.predict_output(theta, x[:, None]), strict=True):
        last_digit_unit = 10 ** (np.floor(np.log10(max(abs(expected), y.std()))) - 3)
        tolerance = last_digit_unit * (5 if degree == 1 else 1)
        assert evaluate_equation(equation, definition, value) == pytest.approx(
            expected, abs=tolerance
        )


@pytest.mark.parametrize("degree", [4, 8])
def test_the_command_prints_a_polynomial_in_years_in_centered_form(degree):
    arguments = "fit", YEARS_PATH, f"--degree={degree}", "--predict=2012"
    report = run_json_command(*arguments)
    polynomial = report["polynomial"]
    u = (2012 - polynomial["center"]) / polynomial["scale"]
    assert np.polyval(polynomial["coefficients"][::-1], u) == pytest.approx(
        report["prediction"], rel=1e-9
    )
    text = run_command(*arguments)[1]
    definition = re.search("u = .*", text)[0]
    for equation in re.findall("ŷ = [^,]*", text):
        assert evaluate_equation(equation, definition, 2012) == pytest.approx(
            report["prediction"], abs=0.01
        )
