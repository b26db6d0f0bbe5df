"""Parses the command-line options, and applies them to a Scene."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from functools import partial
from typing import NoReturn, cast

from gd_visualizer import __version__
from gd_visualizer.common.constraints import require_choice
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import LANGUAGES, _
from gd_visualizer.data.readers.log_roles import Role
from gd_visualizer.data.readers.reader import DOUBTFUL_ROW_CHOICES, SEPARATOR_NAMES
from gd_visualizer.data.readers.setting_values import (
    parse_line_ranges,
    parse_numbers,
    parse_point,
    parse_start,
)
from gd_visualizer.data.readers.table import ReadOptions
from gd_visualizer.data.readers.typed_values import parse_number
from gd_visualizer.documents import edits
from gd_visualizer.documents.sources import ColumnSelection
from gd_visualizer.maths.objectives.empirical_risk import COST_CONVENTIONS
from gd_visualizer.model.models import (
    LINE_FAMILY,
    ModelSettings,
    RegressionModel,
    SampleModel,
    parse_family,
)
from gd_visualizer.model.scene import OptimizerSettings, Scene
from gd_visualizer.problems.distribution_specs import DISTRIBUTION_SPECS
from gd_visualizer.problems.line_search_specs import LINE_SEARCH_SPECS
from gd_visualizer.problems.loss_specs import LOSS_SPECS
from gd_visualizer.problems.optimizer_specs import OPTIMIZER_SPECS
from gd_visualizer.problems.penalty_specs import PENALTY_SPECS
from gd_visualizer.problems.schedule_specs import SCHEDULE_SPECS
from gd_visualizer.reports.log_verdict import ROLE_NAMES

COMMANDS = ("fit", "mle", "minimize", "check", "export")
PANELS = ("fit", "landscape", "curve", "step")
_SOURCE_HELP = "a data file, a lesson file (.gdv), or a built-in example or lesson"
_USAGE = """gd-visualizer [SOURCE] [options]         open the window
       gd-visualizer fit SOURCE [options]       run a regression and print the result
       gd-visualizer mle FAMILY [SOURCE] [...]  estimate by maximum likelihood
       gd-visualizer minimize FUNCTION [...]    descend on a function, such as "x^2 + 10y^2"
       gd-visualizer check SOURCE --log FILE    check what a training loop printed
       gd-visualizer export SOURCE --out FILE   write a figure, slides, a web page or a table"""
# Options that only some commands have. Each defaults to None, so that all can be read directly.
_OPTIONAL_DESTINATIONS = (
    *("x", "frequency", "family", "values", "standardize", "reparameterize"),
    *("at", "race", "predict", "log_every", "threshold", "intervals", "draws"),
    *("loss", "delta", "degree", "intercept", "cost", "holdout", "trials", "prior"),
    *("log", "fields"),
)


class _RaisingArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}.")


def parse_arguments(argv: list[str]) -> Namespace:
    """Return the options in `argv`, with `command` empty for the window. Raises InputError."""
    command = argv[0] if argv and argv[0] in COMMANDS else ""
    parser = _RaisingArgumentParser(f"gd-visualizer {command}".strip(), None if command else _USAGE)
    parser.set_defaults(command=command, penalties=[], **dict.fromkeys(_OPTIONAL_DESTINATIONS))
    add_argument = parser.add_argument
    if command == "mle":
        add_argument("family", type=str.lower, choices=DISTRIBUTION_SPECS)
        add_argument("source", nargs="?", help=_SOURCE_HELP)
        add_argument(
            "--column", dest="y", metavar="COL", help="a header's text, or a position from 1"
        )
        add_argument("--values", help="the sample itself, such as 75,80,90 or HHTHT")
    elif command == "minimize":
        add_argument("source", metavar="FUNCTION", help="an expression, or a built-in landscape")
        add_argument("--log-every", type=_parse_integer, metavar="N", help="list epochs 0, N, ...")
    else:
        add_argument("source", nargs=None if command else "?", help=_SOURCE_HELP)
        _add_model_options(parser)
    if command in ("", "check", "export"):
        add_argument(
            "--log", required=command == "check", metavar="FILE", help="a training log to check"
        )
        add_argument(
            "--fields",
            type=parse_roles,
            metavar="epoch,cost,weight,bias",
            help="what the log's numbers are",
        )
    if command in ("", "export"):
        add_argument(
            "--family",
            choices=[*DISTRIBUTION_SPECS, LINE_FAMILY],
            help="show the data on the likelihood tab",
        )
        add_argument("--race", action="store_true", default=None, help="run every optimizer")
        add_argument("--at", type=parse_number, metavar="EPOCH", help="the epoch to show")
        add_argument("--intervals", action="store_true", default=None, help="show 95%% intervals")
        add_argument("--draws", type=_parse_integer, metavar="N", help="repeat the sample N times")
    else:
        add_argument("--json", action="store_true", help="print one JSON object")
    if command == "export":
        add_argument(
            "--out",
            required=True,
            metavar="FILE",
            help=".png .svg .gif .csv .py; for every scene, .pdf .pptx .html .ipynb or .gdv",
        )
        add_argument("--size", metavar="1920x1080", help="in pixels")
        add_argument("--panel", choices=PANELS, help="one panel instead of all")
        add_argument("--theme", choices=("light", "dark", "contrast"), default="light")
        add_argument(
            "--no-notes",
            dest="includes_notes",
            action="store_false",
            help="leave the speaker notes out of a .pptx",
        )
    if command not in ("fit", "minimize", "check"):
        add_argument(
            "--frequency", metavar="COL", help="how often each value of a sample occurs, or none"
        )
        add_argument("--trials", type=_parse_integer, metavar="N", help="of a binomial observation")
        add_argument("--prior", metavar="A,B", help="the Beta, Gamma or Normal prior's parameters")
        add_argument(
            "--reparameterize",
            action=BooleanOptionalAction,
            help="climb a likelihood in unconstrained coordinates; default: off with --lr",
        )
    _add_optimizer_options(parser)
    if command != "minimize":
        _add_reading_options(parser)
    add_argument(
        "--scene", type=_parse_integer, metavar="N", help="which scene of a lesson, from 1"
    )
    add_argument("--lang", choices=LANGUAGES)
    add_argument("--version", action="version", version=f"GD Visualizer {__version__}")
    argv = _join_negative_values(argv[bool(command) :])
    if command == "minimize":
        # A leading space keeps argparse from reading -x^2 as an option.
        argv = [f" {text}" if re.match(r"-(?!-|h$)", text) else text for text in argv]
    arguments = parser.parse_intermixed_args(argv)
    arguments.scene_index = 0 if arguments.scene is None else arguments.scene - 1
    return arguments


def get_column_selection(arguments: Namespace) -> ColumnSelection:
    options = ReadOptions(
        encoding=arguments.encoding,
        separator=arguments.separator,
        header_row=arguments.header_row,
        sheet=arguments.sheet,
        decimal=arguments.decimal,
        date_order=arguments.date_order,
        doubtful_rows=arguments.doubtful_rows,
        include_lines=tuple(arguments.include_lines),
        exclude_lines=tuple(arguments.exclude_lines),
    )
    return ColumnSelection(
        tuple(arguments.x or ()),
        arguments.y,
        parse_family(arguments.family) if arguments.family else None,
        options,
        arguments.frequency,
    )


def apply_options(scene: Scene, arguments: Namespace) -> Scene:
    """Return `scene` with each setting that `arguments` specifies overridden."""
    model = scene.model
    if isinstance(model, RegressionModel):
        model = _apply_regression_options(model, arguments)
    model = _apply_sample_options(model, arguments)
    if model != scene.model:
        scene = edits.with_model(replace(scene, pins=()), model)
    method, view = _clear_overridden_schedule(scene.method, arguments), scene.view
    method = replace(
        method,
        learning_rate=_apply_override(method.learning_rate, arguments.learning_rate),
        epochs=_apply_override(method.epochs, arguments.epochs),
        start=_apply_override(method.start, arguments.start),
        standardize=_apply_override(method.standardize, arguments.standardize),
        optimizer=_apply_override(method.optimizer, arguments.optimizer),
        beta=_apply_override(method.beta, arguments.beta),
        batch_size=_apply_override(method.batch_size, arguments.batch_size),
        decay=_apply_override(method.decay, arguments.decay),
        half_life=_apply_override(method.half_life, arguments.half_life),
        seed=_apply_override(method.seed, arguments.seed),
        reparameterize=_apply_override(method.reparameterize, arguments.reparameterize),
        schedule=_apply_override(method.schedule, arguments.schedule),
        line_search=_apply_override(method.line_search, arguments.line_search),
        noise=_apply_override(method.noise, arguments.noise),
    )
    view = replace(
        view,
        log_interval=_apply_override(view.log_interval, arguments.log_every),
        epoch=_apply_override(view.epoch, arguments.at),
        threshold=_apply_override(view.threshold, arguments.threshold),
        show_intervals=_apply_override(view.show_intervals, arguments.intervals),
        draw_count=_apply_override(view.draw_count, arguments.draws),
        prediction_input=view.prediction_input
        if arguments.predict is None
        else parse_point(arguments.predict, scene.data),
    )
    scene = replace(scene, method=method, view=view)
    return edits.with_race(scene, True) if arguments.race else scene


def _clear_overridden_schedule(
    method: OptimizerSettings, arguments: Namespace
) -> OptimizerSettings:
    """Return a lesson's `method` without the rate settings that `arguments` replaces."""
    if arguments.schedule or arguments.line_search:
        return replace(method, schedule=None, line_search=None, decay=None, half_life=None)
    return method if arguments.decay is None else replace(method, schedule=None)


