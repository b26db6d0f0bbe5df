import pytest
from samples import (
    SIX_POINTS,
    run_descent,
)

from gd_visualizer.model.models import RegressionModel
from gd_visualizer.reports.step_formulas import build_step_page


@pytest.mark.parametrize(
    "cost, cost_factor, derivative_factor",
    [
        ("mse", r"\frac{1}{m}", r"\frac{2}{m}"),
        ("half-mse", r"\frac{1}{2m}", r"\frac{1}{m}"),
        ("sse", "", "2"),
        ("half-sse", r"\frac{1}{2}", ""),
    ],
)
def test_formulas_follow_the_convention_and_notation(cost, cost_factor, derivative_factor):
    run = run_descent(SIX_POINTS, RegressionModel(cost=cost), learning_rate=0.001, epochs=1)
    page = build_step_page(run, run.problem, 0, (0, 1), theta_notation=True)
    assert rf"={cost_factor}\sum" in page[0][1][0].text
    assert rf"\theta_{{1}}}}={derivative_factor}\sum x_i" in page[1][0][0].text
    assert r"\partial \theta_{2}" in page[3][0][0].text
