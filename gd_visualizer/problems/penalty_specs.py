"""The constructor, name, formulas and script code of each penalty."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.common.i18n import N_
from gd_visualizer.common.number_format import format_number
from gd_visualizer.maths.objectives.penalties import Lasso, Penalty, Ridge
from gd_visualizer.model.models import RegressionModel


@dataclass(frozen=True)
class PenaltySpec:
    """A penalty with its name, formulas and code. To add one, list it in PENALTY_SPECS.

    In the templates, $w is the weights and $strength is the value of λ. The derivatives are those
    of the smooth part, and are empty if there is none. Mark `name` and `description` with N_.

    Attributes:
        create_penalty: Returns the Penalty for a strength λ > 0.
        symbol: The label of λ's control, and its name in a pinned run's label.
        value_tex: The term that is added to the cost, summed over the weights.
        gradient_tex: Its derivative.
        gradient_code: The same derivative in the generated script.
        hessian_code: The diagonal of its Hessian in the generated script.
        value_code: Each weight's term in the generated script, for a line search.
        relative_range: The slider's (low, high), as multiples of the λ at which the penalty's
            derivative equals the data term's.
    """

    create_penalty: Callable[[float], Penalty]
    name: str
    symbol: str
    description: str
    value_tex: str
    value_code: str
    gradient_tex: str = ""
    gradient_code: str = ""
    hessian_code: str = ""
    relative_range: tuple[float, float] = (1e-6, 100.0)


# The key is the command-line option (--key) and the lesson file's key in `penalties`.
PENALTY_SPECS = {
    "l2": PenaltySpec(
        create_penalty=Ridge,
        name=N_("Ridge"),
        symbol="λ₂",
        description=N_("Ridge: add λ₂ times the sum of the squared weights to the cost"),
        value_tex=r"\lambda_2\|$w\|^2",
        value_code="$strength * $w**2",
        gradient_tex=r"2\lambda_2 $w",
        gradient_code="2 * $strength * $w",
        hessian_code="2 * $strength",
    ),
    "l1": PenaltySpec(
        create_penalty=Lasso,
        name=N_("Lasso"),
        symbol="λ₁",
        description=N_("Lasso: add λ₁ times the sum of the absolute weights to the cost"),
        value_tex=r"\lambda_1\|$w\|_1",
        value_code="$strength * abs($w)",
        relative_range=(1e-4, 1.5),
    ),
}
DEFAULT_PENALTY = "l2"


def format_strengths(model: RegressionModel) -> str:
    """Return each λ of `model`, such as "λ₂ = 0.5"; empty if it has no penalty."""
    return ", ".join(
        f"{PENALTY_SPECS[name].symbol} = {format_number(strength)}"
        for name, strength in model.penalties
    )


def get_swept_penalty(model: RegressionModel) -> str:
    """Return the name of the penalty whose λ is on the axis of a plot."""
    return model.penalties[0][0] if model.penalties else DEFAULT_PENALTY
