"""Validation of a regression's settings and columns."""

from gd_visualizer.common.constraints import format_input, require_choice, require_range
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_number
from gd_visualizer.data.dataset import MAX_ABS_VALUE, Dataset
from gd_visualizer.data.readers.limits import MAX_FEATURES
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.model.models import RegressionModel
from gd_visualizer.problems.loss_specs import LOSS_SPECS, create_loss
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS

MAX_DEGREE = 10
MAX_POLYNOMIAL_FEATURES = 2
MAX_HOLDOUT = 0.9


def validate_regression(data: Dataset, model: RegressionModel) -> None:
    """Raise InputError if `model` cannot be fitted to `data`."""
    require_choice(_("Loss"), "--loss", model.loss, LOSS_SPECS)
    require_choice(_("Cost"), "--cost", model.cost, COST_CONVENTIONS)
    require_range(_("Degree"), "--degree", model.degree, 1, MAX_DEGREE)
    require_range(_("Held out"), "--holdout", model.holdout, 0, MAX_HOLDOUT)
    require_range("δ", "--delta", model.delta, 1e-100, MAX_ABS_VALUE)
    for name, strength in model.penalties:
        require_choice("`penalties`", "`penalties`", name, PENALTY_SPECS)
        if strength < 0:
            template = _("{name} cannot be negative; got {value}.")
            fields = {"value": format_input(strength)}
            raise SettingError(PENALTY_SPECS[name].symbol, f"--{name}", template, fields)
        require_range(PENALTY_SPECS[name].symbol, f"--{name}", strength, 1e-100, MAX_ABS_VALUE)
    if not 1 <= len(data.features) <= MAX_FEATURES:
        raise InputError(_("Choose between 1 and 50 columns for x."))
    if model.degree > 1 and len(data.features) > MAX_POLYNOMIAL_FEATURES:
        template = _("{name} above 1 needs one or two x columns; got {count} columns.")
        raise SettingError(_("Degree"), "--degree", template, {"count": str(len(data.features))})
    for column in data.features if data.row_count else ():
        low, high = float(column.values.min()), float(column.values.max())
        max_abs_value, bound = max(-low, high), MAX_ABS_VALUE ** (1 / model.degree)
        if max_abs_value > bound or 0 < (high - low or max_abs_value) < 1 / bound:
            message = _("The values of “{name}” are too large or too small for this degree.")
            raise InputError(message.format(name=data.translate_text(column.name)))
    y = data.target.values
    if create_loss(model).is_classification and len(invalid_values := y[(y != 0) & (y != 1)]):
        message = _("Logistic regression needs an outcome of 0 or 1, but “{name}” has {value}.")
        raise InputError(
            message.format(
                name=data.translate_text(data.target.name),
                value=format_number(invalid_values[0], 8),
            )
        )
