"""The `gd-visualizer` command. Only the window and `export` import Qt."""

import io
import json
import locale
import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from gd_visualizer.cli.arguments import apply_options, get_column_selection, parse_arguments
from gd_visualizer.common.errors import InputError, SettingError
from gd_visualizer.common.i18n import _, set_language
from gd_visualizer.data.dataset import Dataset
from gd_visualizer.data.readers.reader import read_log_text
from gd_visualizer.data.readers.table import AmbiguousColumnError
from gd_visualizer.data.readers.typed_values import parse_values
from gd_visualizer.documents.edits import create_default_scene
from gd_visualizer.documents.log_edits import check_scene_log, with_log
from gd_visualizer.documents.sources import open_function, open_source, with_scene
from gd_visualizer.model.lesson import Lesson
from gd_visualizer.model.models import RegressionModel, SampleModel
from gd_visualizer.model.scene import LogSettings, Scene
from gd_visualizer.problems.function_problem import FunctionProblem, is_function_scene
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.problems.validation import validate_scene
from gd_visualizer.reports import summaries
from gd_visualizer.reports.function_summary import build_minimize_json, format_minimize_report
from gd_visualizer.reports.log_verdict import build_check_json, format_check_report
from gd_visualizer.reports.sample_summary import build_mle_json, format_mle_report
from gd_visualizer.runs.run import run_scene

_OPTION_USAGES = {
    "doubtful_rows": "--doubtful-rows include|exclude",
    "frequency": "--frequency COL|none",
}


def run_command(argv: list[str] | None = None) -> int:
    """Run the command in `argv`. Return the exit status: 0, 2 for invalid input, 130 on Ctrl+C."""
    _configure_streams()
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        set_language(arguments.lang or get_system_language())
        return _COMMAND_HANDLERS[arguments.command](arguments)
    except AmbiguousColumnError as error:
        usage = _OPTION_USAGES.get(error.option) or "--" + error.option.replace("_", "-")
        print(f"{error} ({usage})", file=sys.stderr)
    except SettingError as error:
        print(error.command_message, file=sys.stderr)
    except InputError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return 2


def get_system_language() -> str:
    """Return "ko" or "en". `locale.getlocale` raises on Windows names such as sr-Latn-RS."""
    locale_name = locale.setlocale(locale.LC_CTYPE)
    return "ko" if re.match(r"(?i)ko(rean)?(?![a-z])", locale_name) else "en"


def _configure_streams() -> None:
    """Write UTF-8 to files and pipes, where Windows would use a code page without α or Hangul."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def _run_fit_command(arguments: Namespace) -> int:
    scene = _load_scene(arguments)
    if is_function_scene(scene):
        raise InputError(_("This is a function with no data; use the minimize command for it."))
    if not isinstance(scene.model, RegressionModel):
        raise InputError(_("This is a sample with no x column; use the mle command for it."))
    run = run_scene(Scene(scene.data, RegressionModel(**vars(scene.model)), scene.method))
    if isinstance(run.problem, RegressionProblem):
        inputs = run, run.problem, scene.view
        _print_report(
            summaries.build_fit_json(*inputs)
            if arguments.json
            else summaries.format_fit_report(*inputs)
        )
    return 0


def _run_mle_command(arguments: Namespace) -> int:
    if (arguments.source is None) == (arguments.values is None):
        raise InputError(_("Give either a SOURCE or --values."))
    if arguments.values is None:
        scene = _load_scene(arguments)
    else:
        data = Dataset("--values", (), parse_values(arguments.values))
        scene = apply_options(create_default_scene(data, SampleModel(arguments.family)), arguments)
    run = run_scene(scene)
    if isinstance(run.problem, SampleProblem):
        _print_report((build_mle_json if arguments.json else format_mle_report)(run, run.problem))
    return 0


def _run_minimize_command(arguments: Namespace) -> int:
    scene = apply_options(open_function(arguments.source.strip(), arguments.scene_index), arguments)
    run = run_scene(scene)
    if isinstance(run.problem, FunctionProblem):
        create_report = build_minimize_json if arguments.json else format_minimize_report
        _print_report(create_report(run, run.problem, scene.view))
    return 0


def _run_check_command(arguments: Namespace) -> int:
    lesson = open_source(arguments.source, get_column_selection(arguments), arguments.scene_index)
    scene = apply_options(lesson.slides[arguments.scene_index].scene, arguments)
    validate_scene(scene)
    check = check_scene_log(scene, _read_log(arguments))
    _print_report(build_check_json(check) if arguments.json else format_check_report(check))
    return 0


def _read_log(arguments: Namespace) -> LogSettings:
    return LogSettings(
        read_log_text(Path(arguments.log)), arguments.fields or (), arguments.learning_rate
    )


def _run_export_command(arguments: Namespace) -> int:
    lesson = load_lesson(arguments)
    from gd_visualizer.cli.export import export_source

    export_source(lesson, arguments)
    return 0


def _run_window_command(arguments: Namespace) -> int:
    if arguments.log and not arguments.source:
        raise InputError(_("Open the data that the program used first, with x and y columns."))
    from gd_visualizer.cli.launch import open_window

    return open_window(arguments, lambda: load_lesson(arguments))


def load_lesson(arguments: Namespace) -> Lesson:
    """Return the SOURCE as a lesson, with the options applied to the `--scene` slide."""
    index = arguments.scene_index
    lesson = open_source(arguments.source, get_column_selection(arguments), index)
    scene = apply_options(lesson.slides[index].scene, arguments)
    validate_scene(scene)
    return with_scene(
        lesson, index, with_log(scene, _read_log(arguments)) if arguments.log else scene
    )


def _load_scene(arguments: Namespace) -> Scene:
    return load_lesson(arguments).slides[int(arguments.scene_index)].scene


def _print_report(content: str | dict[str, object]) -> None:
    print(content if isinstance(content, str) else json.dumps(content, allow_nan=False), flush=True)


_COMMAND_HANDLERS = {
    "fit": _run_fit_command,
    "mle": _run_mle_command,
    "minimize": _run_minimize_command,
    "check": _run_check_command,
    "export": _run_export_command,
    "": _run_window_command,
}