def _apply_regression_options(model: RegressionModel, arguments: Namespace) -> RegressionModel:
    model = replace(
        model,
        loss=_apply_override(model.loss, arguments.loss),
        delta=_apply_override(model.delta, arguments.delta),
        degree=_apply_override(model.degree, arguments.degree),
        intercept=_apply_override(model.intercept, arguments.intercept),
        cost=_apply_override(model.cost, arguments.cost),
        holdout=_apply_override(model.holdout, arguments.holdout),
    )
    for name, strength in arguments.penalties:
        model = model.with_penalty(name, strength)
    return model


def _apply_sample_options(model: ModelSettings, arguments: Namespace) -> ModelSettings:
    if arguments.trials is None and arguments.prior is None:
        return model
    if not isinstance(model, SampleModel):
        raise InputError(_("--trials and --prior need a distribution; for a line, use --l2."))
    prior = model.prior
    if arguments.prior is not None:
        first, *others = parse_numbers(arguments.prior)
        if len(others) != 1:
            raise InputError(_("--prior needs two numbers, such as 2,2."))
        prior = first, others[0]
    return replace(model, trials=_apply_override(model.trials, arguments.trials), prior=prior)


def _apply_override[T](current: T, option: T | None) -> T:
    return current if option is None else option


def parse_roles(text: str) -> tuple[Role, ...]:
    roles = tuple(part.strip().lower() for part in text.split(","))
    for role in roles:
        require_choice("--fields", "--fields", role, ROLE_NAMES)
    return cast(tuple[Role, ...], roles)


