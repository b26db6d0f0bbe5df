"""The ProblemSpec of each kind of model."""

from typing import Any

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.model.models import (
    FunctionModel,
    LineModel,
    ModelSettings,
    RegressionModel,
    SampleModel,
)
from gd_visualizer.problems.function_problem import FUNCTION_SPEC
from gd_visualizer.problems.line_problem import LINE_SPEC
from gd_visualizer.problems.problem_spec import ProblemSpec
from gd_visualizer.problems.regression_problem import REGRESSION_SPEC
from gd_visualizer.problems.sample_problem import SAMPLE_SPEC

PROBLEM_SPECS: dict[type, ProblemSpec[Any]] = {
    RegressionModel: REGRESSION_SPEC,
    LineModel: LINE_SPEC,
    SampleModel: SAMPLE_SPEC,
    FunctionModel: FUNCTION_SPEC,
}


def get_problem_spec(model: ModelSettings) -> ProblemSpec[Any]:
    return PROBLEM_SPECS[type(model)]


def count_parameters(data: Dataset, model: ModelSettings) -> int:
    return get_problem_spec(model).count_parameters(data, model)
