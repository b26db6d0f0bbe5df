"""Generates a Jupyter notebook with a lesson's text, its data and code that reproduces its runs."""

import json
import textwrap
from collections.abc import Callable, Hashable
from math import ceil
from typing import Any

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.model.lesson import Lesson, Slide
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.reports.notebook_helpers import build_helper_source
from gd_visualizer.reports.notebook_markdown import escape_text, format_paragraph
from gd_visualizer.reports.notebook_plots import DataVariables, build_plot_lines, list_labels
from gd_visualizer.reports.notebook_runs import build_run_function
from gd_visualizer.reports.pacing import has_visible_run
from gd_visualizer.runs.result import Result, iterate_results
from gd_visualizer.runs.run import Run

_LINE_WIDTH = 92  # characters
_MAX_WRAPPED_VALUES = 1000  # a longer column is written on one line
_MAX_VISIBLE_CHARACTERS = 1500  # a longer cell of data or helpers is collapsed
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

type Cell = dict[str, Any]


def generate_notebook(lesson: Lesson, report_progress: Callable[[float], None]) -> str:
    """Return the .ipynb text. `report_progress` takes a fraction, and may raise to cancel."""
    builder, result = _CellBuilder(), None
    for index, slide in enumerate(lesson.slides):
        # Without its pages, a scene computes no sweep.
        for partial_result in iterate_results(slide.scene.with_view(pages=()), result):
            report_progress((index + partial_result.progress) / len(lesson.slides))
            result = partial_result
        assert result is not None
        builder.add_text(slide, index + 1, has_heading=not lesson.is_single_view)
        builder.add_results(slide, result)
    labels = {
        "EPOCH_LABELS": list_labels(_("epoch"), "epoch"),
        "START_LABELS": list_labels(_("start"), "start"),
        "HELD_OUT_LABELS": list_labels(_("held out"), "held out"),
    }
    helper_source = build_helper_source(labels, "\n".join(builder.plot_sources))
    title = f"# {escape_text(lesson.display_title)}" if lesson.display_title else ""
    introduction = _("Run the cells from top to bottom. They need only numpy and matplotlib.")
    cells = [
        _make_markdown_cell(title, introduction),
        _make_code_cell(helper_source, is_collapsible=True),
        *builder.cells,
    ]
    notebook = {
        "cells": [cell | {"id": f"cell-{index}"} for index, cell in enumerate(cells)],
        "metadata": _METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


class _CellBuilder:
    """Appends the scenes' cells, and defines each dataset and run at its first use."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.plot_sources: list[str] = []
        self._variables: dict[str, dict[Hashable, str]] = {}

    def add_text(self, slide: Slide, number: int, has_heading: bool) -> None:
        if not has_heading:
            return
        title = escape_text(slide.translate_text(slide.title))
        heading = f"{number}. {title}" if title else _("Scene {number}").format(number=number)
        prompt = escape_text(slide.translate_text(slide.question.prompt)) if slide.question else ""
        caption = format_paragraph(slide.list_caption_parts())
        self.cells.append(_make_markdown_cell(f"## {heading}", caption, prompt and f"> {prompt}"))

    def add_results(self, slide: Slide, result: Result) -> None:
        data = self._define_data(result.run.problem)
        shows_data_only = data.x and not has_visible_run(slide.scene)
        runs = [] if shows_data_only else result.compared_runs
        variables = [self._define_run(compared.run) for compared in runs]
        lines = []
        for compared, variable in zip(runs, variables, strict=True):
            if result.pins:
                lines.append(f"print({f'{variable}: {compared.label}'!r})")
            lines.append(f"print_epochs({variable}, {_list_printed_epochs(slide, compared.run)})")
        if runs and (x := slide.scene.view.prediction_input) and data.y:
            inputs = f"np.array([{list(x) if len(x) > 1 else x[0]}])"
            label = f"  {_('prediction')} ({', '.join(f'{value:g}' for value in x)}) ="
            lines += [
                f"[prediction] = {variables[0]}.predict({variables[0]}.path[-1], {inputs})",
                f'print({label!r}, f"{{prediction:.6g}}")',
            ]
        source = "\n".join([*lines, *build_plot_lines(result, data, variables)])
        if [source] != self.plot_sources[-1:]:
            self.plot_sources.append(source)
            self.cells.append(_make_code_cell(source))

    def _assign_variable(self, prefix: str, key: Hashable) -> tuple[str, bool]:
        """Return the variable that holds `key`'s value, and whether it is yet to be defined."""
        variables = self._variables.setdefault(prefix, {})
        is_new = key not in variables
        return variables.setdefault(key, f"{prefix}_{len(variables) + 1}"), is_new

    def _define_data(self, problem: Problem) -> DataVariables:
        data = problem.data
        if not (data.features or data.row_count):
            return DataVariables()
        x, is_new = self._assign_variable("x", data.columns)
        y = x.replace("x", "y") if data.features else ""
        lines = _build_data_lines(data, x, y) if is_new else []
        is_held_out = ""
        if isinstance(problem, RegressionProblem) and problem.held_out_risk is not None:
            indices = tuple(np.flatnonzero(problem.is_held_out).tolist())
            is_held_out, is_new = self._assign_variable("is_held_out", (data.row_count, indices))
            if is_new:
                lines.append(f"{is_held_out} = np.isin(np.arange({data.row_count}), {indices})")
        if lines:
            self.cells.append(_make_code_cell("\n".join(lines), is_collapsible=True))
        return DataVariables(x, y, is_held_out)

    def _define_run(self, run: Run) -> str:
        data = self._define_data(run.problem)
        arguments = [name for name in (data.x, data.y) if name]
        if data.is_held_out:
            masks = f"~{data.is_held_out}", data.is_held_out
            arguments = [f"{name}[{mask}]" for mask in masks for name in arguments]
        function_source = "\n".join(build_run_function(run))
        call = f"descend({', '.join(arguments)})"
        variable, is_new = self._assign_variable("run", (function_source, call))
        if is_new:
            self.cells.append(_make_code_cell(f"{function_source}\n{variable} = {call}"))
        return variable


def _list_printed_epochs(slide: Slide, run: Run) -> list[int]:
    """Return the first two epochs, the last, and those at which `slide` opens or asks."""
    last_epoch = ceil(run.trace.epochs)
    question_epoch = slide.question.epoch if slide.question else None
    epochs = 0, 1, slide.scene.view.epoch, question_epoch or 0, last_epoch
    return sorted({min(int(epoch), last_epoch) for epoch in epochs})


def _build_data_lines(data: Dataset, x: str, y: str) -> list[str]:
    columns = data.features or (data.target,)
    if len(columns) == 1:
        lines = _build_array_lines(data, columns[0], f"{x} = ")
    else:
        arrays = (_build_array_lines(data, column, "", ",") for column in columns)
        array_lines = (f"    {line}" for array in arrays for line in array)
        lines = [f"{x} = np.column_stack([", *array_lines, "])"]
    return [*lines, *(_build_array_lines(data, data.target, f"{y} = ") if y else [])]


def _build_array_lines(data: Dataset, column: Column, prefix: str, suffix: str = "") -> list[str]:
    # repr escapes line breaks, so the column's name cannot end the comment.
    comment = f"# {data.translate_text(column.name)!r}"
    texts = [repr(value) for value in column.values.tolist()]
    if len(texts) > _MAX_WRAPPED_VALUES:
        return [comment, f'{prefix}np.array("{" ".join(texts)}".split(), dtype=float){suffix}']
    source = f"{prefix}np.array([{', '.join(texts)}]){suffix}"
    options: dict[str, Any] = {"subsequent_indent": "    ", "break_on_hyphens": False}
    return [comment, *textwrap.wrap(source, _LINE_WIDTH, **options)]


def _make_markdown_cell(*paragraphs: str) -> Cell:
    source = "\n\n".join(filter(None, paragraphs))
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def _make_code_cell(source: str, is_collapsible: bool = False) -> Cell:
    is_collapsed = is_collapsible and len(source) > _MAX_VISIBLE_CHARACTERS
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {"jupyter": {"source_hidden": True}} if is_collapsed else {},
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }
