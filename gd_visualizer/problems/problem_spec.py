"""The properties of a kind of problem that are available before a Problem is created."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.data.dataset import Dataset
from gd_visualizer.problems.problem import Problem


@dataclass(frozen=True)
class ProblemSpec[M]:
    """`M` is the kind's model type. The validators raise InputError.

    Attributes:
        create_problem: Takes the data, the model and whether to change coordinates: `standardize`
            (None to choose) if it has `uses_features`, or else `reparameterize`.
        uses_features: Whether it has x columns, and so can standardize and predict.
        can_reparameterize: Whether it can step in unconstrained coordinates.
        is_maximization: Whether it is presented as an ascent on the log-likelihood.
        is_data_editable: False if its data mirrors another tab's.
    """

    create_problem: Callable[[Dataset, M, bool | None], Problem]
    count_parameters: Callable[[Dataset, M], int]
    validate_model: Callable[[Dataset, M], None]
    validate_start: Callable[[Dataset, M, tuple[float, ...]], None] = lambda *arguments: None
    uses_features: bool = False
    can_reparameterize: bool = False
    is_maximization: bool = False
    is_data_editable: bool = True
