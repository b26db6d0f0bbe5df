"""Turns the columns of a training log into epochs, parameters and costs."""

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.readers.log_roles import Role, guess_role, list_role_assignments
from gd_visualizer.data.readers.training_log import TrainingLog
from gd_visualizer.maths.optimization.loop_replay import Observations
from gd_visualizer.problems.validation import MAX_STEPS


def list_readings(
    table: TrainingLog, roles: tuple[Role, ...], weight_count: int
) -> list[tuple[Role, ...]]:
    """Return `roles` if there are any, or else the plausible ones. Raises InputError."""
    readings = (
        [roles]
        if roles
        else list_role_assignments(table.names, table.has_leading_counter, weight_count)
    )
    if not readings:
        guesses = [guess_role(name) for name in table.names]
        if not (count := guesses.count("weight") + guesses.count("parameter")):
            message = _("The log has no cost and no weights; its fields are {names}.")
            raise InputError(
                message.format(names=", ".join(name or "?" for name in table.names[:8]))
            )
        raise _make_weight_count_error(count, weight_count)
    roles = readings[0]
    if len(roles) != len(table.names) or any(
        roles.count(role) > 1 for role in ("epoch", "cost", "bias")
    ):
        raise InputError(
            _("Each field of the log needs one role, with at most one epoch, cost and bias.")
        )
    if roles.count("weight") not in (0, weight_count):
        raise _make_weight_count_error(roles.count("weight"), weight_count)
    if not {"weight", "cost", "bias"} & {*roles}:
        raise InputError(_("At least one field of the log must be the cost or a parameter."))
    return readings


def build_observations(
    table: TrainingLog, roles: tuple[Role, ...], weight_count: int, has_bias: bool
) -> Observations:
    """Return the rows of `table`. With no epoch column, they are taken to be consecutive epochs."""
    epochs = (
        table.values[:, roles.index("epoch")] if "epoch" in roles else np.arange(len(table.values))
    )
    if not ((epochs >= 0) & (epochs <= MAX_STEPS) & (epochs == np.round(epochs))).all():
        raise InputError(_("The log's epochs must be whole numbers from 0 to 10,000,000."))
    shape = len(epochs), weight_count + has_bias + 1
    values, tolerances = np.zeros(shape), np.full(shape, np.inf)
    for role, first_index in (("weight", 0), ("bias", weight_count), ("cost", shape[1] - 1)):
        columns = [index for index, other in enumerate(roles) if other == role]
        targets = slice(first_index, first_index + len(columns))
        values[:, targets] = np.nan_to_num(
            table.values[:, columns], nan=np.inf, posinf=np.inf, neginf=np.inf
        )
        tolerances[:, targets] = table.tolerances[:, columns]
    is_new = np.append(True, (np.diff(epochs) != 0) | (values[1:] != values[:-1]).any(axis=1))
    epochs, values, tolerances = epochs[is_new].astype(np.intp), values[is_new], tolerances[is_new]
    if len(epochs) < 2 or (np.diff(epochs) <= 0).any():
        message = _(
            "The log's epochs stop rising at {epoch}; only one full-batch run can be checked."
        )
        raise InputError(
            message.format(epoch=epochs[np.argmax(np.append(np.diff(epochs), 0) <= 0)])
        )
    # A number with more digits than a float32 can have shows that the loop ran in double precision.
    inspected = slice(-1) if "weight" in roles else slice(None)
    errors = np.abs(values.astype(np.float32) - values) - 1e-15 * np.abs(values)
    return Observations(epochs, values, tolerances, not (errors > tolerances)[:, inspected].any())


def _make_weight_count_error(actual_count: int, expected_count: int) -> InputError:
    message = _("The log has {actual} weight(s), but the data has {expected} x column(s).")
    return InputError(message.format(actual=actual_count, expected=expected_count))
