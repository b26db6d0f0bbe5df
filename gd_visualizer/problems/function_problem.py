"""Minimizing a typed function of one or two variables."""

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_fixed_width
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.expressions.compiled import compile_expression
from gd_visualizer.maths.expressions.parser import parse_expression
from gd_visualizer.maths.objectives.function import FunctionObjective
from gd_visualizer.maths.objectives.objective import Array
from gd_visualizer.model.models import FunctionModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.problem_spec import ProblemSpec

_DEFAULT_RADIUS = 3.0
_MIN_SPAN, _MAX_LIMIT = 1e-6, 1e9
# Of the view, and off its axes of symmetry, from which a descent would find only a saddle.
_START_FRACTIONS = np.array([5 / 6, 3 / 4])


class FunctionProblem(Problem):
    model: FunctionModel
    objective: FunctionObjective
    cost_floor = 1e-30

    def __init__(self, data: Dataset, model: FunctionModel, transforms: bool | None) -> None:
        self.data, self.model = data, model
        self.function = compile_expression(model.expression)
        default_range = [(-_DEFAULT_RADIUS, _DEFAULT_RADIUS)] * len(self.function.variables)
        self.view_range = np.array(model.view_range or default_range, dtype=np.float64)
        self.objective = FunctionObjective(self.function, self.view_range)

    @property
    def score_symbol(self) -> str:
        return "f"

    @property
    def score_title(self) -> str:
        return f"f({', '.join(self.function.variables)})"

    @property
    def exact_solution(self) -> None:
        return None

    def list_symbols(self, theta_notation: bool = False) -> list[str]:
        return list(self.function.variables)

    def list_identifiers(self) -> list[str]:
        return list(self.function.variable_codes)

    def describe_parameters(self) -> list[str]:
        return [_("variable")] * self.objective.parameter_count

    def list_axis_titles(self, theta_notation: bool = False) -> list[str]:
        return self.list_symbols()

    def compute_axis_scales(self) -> Array:
        return np.asarray(np.ptp(self.view_range, axis=1) / 2)

    def format_parameter(self, index: int, value: float) -> str:
        return format_fixed_width(value, self.objective.scale)

    def get_fixed_view_range(self) -> Array:
        return self.view_range

    def get_default_start(self) -> Array:
        """Return a point of the view, or else the nearest one found in the function's domain."""
        low, spans = self.view_range[:, 0], np.ptp(self.view_range, axis=1)
        start = np.round(low + spans * _START_FRACTIONS[: len(low)], 9)
        if self.is_defined(start):
            return np.asarray(start)
        distances = np.geomspace(0.02, 2000, 21)
        offsets = np.concatenate([-distances[::-1], [0], distances])
        candidates = start + spans * np.stack(np.meshgrid(*[offsets] * len(low)), -1).reshape(
            -1, len(low)
        )
        candidates = np.round(candidates[self.is_defined(candidates)], 2)
        candidates = candidates[self.is_defined(candidates)]
        if not len(candidates):
            raise InputError(_("The function has no finite value near the view; give a start."))
        return np.asarray(candidates[np.abs(candidates - start).sum(axis=1).argmin()])

    def draw_random_start(self, generator: np.random.Generator) -> Array:
        low, high = self.view_range.T
        points = generator.uniform(low, high, (100, len(low)))
        points = points[self.is_defined(points)]
        return points[0] if len(points) else self.get_default_start()

    def is_defined(self, points: Array) -> np.ndarray:
        gradients = self.function.compute_gradients(points)
        return np.asarray(
            (np.abs(self.function.compute_values(points)) < 1e290)
            & np.isfinite(gradients).all(axis=-1)
        )


def is_function_scene(scene: Scene) -> bool:
    return isinstance(scene.model, FunctionModel)


def _count_variables(data: Dataset, model: FunctionModel) -> int:
    return len(parse_expression(model.expression).variables)


def _validate_model(data: Dataset, model: FunctionModel) -> None:
    if data.row_count or data.features:
        raise InputError(_("A function takes no data."))
    has_each_axis = len(model.view_range) in (0, _count_variables(data, model))
    if not has_each_axis or not all(
        low >= -_MAX_LIMIT and high <= _MAX_LIMIT and high - low >= _MIN_SPAN
        for low, high in model.view_range
    ):
        raise InputError(
            _("The view needs a low and a higher limit for each variable, within ±10⁹.")
        )


FUNCTION_SPEC = ProblemSpec(
    FunctionProblem, _count_variables, _validate_model, is_data_editable=False
)
