"""Gaussian densities centered on the line, whose σ is the line's own error."""

from typing import cast

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count, format_from_log, format_number
from gd_visualizer.maths.objectives.objective import Array, Indices
from gd_visualizer.problems.line_problem import LineProblem
from gd_visualizer.views.panels.descent.fit import FitPlot
from gd_visualizer.views.panels.descent.scatter import sample_row_indices
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.theme.metrics import with_opacity

_MAX_BELLS, _MAX_FACTORS = 7, 3
_Z_SCORES = np.linspace(-3, 3, 41)


class BellsPlot(FitPlot):
    _bell_rows: Indices
    _bell_width: float  # in units of x

    def get_title(self) -> str:
        return _("Bells on the line")

    def draw_static(self, layer: Layer) -> None:
        super().draw_static(layer)
        row_count, (low, high) = self.problem.data.row_count, layer.transform.view_range[0].limits
        rows, min_gap = sample_row_indices(row_count, 2000), (high - low) / (_MAX_BELLS + 1.5)
        self._bell_width = min_gap * 0.72
        x = self.problem.x[rows, 0]
        self._bell_rows = rows[select_spaced_values(x, low, high - self._bell_width, min_gap)]
        if len(self._bell_rows) < row_count:
            text = _("Every row has a bell; {shown} of {rows} are drawn.").format(
                shown=len(self._bell_rows), rows=format_count(row_count)
            )
            corner = "bottom right" if "left" in self.note_corner else "bottom left"
            layer.draw_note(text, self.theme.muted_color, corner, 0.8)

    def draw_errors(self, layer: Layer, theta: Array) -> None:
        problem, theme, rows = cast(LineProblem, self.problem), self.theme, self._bell_rows
        sigma = problem.compute_sigma(
            float(self.interpolate_steps(self.run, self.run.trace.costs.take))
        )
        centers, densities = problem.compute_relative_densities(theta, sigma, rows)
        points, width = self.get_points(rows), self._bell_width
        bells = stack_points(
            points[:, :1] + width * np.exp(-(_Z_SCORES**2) / 2),
            centers[:, None] + sigma * _Z_SCORES,
        )
        layer.draw_polygons(bells, with_opacity(theme.model_color, 0.16))
        layer.draw_segments(bells[:, :-1], bells[:, 1:], theme.model_color, 1)
        ends = stack_points(points[:, 0] + width * densities, points[:, 1])
        layer.draw_segments(points, ends, theme.data_color, 0.8 * self.metrics.line_width)

    def draw_readouts(self, layer: Layer) -> None:
        if self.view.show_line and self.problem.data.row_count:
            sigma = cast(LineProblem, self.problem).compute_sigma(self.cost)
            text = f"σ = √MSE = {format_number(sigma, trim=False)}"
            layer.draw_note(text, self.theme.model_color, self.note_corner)
            if sigma:
                self._draw_likelihood(layer, sigma)

    def _draw_likelihood(self, layer: Layer, sigma: float) -> None:
        """Draw the product of the bells' heights, with as many factors as fit, and its log."""
        problem = cast(LineProblem, self.problem)
        logs = problem.compute_log_densities(self.theta, sigma, _MAX_FACTORS).tolist()
        log_likelihood = float(problem.convert_cost_to_score(np.array(self.cost)))
        max_width = layer.transform.rect.width() - self.metrics.font_size
        for count in range(len(logs), 0, -1):
            factors = [format_from_log(log, 3) for log in logs[:count]]
            factors += ["⋯"] * (count < problem.data.row_count)
            text = f"L = {' × '.join(factors)} = {format_from_log(log_likelihood, 3)}"
            if self.metrics.get_font_metrics(0.9).horizontalAdvance(text) <= max_width:
                break
        for note in (text, f"ℓ = log L = {problem.format_score(self.cost)}"):
            layer.draw_note(note, self.theme.model_color, self.note_corner)


def select_spaced_values(values: Array, low: float, high: float, min_gap: float) -> Indices:
    """Return the indices of ascending `values` in [`low`, `high`] that are `min_gap` apart."""
    order = np.argsort(values, kind="stable")
    sorted_values, positions = values[order], []
    position = int(sorted_values.searchsorted(low))
    while position < len(values) and sorted_values[position] <= high:
        positions.append(position)
        position = int(sorted_values.searchsorted(sorted_values[position] + min_gap, "right"))
    return order[positions]
