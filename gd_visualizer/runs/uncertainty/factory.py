"""Creates the Inference of a problem, once for each dataset and likelihood."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.model.models import ModelSettings, SampleModel
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.problems.uncertainty_pages import has_likelihood
from gd_visualizer.runs.uncertainty.inference import Inference
from gd_visualizer.runs.uncertainty.least_squares import LeastSquaresInference
from gd_visualizer.runs.uncertainty.logistic import LogisticInference
from gd_visualizer.runs.uncertainty.sample import SampleInference


@dataclass(frozen=True)
class _CacheKey:
    """Equal for problems that differ only in their coordinates or their prior."""

    data: Dataset
    model: ModelSettings
    problem: Problem = field(compare=False)


def get_inference(problem: Problem) -> Inference | None:
    """Return the Inference of `problem`, or None if standard errors do not apply to it."""
    model = problem.model
    if not has_likelihood(model):
        return None
    if isinstance(model, SampleModel):
        model = replace(model, prior=None)
    return _create_inference(_CacheKey(problem.data, model, problem))


def describe_missing_inference(problem: Problem) -> str:
    """Return why `get_inference` is None for `problem`, whose model has a likelihood."""
    objective = problem.objective
    if objective.optimum is None:
        return _("There is no best fit, so there are no standard errors.")
    if objective.row_count <= objective.parameter_count:
        return _("Standard errors need more rows than parameters.")
    if objective.flat_direction_count:
        return _("Many fits are equally good, so there are no standard errors.")
    return _("The standard errors are too large or too small to compute.")


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def _create_inference(key: _CacheKey) -> Inference | None:
    problem = key.problem
    if isinstance(problem, SampleProblem):
        return SampleInference(problem)
    objective, estimates = problem.objective, problem.exact_solution
    if (
        not isinstance(problem, RegressionProblem)
        or objective.optimum is None
        or estimates is None
        or objective.flat_direction_count
        or objective.row_count <= objective.parameter_count
    ):
        return None
    inference_type = LogisticInference if problem.is_classification else LeastSquaresInference
    theta = problem.objective.convert_to_standard_units(objective.optimum)
    inference = inference_type(problem, theta, estimates)
    return inference if np.isfinite(inference.standard_errors).all() else None
