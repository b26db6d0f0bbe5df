"""The constructor, name, formulas and script code of each loss."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.common.i18n import N_
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.maths.objectives.losses import Huber, Logistic, Loss, Squared
from gd_visualizer.model.models import RegressionModel


@dataclass(frozen=True)
class LossSpec:
    """A loss with its name, formulas and code. To add one, list it in LOSS_SPECS.

    Formulas write ∂ℓ/∂z as `derivative_factor` times a derivative term: 2 · (ŷ − y) for the squared
    loss. The `_code` fields are numpy expressions for the generated script, in which `{z}` is
    replaced by Xθ, `{y}` by the targets and `{delta}` by δ, and `m` is the row count. The script of
    a classification loss also defines `sigmoid`. Mark `name`, `cost_title` and `remark` with N_.

    Attributes:
        create_loss: Returns the Loss for a model, which supplies settings such as `delta`.
        name: The display name.
        cost_title: The title of the cost axis. If empty, the cost convention's, such as "MSE".
        value_heading: The heading of the loss column in the table of rows, in plain text.
        derivative_heading: The derivative term in that table's headings, in plain text.
        value_tex: The loss of row i, which follows Σ in the cost.
        derivative_tex: The derivative term of row i, which follows Σ in the gradient.
        matrix_derivative_tex: The derivative term as a vector, which follows Xᵀ in the gradient.
        derivative_factor: The constant factor of ∂ℓ/∂z that is written before Σ.
        remark: An optional sentence that is shown below the formulas.
        derivative_is_residual: Whether the derivative term is ŷ − y, so that the total of the
            table's residual column gives the gradient of the bias.
        uses_delta: Whether the loss has a threshold δ on |r|, above which it differs from r²/2.
            This shows the control for δ and overlays r²/2 on the plot of the loss.
        value_code: ℓ for each row, for a line search.
        derivative_code: ∂ℓ/∂z for each row, including `derivative_factor`.
        newton_weight_code: The values (m,) of `Loss.compute_newton_weight`, for Newton's method.
    """

    create_loss: Callable[[RegressionModel], Loss]
    name: str
    cost_title: str
    value_heading: str
    derivative_heading: str
    value_tex: str
    derivative_tex: str
    matrix_derivative_tex: str
    derivative_factor: int = 1
    remark: str = ""
    derivative_is_residual: bool = False
    uses_delta: bool = False
    value_code: str = ""
    derivative_code: str = ""
    newton_weight_code: str = ""


# The key is the value of --loss and of the lesson file's `loss`.
LOSS_SPECS = {
    "squared": LossSpec(
        create_loss=lambda model: Squared(),
        name=N_("Squared loss"),
        cost_title="",
        value_heading="r²",
        derivative_heading="r",
        derivative_is_residual=True,
        value_tex=r"(\hat{y}_i-y_i)^2",
        derivative_tex=r"(\hat{y}_i-y_i)",
        matrix_derivative_tex=r"(\hat{y}-y)",
        derivative_factor=2,
        value_code="({z} - {y})**2",
        derivative_code="2 * ({z} - {y})",
        newton_weight_code="np.full(m, 2.0)",
    ),
    "huber": LossSpec(
        create_loss=lambda model: Huber(model.delta),
        name=N_("Huber loss"),
        cost_title=N_("Huber loss"),
        value_heading="ℓ(r)",
        derivative_heading="clip(r)",
        uses_delta=True,
        value_tex=r"\ell_\delta(\hat{y}_i-y_i)",
        derivative_tex=r"\mathrm{clip}_\delta(\hat{y}_i-y_i)",
        matrix_derivative_tex=r"\mathrm{clip}_\delta(\hat{y}-y)",
        remark=N_("Huber loss is r²/2 up to |r| = δ and a straight line beyond."),
        value_code="np.where(abs({z} - {y}) <= {delta}, ({z} - {y})**2 / 2, "
        "{delta} * (abs({z} - {y}) - {delta} / 2))",
        derivative_code="np.clip({z} - {y}, -{delta}, {delta})",
        newton_weight_code="{delta} / np.maximum(abs({z} - {y}), {delta})",
    ),
    "logistic": LossSpec(
        create_loss=lambda model: Logistic(),
        name=N_("Logistic (0/1 outcome)"),
        cost_title=N_("cross-entropy"),
        value_heading="−log p",
        derivative_heading="r",
        derivative_is_residual=True,
        value_tex=r"-\log\,[\hat{y}_i^{\,y_i}(1-\hat{y}_i)^{1-y_i}]",
        derivative_tex=r"(\hat{y}_i-y_i)",
        matrix_derivative_tex=r"(\hat{y}-y)",
        remark=N_("Cross-entropy is Bernoulli likelihood with a line inside: φ = σ(Wx + b)."),
        value_code="np.logaddexp(0, {z}) - {y} * ({z})",
        derivative_code="(sigmoid({z}) - {y})",
        newton_weight_code="sigmoid({z}) * sigmoid(-({z}))",
    ),
}
DEFAULT_CLASSIFICATION_LOSS = "logistic"


def create_loss(model: RegressionModel) -> Loss:
    return LOSS_SPECS[model.loss].create_loss(model)


def format_convention(loss_name: str, convention_name: str) -> str:
    """Return the factor before the sum, with a name such as MSE only if it is true of the loss."""
    convention = COST_CONVENTIONS[convention_name]
    suffix = "" if LOSS_SPECS[loss_name].cost_title else f"  ({convention.title})"
    return f"{convention.format_factor()} · Σ{suffix}"