def _parse_penalty(name: str, text: str) -> tuple[str, float]:
    return name, parse_number(text)


def _parse_integer(text: str) -> int:
    value = parse_number(text)
    if not value.is_integer():
        raise ValueError(text)
    return int(value)


_parse_integer.__name__ = "whole number"  # argparse names the type in its error


def _add_model_options(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("what to fit").add_argument
    add_argument(
        "--x", action="append", metavar="COL", help="a header's text, or a position; repeatable"
    )
    add_argument("--y", metavar="COL")
    add_argument("--cost", choices=COST_CONVENTIONS, help="the factor before the sum (default mse)")
    add_argument(
        "--degree", type=_parse_integer, metavar="D", help="a polynomial in one or two x, up to 10"
    )
    add_argument("--no-intercept", dest="intercept", action="store_false", default=None)
    add_argument("--loss", choices=LOSS_SPECS)
    add_argument("--delta", type=parse_number, help="Huber's delta (default 1)")
    for name, spec in PENALTY_SPECS.items():
        add_argument(
            f"--{name}",
            dest="penalties",
            action="append",
            type=partial(_parse_penalty, name),
            metavar="LAMBDA",
            help=spec.description,
        )
    add_argument(
        "--holdout", type=parse_number, metavar="SHARE", help="rows to leave out, such as 0.25"
    )
    add_argument(
        "--threshold", type=parse_number, metavar="P", help="a classifier predicts 1 above this"
    )
    add_argument("--standardize", action="store_true", default=None, help="scale x")
    add_argument("--no-standardize", dest="standardize", action="store_false")
    add_argument(
        "--predict", metavar="X[,X2...]", help="predict with the descent's final parameters"
    )
    add_argument("--log-every", type=_parse_integer, metavar="N", help="list epochs 0, N, 2N, ...")


def _add_optimizer_options(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group("how to descend").add_argument
    add_argument(
        "--lr",
        dest="learning_rate",
        metavar="RATE",
        type=parse_number,
        help="default: chosen so that the run converges",
    )
    add_argument(
        "--epochs", type=_parse_integer, metavar="N", help="default: until converged, up to a cap"
    )
    add_argument("--start", type=parse_start, metavar="W,b|random", help="default: zeros")
    add_argument(
        "--optimizer",
        type=str.lower,
        choices=OPTIMIZER_SPECS,
        help="default: gd, or newton where gd cannot finish",
    )
    add_argument("--beta", type=parse_number, help="for momentum, nesterov, rmsprop and adam")
    add_argument("--batch-size", type=_parse_integer, metavar="N", help="default: all rows")
    add_argument("--decay", action="store_true", default=None, help="let the rate fall")
    add_argument("--no-decay", dest="decay", action="store_false")
    add_argument(
        "--half-life", type=parse_number, metavar="EPOCHS", help="until the rate has halved"
    )
    add_argument(
        "--schedule", type=str.lower, choices=SCHEDULE_SPECS, help="how the rate changes by epoch"
    )
    add_argument(
        "--line-search", type=str.lower, choices=LINE_SEARCH_SPECS, help="choose each step's rate"
    )
    add_argument(
        "--noise", type=parse_number, metavar="SIGMA", help="add Gaussian noise to each gradient"
    )
    add_argument("--seed", type=_parse_integer, metavar="N")


def _add_reading_options(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument_group(
        "how to read a file (normally worked out)"
    ).add_argument
    add_argument("--encoding")
    add_argument(
        "--separator", type=lambda text: SEPARATOR_NAMES.get(text, text), help="or tab, or space"
    )
    add_argument("--header-row", type=_parse_integer, metavar="LINE", help="0 for none")
    add_argument("--sheet")
    add_argument("--decimal", choices=(".", ","), metavar=".|,")
    add_argument("--date-order", choices=("dmy", "mdy", "ymd"))
    add_argument(
        "--doubtful-rows", choices=DOUBTFUL_ROW_CHOICES, help="for rows that may not be data"
    )
    for option in ("--include-lines", "--exclude-lines"):
        add_argument(option, type=parse_line_ranges, action="extend", default=[], metavar="5,9-12")


def _join_negative_values(argv: list[str]) -> list[str]:
    """Rewrite `--start -1,2` as `--start=-1,2`, or argparse would parse the value as an option."""
    joined: list[str] = []
    for argument in argv:
        is_negative = argument[:1] == "-" and argument[1:2] in tuple("0123456789.")
        previous = joined[-1] if joined else ""
        if (
            is_negative
            and previous.startswith("--")
            and "=" not in previous
            and previous != "--json"
        ):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined
