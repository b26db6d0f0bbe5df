"""The numbers of a run that a goal or a question can refer to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.model.models import SampleModel
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.phrases import predict_value
from gd_visualizer.runs.result import Result


@dataclass(frozen=True)
class Quantity:
    name: str
    compute_value: Callable[[int], float]  # takes a step of the run


def list_quantities(result: Result) -> dict[str, Quantity]:
    """Return the quantities that `result` has, by their keys in a lesson file."""
    run, view = result.run, result.scene.view
    problem, trace = run.problem, run.trace

    def compute_score(step: int) -> float:
        cost = problem.round_cost_to_zero(float(trace.costs[step]))
        return float(problem.convert_cost_to_score(np.array(cost)))

    def get_parameter(index: int, step: int) -> float:
        return float(problem.round_parameters_to_zero(run.get_parameters(step))[index])

    def compute_slope(index: int, step: int) -> float:
        return problem.compute_score_slope(trace.thetas[step], float(trace.costs[step]), index)

    quantities = {"score": Quantity(problem.score_symbol, compute_score)}
    if isinstance(problem.model, SampleModel) and problem.model.prior is None:
        quantities["likelihood"] = Quantity("L", lambda step: float(np.exp(compute_score(step))))
    for index, symbol in enumerate(problem.list_symbols(view.theta_notation)):
        quantities[f"parameter-{index}"] = Quantity(symbol, partial(get_parameter, index))
    for index, symbol in enumerate(problem.list_axis_symbols(view.theta_notation)):
        name = f"∂{problem.score_symbol}/∂{symbol}"
        quantities[f"slope-{index}"] = Quantity(name, partial(compute_slope, index))
    if (limit := run.stability_limit) is not None:
        quantities["rate-limit"] = Quantity(_("stability limit"), lambda step: limit)
    if not isinstance(problem, RegressionProblem):
        return quantities
    if x := view.prediction_input:
        quantities["prediction"] = Quantity(
            _("prediction"), lambda step: predict_value(problem, trace.thetas[step], x)
        )
    if (risk := problem.held_out_risk) is not None:
        quantities["held-out-cost"] = Quantity(
            _("held-out cost"), lambda step: float(risk.compute_cost(trace.thetas[step]))
        )
    return quantities
