"""Validation of a Scene before it is run. Each error names its cause."""

from functools import lru_cache

import numpy as np

from gd_visualizer.common.constraints import format_input, require_choice, require_range
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import MAX_ABS_VALUE, Dataset
from gd_visualizer.model.models import ModelSettings, RegressionModel
from gd_visualizer.model.scene import (
    ALL_CARDS,
    MAX_DRAWS,
    MAX_PINS,
    DisplaySettings,
    OptimizerSettings,
    Scene,
)
from gd_visualizer.problems.line_search_specs import LINE_SEARCH_SPECS
from gd_visualizer.problems.optimizer_specs import DEFAULT_OPTIMIZER, OPTIMIZER_SPECS
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS
from gd_visualizer.problems.race import list_runs
from gd_visualizer.problems.registry import count_parameters, get_problem_spec
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS

MAX_STEPS = 10_000_000
MAX_TRACE_ELEMENTS = 50_000_000  # 400 MB of float64
MAX_START = 1e30
MAX_NOISE = 1e12
MAX_SEED = 2**32 - 1


def validate_scene(scene: Scene) -> None:
    """Raise InputError if `scene` cannot be run."""
    if len(scene.pins) > MAX_PINS:
        raise InputError(_("Six runs are pinned already; remove one to pin another."))
    for run in dict.fromkeys((*scene.runs, *list_runs(scene))):
        if run.model.reset_settings() != scene.model.reset_settings():
            raise InputError(_("A pinned run must have the same `family` as its scene."))
        _validate_model(scene.data, run.model)
        _validate_optimizer_settings(scene.data, run.model, run.method)
    _validate_display_settings(scene.data, scene.model, scene.view)


@lru_cache(maxsize=2)
def _validate_model(data: Dataset, model: ModelSettings) -> None:
    for column in data.columns:
        if len(column.values) != data.row_count or len(column.levels) not in (
            (2,) if column.category else (0, 2)
        ):
            message = _("Column “{name}” must have {count} values, and either 0 or 2 levels.")
            raise InputError(message.format(name=column.name, count=data.row_count))
        if not np.abs(column.values).max(initial=0) <= MAX_ABS_VALUE:
            raise InputError(_("A value is beyond ±10¹⁰⁰, which is too large to square safely."))
    if any(len(row.values) not in (0, len(data.columns)) for row in data.skipped_rows):
        raise InputError(_("A skipped row must have one value for each column, or none."))
    get_problem_spec(model).validate_model(data, model)


