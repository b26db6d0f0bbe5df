"""The Objective for a Dataset and its model settings, with names and units for display."""

import unicodedata
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.maths.objectives.empirical_risk import EmpiricalRisk
from gd_visualizer.maths.objectives.objective import Array, Objective
from gd_visualizer.model.models import ModelSettings


class Problem(ABC):
    """An objective with n parameters, and how it is displayed.

    The score is the quantity that is displayed for a cost: the cost itself, ℓ, or ℓ + log prior.
    """

    data: Dataset
    model: ModelSettings
    objective: Objective
    is_standardized = False
    is_reparameterized = False
    held_out_risk: EmpiricalRisk | None = None
    is_plot_subsampled = False
    is_maximization = False  # the score is the log-likelihood or the log-posterior
    is_linear_model = False  # the parameters are weights, so contours are nearly elliptical
    cost_floor: float | None = (
        None  # a smaller cost is drawn as 0; None if a log axis is unsuitable
    )
    is_empty = False  # there is no data yet

    @property
    def score_symbol(self) -> str:
        return "ℓ" if self.is_maximization else _("cost")

    @property
    def score_title(self) -> str:
        return _("log-likelihood ℓ") if self.is_maximization else _("cost")

    @property
    def curve_title(self) -> str:
        return _("Log-likelihood by epoch") if self.is_maximization else _("Cost by epoch")

    @property
    def is_score_unbounded(self) -> bool:
        """Whether the score is infinite at the optimum, although the cost is not."""
        return False

    def convert_cost_to_score(self, costs: Array) -> Array:
        return costs

    def convert_score_to_cost(self, score: float) -> float:
        return score

    def differentiate_score(self, cost: float) -> float:
        """Return d(score)/d(cost) at `cost`."""
        return 1.0

    @abstractmethod
    def list_symbols(self, theta_notation: bool = False) -> list[str]:
        """Return the symbols of the parameters in data units."""

    @abstractmethod
    def describe_parameters(self) -> list[str]:
        """Return the translated meaning of each parameter, such as "slope", for axis titles."""

    @abstractmethod
    def get_default_start(self) -> Array:
        """Return the default starting point (n,), in axis coordinates."""

    @abstractmethod
    def compute_axis_scales(self) -> Array:
        """Return the characteristic length (n,) of the cost surface along each axis."""

    @property
    @abstractmethod
    def exact_solution(self) -> Array | None:
        """The optimum (n,) in data units, or None if the cost has no minimum."""

    @abstractmethod
    def format_parameter(self, index: int, value: float) -> str:
        """Return `value`, of parameter `index` in data units, formatted at a fixed width."""

    def draw_random_start(self, generator: np.random.Generator) -> Array:
        """Return a point (n,) in axis coordinates, within the bounds and near the default start."""
        low, high = self.get_bounds().T
        center, radius = self.get_default_start(), self.compute_axis_scales()
        low = np.maximum((center + low) / 2, center - radius)
        return np.asarray(generator.uniform(low, np.minimum(high, center + radius)))

    def compute_score_slope(self, theta: Array, cost: float, axis: int) -> float:
        """Return the score's derivative along `axis` at `theta`, whose cost is `cost`."""
        with np.errstate(all="ignore"):
            return float(
                np.nan_to_num(
                    self.objective.compute_axis_gradient(theta)[axis]
                    * self.differentiate_score(cost)
                )
            )

    def describe_missing_optimum(self) -> str:
        """Return why the cost has no minimum, or an empty string if it has one."""
        return ""

    def describe_flat_directions(self) -> str:
        """Return why many optima are equally good, or an empty string if they are not."""
        return ""

    def describe_optimum(self) -> str:
        """Return a message that replaces the usual one for a converged run, or an empty string."""
        return ""

    def describe_local_optimum(self, theta: Array) -> str:
        """Return a message if `theta` is at an optimum other than the best, or an empty string."""
        return ""

    def list_identifiers(self) -> list[str]:
        """Return the parameters' names in ASCII, for the generated script."""
        return [unicodedata.normalize("NFKC", symbol) for symbol in self.list_symbols()]

    def get_fixed_view_range(self) -> Array | None:
        """Return the (low, high) to show on each axis; None to derive it from the optimum."""
        return None

    def is_defined(self, points: Array) -> np.ndarray:
        """Return whether a descent can start at each of `points` (..., n), within the bounds."""
        return np.ones(points.shape[:-1], dtype=bool)

    def get_bounds(self) -> Array:
        """Return the lower and upper bound (n, 2) of each axis coordinate."""
        return np.tile([-np.inf, np.inf], (self.objective.parameter_count, 1))

    def list_axis_symbols(self, theta_notation: bool = False) -> list[str]:
        """Return the axis symbols, with a prime if x is standardized."""
        return [symbol + "′" * self.is_standardized for symbol in self.list_symbols(theta_notation)]

    def list_axis_titles(self, theta_notation: bool = False) -> list[str]:
        template = _("{symbol} ({meaning}, standardized)") if self.is_standardized else None
        return [
            (template or "{symbol} ({meaning})").format(symbol=symbol, meaning=description)
            for symbol, description in zip(
                self.list_axis_symbols(theta_notation), self.describe_parameters(), strict=True
            )
        ]

    @cached_property
    def min_cost(self) -> float | None:
        cost = self.objective.min_cost
        return None if cost is None else self.round_cost_to_zero(cost)

    def round_cost_to_zero(self, cost: float) -> float:
        """Return `cost`, or 0 if it is within rounding error of 0."""
        return cost

    def round_parameters_to_zero(self, values: Array) -> Array:
        """Return `values` (..., n), in data units, with 0 for those within rounding error of 0."""
        return values

    def format_score(self, cost: float, digits: int = 5) -> str:
        return format_number(
            float(self.convert_cost_to_score(np.array(self.round_cost_to_zero(cost)))),
            digits,
            trim=False,
        )
