"""What is minimized: a tagged union with one type for each kind of problem."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from gd_visualizer.model.tabs import DESCENT_TAB, FUNCTION_TAB, LIKELIHOOD_TAB, Tab


@dataclass(frozen=True)
class RegressionModel:
    """A hypothesis and a loss."""

    tab: ClassVar[Tab] = DESCENT_TAB
    loss: str = "squared"
    delta: float = 1.0
    degree: int = 1
    intercept: bool = True
    cost: str = "mse"
    holdout: float = 0.0  # the fraction of rows that is excluded from the fit
    penalties: tuple[tuple[str, float], ...] = ()  # (name, λ), sorted, with no λ = 0

    @property
    def parameter_layout(self) -> Hashable:
        """Models with equal layouts have parameters with the same meanings."""
        return self.degree, self.intercept

    def reset_settings(self) -> Self:
        """Return a model of the same kind with default settings, for new data."""
        return type(self)()

    def with_penalty(self, name: str, strength: float) -> Self:
        strengths = dict(self.penalties) | {name: strength}
        return replace(self, penalties=tuple(sorted(item for item in strengths.items() if item[1])))


@dataclass(frozen=True)
class LineModel(RegressionModel):
    """A line with Gaussian noise, scored by its likelihood. Only `cost` may be set."""

    tab: ClassVar[Tab] = LIKELIHOOD_TAB


@dataclass(frozen=True)
class SampleModel:
    """A distribution fitted to one column."""

    tab: ClassVar[Tab] = LIKELIHOOD_TAB
    distribution: str
    trials: int | None = None  # of a binomial observation
    prior: tuple[float, float] | None = None  # the two parameters of the distribution's prior

    @property
    def parameter_layout(self) -> Hashable:
        return self.distribution

    def reset_settings(self) -> Self:
        return replace(self, prior=None)


@dataclass(frozen=True)
class FunctionModel:
    """A typed function of one or two variables. Its scene has an empty dataset."""

    tab: ClassVar[Tab] = FUNCTION_TAB
    expression: str
    view_range: tuple[tuple[float, float], ...] = ()  # (low, high) per variable; () for a default

    @property
    def parameter_layout(self) -> Hashable:
        return self.expression

    def reset_settings(self) -> Self:
        return self


type ModelSettings = RegressionModel | LineModel | SampleModel | FunctionModel

# The command line's --family and the lesson file's `family` name a kind or a distribution.
LINE_FAMILY = "line"


def parse_family(family: str) -> ModelSettings:
    """Return the default model that `family` names; an empty string names a regression."""
    if family == LINE_FAMILY:
        return LineModel()
    return SampleModel(family) if family else RegressionModel()
