"""The exact fit for each λ or each degree, with its training and held-out costs."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.maths.objectives.penalized_solver import minimize_penalized_risk
from gd_visualizer.maths.objectives.penalties import PenaltyTerm
from gd_visualizer.problems.page_spec import SweptSetting
from gd_visualizer.problems.penalty_range import compute_strength_range, round_strength
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS, get_swept_penalty
from gd_visualizer.problems.registry import count_parameters
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.regression_validation import MAX_DEGREE, validate_regression

_STRENGTH_COUNT = 49
_MAX_DESIGN_ELEMENTS = 20_000_000  # of the design matrix, for a degree above the current one


@dataclass(frozen=True, eq=False)
class ModelSweep:
    """The arrays are filled in as the sweep proceeds. They are nan where there is no optimum."""

    key: Hashable  # equal for equal sweeps
    values: Array  # (k,), ascending
    data_terms: Array  # (k,), on the training rows
    held_out_costs: Array  # (k,); nan if no rows are held out
    weights: Array  # (k, weight_count) in the descent's coordinates; (k, 0) for degrees
    is_complete: bool = False

    def find_best_value(self) -> float | None:
        """Return the value with the lowest held-out cost, or None if there is none."""
        if not (self.is_complete and np.isfinite(self.held_out_costs).any()):
            return None
        return float(self.values[np.nanargmin(self.held_out_costs)])


def make_sweep_key(problem: RegressionProblem, setting: SweptSetting) -> Hashable:
    model = problem.model
    if setting == "degree":
        return problem.data, replace(model, degree=1), _needs_standardization(problem)
    name = get_swept_penalty(model)
    return problem.data, model.with_penalty(name, 0), name, _needs_standardization(problem)


def iterate_model_sweep(problem: RegressionProblem, setting: SweptSetting) -> Iterator[ModelSweep]:
    """Yield the sweep after each fit. The last one is complete."""
    if setting == "degree":
        values, weight_count = np.array(_list_degrees(problem), dtype=np.float64), 0
        fits = _iterate_degree_fits(problem, values)
    else:
        if _needs_standardization(problem) and not problem.is_standardized:
            problem = RegressionProblem(problem.data, problem.model, True)
        limits = compute_strength_range(problem, get_swept_penalty(problem.model))
        values = np.array([*map(round_strength, np.geomspace(*limits, _STRENGTH_COUNT))])
        fits, weight_count = _iterate_strength_fits(problem, values), problem.weight_count
    shapes = len(values), len(values), (len(values), weight_count)
    data_terms, held_out_costs, weights = (np.full(shape, np.nan) for shape in shapes)
    sweep = ModelSweep(
        make_sweep_key(problem, setting), values, data_terms, held_out_costs, weights
    )
    for index, (fitted_problem, theta) in enumerate(fits):
        if theta is not None:
            data_terms[index] = fitted_problem.objective.risk.compute_cost(theta)
            weights[index] = theta[:weight_count]
            if fitted_problem.held_out_risk is not None:
                held_out_costs[index] = fitted_problem.held_out_risk.compute_cost(theta)
        yield sweep
    yield replace(sweep, is_complete=True)


def _needs_standardization(problem: RegressionProblem) -> bool:
    """Return False only if a penalty acts on raw x. Without a penalty, the fit is the same."""
    return problem.is_standardized or not problem.penalties


def _iterate_strength_fits(
    problem: RegressionProblem, strengths: Array
) -> Iterator[tuple[RegressionProblem, Array | None]]:
    objective, name, theta = problem.objective, get_swept_penalty(problem.model), None
    for strength in strengths.tolist():
        settings = problem.model.with_penalty(name, strength).penalties
        penalties = [PENALTY_SPECS[key].create_penalty(value) for key, value in settings]
        term = PenaltyTerm(penalties, objective.weight_count, objective.parameter_count)
        theta = minimize_penalized_risk(objective.risk, term, start=theta)
        yield problem, theta


def _iterate_degree_fits(
    problem: RegressionProblem, degrees: Array
) -> Iterator[tuple[RegressionProblem, Array | None]]:
    for degree in degrees.tolist():
        model = replace(problem.model, degree=int(degree))
        fitted_problem = RegressionProblem(problem.data, model, _needs_standardization(problem))
        yield fitted_problem, fitted_problem.objective.optimum


def _list_degrees(problem: RegressionProblem) -> range:
    """Return the degrees up to the highest that is valid for the data and fits in memory."""
    for degree in range(problem.model.degree + 1, MAX_DEGREE + 1):
        model = replace(problem.model, degree=degree)
        try:
            validate_regression(problem.data, model)
        except InputError:
            return range(1, degree)
        if count_parameters(problem.data, model) * problem.data.row_count > _MAX_DESIGN_ELEMENTS:
            return range(1, degree)
    return range(1, MAX_DEGREE + 1)
