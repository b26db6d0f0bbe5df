"""The floating-point product underflows to 0, while the sum of logs continues."""

import numpy as np

from gd_visualizer.common.i18n import _
from gd_visualizer.common.number_format import format_count
from gd_visualizer.views.panels.descent.scatter import sample_row_indices
from gd_visualizer.views.panels.likelihood.sample_panel import SamplePanel
from gd_visualizer.views.plotting.geometry import stack_points
from gd_visualizer.views.plotting.interactive_plot import InteractivePlot
from gd_visualizer.views.plotting.layer import Layer
from gd_visualizer.views.plotting.scales import AxisRange, Scale, ViewRange

_MIN_LOG, _MAX_LOG = -744.44, 709.78  # of the smallest and the largest float


class WhyLogsPlot(SamplePanel, InteractivePlot):
    zoom_name = "why-logs"

    def get_title(self) -> str:
        return _("Why logs?")

    def get_readout(self) -> str:
        return f"ℓ = {self.problem.format_log_likelihood(self.parameters)}"

    @property
    def _log_per_row(self) -> float:
        problem = self.problem
        return problem.compute_log_likelihood(problem.exact_solution) / problem.data.row_count

    @property
    def _shown_row_count(self) -> int:
        """Enough rows for the product to underflow, but few enough that the point is visible."""
        max_count = -2.6 * _MIN_LOG / max(abs(self._log_per_row), 0.02)
        return int(min(self.problem.data.row_count, max_count)) or 1

    @property
    def _log_limit(self) -> float:
        return _MIN_LOG if self._log_per_row <= 0 else _MAX_LOG

    def compute_default_range(self) -> ViewRange:
        row_count = self._shown_row_count
        logs = 1.15 * np.array([0, row_count * self._log_per_row, self._log_limit])
        x_title = _("observations multiplied so far")
        return (
            AxisRange(0, 1.03 * row_count, x_title, Scale(is_integer=True)),
            AxisRange.from_values(logs, _("log of the product")),
        )

    def draw_static(self, layer: Layer) -> None:
        limit, color = self._log_limit, self.theme.muted_color
        layer.draw_rule(1, limit, color, 1, (6, 4))
        text = _("smallest float") if limit < 0 else _("largest float")
        anchor = np.array([layer.transform.view_range[0].low, limit])
        layer.draw_label(anchor, text, color, ["above right"], 0.8)

    def draw_moving(self, layer: Layer) -> None:
        problem, theme, row_count = self.problem, self.theme, self._shown_row_count
        parameters = self.interpolate_point(self.run)
        sums = np.append(0, problem.compute_log_sums(parameters, row_count))
        rows = np.append(sample_row_indices(row_count, 60), row_count)
        sum_points = stack_points(rows, sums[rows])
        products = problem.compute_running_product(parameters)
        last_row = min(len(products), row_count)
        product_rows = np.append(rows[rows < last_row], last_row)
        with np.errstate(divide="ignore"):
            logs = np.log(np.append(1, products)[product_rows]).clip(_MIN_LOG, _MAX_LOG)
        product_points = stack_points(np.append(product_rows, row_count), np.append(logs, logs[-1]))
        layer.draw_curve(product_points, theme.model_color, 2 * self.metrics.line_width)
        layer.draw_curve(sum_points, theme.data_color, 0.8 * self.metrics.line_width)

        products = problem.compute_running_product(self.parameters)  # labels are of the iterate
        if 0 < products[-1] < np.inf:
            text, sides = _("product and sum still agree"), ["above right", "below left"]
            layer.draw_label(sum_points[len(rows) // 2], text, theme.text_color, sides, 0.9)
            return
        text = (
            _("the product is 0 from row {row}")
            if products[-1] == 0
            else _("the product overflows at row {row}")
        ).format(row=format_count(len(products)))
        layer.draw_current_point(product_points[-2], theme.model_color)
        layer.draw_label(product_points[-2], text, theme.model_color, ["above right"], 0.9)
        text, sides = _("the sum of logs carries on"), ["below left", "left"]
        layer.draw_label(sum_points[-len(rows) // 6], text, theme.data_color, sides, 0.9)