def _validate_optimizer_settings(
    data: Dataset, model: ModelSettings, settings: OptimizerSettings
) -> None:
    optimizer_name = DEFAULT_OPTIMIZER if settings.optimizer is None else settings.optimizer
    require_choice(_("Optimizer"), "--optimizer", optimizer_name, OPTIMIZER_SPECS)
    require_range(_("Seed"), "--seed", settings.seed, 0, MAX_SEED)
    for label, option, value, low, high in (
        (_("Learning rate"), "--lr", settings.learning_rate, 1e-300, 1e300),
        (_("Batch size"), "--batch-size", settings.batch_size, 1, 10**9),
        (_("Half-life"), "--half-life", settings.half_life, 1e-3, 1e12),
    ):
        if value is not None:
            require_range(label, option, value, low, high)
    if settings.beta is not None and not 0 <= settings.beta < 1:
        template = _("{name} must be at least 0 and less than 1; got {value}.")
        raise SettingError("β", "--beta", template, {"value": format_input(settings.beta)})
    require_range(_("Noise"), "--noise", settings.noise, 0, MAX_NOISE)
    _validate_schedule(settings)
    _validate_line_search(data, model, settings)
    parameter_count = count_parameters(data, model)
    if settings.epochs is not None:
        slot_count = 1 + len(OPTIMIZER_SPECS[optimizer_name].optimizer.state_names)
        max_steps = min(MAX_STEPS, MAX_TRACE_ELEMENTS // (1 + parameter_count * slot_count))
        steps_per_epoch = max(1, -(-data.row_count // (settings.batch_size or data.row_count or 1)))
        require_range(_("Epochs"), "--epochs", settings.epochs, 0, max_steps // steps_per_epoch)
    if isinstance(settings.start, tuple):
        template = _("{name} needs one number for each parameter: {expected} here, not {actual}.")
        _require_length(_("Start"), "--start", template, settings.start, parameter_count)
        for value in settings.start:
            require_range(_("Start"), "--start", value, -MAX_START, MAX_START)
        get_problem_spec(model).validate_start(data, model, settings.start)


def _validate_schedule(settings: OptimizerSettings) -> None:
    if settings.schedule is None:
        return
    require_choice(_("Schedule"), "--schedule", settings.schedule, SCHEDULE_SPECS)
    schedule, fields = SCHEDULE_SPECS[settings.schedule].schedule, {"value": settings.schedule}
    template = _("{name} cannot be combined with the schedule “{value}”.")
    if settings.decay not in (None, schedule.is_decaying):
        option = "--decay" if settings.decay else "--no-decay"
        raise SettingError("`decay`", option, template, fields)
    if settings.half_life is not None and not schedule.uses_half_life:
        raise SettingError(_("Half-life"), "--half-life", template, fields)


def _validate_line_search(data: Dataset, model: ModelSettings, settings: OptimizerSettings) -> None:
    if settings.line_search is None:
        return
    label, option = _("Line search"), "--line-search"
    require_choice(label, option, settings.line_search, LINE_SEARCH_SPECS)
    if settings.noise or (settings.batch_size or data.row_count) < data.row_count:
        template = _("{name} needs the exact gradient, so it cannot use mini-batches or noise.")
        raise SettingError(label, option, template, {})
    penalties = model.penalties if isinstance(model, RegressionModel) else ()
    if any(PENALTY_SPECS[name].create_penalty(value).l1_strength for name, value in penalties):
        template = _("{name} needs a smooth cost, so it cannot be combined with lasso.")
        raise SettingError(label, option, template, {})
    if settings.schedule is not None:
        is_decaying = SCHEDULE_SPECS[settings.schedule].schedule.is_decaying
    else:
        is_decaying = settings.half_life is not None if settings.decay is None else settings.decay
    if is_decaying and not LINE_SEARCH_SPECS[settings.line_search].line_search.is_bounded_by_rate:
        template = _("{name} “{value}” determines every rate, so the rate cannot also decay.")
        raise SettingError(label, option, template, {"value": settings.line_search})


def _validate_display_settings(
    data: Dataset, model: ModelSettings, settings: DisplaySettings
) -> None:
    if settings.prediction_input is not None:
        template = _("{name} needs one value for each x column: {expected} here, not {actual}.")
        _require_length(
            _("Prediction"), "--predict", template, settings.prediction_input, len(data.features)
        )
        limit = MAX_ABS_VALUE ** (1 / (model.degree if isinstance(model, RegressionModel) else 1))
        for value in settings.prediction_input:
            require_range(_("Prediction"), "--predict", value, -limit, limit)
    if settings.log_interval is not None:
        require_range(_("Log every"), "--log-every", settings.log_interval, 1, MAX_STEPS)
    require_range("`epoch`", "--at", settings.epoch, 0, MAX_STEPS)
    require_range(
        "`feature`", "`feature`", settings.feature_index, 0, max(len(data.features) - 1, 0)
    )
    require_range(_("Draws"), "--draws", settings.draw_count, 0, MAX_DRAWS)
    if not 0 < settings.threshold < 1:
        template = _("{name} must be greater than 0 and less than 1; got {value}.")
        fields = {"value": format_input(settings.threshold)}
        raise SettingError(_("Threshold"), "--threshold", template, fields)
    if settings.surface_angles is not None:
        azimuth, elevation = settings.surface_angles
        require_range("`surface_angles`", "`surface_angles`", azimuth, -360, 360)
        require_range("`surface_angles`", "`surface_angles`", elevation, 0, 90)
    _require_indices("cards", settings.cards, len(ALL_CARDS))
    if settings.axes is not None:
        _require_indices("axes", settings.axes, count_parameters(data, model))


def _require_length(
    label: str, option: str, template: str, values: tuple[float, ...], expected: int
) -> None:
    if not 0 < len(values) == expected:
        counts = {"expected": str(expected), "actual": str(len(values))}
        raise SettingError(label, option, template, counts)


def _require_indices(key: str, indices: tuple[int, ...], count: int) -> None:
    if not 0 < len(indices) == len(set(indices) & set(range(count))):
        message = _("`{key}` must list distinct indices from 0 to {last}; got {value}.")
        raise InputError(message.format(key=key, last=count - 1, value=list(indices[:8])))
