"""The lines of a notebook cell that plot a scene's runs, by calling `notebook_helpers`' code."""

from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.data.dataset import Column, Dataset
from gd_visualizer.model.scene import Scene
from gd_visualizer.problems.function_problem import FunctionProblem
from gd_visualizer.problems.problem import Problem
from gd_visualizer.problems.regression_problem import RegressionProblem
from gd_visualizer.problems.sample_problem import SampleProblem
from gd_visualizer.reports.phrases import format_axis_title
from gd_visualizer.runs.result import Result

_LANDSCAPE_CARD = 1
_MAX_MAP_ROWS = 10_000  # a map evaluates the cost thousands of times
_MAX_LABEL_LENGTH = 48  # characters; a longer label would leave no width for the axes


@dataclass(frozen=True)
class DataVariables:
    """The notebook's variable names for a scene's data; empty for what it does not have."""

    x: str = ""
    y: str = ""
    is_held_out: str = ""


@dataclass(frozen=True)
class _Plot:
    x_labels: list[str]
    y_labels: list[str]
    call: str


def list_labels(*texts: str) -> list[str]:
    """Return the choices for a label. The last is for fonts that lack the others' glyphs."""
    shortened = (
        text if len(text) <= _MAX_LABEL_LENGTH else text[: _MAX_LABEL_LENGTH - 1] + "…"
        for text in texts
    )
    return list(dict.fromkeys(shortened))


def build_plot_lines(result: Result, data: DataVariables, run_variables: list[str]) -> list[str]:
    """Return the lines that plot the model, any cost map, and the score if a run has steps."""
    problem, is_visible = result.run.problem, bool(run_variables)
    has_curve = is_visible and result.epochs > 0
    plots = [_build_model_plot(problem, result.scene, data)]
    if is_visible and _has_cost_map(result):
        plots.append(_build_cost_map(result))
    lines = [
        f"runs = [{', '.join(run_variables)}]",
        f"axes = create_axes({len(plots) + has_curve})",
    ]
    for index, plot in enumerate(plots):
        lines += plot.call, f"label_axes(axes[{index}], {plot.x_labels!r}, {plot.y_labels!r})"
    if has_curve:
        has_one_title = all(run.problem.score_title == problem.score_title for run in result.pins)
        titles = [problem.score_title] * has_one_title
        fallback = "ℓ" if problem.is_maximization else "cost"
        arguments = f"axes[-1], runs, {list_labels(*titles, problem.score_symbol, fallback)!r}"
        if result.scene.view.log_cost and not problem.is_maximization:
            arguments += ", is_log=True"
        if result.pins:
            lines += _build_legend_lines(result, run_variables)
            arguments += ", labels=labels"
        lines.append(f"plot_scores({arguments})")
    return [*lines, "plt.show()"]


def _build_legend_lines(result: Result, run_variables: list[str]) -> list[str]:
    lines = ["labels = ["]
    has_distinct_optimizers = len({c.run.optimizer_name for c in result.compared_runs}) == len(
        run_variables
    )
    for compared, variable in zip(result.compared_runs, run_variables, strict=True):
        fallback = compared.run.optimizer_spec.name if has_distinct_optimizers else variable
        lines.append(f"    {list_labels(compared.label, fallback, variable)!r},")
    return [*lines, "]"]


def _has_cost_map(result: Result) -> bool:
    """Return whether the scene shows a map of two weights, in which all its runs can be drawn."""
    problem = result.run.problem
    conversion_matrices = (compared.conversion_matrix for compared in result.compared_runs)
    return (
        _LANDSCAPE_CARD in result.scene.view.cards
        and problem.is_linear_model
        and problem.objective.parameter_count == 2
        and 0 < problem.objective.row_count <= _MAX_MAP_ROWS
        and all(m is not None and np.array_equal(m, np.eye(2)) for m in conversion_matrices)
    )


def _build_cost_map(result: Result) -> _Plot:
    problem = result.run.problem
    paths = [
        run.trace.thetas[: 1 if run.is_diverging else None] for run in (result.run, *result.pins)
    ]
    optimum = problem.objective.find_nearest_optimum(result.run.config.start)
    points = np.vstack([*paths, *([] if optimum is None else [optimum])])
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    radii = 0.8 * np.maximum(np.ptp(points, axis=0), problem.compute_axis_scales())
    if problem.is_standardized:
        radii[:] = radii.max()  # so that round contours look round
    limits = np.column_stack([center - radii, center + radii])
    titles, symbols = problem.list_axis_titles(), problem.list_axis_symbols()
    return _Plot(
        list_labels(titles[0], symbols[0]),
        list_labels(titles[1], symbols[1]),
        f"plot_contours(axes[1], runs, {limits.tolist()}{', sign=-1' * problem.is_maximization})",
    )


@singledispatch
def _build_model_plot(problem: Problem, scene: Scene, data: DataVariables) -> _Plot:
    raise TypeError(f"No notebook plot is registered for {type(problem).__name__}.")


@_build_model_plot.register
def _build_regression_plot(problem: RegressionProblem, scene: Scene, data: DataVariables) -> _Plot:
    features, target = scene.data.features, scene.data.target
    arguments = f"axes[0], {data.x}, {data.y}, runs"
    held_out_argument = data.is_held_out and f", {data.is_held_out}"
    if len(features) == 1:
        return _Plot(
            _list_column_labels(scene.data, features[0], "x"),
            _list_column_labels(scene.data, target, "y"),
            f"plot_fit({arguments}{held_out_argument})",
        )
    if len(features) == 2 and problem.is_classification:
        return _Plot(
            _list_column_labels(scene.data, features[0], "x₁"),
            _list_column_labels(scene.data, features[1], "x₂"),
            f"plot_boundary({arguments}{held_out_argument}, threshold={scene.view.threshold!r})",
        )
    return _Plot(
        _list_column_labels(scene.data, target, "y"),
        list_labels(_("predicted"), "predicted"),
        f"plot_predictions({arguments})",
    )


@_build_model_plot.register
def _build_sample_plot(problem: SampleProblem, scene: Scene, data: DataVariables) -> _Plot:
    edges, is_discrete = problem.histogram[0], problem.distribution.is_discrete
    low, high = problem.compute_display_range()
    if not is_discrete and problem.distribution.is_nonnegative:
        low = max(low, 0)  # the density's code does not test its support
    bins = f"np.linspace({float(edges[0])!r}, {float(edges[-1])!r}, {len(edges)})"
    return _Plot(
        _list_column_labels(scene.data, scene.data.target, "x"),
        list_labels(_("probability") if is_discrete else _("density"), "p(x)"),
        f"plot_density(axes[0], {data.x}, runs, {bins}, {(low, high)}"
        f"{', is_discrete=True' * is_discrete})",
    )


@_build_model_plot.register
def _build_function_plot(problem: FunctionProblem, scene: Scene, data: DataVariables) -> _Plot:
    titles = [*problem.list_symbols(), problem.score_title]
    fallbacks = [*problem.list_identifiers(), "f"]
    function_name = "plot_graph" if len(problem.view_range) == 1 else "plot_contours"
    return _Plot(
        list_labels(titles[0], fallbacks[0]),
        list_labels(titles[1], fallbacks[1]),
        f"{function_name}(axes[0], runs, {problem.view_range.tolist()})",
    )


def _list_column_labels(data: Dataset, column: Column, symbol: str) -> list[str]:
    return list_labels(format_axis_title(data, column), column.name, symbol)
