"""Opens the command's SOURCE: a data file, a lesson file, or a built-in example or lesson."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gd_visualizer.common.constraints import require_range
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.data.readers.reader import read_table
from gd_visualizer.data.readers.selection import select_regression, select_sample
from gd_visualizer.data.readers.table import ReadOptions, Table
from gd_visualizer.documents import library
from gd_visualizer.documents.edits import create_default_scene
from gd_visualizer.documents.function_edits import create_function_scene
from gd_visualizer.documents.lesson_file import MAX_BYTES, SUFFIX, decode_lesson, open_lesson
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.model.models import FunctionModel, ModelSettings, RegressionModel, SampleModel
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.distribution_specs import DEFAULT_BINARY_MODEL, DEFAULT_SAMPLE_MODEL
from gd_visualizer.problems.function_problem import is_function_scene
from gd_visualizer.problems.registry import get_problem_spec
from gd_visualizer.problems.sample_problem import is_binary_sample

STANDARD_INPUT = "-"  # the SOURCE for a lesson that another program pipes in


@dataclass(frozen=True)
class ColumnSelection:
    """The columns to use as features (`x`) and target (`y`), and how to read and model them."""

    x: tuple[str, ...] = ()
    y: str | None = None
    model: ModelSettings | None = None  # only its kind matters; None keeps the source's own
    options: ReadOptions = field(default_factory=ReadOptions)
    frequency: str | None = None  # see `select_sample`


def is_lesson_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def find_built_in(source: str) -> Lesson | None:
    """Return the built-in named `source`; None if there is none or a file has that name."""
    scene = library.load_examples().get(source)
    if (scene is None and source not in library.LESSONS) or Path(source).is_file():
        return None
    return library.load_built_in_lesson(source) if scene is None else Lesson((Slide(scene),))


def open_source(source: str, selection: ColumnSelection, index: int = 0) -> Lesson:
    """Return `source` as a lesson, with `selection` applied to the scene at `index`.

    A data file becomes a lesson of one scene.
    """
    path, lesson = Path(source), find_built_in(source)
    if source == STANDARD_INPUT:
        lesson = decode_lesson(sys.stdin.buffer.read(MAX_BYTES), source)[0]
    if lesson is None and not is_lesson_file(path):
        if not path.suffix and not path.exists():
            raise InputError(
                _("“{name}” is neither a file nor one of the examples: {names}.").format(
                    name=source, names=", ".join(library.load_examples())
                )
            )
        lesson = Lesson(
            (Slide(create_scene_from_table(read_table(path, selection.options), selection)),)
        )
        selection = ColumnSelection()
    lesson = lesson or open_lesson(path)
    require_range(_("Scenes"), "--scene", index + 1, 1, len(lesson.slides))
    return with_scene(lesson, index, _apply_selection(lesson.slides[index].scene, selection))


def open_function(source: str, index: int = 0) -> Scene:
    """Return the scene for `source`: an expression, a built-in name, or a lesson file."""
    if find_built_in(source.lower()) is None and not is_lesson_file(Path(source)):
        return create_function_scene(source)
    name = source if is_lesson_file(Path(source)) else source.lower()
    scene = open_source(name, ColumnSelection(), index).slides[index].scene
    if not is_function_scene(scene):
        raise InputError(
            _("“{name}” has data, not a function; use fit or mle.").format(name=source)
        )
    return scene


def with_scene(lesson: Lesson, index: int, scene: Scene) -> Lesson:
    return lesson.splice_slides(index, [replace(lesson.slides[index], scene=scene)])


def create_scene_from_table(table: Table, selection: ColumnSelection) -> Scene:
    model = selection.model or RegressionModel()
    if get_problem_spec(model).uses_features:
        return create_default_scene(select_regression(table, selection.x, selection.y), model)
    return create_default_scene(
        select_sample(table, selection.y, is_binary_sample(model), selection.frequency), model
    )


def infer_scene(table: Table, model: ModelSettings) -> Scene:
    """Return a default scene of `model`'s kind, or a sample if `table` has one usable column."""
    if isinstance(model, FunctionModel):
        model = RegressionModel()  # a function takes no data, so the table opens on the first tab
    uses_features = get_problem_spec(model).uses_features
    is_one_row = table.row_count == 1 and len(table.names) > 2 and not any(table.headers)
    if uses_features and sum(map(table.is_usable, range(len(table.names)))) != 1 and not is_one_row:
        return create_scene_from_table(table, ColumnSelection())
    data = select_sample(table, binary=is_binary_sample(model))
    if data.target.kind == "binary":
        return create_default_scene(data, DEFAULT_BINARY_MODEL)
    return create_default_scene(data, DEFAULT_SAMPLE_MODEL if uses_features else model)


def _apply_selection(scene: Scene, selection: ColumnSelection) -> Scene:
    data, model = scene.data, selection.model or scene.model
    if isinstance(model, SampleModel) and model.parameter_layout == scene.model.parameter_layout:
        model = scene.model  # a family's name does not give its number of trials
    if selection.frequency or selection.options.include_lines or selection.options.exclude_lines:
        raise InputError(_("--frequency, --include-lines and --exclude-lines need a data file."))
    features = _find_columns(data, selection.x) or data.features
    target = (_find_columns(data, [selection.y] if selection.y else []) or (data.target,))[0]
    uses_features = get_problem_spec(model).uses_features
    selected_data = data.with_columns(features if uses_features else (), target)
    if model.reset_settings() == scene.model.reset_settings() and selected_data == data:
        return scene
    return create_default_scene(replace(selected_data, true_parameters=()), model)


def _find_columns(data: Dataset, names: Sequence[str]) -> tuple[Column, ...]:
    """Return the columns of `data` for `names`: case-insensitive names, or numbers from 1."""
    columns_by_name = {str(number): [column] for number, column in enumerate(data.columns, 1)}
    for category in filter(None, {column.category for column in data.features}):
        columns_by_name[category.casefold()] = [c for c in data.features if c.category == category]
    columns_by_name |= {column.name.casefold(): [column] for column in data.columns}
    for name in names:
        if name.casefold() not in columns_by_name:
            column_names = ", ".join(f"“{column.name}”" for column in data.columns)
            message = _("There is no column “{column}”; the columns are {names}.")
            raise InputError(message.format(column=name, names=column_names))
    return tuple(column for name in names for column in columns_by_name[name.casefold()])
